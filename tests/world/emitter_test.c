// Emitters: their pace, their balance of spheres and mass, and that nothing but the scene decides what they do.
#include "support/loaded.h"
#include "support/program.h"
#include "support/soft.h"
#include "world/copy.h"
#include "world/world.h"

TestSuite(emitter, .timeout = 300, .init = enter_scratch_folder, .fini = leave_scratch_folder);

static prill_fill_def spout(real3 low, real3 high, range radii, real3 velocity) {
    prill_fill_def def = prill_default_fill_def();
    def.region.min = low;
    def.region.max = high;
    def.min_radius = radii.least;
    def.max_radius = radii.greatest;
    def.prototype.velocity = velocity;
    return def;
}

static void add_emitter(prill_world *world, prill_fill_def spheres, prill_emitter_def pace) {
    pace.size = sizeof pace;
    SUCCEEDS(prill_world_add_emitter(world, &spheres, &pace, &last_error));
}

// Spheres fall from z = 8..12 out through z = 0.
static prill_world *make_shower(prill_world_def def, prill_solver solver, prill_emitter_def pace) {
    def.dt = solver == PRILL_SOLVER_FORCE ? 2e-3 : 0.02;
    def.solver = solver;
    def.law = PRILL_LAW_HOOKE;
    def.gravity.z = -1;
    def.domain = box_of(make3(8, 8, 12), PRILL_BOUNDARY_PERIODIC);
    def.domain.boundary[2][0] = def.domain.boundary[2][1] = PRILL_BOUNDARY_OPEN;
    prill_world *world = make_world(def, springy(300, surface_with(0.5, 0.3, 0)));
    prill_fill_def spheres = spout(make3(0, 0, 8), make3(8, 8, 12), (range){0.3, 0.5}, make3(0, 0, -3));
    spheres.random_speed = 0.5;
    add_emitter(world, spheres, pace);
    return world;
}

static void run_until(prill_world *world, double time) {
    run(world, (uint64_t)round(time / world->model.dt) - world->model.steps);
}

static double present_mass(prill_world *world) {
    double mass = 0;
    for (size_t i = 0; i < stats_of(world).spheres; i++)
        mass += world->model.spheres.items[i].mass;
    return mass;
}

BOTH(emitter, spheres_in_are_those_present_and_those_removed) {
    for (prill_solver solver = PRILL_SOLVER_IMPULSE; solver <= PRILL_SOLVER_FORCE; solver++) {
        prill_world *world = make_shower(def, solver, (prill_emitter_def){.rate = 50, .from = 1, .until = 9});
        const prill_probe_def gate = {sizeof gate, .shape = PRILL_PROBE_PLANE, .point.z = 4, .normal.z = -1};
        SUCCEEDS(prill_world_add_probe(world, &gate, &last_error));
        run_until(world, 1);
        cr_expect_eq(stats_of(world).emitted, 0);
        run_until(world, 5);
        const prill_stats halfway = stats_of(world);
        EXPECT_SHARE((double)halfway.emitted, 200, 0.035);
        cr_expect(halfway.removed > 0 && halfway.spheres + halfway.removed == halfway.emitted);
        EXPECT_SHARE(present_mass(world) + halfway.removed_mass, world->model.emitters.items[0].emitted_mass, 1e-12);
        run_until(world, 14);
        const prill_stats last = stats_of(world);
        cr_expect(last.emitted == 400 && last.removed == 400 && last.spheres == 0);
        EXPECT_SHARE(world->model.probes.items[0].crossed.value, last.removed_mass,
                     def.backend == PRILL_BACKEND_REFERENCE ? 1e-15 : FLT_EPSILON); // a device holds masses as floats
        cr_expect_null(prill_world_warning(world, 0));
    }
}

// The heaviest sphere has a mass of 1.
BOTH(emitter, a_mass_rate_is_met_to_within_a_sphere) {
    prill_world *world = make_shower(def, PRILL_SOLVER_IMPULSE, (prill_emitter_def){.mass_rate = 20, .until = 3});
    run_until(world, 3.5);
    EXPECT_NEAR(present_mass(world) + stats_of(world).removed_mass, 60.5, 0.5);
}

BOTH(emitter, neither_reading_nor_rewinding_changes_a_result) {
    for (prill_solver solver = PRILL_SOLVER_IMPULSE; solver <= PRILL_SOLVER_FORCE; solver++) {
        const prill_emitter_def pace = {.rate = 90, .until = INFINITY, .every = 0.5};
        prill_world *whole = make_shower(def, solver, pace), *broken = make_shower(def, solver, pace);
        world_copy start = {0};
        SUCCEEDS(prill_world_start(whole, NULL, &last_error));
        SUCCEEDS(world_remember(whole, &start, &last_error));
        run_until(whole, 4);
        for (int i = 1; i <= 40; i++) {
            run_until(broken, 0.1 * i);
            stats_of(broken);
        }
        const prill_stats expected = stats_of(broken);
        cr_expect(expected.removed > 0 && stats_of(whole).state_hash == expected.state_hash);
        SUCCEEDS(world_rewind(whole, &start, &last_error));
        world_copy_release(&start);
        run_until(whole, 4);
        cr_expect_eq(stats_of(whole).state_hash, expected.state_hash);
        cr_expect_eq(stats_of(whole).removed_mass, expected.removed_mass);
    }
}

BOTH(emitter, memory_stays_flat_with_an_open_face) {
    prill_world *world = make_shower(def, PRILL_SOLVER_IMPULSE, (prill_emitter_def){.rate = 60, .until = INFINITY});
    run_until(world, 15);
    const uint64_t bytes = stats_of(world).device_bytes;
    run_until(world, 90);
    const prill_stats last = stats_of(world);
    cr_expect_gt(last.removed, 5000);
    cr_expect_leq(last.device_bytes, bytes + bytes / 4);
    cr_expect_lt(world->model.spheres.capacity + world->model.leavers.capacity, 1000);
}

// Nothing moves, so what is left at the end is what was placed.
BOTH(emitter, a_full_region_has_no_overlap_and_says_how_many_fitted) {
    def.dt = 0.01;
    prill_world *world = make_world(def, prill_default_surface());
    add_plane(world, make3(0, 0, 1), make3(0.3, 0, 1));
    add_sphere(world, SPHERE(.position = {3, 3, 3}, .radius = 1.5));
    add_emitter(world, spout(zero3(), make3(6, 6, 6), (range){0.4, 0.5}, zero3()),
                (prill_emitter_def){.rate = 1e6, .until = 1});
    run(world, 120);
    const prill_stats stats = stats_of(world);
    const prill_sphere *spheres = spheres_of(world);
    size_t faults = 0;
    for (size_t i = 0; i < stats.spheres; i++) {
        const prill_sphere own = spheres[i];
        faults += (0.3 * own.position.x + own.position.z - 1) / hypot(0.3, 1) < own.radius;
        for (size_t j = 0; j < i; j++)
            faults += length3(subtract3(own.position, spheres[j].position)) < own.radius + spheres[j].radius;
    }
    cr_expect(faults == 0 && stats.emitted > 80 && stats.spheres == stats.emitted + 1);
    expect_text(prill_world_warning(world, 0), "the rest wait for room");
    expect_text(prill_world_warning(world, 1), formatted("only %zu of the 1000000 spheres", (size_t)stats.emitted));
    cr_expect_null(prill_world_warning(world, 2));
}

// The region holds one sphere at a time, and each clears it in a time of 1.
BOTH(emitter, spheres_that_wait_come_later_up_to_the_count) {
    def.dt = 0.05;
    prill_world *world = make_world(def, prill_default_surface());
    prill_fill_def spheres = spout(zero3(), make3(1, 1, 1), (range){0.5, 0.5}, make3(1, 0, 0));
    spheres.count = 7;
    add_emitter(world, spheres, (prill_emitter_def){.rate = 100, .until = INFINITY});
    run_until(world, 3.5);
    cr_expect_eq(stats_of(world).spheres, 4);
    run_until(world, 20);
    cr_expect_eq(stats_of(world).spheres, 7);
}

static const char pouring[] =
    "gravity: [0, 0, -9.81]\ntime: 0.05\n"
    "domain: {min: [0, 0, 0], max: [1, 1, 2], boundary: [periodic, periodic, wall]}\n"
    "materials: {glass: {young: 1e7}}\n"
    "spheres:\n"
    "  - {emit: {min: [0, 0, 1.5], max: [1, 1, 2]}, rate: 5000, radius: [0.005, 0.01], until: 0.04}\n";

// The step is that of the same scene with its smallest sphere already at the top of the region.
Test(emitter, a_scene_may_start_empty) {
    write_file("pour.yaml", pouring);
    const char *solvers[] = {"solver=impulse", "solver=force"};
    for (size_t i = 0; i < COUNT_OF(solvers); i++) {
        const json_t *survey = json_result(PRILL("check", "pour.yaml", "--json", "--set", solvers[i]));
        const json_t *twin = json_result(PRILL("check", "pour.yaml", "--json", "--set", solvers[i], "--set",
                                               "spheres.0={position: [0, 0, 2], radius: 0.005}"));
        cr_expect(json_field(survey, "spheres") == 0 && json_field(survey, "to_emit") == 200);
        cr_expect(json_field(survey, "min_radius") == 0.005 && json_field(survey, "max_radius") == 0.01);
        cr_expect_gt(json_field(survey, "device_bytes"), 199 * json_field(twin, "device_bytes"));
        EXPECT_SHARE(json_field(survey, "dt"), json_field(twin, "dt"), 1e-12);
        const json_t *result =
            json_result(PRILL("run", "pour.yaml", "--json", "--backend", "reference", "--set", solvers[i]));
        cr_expect_eq(json_field(result, "spheres"), 200);
    }
}

Test(emitter, more_than_a_world_holds_is_refused_before_any_is_made) {
    write_file("pour.yaml", pouring);
    const outcome result = PRILL("run", "pour.yaml", "--backend", "reference", "--set", "spheres.0.rate=1e30", "--set",
                                 "spheres.0.radius=1e-5");
    cr_expect_eq(result.exit_code, 2);
    expect_text(result.messages, "more than the 100000000 spheres");
}

Test(emitter, a_bad_one_is_refused_before_the_run) {
    write_file("pour.yaml", pouring);
    const char *const faults[][2] = {
        {"spheres.0.radius=0.3", "pour.yaml:6: the periodic domain is 1 wide along x"},
        {"spheres.0.from=1", "runs from 1 until 0.04"},
        {"spheres.0.rate=-1", "rate must be"},
        {"spheres.0.emit.max=[1, 1, 1.5]", "max above min along z"},
        {"spheres.0={emit: {min: [0, 0, 0], max: [1, 1, 1]}, radius: 0.1}", "needs \"rate\" or \"mass_rate\""}};
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        expect_refused((scene_request){.source = "pour.yaml", SETTINGS(faults[i][0])}, faults[i][1]);
    expect_refused((scene_request){.source = "pour.yaml", SETTINGS("solver=force", "materials.glass={}")},
                   "needs young");
}
