// What the spheres' colours show, and the ranges that are chosen for them.
#include "pixels.h"

#include "viewer/window/session.h"

TestSuite(view_colours, .init = set_up, .fini = tear_down);

static range packed_extremes(void) {
    const range packed = shown.summary.extremes;
    return (range){shown.scale.offset + shown.scale.unit * packed.least,
                   shown.scale.offset + shown.scale.unit * packed.greatest};
}

// After one unit of time, in which the first sphere's acceleration of 2 has carried it 1 upwards.
static void check_columns(prill_backend chosen) {
    show_on(chosen, 16,
            "dt: 0.125\nspheres:\n"
            "- {position: [1000, 0, 0], radius: 1, mass: 3, velocity: [3, -4, 0], acceleration: [0, 0, 2]}\n"
            "- {position: [1020, 0, 0], radius: 2, mass: 5, velocity: [1, 0, 0], spin: [0, -6, 8]}\n");
    step(8);
    static const struct {
        const char *name;
        range extremes;
    } cases[] = {{"x", {1003, 1021}}, {"position_z", {0, 1}}, {"vy", {-4, 0}},      {"velocity_z", {0, 2}},
                 {"spin", {0, 10}},   {"spin_y", {-6, 0}},    {"wz", {0, 8}},       {"acceleration", {0, 2}},
                 {"mass", {3, 5}},    {"id", {1, 2}},         {"diameter", {2, 4}}, {"external_force_x", {0, 0}}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        colour_by(cases[i].name);
        cr_expect(fabs(packed_extremes().least - cases[i].extremes.least) < 1e-4 &&
                      fabs(packed_extremes().greatest - cases[i].extremes.greatest) < 1e-4,
                  "%s runs from %g to %g", cases[i].name, packed_extremes().least, packed_extremes().greatest);
    }
}

Test(view_colours, each_column_and_component_reads_its_quantity) {
    check_columns(PRILL_BACKEND_REFERENCE);
    check_columns(PRILL_BACKEND_OPENCL);
}

// At 10 from the eye the three spheres are 50 pixels apart.
#define THREE(first, second, third)                                                                                    \
    "dt: 0.01\nspheres: [{position: [-5, 0, 0], radius: 1, " first "}, {position: [0, 0, 0], radius: 1, " second       \
    "}, {position: [5, 0, 0], radius: 1, " third "}]\n" FROM(10)

enum { LEFT = MIDDLE - 50, RIGHT = MIDDLE + 50, GREY = 12 };

Test(view_colours, a_component_is_blue_below_zero_grey_at_it_and_red_above) {
    const char *const views[] = {", colour: vz}", ", colour: Velocity_Z, range: [-1, 9]}"};
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        show(formatted("%s%s", THREE("velocity: [0, 0, -3]", "velocity: [7, 0, 0]", "velocity: [0, 0, 5]"), views[i]));
        cr_expect_lt(redness(LEFT, MIDDLE), -40);
        cr_expect_lt(abs(redness(MIDDLE, MIDDLE)), GREY);
        cr_expect_gt(redness(RIGHT, MIDDLE), 40);
    }
}

// Floats could not tell these heights apart.
Test(view_colours, a_place_far_from_the_origin_keeps_its_digits) {
    show("spheres: [{position: [-5, 0, 1e9], radius: 1}, {position: [5, 0, 1000000002], radius: 1}]\n"
         "view: {" PLAIN
         ", colour: z, camera: {degrees: [-90, 0], target: [0, 0, 1e9], field_degrees: 90, distance: 10}}");
    cr_expect(shown.scale.ends.least == 1e9 && shown.scale.ends.greatest == 1e9 + 2);
    cr_expect(redness(LEFT, MIDDLE) < -40 && redness(RIGHT, MIDDLE - 20) > 40);
}

#define INSULATORS "materials: {a: {conductivity: 0}}\n"

// Zero is nothing special, whether it is far below the range or within it.
Test(view_colours, temperatures_run_from_the_least_to_the_greatest) {
    show(INSULATORS THREE("temperature: 300", "temperature: 300.5", "temperature: 302") ", colour: temperature}");
    cr_expect(shown.scale.ends.least == 300 && shown.scale.ends.greatest == 302);
    show(INSULATORS THREE("temperature: -5", "temperature: 0", "temperature: 20") ", colour: temperature}");
    cr_expect(shown.scale.ends.least == -5 && shown.scale.ends.greatest == 20);
    cr_expect(redness(MIDDLE, MIDDLE) < -GREY && redness(RIGHT, MIDDLE) > 40);
}

Test(view_colours, rounding_noise_is_not_stretched_over_the_map) {
    show("spheres: [{position: [-5, 0, 0], radius: 1}, {position: [5, 0, 0], radius: 1.000002}]\n" FROM(
        10) ", colour: radius}");
    cr_expect_lt(redness(RIGHT, MIDDLE), -40);
    show("spheres: [{position: [-5, 0, 0], radius: 1}, {position: [5, 0, 1e-12], radius: 1.000002}]\n" FROM(10) "}");
    cr_expect(shown.view.colouring == BY_LAYER && shown.summary.extremes.greatest == 1);
    show(THREE("velocity: [1, 0, -1e-9]", "velocity: [1, 0, 0]", "velocity: [1, 0, 1e-9]") ", colour: vz}");
    cr_expect(abs(redness(LEFT, MIDDLE)) < GREY && abs(redness(RIGHT, MIDDLE)) < GREY);
    show("gravity: [0, 0, -10]\n" THREE("mass: 1", "mass: 1", "velocity: [1e-7, 0, 0]") "}");
    cr_expect_lt(redness(RIGHT, MIDDLE), -40);
    show("gravity: [0, 0, -10]\n" THREE("mass: 1", "mass: 1", "velocity: [0.1, 0, 0]") "}");
    cr_expect_gt(redness(RIGHT, MIDDLE), 40, "but slow motion is");
}

#define DUMP_HEAD                                                                                                      \
    "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n3\nITEM: BOX BOUNDS ff ff ff\n-9 9\n-9 9\n-9 9\nITEM: ATOMS "
#define XYZ "3\nProperties=pos:R:3:radius:R:1:flux:R:3\n-5 0 0 1 3 4 0\n0 0 0 1 0 5.5 0\n5 0 0 1 0 7 -24\n"

// In each file the least value is on the left and the greatest on the right, whatever the order of the ids.
Test(view_colours, a_column_that_only_a_file_has_is_read_from_each_kind_of_file) {
    static const struct {
        const char *file, *text, *colour;
        range extremes;
    } cases[] = {
        {"a.csv", "x;y;z;r;Heat (K)\n-5;0;0;1;280,5\n0;0;0;1;290\n5;0;0;1;310\n", "heat", {280.5, 310}},
        {"a.dump",
         DUMP_HEAD "id x y z radius c_s[1] c_s[2]\n9 -5 0 0 1 7 -2.5\n4 0 0 0 1 7 0\n2 5 0 0 1 7 3\n",
         "'c_s[2]'",
         {-2.5, 3}},
        {"a.xyz", XYZ, "flux", {5, 25}},
        {"a.xyz", XYZ, "flux_y", {4, 7}},
        {"a.vtk",
         "# vtk DataFile Version 2.0\nx\nASCII\nDATASET POLYDATA\nPOINTS 3 float\n-5 0 0 0 0 0 5 0 0\nPOINT_DATA 3\n"
         "FIELD data 2\nradius 1 3 float\n1 1 1\nage 1 3 float\n0.5 1 8\n",
         "age",
         {0.5, 8}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file(cases[i].file, cases[i].text);
        show(formatted("spheres: [{file: %s}]\n" FROM(10) ", walls: false, colour: %s}", cases[i].file,
                       cases[i].colour));
        EXPECT_NEAR(packed_extremes().least, cases[i].extremes.least, 1e-5);
        EXPECT_NEAR(packed_extremes().greatest, cases[i].extremes.greatest, 1e-5);
        cr_expect(redness(LEFT, MIDDLE) < -40 && redness(RIGHT, MIDDLE) > 40, "%s", cases[i].colour);
    }
}

// The two spheres that have values change places, which they pass at different depths.
Test(view_colours, a_files_values_stay_with_their_spheres_and_a_sphere_with_none_is_grey) {
    write_file("a.csv", "x,y,z,r,vx,heat\n-5,-2,0,1,10,1.5\n0,0,5,1,0,\n5,2,0,1,-10,2.5\n");
    for (int pass = 0; pass < 2; pass++) {
        wishes.rasteriser = pass ? RASTERISER_OPENCL : RASTERISER_OPENGL;
        show_on(pass ? PRILL_BACKEND_OPENCL : PRILL_BACKEND_REFERENCE, SIDE,
                "dt: 0.125\nspheres: [{file: a.csv}]\n" FROM(10) ", colour: heat}");
        step(8);
        cr_expect(redness(MIDDLE - 42, MIDDLE) > 40 && redness(MIDDLE + 62, MIDDLE) < -40);
        cr_expect(id_at(MIDDLE, MIDDLE - 50) == 2 && abs(redness(MIDDLE, MIDDLE - 50)) < GREY);
        cr_expect_eq(shown.summary.valued, 2);
    }
}

Test(view_colours, only_the_materials_of_spheres_are_listed) {
    const char *materials = "m0: {}";
    for (int i = 1; i < 40; i++)
        materials = formatted("%s, m%d: {}", materials, i);
    const char *text = formatted("materials: {%s}\n%s, colour: material}", materials,
                                 THREE("material: m2", "material: m35", "material: m2"));
    for (int pass = 0; pass < 2; pass++) {
        show_on(pass ? PRILL_BACKEND_OPENCL : PRILL_BACKEND_REFERENCE, 16, text);
        cr_expect_eq(shown.scale.materials, 1ull << 2 | 1ull << 35);
    }
}

Test(view_colours, keys_go_through_the_components_and_come_back_to_the_views_own_column) {
    show(THREE("mass: 1", "mass: 2", "mass: 3") ", colour: mass}");
    session live = {.shown = &shown};
    static const char *const cases[][2] = {{"vv", "colour: vy"},         {"c", "colour: speed"},
                                           {"cccccc", "colour: mass"},   {"n", "chains: true"},
                                           {"ll", "wall_colour: shear"}, {"a", "axes: false"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (const char *key = cases[i][0]; *key; key++)
            SUCCEEDS(session_press_key(&live, (unsigned)*key, &last_error));
        capture();
        expect_text(viewer_describe(&shown).text, cases[i][1]);
    }
}

static bool is_coloured_like(int x, int other_x) {
    int difference = 0;
    for (int part = 0; part < 3; part++)
        difference += abs(pixel(x, MIDDLE)[part] - pixel(other_x, MIDDLE)[part]);
    return difference < 25;
}

// Seen from afar, each sphere is lit alike, and a unit is 10 pixels.
Test(view_colours, members_share_a_colour_that_the_next_clump_lacks_and_a_plain_sphere_is_grey) {
    show("solver: force\nmaterials: {grain: {young: 1e6}}\nclumps: {pair: {spheres: [[-1, 0, 0, 1], [1, 0, 0, 1]]}}\n"
         "spheres: [{clump: pair, position: [-6, 0, 0]}, {clump: pair, position: [0, 0, 0]},\n"
         "          {position: [6, 0, 0], radius: 1}]\n"
         "view: {" PLAIN
         ", colour: clump, camera: {degrees: [-90, 0], target: [0, 0, 0], field_degrees: 1.146, distance: 1000}}");
    cr_assert(id_at(30, MIDDLE) == 1 && id_at(110, MIDDLE) == 4 && id_at(160, MIDDLE) == 5);
    cr_expect(is_coloured_like(30, 50) && is_coloured_like(90, 110));
    cr_expect(!is_coloured_like(50, 90) && !is_coloured_like(50, 160) && !is_coloured_like(90, 160));
    cr_expect_lt(abs(redness(160, MIDDLE)), 15);
}

Test(view_colours, a_file_with_no_scene_shows_its_clumps) {
    const char *const setting =
        "view={" PLAIN
        ", colour: clump, camera: {degrees: [-90, 0], target: [0, 0, 0], field_degrees: 1.146, distance: 1000}}";
    const scene_request request = {.source =
                                       write_file("in.csv", "x,y,z,r,clump\n-7,0,0,1,5\n-5,0,0,1,5\n-1,0,0,1,6\n"),
                                   .settings = &setting,
                                   .setting_count = 1,
                                   .world = def_for(PRILL_BACKEND_REFERENCE)};
    SUCCEEDS(scene_load(&request, &loaded, &last_error));
    SUCCEEDS(viewer_open(&shown, loaded.world, loaded.view, (picture_size){SIDE, SIDE}, wishes, &last_error));
    capture();
    cr_expect(is_coloured_like(30, 50) && !is_coloured_like(50, 90));
}
