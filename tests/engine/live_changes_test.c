// Changes that go straight to the device: they give the bits that a whole download and upload give, and copy only what
// they change.
#include "opencl/runtime/device.h"
#include "prill/io.h"
#include "support/walls.h"
#include "world/changes.h"

#include <stdlib.h>

TestSuite(live_changes, .init = enter_scratch_folder, .fini = leave_scratch_folder);

enum { SIDE = 7, FLOOR = 1, PADDLE = 2 }; // the first wall is a face

static prill_surface random_surface(unsigned short seed[3]) {
    return springy(WALL_STIFFNESS * uniform(seed, 0.5, 1),
                   surface_with(uniform(seed, 0.1, 0.8), uniform(seed, 0, 0.8), 0.05));
}

// Spheres rain onto a floor and a paddle, and some leave at one side.
static prill_world *busy_world(prill_world_def def, unsigned short seed[3]) {
    def.sums_wall_impulses = true;
    def.domain = (prill_domain){.max = {SIDE, SIDE, 20},
                                .boundary = {{PRILL_BOUNDARY_PERIODIC, PRILL_BOUNDARY_PERIODIC},
                                             {PRILL_BOUNDARY_WALL, PRILL_BOUNDARY_OPEN},
                                             {PRILL_BOUNDARY_OPEN, PRILL_BOUNDARY_OPEN}}};
    def.domain.min.z = -1;
    prill_world *world = make_world(def, random_surface(seed));
    add_floor(world);
    add_wall_to(world, prism_wall(0.5, 3, 4, 1));
    SUCCEEDS(prill_world_move_wall(world, PADDLE, zero3(), make3(3, 3, 0), &last_error));
    fill_box(world, zero3(), make3(SIDE, SIDE, 2), 70, (range){0.3, 0.5}, 1);
    prill_fill_def rain = prill_default_fill_def();
    rain.region.min = make3(-1, 1, 4);
    rain.region.max = make3(4, 6, 6);
    rain.min_radius = 0.3, rain.max_radius = 0.45;
    rain.prototype.velocity = make3(1, 1, -3);
    prill_emitter_def pace = prill_default_emitter_def();
    pace.rate = 30;
    SUCCEEDS(prill_world_add_emitter(world, &rain, &pace, &last_error));
    return world;
}

static uint32_t random_id(prill_world *world, unsigned short seed[3]) {
    size_t count;
    SUCCEEDS(prill_world_count(world, &count, &last_error));
    return world->model.spheres.items[(size_t)uniform(seed, 0, (double)count)].id;
}

static void set_random_column(prill_world *world, unsigned short seed[3]) {
    const table_row row = (table_row)uniform(seed, 0, TABLE_ROWS);
    const uint32_t ids[] = {random_id(world, seed), random_id(world, seed), random_id(world, seed)};
    double values[COUNT_OF(ids) * WIDEST_COLUMN];
    for (size_t k = 0; k < COUNT_OF(values); k++)
        values[k] = row == ROW_position   ? uniform(seed, 1, 6) + (k % 3 == 2 ? 6 + (double)k : 0)
                    : row == ROW_radius   ? uniform(seed, 0.12, 0.3)
                    : row == ROW_mass     ? uniform(seed, 0.3, 2)
                    : row == ROW_fixed    ? uniform(seed, 0, 1) < 0.3
                    : row == ROW_material ? floor(uniform(seed, 0, (double)world->model.materials.count))
                                          : uniform(seed, -0.2, 0.2);
    if (row != ROW_id && row != ROW_clump)
        SUCCEEDS(prill_world_set_column(world, column_table[row].name, ids, COUNT_OF(ids), values, &last_error));
}

static void set_random_motion(prill_world *world, unsigned short seed[3]) {
    const size_t index = uniform(seed, 0, 1) < 0.5 ? FLOOR : PADDLE;
    prill_wall_motion wanted = {.pivot = state_of_wall(world, index).motion.pivot};
    if (uniform(seed, 0, 1) < 0.7)
        wanted.velocity = make3(uniform(seed, -0.3, 0.3), uniform(seed, -0.3, 0.3), uniform(seed, -0.05, 0.1));
    if (index == PADDLE && uniform(seed, 0, 1) < 0.7)
        wanted.spin.z = uniform(seed, -1, 1);
    SUCCEEDS(prill_world_set_wall_motion(world, index, &wanted, &last_error));
}

// `gone` is the id that was last removed, for a new sphere to take.
static void change_at_random(prill_world *world, unsigned short seed[3], uint32_t *gone) {
    const int kind = (int)uniform(seed, 0, 12);
    const prill_surface surface = random_surface(seed);
    const real3 above = make3(uniform(seed, 0, SIDE), uniform(seed, 1, 6), uniform(seed, 8, 18));
    if (kind == 0) {
        SUCCEEDS(prill_world_set_gravity(world, add3(make3(0, 0, -2), uniform3(seed, -0.5, 0.5)), &last_error));
    } else if (kind == 1) {
        SUCCEEDS(prill_world_set_pair(world, 0, 0, &surface, &last_error));
    } else if (kind == 2 && world->model.materials.count == 1) {
        SUCCEEDS(prill_world_add_material(world, "other", 2, &surface, NULL, &last_error));
    } else if (kind == 3 || kind == 4) {
        set_random_motion(world, seed);
    } else if (kind == 5) {
        *gone = random_id(world, seed);
        SUCCEEDS(prill_world_remove_spheres(world, gone, 1, &last_error));
    } else if (kind == 6) {
        add_sphere(world, SPHERE(.id = *gone, .radius = uniform(seed, 0.14, 0.6), .mass = 1, .position = above));
        *gone = 0;
    } else if (kind == 7) {
        SUCCEEDS(prill_world_move_wall(world, PADDLE, make3(0, 0, 0.003), uniform3(seed, -0.003, 0.003), &last_error));
    } else {
        set_random_column(world, seed);
    }
}

static prill_world *resumed_from(prill_world *world, prill_world_def def) {
    prill_world *resumed;
    SUCCEEDS(prill_world_write_checkpoint(world, "saved.h5", &last_error));
    def.sums_wall_impulses = true;
    SUCCEEDS(prill_world_load(&(prill_load_def){sizeof(prill_load_def), "saved.h5", .world = &def}, &resumed, NULL,
                              &last_error));
    return resumed;
}

// Hashes are compared only now and then, since that brings the model up to date, and after a step, which rounds what
// was set.
static void expect_the_bits_of_uploads(prill_world_def def, unsigned short number) {
    unsigned short seeds[2][3] = {{number, 15}, {number, 15}};
    prill_world *worlds[2] = {busy_world(def, seeds[0]), busy_world(def, seeds[1])}, *resumed = NULL;
    uint32_t gone[2] = {0};
    size_t live_changes = 0;
    for (int turn = 1; turn <= 150; turn++) {
        SUCCEEDS(world_edit(worlds[1], &last_error));
        for (int w = 0; w < 2; w++) {
            change_at_random(worlds[w], seeds[w], &gone[w]);
            live_changes += w == 0 && world_is_live(worlds[w]);
            if (w == 1 && turn == 100)
                worlds[1] = resumed = resumed_from(worlds[1], def);
            run_for(worlds[w], uniform(seeds[w], 0, 1) < 0.3 && turn % 25 ? 0 : 0.04);
        }
        if (turn % 25 == 0)
            cr_assert_eq(stats_of(worlds[0]).state_hash, stats_of(worlds[1]).state_hash, "seed %d, turn %d", number,
                         turn);
    }
    const prill_stats live = stats_of(worlds[0]), uploaded = stats_of(worlds[1]);
    cr_expect(live_changes > 120 && live.removed > 0 && live.emitted > 50, "%zu live changes", live_changes);
    cr_expect_eq(live.pressure, uploaded.pressure);
    EXPECT_SHARE(live.removed_mass, uploaded.removed_mass, 1e-15);
    EXPECT_SHARE(state_of_wall(worlds[0], FLOOR).impulse.z, state_of_wall(worlds[1], FLOOR).impulse.z, 1e-15);
    prill_world_destroy(resumed);
    destroy_worlds();
}

static void expect_the_bits_at(uint32_t lanes, prill_solver solver) {
    prill_world_def def = def_with_solver(def_for(PRILL_BACKEND_OPENCL), solver);
    def.lanes = lanes;
    const unsigned short count = is_long_run() ? 30 : 2;
    for (unsigned short number = 0; number < count; number++)
        expect_the_bits_of_uploads(def, (unsigned short)(number + 100 * lanes));
}

Test(live_changes, give_rigid_spheres_the_bits_of_uploads_at_one_lane) {
    expect_the_bits_at(1, PRILL_SOLVER_IMPULSE);
}

Test(live_changes, give_soft_spheres_the_bits_of_uploads_at_one_lane) {
    expect_the_bits_at(1, PRILL_SOLVER_FORCE);
}

Test(live_changes, give_the_bits_of_uploads_at_the_devices_own_width) {
    expect_the_bits_at(0, PRILL_SOLVER_IMPULSE);
    expect_the_bits_at(0, PRILL_SOLVER_FORCE);
}

// The bytes that have crossed since the last call, either way.
static double bytes_since(const prill_world *world, device_counts *last) {
    const device_counts now = world->backend->device->counts, before = *last;
    *last = now;
    return (double)(now.bytes_read - before.bytes_read + now.bytes_written - before.bytes_written);
}

// A few blocks of counters: under a byte for each of the scene's spheres.
enum { FEW_BYTES = 65536 };

#define EXPECT_FEW_BYTES(call)                                                                                         \
    do {                                                                                                               \
        bytes_since(world, &counts);                                                                                   \
        SUCCEEDS(call);                                                                                                \
        cr_expect_lt(bytes_since(world, &counts), FEW_BYTES, "%s", #call);                                             \
        run(world, 1);                                                                                                 \
        cr_expect_lt(bytes_since(world, &counts), 4.0 * (double)count, "the step after %s", #call);                    \
    } while (0)

// A step reads and writes a few blocks of counters, and a rebuild of the lists a few more. The scenes are large enough
// that all of that is less than a word for each sphere.
static void expect_small_copies(const char *scene) {
    const prill_world_def def = def_for(PRILL_BACKEND_OPENCL);
    prill_world *world;
    SUCCEEDS(
        prill_world_load(&(prill_load_def){sizeof(prill_load_def), scene, .world = &def}, &world, NULL, &last_error));
    prill_wall_def lid = prill_default_wall_def();
    lid.point.z = 1000, lid.normal.z = -1;
    add_wall_to(world, lid);
    const size_t wall_index = world->model.walls.count - 1, count = world->model.spheres.count;
    run(world, 2);
    device_counts counts;
    prill_surface surface = {.size = sizeof surface};
    SUCCEEDS(prill_world_get_pair(world, 0, 0, &surface, &last_error));
    surface.friction += 0.01;
    const uint32_t id = 1234;
    real3 value = {0.01, 0, 0};
    EXPECT_FEW_BYTES(prill_world_set_velocities(world, &id, &value, 1, &last_error));
    EXPECT_FEW_BYTES(prill_world_set_gravity(world, add3(world->model.gravity, value), &last_error));
    EXPECT_FEW_BYTES(prill_world_set_pair(world, 0, 0, &surface, &last_error));
    for (int k = 1; k <= 2; k++)
        EXPECT_FEW_BYTES(
            prill_world_set_wall_motion(world, wall_index, &(prill_wall_motion){.velocity.z = 0.01 * k}, &last_error));
    EXPECT_FEW_BYTES(prill_world_get_column(world, "position", &id, 1, &value.x, &last_error));
    EXPECT_FEW_BYTES(prill_world_remove_spheres(world, &id, 1, &last_error));
    EXPECT_FEW_BYTES(
        prill_world_add_spheres(world, &SPHERE(.id = id, .radius = 0.4, .position = value), 1, &last_error));

    real3 *positions = calloc(count, sizeof *positions);
    SUCCEEDS(prill_world_get_column(world, "position", NULL, count, &positions->x, &last_error));
    cr_expect_eq(bytes_since(world, &counts), 24.0 * (double)count, "a position is six floats");
    free(positions);
    prill_world_destroy(world);
}

Test(live_changes, copy_a_few_bytes_of_the_bed) {
    expect_small_copies("bed");
}

Test(live_changes, copy_a_few_bytes_of_the_pile) {
    expect_small_copies("pile");
}

Test(live_changes, copy_a_few_bytes_of_the_gas) {
    expect_small_copies("gas");
}

// 40,000 spheres lie on a floor, far below an emitter whose region has only its own spheres near it.
Test(live_changes, an_emitter_copies_only_its_own_spheres, .fini = destroy_worlds) {
    prill_world *world =
        make_world(def_with_solver(def_for(PRILL_BACKEND_OPENCL), PRILL_SOLVER_IMPULSE), prill_default_surface());
    add_floor(world);
    fill_box(world, zero3(), make3(300, 300, 1.01), 40000, (range){0.5, 0.5}, 0);
    prill_fill_def rain = prill_default_fill_def();
    rain.region.min = make3(0, 0, 50);
    rain.region.max = make3(20, 20, 55);
    rain.min_radius = rain.max_radius = 0.5;
    prill_emitter_def pace = prill_default_emitter_def();
    pace.rate = 30 / world->model.dt, pace.every = world->model.dt;
    SUCCEEDS(prill_world_add_emitter(world, &rain, &pace, &last_error));
    run(world, 1);
    device_counts counts = world->backend->device->counts;
    for (int step = 0; step < 5; step++) {
        run(world, 1);
        EXPECT_BELOW(bytes_since(world, &counts), 4 * 40000);
    }
    cr_expect_eq(stats_of(world).emitted, 165);
}
