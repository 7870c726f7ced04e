// Worlds that run side by side, and worlds that run for a long time.
#include "support/soft.h"

#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>

// Spheres fall from an emitter, bounce off a slope and leave through an open face.
static prill_world *make_chute(prill_world_def def, prill_solver solver, double dt) {
    def.dt = dt;
    def.solver = solver;
    def.law = PRILL_LAW_HOOKE;
    def.gravity.z = -1;
    def.domain = box_of(make3(6, 3, 8), PRILL_BOUNDARY_WALL);
    def.domain.boundary[0][1] = PRILL_BOUNDARY_OPEN;
    prill_world *world = make_world(def, springy(300, surface_with(0.5, 0.3, 0)));
    add_plane(world, make3(6, 0, 0), make3(1, 0, 2));
    prill_fill_def spheres = prill_default_fill_def();
    spheres.region.min = make3(0, 0, 4);
    spheres.region.max = make3(3, 3, 8);
    spheres.min_radius = 0.4;
    spheres.max_radius = 0.5;
    spheres.random_speed = 0.5;
    const prill_emitter_def pace = {sizeof pace, .rate = 1, .until = INFINITY, .every = 4};
    SUCCEEDS(prill_world_add_emitter(world, &spheres, &pace, &last_error));
    return world;
}

typedef struct errand {
    prill_world *world;
    prill_status status;
    prill_error error;
} errand;

static void *step_in_pieces(void *given) {
    errand *self = given;
    for (int piece = 0; piece < 100 && self->status == PRILL_OK; piece++)
        self->status = prill_world_step(self->world, 15, &self->error);
    return NULL;
}

// The threads come first, so that they also race to start the OpenCL driver.
BOTH(threads, worlds_on_separate_threads_give_what_each_gives_alone) {
    static const prill_solver solvers[] = {PRILL_SOLVER_IMPULSE, PRILL_SOLVER_FORCE, PRILL_SOLVER_FORCE};
    errand together[COUNT_OF(solvers)] = {0}, alone[COUNT_OF(solvers)] = {0};
    pthread_t threads[COUNT_OF(solvers)];
    for (size_t i = 0; i < COUNT_OF(solvers); i++, def.seed++) {
        together[i].world = make_chute(def, solvers[i], 0.01);
        alone[i].world = make_chute(def, solvers[i], 0.01);
    }
    for (size_t i = 0; i < COUNT_OF(solvers); i++)
        cr_assert_eq(pthread_create(&threads[i], NULL, step_in_pieces, &together[i]), 0);
    for (size_t i = 0; i < COUNT_OF(solvers); i++)
        cr_assert_eq(pthread_join(threads[i], NULL), 0);
    for (size_t i = 0; i < COUNT_OF(solvers); i++) {
        step_in_pieces(&alone[i]);
        cr_assert_eq(together[i].status, PRILL_OK, "%s", together[i].error.message);
        const prill_stats found = stats_of(together[i].world);
        cr_expect(found.steps == 1500 && found.spheres > 1 && found.removed > 0);
        cr_expect_eq(found.state_hash, stats_of(alone[i].world).state_hash);
    }
}

// Of the whole process, so the driver's own memory counts too. AddressSanitizer has a heap that this does not see.
static double heap_bytes(void) {
    const struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd);
}

static void expect_flat_memory(prill_world_def def, prill_solver solver) {
    const uint64_t steps = is_long_run() ? 10000000 : 20000;
    prill_world *world = make_chute(def, solver, is_long_run() ? 0.001 : 0.01);
    prill_stats early = {0}, now = {0};
    double early_bytes = 0;
    for (int tenth = 1; tenth <= 10; tenth++) {
        run(world, steps / 10);
        now = stats_of(world);
        cr_assert_eq(now.emitted, now.spheres + now.removed);
        EXPECT_NEAR((double)now.emitted, now.time, 4); // one in a unit of time, in batches of four
        early = tenth == 2 ? now : early;
        early_bytes = tenth == 2 ? heap_bytes() : early_bytes;
    }
    cr_log_info("%.0f emitted; the heap went from %.0f to %.0f bytes, and the device from %.0f to %.0f",
                (double)now.emitted, early_bytes, heap_bytes(), (double)early.device_bytes, (double)now.device_bytes);
    cr_expect(now.steps == steps && now.spheres < 40);
    EXPECT_BELOW(heap_bytes() - early_bytes, 65536);
    EXPECT_BELOW((double)now.device_bytes, 1.25 * (double)early.device_bytes + 1);
}

BOTH(endurance, rigid_spheres_pass_through_in_flat_memory) {
    expect_flat_memory(def, PRILL_SOLVER_IMPULSE);
}

BOTH(endurance, soft_spheres_pass_through_in_flat_memory) {
    expect_flat_memory(def, PRILL_SOLVER_FORCE);
}
