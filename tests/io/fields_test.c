// What a run writes of its grids, of the loads on its walls and of their contacts.
#include "io/run/wall_frames.h"
#include "support/folders.h"
#include "support/scenes.h"
#include "support/walls.h"
#include "world/walls.h"

static json_t *seen;

static void release(void) {
    json_decref(seen);
    leave_scenes();
}

TestSuite(fields, .timeout = 300, .init = enter_scratch_folder, .fini = release);

static void run_scene(const char *text) {
    json_result(PRILL("run", write_file("scene.yaml", text), "--backend", "reference", "--out", "out", "--json"));
}

// All the files of the folder's indexes, as VTK reads them.
static void read_with_vtk(const char *indexes) {
    const char *script = PRILL_SOURCE_DIR "/tests/io/read_with_peers.py";
    const char *command = formatted(
        "cd out; { echo '<all>'; grep -h DataSet %s; echo '</all>'; } >all.xml; /usr/bin/python3 \"$0\" all.xml",
        indexes);
    const outcome run = finish_program(start_program((const char *const[]){"sh", "-ec", command, script, NULL}, NULL));
    cr_assert_eq(run.exit_code, 0, "%s", run.messages);
    seen = json_loads(run.output, 0, NULL);
}

static const json_t *array_in(const char *file, const char *name) {
    const json_t *found = json_object_get(json_object_get(seen, formatted("frames/%s", file)), name);
    cr_assert_not_null(found, "%s has no %s", file, name);
    return found;
}

static double value_in(const char *file, const char *name, size_t index) {
    cr_assert_lt(index, json_array_size(array_in(file, name)));
    return json_number_value(json_array_get(array_in(file, name), index));
}

static real3 corner_in(const char *file, size_t cell, size_t corner) {
    const json_t *point = json_array_get(json_array_get(array_in(file, "cells"), cell), corner);
    return make3(json_number_value(json_array_get(point, 0)), json_number_value(json_array_get(point, 1)),
                 json_number_value(json_array_get(point, 2)));
}

// One sphere goes from the first cell to the second between the third sample and the fourth, and gains a velocity of
// (0, 0.1, 0.2) from each sample to the next. The variance of three such is 2/3 of its square.
Test(fields, a_grid_is_averaged_over_the_samples_since_the_last_frame) {
    run_scene("dt: 0.01\nsteps: 70\ngravity: [0, 1, 2]\nmaterials: {a: {}, b: {}}\n"
              "spheres:\n"
              "  - {position: [11.65, 1, 1], velocity: [1, 0, 0], radius: 0.1, mass: 3}\n"
              "  - {position: [11, 2, 2], radius: 0.1, material: b}\n"
              "probes: [{name: a & b_2, material: a, grid: {min: [10, 0, 0], max: [14, 3, 5], cells: [2, 1, 1], "
              "samples: 5}}]\n"
              "output: {every: 0.5, frames: none}\n");
    read_with_vtk("grid_*.pvd");
    cr_expect_eq(json_object_size(seen), 3);
    const char *first = "grid_a & b_2_000000000.vti", *second = "grid_a & b_2_000000050.vti";
    const double fraction = 4 * M_PI / 3 * 0.001 / 30;
    EXPECT_SHARE(value_in(first, "fraction", 0), fraction, 1e-12);
    cr_expect(value_in(second, "samples", 0) == 5 && value_in("grid_a & b_2_000000070.vti", "samples", 0) == 2);
    EXPECT_NEAR(value_in(second, "TimeValue", 0), 0.5, 1e-15);
    EXPECT_NEAR(distance3(corner_in(second, 1, 0), make3(12, 0, 0)) +
                    distance3(corner_in(second, 1, 7), make3(14, 3, 5)),
                0, 0);
    EXPECT_SHARE(value_in(second, "fraction", 0), 0.6 * fraction, 1e-12);
    EXPECT_SHARE(value_in(second, "fraction", 1), 0.4 * fraction, 1e-12);
    EXPECT_SHARE(value_in(second, "velocity", 2), 0.4, 1e-12);
    EXPECT_SHARE(value_in(second, "velocity", 5), 0.9, 1e-12);
    EXPECT_SHARE(value_in(second, "granular_temperature", 0), 0.05 * 2 / 3 / 3, 1e-12);
    const double squares[] = {0, 0.01, 0.04, 0, 0.02, 0}; // in ParaView's order, with yz before xz
    for (size_t part = 0; part < 6; part++)
        EXPECT_NEAR(value_in(second, "stress", part), 0.6 * 3 * squares[part] * 2 / 3 / 30, 1e-15);
}

// Two discs of weight 2 rest on a floor that is 10 long, one upon the other.
Test(fields, in_two_dimensions_areas_stand_for_volumes_and_lengths_for_areas) {
    run_scene("dimensions: 2\ndt: 0.02\ntime: 8\ngravity: [0, -1]\nmaterials: {a: {restitution: 0}}\n"
              "domain: {min: [0, 0], max: [10, 4], boundary: [periodic, [wall, none]]}\n"
              "spheres: [{position: [3, 0.5], radius: 0.5, mass: 2}, {position: [3, 1.5], radius: 0.5, mass: 2}]\n"
              "probes: [{name: g, grid: {min: [0, 0], max: [10, 4], cells: [5, 4]}}]\n"
              "output: {every: 4, wall_loads: true, wall_contacts: true}\n");
    read_with_vtk("grid_g.pvd walls.pvd contacts.pvd");
    const char *grid = "grid_g_000000400.vti", *walls = "walls_000000400.vtp", *contacts = "contacts_000000400.vtp";
    cr_expect_eq(json_array_size(json_array_get(array_in(grid, "cells"), 0)), 4);
    EXPECT_SHARE(value_in(grid, "fraction", 6), M_PI / 4 / 2, 1e-12);
    EXPECT_SHARE(value_in(grid, "stress", 6 + STRESS_YY), 0.5 * (4 + 2) / 2, 0.01);
    EXPECT_SHARE(value_in(walls, "pressure", 0), 4.0 / 10, 0.001);
    cr_expect(value_in(walls, "triangle", 0) == -1 && value_in("walls_000000000.vtp", "pressure", 0) == 0);
    for (size_t k = 0; k < 2; k++) { // the pair, and then the floor
        cr_expect(value_in(contacts, "id2", k) == (k ? 0 : 2) && value_in(contacts, "wall", k) == (k ? 0 : -1));
        EXPECT_SHARE(value_in(contacts, "normal_force", k), k ? 4 : 2, 0.01);
        EXPECT_NEAR(value_in(contacts, "normal", 3 * k + 1), k ? 1 : -1, 1e-12);
        EXPECT_NEAR(value_in(contacts, "point", 3 * k + 1), k ? 0 : 1, 0.01);
        EXPECT_NEAR(value_in(contacts, "tangential_force", 3 * k), 0, 1e-9);
    }
    EXPECT_NEAR(distance3(corner_in(contacts, 1, 1), make3(3, 0, 0)), 0, 1e-12);
}

// A sphere of weight 2 slides over the file's first triangle, whose area is 200, at a slip of 5 - 7 t / 20. So it has
// slid 17.2 by the time 4.
Test(fields, a_sliding_sphere_loads_and_wears_its_own_triangle) {
    write_file("floor.obj", "v 0 0 0\nv 40 0 0\nv 0 10 0\nv -8 0 0\nf 1 2 3\nf 1 3 4\n");
    run_scene("dt: 0.02\ntime: 4\ngravity: [0, 0, -1]\nmaterials: {a: {restitution: 0, friction: 0.1}}\n"
              "walls: [{mesh: floor.obj, wear: {archard: 0.001}}]\n"
              "spheres: [{position: [1, 2, 0.5], velocity: [5, 0, 0], radius: 0.5, mass: 2}]\n"
              "output: {every: 2, wall_loads: true, frames: none}\n");
    read_with_vtk("walls.pvd");
    const char *file = "walls_000000200.vtp";
    const char *const names[] = {"pressure", "shear", "wear", "wear_depth"};
    const double expected[] = {2.0 / 200, 0.2 / 200, 0.001 * 2 * 17.2, 0.001 * 2 * 17.2 / 200};
    for (size_t k = 0; k < COUNT_OF(names); k++) {
        EXPECT_SHARE(value_in(file, names[k], 0), expected[k], 0.01);
        cr_expect_eq(value_in(file, names[k], 1), 0);
    }
    cr_expect(value_in(file, "triangle", 0) == 0 && value_in(file, "triangle", 1) == 1);
}

// The overlap is 1/8, and the stiffness 16.
Test(fields, a_table_of_contacts_names_the_wall_and_has_no_more_unless_asked) {
    const char *text = "solver: force\ncontact: {law: hooke, stiffness: 16}\ndt: 0.01\nsteps: 0\n"
                       "walls: [{name: \"=a, b\", plane: {point: [0, 0, 1], normal: [0, 0, 1]}}]\n"
                       "spheres: [{position: [2, 3, 1.375], radius: 0.5}]\n";
    run_scene(formatted("%soutput: {frames: none, wall_contacts: true}", text));
    cr_expect_str_eq(read_file("out/frames/contacts_000000000.csv"),
                     "id1,id2,overlap,fx,fy,fz,wall,x,y,z,nx,ny,nz,fn,ftx,fty,ftz\n"
                     "1,0,0.125,0,0,2,\"'=a, b\",2,3,1,0,0,1,2,0,0,0\n");
    json_result(PRILL("run", "scene.yaml", "--backend", "reference", "--set", "output={frames: none, contacts: true}",
                      "--out", "plain", "--json"));
    cr_expect_str_eq(read_file("plain/frames/contacts_000000000.csv"), "id1,id2,overlap,fx,fy,fz\n");
}

// Triangle k of those given has an area of k + 1, but for the fourth, which has none and is dropped.
Test(fields, a_meshs_loads_come_in_the_order_of_its_file) {
    prill_triangle given[9];
    for (int k = 0; k < 9; k++) {
        const real3 corner = make3(k * 5 % 9 * 3, 0, 0);
        given[k] =
            (prill_triangle){{corner, add3(corner, make3(k == 3 ? 0 : 2, 0, 0)), add3(corner, make3(0, k + 1, 0))}};
    }
    prill_world *world =
        make_wall_world(def_with_solver(def_for(PRILL_BACKEND_REFERENCE), PRILL_SOLVER_IMPULSE), 0.5, 0.5);
    add_wall_to(world, tube_wall(1, 2));
    add_wall_to(world, mesh_wall(given, 9));
    SUCCEEDS(world_sum_patches(world, &last_error));
    model *contents = world_model_to_load(world);
    run_ledger ledger = {0};
    for (int frame = 0; frame < 2; frame++) {
        SUCCEEDS(note_patch_totals(contents, &ledger, &last_error));
        contents->steps += 25; // half a unit of time
        for (size_t p = 0; p < contents->patches.count; p++) {
            patch_load *load = &contents->patches.items[p];
            const double area =
                p ? length3(doubled_area(&contents->walls.items[1].surface.triangles.items[p - 1])) / 2 : 8 * M_PI;
            load->normal_impulse.value += area * area * (frame + 1);
            load->shear_impulse.value += area;
            load->wear.value += 3 * area;
        }
    }
    frame_triangle_array listed = {0};
    SUCCEEDS(list_wall_triangles(contents, (box3){0}, &ledger, &listed, &last_error));
    double worn = 0;
    for (size_t k = 0; k < listed.count; k++) {
        const frame_triangle own = listed.items[k];
        const int place = (int)k - ((int)listed.count - 8);
        cr_expect_eq(own.number, place < 0 ? -1 : place + (place >= 3));
        EXPECT_SHARE(own.pressure, 4 * (place < 0 ? 8 * M_PI : own.number + 1), 1e-3);
        EXPECT_SHARE(own.shear, 2, 1e-3);
        EXPECT_SHARE(own.wear_depth, 6, 1e-3);
        worn += own.wear;
    }
    EXPECT_SHARE(worn, 6 * (8 * M_PI + 45 - 4), 1e-12);
    free(listed.items);
    ledger_release(&ledger);
}

static prill_world *eventful_world(prill_world_def def, prill_run_def *plan) {
    const char *const settings[] = {
        def.solver == PRILL_SOLVER_FORCE ? "solver=force" : "solver=impulse", "rules=[]", "steps=130",
        "output={every: 0.2, wall_loads: true, wall_contacts: true}",
        "probes=[{name: g_1, grid: {min: [3, 100000, 0], max: [9.1, 100006, 4], cells: [3, 2, 2], samples: 7}},"
        " {name: g, grid: {min: [0, 100000, 0], max: [6, 100006, 4], cells: [1, 1, 4], samples: 3}, material: grain},"
        " {plane: {point: [3, 100003, 2], normal: [0, 0, -1], radius: 2}}, {heap: {point: [3, 100003, 0]}},"
        " {cylinder: {point: [3, 100003, 0], radius: 2, length: 3}}, {mixing: {between: [grain, steel], cell: 3}}]"};
    const prill_load_def load = {sizeof load, EVENTFUL "/scene.yaml", .settings = settings, COUNT_OF(settings), &def};
    prill_world *world;
    *plan = prill_default_run_def();
    SUCCEEDS(prill_world_load(&load, &world, plan, &last_error));
    return world;
}

// Steps a few at a time, and destroys the world.
static void run_part(prill_world *world, prill_run_def plan, uint64_t steps) {
    prill_run *run;
    plan.folder = "broken";
    SUCCEEDS(prill_run_begin(world, &plan, &run, NULL, &last_error));
    for (uint64_t piece; (piece = steps < 9 ? steps : 9); steps -= piece)
        SUCCEEDS(prill_run_step(run, piece, &last_error));
    SUCCEEDS(prill_run_end(run, &last_error));
    prill_world_destroy(world);
}

// It is stopped between two samples, on one, and on a frame.
UNDER_BOTH_SOLVERS(fields, restarts_and_short_calls_change_no_file) {
    prill_run_def plan;
    prill_world *world = eventful_world(def, &plan);
    plan.folder = "whole";
    SUCCEEDS(prill_world_run(world, &plan, &last_error));
    prill_world_destroy(world);
    world = eventful_world(def, &plan);
    const uint64_t parts[] = {61, 4, 35, 30};
    for (size_t k = 0; k < COUNT_OF(parts); k++) {
        const prill_load_def load = {sizeof load, "broken/checkpoint.h5", .world = &def};
        if (k)
            SUCCEEDS(prill_world_load(&load, &world, &plan, &last_error));
        run_part(world, plan, parts[k]);
    }
    cr_expect_eq(count_files("whole/{frames/grid_*.vti,grid_*.pvd,frames/walls_*}"), 8 + 2 + 4);
    cr_expect(stats_cell("whole", 3, "probe3_crossed") > 0 && stats_cell("whole", 3, "probe5_count") > 0);
    expect_same_output("broken", "whole");
}

Test(fields, another_run_removes_a_grids_files_and_no_others) {
    run_scene("dt: 1\nsteps: 2\nspheres: []\nprobes: [{name: g_1, grid: {min: [0, 0, 0], max: [1, 1, 1], cells: [1, 1, "
              "1]}}]");
    write_file("out/grid_mine.pvd", "");
    write_file("out/frames/grid_mine_1.vti", "");
    cr_expect_eq(count_files("out/{,frames/}grid_*"), 6);
    json_result(PRILL("run", "scene.yaml", "--backend", "reference", "--set", "probes=[]", "--out", "out", "--force",
                      "--json"));
    cr_expect(count_files("out/{,frames/}grid_*") == 2 && count_files("out/{,frames/}grid_mine*") == 2);
}
