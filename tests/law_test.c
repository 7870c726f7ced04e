// The force solver's laws in single impacts, against their closed forms.
#include "soft.h"

typedef struct impact_record {
    double duration, overlap, force;
} impact_record;

// Sphere 1 strikes sphere 2, or the floor if it is alone, along z, from just touching.
static impact_record watch_impact(prill_world *world, double dt) {
    impact_record most = {0};
    for (double speed = spheres_of(world)->velocity.z;;) {
        run(world, 1);
        const prill_sphere *spheres;
        size_t count;
        SUCCEEDS(prill_world_spheres(world, &spheres, &count, &last_error));
        const double surface = count > 1 ? spheres[1].position.z + spheres[1].radius : 0;
        const double overlap = surface + spheres->radius - spheres->position.z;
        if (overlap < 0)
            return most;
        most = (impact_record){most.duration + dt, greatest(most.overlap, overlap),
                               greatest(most.force, spheres->mass * (spheres->velocity.z - speed) / dt)};
        speed = spheres->velocity.z;
    }
}

// Chung and Ooi's materials; the results follow from Hertz's solution.
BOTH(law, hertz_impacts_have_their_duration_overlap_and_force) {
    const struct {
        double young, poisson, density, radius, speed;
        impact_record expected;
    } cases[] = {{48e9, 0.2, 2800, 0.01, 10, {40.34e-6, 274.11e-6, 10697}},
                 {20e9, 0.25, 2500, 0.01, 10, {54.20e-6, 368.30e-6, 7108}},
                 {70e9, 0.3, 2699, 0.1, 0.2, {731.66e-6, 49.72e-6, 11370}},
                 {40e9, 0.35, 1800, 0.1, 0.2, {767.07e-6, 52.12e-6, 7233}}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        prill_surface between = springy(cases[k].young, surface_with(1, 0, 0));
        between.poisson = cases[k].poisson;
        def.dt = cases[k].expected.duration / 400;
        prill_world *world = make_soft_world(def, PRILL_LAW_HERTZ, between);
        const double radius = cases[k].radius;
        const double mass = cases[k].density * sphere_volume(radius);
        add_sphere(world, SPHERE(.radius = radius, .mass = mass, .position.z = radius, .velocity.z = -cases[k].speed));
        prill_wall_def floor = prill_default_wall_def();
        between.young = INFINITY;
        SUCCEEDS(prill_world_add_material(world, "rigid", 1, &between, &floor.material, &last_error));
        if (k < 2)
            add_sphere(world,
                       SPHERE(.radius = radius, .mass = mass, .position.z = -radius, .velocity.z = cases[k].speed));
        else
            SUCCEEDS(prill_world_add_wall(world, &floor, &last_error));
        const impact_record found = watch_impact(world, def.dt);
        EXPECT_SHARE(found.duration, cases[k].expected.duration, 0.01);
        EXPECT_SHARE(found.overlap, cases[k].expected.overlap, 0.01);
        EXPECT_SHARE(found.force, cases[k].expected.force, 0.01);
    }
}

BOTH(law, unlike_materials_combine_their_moduli) {
    def.dt = 1e-6;
    prill_surface between = springy(400, surface_with(1, 0, 0));
    between.poisson = 0.2;
    prill_world *world = make_soft_world(def, PRILL_LAW_HERTZ, between);
    between.young = 600;
    SUCCEEDS(prill_world_add_material(world, "other", 1, &between, NULL, &last_error));
    add_floor(world);
    add_sphere(world, SPHERE(.radius = 1, .position.z = 0.99, .material = 1));
    add_sphere(world, SPHERE(.radius = 1, .position.z = 5, .mass = 1));
    add_sphere(world, SPHERE(.radius = 1, .position.z = 6.99, .material = 1));
    run(world, 1);
    EXPECT_SHARE(force_on_wall(world, 0).z, -4.0 / 3 * 250 * pow(0.01, 1.5), 1e-4);
    EXPECT_SHARE(spheres_of(world)[1].velocity.z / def.dt, -4.0 / 3 * 250 * sqrt(0.5) * pow(0.01, 1.5), 1e-4);
}

BOTH(law, the_volume_law_stores_and_returns_the_energy_of_an_impact) {
    def.dt = 1e-3;
    prill_world *world = make_soft_world(def, PRILL_LAW_VOLUME, springy(100, surface_with(0.5, 0.5, 0)));
    add_sphere(world, SPHERE(.radius = 1, .mass = 1, .position.z = 1, .velocity.z = -1));
    add_sphere(world, SPHERE(.radius = 1, .mass = 1, .position.z = -1, .velocity.z = 1));
    EXPECT_SHARE(watch_impact(world, def.dt).overlap, 0.270382, 1e-4);
    EXPECT_SHARE(spheres_of(world)->velocity.z, 1, 1e-4);
}

BOTH(law, the_volume_law_pushes_by_the_volume_shared) {
    def.dt = 1e-7;
    prill_surface between = springy(1, surface_with(0.5, 0.5, 0));
    between.viscosity = 3;
    prill_world *world = make_soft_world(def, PRILL_LAW_VOLUME, between);
    add_floor(world);
    const double cases[][3] = {{1, 1, 1.3089969}, {2, 2, 1.7016960}, {3, 0.5, 4 * M_PI / 3}, {1, 2.001, 0}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) { // the partner's radius and distance, and the volume
        add_sphere(world, SPHERE(.radius = 1, .mass = 1, .position = {0, 20.0 * (double)k, 10}));
        add_sphere(world,
                   SPHERE(.radius = cases[k][0], .position = {-cases[k][1], 20.0 * (double)k, 10}, .velocity.z = 2));
    }
    add_sphere(world, SPHERE(.radius = 1, .position = {50, 0, 0.75}));
    run(world, 1);
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        EXPECT_SHARE(spheres_of(world)[2 * k].velocity.x / def.dt, cases[k][2], 1e-5);
        EXPECT_SHARE(spheres_of(world)[2 * k].velocity.z / def.dt, cases[k][2] * 3 * 2, 1e-5);
    }
    EXPECT_SHARE(force_on_wall(world, 0).z, -M_PI * 0.25 * 0.25 * (3 - 0.25) / 3, 1e-5);
}

enum { PHASES = 8 };

// Unit spheres strike, at unit speed, a wall, an equal sphere and one of ten times the radius, first touching at eight
// moments of a step. With `steps` of zero, dt is automatic.
static void expect_restitution(prill_world_def def, prill_law law, double restitution, double steps, double tolerance) {
    const double stiffness = 1e5;
    const double modulus = stiffness / (2 * (1 - 0.3 * 0.3));
    const double time =
        law == PRILL_LAW_HOOKE ? M_PI * sqrt(0.5 / stiffness) : 2.868 * pow(0.25 / (0.25 * modulus * modulus), 0.2);
    def.dt = steps > 0 ? time / steps : 0;
    prill_world *world = make_soft_world(def, law, springy(stiffness, surface_with(restitution, 0, 0)));
    add_floor(world);
    add_sphere(world, SPHERE(.radius = 0.5, .position = {-50, 0, 50}, .velocity.x = 1));
    double dt;
    SUCCEEDS(prill_world_start(world, &dt, &last_error));
    for (int k = 0; k < 3 * PHASES; k++) {
        const double partner = k % 3 == 1 ? 0.5 : 5;
        const double base = k % 3 ? 20 : 0;
        add_sphere(world, SPHERE(.radius = 0.5, .position = {20.0 * k, 0, base + 0.5 + dt * (k + 0.5) / (3 * PHASES)},
                                 .velocity.z = -1));
        add_sphere(world, SPHERE(.radius = partner, .position = {20.0 * k, 0, 20 - partner}));
    }
    run(world, (uint64_t)(4 * time / dt));
    const prill_sphere *spheres = spheres_of(world) + 1;
    for (size_t k = 0; k < 3 * PHASES; k++)
        EXPECT_SHARE(spheres[2 * k].velocity.z - spheres[2 * k + 1].velocity.z, restitution, tolerance);
    destroy_worlds();
}

BOTH(law, the_restitution_asked_for_comes_out) {
    const double values[] = {0.05, 0.3, 0.5, 0.95};
    for (prill_law law = PRILL_LAW_HERTZ; law <= PRILL_LAW_HOOKE; law++) {
        for (size_t k = 0; k < COUNT_OF(values); k++) {
            expect_restitution(def, law, values[k], 2000, 0.01);
            if (values[k] >= 0.3)
                expect_restitution(def, law, values[k], 0, 0.03);
        }
    }
}

// A sphere pressed onto a fixed one and sheared far less than it takes to slip feels 8 G* sqrt(R* overlap) per length.
BOTH(law, mindlins_spring_resists_shear) {
    def.dt = 1e-6;
    prill_world *world = make_soft_world(def, PRILL_LAW_HERTZ, springy(1000, surface_with(1, 0.5, 0)));
    add_floor(world);
    add_sphere(world, SPHERE(.radius = 2, .mass = 1e6, .position.z = 1.98, .velocity.x = 1));
    run(world, 10);
    const double shear_modulus = 1000 / (2 * 2 * (2 - 0.3) * (1 + 0.3));
    EXPECT_SHARE(force_on_wall(world, 0).x, 8 * shear_modulus * sqrt(2 * 0.02) * 1e-5, 1e-4);
}

BOTH(law, sliding_on_a_plane_follows_coulomb) {
    for (prill_law law = PRILL_LAW_HERTZ; law <= PRILL_LAW_HOOKE; law++) {
        prill_world *world = make_soft_world(def, law, springy(1e9, surface_with(0.98, 0.092, 0)));
        add_floor(world);
        add_sphere(world, SPHERE(.radius = 0.0025, .mass = 2.6e-4, .position.z = 0.0025,
                                 .velocity = {3.9 * sin(M_PI / 3), 0, -1.95}));
        run(world, 300);
        EXPECT_SHARE(spheres_of(world)->velocity.x / (3.9 * sin(M_PI / 3)), 0.8948, 0.005);
        EXPECT_SHARE(spheres_of(world)->spin.y, 355.2, 0.005);
    }
}
