// What prill writes, as Debian's VTK, pandas and LAMMPS read it.
#include "io/frame.h"
#include "io/pvd.h"
#include "loaded.h"
#include "program.h"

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
    .contacts = &(frame_contact){3, 40, 0.25, {6, 0, 0}},
    .contact_count = 1,
    .triangles = &(frame_triangle){{{0, 0, 1}, {3, 0, 1}, {0, 4, 1}}, 1},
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
    const char *script = PRILL_SOURCE_DIR "/tests/read_with_peers.py";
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
