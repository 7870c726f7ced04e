// Gases that are dense, flat or uneven.
#include "support/worlds.h"

BOTH(gas, a_dense_inelastic_gas_cools_in_bounded_work) {
    prill_world *world = make_gas(def, surface_with(0.3, 0.3, 0), 1000, 0.5);
    double energy = total_energy(world);
    for (int k = 0; k < 20; k++) {
        const uint64_t tests = stats_of(world).pair_tests;
        run(world, 10);
        EXPECT_BELOW(total_energy(world), energy);
        EXPECT_BELOW(stats_of(world).pair_tests - tests, 10 * 1000 * 10 * 60); // ten searches of 60 neighbours each
        energy = total_energy(world);
    }
    EXPECT_BELOW(stats_of(world).max_overlap, 0.01);
}

// Henderson's equation of state for hard discs.
BOTH(gas, a_flat_gas_stays_flat_and_has_the_pressure_of_discs) {
    const double fraction = 0.3;
    const double side = sqrt(1000 * M_PI / 4 / fraction);
    def.dimensions = 2;
    def.dt = 0.03;
    def.domain = box_of(make3(side, side, 0), PRILL_BOUNDARY_PERIODIC);
    prill_world *world = make_world(def, surface_with(1, 0, 0));
    fill_box(world, zero3(), def.domain.max, 1000, (range){0.5, 0.5}, sqrt(2));
    run(world, 2000);
    EXPECT_SHARE(stats_of(world).pressure * side * side / 1000, (1 + fraction * fraction / 8) / pow(1 - fraction, 2),
                 0.01);
    const prill_surface rough = surface_with(0.8, 0.5, 0.1);
    SUCCEEDS(prill_world_set_pair(world, 0, 0, &rough, &last_error));
    run(world, 100);
    const prill_sphere *discs = spheres_of(world);
    for (int k = 0; k < 1000; k++)
        cr_assert(discs[k].position.z == 0 && discs[k].spin.x == 0 && discs[k].spin.y == 0);
    EXPECT_BELOW(0, stats_of(world).rotational_energy);
}

// More spheres strike it in each step than there are rounds. An impact that comes late leaves at most a step's travel
// of overlap, and no sphere is as fast as 5.
BOTH(gas, none_of_a_gas_sinks_into_a_boulder_that_is_free_to_move) {
    def.dt = 0.05;
    def.domain = box_of(make3(26, 26, 26), PRILL_BOUNDARY_WALL);
    prill_world *world = make_world(def, surface_with(1, 0, 0));
    add_sphere(world, SPHERE(.radius = 10, .position = {13, 13, 13}, .velocity.x = 0.1));
    fill_box(world, zero3(), def.domain.max, 3000, (range){0.5, 0.5}, sqrt(3));
    const double energy = total_energy(world);
    run(world, 200);
    const prill_sphere *spheres = spheres_of(world);
    for (int k = 1; k <= 3000; k++)
        cr_assert_gt(length3(subtract3(spheres[k].position, spheres[0].position)), 10.5 - 5 * def.dt);
    EXPECT_SHARE(total_energy(world), energy, 1e-5);
}
