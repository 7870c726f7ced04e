// The variants of LAMMPS's files and XYZ that other programs write, and the files of MercuryDPM and VTK.
#include "support/loaded.h"
#include "support/program.h"
#include "support/read_frame.h"

TestSuite(foreign, .init = enter_scratch_folder, .fini = leave_scratch_folder);

// Seven lines.
#define COUNTS "a title\n1 atoms\n2 atom types\n"
#define HEADER COUNTS "0 10 xlo xhi\n0 10 ylo yhi\n0 10 zlo zhi\n\n"
#define SPHERE_ROW "7 2 2 3 4 5 6"

static const prill_particles *read_text(const char *text, double radius) {
    return read_frame(write_file("a", text), radius);
}

static void expect_refusals(const char *const (*cases)[2], size_t count) {
    for (size_t i = 0; i < count; i++)
        expect_refused((scene_request){.source = write_file("a", cases[i][0])}, cases[i][1]);
}

// The columns are those of the manual of LAMMPS's read_data.
Test(foreign, a_data_files_style_is_taken_from_its_comment) {
    const char *const cases[][3] = {
        {"sphere/kk", SPHERE_ROW, ""},
        {"atom-ID type diameter density x y z", SPHERE_ROW " 0 0 1", ""},
        {"bpm/sphere", "7 9 2 2 3 4 5 6", "style bpm/sphere are not used: molecule"},
        {"hybrid sphere bond", "7 2 4 5 6 2 3 9", "not used: molecule"},
        {"hybrid full bond sphere 1 dipole", "7 2 4 5 6 9 -1 2 3 0 0 1 0 0 0", "not used: molecule charge mux muy muz"},
        {"hybrid", "7 2 4 5 6 2 3 9", "a:8: sphere is taken to be the hybrid's first style"},
        {"poured on Monday", SPHERE_ROW, "a:8: the comment \"poured on Monday\" names no atom style"},
        {"", SPHERE_ROW, "a:8: the rows are read as the atom style sphere, but could be full"},
        {"", SPHERE_ROW "\nVelocities\n7 0 0 0 0 0 0", ""},
        {"sphere", SPHERE_ROW "\nMasses\n2 5", "a:10: the section \"Masses\" is ignored"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const prill_particles *read = read_text(formatted(HEADER "Atoms # %s\n%s\n", cases[i][0], cases[i][1]), 0);
        cr_expect(read->spheres->id == 7 && read->spheres->radius == 1 && strcmp(read->types[0], "2") == 0);
        cr_expect_float_eq(read->spheres->mass, 4 * M_PI, 1e-14);
        expect_vector(read->spheres->position, 4, 5, 6);
        cr_expect_eq(read->warning_count > 0, *cases[i][2] != '\0', "%s", cases[i][0]);
        expect_text(warnings_of(read), cases[i][2]);
    }
}

Test(foreign, the_style_full_is_not_taken_for_spheres) {
    const char *const files[] = {
        HEADER "Atoms # full\n7 1 2 0.4 4 5 6\n",
        HEADER "Atoms # id mol type q x y z\n7 1 2 0.4 4 5 6\n",
        HEADER "Masses\n2 5\nAtoms\n7 1 2 0.4 4 5 6\n",
        HEADER "1 bonds\nAtoms\n7 1 2 0.4 4 5 6\n",
        "for atom_style full, by hand: " HEADER "Atoms\n7 1 2 0.4 4 5 6\n",
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const prill_particles *read = read_text(files[i], 0.25);
        cr_expect(read->spheres->radius == 0.25 && strcmp(read->types[0], "2") == 0);
        expect_vector(read->spheres->position, 4, 5, 6);
        expect_refused((scene_request){.source = "a"}, "the atom style \"full\" has no radius");
    }
}

Test(foreign, type_labels_name_materials_and_stand_for_types) {
    const char *labels = "Atom Type Labels\n1 sand\n2 Steel\n";
    const prill_particles *read = read_text(formatted(HEADER "%sMasses\nSteel 5\nAtoms\n7 Steel 4 5 6\n", labels), 1);
    cr_expect(read->spheres->mass == 5 && strcmp(read->types[read->spheres->material], "Steel") == 0);
    read = read_text(formatted(HEADER "Atoms # sphere\n" SPHERE_ROW "\n%s", labels), 0);
    cr_expect(!read->warning_count && strcmp(read->types[read->spheres->material], "Steel") == 0);
}

Test(foreign, a_line_of_a_header_that_is_passed_over_is_named) {
    expect_text(warnings_of(read_text(HEADER "3 ellipsoids\nAtoms # sphere\n" SPHERE_ROW, 0)),
                "a:8: the header's line \"ellipsoids\" is ignored");
    expect_text(warnings_of(read_text(HEADER "#prill type 2 sand\nAtoms # sphere\n" SPHERE_ROW, 0)),
                "a:8: the comment");
    expect_text(warnings_of(read_text(COUNTS "0 1 xlo xhi\nAtoms # sphere\n" SPHERE_ROW, 0)), "the box lacks an axis");
    expect_text(warnings_of(read_text("1\nenergy=3 Properties=pos:R:3:radius:R:1\n0 0 0 1\n", 0)),
                "keys of the comment line are not used: energy");
}

#define DUMP_BOX "ITEM: NUMBER OF ATOMS\n1\nITEM: BOX BOUNDS abc origin pp pp ff\n"

Test(foreign, a_box_may_be_given_by_its_edges) {
    const char *const upright[] = {
        COUNTS "4 0 0 avec\n0 5 0 bvec\n0 0 6 cvec\n-1 -2 -3 abc origin\nAtoms # sphere\n7 2 2 3 1 3 0\n",
        DUMP_BOX "4 0 0 -1\n0 5 0 -2\n0 0 6 -3\nITEM: ATOMS xs ys zs radius\n0.5 1 0.5 1\n"};
    for (size_t i = 0; i < COUNT_OF(upright); i++) {
        const prill_particles *read = read_text(upright[i], 0);
        expect_vector(read->box.min, -1, -2, -3);
        expect_vector(read->box.max, 3, 3, 3);
        expect_vector(read->spheres->position, 1, 3, 0);
        cr_expect_str_empty(warnings_of(read));
    }
    const char *const tilted[] = {
        COUNTS "4 0 0 avec\n1 5 0 bvec\n0 0 6 cvec\n0 0 0 abc origin\nAtoms # sphere\n" SPHERE_ROW,
        HEADER "1 0 0 xy xz yz\nAtoms # sphere\n" SPHERE_ROW,
        DUMP_BOX "4 2 2 1\n-2 4 4 1\n4 4 8 2\nITEM: ATOMS xs ys zs radius\n0.625 0.25 0.25 1\n"};
    for (size_t i = 0; i < COUNT_OF(tilted); i++) {
        const prill_particles *read = read_text(tilted[i], 0);
        expect_vector(read->spheres->position, 4, i < 2 ? 5 : 4.25, i < 2 ? 6 : 6.25);
        expect_vector(read->tilt, i < 2, 0, 0);
        if (i < 2)
            continue;
        expect_vector(read->box.max, 0, 0, 0);
        expect_text(warnings_of(read), "the box is turned");
    }
}

Test(foreign, a_dump_keeps_its_time_and_gains_none_unless_asked) {
#define FRAME "ITEM: TIMESTEP\n25\nITEM: NUMBER OF ATOMS\n1\n"
    write_file("timed.dump", "ITEM: UNITS\nsi\nITEM: TIME\n0.25\n" FRAME "ITEM: ATOMS x y z radius\n2 2 2 1\n");
    const outcome kept = PRILL("convert", "timed.dump", "-", "--to", "dump");
    cr_expect_eq(strstr(kept.output, "ITEM: TIME\n0.25\n" FRAME), kept.output);
    expect_text(kept.messages, "timed.dump:1: ITEM: UNITS is not used");
    write_file("timed.xyz", "1\nTime=0.25 Step=25 Properties=pos:R:3:radius:R:1\n2 2 2 1\n");
    const outcome plain = PRILL("convert", "timed.xyz", "-", "--to", "dump");
    cr_expect_eq(strstr(plain.output, FRAME), plain.output);
    cr_expect_str_eq(PRILL("convert", "timed.xyz", "-", "--to", "timed-dump").output, kept.output);
}

#define ASE "1\nProperties=species:S:1:pos:R:3:radius:R:1:momenta:R:3"

Test(foreign, momenta_give_velocities_where_there_are_masses) {
    const prill_particles *read = read_text(ASE ":masses:R:1:Z:I:1\nH 0 0 0 1 2 -4 6 4 1\n", 0);
    expect_vector(read->spheres->velocity, 0.5, -1, 1.5);
    cr_expect(read->spheres->mass == 4 && !read->warning_count);
    expect_text(warnings_of(read_text(ASE "\nH 0 0 0 1 2 -4 6\n", 0)), "the momenta give no velocities");
}

Test(foreign, what_is_ambiguous_or_lacking_in_lammps_or_xyz_is_refused) {
    static const char *const cases[][2] = {
        {HEADER "Atoms # ellipsoid\n", "a:8: the atom style \"ellipsoid\" is not supported"},
        {HEADER "Atoms # hybrid sphere body\n", "a:8: the atom style \"body\" is not supported"},
        {HEADER "Atoms # hybrid sphere bond\n7 2 4 5 6 2 3\n", "is: id type x y z diameter density molecule"},
        {HEADER "Atoms\n7 sand 2 3 4 5 6\n", "a:9: \"sand\" is not a number, or one of the Atom Type Labels"},
        {HEADER "Atom Type Labels\n1 sand\n2 sand\n", "a:10: each type has one label"},
        {HEADER "1 0 0 avec\nAtoms\n" SPHERE_ROW, "both as bounds and as edges"},
        {COUNTS "1 0 avec\n", "a:4: avec needs three numbers"},
        {DUMP_BOX "4 2 0 0\n0 4 0 0\n0 0 4 0\nITEM: ATOMS xs y z\n", "all three coordinates must be scaled, or none"},
        {ASE ":masses:R:1:velo:R:3\nH 0 0 0 1 2 0 0 4 1 0 0\n", "a:3: the velocity and the momenta disagree"},
        {ASE ":masses:R:1:mass:R:1\nH 0 0 0 1 2 0 0 4 5\n", "a:3: the columns mass and masses disagree"},
    };
    expect_refusals(cases, COUNT_OF(cases));
}

#define MERCURY_ROW "1 2 3 4 5 6 0.5 0.1 0.2 0.3 7 8 9 1\n"

// The columns, and the sign of a flat spin, are as MercuryDPM's readNextDataFile takes them.
Test(foreign, mercurys_frames_are_read_in_three_dimensions_and_two) {
    const prill_particles *read =
        read_frame(write_file("a.data", "0 0 -1 -2 -3 4 5 6\n1 0.25 -1 -2 -3 4 5 6 \n" MERCURY_ROW), 0);
    cr_expect(read->count == 1 && read->time == 0.25 && read->spheres->radius == 0.5);
    expect_vector(read->spheres->position, 1, 2, 3);
    expect_vector(read->spheres->velocity, 4, 5, 6);
    expect_vector(read->spheres->spin, 7, 8, 9);
    expect_vector(read->box.min, -1, -2, -3);
    expect_vector(read->box.max, 4, 5, 6);
    read = read_text("2 0 -1 -2 4 5\n1 2 3 4 0.5 0.1 7 0\n0 0 0 0 1 0 0 3\n", 0);
    cr_expect(read->spheres->radius == 0.5 && strcmp(read->types[read->spheres[1].material], "3") == 0);
    expect_vector(read->spheres->velocity, 3, 4, 0);
    expect_vector(read->spheres->spin, 0, 0, -7);
    expect_vector(read->box.max, 4, 5, 0);
    static const char *const cases[][2] = {
        {"2 0 0 0 0 9 9 9\n" MERCURY_ROW, "a:1: the frame declares 2 spheres, but has 1 rows"},
        {"1 0 0 0 0 9 9 9\n" MERCURY_ROW MERCURY_ROW, "a:3: the frame above has more rows than it declares"},
    };
    expect_refusals(cases, COUNT_OF(cases));
}

// Four lines, and then two.
#define LEGACY "# vtk DataFile Version 2.0\na title\nASCII\nDATASET POLYDATA\n"
#define POINT LEGACY "POINTS 1 float\n1 2 3\n"
#define VTP(attributes) "<VTKFile type=\"PolyData\" " attributes "><Piece NumberOfPoints=\"1\">\n"
#define POINTS(format, text)                                                                                           \
    "<Points><DataArray type=\"Float64\" format=\"" format "\">" text "</DataArray></Points></Piece></VTKFile>"

Test(foreign, a_vtk_file_that_is_damaged_or_of_another_kind_is_refused_by_name) {
    static const char *const cases[][2] = {
        {"# vtk DataFile Version 3.0\n\nASCII\nDATASET STRUCTURED_POINTS\n",
         "a:4: a data set of the kind \"STRUCTURED_P"},
        {LEGACY "POINTS 4000000000 float\n1 2 3\n", "a:5: the array \"POINTS\" is cut short"},
        {LEGACY "POINTS 1 float\n1 2,5 3\n", "a:6: expected another number of the array \"POINTS\", not \"2,5\""},
        {POINT "4 5 6\n", "a:7: \"4\" is none of VTK's headings"},
        {POINT POINT, "a:8: \"a\" is none of VTK's headings"},
        {POINT "POINT_DATA 2\nSCALARS radius float\nLOOKUP_TABLE default\n1 1\n", "\"radius\" has 2 numbers and not 1"},
        {POINT "POINT_DATA 1\nFIELD f 2\nradius 1 1 float\n1\n", "cut short after 1 of its 2 arrays"},
        {POINT "VERTICES 1 2\n2 0\n", "a:7: the numbers below do not make 1 cells"},
        {POINT "LINES 1 3\n2 0 0\n", "a holds triangles or lines, not spheres"},
        {POINT, "--radius"},
        {VTP("compressor=\"vtkLZ4DataCompressor\""), "a:1: vtkLZ4DataCompressor is not supported"},
        {VTP("") POINTS("ascii", "1 2"), "a:2: the array \"Points\" has 2 numbers and not 3"},
        {VTP("") POINTS("binary", "GAAAAA==AAAA"), "a:2: the data for \"Points\" is cut short or damaged"},
        {VTP("compressor=\"vtkZLibDataCompressor\"") POINTS("binary", "AQAAAA==!AAAAAA==AQAAAA==AA=="), "damaged"},
        // One block, said to expand to 2 GiB.
        {VTP("compressor=\"vtkZLibDataCompressor\"") POINTS("binary", "AQAAAAAAAIAAAAAAAQAAAA==AA=="),
         "more than 200 times"},
    };
    expect_refusals(cases, COUNT_OF(cases));
}

Test(foreign, a_vtk_array_may_lie_on_a_line_of_any_length) {
    const char *const files[] = {formatted(LEGACY "POINTS 1 float\n1 2%2000000s\n", "3"),
                                 formatted(VTP("") POINTS("ascii", "1 2%2000000s"), "3")};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        expect_vector(read_text(files[i], 1)->spheres->position, 1, 2, 3);
}

Test(foreign, blanks_around_a_legacy_string_are_no_part_of_it) {
    cr_expect_str_eq(read_text(POINT "POINT_DATA 1\nFIELD f 1\nmaterial 1 1 string\n wet%20sand \n", 1)->types[0],
                     "wet sand");
}

Test(foreign, a_vtk_cell_that_cannot_be_cut_into_triangles_is_refused) {
    const char *const cases[][2] = {
        {"POLYGONS 1 5\n4 0 1 2 3\n", "a.vtk:7: cell 0: it is a concave polygon"},
        {"POLYGONS 1 4\n3 0 1 4\n", "it names the point 4, but there are 4"},
        {"CELLS 1 5\n4 0 1 2 3\nCELL_TYPES 1\n10\n", "its type, 10, is no polygon"},
        {"CELLS 1 4\n3 0 1 2\n", "CELL_TYPES needs a type for each"},
        {"", "a.vtk: it has no triangles"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file("a.vtk", formatted(LEGACY "POINTS 4 float\n4 0 0 1 1 0 0 4 0 0 0 0\n%s", cases[i][0]));
        expect_refused((scene_request){.source = write_file("s.yaml", "spheres: []\nwalls: [{mesh: a.vtk}]")},
                       cases[i][1]);
    }
}

// The counts are those of the samples' README, and the values are as the files have them.
Test(foreign, the_published_files_read_with_their_published_figures) {
    const prill_particles *read = read_frame(sample_path("chute_20000.vtk"), 0);
    cr_assert_eq(read->count, 257);
    const prill_sphere *first = read->spheres;
    while (first->id != 48 && first < read->spheres + 256)
        first++;
    cr_expect_eq(first->radius, 0.0015);
    expect_vector(first->position, -0.023121, -0.0775368, 0.0114983);
    expect_vector(first->velocity, -0.176594, -0.47915, -1.48249e-14);
    expect_vector(first->spin, 319.611, -117.794, 22.6133);
    read = read_frame(sample_path("mercury.data"), 0);
    cr_expect(read->count == 2 && read->time == 0.00601 && read->spheres[1].radius == 0.5);
    expect_vector(read->spheres[1].velocity, 0, 0, 0.6039413300311);
    cr_expect_eq(json_field(json_result(PRILL("check", sample_path("mesh_600.vtk"), "--json")), "triangles"), 147);
    cr_expect_eq(json_field(json_result(PRILL("check", sample_path("bottomwall2.stl"), "--json")), "triangles"), 2);
}
