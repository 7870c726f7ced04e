// A bonded block that shatters, on a device against the reference, and across a download and an upload.
#include "support/bonded.h"
#include "world/world.h"

// Two blocks of overlapping spheres strike each other, one through a periodic face. Some spheres are fixed, and some
// leave by an open face. More bonds form on the way. Contacts have no dashpots, whose force would jump in a step that
// rounding chooses.
static prill_world *shattering_world(prill_world_def def, int side) {
    def.dt = 2e-3;
    def.gravity.z = -1;
    def.domain = box_of(make3(2 * side + 3, side, side + 2), PRILL_BOUNDARY_PERIODIC);
    def.domain.boundary[1][0] = def.domain.boundary[1][1] = PRILL_BOUNDARY_OPEN;
    def.domain.boundary[2][0] = PRILL_BOUNDARY_WALL;
    def.domain.boundary[2][1] = PRILL_BOUNDARY_NONE;
    prill_world *world = make_soft_world(def, PRILL_LAW_HOOKE, springy(CONTACT_STIFFNESS, surface_with(1, 0.5, 0)));
    unsigned short seed[3] = {11};
    for (int k = 0; k < 2 * side * side * side; k++) {
        const int x = k % (2 * side), y = k / (2 * side) % side, z = k / (2 * side * side), is_left = x < side;
        const real3 place = make3(x - 1.5 + !is_left * 0.4, y + 0.12, z + 0.5);
        add_sphere(world,
                   SPHERE(.radius = uniform(seed, 0.47, 0.54), .position = add3(place, uniform3(seed, -0.02, 0.02)),
                          .velocity = add3(make3(is_left ? 2 : -2, -0.6, 0), uniform3(seed, -0.3, 0.3)),
                          .spin = uniform3(seed, -2, 2), .fixed = k == 2 * side * side + 2 * side + 1));
    }
    prill_bond_def first = bonds_with(2e3, 0.02), later = bonds_with(1e3, 0.1);
    first.tensile_strength = 25;
    first.shear_strength = 15;
    first.damping_ratio = 0.1;
    later.at = 0.1;
    later.contacts = true;
    add_bonds(world, first);
    add_bonds(world, later);
    return world;
}

static void expect_eventful(prill_world *world) {
    const prill_stats stats = stats_of(world);
    cr_assert(stats.removed > 3 && stats.broken_bonds > 20 && stats.bonds > 50, "%lu removed, %lu broken, %lu intact",
              (unsigned long)stats.removed, (unsigned long)stats.broken_bonds, (unsigned long)stats.bonds);
}

static void expect_agreement(uint32_t lanes) {
    prill_world_def def = def_for(PRILL_BACKEND_OPENCL);
    def.lanes = lanes;
    prill_world *found = shattering_world(def, 4), *expected = shattering_world(def_for(PRILL_BACKEND_REFERENCE), 4);
    run(found, 150);
    run(expected, 150);
    expect_eventful(expected);
    const listed_bonds own = bonds_of(found), wanted = bonds_of(expected);
    cr_assert(own.count == wanted.count && stats_of(found).spheres == stats_of(expected).spheres);
    for (size_t k = 0; k < own.count; k++) {
        cr_assert(own.items[k].second == wanted.items[k].second && own.items[k].state == wanted.items[k].state);
        cr_assert(own.items[k].state == PRILL_BOND_INTACT || own.items[k].broken_at == wanted.items[k].broken_at);
        EXPECT_BELOW(length3(subtract3(own.items[k].force, wanted.items[k].force)), 5e-3);
    }
    const size_t count = stats_of(found).spheres;
    const prill_sphere *spheres = spheres_of(found), *others = spheres_of(expected);
    for (size_t i = 0; i < count; i++)
        EXPECT_BELOW(length3(subtract3(spheres[i].velocity, others[i].velocity)) +
                         length3(subtract3(spheres[i].spin, others[i].spin)),
                     1e-3);
    EXPECT_SHARE(stats_of(found).kinetic_energy, stats_of(expected).kinetic_energy, 1e-4);
}

Test(bond_agreement, as_a_gpu_runs, .fini = destroy_worlds) {
    expect_agreement(1);
}

Test(bond_agreement, at_the_devices_own_width, .fini = destroy_worlds) {
    expect_agreement(0);
}

Test(bond_agreement, at_8_and_16_lanes, .fini = destroy_worlds) {
    skip_unless_long_run();
    expect_agreement(8);
    expect_agreement(16);
}

static void expect_reloading_changes_nothing(prill_world_def def, int side) {
    prill_world *straight = shattering_world(def, side), *reloaded = shattering_world(def, side);
    run(straight, 210);
    for (int round = 0; round < 30; round++) {
        run(reloaded, 7);
        SUCCEEDS(world_edit(reloaded, &last_error));
    }
    expect_eventful(straight);
    cr_expect_eq(stats_of(reloaded).state_hash, stats_of(straight).state_hash);
}

BOTH(bond_agreement, storing_and_loading_changes_no_bit) {
    expect_reloading_changes_nothing(def, 4);
}

// Too many spheres to step in one work-item.
Test(bond_agreement, nor_does_it_in_a_world_of_many_chunks_or_as_a_gpu_runs, .fini = destroy_worlds) {
    prill_world_def def = def_for(PRILL_BACKEND_OPENCL);
    expect_reloading_changes_nothing(def, 11);
    def.lanes = 1;
    expect_reloading_changes_nothing(def, 4);
}

// Clumps beside the bonded spheres need that variant.
Test(bond_agreement, sums_apart_change_no_bit, .fini = destroy_worlds) {
    skip_unless_long_run();
    prill_world *fused = shattering_world(def_for(PRILL_BACKEND_OPENCL), 4),
                *apart = shattering_world(def_for(PRILL_BACKEND_OPENCL), 4);
    apart->model.sums_apart = true;
    run(fused, 150);
    run(apart, 150);
    cr_expect_eq(stats_of(apart).state_hash, stats_of(fused).state_hash);
}
