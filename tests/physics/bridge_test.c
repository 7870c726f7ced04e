// Liquid bridges, beyond the cases of `prill validate`. The solver is the impulse solver unless a test says otherwise.
#include "support/scenes.h"
#include "world/world.h"

TestSuite(bridge, .init = enter_scratch_folder, .fini = leave_scenes);

// Between spheres with a diameter of 1, a bridge pulls with 1 at touch, and breaks at a gap of 0.2.
static const double TENSION = 1 / M_PI, VOLUME = 0.008;

static double pull_across(double gap) {
    const double scaled = gap * sqrt(0.5 / VOLUME);
    return 1 / (1 + 1.05 * scaled + 2.5 * scaled * scaled);
}

static prill_world *wet_world(prill_world_def def, double restitution, double friction) {
    def.cohesion = PRILL_COHESION_LIQUID;
    return make_world(def, wetted(TENSION, VOLUME, surface_with(restitution, friction, 0)));
}

static void set_column(prill_world *world, const char *name, uint32_t id, const double *values) {
    SUCCEEDS(prill_world_set_column(world, name, &id, 1, values, &last_error));
}

static const prill_contact_force *forces_in(prill_world *world, size_t expected_count) {
    const prill_contact_force *forces;
    size_t count;
    SUCCEEDS(prill_world_contact_forces(world, &forces, &count, &last_error));
    cr_assert_eq(count, expected_count);
    return forces;
}

static prill_world *hanging_chain(prill_world_def def, double weight) {
    def.gravity.z = -weight;
    prill_world *world = wet_world(def, 0.5, 0.5);
    add_plane(world, zero3(), make3(0, 0, -1));
    for (int k = 0; k < 4; k++)
        add_sphere(world, SPHERE(.radius = 0.5, .position.z = -0.5 - k));
    run(world, 600);
    return world;
}

// The ceiling pulls twice as hard as a sphere does, so the first link is the weakest. It bears three.
BOTH(bridge, a_chain_hangs_from_a_ceiling_until_its_weight_is_more_than_the_pull) {
    prill_world *world = hanging_chain(def, 0.25);
    EXPECT_SHARE(force_on_wall(world, 0).z, -4 * 0.25, 1e-3);
    const prill_contact_force *links = forces_in(world, 3);
    for (int k = 0; k < 3; k++)
        EXPECT_SHARE(dot3(links[k].force, links[k].normal), (k - 3) * 0.25, 1e-3);
    const prill_sphere *broken = spheres_of(hanging_chain(def, 0.35));
    EXPECT_NEAR(broken[0].position.z, -0.5, 0.01);
    EXPECT_BELOW(broken[1].position.z, -10);
    EXPECT_NEAR(broken[1].position.z - broken[3].position.z, 2, 0.01);
}

// The middle sphere strikes both of the others in one step, and ends it 0.03 from the first.
BOTH(bridge, each_impact_of_a_step_leaves_one) {
    def.dt = 0.01;
    prill_world *world = wet_world(def, 1, 0);
    add_sphere(world, SPHERE(.radius = 0.5, .position.x = -1.01, .velocity.x = 10));
    add_sphere(world, SPHERE(.radius = 0.5));
    add_sphere(world, SPHERE(.radius = 0.5, .position.x = 1.03));
    run(world, 2);
    const prill_contact_force *bridges = forces_in(world, 2);
    EXPECT_SHARE(bridges[0].force.x, pull_across(0.03), 0.01);
    EXPECT_SHARE(bridges[1].force.x, pull_across(0.11), 0.1);
}

BOTH(bridge, a_sphere_that_is_freed_is_pulled_as_it_pulls) {
    def.dt = 0.01;
    prill_world *world = wet_world(def, 0.5, 0.5);
    add_sphere(world, SPHERE(.radius = 0.5, .fixed = true));
    add_sphere(world, SPHERE(.radius = 0.5, .position.x = 1, .velocity.x = 0.4));
    run(world, 20);
    const double momentum = stats_of(world).momentum.x;
    set_column(world, "fixed", 1, (double[]){0});
    run(world, 20);
    EXPECT_NEAR(stats_of(world).momentum.x, momentum, 1e-6);
    EXPECT_BELOW(0.02, spheres_of(world)[0].velocity.x);
}

BOTH(bridge, a_dry_material_is_not_held_and_drying_lets_go) {
    def.gravity.z = -0.1;
    prill_world *world = wet_world(def, 0.5, 0.5);
    const prill_surface dry = wetted(0, 0, surface_with(0.5, 0.5, 0));
    SUCCEEDS(prill_world_add_material(world, "dry", 1, &dry, NULL, &last_error));
    add_plane(world, zero3(), make3(0, 0, -1));
    add_sphere(world, SPHERE(.radius = 0.5, .position.z = -0.5));
    add_sphere(world, SPHERE(.radius = 0.5, .position = {3, 0, -0.5}, .material = 1));
    run(world, 100);
    const double gained = -0.1 * 100 * world->model.dt;
    EXPECT_NEAR(spheres_of(world)[0].velocity.z, 0, 1e-3);
    EXPECT_SHARE(spheres_of(world)[1].velocity.z, gained, 1e-5);
    set_column(world, "material", 1, (double[]){1});
    run(world, 100);
    EXPECT_SHARE(spheres_of(world)[0].velocity.z, gained, 1e-3);
}

// Heavy spheres in a periodic ring touch two by two, and are then spread evenly, so that every other gap has a bridge.
BOTH(bridge, tension_is_in_the_stress) {
    def.dt = 0.01;
    def.domain = box_of(make3(4.4, 4, 4), PRILL_BOUNDARY_PERIODIC);
    prill_world *world = wet_world(def, 0.5, 0.5);
    prill_probe_def whole = prill_default_probe_def();
    whole.max = def.domain.max;
    SUCCEEDS(prill_world_add_probe(world, &whole, &last_error));
    for (int k = 0; k < 4; k++)
        add_sphere(world, SPHERE(.radius = 0.5, .mass = 1e6, .position = {0.2 + 1.1 * k - 0.1 * (k % 2), 2, 2}));
    run(world, 1);
    for (uint32_t k = 0; k < 4; k++)
        set_column(world, "position", k + 1, (double[]){0.2 + 1.1 * k, 2, 2});
    run(world, 999);
    const double stress = -2 * 1.1 * pull_across(0.1) / (4.4 * 4 * 4);
    prill_probe_reading box = {.size = sizeof box};
    SUCCEEDS(prill_world_read_probe(world, 0, &box, &last_error));
    EXPECT_SHARE(box.stress[0], stress, 1e-3);
    EXPECT_SHARE(stats_of(world).pressure, stress / 3, 3e-3);
}

// Heavy spheres touch a plane, a mesh and each other, and are then moved 0.1 away. Sphere 5 is as near the plane and
// sphere 1, but has touched neither.
static prill_world *stretched_world(prill_world_def def) {
    const prill_triangle tile = {{{2, -1, 2}, {4, -1, 2}, {3, 1, 2}}};
    const real3 places[] = {{0, 0, 0.499}, {3, 0, 2.499}, {6, 0, 3.999}, {6, 0, 3}, {-1.1, 0, 0.6}};
    def.cohesion = PRILL_COHESION_LIQUID;
    def.dt = 0.01;
    prill_world *world = make_world(def, wetted(TENSION, VOLUME, springy(1e3, surface_with(0.5, 0.5, 0))));
    prill_wall_def tiled = prill_default_wall_def();
    tiled.shape = PRILL_SHAPE_MESH;
    tiled.triangles = &tile;
    tiled.triangle_count = 1;
    add_plane(world, zero3(), make3(0, 0, 1));
    SUCCEEDS(prill_world_add_wall(world, &tiled, &last_error));
    for (size_t k = 0; k < COUNT_OF(places); k++)
        add_sphere(world, SPHERE(.radius = 0.5, .mass = 1e6, .position = places[k]));
    run(world, 1);
    for (uint32_t k = 0; k < 4; k++) // the fourth may have been pushed out of its overlap
        set_column(world, "position", k + 1, (double[]){places[k].x, 0, places[k].z + (k < 3 ? 0.101 : 0)});
    run(world, 2);
    return world;
}

// On a wall, R is twice as great.
static void expect_stretched(prill_world *world) {
    run(world, 20);
    EXPECT_SHARE(forces_in(world, 1)->force.z, -pull_across(0.1), 1e-3);
    for (uint32_t k = 0; k < 2; k++)
        EXPECT_SHARE(force_on_wall(world, k).z, 2 * pull_across(0.1 * M_SQRT2), 1e-3);
}

BOTH(bridge, a_checkpoint_keeps_the_stretched_ones_and_adds_none_under_either_solver) {
    const prill_solver solvers[] = {PRILL_SOLVER_IMPULSE, PRILL_SOLVER_FORCE};
    for (size_t k = 0; k < COUNT_OF(solvers); k++) {
        def.solver = solvers[k];
        prill_world *whole = stretched_world(def);
        SUCCEEDS(prill_world_write_checkpoint(whole, "stretched.h5", &last_error));
        prill_world *restarted = world_of_checkpoint(def, "stretched.h5");
        expect_stretched(whole);
        expect_stretched(restarted);
        expect_stretched(world_of_checkpoint(def_for(PRILL_BACKEND_REFERENCE), "stretched.h5"));
        cr_expect_eq(stats_of(restarted).state_hash, stats_of(whole).state_hash);
    }
}

// With no weight, only the bridges give the audit a scale, and only their work accounts for the energy that they free.
BOTH(bridge, a_cloud_gathers_and_keeps_its_momentum_in_whole_steps) {
    prill_world *world = wet_world(def, 0.5, 0.5);
    fill_box(world, zero3(), make3(6, 6, 6), 150, (range){0.3, 0.6}, 0.1);
    const prill_stats start = stats_of(world);
    for (int look = 0; look < 50; look++) {
        run(world, 10);
        cr_assert_eq(world->model.audit.halvings, 0);
    }
    const prill_stats end = stats_of(world);
    EXPECT_BELOW(length3(subtract3(end.momentum, start.momentum)), 1e-4);
    EXPECT_BELOW(end.energy_made, 0.01 * start.kinetic_energy);
    EXPECT_BELOW(total_energy(world), 0.7 * start.kinetic_energy);
    EXPECT_BELOW(80, (double)end.contacts);
}

static double temperature_of(prill_world *world, uint32_t id) {
    double temperature;
    SUCCEEDS(prill_world_get_column(world, "temperature", &id, 1, &temperature, &last_error));
    return temperature;
}

// From how sphere `id` warms in the next step, beside something that is at 1.
static double conductance_in_step(prill_world *world, uint32_t id, double capacity) {
    set_column(world, "temperature", id, (double[]){0});
    run(world, 1);
    return temperature_of(world, id) * capacity / world->model.dt;
}

// With no weight, the contacts carry nothing in all. Sphere 1 is on a plane, 2 on a mesh, and 3 on the fixed sphere 4.
BOTH(bridge, heat_passes_by_the_force_between_the_solids_and_not_across_a_gap) {
    const double capacity = 100, modulus = 1e3 / 2 / (1 - 0.3 * 0.3);
    const prill_triangle tile = {{{2, -1, 2}, {4, -1, 2}, {3, 1, 2}}};
    const real3 places[] = {{0, 0, 0.5}, {3, 0, 2.5}, {6, 0, 4}, {6, 0, 3}};
    prill_surface own = wetted(TENSION, VOLUME, springy(1e3, surface_with(0.5, 0.5, 0)));
    own.conductivity = 1;
    own.heat_capacity = capacity;
    def.cohesion = PRILL_COHESION_LIQUID;
    def.dt = 0.01;
    prill_world *world = make_world(def, own);
    prill_wall_def hot = prill_default_wall_def();
    hot.has_temperature = true;
    hot.temperature = 1;
    SUCCEEDS(prill_world_add_wall(world, &hot, &last_error));
    hot.shape = PRILL_SHAPE_MESH;
    hot.triangles = &tile;
    hot.triangle_count = 1;
    SUCCEEDS(prill_world_add_wall(world, &hot, &last_error));
    for (int k = 0; k < 4; k++)
        add_sphere(world, SPHERE(.radius = 0.5, .mass = 1, .position = places[k], .fixed = k == 3));
    SUCCEEDS(prill_world_set_column(world, "temperature", NULL, 4, (double[]){1, 1, 1, 1}, &last_error));
    run(world, 300);
    for (uint32_t id = 1; id <= 3; id++) {
        const double pull = id < 3 ? 2 : 1, reduced_radius = id < 3 ? 0.5 : 0.25;
        EXPECT_SHARE(conductance_in_step(world, id, capacity), 2 * cbrt(0.75 * pull * reduced_radius / modulus), 1e-3);
        set_column(world, "position", id, (double[]){places[id - 1].x, 0, places[id - 1].z + 0.02});
        cr_expect_eq(conductance_in_step(world, id, capacity), 0);
        EXPECT_BELOW(spheres_of(world)[id - 1].velocity.z, -0.5 * pull * def.dt); // the bridge is still there
    }
}
