// The force solver over many steps and many spheres.
#include "support/brute_force.h"
#include "support/program.h"
#include "support/soft.h"

// The two fast spheres far above keep the lists being rebuilt and the spheres being sorted.
BOTH(soft, friction_alone_holds_a_pyramid_and_a_heavy_sphere_stands_on_a_light_one) {
    def.gravity.z = -1;
    def.dt = 5e-4;
    prill_world *world = make_soft_world(def, PRILL_LAW_HOOKE, springy(1e5, surface_with(0.3, 0.5, 0)));
    add_floor(world);
    const double spacing = 1.01 / sqrt(3);
    const double top = 0.5 + sqrt(1 - spacing * spacing);
    add_sphere(world, SPHERE(.radius = 0.5, .position.z = top));
    add_sphere(world, SPHERE(.radius = 0.5, .mass = 100, .position = {5, 0, 1.5}));
    add_sphere(world, SPHERE(.radius = 0.5, .position = {5, 0, 0.5}));
    for (int k = 0; k < 3; k++) {
        add_sphere(world, SPHERE(.radius = 0.5,
                                 .position = {spacing * cos(k * 2 * M_PI / 3), spacing * sin(k * 2 * M_PI / 3), 0.5}));
        add_sphere(world,
                   SPHERE(.radius = 0.5, .position.z = 5 + 2 * k, .velocity.x = 20 * (k - 1), .acceleration.z = 1));
    }
    run(world, 10000);
    const double settled = spheres_of(world)->position.z;
    SUCCEEDS(prill_world_set_gravity(world, def.gravity, &last_error)); // takes the springs to the host and back
    run(world, 10000);
    EXPECT_NEAR(settled, top, 1e-3);
    EXPECT_NEAR(spheres_of(world)->position.z, settled, 1e-7);
    EXPECT_NEAR(spheres_of(world)[1].position.z, 1.5 - 201 / 1e5, 1e-5);
    EXPECT_SHARE(force_on_wall(world, 0).z, -105, 0.01);
}

// Between unit-diameter spheres: the integrals of the laws' forces.
static double stored_energy(prill_law law, double overlap) {
    if (law == PRILL_LAW_HOOKE)
        return 1e4 * overlap * overlap / 2;
    if (law == PRILL_LAW_HERTZ)
        return 8.0 / 15 * 1e5 / (2 * (1 - 0.3 * 0.3)) * sqrt(0.25) * pow(overlap, 2.5);
    return 1e6 * M_PI * (pow(overlap, 3) / 12 - pow(overlap, 4) / 48);
}

static double whole_energy(prill_world *world, prill_law law) {
    double energy = total_energy(world);
    const prill_contact *contacts;
    size_t count;
    SUCCEEDS(prill_world_contacts(world, &contacts, &count, &last_error));
    for (size_t k = 0; k < count; k++)
        energy += stored_energy(law, contacts[k].overlap);
    return energy;
}

// The torque is at its cap throughout, so its integral is the rolling friction times R* times the normal impulse. That
// impulse is 1 for these elastic spheres of mass 1, and their moment of inertia is 0.1.
BOTH(soft, rolling_friction_slows_fast_spins_in_an_impact_by_all_that_its_cap_allows) {
    def.dt = 2e-4;
    for (prill_law law = PRILL_LAW_HERTZ; law <= PRILL_LAW_HOOKE; law++) {
        prill_world *world = make_soft_world(def, law, springy(1e4, surface_with(1, 0, 0.1)));
        add_sphere(world, SPHERE(.radius = 0.5, .position.x = -0.501, .velocity.x = 0.5, .spin.z = 60));
        add_sphere(world, SPHERE(.radius = 0.5, .position.x = 0.501, .velocity.x = -0.5, .spin.z = -60));
        run(world, 1000);
        EXPECT_SHARE(60 - spheres_of(world)->spin.z, 0.1 * 0.25 * 1 / 0.1, 0.01);
    }
}

// The times are those of a head-on contact at the gas's typical relative speed of 2.
BOTH(soft, an_undamped_gas_keeps_its_energy_and_momentum_for_100000_steps) {
    if (def.backend == PRILL_BACKEND_REFERENCE)
        skip_unless_long_run();
    const double stiffnesses[] = {1e5, 1e4, 1e6};
    const double contact_times[] = {0.0318, 0.0222, 0.0219};
    def.domain = box_of(make3(3.6, 3.6, 3.6), PRILL_BOUNDARY_PERIODIC);
    for (prill_law law = PRILL_LAW_HERTZ; law <= PRILL_LAW_VOLUME; law++) {
        def.dt = contact_times[law] / 100;
        prill_world *world = make_soft_world(def, law, springy(stiffnesses[law], surface_with(1, 0, 0)));
        fill_box(world, zero3(), def.domain.max, 24, (range){0.5, 0.5}, sqrt(3));
        const double energy = whole_energy(world, law);
        const real3 momentum = stats_of(world).momentum;
        run(world, 100000);
        EXPECT_SHARE(whole_energy(world, law), energy, 1e-3);
        EXPECT_BELOW(length3(subtract3(stats_of(world).momentum, momentum)), 1e-6 * 24 * sqrt(8 / M_PI));
    }
}

static prill_world *jumble(prill_world_def *def, prill_law law, size_t count) {
    def->dt = 2e-3;
    def->gravity.z = -5;
    const double side = cbrt(1.5 * (double)count) + 4;
    def->domain = box_of(make3(side, side, side), PRILL_BOUNDARY_WALL);
    def->domain.boundary[0][0] = def->domain.boundary[0][1] = PRILL_BOUNDARY_PERIODIC;
    def->domain.boundary[1][1] = PRILL_BOUNDARY_OPEN;
    prill_world *world =
        make_soft_world(*def, law, springy(100, surface_with(0.5, 0.4, law == PRILL_LAW_HERTZ ? 0.1 : 0)));
    prill_surface other = springy(300, surface_with(0.8, 0.1, 0));
    other.viscosity = other.damping = 1;
    SUCCEEDS(prill_world_add_material(world, "other", 5, &other, NULL, &last_error));
    unsigned short seed[3] = {9};
    for (size_t i = 0; i < count; i++) {
        prill_sphere sphere = {.position = uniform3(seed, 0, side), .fixed = i % 11 == 10, .material = i % 4 == 3};
        sphere.radius = i % 50 == 49 ? 1 : uniform(seed, 0.3, 0.6);
        sphere.velocity = uniform3(seed, -3, 3);
        sphere.spin = uniform3(seed, -3, 3);
        add_sphere(world, sphere);
    }
    return world;
}

static void expect_soft_agreement(uint32_t lanes, prill_law law, size_t count) {
    prill_world_def exact = def_for(PRILL_BACKEND_REFERENCE);
    prill_world_def def = def_for(PRILL_BACKEND_OPENCL);
    exact.all_pairs = count < 1000;
    def.lanes = lanes;
    prill_world *expected = jumble(&exact, law, count);
    prill_world *world = jumble(&def, law, count);
    run(expected, 30);
    run(world, 30);
    const prill_stats stats = stats_of(expected);
    cr_assert_eq(stats_of(world).spheres, stats.spheres);
    const prill_sphere *found = spheres_of(world);
    const prill_sphere *truth = spheres_of(expected);
    size_t close = 0; // a contact that rounding starts a step apart jumps by a step's damping
    for (size_t i = 0; i < stats.spheres; i++)
        close += length3(subtract3(found[i].velocity, truth[i].velocity)) +
                     length3(subtract3(found[i].spin, truth[i].spin)) <
                 1e-4;
    cr_expect_geq((double)close, 0.995 * (double)stats.spheres, "%zu of %zu agree", close, count);
    EXPECT_SHARE(stats_of(world).pressure, stats.pressure, 1e-5);
    EXPECT_SHARE(force_on_wall(world, 1).z, force_on_wall(expected, 1).z, 1e-4);
    expect_true_pairs(world, def);
    destroy_worlds();
}

Test(soft, the_kernels_agree_with_the_reference_under_each_law) {
    for (prill_law law = PRILL_LAW_HERTZ; law <= PRILL_LAW_VOLUME; law++)
        expect_soft_agreement(0, law, 2100);
}

static void expect_soft_agreement_at_width(uint32_t lanes) {
    const size_t counts[] = {0, 1, 2, 17, 127, 129, 600};
    for (size_t k = 0; k < COUNT_OF(counts); k++)
        expect_soft_agreement(lanes, PRILL_LAW_HERTZ, counts[k]);
}

Test(soft, the_kernels_agree_with_the_reference_at_width_1) {
    expect_soft_agreement_at_width(1);
}

Test(soft, the_kernels_agree_with_the_reference_at_width_8) {
    expect_soft_agreement_at_width(8);
}

Test(soft, the_kernels_agree_with_the_reference_at_width_16) {
    expect_soft_agreement_at_width(16);
}

BOTH(soft, reading_between_steps_and_the_lists_history_change_no_bit) {
    prill_world *straight = jumble(&def, PRILL_LAW_HERTZ, 2100);
    run(straight, 60);
    def.max_buckets = 200;
    prill_world *watched = jumble(&def, PRILL_LAW_HERTZ, 2100);
    for (int step = 0; step < 60; step++) {
        run(watched, 1);
        if (step % 2)
            stats_of(watched);
        else
            spheres_of(watched);
    }
    cr_expect_eq(stats_of(watched).state_hash, stats_of(straight).state_hash);
}

static prill_stats parted(prill_world_def def, int count) {
    def.dt = 1e-3;
    prill_world *world = make_soft_world(def, PRILL_LAW_HOOKE, springy(100, surface_with(0.5, 0.5, 0)));
    for (int k = 0; k < count; k++)
        add_sphere(world, SPHERE(.radius = 0.5));
    run(world, 2000);
    return stats_of(world);
}

BOTH(soft, spheres_with_one_centre_part_repeatably_and_keep_their_momentum) {
    for (int count = 2; count <= 10; count += 8) {
        const prill_stats stats = parted(def, count);
        cr_expect_eq(stats.contacts, 0);
        EXPECT_BELOW(stats.kinetic_energy, count * (count - 1) / 2.0 * 100 / 2); // what the springs held
        EXPECT_BELOW(length3(stats.momentum), 1e-4);
        cr_expect_eq(stats.state_hash, parted(def, count).state_hash);
    }
}

// The bounces of a rigid ball end at t = 18, and a soft one then sinks by its weight over the stiffness.
BOTH(soft, a_bouncing_ball_comes_to_rest) {
    def.gravity.z = -1;
    prill_world *world = make_soft_world(def, PRILL_LAW_HOOKE, springy(1e3, surface_with(0.8, 0.5, 0)));
    add_floor(world);
    add_sphere(world, SPHERE(.radius = 0.5, .position.z = 2.5));
    run(world, (uint64_t)(24 / stats_of(world).dt));
    for (int look = 0; look < 20; look++) {
        run(world, 5);
        EXPECT_BELOW(fabs(spheres_of(world)->velocity.z), 1e-5);
        EXPECT_NEAR(spheres_of(world)->position.z, 0.5 - 1e-3, 1e-6);
    }
}

// Two spinning spheres close at 1 along x, off centre by every fiftieth of a diameter up to a graze.
BOTH(soft, no_impact_with_friction_adds_energy_at_any_angle) {
    for (prill_law law = PRILL_LAW_HERTZ; law <= PRILL_LAW_HOOKE; law++) {
        prill_world *world = make_soft_world(def, law, springy(1e4, surface_with(0.99, 0.5, 0)));
        for (int k = 0; k < 50; k++) {
            const double offset = k / 50.0, apart = sqrt(1 - offset * offset) + 0.01;
            add_sphere(world, SPHERE(.radius = 0.5, .position.z = 3 * k, .velocity.x = 0.5, .spin.z = k % 3 - 1));
            add_sphere(world, SPHERE(.radius = 0.5, .position = {apart, offset, 3 * k}, .velocity.x = -0.5));
        }
        run(world, (uint64_t)(0.5 / stats_of(world).dt));
        cr_assert_eq(stats_of(world).contacts, 0);
        const prill_sphere *pair = spheres_of(world);
        for (int k = 0; k < 50; k++, pair += 2) {
            double twice = 0; // the masses are 1, and the moments of inertia 0.1
            for (int side = 0; side < 2; side++)
                twice += dot3(pair[side].velocity, pair[side].velocity) + 0.1 * dot3(pair[side].spin, pair[side].spin);
            EXPECT_BELOW(twice, 0.5 + 0.1 * (k % 3 != 1));
        }
    }
}

BOTH(soft, small_steps_and_small_kicks_add_up) {
    def.dt = 1e-7;
    def.gravity.z = -9.81;
    prill_world *world = make_soft_world(def, PRILL_LAW_HOOKE, springy(1, surface_with(0.5, 0.5, 0)));
    add_sphere(world, SPHERE(.radius = 0.1, .position.x = 1, .velocity = {0.1, 0, -5}));
    run(world, 100000);
    EXPECT_SHARE(spheres_of(world)->position.x - 1, 0.001, 0.001);
    EXPECT_SHARE(-5 - spheres_of(world)->velocity.z, 0.0981, 0.001);
}

// The small sphere's contacts last pi sqrt(m* / k), and an undamped one gets 25 steps.
BOTH(soft, dt_suits_the_smallest_sphere_and_an_unstable_one_is_warned_of_and_stopped) {
    const double advised = M_PI * sqrt(8e-6 / 2 / 1e3) / 25;
    for (int unstable = 0; unstable < 2; unstable++) {
        def.dt = unstable * 40 * advised;
        prill_world *world = make_soft_world(def, PRILL_LAW_HOOKE, springy(1e3, surface_with(1, 0, 0)));
        add_sphere(world, SPHERE(.radius = 1));
        add_sphere(world, SPHERE(.radius = 0.01, .position.x = 1.009));
        cr_expect_eq(prill_world_step(world, 100, &last_error), unstable ? PRILL_DIVERGED : PRILL_OK);
        if (!unstable)
            EXPECT_SHARE(stats_of(world).dt, advised, 1e-9);
        else
            expect_text(prill_world_warning(world, 0), formatted("%g is advised", advised));
    }
    expect_text(last_error.message, "step 1: the position or speed of sphere 2");
}

static double advised_for(prill_law law, double speed, const double *radii, size_t count) {
    prill_world *world = make_soft_world(def_for(PRILL_BACKEND_REFERENCE), law, springy(1e3, surface_with(1, 0, 0)));
    for (size_t i = 0; i < count; i++)
        add_sphere(world, SPHERE(.radius = radii[i], .mass = 1, .position.x = 5.0 * (double)i, .velocity.x = speed));
    return stats_of(world).dt;
}

// Two that close at 200 may travel a tenth of the smaller radius. At rest, Hertz's contact of the larger is the
// shorter.
Test(soft, dt_suits_every_size_among_spheres_of_one_mass, .fini = destroy_worlds) {
    const double radii[] = {1, 0.01, 1};
    for (size_t first = 0; first < 2; first++) {
        EXPECT_SHARE(advised_for(PRILL_LAW_HOOKE, 100, radii + first, 2), 0.001 / 200, 1e-12);
        cr_expect_eq(advised_for(PRILL_LAW_HERTZ, 0, radii + first, 2), advised_for(PRILL_LAW_HERTZ, 0, radii, 1));
    }
}

TestSuite(soft_scene, .init = enter_scratch_folder, .fini = leave_scratch_folder);

// The changes in LAMMPS's published log of its chute benchmark.
Test(soft_scene, the_chute_has_the_published_energies) {
    write_file("chute.yaml",
               formatted("solver: force\ndt: 1e-4\nsteps: 100\ngravity: [0.4383711468, 0, -0.8987940463]\n"
                         "domain: {boundary: [periodic, periodic, none]}\n"
                         "contact: {law: hooke, stiffness: 2e5, damping: 50, tangential_damping: 0}\n"
                         "spheres: [{file: '%s', fixed_types: [2]}]\n",
                         sample_path("chute.data")));
    const char *backends[] = {"reference", "opencl"};
    for (size_t k = 0; k < COUNT_OF(backends); k++) {
        const json_t *end = json_result(PRILL("run", "chute.yaml", "--json", "--backend", backends[k]));
        EXPECT_SHARE(json_field(end, "kinetic_energy") - 784139.13, 784292.08 - 784139.13, 0.02);
        EXPECT_SHARE(json_field(end, "rotational_energy") - 1601.1263, 1571.0968 - 1601.1263, 0.02);
    }
}

Test(soft_scene, a_law_that_lacks_a_coefficient_is_refused_with_its_line) {
    const outcome refused =
        PRILL("check", write_file("a.yaml", "spheres: [{position: [0, 0, 0], radius: 1}]\nsolver: force\n"));
    cr_expect_eq(refused.exit_code, 2);
    expect_text(refused.messages, "a.yaml:2: between \"default\" and \"default\", the contact law needs young");
}
