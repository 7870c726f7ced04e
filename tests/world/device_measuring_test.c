// What a device measures, against the reference's code in double on the same state.
#include "io/run/recorder.h"
#include "opencl/engine/engine.h"
#include "reference/measuring.h"
#include "support/folders.h"
#include "support/loaded.h"
#include "support/soft.h"
#include "world/measure/readings.h"

static measurements found, expected;
static pair_force_array pairs;
static scene scenes[2];

static void release(void) {
    measurements_release(&found);
    measurements_release(&expected);
    free(pairs.items);
    for (size_t k = 0; k < COUNT_OF(scenes); k++)
        scene_release(&scenes[k]);
    destroy_worlds();
    leave_scratch_folder();
}

TestSuite(device_measuring, .timeout = 900, .init = enter_scratch_folder, .fini = release);

static void add_box_probe(prill_world *world, real3 low, real3 high) {
    const prill_probe_def def = {sizeof def, .min = low, .max = high};
    SUCCEEDS(prill_world_add_probe(world, &def, &last_error));
}

// It has a turning mesh, a shaking lid, a fixed sphere, a rule, an emitter and an open face. The second box lies across
// the periodic face and holds the fixed sphere. A cylinder for the grains alone does so too.
static prill_world *open_eventful(scene *into, prill_solver solver, uint32_t lanes) {
    scene_release(into);
    scene_request request = {.source = EVENTFUL "/scene.yaml",
                             SETTINGS(solver == PRILL_SOLVER_FORCE ? "solver=force" : "solver=impulse",
                                      "output={every: 0.04, frames: none}"),
                             .world = def_for(PRILL_BACKEND_OPENCL)};
    request.world.lanes = lanes;
    SUCCEEDS(scene_load(&request, into, &last_error));
    add_box_probe(into->world, make3(4, 99990, -1), make3(8, 100010, 10));
    const prill_probe_def cylinder = {
        sizeof cylinder, .shape = PRILL_PROBE_CYLINDER, .point = {5, 100002, 0}, .normal = {1, 1, 3}, .radius = 2,
        .length = 4,     .has_material = true};
    SUCCEEDS(prill_world_add_probe(into->world, &cylinder, &last_error));
    return into->world;
}

static void measure_both_ways(prill_world *world) {
    SUCCEEDS(world_measure(world, true, &found, &last_error));
    SUCCEEDS(world_refresh(world, &last_error));
    SUCCEEDS(measure_model(&world->model, &expected, &pairs, &last_error));
}

static void expect_same_totals(double rounding) {
    EXPECT_SHARE(found.kinetic_energy, expected.kinetic_energy, 1e-6);
    EXPECT_SHARE(found.rotational_energy, expected.rotational_energy, 1e-6);
    EXPECT_SHARE(found.potential_energy, expected.potential_energy, 1e-6);
    EXPECT_NEAR(length3(subtract3(found.momentum, expected.momentum)), 0, 1e-4);
    double borderline = 0;
    for (size_t k = 0; k < pairs.count; k++)
        borderline += fabs(pairs.items[k].overlap) < rounding;
    EXPECT_NEAR((double)found.contacts, (double)expected.contacts, borderline);
    EXPECT_NEAR(found.max_overlap, expected.max_overlap, rounding);
    EXPECT_NEAR(found.mean_overlap, expected.mean_overlap,
                rounding + ratio(expected.mean_overlap * borderline, (double)expected.contacts - borderline));
}

static void expect_same_probes(void) {
    cr_assert_eq(found.probes.count, expected.probes.count);
    for (size_t p = 0; p < found.probes.count; p++) {
        const prill_probe_reading *got = &found.probes.items[p], *want = &expected.probes.items[p];
        const double trace = want->stress[STRESS_XX] + want->stress[STRESS_YY] + want->stress[STRESS_ZZ];
        cr_expect(got->count == want->count && got->crossed == want->crossed);
        EXPECT_SHARE(got->fraction, want->fraction, 1e-6);
        EXPECT_NEAR(length3(subtract3(got->velocity, want->velocity)), 0, 1e-6);
        for (int part = 0; part < STRESS_PARTS; part++)
            EXPECT_NEAR(got->stress[part], want->stress[part], 1e-4 * fabs(trace));
    }
}

// `rounding` is the force that the rounding of an overlap gives.
static void expect_same_loads(double rounding) {
    cr_assert_eq(found.spheres.count, expected.spheres.count);
    for (size_t i = 0; i < found.spheres.count; i++) {
        const prill_sphere_load got = found.spheres.items[i], want = expected.spheres.items[i];
        const double tolerance = rounding + 1e-5 * (fabs(want.pressing) + length3(want.force));
        cr_expect_eq(got.contacts, want.contacts, "sphere %zu has %u, not %u", i, got.contacts, want.contacts);
        EXPECT_NEAR(got.pressing, want.pressing, tolerance);
        EXPECT_NEAR(length3(subtract3(got.force, want.force)), 0, tolerance);
    }
}

static void expect_agreement(prill_solver solver, uint32_t lanes) {
    prill_world *world = open_eventful(&scenes[0], solver, lanes);
    double on_fixed = 0;
    for (int row = 0; row < 30; row++) {
        measure_both_ways(world);
        expect_same_totals(1e-6);
        expect_same_probes();
        expect_same_loads(solver == PRILL_SOLVER_FORCE ? 3000 * 1e-6 : 0);
        on_fixed +=
            world->model.spheres.items[0].fixed ? expected.spheres.items[0].pressing : 0; // once the first has left
        run(world, 23);
    }
    cr_expect(on_fixed > 1 && expected.contacts > 50 && world->model.removed > 0);
}

Test(device_measuring, rigid_spheres_agree_with_the_reference) {
    expect_agreement(PRILL_SOLVER_IMPULSE, 0);
}

Test(device_measuring, soft_spheres_agree_with_the_reference) {
    expect_agreement(PRILL_SOLVER_FORCE, 0);
}

Test(device_measuring, both_agree_in_the_form_for_a_gpu) {
    expect_agreement(PRILL_SOLVER_IMPULSE, 1);
    expect_agreement(PRILL_SOLVER_FORCE, 1);
}

static bool is_same3(real3 a, real3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static void expect_same_bits(void) {
    cr_expect(found.kinetic_energy == expected.kinetic_energy && found.potential_energy == expected.potential_energy &&
              found.rotational_energy == expected.rotational_energy && is_same3(found.momentum, expected.momentum));
    cr_expect(found.contacts == expected.contacts && found.mean_overlap == expected.mean_overlap &&
              found.max_overlap == expected.max_overlap);
    for (size_t p = 0; p < found.probes.count; p++) {
        const prill_probe_reading *got = &found.probes.items[p], *want = &expected.probes.items[p];
        cr_expect(got->crossed == want->crossed && got->fraction == want->fraction &&
                  is_same3(got->velocity, want->velocity));
        for (int part = 0; part < STRESS_PARTS; part++)
            cr_expect_eq(got->stress[part], want->stress[part]);
    }
    for (size_t i = 0; i < found.spheres.count; i++) {
        const prill_sphere_load got = found.spheres.items[i], want = expected.spheres.items[i];
        cr_expect(is_same3(got.force, want.force) && got.pressing == want.pressing && got.contacts == want.contacts);
    }
}

// One world is measured often, and is uploaded anew as a restart does, which gives it other lists in another order.
Test(device_measuring, figures_depend_on_the_state_alone) {
    for (prill_solver solver = PRILL_SOLVER_IMPULSE; solver <= PRILL_SOLVER_FORCE; solver++) {
        prill_world *quiet = open_eventful(&scenes[0], solver, 0), *busy = open_eventful(&scenes[1], solver, 0);
        for (int row = 0; row < 6; row++) {
            run(quiet, 91);
            for (int k = 0; k < 13; k++) {
                run(busy, 7);
                SUCCEEDS(world_measure(busy, false, &found, &last_error));
            }
            SUCCEEDS(world_edit(busy, &last_error));
            SUCCEEDS(world_measure(busy, row % 2, &found, &last_error));
            SUCCEEDS(world_measure(quiet, true, &expected, &last_error));
            expect_same_bits();
        }
        cr_expect_eq(stats_of(quiet).state_hash, stats_of(busy).state_hash);
    }
}

// Its spheres are so fast that most leave their skin in a step, and are then linked as well as listed.
Test(device_measuring, a_pair_that_is_found_twice_counts_once) {
    prill_world *world = make_gas(def_for(PRILL_BACKEND_OPENCL), surface_with(1, 0, 0), 600, 0.3);
    unsigned short state[3] = {1, 2, 3};
    for (size_t i = 0; i < 600; i += 20) {
        prill_sphere *fast = &world->model.spheres.items[i];
        fast->velocity = uniform3(state, -60, 60);
        fast->radius = 0.8;
    }
    add_box_probe(world, zero3(), world->model.domain.max);
    measure_both_ways(world);
    cr_expect_gt(((const engine *)world->backend)->last.links, 0);
    cr_expect_gt(expected.contacts, 30);
    expect_same_totals(1e-6);
    expect_same_probes();
    expect_same_loads(0);
}

// The two carry a weight of 1 when the upper one is put far away. Until the next step, so does their contact.
Test(device_measuring, a_load_counts_however_far_its_spheres_have_parted) {
    prill_world_def def = def_for(PRILL_BACKEND_OPENCL);
    def.gravity.z = -1;
    def.dt = 0.02;
    prill_world *world = make_world(def, surface_with(0.1, 0.5, 0));
    add_sphere(world, SPHERE(.radius = 0.5, .fixed = true));
    add_sphere(world, SPHERE(.position.z = 1, .radius = 0.5));
    run(world, 300);
    SUCCEEDS(world_edit(world, &last_error));
    world->model.spheres.items[1].position.z = 30;
    SUCCEEDS(world_measure(world, true, &found, &last_error));
    for (size_t i = 0; i < 2; i++) {
        EXPECT_SHARE(found.spheres.items[i].force.z, i ? 1 : -1, 1e-3);
        cr_expect_eq(found.spheres.items[i].contacts, 1);
    }
    cr_expect_eq(found.contacts, 0);
}

// Half go a little faster than the mean and half a little slower, by a part in 1e7. The stress is the sum of m v'^2.
BOTH(device_measuring, a_fast_and_cool_stream_keeps_its_stress) {
    def.dt = 1e-4;
    prill_world *world = make_world(def, surface_with(1, 0, 0));
    for (int i = 0; i < 100; i++)
        add_sphere(world, SPHERE(.position.y = 2 * i, .velocity.x = 1000.1 + (i % 2 ? 1e-4 : -1e-4), .radius = 0.5,
                                 .mass = 0.3));
    add_box_probe(world, make3(-1, -1, -1), make3(1, 199, 1));
    SUCCEEDS(world_measure(world, false, &found, &last_error));
    EXPECT_SHARE(found.probes.items[0].stress[STRESS_XX], 100 * 0.3 * 1e-8 / 800, 1e-5);
    EXPECT_NEAR(found.probes.items[0].velocity.x, 1000.1, 1e-9);
}

// The centres lie on the boxes' faces, and some outside the periodic domain.
BOTH(device_measuring, boxes_side_by_side_share_out_the_spheres) {
    def.dt = 0.01;
    def.dimensions = 2;
    def.domain = box_of(make3(3, 3, 1), PRILL_BOUNDARY_PERIODIC);
    prill_world *world = make_world(def, surface_with(1, 0, 0));
    for (int i = 0; i < 12; i++)
        add_sphere(world, SPHERE(.position = {0.25 * i - 1, 1, 0}, .radius = 0.1));
    for (int k = 0; k < 3; k++)
        add_box_probe(world, make3(0.5 + k, 1, 0), make3(1.5 + k, 4, 0));
    SUCCEEDS(world_measure(world, false, &found, &last_error));
    for (int k = 0; k < 3; k++) {
        cr_expect_eq(found.probes.items[k].count, 4);
        EXPECT_SHARE(found.probes.items[k].fraction, 4 * M_PI * 0.01 / 3, 1e-6);
    }
}

static uint64_t bytes_read_from(const prill_world *world) {
    return world->backend->device->counts.bytes_read;
}

// What ten steps and a row take: the least and the most of five rows. The bystanders are fixed, far above the rest.
static range bytes_for_a_row(prill_solver solver, int bystanders) {
    prill_world *world = open_eventful(&scenes[0], solver, 1);
    for (int i = 0; i < bystanders; i++) {
        const int layer = i / 64, row = i / 8 % 8;
        add_sphere(world, SPHERE(.position = {0.7 * (i % 8), 100000.5 + 0.7 * row, 20 + 0.7 * layer}, .radius = 0.3,
                                 .fixed = true));
    }
    SUCCEEDS(prill_world_start(world, NULL, &last_error));
    recorder *recording;
    SUCCEEDS(recorder_open("run", &scenes[0], true, &recording, &last_error));
    range bytes = {INFINITY, 0};
    for (int row = 0; row < 5; row++) {
        const uint64_t before = bytes_read_from(world);
        SUCCEEDS(recorder_step(recording, 10, &last_error));
        const double taken = (double)(bytes_read_from(world) - before);
        bytes = (range){least(bytes.least, taken), greatest(bytes.greatest, taken)};
        cr_expect(world->model_is_behind);
    }
    recorder_close(recording);
    cr_expect(stats_cell("run", 5, "core_stress_zz") > 0 && stats_cell("run", 5, "removed_mass") > 0);
    cr_expect_eq(stats_cell("run", 5, "spheres") + stats_cell("run", 5, "removed"), 113 + bystanders);
    return bytes;
}

// The lists are rebuilt at other times in a larger world, and each rebuild reads a few small blocks. One word for each
// sphere would be more than those.
Test(device_measuring, a_row_with_probes_copies_no_sphere) {
    enum { BYSTANDERS = 100000 };
    for (prill_solver solver = PRILL_SOLVER_IMPULSE; solver <= PRILL_SOLVER_FORCE; solver++) {
        const range few = bytes_for_a_row(solver, 0), many = bytes_for_a_row(solver, BYSTANDERS);
        EXPECT_BELOW(many.least - few.least, BYSTANDERS);
        EXPECT_BELOW(many.greatest - few.greatest, 2 * BYSTANDERS);
    }
}

// The sphere is put against the other's side, far from all that its list holds.
BOTH(device_measuring, a_change_to_a_live_world_is_measured) {
    def.dt = 1e-3;
    for (prill_solver solver = PRILL_SOLVER_IMPULSE; solver <= PRILL_SOLVER_FORCE; solver++) {
        const prill_surface between = surface_with(1, 0, 0);
        prill_world *world = solver == PRILL_SOLVER_FORCE ? make_soft_world(def, PRILL_LAW_HOOKE, springy(2e4, between))
                                                          : make_world(def, between);
        add_sphere(world, SPHERE(.radius = 0.5));
        add_sphere(world, SPHERE(.position.x = 20, .radius = 0.5));
        run(world, 3);
        const prill_sphere_load *loads;
        size_t count;
        SUCCEEDS(prill_world_sphere_loads(world, &loads, &count, &last_error));
        cr_expect(count == 2 && loads[0].contacts == 0);
        SUCCEEDS(prill_world_set_column(world, "position", (const uint32_t[]){2}, 1, (const double[]){0, 0.875, 0},
                                        &last_error));
        SUCCEEDS(prill_world_sphere_loads(world, &loads, &count, &last_error));
        cr_expect(loads[0].contacts == 1 && loads[1].contacts == 1);
        EXPECT_SHARE(loads[1].force.y, solver == PRILL_SOLVER_FORCE ? 2e4 * 0.125 : 0, 1e-6);
    }
}

Test(device_measuring, a_world_that_is_not_measured_builds_nothing_for_it) {
    prill_world *world = make_gas(def_for(PRILL_BACKEND_OPENCL), surface_with(1, 0, 0), 100, 0.1);
    run(world, 3);
    stats_of(world);
    const engine *device_side = (const engine *)world->backend;
    cr_expect_null(device_side->kernels[STAGE_sum_motion].handle);
    cr_expect_lt(BUFFER(device_side, measuring)->bytes, sizeof(exact_sum));
    SUCCEEDS(world_measure(world, false, &found, &last_error));
    cr_expect_not_null(device_side->kernels[STAGE_sum_motion].handle);
}
