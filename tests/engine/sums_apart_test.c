// The force solver with its sums apart from integration, against the one kernel that does both.
#include "support/soft.h"
#include "world/world.h"

enum { SIDE = 8 };

// Spinning spheres, pressed together, fall onto a floor and a turning tube. Some leave by the open top.
static prill_world *stepped_world(uint32_t lanes, bool sums_apart) {
    prill_world_def def = def_for(PRILL_BACKEND_OPENCL);
    def.lanes = lanes;
    def.dt = 1e-3;
    def.gravity.z = -1;
    def.domain = box_of(make3(SIDE, SIDE, SIDE), PRILL_BOUNDARY_PERIODIC);
    def.domain.boundary[2][0] = PRILL_BOUNDARY_WALL;
    def.domain.boundary[2][1] = PRILL_BOUNDARY_OPEN;
    prill_world *world = make_soft_world(def, PRILL_LAW_HERTZ, springy(1e4, surface_with(0.5, 0.5, 0.1)));
    world->model.sums_apart = sums_apart;
    prill_wall_def pillar = prill_default_wall_def();
    pillar.shape = PRILL_SHAPE_CYLINDER;
    pillar.point = pillar.motion.pivot = make3(2, 2, 0);
    pillar.normal = pillar.motion.spin = make3(0, 0, 1);
    pillar.radius = 0.22;
    pillar.length = 2;
    SUCCEEDS(prill_world_add_wall(world, &pillar, &last_error));
    unsigned short seed[3] = {9};
    for (int i = 0; i < SIDE * SIDE * SIDE; i++) {
        const int x = i % SIDE, y = i / SIDE % SIDE, z = i / SIDE / SIDE;
        add_sphere(world, SPHERE(.radius = uniform(seed, 0.49, 0.53), .position = {x + 0.5, y + 0.5, z + 0.5},
                                 .velocity = uniform3(seed, -3, 3), .spin = uniform3(seed, -3, 3), .fixed = i == 7));
    }
    run(world, 150);
    run(world, 150);
    return world;
}

static void expect_the_same_bits(uint32_t lanes) {
    prill_world *fused = stepped_world(lanes, false), *apart = stepped_world(lanes, true);
    const prill_stats expected = stats_of(fused), found = stats_of(apart);
    cr_assert(expected.removed > 0 && length3(force_on_wall(fused, 1)) > 0);
    cr_expect_gt(found.device_bytes, expected.device_bytes, "only the variant has a buffer for the sums");
    cr_expect_eq(found.state_hash, expected.state_hash);
    cr_expect_eq(found.pair_tests, expected.pair_tests);
    EXPECT_NEAR(found.pressure, expected.pressure, 0);
    EXPECT_NEAR(found.worst_overlap, expected.worst_overlap, 0);
    for (size_t w = 0; w < 2; w++)
        EXPECT_NEAR(length3(subtract3(force_on_wall(apart, w), force_on_wall(fused, w))), 0, 0);
    SUCCEEDS(world_refresh(fused, &last_error));
    SUCCEEDS(world_refresh(apart, &last_error));
    for (uint32_t id = 1; id <= expected.spheres; id++) {
        const normal_load one = model_normal_load_of(&fused->model, id),
                          other = model_normal_load_of(&apart->model, id);
        cr_assert(one.touching == other.touching && one.normal_force == other.normal_force, "sphere %u", id);
    }
}

Test(sums_apart, change_no_bit_as_a_gpu_runs, .fini = destroy_worlds) {
    expect_the_same_bits(1);
}

Test(sums_apart, change_no_bit_at_the_devices_own_width, .fini = destroy_worlds) {
    expect_the_same_bits(0);
}
