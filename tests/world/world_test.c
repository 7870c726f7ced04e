// The C interface: changing a world between steps, and what it refuses.
#include "support/worlds.h"

BOTH(world, velocities_gravity_and_spheres_change_between_steps) {
    def.dt = 0.25;
    prill_world *world = make_world(def, surface_with(1, 0, 0));
    add_sphere(world, SPHERE(.id = 9, .radius = 0.5, .velocity.x = 1));
    run(world, 4);
    SUCCEEDS(prill_world_set_velocities(world, (uint32_t[]){9}, (prill_vec3[]){{0, 2, 0}}, 1, &last_error));
    SUCCEEDS(prill_world_set_gravity(world, make3(0, 0, -6), &last_error));
    add_sphere(world, SPHERE(.id = 4, .radius = 2, .position.x = 50));
    add_sphere(world, SPHERE(.radius = 1, .position.x = -50, .velocity.x = 1, .fixed = true));
    run(world, 4);
    const prill_sphere *spheres = spheres_of(world);
    cr_expect(spheres[0].id == 4 && spheres[1].id == 9 && spheres[2].id == 10);
    EXPECT_BELOW(length3(subtract3(spheres[0].position, make3(50, 0, -3))), 1e-6);
    EXPECT_BELOW(length3(subtract3(spheres[1].position, make3(1, 2, -3))), 1e-6);
    EXPECT_BELOW(length3(subtract3(spheres[2].position, make3(-50, 0, 0))), 1e-12);
}

BOTH(world, statistics_are_those_of_the_spheres) {
    def.dt = 0.01;
    prill_world *world = make_world(def, surface_with(1, 0, 0));
    add_sphere(world, SPHERE(.radius = 1, .mass = 5, .velocity = {1, 2, 2}, .spin.z = 3));
    add_sphere(world, SPHERE(.radius = 0.5, .position.x = 1.25));
    add_sphere(world, SPHERE(.radius = 2, .position.x = -2.75));
    const prill_stats stats = stats_of(world);
    EXPECT_SHARE(stats.kinetic_energy, 22.5, 1e-12);
    EXPECT_SHARE(stats.rotational_energy, 9, 1e-12);
    EXPECT_SHARE(stats.momentum.y, 10, 1e-12);
    EXPECT_SHARE(stats.max_overlap, 0.25, 1e-6);
    EXPECT_SHARE(stats.mean_overlap, (0.25 + 0.125) / 2, 1e-6);
    cr_expect(stats.contacts == 2 && isnan(stats.pressure));
}

BOTH(world, a_wall_feels_an_impact) {
    def.dt = 0.5;
    prill_world *world = make_world(def, surface_with(0.5, 0, 0));
    add_floor(world);
    add_sphere(world, SPHERE(.radius = 0.5, .mass = 3, .position.z = 2, .velocity.z = -2));
    run(world, 2);
    EXPECT_SHARE(force_on_wall(world, 0).z, -3 * 2 * 1.5 / 0.5, 1e-6);
    run(world, 1);
    cr_expect_eq(force_on_wall(world, 0).z, 0);
}

Test(world, bad_spheres_are_refused_and_none_is_added, .fini = destroy_worlds) {
    prill_world *world = make_world(def_for(PRILL_BACKEND_REFERENCE), surface_with(1, 0, 0));
    add_sphere(world, SPHERE(.id = 5, .radius = 1));
    const prill_sphere bad[] = {{.radius = 0},
                                {.radius = 1, .position.y = NAN},
                                {.radius = 1, .mass = -1},
                                {.radius = 1, .id = 5},
                                {.radius = 1, .material = 1}};
    const char *reasons[] = {"radius", "position", "mass", "the id 5", "no material 1"};
    for (size_t k = 0; k < COUNT_OF(bad); k++)
        expect_bad_input(prill_world_add_spheres(world, (prill_sphere[]){{.radius = 1}, bad[k]}, 2, &last_error),
                         reasons[k]);
    prill_survey survey = {.size = sizeof survey};
    SUCCEEDS(prill_world_survey(world, &survey, &last_error));
    cr_expect(survey.spheres == 1 && survey.advised_dt == 0);
    expect_bad_input(prill_world_step(world, 1, &last_error), "give dt");
    expect_bad_input(prill_world_set_velocities(world, (uint32_t[]){6}, (prill_vec3[]){{0}}, 1, &last_error),
                     "no sphere 6");
}

Test(world, an_early_survey_hides_no_later_warning, .fini = destroy_worlds) {
    prill_world_def def = def_for(PRILL_BACKEND_REFERENCE);
    def.dt = 0.01;
    prill_world *world = make_world(def, surface_with(1, 0, 0));
    add_floor(world);
    prill_survey survey = {.size = sizeof survey};
    SUCCEEDS(prill_world_survey(world, &survey, &last_error));
    add_sphere(world, SPHERE(.radius = 0.5, .position.z = -1));
    SUCCEEDS(prill_world_survey(world, &survey, &last_error));
    run(world, 1);
    cr_assert(prill_world_warning(world, 1) && !prill_world_warning(world, 2));
    expect_text(prill_world_warning(world, 0), "1 sphere starts behind the wall");
    expect_text(prill_world_warning(world, 1), "worst overlap of the run is 150.0%");
}

Test(world, a_shorter_struct_from_an_older_program_works, .fini = destroy_worlds) {
    prill_world_def def = def_for(PRILL_BACKEND_REFERENCE);
    def.dt = 0.5;
    def.lanes = 3; // past its end, so not read
    def.size = offsetof(prill_world_def, lanes);
    prill_world *world = make_world(def, surface_with(1, 0, 0));
    run(world, 3);
    prill_stats stats = {.size = offsetof(prill_stats, dt), .dt = -1};
    SUCCEEDS(prill_world_stats(world, &stats, &last_error));
    cr_expect(stats.time == 1.5 && stats.dt == -1);
}

// Between rounds the spheres move, and some are removed, so an index that was kept would mislead.
Test(world, many_fills_of_one_region_avoid_spheres_that_have_moved, .fini = destroy_worlds) {
    prill_world_def def = def_for(PRILL_BACKEND_REFERENCE);
    def.dt = 0.05;
    def.domain = box_of(make3(14, 14, 14), PRILL_BOUNDARY_PERIODIC);
    prill_world *world = make_world(def, surface_with(1, 0, 0));
    for (uint32_t round = 0; round < 4; round++) {
        for (int k = 0; k < 40; k++) {
            const real3 low = make3(k % 4 * 3, k / 4 % 4 * 3, floor(k / 16.0) * 4);
            fill_box(world, low, add3(low, make3(4, 4, 6)), 8, (range){0.3, 0.4}, 1);
        }
        cr_expect_lt(stats_of(world).max_overlap, 1e-6);
        if (round % 2)
            SUCCEEDS(prill_world_remove_spheres(world, (const uint32_t[]){round, round + 4}, 2, &last_error));
        else
            run(world, 30);
    }
}
