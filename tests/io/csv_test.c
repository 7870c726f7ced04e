#include "base/random.h"
#include "io/particles/frame.h"
#include "support/loaded.h"
#include "support/program.h"

TestSuite(csv, .init = enter_scratch_folder, .fini = leave_scratch_folder);

static scene_request csv(const char *text) {
    return (scene_request){.source = write_file("s.csv", text)};
}

Test(csv, columns_are_found_by_name_and_spheres_come_in_id_order) {
    const loaded read = load(csv("material,az,ay,ax,wz,wy,wx,vz,vy,vx,mass,diameter,z,y,x,id\n"
                                 "glass,12,11,10,9,8,7,6,5,4,2.5,0.5,3,2,1,70\n"
                                 ",0,0,0,0,0,0,0,0,0,1,1,0,0,0,5\n"));
    cr_assert_eq(read.count, 2);
    const prill_sphere sphere = read.spheres[1];
    cr_expect(read.spheres[0].id == 5 && sphere.id == 70 && sphere.radius == 0.25 && sphere.mass == 2.5);
    expect_vector(sphere.position, 1, 2, 3);
    expect_vector(sphere.velocity, 4, 5, 6);
    expect_vector(sphere.spin, 7, 8, 9);
    expect_vector(sphere.acceleration, 10, 11, 12);
    cr_expect_str_eq(material_of(&read, 0), "default");
    cr_expect_str_eq(material_of(&read, 1), "glass");
}

Test(csv, mass_comes_from_the_files_density_or_else_the_materials) {
    cr_expect_float_eq(load(csv("x,y,z,r,density\n0,0,0,1,3\n")).spheres[0].mass, 4 * M_PI, 1e-12);
    cr_expect_float_eq(load(csv("x,y,z,r\n0,0,0,1\n")).spheres[0].mass, 4000 * M_PI / 3, 1e-9);
}

Test(csv, four_unnamed_columns_are_a_position_and_a_radius_with_a_note) {
    scene_request request = {.source = write_file("grains.txt", "1 2 3 0.5\n")};
    const loaded read = load(request);
    expect_vector(read.spheres[0].position, 1, 2, 3);
    cr_expect_eq(read.spheres[0].radius, 0.5);
    expect_note(&read, "read as x y z radius");
    request.radius = 1;
    expect_refused(request, "grains.txt:1: four unnamed columns could be");
}

Test(csv, a_file_without_radii_needs_one_to_be_given) {
    const char *const texts[] = {"x,y,z\n1,2,3\n", "1,2,3\n"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        scene_request request = csv(texts[i]);
        expect_refused(request, "--radius");
        request.radius = 0.125;
        cr_expect_eq(load(request).spheres[0].radius, 0.125);
    }
}

Test(csv, columns_that_are_not_used_are_named) {
    const loaded read = load(csv("# x y z speed r colour\n0 0 0 5 1 red\n"));
    expect_note(&read, "not used: speed, colour");
}

static void expect_the_sphere(scene_request request) {
    const loaded read = load(request);
    cr_assert_eq(read.count, 1);
    expect_vector(read.spheres[0].position, 1, 2, 3);
    expect_vector(read.spheres[0].velocity, 4, 5, 6);
    expect_vector(read.spheres[0].spin, 7, 8, 9);
    cr_expect(read.spheres[0].radius == 0.5 && read.spheres[0].id == 70, "%s", read_file(request.source));
}

Test(csv, other_programs_headers_are_understood) {
    const char *const texts[] = {
        // ParaView's Save Data, of a file from LIGGGHTS; then its spreadsheet view
        "\"id\",\"radius\",\"v:0\",\"v:1\",\"v:2\",\"omega:0\",\"omega:1\",\"omega:2\",\"Points:0\",\"Points:1\","
        "\"Points:2\"\n70,0.5,4,5,6,7,8,9,1,2,3\n",
        "Point ID,Points_0,Points_1,Points_2,Points_Magnitude,id,radius,spin_0,spin_1,spin_2,spin_Magnitude,velocity_0,"
        "velocity_1,velocity_2,velocity_Magnitude\n0,1,2,3,3.74,70,0.5,7,8,9,13.9,4,5,6,8.77\n",
        // OVITO
        "# \"Particle Identifier\" \"Particle Type\" Position.X Position.Y Position.Z Radius Velocity.X Velocity.Y "
        "Velocity.Z \"Angular Velocity.X\" \"Angular Velocity.Y\" \"Angular Velocity.Z\"\n70 1 1 2 3 0.5 4 5 6 7 8 9\n",
        // EDEM
        "Q01 : Particle ID:,Q02 : Particle Diameter:,Position X (m),Position Y (m),Position Z (m),Particle Velocity X,"
        "Particle Velocity Y,Particle Velocity Z,Angular Velocity X,Angular Velocity Y,Angular Velocity Z\n"
        "70,1,1,2,3,4,5,6,7,8,9\n",
        // Lethe
        "p_x; p_y; p_z; v_x  ; v_y; v_z; w_x; w_y; w_z; diameters; T; ID;\n1; 2; 3; 4; 5; 6; 7; 8; 9; 1; -30; 70;\n",
        "pos[0],pos[1],pos[2],X-velocity,Y-velocity,Z-velocity,wx,wy,wz,r,id\n1,2,3,4,5,6,7,8,9,0.5,70\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        expect_the_sphere(csv(texts[i]));
}

Test(csv, a_doubtful_spelling_is_not_taken) {
    const loaded read = load(csv("p_x,x,y,z,r,v_1,v_2,v_3,species\n9,1,2,3,1,4,5,6,Si\n"));
    expect_vector(read.spheres[0].position, 1, 2, 3);
    expect_vector(read.spheres[0].velocity, 0, 0, 0);
    expect_note(&read, "not used: p_x, v_1, v_2, v_3, species");
    expect_refused(csv("pos_x,centre_x,y,z,r\n1,2,3,4,5\n"), "names the column \"x\" twice");
    expect_refused(csv("x,y,z,size\n1,2,3,4\n"),
                   "s.csv:1: the header has no radius or diameter, and these columns are not known: size");
}

#define DUMP_OF(columns, row) "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n1\nITEM: ATOMS " columns "\n" row "\n"

Test(csv, a_dump_has_the_same_spellings_but_for_its_variables) {
    scene_request dump = {
        .source = write_file("s.dump", DUMP_OF("Position.X Position.Y Position.Z Radius v_x", "1 2 3 1 7"))};
    const loaded read = load(dump);
    expect_vector(read.spheres[0].position, 1, 2, 3);
    expect_vector(read.spheres[0].velocity, 0, 0, 0);
    dump.columns = "vx=v_x";
    expect_refused(dump, "are for tables, but s.dump has the format dump");
}

static scene_request mapped(const char *text, const char *columns) {
    return (scene_request){.source = write_file("s.csv", text), .columns = columns};
}

#define ODD_ROW "1,2,3,4,5,6,7,8,9,0.5,70,-1\n"
#define ODD_TABLE "A title\nEast (m),North,Up,vx,vy,vz,wx,wy,wz,\"Size, \"\"outer\"\"\",id,mass\n" ODD_ROW
#define IN_ORDER "x,y,z,vx,vy,vz,wx,wy,wz,r,id,_"

Test(csv, columns_can_be_named_or_listed) {
    expect_refused(csv(ODD_TABLE), "s.csv:2: the header has no column \"x\"; its columns are: East (m), North, Up, vx");
    expect_the_sphere(mapped(ODD_TABLE, "x=east, y=North,z = Up,\"radius=Size, \"\"outer\"\"\",mass=_"));
    expect_the_sphere(mapped(ODD_TABLE, IN_ORDER));
    expect_the_sphere(mapped(ODD_ROW, IN_ORDER));
    expect_the_sphere(mapped("a,b,c,d,e,f,g,h,i,j,k,l\n" ODD_ROW, IN_ORDER));
    write_file("s.csv", ODD_TABLE);
    const char *const keys[] = {"{x: East, y: North, z: Up, radius: 'Size, \"outer\"', mass: _}", "[" IN_ORDER "]"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        expect_the_sphere((scene_request){
            .source = write_file("s.yaml", formatted("spheres: [{file: s.csv, columns: %s}]", keys[i]))});
    expect_vector(load(mapped("x,y,z,r\n1,2,3,4\n", "y=z,z=y")).spheres[0].position, 1, 3, 2);
    const loaded numbered = load(mapped("0,1,2,3\n1,2,3,0\n", "r=0,x=1,y=2,z=3"));
    cr_expect(numbered.count == 1 && numbered.spheres[0].radius == 1);
}

Test(csv, every_command_that_reads_spheres_takes_columns) {
    write_file("s.csv", "A,B,C,D\n0.5,1,2,3\n");
    expect_text(PRILL("convert", "s.csv", "-", "--to", "csv", "--columns", "r,x,y,z").output, "\n1,1,2,3,0.5,");
    const json_t *checked = json_result(PRILL("check", "s.csv", "--columns", "r,x,y,z", "--json"));
    cr_expect_eq(json_field(checked, "max_radius"), 0.5);
    PRILL("run", "s.csv", "--columns", "r,x,y,z", "--backend", "reference", "--set", "dt=1", "--steps", "1", "--final",
          "end.csv");
    expect_text(read_file("end.csv"), "\n1,1,2,3,0.5,");
}

Test(csv, a_choice_of_columns_that_does_not_fit_is_refused) {
    const char *const cases[][2] = {
        {"x=A,y=B,z=C,r=E", "takes radius from \"E\", but the header's columns are: A, B, C, D"},
        {"x,y,z", "the table has 4 columns, but --columns or columns: lists 3"},
        {"x,y,_,r", "must list \"z\""},
        {"x,y,z,size", "names \"size\", which is none of: x, y, z, radius"},
        {"x,y,x,r", "names \"x\" twice"},
        {"x=A,y=A", "names \"A\" twice"},
        {"x=A,y,z,r", "but not both"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_refused(mapped("A,B,C,D\n1,2,3,4\n", cases[i][0]), cases[i][1]);
    expect_refused(mapped("A,B,C,D\n#DIV/0!,2,3,4\n1,2,3,4\n", "x,y,z,r"),
                   "s.csv:2: the line has both numbers and text");
    expect_refused(mapped("1,2,3,4\n", "r=D"), "4 columns with no header");
}

Test(csv, mixed_units_are_brought_to_that_of_x) {
    const char *const texts[] = {
        "X (m),Y (cm),Z [m],Radius (mm),vx (mm/s),wx (rpm),wy (deg/s)\n1,200,3,500,4000,30,180\n",
        "x,y,z,diameter,vx,wx,wy\n[m],[m],[mm],[\u00b5m],[m "
        "s-1],[rad/s],[rad/s]\n1,2,3000,1e6,4,3.14159265358979,3.14159265358979\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const loaded read = load(csv(texts[i]));
        const prill_sphere found = read.spheres[0];
        const double values[] = {found.position.x, found.position.y, found.position.z, found.radius,
                                 found.velocity.x, found.spin.x,     found.spin.y};
        const double expected[] = {1, 2, 3, 0.5, 4, M_PI, M_PI};
        for (size_t k = 0; k < COUNT_OF(values); k++)
            cr_expect_float_eq(values[k], expected[k], 1e-13, "value %zu of %s", k, texts[i]);
        expect_note(&read, "converted ");
    }
    cr_expect_eq(load(mapped("A,B,C,D\nmm,mm,mm,m\n1,2,3,4\n", "x,y,z,r")).spheres[0].radius, 4000);
    const loaded alike = load(csv("x (mm),y (mm),z (mm),r (mm),vx (mm/ms)\n1,2,3,4,5\n"));
    cr_expect(alike.spheres[0].radius == 4 && alike.spheres[0].velocity.x == 5);
    expect_note(&alike, "taken as they stand");
}

Test(csv, units_that_cannot_be_reconciled_are_refused) {
    expect_refused(csv("x (m),y,z,r (thou)\n1,2,3,4\n"), "s.csv:1: radius seems to be in \"thou\", but x in \"m\"");
    expect_refused(csv("x,y,z,r,vx,vy\nm,m,m,m,m/s,m/min\n1,2,3,4,5,6\n"), "s.csv:2: vy seems to be in \"m/min\"");
    expect_refused(csv("x,y,z,r (mm),vx (m/s)\n1,2,3,4,5\n"), "vx seems to be in \"m/s\", but radius in \"mm\"");
    expect_refused(csv("x,y,z,r,wx (Hz)\n1,2,3,4,5\n"), "wx seems to be in \"Hz\"");
}

Test(csv, an_error_value_in_a_file_for_yade_is_no_comment) {
    const scene_request request = {.source = "s.spheres"};
    write_file("s.spheres", "#format x_y_z_r\n#DIV/0! 2 3 1\n1 2 3 1\n");
    expect_refused(request, "s.spheres:2: the row starts with a spreadsheet's error value");
    write_file("s.spheres", "#format x_y_z_r\n1 2 3 1\n#NOTE\n\n#N/A 2 3 1\n");
    expect_refused(request, "s.spheres:5: the row starts with");
    cr_expect_eq(load(csv("#format x_y_z_r\n##PERIODIC:: 9 9 9\n1 2 3 1\n")).count, 1);
}

Test(csv, ids_from_zero_are_raised_with_a_note) {
    const loaded read = load(csv("id,x,y,z,r\n1,9,0,0,1\n0,0,0,0,1\n"));
    cr_expect(read.spheres[1].id == 2 && read.spheres[1].position.x == 9);
    expect_note(&read, "raised by one");
}

Test(csv, bad_spheres_are_refused_with_their_line) {
    expect_refused(csv("x,y,z,r\n0,0,0,1\n0,0,0,-1\n"), "s.csv:3: the radius must be positive");
    expect_refused(csv("x,y,z,diameter\n0,0,0,0\n"), "s.csv:2: the diameter must be positive");
    expect_refused(csv("x,y,z,r,mass\n0,0,0,1,0\n"), "s.csv:2: the mass must be positive");
    expect_refused(csv("x,y,z,r\n0,NaN,0,1\n"), "s.csv:2: y is \"NaN\"");
    expect_refused(csv("id,x,y,z,r\n1.5,0,0,0,1\n"), "s.csv:2: the id 1.5 is not a whole number");
    expect_refused(csv("id,x,y,z,r\n7,0,0,0,1\n2,0,0,0,1\n7,0,0,0,1\n"), "s.csv:4: duplicate id 7, which line 2");
    expect_refused(csv("x,y,r\n0,0,1\n"), "s.csv:1: the header has no column \"z\"");
}

static prill_sphere random_sphere(uint32_t index, uint32_t materials) {
    const double size = pow(10, (double)(index % 40) - 20);
    double v[12];
    for (uint32_t i = 0; i < 12; i++)
        v[i] = size * random_normal((random_key){.seed = index}, i).values[0];
    return (prill_sphere){{v[0], v[1], v[2]},  {v[3], v[4], v[5]},  {v[6], v[7], v[8]},           .radius = fabs(v[9]),
                          .mass = fabs(v[10]), .id = 3 * index + 1, .material = index % materials};
}

static void expect_round_trip(void) {
    const char *const names[] = {"plain", "=1+1", "'=x",    "'",      "a, \"b\"", " padded ", "two\nlines", "%s é",
                                 "-",     "#1",   "\r=1+1", "\n=1+1", " =1",      "a\r\nb",   "\t",         "total"};
    enum { COUNT = 400 };
    const prill_world_def def = prill_default_world_def();
    const prill_surface surface = prill_default_surface();
    prill_world *world;
    cr_assert_eq(prill_world_create(&def, &world, NULL), PRILL_OK);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        cr_assert_eq(prill_world_add_material(world, names[i], 1, &surface, NULL, NULL), PRILL_OK);
    prill_sphere spheres[COUNT];
    for (uint32_t i = 0; i < COUNT; i++)
        spheres[i] = random_sphere(i, COUNT_OF(names));
    cr_assert_eq(prill_world_add_spheres(world, spheres, COUNT, NULL), PRILL_OK);
    cr_assert_eq(prill_world_write_particles(world, "written.csv", NULL, NULL), PRILL_OK);
    prill_world_destroy(world);

    expect_text(read_file("written.csv"), "id,x,y,z,radius,vx,vy,vz,wx,wy,wz,mass,material\n1,");
    expect_text(read_file("written.csv"), ",'=1+1\n");
    const char *const guarded[] = {",\"'\r=1+1\"\n", ",\"'\n=1+1\"\n", ",\"' =1\"\n"};
    for (size_t i = 0; i < COUNT_OF(guarded); i++)
        expect_text(read_file("written.csv"), guarded[i]);
    const loaded read = load((scene_request){.source = "written.csv"});
    cr_assert_eq(read.count, COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        cr_assert_arr_eq(&read.spheres[i], &spheres[i], offsetof(prill_sphere, material), "sphere %zu", i);
        cr_assert_str_eq(material_of(&read, i), names[i % COUNT_OF(names)]);
    }
}

Test(csv, a_written_file_reads_back_to_the_same_bits_and_names) {
    expect_round_trip();
}

Test(csv, a_decimal_comma_locale_writes_and_reads_the_same_file) {
    expect_round_trip();
    const char *plain = read_file("written.csv");
    use_comma_locale();
    expect_round_trip();
    cr_expect(strcmp(read_file("written.csv"), plain) == 0);
}

Test(csv, the_published_tables_read_with_their_published_figures) {
    const loaded yade = load((scene_request){.source = sample_path("triax.spheres")});
    cr_assert_eq(yade.count, 100);
    double volume = 0;
    for (size_t i = 0; i < yade.count; i++)
        volume += sphere_volume(yade.spheres[i].radius);
    cr_expect_float_eq(volume, 0.555183, 1e-6);
    cr_expect_eq(load((scene_request){.source = sample_path("teddybear.csv")}).count, 18);
    const loaded lethe = load((scene_request){.source = sample_path("lethe.input")});
    expect_vector(lethe.spheres[0].position, -0.09, 0, 0.01);
    cr_expect_eq(lethe.spheres[0].radius, 0.005);
}
