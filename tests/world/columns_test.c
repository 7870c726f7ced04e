// Reading and setting columns by name, and what the external force and torque do. Expected values are closed forms.
#include "geometry/box.h"
#include "prill/io.h"
#include "support/walls.h"

TestSuite(columns, .init = enter_scratch_folder, .fini = leave_scratch_folder);

#define GET(world, name, ids, count, values)                                                                           \
    SUCCEEDS(prill_world_get_column(world, name, ids, count, (double *)(values), &last_error))
#define SET_ONE(world, name, id, ...)                                                                                  \
    SUCCEEDS(prill_world_set_column(world, name, &(uint32_t){id}, 1, (double[]){__VA_ARGS__}, &last_error))

static prill_world *plain_world(prill_world_def def, double rolling_friction) {
    return make_world(def, springy(WALL_STIFFNESS, surface_with(0.2, 0.5, rolling_friction)));
}

// Their ids have gaps, and they fly apart from one another. The one with the id 30 leaves.
static prill_world *scattered_world(prill_world_def def) {
    def.gravity = zero3();
    def.domain = (prill_domain){.min = {1e6, 0, 0}, .max = {1e6 + 200, 0, 1}};
    def.domain.boundary[0][0] = def.domain.boundary[0][1] = PRILL_BOUNDARY_PERIODIC;
    def.domain.boundary[2][1] = PRILL_BOUNDARY_OPEN;
    prill_world *world = plain_world(def, 0);
    for (uint32_t k = 1; k <= 50; k++)
        add_sphere(world, SPHERE(.id = 3 * k, .radius = 0.5, .position.x = 1e6 + 3 * (37 * k % 50),
                                 .velocity = {0, k, k == 10 ? 5 : 0}));
    run_for(world, 0.4);
    return world;
}

UNDER_BOTH_SOLVERS(columns, are_read_for_all_spheres_or_for_ids_in_any_order) {
    prill_world *world = scattered_world(def);
    size_t count;
    SUCCEEDS(prill_world_count(world, &count, &last_error));
    cr_assert_eq(count, 49);
    double ids[49], masses[49];
    real3 positions[49], some[3];
    GET(world, "position", ((uint32_t[]){150, 6, 150}), 3, some);
    GET(world, "id", NULL, count, ids);
    GET(world, "mass", NULL, count, masses);
    GET(world, "position", NULL, count, positions);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t k = i + 1 + (i >= 9);
        cr_expect_eq(ids[i], 3 * k);
        EXPECT_NEAR(masses[i], 1, 1e-12);
        EXPECT_BELOW(distance3(positions[i], make3(1e6 + 3 * (37 * k % 50), 0.4 * k, 0)), 1e-5);
        cr_expect_eq(distance3(positions[i], spheres_of(world)[i].position), 0);
    }
    cr_expect(distance3(some[0], positions[48]) == 0 && distance3(some[1], positions[1]) == 0 &&
              distance3(some[2], positions[48]) == 0);
    EXPECT_NEAR(stats_of(world).removed_mass, 1, 1e-12);
}

UNDER_BOTH_SOLVERS(columns, each_reads_back_as_it_was_set_and_leaves_the_others) {
    prill_world *world = scattered_world(def);
    const prill_surface other = springy(WALL_STIFFNESS, prill_default_surface());
    SUCCEEDS(prill_world_add_material(world, "other", 1, &other, NULL, &last_error));
    for (size_t c = 0; prill_column_name(c); c++) {
        const char *name = prill_column_name(c);
        if (strcmp(name, "id") == 0 || strcmp(name, "clump") == 0)
            continue;
        const bool is_whole = strcmp(name, "material") == 0 || strcmp(name, "fixed") == 0;
        const double given[3] = {is_whole ? 1 : strcmp(name, "position") ? 0.7 : 1e6 + 170.3, -0.3, 0.1};
        const size_t width = prill_column_width(name);
        double before[3], after[6];
        GET(world, name, &(uint32_t){9}, 1, before);
        SUCCEEDS(prill_world_set_column(world, name, &(uint32_t){6}, 1, given, &last_error));
        GET(world, name, ((uint32_t[]){6, 9}), 2, after);
        for (size_t k = 0; k < width; k++) {
            EXPECT_NEAR(after[k], given[k], 1e-7);
            EXPECT_NEAR(after[width + k], before[k], 0);
        }
    }
    run(world, 2);
    const prill_sphere held = spheres_of(world)[1];
    cr_expect(held.fixed && held.material == 1 && held.radius == 0.7 && held.mass == 0.7);
    cr_expect(length3(held.velocity) == 0 && length3(held.spin) == 0);
    EXPECT_BELOW(distance3(held.position, make3(1e6 + 170.3, -0.3, 0.1)), 1e-9);
}

// The mass is 1 and the moment of inertia 0.1.
UNDER_BOTH_SOLVERS(columns, a_force_and_a_torque_act_until_they_are_set_again) {
    prill_world *world = scattered_world(def);
    SET_ONE(world, "external_force", 6, 0, 0, -3);
    SET_ONE(world, "external_torque", 6, 0.2, 0, 0);
    run_for(world, 0.4);
    SET_ONE(world, "external_force", 6, 0, 0, 0);
    run_for(world, 0.2);
    const prill_sphere *spheres = spheres_of(world);
    EXPECT_SHARE(spheres[1].velocity.z, -3 * 0.4, 1e-5);
    EXPECT_SHARE(spheres[1].position.z, -1.5 * 0.4 * 0.4 - 3 * 0.4 * 0.2, 1e-5);
    EXPECT_SHARE(spheres[1].spin.x, 2 * 0.6, 1e-4);
    cr_expect(spheres[2].velocity.z == 0 && spheres[2].spin.x == 0);
}

// On a floor, a force F through the centre gives 5 F / 7 m, and a torque T gives 5 T / 7 m r.
UNDER_BOTH_SOLVERS(columns, a_force_or_a_torque_rolls_a_ball_and_makes_no_energy) {
    prill_world *world = plain_world(def, 0);
    add_floor(world);
    add_sphere(world, SPHERE(.radius = 0.5, .position.z = 0.5));
    add_sphere(world, SPHERE(.radius = 0.5, .position = {0, 3, 0.5}));
    run_for(world, 0.4);
    SET_ONE(world, "external_force", 1, 0.2, 0, -2);
    SET_ONE(world, "external_torque", 2, 0, 0.1, 0);
    run_for(world, 4);
    EXPECT_SHARE(spheres_of(world)[0].velocity.x, 5.0 / 7 * 0.2 * 4, 0.005);
    EXPECT_SHARE(spheres_of(world)[1].velocity.x, 5.0 / 7 * 0.1 / 0.5 * 4, 0.005);
    EXPECT_SHARE(force_on_wall(world, 0).z, -4, 0.005);
    EXPECT_BELOW(stats_of(world).energy_made, 1e-3 * total_energy(world));
}

// Rolling friction can bear a torque of 0.1 times the radius times the weight.
UNDER_BOTH_SOLVERS(columns, a_torque_that_rolling_friction_can_bear_moves_nothing) {
    prill_world *world = plain_world(def, 0.1);
    add_floor(world);
    add_sphere(world, SPHERE(.radius = 0.5, .position.z = 0.5));
    run_for(world, 1);
    SET_ONE(world, "external_torque", 1, 0, 0.02, 0);
    run_for(world, 8);
    EXPECT_BELOW(length3(spheres_of(world)->velocity), 1e-5);
}

// With no gravity, and at rest, nothing else sets a time scale.
BOTH(columns, an_external_force_counts_as_an_acceleration_for_dt) {
    prill_world *pushed = plain_world(def, 0), *falling = plain_world(def, 0);
    add_sphere(pushed, SPHERE(.radius = 0.5, .mass = 4));
    add_sphere(falling, SPHERE(.radius = 0.5, .mass = 4, .acceleration.x = 2));
    SET_ONE(pushed, "external_force", 1, 8, 0, 0);
    cr_expect_eq(stats_of(pushed).dt, stats_of(falling).dt);
}

// Two spheres 1.2 apart on a floor swell to a radius of 0.7, and a third is put between two others that are far apart.
UNDER_BOTH_SOLVERS(columns, a_new_radius_or_position_finds_its_new_contacts) {
    prill_world *world = plain_world(def, 0);
    for (int k = 0; k < 5; k++)
        add_sphere(world, SPHERE(.radius = 0.5, .position.x = k < 2 ? 1.2 * k : 10 * k));
    run(world, 3);
    cr_expect_eq(stats_of(world).contacts, 0);
    SET_ONE(world, "radius", 1, 0.71);
    SET_ONE(world, "position", 5, 20.99, 0, spheres_of(world)[2].position.z);
    const prill_contact *contacts;
    size_t count;
    SUCCEEDS(prill_world_contacts(world, &contacts, &count, &last_error));
    cr_assert_eq(count, 2);
    cr_expect(contacts[0].second == 2 && contacts[1].first == 3 && contacts[1].second == 5);
    EXPECT_NEAR(contacts[0].overlap, 0.01, 1e-6);
    EXPECT_NEAR(contacts[1].overlap, 0.01, 1e-6);
}

Test(columns, what_is_refused_changes_nothing, .fini = destroy_worlds) {
    static const struct {
        const char *name;
        double second[3];
        const char *reason;
    } cases[] = {{"colour", {1}, "no column \"colour\""},
                 {"id", {5}, "its id cannot be set"},
                 {"radius", {0}, "sphere 2: its radius must be positive"},
                 {"radius", {3}, "less than two diameters"},
                 {"mass", {-1}, "must be positive"},
                 {"material", {1}, "the index of one"},
                 {"fixed", {0.5}, "1 or 0"},
                 {"velocity", {NAN}, "must be finite"},
                 {"external_force", {0, 0, 1}, "z = 0"},
                 {"external_torque", {1, 0, 0}, "about z"}};
    prill_world_def def = def_for(PRILL_BACKEND_REFERENCE);
    def.dt = def.dimensions = 2;
    def.domain = box_of(make3(9, 9, 0), PRILL_BOUNDARY_PERIODIC);
    prill_world *world = plain_world(def, 0);
    add_sphere(world, SPHERE(.radius = 0.5));
    add_sphere(world, SPHERE(.radius = 0.5, .position.x = 3));
    const uint64_t hash = stats_of(world).state_hash;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const size_t width = prill_column_width(cases[i].name);
        double values[6] = {strcmp(cases[i].name, "material") != 0 && width == 1};
        memcpy(values + width, cases[i].second, width * sizeof *values);
        expect_bad_input(prill_world_set_column(world, cases[i].name, NULL, 2, values, &last_error), cases[i].reason);
    }
    double values[3];
    expect_bad_input(prill_world_get_column(world, "mass", NULL, 3, values, &last_error), "has 2 spheres");
    expect_bad_input(prill_world_get_column(world, "mass", &(uint32_t){7}, 1, values, &last_error), "no sphere 7");
    cr_expect_eq(stats_of(world).state_hash, hash);
}

// The file holds one sphere of mass 1 at rest, with a force of 3 along x and a torque of 0.2 about y.
BOTH(columns, a_checkpoint_of_version_2_resumes_with_its_columns) {
    prill_world *world;
    const prill_load_def saved = {sizeof saved, PRILL_SOURCE_DIR "/tests/data/version-2.h5", .world = &def};
    SUCCEEDS(prill_world_load(&saved, &world, NULL, &last_error));
    run_for(world, 1);
    EXPECT_SHARE(spheres_of(world)->velocity.x, 3, 1e-6);
    EXPECT_SHARE(spheres_of(world)->spin.y, 2, 1e-5);
    prill_world_destroy(world);
}
