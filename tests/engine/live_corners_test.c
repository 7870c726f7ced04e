// Changes to a live world, in orders that random ones seldom take.
#include "support/walls.h"
#include "world/changes.h"

// The paddle reaches from x = 2 to 3, so while it turns about its own middle the ball is out of its way. It then stops,
// takes a far pivot, and turns about that more slowly, which carries it 3 along y and through the ball's place.
UNDER_BOTH_SOLVERS(live_corners, a_wall_that_stops_and_turns_about_a_new_pivot_meets_what_is_in_its_way) {
    def.gravity = zero3();
    prill_world *world = make_wall_world(def, 0.5, 0);
    prill_wall_def paddle = panel_wall(make3(2, 0, -1), make3(1, 0, 0), make3(0, 0, 2));
    paddle.motion = (prill_wall_motion){.pivot.x = 2.5, .spin.z = 0.02};
    add_wall_to(world, paddle);
    add_sphere(world, SPHERE(.radius = 0.5, .position = {2.5, 2, 0}));
    run(world, 1);
    prill_wall_motion wanted = {.pivot.x = -97.5};
    SUCCEEDS(prill_world_set_wall_motion(world, 0, &wanted, &last_error));
    wanted.spin.z = 0.01;
    SUCCEEDS(prill_world_set_wall_motion(world, 0, &wanted, &last_error));
    run_for(world, 3);
    // The paddle strikes at a speed of 1, and the ball leaves at one plus the restitution times that.
    EXPECT_NEAR(spheres_of(world)[0].velocity.y, 1.5, 0.05);
}

// The first use of an external column uploads the world, here while it is empty.
UNDER_BOTH_SOLVERS(live_corners, a_world_that_was_uploaded_empty_takes_spheres_again) {
    def.gravity = zero3();
    prill_world *world = make_wall_world(def, 1, 0);
    add_sphere(world, SPHERE(.radius = 0.5));
    run(world, 1);
    SUCCEEDS(prill_world_remove_spheres(world, (uint32_t[]){1}, 1, &last_error));
    SUCCEEDS(prill_world_set_column(world, "external_force", NULL, 0, NULL, &last_error));
    run(world, 1);
    add_sphere(world, SPHERE(.radius = 0.5, .position.x = 1, .velocity.x = 1));
    add_sphere(world, SPHERE(.radius = 0.5, .position.x = 3));
    run_for(world, 2);
    // Equal elastic spheres swap their velocities.
    EXPECT_NEAR(spheres_of(world)[1].velocity.x, 1, 0.01);
}

static prill_world *settling_heap(prill_world_def def) {
    prill_world *world = make_wall_world(def, 0.5, 0.5);
    add_floor(world);
    fill_box(world, zero3(), make3(5, 5, 4), 60, (range){0.4, 0.5}, 0.3);
    run_for(world, 3);
    return world;
}

// A program that tries a place for a sphere looks at the contacts, and puts the sphere back if it does not fit.
UNDER_BOTH_SOLVERS(live_corners, listing_contacts_between_two_changes_changes_no_result) {
    prill_world *worlds[] = {settling_heap(def), settling_heap(def)};
    const uint32_t ids[] = {1, 2, 3};
    const real3 away[] = {{0, 0, 20}, {0, 0, 30}, {0, 0, 40}};
    for (int w = 0; w < 2; w++) {
        real3 places[COUNT_OF(ids)];
        const prill_contact *contacts;
        size_t count;
        SUCCEEDS(prill_world_get_column(worlds[w], "position", ids, COUNT_OF(ids), &places->x, &last_error));
        SUCCEEDS(prill_world_set_column(worlds[w], "position", ids, COUNT_OF(ids), &away->x, &last_error));
        if (w == 1)
            SUCCEEDS(prill_world_contacts(worlds[w], &contacts, &count, &last_error));
        SUCCEEDS(prill_world_set_column(worlds[w], "position", ids, COUNT_OF(ids), &places->x, &last_error));
        run(worlds[w], 3);
    }
    cr_expect_eq(stats_of(worlds[0]).state_hash, stats_of(worlds[1]).state_hash);
}

UNDER_BOTH_SOLVERS(live_corners, a_sphere_that_is_fixed_and_freed_in_one_call_keeps_its_speed) {
    def.gravity = zero3();
    prill_world *world = make_wall_world(def, 0.5, 0);
    add_sphere(world, SPHERE(.radius = 0.5, .velocity.x = 1));
    for (int steps = 0; steps < 2; steps++) { // only the second change is live
        SUCCEEDS(prill_world_set_column(world, "fixed", (uint32_t[]){1, 1}, 2, (double[]){1, 0}, &last_error));
        run(world, 1);
        cr_expect_eq(spheres_of(world)[0].velocity.x, 1);
    }
}

// In eight steps the sphere creeps by less than a double can add to 1, and in sixteen by more. A device holds that in
// its second float, and setting the position must clear it.
UNDER_BOTH_SOLVERS(live_corners, a_position_that_is_set_as_it_reads_gives_the_bits_of_an_upload) {
    def.gravity = zero3();
    uint64_t hashes[2];
    for (int uploads = 0; uploads < 2; uploads++) {
        prill_world *world = make_wall_world(def, 0.5, 0);
        add_sphere(world, SPHERE(.radius = 0.5, .position.x = 1, .velocity.x = 1e-17 / def.dt));
        run(world, 8);
        if (uploads)
            SUCCEEDS(world_edit(world, &last_error));
        SUCCEEDS(prill_world_set_column(world, "position", NULL, 1, (double[]){1, 0, 0}, &last_error));
        run(world, 8);
        hashes[uploads] = stats_of(world).state_hash;
    }
    cr_expect_eq(hashes[0], hashes[1]);
}

// Friction is at most a share of the normal force, so a contact that lets go remembers nothing. That must hold for a
// spin whose square is too small for a float, since an upload takes any history as a sign that the sphere bears a load.
BOTH(live_corners, a_rigid_contact_that_lets_go_keeps_no_friction_however_faint) {
    prill_world *world = make_world(def_with_solver(def, PRILL_SOLVER_IMPULSE), surface_with(0, 0.5, 0.1));
    add_floor(world);
    add_sphere(world, SPHERE(.radius = 0.5, .position.z = 0.5));
    run(world, 20);
    SUCCEEDS(prill_world_set_column(world, "spin", NULL, 1, (double[]){1e-22, 0, 0}, &last_error));
    SUCCEEDS(prill_world_set_gravity(world, make3(0, 0, 1), &last_error));
    run(world, 1);
    SUCCEEDS(world_refresh(world, &last_error));
    cr_expect_eq(world->model.history.count, 0);
}
