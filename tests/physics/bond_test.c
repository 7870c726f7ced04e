// Bonds, against closed forms and the laws of conservation. `prill validate` has the beam, the waves and the strengths.
#include "support/bonded.h"

// Spheres of diameter and mass 1 that touch have a bond of this stiffness, if Young's modulus is YOUNG.
#define YOUNG 1e3
#define STIFFNESS (YOUNG * M_PI / 4)

static void add_pair(prill_world *world, double distance, double parting) {
    add_sphere(world, SPHERE(.radius = 0.5, .position.x = -distance / 2, .velocity.x = -parting / 2));
    add_sphere(world, SPHERE(.radius = 0.5, .position.x = distance / 2, .velocity.x = parting / 2));
}

static double distance_of_pair(prill_world *world) {
    return length3(subtract3(spheres_of(world)[1].position, spheres_of(world)[0].position));
}

static void run_for(prill_world *world, double time) {
    run(world, (uint64_t)round(time / stats_of(world).dt));
}

typedef struct conserved {
    real3 momentum, angular_momentum;
    double energy;
    double momentum_scale, angular_scale; // the sums of the terms' sizes
} conserved;

static double energy_of_contacts(prill_world *world) {
    const listed_bonds bonds = bonds_of(world);
    const prill_contact *contacts;
    size_t count;
    SUCCEEDS(prill_world_contacts(world, &contacts, &count, &last_error));
    double energy = 0;
    for (size_t k = 0; k < count; k++) {
        bool is_bonded = false;
        for (size_t b = 0; b < bonds.count; b++)
            is_bonded |= bonds.items[b].first == contacts[k].first && bonds.items[b].second == contacts[k].second;
        energy += is_bonded ? 0 : 0.5 * CONTACT_STIFFNESS * contacts[k].overlap * contacts[k].overlap;
    }
    return energy;
}

static conserved conserved_in(prill_world *world) {
    conserved sum = {.energy = total_energy(world) + energy_of_contacts(world)};
    const listed_bonds bonds = bonds_of(world);
    for (size_t k = 0; k < bonds.count; k++)
        sum.energy += bonds.items[k].energy;
    const size_t count = stats_of(world).spheres;
    for (const prill_sphere *own = spheres_of(world), *end = own + count; own < end; own++) {
        const real3 angular =
            add_scaled3(cross3(own->position, own->velocity), own->spin, 0.4 * own->radius * own->radius);
        sum.momentum = add_scaled3(sum.momentum, own->velocity, own->mass);
        sum.angular_momentum = add_scaled3(sum.angular_momentum, angular, own->mass);
        sum.momentum_scale += own->mass * length3(own->velocity);
        sum.angular_scale += own->mass * length3(angular);
    }
    return sum;
}

// A branched chain of unequal spheres, some of which overlap. It flies at the origin, tumbles and shakes.
static void add_random_body(prill_world *world, unsigned short seed[3], real3 centre) {
    const real3 tumbling = uniform3(seed, -2, 2);
    real3 arm = zero3();
    for (int k = 0; k < 7; k++) {
        const real3 flight = add3(scale3(centre, -0.7), cross3(tumbling, arm));
        add_sphere(world, SPHERE(.radius = uniform(seed, 0.45, 0.6), .position = add3(centre, arm),
                                 .velocity = add3(flight, uniform3(seed, -1, 1)),
                                 .spin = add3(tumbling, uniform3(seed, -4, 4))));
        arm = add_scaled3(k == 3 ? zero3() : arm, unit3(uniform3(seed, -1, 1)), 0.95);
    }
}

// The bonds are soft enough to bend by tenths of a radian, and the bodies strike each other.
BOTH(bond, random_bodies_with_no_losses_keep_both_momenta_and_their_energy) {
    for (int trial = 0; trial < (is_long_run() ? 40 : 4); trial++) {
        unsigned short seed[3] = {(unsigned short)trial, 20};
        def.dt = 4e-4;
        prill_world *world = make_lossless_world(def);
        for (int body = 0; body < 4; body++)
            add_random_body(world, seed, make3(body % 2 ? 4 : -4, body / 2 ? 4 : -4, uniform(seed, -0.5, 0.5)));
        prill_bond_def bonds = bonds_with(uniform(seed, 300, 2000), 0.1);
        bonds.poisson = uniform(seed, -0.3, 0.5);
        bonds.radius_ratio = uniform(seed, 0.6, 1.2);
        add_bonds(world, bonds);
        const conserved start = conserved_in(world);
        double deepest = 0;
        for (int look = 0; look < 20; look++) {
            run(world, 250);
            const conserved now = conserved_in(world);
            EXPECT_BELOW(length3(subtract3(now.momentum, start.momentum)), 1e-5 * start.momentum_scale);
            EXPECT_BELOW(length3(subtract3(now.angular_momentum, start.angular_momentum)), 1e-5 * start.angular_scale);
            EXPECT_SHARE(now.energy, start.energy, 1e-3);
            deepest = stats_of(world).worst_overlap;
        }
        cr_expect(deepest > 0.02 && stats_of(world).bonds >= 24);
    }
}

// The centres are 0.8 apart, where the contact would hold an energy of 20.
BOTH(bond, a_break_between_overlapping_spheres_releases_no_energy) {
    def.dt = 2e-4;
    prill_world *world = make_lossless_world(def);
    add_pair(world, 0.8, 1);
    prill_bond_def bonds = bonds_with(YOUNG, 0);
    bonds.tensile_strength = 10;
    add_bonds(world, bonds);
    run_for(world, 0.1);
    cr_assert(bonds_of(world).items->state == PRILL_BOND_BROKEN_BY_TENSION && distance_of_pair(world) < 0.9);
    const double stiffness = STIFFNESS / 0.8, rate = sqrt(2 * stiffness), stretch = 0.8 * 10 / YOUNG;
    EXPECT_NEAR(bonds_of(world).items->broken_at, asin(stretch * rate) / rate, def.dt);
    EXPECT_SHARE(total_energy(world), 0.25 - 0.5 * stiffness * stretch * stretch, 0.01);

    // Sent back, they meet where they have got to, and leave with the speed that they came with.
    const double parted = distance_of_pair(world);
    set_vector(world, 1, "velocity", make3(0.5, 0, 0));
    set_vector(world, 2, "velocity", make3(-0.5, 0, 0));
    run_for(world, M_PI / 2 / sqrt(2 * CONTACT_STIFFNESS));
    EXPECT_NEAR(distance_of_pair(world), parted - 1 / sqrt(2 * CONTACT_STIFFNESS), 3e-4);
    run_for(world, 0.4);
    EXPECT_SHARE(total_energy(world), 0.25, 1e-3);

    // Once they have parted, they are as any others.
    cr_assert_gt(distance_of_pair(world), 1);
    set_vector(world, 1, "velocity", make3(0.5, 0, 0));
    set_vector(world, 2, "velocity", make3(-0.5, 0, 0));
    run_for(world, distance_of_pair(world) - 1 + M_PI / 2 / sqrt(2 * CONTACT_STIFFNESS));
    EXPECT_NEAR(distance_of_pair(world), 1 - 1 / sqrt(2 * CONTACT_STIFFNESS), 3e-4);
}

BOTH(bond, the_contact_law_acts_between_a_bonded_pair_only_if_asked) {
    for (int has_contacts = 0; has_contacts < 2; has_contacts++) {
        prill_world *world = make_lossless_world(def);
        add_pair(world, 0.9, 0);
        prill_bond_def bonds = bonds_with(YOUNG, 0);
        bonds.contacts = has_contacts;
        bonds.damping_ratio = 0.5;
        add_bonds(world, bonds);
        run_for(world, 2);
        EXPECT_NEAR(distance_of_pair(world),
                    0.9 + has_contacts * 0.1 * CONTACT_STIFFNESS / (CONTACT_STIFFNESS + STIFFNESS / 0.9), 1e-5);
    }
}

// The speed after a whole period has fallen by exp(-2 pi z / sqrt(1 - z^2)).
BOTH(bond, stretching_and_twisting_are_damped_at_the_given_ratio) {
    def.dt = 5e-5;
    const double damping_ratio = 0.1, slowing = sqrt(1 - damping_ratio * damping_ratio);
    for (int twists = 0; twists < 2; twists++) {
        prill_world *world = make_lossless_world(def);
        add_pair(world, 1, 0);
        set_vector(world, 1, twists ? "spin" : "velocity", make3(-0.01, 0, 0));
        set_vector(world, 2, twists ? "spin" : "velocity", make3(0.01, 0, 0));
        prill_bond_def bonds = bonds_with(YOUNG, 0);
        bonds.damping_ratio = damping_ratio;
        add_bonds(world, bonds);
        const double rate = sqrt(twists ? YOUNG / 2.5 * M_PI / 32 / 0.05 : 2 * STIFFNESS);
        run_for(world, 2 * M_PI / (rate * slowing));
        const prill_sphere second = spheres_of(world)[1];
        EXPECT_SHARE(twists ? second.spin.x : second.velocity.x, 0.01 * exp(-2 * M_PI * damping_ratio / slowing), 2e-3);
    }
}

// The spheres have spun differently by then. A second definition must not mend the bond that the first has lost.
BOTH(bond, bonds_form_at_their_time_without_stress_and_a_broken_pair_stays_so) {
    def.dt = 1e-3;
    prill_world *world = make_lossless_world(def);
    add_sphere(world, SPHERE(.radius = 0.5, .spin = {3, 0, 0}));
    add_sphere(world, SPHERE(.radius = 0.5, .position.x = 1.1, .spin = {-3, 0, 0}));
    add_sphere(world, SPHERE(.radius = 0.5, .position.y = 2, .velocity.y = -1, .spin = {0, 1, 2}));
    prill_bond_def weak = bonds_with(YOUNG, 0.15), late = bonds_with(YOUNG, 0.3);
    weak.shear_strength = 1;
    late.at = 0.75;
    add_bonds(world, weak);
    add_bonds(world, late);
    run(world, 749);
    cr_expect(stats_of(world).bonds == 0 && stats_of(world).broken_bonds == 1);
    run(world, 1);
    const listed_bonds bonds = bonds_of(world);
    cr_assert(bonds.count == 2 && bonds.items[0].state == PRILL_BOND_BROKEN_BY_SHEAR && bonds.items[1].second == 3);
    EXPECT_NEAR(bonds.items[1].length, 1.25, 1e-5);
    EXPECT_BELOW(bonds.items[1].tensile_stress + bonds.items[1].shear_stress, 1e-6 * YOUNG);
    const double energy = total_energy(world);
    run(world, 300);
    EXPECT_SHARE(total_energy(world) + bonds_of(world).items[1].energy, energy, 2e-3);
}

// Three spheres hang from a fixed one across gaps. A probe round the middle one holds half of each of its bonds.
BOTH(bond, a_hanging_chain_shows_in_forces_loads_and_stress_until_a_sphere_is_removed) {
    def.gravity.z = -1;
    prill_world *world = make_lossless_world(def);
    for (int k = 0; k < 4; k++)
        add_sphere(world, SPHERE(.radius = 0.5, .position.z = -2 * k, .fixed = k == 0));
    prill_bond_def bonds = bonds_with(1e5, 1.01);
    bonds.damping_ratio = 1;
    add_bonds(world, bonds);
    prill_probe_def box = prill_default_probe_def();
    box.min = make3(-1, -1, -5);
    box.max = make3(1, 1, -3);
    SUCCEEDS(prill_world_add_probe(world, &box, &last_error));
    run_for(world, 0.7);
    const prill_contact_force *forces;
    const prill_sphere_load *loads;
    size_t count;
    SUCCEEDS(prill_world_contact_forces(world, &forces, &count, &last_error));
    cr_assert_eq(count, 3);
    for (size_t k = 0; k < count; k++)
        EXPECT_NEAR(forces[k].force.z, (double)k - 3, 0.02);
    SUCCEEDS(prill_world_sphere_loads(world, &loads, &count, &last_error));
    EXPECT_NEAR(loads[2].force.z, 1, 0.02);
    prill_probe_reading read = {.size = sizeof read};
    SUCCEEDS(prill_world_read_probe(world, 0, &read, &last_error));
    EXPECT_SHARE(read.stress[2], -(2.0 + 1.0) / 8, 0.01);

    // A new sphere of the same id in the same place inherits nothing.
    const prill_sphere third = spheres_of(world)[2];
    SUCCEEDS(prill_world_remove_spheres(world, &third.id, 1, &last_error));
    run(world, 1);
    add_sphere(world, third);
    run_for(world, 0.5);
    cr_expect(stats_of(world).bonds == 1 && stats_of(world).broken_bonds == 0);
    EXPECT_NEAR(spheres_of(world)[2].velocity.z, -0.5, 1e-3);
    EXPECT_NEAR(spheres_of(world)[3].velocity.z, -0.5, 1e-3);
    EXPECT_NEAR(bonds_of(world).items->force.z, -1, 0.02);
}

// The bond is stretched by moving one sphere, and both are too heavy to follow.
BOTH(bond, bonds_across_a_periodic_face_count_in_the_pressure) {
    def.domain = box_of(make3(4, 4, 4), PRILL_BOUNDARY_PERIODIC);
    def.dt = 1e-4;
    prill_world *world = make_lossless_world(def);
    add_sphere(world, SPHERE(.radius = 0.5, .position = {0.5, 2, 2}, .mass = 1e9));
    add_sphere(world, SPHERE(.radius = 0.5, .position = {3.5, 2, 2}, .mass = 1e9));
    add_bonds(world, bonds_with(YOUNG, 0));
    cr_assert_eq(stats_of(world).bonds, 1);
    set_vector(world, 1, "position", make3(0.51, 2, 2));
    run(world, 10);
    EXPECT_SHARE(stats_of(world).pressure, -STIFFNESS * 0.01 * 1.01 / (3 * 64), 1e-4);
}

// Each bond of a simple cubic lattice has a unit of area to itself.
BOTH(bond, a_lattice_in_a_box_that_stretches_has_the_stress_of_its_bonds_until_they_break) {
    def.domain = box_of(make3(3, 3, 3), PRILL_BOUNDARY_PERIODIC);
    prill_world *world = make_lossless_world(def);
    prill_deformation pull = prill_default_deformation();
    pull.rate[0] = 0.01;
    SUCCEEDS(prill_world_deform(world, &pull, &last_error));
    for (int k = 0; k < 27; k++) {
        const int x = k % 3, y = k / 3 % 3, z = k / 9;
        add_sphere(world,
                   SPHERE(.radius = 0.5, .position = {x + 0.5, y + 0.5, z + 0.5}, .velocity.x = 0.01 * (x + 0.5)));
    }
    prill_bond_def bonds = bonds_with(YOUNG, 0);
    bonds.tensile_strength = 0.012 * YOUNG;
    add_bonds(world, bonds);
    run_for(world, 1);
    prill_domain_state box = {.size = sizeof box};
    SUCCEEDS(prill_world_read_domain(world, &box, &last_error));
    cr_expect_eq(stats_of(world).bonds, 81);
    EXPECT_SHARE(box.stress[0], -STIFFNESS * (box.max.x / 3 - 1), 1e-3);
    EXPECT_NEAR(box.stress[1], 0, 1e-3);
    run_for(world, 0.3);
    cr_expect_geq(stats_of(world).broken_bonds, 9);
}

BOTH(bond, in_two_dimensions_a_body_stays_in_the_plane_and_keeps_its_energy) {
    def.dimensions = 2;
    def.dt = 4e-4;
    prill_world *world = make_lossless_world(def);
    unsigned short seed[3] = {2};
    for (int k = 0; k < 6; k++)
        add_sphere(world, SPHERE(.radius = 0.5, .position = {k % 3, k >= 3, 0}, .spin.z = uniform(seed, 0, 5),
                                 .velocity = {uniform(seed, -1, 1), uniform(seed, -1, 1), 0}));
    add_bonds(world, bonds_with(YOUNG, 0));
    const conserved start = conserved_in(world);
    run(world, 5000);
    EXPECT_SHARE(conserved_in(world).energy, start.energy, 1e-3);
    EXPECT_SHARE(conserved_in(world).angular_momentum.z, start.angular_momentum.z, 1e-5);
    for (int k = 0; k < 6; k++)
        cr_expect(spheres_of(world)[k].position.z == 0 && spheres_of(world)[k].spin.x == 0 &&
                  spheres_of(world)[k].spin.y == 0);
}

// A sphere has up to 120 bonds, or heavily damped ones; or they form only later.
Test(bond, the_automatic_step_is_stable, .fini = destroy_worlds) {
    static const struct { double gap, damping_ratio, at; } cases[] = {{2.1, 0, 0}, {0.5, 3, 0}, {1.1, 1, 1e-4}};
    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        prill_world *world = make_lossless_world(def_for(PRILL_BACKEND_REFERENCE));
        unsigned short seed[3] = {5};
        for (int k = 0; k < 125; k++) {
            const int x = k % 5, y = k / 5 % 5, z = k / 25;
            add_sphere(world, SPHERE(.radius = 0.5, .position = {x, y, z}, .velocity = uniform3(seed, -0.1, 0.1)));
        }
        prill_bond_def bonds = bonds_with(1e6, cases[c].gap);
        bonds.damping_ratio = cases[c].damping_ratio;
        bonds.at = cases[c].at;
        add_bonds(world, bonds);
        const double energy = total_energy(world);
        run(world, 150);
        cr_expect(stats_of(world).bonds > 300 && !prill_world_warning(world, 0));
        EXPECT_BELOW(total_energy(world), energy);
    }
}

Test(bond, what_is_not_built_or_makes_no_sense_is_refused, .fini = destroy_worlds) {
    prill_bond_def bonds = bonds_with(YOUNG, 0);
    prill_world *rigid = make_world(def_for(PRILL_BACKEND_REFERENCE), prill_default_surface());
    expect_bad_input(prill_world_add_bonds(rigid, &bonds, &last_error), "give solver: force");
    prill_world *world = make_lossless_world(def_for(PRILL_BACKEND_REFERENCE));
    const prill_bond_def blank = prill_default_bond_def();
    expect_bad_input(prill_world_add_bonds(world, &blank, &last_error), "young must be");
    add_pair(world, 0, 1);
    SUCCEEDS(prill_world_start(world, NULL, &last_error));
    expect_bad_input(prill_world_add_bonds(world, &bonds, &last_error), "the same centre");
    bonds.gap = 5;
    expect_bad_input(prill_world_add_bonds(world, &bonds, &last_error), "at most 4 diameters");
    run(world, 1);
    cr_expect_eq(stats_of(world).bonds, 0);
}
