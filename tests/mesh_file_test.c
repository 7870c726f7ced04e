// Mesh files, and walls in scenes.
#include "io/mesh_file.h"
#include "loaded.h"
#include "program.h"
#include "walls.h"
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
        {"parts.stl", "solid a\n" FACET("0 0 0", "2 0 0", "2 3 0") "endsolid\nsolid b\n" FACET("0 0 0", "2 3 0",
                                                                                               "0 3 0") "endsolid"},
        {"loud.stl", "SOLID\rFACET NORMAL 0 0 0\rOUTER LOOP\rVERTEX 0 0 0\rVERTEX\t2E0 0 0\rVERTEX 2 3 0\rENDLOOP\r"
                     "ENDFACET\r" FACET("0 0 0", "2 3 0", "0 3 0") "ENDSOLID\r"},
        {"quad.obj", "mtllib absent.mtl\r\nv 0 0 0\r\nv 2 0 0\r\nv 2 3 0\r\nv 0 3 0\r\nl 1 3\r\nf -4 -3 -2 -1"},
    };
    for (size_t k = 0; k < COUNT_OF(files); k++)
        expect_mesh(write_file(files[k][0], files[k][1]), 2, zero3(), make3(2, 3, 0));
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
