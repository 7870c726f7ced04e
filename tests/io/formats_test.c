// Reading other programs' formats.
#include "io/run/recording.h"
#include "support/loaded.h"

#include <unistd.h>
#include <zlib.h>

TestSuite(formats, .init = enter_scratch_folder, .fini = leave_scratch_folder);

// Eight lines, so that the names are on line 9 of a frame and its first row on line 10.
#define DUMP(step, count) "ITEM: TIMESTEP\n" #step "\nITEM: NUMBER OF ATOMS\n" #count "\n" BOX "ITEM: ATOMS "
#define BOX "ITEM: BOX BOUNDS pp pp fm\n-1 3\n0 8\n10 12\n"
#define ONE_AT(step) DUMP(step, 1) "id x y z radius\n1 " #step " 0 0 1\n"

static scene_request file(const char *name, const char *text) {
    return (scene_request){.source = write_file(name, text)};
}

static const char *write_compressed(const char *path, const char *text, size_t copies) {
    gzFile packer = gzopen(path, "wb");
    for (size_t i = 0; i < copies; i++)
        gzputs(packer, text);
    cr_assert_eq(gzclose(packer), Z_OK);
    return path;
}

Test(formats, a_dumps_columns_are_found_by_name_in_any_order) {
    const loaded read =
        load(file("dump.100", DUMP(100, 2) "vz omegay diameter z c_ke id mass x type y vx \r\n"
                                           "6 7 0.5 3 99 70 2.5 1 2 2 4 \r\n\r\n0 0 1 0 0 5 1 0 1 0 0\r\n"));
    const prill_sphere sphere = read.spheres[1];
    cr_expect(read.count == 2 && sphere.id == 70 && sphere.radius == 0.25 && sphere.mass == 2.5);
    expect_vector(sphere.position, 1, 2, 3);
    expect_vector(sphere.velocity, 4, 0, 6);
    expect_vector(sphere.spin, 0, 7, 0);
    expect_note(&read, "not used: c_ke");
}

Test(formats, scaled_and_unwrapped_coordinates_become_positions) {
    expect_vector(load(file("a", DUMP(0, 1) "xs ys zs radius\n0.5 0.25 1 1\n")).spheres[0].position, 1, 2, 12);
    expect_vector(load(file("a", DUMP(0, 1) "xsu yu z radius\n1.5 -9 11 1\n")).spheres[0].position, 5, -9, 11);
    expect_vector(load(file("a", DUMP(0, 1) "xu x y z radius\n5 1 2 3 1\n")).spheres[0].position, 1, 2, 3);
    // Edges (4, 0, 0), (1, 2, 0) and (-2, 1, 8) from the origin, as the bounds of their corners.
    const loaded tilted =
        load(file("a", "ITEM: TIME\n0.5\nITEM: NUMBER OF ATOMS\n1\nITEM: BOX BOUNDS xy xz yz pp pp pp\n"
                       "-2 5 1\n0 3 -2\n0 8 1\nITEM: ATOMS xs ys zs radius\n0.5 0.5 0.25 1\n"));
    expect_vector(tilted.spheres[0].position, 2, 1.25, 2);
}

Test(formats, a_frame_is_counted_from_either_end_with_or_without_gzip) {
    const char *text = "# a title\n" ONE_AT(10) ONE_AT(20) "\n" ONE_AT(30) "# the end\n";
    const char *const paths[] = {write_file("t.dump", text), write_compressed("t.dump.gz", text, 1),
                                 write_compressed("nameless", text, 1)};
    const struct {
        const char *frame;
        double x;
    } cases[] = {{NULL, 30}, {"0", 10}, {"First", 10}, {"1", 20}, {"-3", 10}, {"last", 30}};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        for (size_t k = 0; k < COUNT_OF(cases); k++)
            cr_expect_eq(load((scene_request){paths[i], .frame = cases[k].frame}).spheres[0].position.x, cases[k].x);
    cr_expect_eq(load(file("s.yaml", "spheres: [{file: t.dump.gz, frame: 1}]")).spheres[0].position.x, 20);
    expect_refused((scene_request){"t.dump", .frame = "3"}, "has 3 frames, counted from 0, so no frame 3");
    expect_refused((scene_request){"t.dump", .frame = "-4"}, "no frame -4");
    expect_refused(file("s.yaml", "spheres:\n- {file: t.dump, frame: 1.5}"), "s.yaml:2: a frame is first, last");
    expect_refused((scene_request){write_file("one.csv", "x,y,z,r\n0,0,0,1\n"), .frame = "1"}, "has 1 frame,");
}

Test(formats, frames_are_read_in_any_order_from_a_compressed_file_larger_than_the_buffer) {
    enum { FRAMES = 20000 };
    gzFile packer = gzopen("long.dump.gz", "wb1");
    for (int i = 0; i < FRAMES; i++)
        gzprintf(packer, DUMP(0, 1) "x y z radius\n%d 0 0 1\n", i);
    gzclose(packer);
    recording frames;
    particle_set set = {0};
    note_list notes = {0};
    cr_assert(!recording_open(&frames, "long.dump.gz", NULL, 0, NULL) && !recording_survey(&frames, NULL));
    cr_assert_eq(frames.count, FRAMES);
    static const int order[] = {19999, 3, 4, 4, 900, 15000, 14999, 0};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        cr_assert_eq(recording_read(&frames, order[i], &set, &notes, NULL), PRILL_OK);
        cr_expect_eq(set.particles.items[0].sphere.position.x, order[i]);
        cr_expect_eq(set.particles.items[0].line, 10 * (size_t)order[i] + 10);
    }
    particles_release(&set);
    recording_close(&frames);
}

Test(formats, bad_frames_are_refused_with_their_line) {
    const char *const cases[][2] = {
        {DUMP(0, 2) "x y z radius\n0 0 0 1\n", "a:4: the frame declares 2 spheres, but has 1 rows"},
        {DUMP(0, 2) "x y z radius\n0 0 0 1\n" ONE_AT(1), "a:4: the frame declares 2 spheres, but has 1 rows"},
        {DUMP(0, 1) "id x y z radius\n1 0 0 0 1\n2 0 0 0 1\n", "a:4: the frame declares 1 spheres, but has 2 rows"},
        {DUMP(0, 900000000000000) "x y z radius\n0 0 0 1\n", "but has 1 rows"},
        {ONE_AT(1) DUMP(2, 1) "x y z radius\n", "the frames up to --frame 0 come before this"},
        {DUMP(0, 2) "id x y z radius\n7 0 0 0 1\n7 0 0 0 1\n", "a:11: duplicate id 7, which line 10"},
        {DUMP(0, 1) "x y z radius\n0 0 0 -1\n", "a:10: the radius must be positive"},
        {DUMP(0, 1) "x y z radius\n0 nan 0 1\n", "a:10: y is \"nan\""},
        {DUMP(0, 1) "x y z radius\n0 0,5 0 1\n", "a:10: y is \"0,5\""},
        {DUMP(0, 1) "x y z radius\n0 0 1\n", "a:10: the row has 3 values"},
        {DUMP(0, 1) "id y z radius\n1 0 0 1\n", "a:9: no column gives the position's x"},
        {DUMP(0, 1) "x y z z\n0 0 0 1\n", "a:9: the column \"z\" is named twice"},
        {DUMP(0, 1) "id type x y z\n1 1 0 0 0\n", "--radius"},
        {"ITEM: TIMESTEP\n0\nITEM: NUMBER OF ENTRIES\n", "a:3: \"ITEM: NUMBER OF ENTRIES\" is no part"},
        {"2\n\nA 0 0 0 1\n", "a:1: the frame declares 2 spheres, but has 1 rows"},
        {"1\n\nA 0 0 0 1\nA 0 0 0 1\n", "a:4: the frame above has more rows than it declares"},
        {"1\nProperties=pos:R\n0 0 0\n", "a:2: in Properties, \"pos\" needs a kind and a count"},
        {"1\nProperties=pos:R:3:q:R:1024\n0 0 0\n", "a:2: more than 1024 columns"},
        {"1\nLattice=\"1 2 3\"\nA 0 0 0 1\n", "a:2: Lattice needs nine numbers"},
        {"#format x_y_z_r\n0 0 0 1\n0 0 0\n", "a:3: the row has 3 values"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_refused(file("a", cases[i][0]), cases[i][1]);
    expect_refused(file("a.xyzd", "0123456789"), "a.xyzd:1: the last sphere has 10 of its 32 bytes");
    expect_refused((scene_request){"a", .format = "cvs"}, "\"cvs\" is unknown");
}

Test(formats, extended_xyz_gives_its_columns_and_its_box) {
    write_file("a.xyz", "1\npbc=\"T T F\" note='a b=c' properties = id:I:1:radius:R:1:species:S:1:pos:R:3:velo:R:3:"
                        "fixed:L:1 Lattice=\"4 0 0 0 5 0 0 0 6\" Origin=\"1 1 1\"\n9 0.5 steel 2 3 4 5 6 7 F\n");
    const loaded read =
        load(file("s.yaml", "materials: {glass: {}, steel: {}}\nspheres: [{file: a.xyz, replicate: [1, 2, 1]}]"));
    cr_expect(read.count == 2 && read.spheres[0].id == 9 && read.spheres[0].radius == 0.5);
    expect_vector(read.spheres[1].position, 2, 8, 4);
    expect_vector(read.spheres[1].velocity, 5, 6, 7);
    cr_expect_str_eq(material_of(&read, 0), "steel");
    const loaded other = load(file("s.yaml", "materials: {glass: {}}\nspheres: [{file: a.xyz}]"));
    expect_note(&other, "a.xyz:3: the scene has no material \"steel\"");
}

Test(formats, plain_xyz_is_read_only_where_its_columns_have_one_meaning) {
    scene_request typed = file("a.xyz", "1\n\n1 2 3 4\n");
    expect_refused(typed,
                   "a.xyz:3: these columns could be a type and x y z, or x y z radius; for the first give --radius");
    typed.radius = 0.5;
    expect_vector(load(typed).spheres[0].position, 2, 3, 4);
    const char *const with_radius[] = {"1\n# x y z r\n1 2 3 4\n", "1\n\n1.0 2 3 4\n", "1\nany words\nC 1 2 3 4\n",
                                       "1\nspecies x y z mass radius\nC 1 2 3 9 4\n", "1 2 3 4\n"};
    for (size_t i = 0; i < COUNT_OF(with_radius); i++) {
        const loaded read = load(file("a.xyz", with_radius[i]));
        expect_vector(read.spheres[0].position, 1, 2, 3);
        cr_expect_eq(read.spheres[0].radius, 4);
    }
    expect_refused((scene_request){write_file("a.xyz", "2\n\n1 2 3 4\n1.5 2 3 4\n"), .radius = 1},
                   "a.xyz:4: the first column was taken for a type");
    expect_refused(file("a.xyz", "1\n\n7 1 0.5 0.5 0.5\n"), "a.xyz:3: the second column could be a type or x");
    expect_refused(file("a.xyz", "1\n\nC 1 2 3\n"), "--radius");
    expect_refused(file("a.xyz", "1\n\nC 1 2 3 9 4\n"), "any of the 2 columns after the position could be the radius");
}

Test(formats, yades_own_first_lines_name_its_columns_and_its_period) {
    scene_request named = file("grains.txt", "#format id_x_y_z_r_matId\n7\t1\t2\t3\t0.5\t1\n");
    named.settings = (const char *const[]){"spheres[0].fixed_types=[1]"};
    named.setting_count = 1;
    const loaded read = load(named);
    cr_expect(read.spheres[0].id == 7 && read.spheres[0].radius == 0.5 && read.spheres[0].fixed);
    expect_vector(read.spheres[0].position, 1, 2, 3);
    const loaded pack = load((scene_request){write_file("pack", "##PERIODIC:: 4 5 6\n1 2 3 0.5 -1\n"),
                                             SETTINGS("spheres[0].replicate=[1,1,2]")});
    expect_vector(pack.spheres[1].position, 1, 2, 9);
}

Test(formats, gzip_that_is_cut_short_or_expands_without_reason_is_refused) {
    write_compressed("a.csv.gz", "0,0,0,1\n", 1000);
    cr_expect_eq(load((scene_request){.source = "a.csv.gz"}).count, 1000);
    cr_assert_eq(truncate("a.csv.gz", 40), 0);
    expect_refused((scene_request){.source = "a.csv.gz"}, "a.csv.gz: the gzip data is cut short");
    expect_refused(
        (scene_request){.source = write_compressed("a.xyz.gz", formatted("%65000s\n", ""), 1600), .format = "xyz"},
        "expands to more than 200 times its size");
    expect_refused((scene_request){.source = write_compressed("a.xyz.gz", formatted("%65000d", 1), 20)},
                   "the line is longer than");
}

static particle_set read_sample(const char *name, size_t frames, size_t count, double smallest, double largest) {
    recording source;
    particle_set set = {0};
    note_list notes = {0};
    prill_error error;
    cr_assert(!recording_open(&source, sample_path(name), NULL, smallest == 0.5 ? 0.5 : 0, &error) &&
                  !recording_read(&source, -1, &set, &notes, &error),
              "%s", error.message);
    recording_close(&source);
    notes_release(&notes);
    range radii = {INFINITY, 0};
    for (size_t i = 0; i < set.particles.count; i++)
        radii = (range){fmin(radii.least, set.particles.items[i].sphere.radius),
                        fmax(radii.greatest, set.particles.items[i].sphere.radius)};
    cr_expect(set.frames == frames && set.particles.count == count, "%s", name);
    cr_expect(fabs(radii.least - smallest) < 5e-10 && fabs(radii.greatest - largest) < 5e-10, "%s", name); // 9 places
    return set;
}

static void expect_box(box3 found, box3 published, double tolerance) {
    cr_expect_leq(length3(subtract3(found.low, published.low)), tolerance);
    cr_expect_leq(length3(subtract3(found.high, published.high)), tolerance);
}

static box3 centres_of(const particle_set *set) {
    const particle *all = set->particles.items;
    box3 bounds = {all->sphere.position, all->sphere.position};
    for (size_t i = 0; i < set->particles.count; i++)
        bounds = including(bounds, all[i].sphere.position);
    return bounds;
}

static box3 box_of(const particle_set *set) {
    cr_expect(set->has_box);
    return (box3){set->box_min, set->box_max};
}

// The figures are those of the samples' README.
Test(formats, the_published_files_read_with_their_published_figures) {
    particle_set sets[] = {
        read_sample("pour.dump", 2, 2253, 0.000701933, 0.00129392),
        read_sample("discs.xyz", 11, 204, 0.001, 0.285),
        read_sample("radii.xyz", 2, 3, 0.4, 0.5),
        read_sample("exadem.xyz", 1, 736, 0.5, 0.5),
        read_sample("exadem_out.xyz", 1, 200, 0.5, 0.5),
        read_sample("packing.xyzd", 1, 10000, 0.4995957011, 0.4995957011),
        read_sample("triax.spheres", 1, 100, 0.0737832, 0.135086),
        read_sample("teddybear.csv", 1, 18, 0.150000974, 0.574833911),
    };
    const double side = 20.0823593086113;
    cr_expect(sets[0].step == 1000 && sets[1].is_flat && !sets[1].has_box && !sets[6].has_box && !sets[7].has_box);
    expect_box(box_of(&sets[0]), (box3){{-0.016, -0.016, -0.01}, {0.016, 0.016, 0.061}}, 0);
    expect_box(centres_of(&sets[1]), (box3){{0, -12.3863284, 0}, {20, 20, 0}}, 1e-7);
    expect_vector(subtract3(sets[2].box_max, sets[2].box_min), 1, 1, 1);
    expect_box(box_of(&sets[3]), (box3){{0, 0, 0}, {10, 10, 10}}, 0);
    expect_box(box_of(&sets[4]), (box3){{0, 0, 0}, {5, 3.75, 3.75}}, 0);
    expect_box(centres_of(&sets[4]), (box3){{-1.30757, -1.01410, -0.889150}, {1.21360, 1.10591, 0.893058}}, 1e-5);
    expect_box(box_of(&sets[5]), (box3){{0, 0, 0}, {side, side, side}}, 0);
    cr_expect_float_eq(1 - 10000 * sphere_volume(sets[5].particles.items->sphere.radius) / pow(side, 3), 0.355088,
                       1e-6);
    expect_box(centres_of(&sets[6]), (box3){{0.0740249, 0.0785539, 0.0740086}, {0.927541, 0.919932, 0.920019}}, 1e-9);
    for (size_t i = 0; i < COUNT_OF(sets); i++)
        particles_release(&sets[i]);
    cr_expect_eq(load((scene_request){sample_path("pour.dump"), .frame = "0"}).count, 0);
    const loaded pour = load((scene_request){.source = sample_path("pour.dump")});
    expect_note(&pour, "pour.dump:38: duplicate id 1, which line 19 also has, and 484 rows follow the 2253");
}
