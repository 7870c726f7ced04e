// Changing a world between steps: what is kept, where walls end up, and resuming afterwards.
#include "geometry/box.h"
#include "prill/io.h"
#include "support/walls.h"
#include "world/world.h"

TestSuite(changing, .init = enter_scratch_folder, .fini = leave_scratch_folder);

enum { HEAP = 14, FLOOR = 0, PADDLE = 1 };

static prill_world *rough_world(prill_world_def def) {
    return make_world(def, springy(WALL_STIFFNESS, surface_with(0.7, 0.5, 0.1)));
}

// Square pyramids, which only friction holds up: one at the origin, and one far off beside a mesh.
static prill_world *two_heaps(prill_world_def def) {
    prill_world *world = rough_world(def);
    add_floor(world);
    prill_wall_def paddle = prism_wall(0.5, 3, 4, 1);
    paddle.name = "paddle";
    add_wall_to(world, paddle);
    SUCCEEDS(prill_world_move_wall(world, PADDLE, zero3(), make3(49, 1, 0), &last_error));
    for (int heap = 0; heap < 2; heap++)
        for (int layer = 0; layer < 3; layer++)
            for (int k = 0; k < (3 - layer) * (3 - layer); k++) {
                const int column = k % (3 - layer), row = k / (3 - layer);
                add_sphere(world, SPHERE(.radius = 0.5, .position = {50 * heap + column + 0.5 * layer,
                                                                     row + 0.5 * layer, 0.5 + layer * sqrt(0.5)}));
            }
    run_for(world, 0.5);
    return world;
}

static void disturb_far_heap(prill_world *world) {
    SUCCEEDS(prill_world_remove_spheres(world, (uint32_t[]){2 * HEAP, HEAP + 3, 2 * HEAP}, 3, &last_error));
    add_sphere(world, SPHERE(.id = HEAP + 3, .radius = 0.5, .position = {51, 1, 3}));
    SUCCEEDS(prill_world_set_velocities(world, (uint32_t[]){HEAP + 9}, &(real3){0.3, 0, 0}, 1, &last_error));
    const prill_wall_motion stirring = {{49, 1, 0}, .velocity.x = 0.5, .spin.z = 0.5, .amplitude.y = 0.02, .hertz = 1};
    SUCCEEDS(prill_world_set_wall_motion(world, PADDLE, &stirring, &last_error));
}

static size_t differences_in_near_heap(prill_world *one, prill_world *other) {
    size_t count = 0;
    for (size_t i = 0; i < HEAP; i++)
        count += distance3(spheres_of(one)[i].velocity, spheres_of(other)[i].velocity) > 0;
    return count;
}

UNDER_BOTH_SOLVERS(changing, contacts_that_are_not_touched_keep_their_history) {
    prill_world *quiet = two_heaps(def), *changed = two_heaps(def), *forgetful = two_heaps(def);
    disturb_far_heap(changed);
    SUCCEEDS(prill_world_set_gravity(changed, def.gravity, &last_error));
    for (size_t k = 0; k < changed->model.history.count; k++) {
        const contact_history *carried = &changed->model.history.items[k];
        cr_expect(carried->id != HEAP + 3 && carried->partner != HEAP + 3, "a new sphere has an old one's history");
    }
    SUCCEEDS(world_edit(forgetful, &last_error));
    forgetful->model.history.count = 0;
    run(quiet, 5);
    run(changed, 5);
    run(forgetful, 5);
    cr_expect_eq(differences_in_near_heap(changed, quiet), 0);
    cr_expect_eq(differences_in_near_heap(forgetful, quiet), HEAP);
    const prill_stats stats = stats_of(changed);
    cr_expect(stats.spheres == 2 * HEAP - 1 && stats.removed == 0);
}

UNDER_BOTH_SOLVERS(changing, a_checkpoint_of_a_changed_world_resumes_to_the_same_hash) {
    def.sums_wall_impulses = true;
    prill_world *straight = two_heaps(def), *resumed;
    disturb_far_heap(straight);
    run_for(straight, 0.3);
    SUCCEEDS(prill_world_move_wall(straight, PADDLE, make3(0.02, 0, 0), make3(0, 0.01, 0), &last_error));
    SUCCEEDS(prill_world_set_wall_motion(straight, FLOOR, &(prill_wall_motion){.velocity.y = 0.2}, &last_error));
    SUCCEEDS(prill_world_set_gravity(straight, make3(0.1, 0, -1), &last_error));
    SUCCEEDS(prill_world_remove_spheres(straight, &(uint32_t){HEAP}, 1, &last_error));
    SUCCEEDS(prill_world_write_checkpoint(straight, "changed.h5", &last_error));
    const prill_load_def saved = {sizeof saved, "changed.h5", .world = &def};
    SUCCEEDS(prill_world_load(&saved, &resumed, NULL, &last_error));
    run_for(straight, 0.4);
    run_for(resumed, 0.4);
    cr_expect_eq(stats_of(resumed).state_hash, stats_of(straight).state_hash);
    const real3 taken = state_of_wall(straight, PADDLE).impulse;
    EXPECT_BELOW(distance3(state_of_wall(resumed, PADDLE).impulse, taken), 1e-9 * length3(taken));
    prill_world_destroy(resumed);
}

// Friction holds the sphere on a slope, so the floor bears all of its weight, in every step.
UNDER_BOTH_SOLVERS(changing, a_plane_that_starts_and_stops_keeps_its_grip) {
    def.gravity.x = 0.05;
    prill_world *world = make_world(def, springy(WALL_STIFFNESS, surface_with(0.1, 0.5, 0.1)));
    add_floor(world);
    add_sphere(world, SPHERE(.radius = 0.5, .position.z = 0.5));
    run_for(world, 2);
    for (int turn = 0; turn < 2; turn++) {
        const prill_wall_motion creeping = {.velocity.y = turn ? 0 : 1e-9};
        SUCCEEDS(prill_world_set_wall_motion(world, FLOOR, &creeping, &last_error));
        run(world, 1);
        EXPECT_BELOW(distance3(force_on_wall(world, FLOOR), def.gravity), 0.002);
    }
}

// The floor spins an eighth of a turn about y as it swings and drifts, is turned as far about z, and goes on for
// another eighth. Then it stops, and a sphere thrown straight at it comes straight back.
UNDER_BOTH_SOLVERS(changing, a_wall_is_where_its_motions_and_moves_add_up_to) {
    def.gravity = zero3();
    const prill_wall_def floors[] = {prill_default_wall_def(), sheet_wall(level, 4, 2)};
    for (size_t k = 0; k < COUNT_OF(floors); k++) {
        prill_world *world = make_world(def, springy(WALL_STIFFNESS, surface_with(1, 0.5, 0.1)));
        add_wall_to(world, floors[k]);
        add_sphere(world, SPHERE(.radius = 0.5, .position = {30, 30, 30}));
        run_for(world, 0.1);
        const prill_wall_motion first = {{0, 0, -1}, {5, 0, 0}, {0, M_PI / 0.8, 0}, {0, 0, 0.25}, 0.625};
        SUCCEEDS(prill_world_set_wall_motion(world, FLOOR, &first, &last_error));
        run_for(world, 0.2);
        SUCCEEDS(prill_world_move_wall(world, FLOOR, make3(0, 0, M_PI / 4), make3(0, 3, 0), &last_error));
        run_for(world, 0.2);
        const real3 pivot = state_of_wall(world, FLOOR).motion.pivot;
        EXPECT_BELOW(distance3(pivot, make3(2, 3, -0.75)), 1e-12);
        SUCCEEDS(prill_world_set_wall_motion(world, FLOOR, &(prill_wall_motion){.pivot = pivot}, &last_error));

        const real3 normal = make3(0.5 + sqrt(0.125), 0.5, 0.5 - sqrt(0.125));
        add_sphere(world, SPHERE(.radius = 0.5, .position = add_scaled3(pivot, normal, 1 + 0.5 + 0.1),
                                 .velocity = scale3(normal, -1)));
        run_for(world, 0.3);
        const double lag = def.solver == PRILL_SOLVER_FORCE ? M_PI / sqrt(WALL_STIFFNESS) : 0;
        EXPECT_BELOW(distance3(spheres_of(world)[1].velocity, normal), 0.005);
        EXPECT_BELOW(distance3(spheres_of(world)[1].position, add_scaled3(pivot, normal, 1.5 + 0.2 - lag)), 0.002);
        EXPECT_NEAR(prill_world_time(world), 0.8, 1e-12);
    }
}

// The sphere is 1 from the piston, which closes at 2 and throws it at twice that.
Test(changing, a_moving_wall_that_is_added_later_starts_where_its_shape_says, .fini = destroy_worlds) {
    prill_world_def def = def_for(PRILL_BACKEND_REFERENCE);
    def.dt = 0.04;
    prill_world *world = make_world(def, surface_with(1, 0, 0));
    add_sphere(world, SPHERE(.radius = 0.5, .position.z = 1.5));
    run_for(world, 4);
    prill_wall_def piston = prill_default_wall_def();
    piston.motion.velocity.z = 2;
    add_wall_to(world, piston);
    run_for(world, 1);
    EXPECT_NEAR(state_of_wall(world, 0).motion.pivot.z, 2, 1e-12);
    EXPECT_NEAR(spheres_of(world)->position.z, 1.5 + 4 * 0.5, 1e-9);
}

UNDER_BOTH_SOLVERS(changing, a_world_may_be_emptied_and_filled_again) {
    prill_world *world = rough_world(def);
    add_sphere(world, SPHERE(.radius = 0.5));
    run(world, 2);
    SUCCEEDS(prill_world_remove_spheres(world, &(uint32_t){1}, 1, &last_error));
    run(world, 2);
    cr_expect_eq(stats_of(world).spheres, 0);
    add_sphere(world, SPHERE(.radius = 0.5));
    run_for(world, 0.2);
    cr_expect_eq(spheres_of(world)->id, 2);
    EXPECT_SHARE(spheres_of(world)->position.z, -0.02, 1e-5);
}

Test(changing, a_change_that_is_refused_changes_nothing, .fini = destroy_worlds) {
    prill_world_def def = def_with_solver(def_for(PRILL_BACKEND_REFERENCE), PRILL_SOLVER_IMPULSE);
    def.dimensions = 2;
    def.gravity = zero3();
    def.domain.boundary[1][0] = PRILL_BOUNDARY_WALL;
    prill_world *world = rough_world(def);
    add_plane(world, zero3(), make3(1, 0, 0));
    add_sphere(world, SPHERE(.radius = 0.5, .position = {1, 1, 0}));
    prill_error *error = &last_error;
    expect_bad_input(prill_world_remove_spheres(world, (uint32_t[]){1, 7}, 2, error), "no sphere 7");
    expect_bad_input(prill_world_move_wall(world, 0, zero3(), zero3(), error), "\"ymin\" is a face of the domain");
    expect_bad_input(prill_world_move_wall(world, 2, zero3(), zero3(), error), "no wall 2");
    expect_bad_input(prill_world_move_wall(world, 1, make3(1, 0, 0), make3(1, 0, 0), error), "in two dimensions");
    expect_bad_input(prill_world_move_wall(world, 1, zero3(), make3(NAN, 0, 0), error), "must be finite");
    expect_bad_input(prill_world_set_wall_motion(world, 1, &(prill_wall_motion){.hertz = -1}, error), "hertz");
    cr_expect(stats_of(world).spheres == 1 && spheres_of(world)->radius == 0.5);
    cr_expect_eq(length3(state_of_wall(world, 1).motion.pivot), 0);
}

static prill_sphere_load load_on(prill_world *world, size_t place) {
    const prill_sphere_load *loads;
    size_t count;
    SUCCEEDS(prill_world_sphere_loads(world, &loads, &count, &last_error));
    return loads[place];
}

// A stack of two slides along the floor, and the lower one, which is a little ahead, leaves first. Nothing touches the
// sphere that floats aside, or the new one.
UNDER_BOTH_SOLVERS(changing, a_sphere_that_leaves_takes_its_contacts_along) {
    def.domain.max.x = 1;
    def.domain.boundary[0][1] = PRILL_BOUNDARY_OPEN;
    prill_world *world = make_world(def, springy(WALL_STIFFNESS, surface_with(0.1, 0.5, 0.1)));
    add_floor(world);
    add_sphere(world, SPHERE(.radius = 0.5, .position = {0, 5, 5}, .acceleration.z = 1));
    add_sphere(world, SPHERE(.radius = 0.5, .position = {0.8, 0, 0.5}));
    add_sphere(world, SPHERE(.radius = 0.5, .position = {0.78, 0, 1.4998}));
    run_for(world, 0.2);
    SUCCEEDS(prill_world_set_wall_motion(world, FLOOR, &(prill_wall_motion){.velocity.x = 0.5}, &last_error));
    SUCCEEDS(
        prill_world_set_velocities(world, (uint32_t[]){2, 3}, (real3[]){{0.5, 0, 0}, {0.5, 0, 0}}, 2, &last_error));
    while (!stats_of(world).removed && prill_world_time(world) < 1)
        run(world, 1);
    cr_assert(stats_of(world).spheres == 2 && spheres_of(world)[1].id == 3);
    cr_expect_eq(load_on(world, 0).contacts, 0);
    add_sphere(world, SPHERE(.id = 2, .radius = 0.5, .position = {0, -5, 5}));
    cr_expect_eq(load_on(world, 1).contacts, 0);
}
