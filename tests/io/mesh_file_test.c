// Mesh files, and walls in scenes.
#include "io/formats/mesh_file.h"
#include "support/loaded.h"
#include "support/program.h"
#include "support/walls.h"
#include "world/world.h"

#include <stdio.h>
#include <stdlib.h>

TestSuite(mesh_file, .init = enter_scratch_folder, .fini = leave_scratch_folder);

#define FACET(a, b, c)                                                                                                 \
    "facet normal 0 0 1\n outer loop\n vertex " a "\n vertex " b "\n vertex " c "\n endloop\nendfacet\n"
#define SQUARE_FACETS FACET("0 0 0", "2 0 0", "2 3 0") FACET("0 0 0", "2 3 0", "0 3 0")
#define SQUARE "solid square\n" SQUARE_FACETS "endsolid square\n"

static void expect_corner(const json_t *found, real3 expected, double tolerance, const char *name) {
    for (int axis = 0; axis < 3; axis++)
        cr_expect(fabs(json_number_value(json_array_get(found, (size_t)axis)) - along(expected, axis)) <= tolerance,
                  "%s along %c", name, 'x' + axis);
}

static void expect_mesh(const char *path, double triangles, real3 low, real3 high) {
    const json_t *checked = json_result(PRILL("check", path, "--json"));
    cr_expect_eq(json_field(checked, "triangles"), triangles, "%s", path);
    expect_corner(json_object_get(checked, "mesh_min"), low, 5e-6 * length3(high), path);
    expect_corner(json_object_get(checked, "mesh_max"), high, 5e-6 * length3(high), path);
}

// The figures are those of the samples' README.
Test(mesh_file, every_sample_reads_with_its_published_figures) {
    expect_mesh(sample_path("hopper.stl"), 328, make3(-135.47, -135.3706, 0), make3(135.47, 135.3706, 400));
    expect_mesh(sample_path("funnel.stl"), 960, make3(-8.13622, -8.13623, -10), make3(288.136, 288.136, 2034.02));
    expect_mesh(sample_path("drum.stl"), 408, make3(-0.318934, 0.105455, 0), make3(-0.0759703, 0.348419, 0.0991690));
    expect_mesh(sample_path("chute.stl"), 1616, make3(-0.36141, -0.149899, -0.243301),
                make3(0.05, 0.149899, 0.0259808));
    expect_mesh(sample_path("cross.stl"), 44, make3(-15, -15, -2.5), make3(15, 15, 2.5));
    expect_mesh(sample_path("funnel.obj"), 532, make3(-203.524, -206.720, 0), make3(209.656, 206.043, 200));
}

// Counts what its header says, and holds one triangle.
static const char *write_binary(const char *path, uint32_t count) {
    const char header[80] = "solid, and yet binary";
    const float numbers[12] = {0, 0, 1, 0, 0, 0, 2, 0, 0, 2, 3, 0};
    FILE *file = fopen(path, "wb");
    cr_assert(file && fwrite(header, 80, 1, file) && fwrite(&count, 4, 1, file) && fwrite(numbers, 48, 1, file) &&
              fwrite("\0", 2, 1, file) && fclose(file) == 0);
    return path;
}

Test(mesh_file, a_binary_file_that_begins_with_solid_is_read_as_binary) {
    expect_mesh(write_binary("part.stl", 1), 1, zero3(), make3(2, 3, 0));
}

Test(mesh_file, files_read_the_same_however_they_were_saved) {
    const char *const files[][2] = {
        {"plain.stl", SQUARE},
        {"marked.STL", "\xef\xbb\xbf\n  " SQUARE "\n\n"},
        {"noted.stl", "# a vertex\n\n #solid\nsolid\n# endfacet\n" SQUARE_FACETS "endsolid\n#===\n"},
        {"parts.stl", "solid a\n" FACET("0 0 0", "2 0 0", "2 3 0") "endsolid\nsolid b\n" FACET("0 0 0", "2 3 0",
                                                                                               "0 3 0") "endsolid"},
        {"loud.stl", "SOLID\rFACET NORMAL 0 0 0\rOUTER LOOP\rVERTEX 0 0 0\rVERTEX\t2E0 0 0\rVERTEX 2 3 0\rENDLOOP\r"
                     "ENDFACET\r" FACET("0 0 0", "2 3 0", "0 3 0") "ENDSOLID\r"},
        {"quad.obj", "mtllib absent.mtl\r\nv 0 0 0\r\nv 2 0 0\r\nv 2 3 0\r\nv 0 3 0\r\nl 1 3\r\nf -4 -3 -2 -1"},
    };
    for (size_t k = 0; k < COUNT_OF(files); k++)
        expect_mesh(write_file(files[k][0], files[k][1]), 2, zero3(), make3(2, 3, 0));
}

static void expect_triangles(const char *path, const prill_triangle *expected, size_t count) {
    triangle_array found;
    SUCCEEDS(mesh_file_read(path, &found, &last_error));
    cr_assert_eq(found.count, count, "%s", path);
    for (size_t k = 0; k < 3 * count; k++)
        cr_expect_eq(distance3(found.items[k / 3].corners[k % 3], expected[k / 3].corners[k % 3]), 0, "%s", path);
    free(found.items);
}

#define FAR_A "512344.37 6377265.24 0.1"
#define FAR_B "512344.371 6377265.24 0.1"
#define FAR_C "512344.37 6377265.241 1e-300"

Test(mesh_file, text_keeps_every_digit_of_a_double) {
    const prill_triangle far = {
        {{512344.37, 6377265.24, 0.1}, {512344.371, 6377265.24, 0.1}, {512344.37, 6377265.241, 1e-300}}};
    const char *const files[][2] = {
        {"far.stl", "solid vertex 1\n" FACET(FAR_A, FAR_B, FAR_C) "endsolid vertex 1\n"},
        {"line.stl", "solid\nfacet normal 0 0 1 outer loop vertex " FAR_A " vertex " FAR_B " vertex " FAR_C
                     " endloop endfacet\nendsolid\n"},
        {"far.obj", "v 0 0 0\nv " FAR_C " 0.5 0.5 0.5\nv " FAR_B " # two\no part\nv " FAR_A " 1\nf -1 3 2\n"},
    };
    for (size_t k = 0; k < COUNT_OF(files); k++)
        expect_triangles(write_file(files[k][0], files[k][1]), &far, 1);
}

// Three quarters of a square of side 0.02. Cut as if it were convex, it would cover more.
Test(mesh_file, a_concave_polygon_far_from_the_origin_keeps_its_area) {
    write_file("notch.obj", "v 7000000.02 7000000.01 0\nv 7000000.01 7000000.01 0\nv 7000000.01 7000000.02 0\n"
                            "v 7000000 7000000.02 0\nv 7000000 7000000 0\nv 7000000.02 7000000 0\nf 1 2 3 4 5 6\n");
    triangle_array found;
    SUCCEEDS(mesh_file_read("notch.obj", &found, &last_error));
    double area = 0;
    for (size_t k = 0; k < found.count; k++)
        area += length3(doubled_area(&found.items[k])) / 2;
    EXPECT_SHARE(area, 3e-4, 1e-6);
    free(found.items);
}

// A strip that falls by 20 degrees along y, through `middle`, in cells of `size`.
static const char *write_slope(const char *path, real3 middle, double size) {
    const bool is_stl = strstr(path, ".stl");
    const char *text = is_stl ? "solid\n" : "";
    for (int k = 0; k < 8; k++) {
        const char *corners[4];
        for (int c = 0; c < 4; c++) {
            const int row = k - 1 + c / 2;
            corners[c] = formatted("%.17g %.17g %.17g", middle.x + (c % 2 - 0.4) * size, middle.y + row * size,
                                   middle.z - row * size * tan(M_PI / 9));
        }
        text = is_stl ? formatted("%s" FACET("%s", "%s", "%s") FACET("%s", "%s", "%s"), text, corners[0], corners[1],
                                  corners[3], corners[0], corners[3], corners[2])
                      : formatted("%sv %s\nv %s\nv %s\nv %s\nf -4 -3 -1 -2\n", text, corners[0], corners[1], corners[2],
                                  corners[3]);
    }
    return write_file(path, formatted("%s%s", text, is_stl ? "endsolid\n" : ""));
}

// It rolls with an acceleration of 5/7 g sin(angle).
BOTH(mesh_file, a_ball_rolls_down_a_text_mesh_in_survey_coordinates) {
    const real3 middle = make3(512345.37, 6377266.24, 811.3);
    const char *const paths[] = {"slope.stl", "slope.obj"};
    def.gravity.z = -9.81;
    for (size_t k = 0; k < COUNT_OF(paths); k++) {
        const double size = k ? 0.01 : 0.25, radius = size / 5;
        triangle_array slope;
        SUCCEEDS(mesh_file_read(write_slope(paths[k], middle, size), &slope, &last_error));
        prill_world *world = make_world(def, surface_with(0.5, 0.5, 0));
        add_wall_to(world, mesh_wall(slope.items, slope.count));
        free(slope.items);
        add_sphere(world, SPHERE(.radius = radius, .position = add3(middle, make3(0, 0, radius / cos(M_PI / 9)))));
        run_for(world, sqrt(4 * size));
        const double rolled = 5.0 / 14 * 9.81 * sin(M_PI / 9) * pow(prill_world_time(world), 2);
        EXPECT_SHARE(spheres_of(world)->position.y - middle.y, rolled * cos(M_PI / 9), 0.01);
    }
}

static void expect_unreadable(const char *path, const char *message) {
    triangle_array triangles;
    cr_expect_eq(mesh_file_read(path, &triangles, &last_error), PRILL_BAD_INPUT, "%s", path);
    expect_text(last_error.message, path);
    expect_text(last_error.message, message);
    free(triangles.items);
}

Test(mesh_file, a_damaged_file_is_refused_with_the_cause) {
    expect_unreadable("absent.stl", "No such file");
    expect_unreadable(write_file("part.step", SQUARE), ".stl or .obj");
    expect_unreadable(write_file("empty.stl", ""), "it is empty");
    expect_unreadable(write_file("short.stl", "solid\n" SQUARE_FACETS), "cut short");
    expect_unreadable(write_binary("counted.stl", 2), "counts 2 triangles");
    expect_unreadable(write_binary("wrapped.stl", 0x80000001), "counts 2147483649 triangles");
    expect_unreadable(write_file("nan.stl", "solid\n" FACET("0 0 0", "nan 0 0", "2 3 0") "endsolid\n"), "nan.stl:5: ");
    expect_unreadable(write_file("two.stl", "solid\n" FACET("0 0 0", "2 0 0", "2 3") "endsolid\n"), "two.stl:6: ");
    expect_unreadable(write_file("two.obj", "v 0 0 0\n\nv 1 0\nv 0 1 0\nv 1 1 0\nf 1 2 3\n"), "two.obj:3: ");
    expect_unreadable(write_file("four.stl", "\nsolid\n" FACET("0 0 0", "2 0 0", "2 3 0\nvertex 0 3 0") "endsolid\n"),
                      "four.stl:10: a facet has 3 vertices, not 4");
    expect_unreadable(write_file("comma.obj", "v 0 0 0\nv 1 0 0,5\nv 0 1 0\nf 1 2 3\n"), "comma.obj:2: ");
    expect_unreadable(write_file("weight.obj", "v 0 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"), "weight.obj:1: ");
    expect_unreadable(write_file("points.obj", "v 0 0 0\nv 1 0 0\n"), "no triangles");
    expect_unreadable(write_file("index.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n"), "index out of range");
}

Test(mesh_file, more_triangles_than_the_limit_are_refused, .fini = destroy_worlds) {
    const prill_wall_def too_many = mesh_wall(NULL, PRILL_MAX_TRIANGLES + 1);
    prill_world *world = make_world(def_for(PRILL_BACKEND_REFERENCE), prill_default_surface());
    cr_expect_eq(prill_world_add_wall(world, &too_many, &last_error), PRILL_BAD_INPUT);
    expect_text(last_error.message, "at most 4000000 triangles");
}

static const char *scene_with_wall(const char *keys) {
    write_file("square.stl", SQUARE);
    return write_file("scene.yaml",
                      formatted("spheres: [{position: [9, 9, 9], radius: 5e-4}]\nwalls:\n- {%s}\n", keys));
}

Test(mesh_file, a_mesh_is_scaled_then_rotated_then_translated) {
    expect_mesh(
        scene_with_wall("mesh: square.stl, translate: [1, 1, 1], rotate: {axis: [2, 0, 0], degrees: 90}, scale: 2"), 2,
        make3(1, 1, 1), make3(5, 1, 7));
}

Test(mesh_file, a_mesh_in_other_units_gets_a_warning_that_names_scale) {
    const loaded unscaled = load((scene_request){.source = scene_with_wall("mesh: square.stl")});
    expect_note(&unscaled, "scale: 0.001");
    cr_expect_eq(load((scene_request){.source = scene_with_wall("mesh: square.stl, scale: 1")}).contents.notes.count,
                 0);
}

Test(mesh_file, a_wall_moves_as_its_keys_say) {
    const loaded made = load((scene_request){
        .source =
            scene_with_wall("cylinder: {point: [2, 0, 0], axis: [0, 3, 0], radius: 1, length: 4}, from: 1, until: 9, "
                            "spin: {axis: [0, 0, 5], point: [1, 0, 0], rpm: 15}, velocity: [0, 0, 3], "
                            "oscillate: {direction: [7, 0, 0], amplitude: 0.5, hertz: 0.25}")});
    const wall *own = made.contents.world->model.walls.items;
    const placement at = wall_placed_at(own, 2);
    EXPECT_BELOW(distance3(at.origin, make3(1.5, 1, 3)), 1e-12);
    EXPECT_NEAR(wall_nearest(own, &at, make3(-5.5, 1, 8), 9).distance, 5, 1e-12);
    cr_expect(!wall_placed_at(own, 0.9).is_there && !wall_placed_at(own, 9).is_there);
}

Test(mesh_file, a_wall_that_cannot_be_is_refused_with_its_line) {
    const char *const cases[][2] = {
        {"mesh: absent.stl", "scene.yaml:3: absent.stl: No such file"},
        {"mesh: square.stl, spin: {axis: [0, 0, 0], rpm: 1}", "scene.yaml:3: axis must not be zero"},
        {"mesh: square.stl, spin: {rmp: 1}", "did you mean \"rpm\""},
        {"mesh: square.stl, from: 2, until: 1", "scene.yaml:3: a wall is there from 2 until 1"},
        {"cylinder: {point: [0, 0, 0], radius: 0}", "scene.yaml:3: radius must be a positive number"},
        {"cylindre: {point: [0, 0, 0], radius: 1}", "did you mean \"cylinder\""},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        expect_refused((scene_request){.source = scene_with_wall(cases[k][0])}, cases[k][1]);
}
