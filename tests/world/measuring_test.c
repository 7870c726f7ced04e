// Forces, contacts and probes, against closed forms and brute force.
#include "reference/measuring.h"
#include "support/loaded.h"
#include "support/soft.h"
#include "world/measure/readings.h"

static measurements found;
static pair_force_array pairs;

static void release(void) {
    measurements_release(&found);
    free(pairs.items);
    leave_scratch_folder();
}

TestSuite(measuring, .timeout = 300, .init = enter_scratch_folder, .fini = release);

static void measure(prill_world *world) {
    SUCCEEDS(world_measure(world, true, &found, &last_error));
    SUCCEEDS(world_refresh(world, &last_error));
    SUCCEEDS(list_contact_forces(&world->model, &pairs, NULL, &last_error));
}

static void add_box_probe(prill_world *world, real3 low, real3 high) {
    const prill_probe_def def = {sizeof def, .min = low, .max = high};
    SUCCEEDS(prill_world_add_probe(world, &def, &last_error));
}

static void add_plane_probe(prill_world *world, real3 point, real3 normal) {
    const prill_probe_def def = {sizeof def, .shape = PRILL_PROBE_PLANE, .point = point, .normal = normal};
    SUCCEEDS(prill_world_add_probe(world, &def, &last_error));
}

static prill_world *either_world(prill_world_def def, prill_solver solver, prill_surface between) {
    def.dt = solver == PRILL_SOLVER_FORCE ? 1e-3 : 0.02;
    return solver == PRILL_SOLVER_FORCE ? make_soft_world(def, PRILL_LAW_HOOKE, springy(2e4, between))
                                        : make_world(def, between);
}

// Contact k from the top carries k weights. The moments of a sphere are its radius times the forces above and below.
BOTH(measuring, a_stack_carries_its_weight) {
    def.gravity.z = -1;
    for (prill_solver solver = PRILL_SOLVER_IMPULSE; solver <= PRILL_SOLVER_FORCE; solver++) {
        prill_world *world = either_world(def, solver, surface_with(0.1, 0.5, 0));
        add_floor(world);
        for (int i = 0; i < 4; i++)
            add_sphere(world, SPHERE(.position.z = 0.5 + i, .radius = 0.5));
        add_box_probe(world, make3(-1, -1, 0), make3(1, 1, 4));
        run(world, 1500);
        measure(world);
        cr_assert_eq(pairs.count, 3);
        for (uint32_t i = 0; i < 4; i++) {
            EXPECT_SHARE(found.spheres.items[i].force.z, 1, 0.01);
            cr_expect_eq(found.spheres.items[i].contacts, i < 3 ? 2 : 1);
        }
        for (uint32_t i = 0; i < 3; i++) {
            cr_expect(pairs.items[i].first == i && pairs.items[i].second == i + 1);
            EXPECT_SHARE(pairs.items[i].force.z, -(3.0 - i), 0.01);
        }
        EXPECT_SHARE(found.potential_energy, 0.5 + 1.5 + 2.5 + 3.5, 0.01);
        EXPECT_SHARE(found.probes.items[0].stress[STRESS_ZZ], 0.5 * (7 + 5 + 3 + 1) / 16, 0.01);
        EXPECT_NEAR(found.probes.items[0].stress[STRESS_XX], 0, 1e-6);
        EXPECT_SHARE(found.probes.items[0].fraction, 4 * M_PI / 6 / 16, 1e-12);
    }
}

// Friction and rolling friction hold it, so the contact's force is the opposite of its weight.
BOTH(measuring, friction_is_part_of_the_force) {
    def.gravity = make3(0.2, 0, -1);
    for (prill_solver solver = PRILL_SOLVER_IMPULSE; solver <= PRILL_SOLVER_FORCE; solver++) {
        prill_world *world = either_world(def, solver, surface_with(0.1, 0.8, 0.6));
        add_floor(world);
        add_sphere(world, SPHERE(.position = {0, 0, 0.5}, .radius = 0.5));
        add_sphere(world, SPHERE(.position = {200, 0, 50}, .radius = 3, .fixed = true));
        add_sphere(world, SPHERE(.position = {200, 0, 53.5}, .radius = 0.5));
        run(world, 2000);
        measure(world);
        for (size_t i = 0; i < 3; i++) {
            EXPECT_SHARE(found.spheres.items[i].force.x, i == 1 ? 0.2 : -0.2, 0.01);
            EXPECT_SHARE(found.spheres.items[i].force.z, i == 1 ? -1 : 1, 0.01);
        }
    }
}

// It lies in a groove of two triangles at 45 degrees, which a lift raises at a steady speed.
BOTH(measuring, a_moving_mesh_carries_a_spheres_weight) {
    def.gravity.z = -1;
    const prill_triangle sides[] = {{{{0, -9, 0}, {0, 9, 0}, {5, 0, 5}}}, {{{0, -9, 0}, {0, 9, 0}, {-5, 0, 5}}}};
    prill_wall_def groove = prill_default_wall_def();
    groove.shape = PRILL_SHAPE_MESH;
    groove.triangles = sides;
    groove.triangle_count = 2;
    groove.motion.velocity.z = 0.1;
    for (prill_solver solver = PRILL_SOLVER_IMPULSE; solver <= PRILL_SOLVER_FORCE; solver++) {
        prill_world *world = either_world(def, solver, surface_with(0.1, 0, 0));
        SUCCEEDS(prill_world_add_wall(world, &groove, &last_error));
        add_sphere(world, SPHERE(.position.z = sqrt(0.5), .velocity.z = 0.1, .radius = 0.5));
        add_box_probe(world, make3(-1, -1, 0), make3(1, 1, 10));
        run(world, 600);
        measure(world);
        cr_expect_eq(found.spheres.items[0].contacts, 2);
        EXPECT_SHARE(found.spheres.items[0].force.z, 1, 0.01);
        EXPECT_SHARE(found.probes.items[0].stress[STRESS_XX], 0.5 * sqrt(0.5) / 40, 0.01);
    }
}

// Hertz: F = 4/3 E* sqrt(R*) overlap^1.5, here across a periodic face.
BOTH(measuring, a_pressed_pair_has_hertzs_force) {
    def.dt = 1e-5;
    def.domain = box_of(make3(10, 10, 10), PRILL_BOUNDARY_PERIODIC);
    prill_world *world = make_soft_world(def, PRILL_LAW_HERTZ, springy(1e5, surface_with(1, 0.5, 0)));
    add_sphere(world, SPHERE(.position = {0.5, 5, 5}, .radius = 1));
    add_sphere(world, SPHERE(.position = {7.51, 5, 5}, .radius = 2));
    run(world, 1);
    measure(world);
    cr_assert_eq(pairs.count, 1);
    EXPECT_SHARE(pairs.items[0].force.x, 4.0 / 3 * 1e5 / (2 * 0.91) * sqrt(2.0 / 3) * 1e-3, 1e-4);
    EXPECT_SHARE(pairs.items[0].overlap, 0.01, 1e-4);
    EXPECT_NEAR(pairs.items[0].normal.x, 1, 1e-12);
}

Test(measuring, contacts_are_those_of_brute_force, .fini = destroy_worlds) {
    unsigned short state[3] = {4, 5, 6};
    for (int trial = 0; trial < 12; trial++) {
        prill_world_def def = def_for(PRILL_BACKEND_REFERENCE);
        def.domain = box_of(make3(8.1, 12, 30), trial % 2 ? PRILL_BOUNDARY_PERIODIC : PRILL_BOUNDARY_NONE);
        prill_world *world = either_world(def, PRILL_SOLVER_FORCE, prill_default_surface());
        const size_t count = 3 + 70 * (size_t)trial;
        for (size_t i = 0; i < count; i++) {
            const double radius = trial % 3 == 0 ? 0.4 : i % 50 ? uniform(state, 0.05, 0.5) : 2;
            add_sphere(world, SPHERE(.position = uniform3(state, -6, 6), .radius = radius));
        }
        measure(world);
        const prill_sphere *spheres = spheres_of(world);
        size_t next = 0, wrong = 0;
        for (uint32_t i = 0; i < count; i++) {
            for (uint32_t j = i + 1; j < count; j++) {
                const real3 apart = subtract3(spheres[i].position, spheres[j].position);
                if (length3(nearest_image(apart, model_periods(&world->model))) > spheres[i].radius + spheres[j].radius)
                    continue;
                wrong += next >= pairs.count || pairs.items[next].first != i || pairs.items[next].second != j;
                next++;
            }
        }
        cr_expect(wrong == 0 && next == pairs.count && next == found.contacts, "trial %d", trial);
    }
}

// An ideal gas has a stress of n kT, whatever its drift. Carnahan and Starling give the factor at a fraction of 0.3.
BOTH(measuring, a_gas_has_its_pressure) {
    const struct {
        double fraction, factor;
        int readings;
    } gases[] = {{1e-5, 1, 1}, {0.3, 3.9738, 150}};
    for (size_t g = 0; g < COUNT_OF(gases); g++) {
        prill_world *world = make_gas(def, surface_with(1, 0, 0), 1500, gases[g].fraction);
        add_box_probe(world, make3(1, 2, 3), add3(world->model.domain.max, make3(1, 2, 3)));
        for (size_t i = 0; i < 1500; i++)
            world->model.spheres.items[i].velocity.y += 2;
        run(world, 50);
        double pressure = 0, shear = 0;
        for (int i = 0; i < gases[g].readings; i++) {
            run(world, 1);
            measure(world);
            const double *stress = found.probes.items[0].stress;
            pressure += (stress[STRESS_XX] + stress[STRESS_YY] + stress[STRESS_ZZ]) / 3 / gases[g].readings;
            shear += stress[STRESS_XY] / gases[g].readings;
        }
        EXPECT_SHARE(pressure, gases[g].factor * gases[g].fraction * UNIT_MASS_DENSITY, g ? 0.04 : 1e-4);
        EXPECT_NEAR(shear, 0, 0.08 * pressure);
        cr_expect_eq(found.probes.items[0].count, 1500);
        EXPECT_SHARE(found.probes.items[0].velocity.y, 2, 1e-5);
    }
}

// In a time of 40, with a period of 10, they travel 120, -40 and 70,000.
BOTH(measuring, a_plane_counts_every_lap_of_a_periodic_axis) {
    def.domain = box_of(make3(10, 10, 10), PRILL_BOUNDARY_PERIODIC);
    for (int trial = 0; trial < 3; trial++) {
        prill_world *world =
            either_world(def, trial == 1 ? PRILL_SOLVER_FORCE : PRILL_SOLVER_IMPULSE, prill_default_surface());
        world->model.dt = 0.02;
        add_sphere(world, SPHERE(.position = {1, 2, 2}, .velocity.x = 3, .radius = 0.5, .mass = 1));
        add_sphere(world, SPHERE(.position = {1, 6, 6}, .velocity.x = -1, .radius = 0.5, .mass = 0.25));
        if (trial == 2)
            add_sphere(world, SPHERE(.position = {1, 2, 6}, .velocity.x = 1750, .radius = 0.5, .mass = 2));
        add_plane_probe(world, make3(5, 0, 0), make3(2, 0, 0));
        add_plane_probe(world, zero3(), make3(-1, 0, 0));
        run(world, trial == 2 ? 20 : 2000);
        measure(world);
        EXPECT_NEAR(found.probes.items[0].crossed, trial == 2 ? 2 * 70 : 12 - 0.25 * 4, 1e-9);
        EXPECT_NEAR(found.probes.items[1].crossed, trial == 2 ? -2 * 70 : -12 + 0.25 * 4, 1e-9);
    }
}

// The bat strikes at the time 1.5, and the sphere then goes at 2: from 5 to 202, past 10, 30 and so on.
BOTH(measuring, a_plane_counts_the_laps_of_a_sphere_that_a_wall_strikes) {
    def.domain = box_of(make3(20, 10, 10), PRILL_BOUNDARY_NONE);
    def.domain.boundary[0][0] = def.domain.boundary[0][1] = PRILL_BOUNDARY_PERIODIC;
    def.dt = 0.1;
    const uint64_t intervals[] = {10, 250, 1000};
    for (size_t k = 0; k < COUNT_OF(intervals); k++) {
        prill_world *world = make_world(def, surface_with(1, 0, 0));
        prill_wall_def bat = prill_default_wall_def();
        bat.point.x = 3, bat.normal = make3(1, 0, 0), bat.motion.velocity.x = 1, bat.until = 3;
        SUCCEEDS(prill_world_add_wall(world, &bat, &last_error));
        add_sphere(world, SPHERE(.position.x = 5, .radius = 0.5, .mass = 1));
        add_plane_probe(world, make3(10, 0, 0), make3(1, 0, 0));
        for (uint64_t done = 0; done < 1000; done += intervals[k]) {
            run(world, intervals[k]);
            measure(world);
        }
        cr_expect_eq(found.probes.items[0].crossed, 10);
        cr_expect_null(prill_world_warning(world, 0));
    }
}

// A spring of 2e4 that is pressed by 0.4 sends a unit mass off at 0.4 sqrt(2e4) = 56.6. In a time of 2.1 it goes
// from 5.1 to 124, past 10, 30, ... and 110. One that appears at the time 1.1, pressed by 0.8, sends it from 4.7 to
// 117.
BOTH(measuring, a_plane_counts_the_laps_of_a_sphere_that_is_shot_out) {
    def.domain = box_of(make3(20, 10, 10), PRILL_BOUNDARY_NONE);
    def.domain.boundary[0][0] = def.domain.boundary[0][1] = PRILL_BOUNDARY_PERIODIC;
    for (int is_late = 0; is_late < 2; is_late++) {
        prill_world *world = either_world(def, PRILL_SOLVER_FORCE, surface_with(1, 0, 0));
        prill_wall_def spring = prill_default_wall_def();
        spring.point.x = 5, spring.normal = make3(1, 0, 0), spring.from = 1.1 * is_late,
        spring.until = spring.from + 0.1;
        SUCCEEDS(prill_world_add_wall(world, &spring, &last_error));
        add_sphere(world, SPHERE(.position.x = is_late ? 4.7 : 5.1, .radius = 0.5, .mass = 1));
        add_plane_probe(world, make3(10, 0, 0), make3(1, 0, 0));
        run(world, 2100);
        measure(world);
        cr_expect_eq(found.probes.items[0].crossed, 6);
    }
}

BOTH(measuring, leavers_are_weighed_and_cross_only_the_planes_on_their_way) {
    def.domain = box_of(make3(10, 10, 10), PRILL_BOUNDARY_OPEN);
    for (prill_solver solver = PRILL_SOLVER_IMPULSE; solver <= PRILL_SOLVER_FORCE; solver++) {
        prill_world *world = either_world(def, solver, prill_default_surface());
        add_sphere(world, SPHERE(.position = {2, 2, 8}, .velocity.z = -10, .radius = 0.5, .mass = 1));
        add_sphere(world, SPHERE(.position = {6, 6, 8}, .velocity.x = 10, .radius = 0.5, .mass = 2));
        add_sphere(world, SPHERE(.position = {6, 2, 3}, .velocity.z = -10, .radius = 0.5, .mass = 4));
        add_sphere(world, SPHERE(.position = {2, 6, 4}, .velocity.z = 1, .radius = 0.5, .mass = 0.5));
        add_plane_probe(world, make3(0, 0, 5), make3(0, 0, -1));
        add_plane_probe(world, zero3(), make3(0, 0, -1));
        run(world, (uint64_t)(2 / world->model.dt));
        measure(world);
        EXPECT_NEAR(world->model.removed_mass.value, 7, 1e-12);
        EXPECT_NEAR(found.probes.items[0].crossed, 1 - 0.5, 1e-12);
        EXPECT_NEAR(found.probes.items[1].crossed, 1 + 4, 1e-12);
    }
}

BOTH(measuring, probes_and_readings_change_no_result) {
    prill_world *plain = make_gas(def, surface_with(0.9, 0.3, 0), 300, 0.3);
    prill_world *probed = make_gas(def, surface_with(0.9, 0.3, 0), 300, 0.3);
    prill_world *watched = make_gas(def, surface_with(0.9, 0.3, 0), 300, 0.3);
    add_plane_probe(probed, make3(0, 1, 0), make3(0, 1, 0));
    add_plane_probe(watched, make3(0, 1, 0), make3(0, 1, 0));
    run(plain, 150);
    run(probed, 150);
    for (int i = 0; i < 150; i++) {
        run(watched, 1);
        measure(watched);
    }
    const double crossed = found.probes.items[0].crossed;
    measure(probed);
    cr_expect_eq(found.probes.items[0].crossed, crossed);
    cr_expect_eq(stats_of(plain).state_hash, stats_of(probed).state_hash);
    cr_expect_eq(stats_of(plain).state_hash, stats_of(watched).state_hash);
}

Test(measuring, a_scene_names_its_probes_and_refuses_bad_ones) {
    const char *path =
        write_file("probed.yaml", "domain: {min: [0, 0, 0], max: [4, 4, 4], boundary: [periodic, wall, wall]}\n"
                                  "spheres: [{position: [1, 1, 1], radius: 0.5}]\n"
                                  "probes:\n"
                                  "  - {name: core, box: {min: [0, 0, 0], max: [2, 2, 2]}}\n"
                                  "  - {plane: {point: [0, 0, 1], normal: [0, 1, 1]}}\n"
                                  "dt: 0.1\n");
    prill_world *world = load((scene_request){.source = path}).contents.world;
    measure(world);
    cr_expect_eq(found.probes.items[0].count, 1);
    cr_expect_str_eq(world->model.probes.items[1].name, "probe2");
    const char *const faults[][2] = {{"probes.1.name=core", "already a probe \"core\""},
                                     {"probes.0.box.max=[2, 0, 2]", "probed.yaml:4: a probe's box must be finite"},
                                     {"probes.0.box.max=[5, 2, 2]", "the periodic domain only 4"},
                                     {"probes.1.plane.normal=[1, 1, 0]", "x is periodic"},
                                     {"probes.1.plane.normal=[0, 0, 0]", "not zero"}};
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        expect_refused((scene_request){.source = path, SETTINGS(faults[i][0])}, faults[i][1]);
}
