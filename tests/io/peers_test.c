// What prill writes, as VTK, pandas, LAMMPS, OVITO and ASE read it, and what they write.
#include "io/formats/formats.h"
#include "io/formats/mesh_file.h"
#include "io/formats/vtk/pvd.h"
#include "support/loaded.h"
#include "support/program.h"
#include "support/read_frame.h"
#include "support/walls.h"

#include <stdlib.h>

TestSuite(peers, .init = enter_scratch_folder, .fini = leave_scratch_folder);

// The two touch through the periodic faces of x.
static const prill_sphere spheres[] = {
    {{0.25, 2, 3}, {4, 5, 6}, {7, 8, 9}, .radius = 0.5, .mass = 2, .id = 3},
    {{9.75, 2, 3}, {-1, 0, 0}, .radius = 0.25, .mass = 8, .id = 40, .material = 1},
};

static const particle_frame frame = {
    .step = 70,
    .time = 0.125,
    .domain = {.max = {10, 10, 10}, .boundary = {{PRILL_BOUNDARY_PERIODIC, PRILL_BOUNDARY_PERIODIC}}},
    .spheres = spheres,
    .count = 2,
    .materials = (const char *const[]){"glass", "wet, \"fine\" <sand>"},
    .material_count = 2,
    .forces = (const real3[]){{6, 0, 0}, {-6, 0, 0}},
    .contact_counts = (const uint32_t[]){1, 1},
    .contacts = &(frame_contact){3, 40, 0.25, .force = {6, 0, 0}},
    .contact_count = 1,
    .triangles = &(frame_triangle){{{0, 0, 1}, {3, 0, 1}, {0, 4, 1}}, .wall = 1},
    .triangle_count = 1,
    .walls = (const char *const[]){"lid", "floor"},
    .wall_count = 2,
};

static const char *output_of(const char *const *command) {
    const outcome run = finish_program(start_program(command, NULL));
    cr_assert_eq(run.exit_code, 0, "%s%s", run.output, run.messages);
    return run.output;
}

Test(peers, vtk_and_pandas_read_spheres_walls_and_contacts) {
    particle_frame empty = {.materials = frame.materials, .material_count = 1};
    cr_assert(!frame_save("spheres.vtp", NULL, &frame, NULL) && !frame_save("empty.vtp", NULL, &empty, NULL) &&
              !frame_save_walls("walls.vtp", &frame, NULL) && !frame_save_contacts("contacts.vtp", &frame, NULL) &&
              !frame_save("spheres.csv.gz", NULL, &frame, NULL) && !frame_save_contacts("contacts.csv", &frame, NULL));
    series files = {0};
    cr_assert(!series_add(&files, 0, PART_SPHERES, "empty.vtp", NULL) &&
              !series_add(&files, 0.125, PART_SPHERES, "spheres.vtp", NULL) &&
              !series_add(&files, 0.125, PART_WALLS, "walls.vtp", NULL) &&
              !series_add(&files, 0.125, PART_CONTACTS, "contacts.vtp", NULL) && !pvd_save("all.pvd", &files, NULL));
    series_release(&files);
    const char *script = PRILL_SOURCE_DIR "/tests/io/read_with_peers.py";
    json_t *seen = json_loads(
        output_of((const char *const[]){"/usr/bin/python3", script, "all.pvd", "spheres.csv.gz", "contacts.csv", NULL}),
        0, NULL);
    const char *const expected[][2] = {
        {"empty.vtp", "\"cells\": [], "},
        {"spheres.vtp", "\"cells\": [[[0.25, 2.0, 3.0]], [[9.75, 2.0, 3.0]]]"},
        {"spheres.vtp", "\"timestep\": 0.125, \"TimeValue\": [0.125], \"step\": [70]"},
        {"spheres.vtp", "\"material_names\": [\"glass\", \"wet, \\\"fine\\\" <sand>\"], \"radius\": [0.5, 0.25], "
                        "\"velocity\": [4.0, 5.0, 6.0, -1.0, 0.0, 0.0], \"spin\": [7.0, 8.0, 9.0, 0.0, 0.0, 0.0], "
                        "\"mass\": [2.0, 8.0], \"force\": [6.0, 0.0, 0.0, -6.0, 0.0, 0.0], \"contacts\": [1, 1], "
                        "\"id\": [3, 40], \"material\": [0, 1]"},
        {"walls.vtp", "\"cells\": [[[0.0, 0.0, 1.0], [3.0, 0.0, 1.0], [0.0, 4.0, 1.0]]]"},
        {"walls.vtp", "\"wall_names\": [\"lid\", \"floor\"], \"wall\": [1]"},
        {"contacts.vtp", "\"cells\": [[[0.25, 2.0, 3.0], [-0.25, 2.0, 3.0]]]"},
        {"contacts.vtp", "\"id1\": [3], \"id2\": [40], \"overlap\": [0.25], \"force\": [6.0, 0.0, 0.0]"},
        {"spheres.csv.gz", "\"id\": [3, 40], \"x\": [0.25, 9.75]"},
        {"spheres.csv.gz", "\"material\": [\"glass\", \"wet, \\\"fine\\\" <sand>\"], \"fx\": [6, -6]"},
        {"contacts.csv", "\"id1\": [3], \"id2\": [40], \"overlap\": [0.25], \"fx\": [6]"},
    };
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        char text[2048] = "";
        json_dumpb(json_object_get(seen, expected[i][0]), text, sizeof text - 1, 0);
        expect_text(text, expected[i][1]);
    }
    json_decref(seen);
}

// LAMMPS writes what it has read as a dump and as data, which prill must read in turn.
Test(peers, lammps_reads_a_data_file_and_a_dump) {
    prill_sphere later[] = {spheres[0], spheres[1]};
    later[1].position.y = later[1].velocity.z = 7;
    particle_frame moved = frame;
    moved.spheres = later;
    cr_assert(!frame_save("start.data", NULL, &frame, NULL) && !frame_save("later.dump", NULL, &moved, NULL));
    write_file("in.lmp",
               "atom_style sphere\nboundary p s s\nread_data start.data\nwrite_data again.data\n"
               "read_dump later.dump 70 x y z vx vy vz box no\n"
               "write_dump all custom again.dump id type xs ys zs diameter mass vz omegay modify format float %.17g\n");
    output_of((const char *const[]){"lmp", "-in", "in.lmp", "-log", "none", NULL});
    const char *const paths[] = {"again.data", "again.dump"};
    for (size_t k = 0; k < COUNT_OF(paths); k++) {
        const loaded read =
            load((scene_request){paths[k], SETTINGS("materials={a: {}, b: {}}", "spheres[0].types={2: b}")});
        cr_assert_eq(read.count, 2);
        for (size_t i = 0; i < read.count; i++) {
            const prill_sphere *found = &read.spheres[i], *given = k ? &later[i] : &spheres[i];
            cr_expect(found->id == given->id && found->material == given->material && found->radius == given->radius);
            cr_expect(found->velocity.z == given->velocity.z && found->spin.y == given->spin.y);
            cr_expect_lt(length3(subtract3(found->position, given->position)), 1e-14);
            cr_expect_float_eq(found->mass, given->mass, 1e-14);
        }
    }
}

// OVITO keeps radii in single precision.
static void expect_spheres(const char *path, const char *first_type, double mass_share) {
    const prill_particles *read = read_frame(path, 0);
    cr_assert_eq(read->count, 2, "%s", path);
    for (size_t i = 0; i < read->count; i++) {
        const prill_sphere *found = &read->spheres[i], *given = &spheres[i];
        cr_expect(found->id == given->id && found->material == given->material &&
                      fabs(found->radius - given->radius) < 1e-7 && distance3(found->position, given->position) == 0 &&
                      distance3(found->velocity, given->velocity) == 0 && distance3(found->spin, given->spin) == 0,
                  "%s", path);
        cr_expect_float_eq(found->mass, mass_share * given->mass, 1e-6, "%s", path);
    }
    cr_expect_str_eq(read->types[0], first_type, "%s", path);
}

static void expect_rectangle(const char *path) {
    prill_triangle *triangles;
    size_t count;
    prill_error error;
    cr_assert_eq(prill_mesh_read(path, &triangles, &count, &error), PRILL_OK, "%s", error.message);
    double area = 0;
    real3 moment = zero3();
    for (const prill_triangle *each = triangles; each < triangles + count; each++) {
        const double own = length3(doubled_area(each)) / 2;
        area += own;
        moment = add_scaled3(moment, add3(each->corners[0], add3(each->corners[1], each->corners[2])), own / 3);
    }
    cr_expect(count == 6 && area == 24 && distance3(moment, make3(3 * 24, 2 * 24, 24)) < 1e-12, "%s", path);
    free(triangles);
}

Test(peers, spheres_and_meshes_are_read_in_each_way_that_vtk_writes_them) {
    const char *names =
        output_of((const char *const[]){"/usr/bin/python3", PRILL_SOURCE_DIR "/tests/io/write_with_vtk.py", NULL});
    size_t files = 0;
    for (; *names; names = strchr(names, '\n') + 1, files++) {
        const char *path = formatted("%.*s", (int)strcspn(names, "\n"), names);
        cr_expect_eq(is_mesh_path(path), *path == 'm', "%s", path);
        if (*path == 'm') {
            expect_rectangle(path);
            continue;
        }
        expect_spheres(path, "glass", 1);
        const prill_particles *read = read_frame(path, 0);
        cr_expect(read->time == frame.time && strcmp(read->types[1], frame.materials[1]) == 0, "%s", path);
        expect_text(warnings_of(read), "these arrays are not used: a note\n");
    }
    cr_expect_eq(files, 2 * (48 + 8));
}

Test(peers, the_vtk_files_of_liggghts_are_read) {
    cr_assert(!frame_save("start.data", NULL, &frame, NULL));
#define COLUMNS " id type x y z vx vy vz omegax omegay omegaz radius mass\n"
    write_file("in.liggghts", "atom_style granular\natom_modify sort 0 0\nboundary p m m\nread_data start.data\n"
                              "dump a all custom/vtk 1 text*.vtk" COLUMNS "dump b all custom/vtk 1 xml*.vtp" COLUMNS
                              "dump c all custom/vtk 1 binary*.vtk" COLUMNS "dump_modify c binary yes\nrun 0\n");
    output_of((const char *const[]){"liggghts", "-in", "in.liggghts", "-log", "none", NULL});
    expect_spheres("text0.vtk", "1", 1);
    expect_spheres("xml0.vtp", "1", 1);
    expect_spheres("binary0.vtk", "1", 1);
}

// A box that has all its faces, and is off the origin.
static particle_frame boxed_frame(void) {
    const prill_boundary p = PRILL_BOUNDARY_PERIODIC, w = PRILL_BOUNDARY_WALL;
    particle_frame boxed = frame;
    boxed.domain = (prill_domain){.min = {0, -2, -3}, .max = {10, 9, 9}, .boundary = {{p, p}, {w, w}, {w, w}}};
    return boxed;
}

// `keys` are those that must have arrived, between spaces.
static void expect_seen(const json_t *seen, const char *source, const char *keys) {
    static const struct {
        const char *key;
        size_t count;
        double values[9];
    } written[] = {
        {"id", 2, {3, 40}},
        {"type", 2, {1, 2}},
        {"position", 6, {0.25, 2, 3, 9.75, 2, 3}},
        {"radius", 2, {0.5, 0.25}},
        {"velocity", 6, {4, 5, 6, -1, 0, 0}},
        {"spin", 6, {7, 8, 9, 0, 0, 0}},
        {"mass", 2, {2, 8}},
        {"edges", 9, {10, 0, 0, 0, 11, 0, 0, 0, 12}},
        {"origin", 3, {0, -2, -3}},
        {"periodic", 3, {1, 0, 0}},
        {"step", 1, {70}},
        {"time", 1, {0.125}},
    };
    const json_t *found = json_object_get(seen, source);
    for (size_t i = 0; i < COUNT_OF(written); i++) {
        const json_t *values = json_object_get(found, written[i].key);
        if (!strstr(keys, written[i].key))
            continue;
        cr_expect_eq(json_array_size(values), written[i].count, "%s of %s", written[i].key, source);
        for (size_t k = 0; k < json_array_size(values) && k < written[i].count; k++)
            cr_expect_float_eq(json_number_value(json_array_get(values, k)), written[i].values[k], 1e-12, "%s of %s",
                               written[i].key, source);
    }
    if (strstr(keys, "names"))
        cr_expect_str_eq(json_string_value(json_array_get(json_object_get(found, "names"), 0)), "glass", "%s", source);
}

static void expect_box(const char *path, bool has_boundary) {
    const prill_domain found = read_frame(path, 0)->box, given = boxed_frame().domain;
    cr_expect(distance3(found.min, given.min) == 0 && distance3(found.max, given.max) == 0, "%s", path);
    cr_expect(!has_boundary || memcmp(found.boundary, given.boundary, sizeof given.boundary) == 0, "%s", path);
}

// scripts/test makes this environment.
#define EXCHANGE(...)                                                                                                  \
    json_loads(                                                                                                        \
        output_of((const char *const[]){PRILL_SOURCE_DIR "/.venv/peers/bin/python",                                    \
                                        PRILL_SOURCE_DIR "/tests/io/exchange_with_peers.py", __VA_ARGS__, NULL}),      \
        0, NULL)
#define WHOLE_SPHERES "id type position radius velocity spin mass edges origin"

Test(peers, ovito_reads_dumps_xyz_and_data_files_and_writes_them_back) {
    const particle_frame boxed = boxed_frame();
    cr_assert(!frame_save("a.dump", NULL, &boxed, NULL) && !frame_save("timed.dump", "timed-dump", &boxed, NULL) &&
              !frame_save("a.xyz", NULL, &boxed, NULL) && !frame_save("a.data", NULL, &boxed, NULL));
    json_t *seen = EXCHANGE("ovito:a.dump", "ovito:timed.dump", "ovito:a.xyz", "ovito:a.data");
    expect_seen(seen, "ovito:a.dump", WHOLE_SPHERES " names periodic step");
    expect_seen(seen, "ovito:timed.dump", WHOLE_SPHERES " names periodic step time");
    expect_seen(seen, "ovito:a.xyz", WHOLE_SPHERES " names periodic step time");
    expect_seen(seen, "ovito:a.data", WHOLE_SPHERES);
    json_decref(seen);
    expect_spheres("ovito-a.dump", "1", 1);
    expect_spheres("ovito-a.xyz", "glass", 1);
    expect_spheres("ovito-a.data", "1", 1);
    expect_spheres("ovito-hybrid.data", "glass",
                   1.0 / 8); // OVITO makes a density from a mass with the diameter for the radius
    expect_box("ovito-a.dump", true);
    expect_box("ovito-a.xyz", true);
    expect_box("ovito-a.data", false);
    cr_expect_eq(read_frame("ovito-a.dump", 0)->step, 70);
}

Test(peers, ase_reads_dumps_xyz_and_data_files_and_writes_them_back) {
    const particle_frame boxed = boxed_frame();
    particle_frame numbered = boxed;
    numbered.materials = (const char *const[]){"1", "2"};
    cr_assert(!frame_save("a.xyz", NULL, &boxed, NULL) && !frame_save("a.dump", "ase-dump", &boxed, NULL) &&
              !frame_save("plain.dump", NULL, &numbered, NULL) && !frame_save("a.data", "ase-data", &boxed, NULL));
    json_t *seen = EXCHANGE("ase:a.xyz", "ase:a.dump", "ase:plain.dump", "ase:a.data");
    expect_seen(seen, "ase:a.xyz", WHOLE_SPHERES " names periodic step time");
    expect_seen(seen, "ase:a.dump", WHOLE_SPHERES " periodic step");
    expect_seen(seen, "ase:plain.dump", "type position velocity edges origin periodic step");
    expect_seen(seen, "ase:a.data", "id type position velocity edges");
    json_decref(seen);
    const char *const paths[] = {"ase-a.xyz", "ase-own-a.xyz"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        expect_spheres(paths[i], "glass", 1);
        expect_box(paths[i], true);
        const prill_particles *read = read_frame(paths[i], 0);
        cr_expect(read->step == 70 && read->time == 0.125 && !read->warning_count, "%s", warnings_of(read));
    }
    const prill_sphere second = read_frame("ase-a.data", 0.25)->spheres[1];
    cr_expect(second.material == 1 && fabs(second.mass - 8) < 1e-12 && fabs(second.velocity.x + 1) < 1e-12);
    cr_expect_lt(distance3(second.position, spheres[1].position), 1e-14);
}
