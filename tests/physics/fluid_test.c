// Drag and buoyancy, beyond the cases of `prill validate`. One material and Hooke's law keep these to one build.
#include "support/drawn_scenes.h"
#include "support/loaded.h"
#include "support/soft.h"
#include "world/world.h"

#define FLUID(...) ((prill_fluid){sizeof(prill_fluid), __VA_ARGS__})

static prill_world *world_in(prill_world_def def, prill_fluid fluid, double stiffness) {
    def.law = PRILL_LAW_HOOKE;
    prill_world *world = make_world(def, springy(stiffness, surface_with(0.5, 0.5, 0)));
    SUCCEEDS(prill_world_set_fluid(world, &fluid, &last_error));
    return world;
}

// As textbooks have it, by the drag coefficient.
static real3 true_acceleration(prill_fluid fluid, real3 gravity, const prill_sphere *sphere, real3 velocity) {
    const real3 slip = subtract3(velocity, fluid.velocity);
    const double d = 2 * sphere->radius, speed = length3(slip), reynolds = fluid.density * speed * d / fluid.viscosity;
    const double coefficient =
        fluid.drag == PRILL_DRAG_STOKES ? 24 / reynolds : fmax(0.44, 24 / reynolds * (1 + 0.15 * pow(reynolds, 0.687)));
    return add_scaled3(scale3(gravity, 1 - fluid.density * M_PI / 6 * d * d * d / sphere->mass), slip,
                       -M_PI / 8 * coefficient * fluid.density * d * d * speed / sphere->mass);
}

// By the midpoint rule, in steps far shorter than the engine's.
static real3 true_velocity(prill_fluid fluid, real3 gravity, const prill_sphere *sphere, double time) {
    enum { STEPS = 20000 };
    real3 velocity = sphere->velocity;
    for (int step = 0; step < STEPS; step++) {
        const real3 halfway =
            add_scaled3(velocity, true_acceleration(fluid, gravity, sphere, velocity), time / STEPS / 2);
        velocity = add_scaled3(velocity, true_acceleration(fluid, gravity, sphere, halfway), time / STEPS);
    }
    return velocity;
}

// From dust in oil to gravel in air, heavier or lighter than the fluid, and thrown across its flow.
static void check_flight(prill_world_def def, unsigned short state[3]) {
    const double radius = log_uniform(state, 1e-6, 1e-2), speed = log_uniform(state, 1e-3, 10);
    prill_fluid fluid = FLUID(.density = log_uniform(state, 1, 1e3), .viscosity = log_uniform(state, 1e-5, 1e-1),
                              .velocity = uniform3(state, -speed, speed), .drag = uniform(state, 0, 1) < 0.25);
    prill_sphere sphere = {.radius = radius,
                           .mass = log_uniform(state, 200, 8000) * sphere_volume(radius),
                           .velocity = uniform3(state, -speed, speed)};
    def.gravity = uniform3(state, -10, 10);
    def.dimensions = uniform(state, 0, 1) < 0.25 ? 2 : 3;
    if (def.dimensions == 2)
        def.gravity.z = fluid.velocity.z = sphere.velocity.z = 0;
    const double slip = length3(subtract3(sphere.velocity, fluid.velocity));
    const double response = slip / (length3(true_acceleration(fluid, zero3(), &sphere, sphere.velocity)) +
                                    length3(true_acceleration(fluid, def.gravity, &sphere, sphere.velocity)));
    def.dt = least(response / 200, radius / speed);
    prill_world *world = world_in(def, fluid, 1);
    add_sphere(world, sphere);
    run(world, 200);
    const real3 expected = true_velocity(fluid, def.gravity, &sphere, 200 * def.dt);
    EXPECT_NEAR(length3(subtract3(spheres_of(world)->velocity, expected)), 0,
                1e-3 * length3(subtract3(expected, sphere.velocity)));
    destroy_worlds();
}

BOTH(fluid, random_flights_follow_the_equation_of_motion) {
    unsigned short state[3] = {19};
    for (def.solver = PRILL_SOLVER_IMPULSE; def.solver <= PRILL_SOLVER_FORCE; def.solver++)
        for (int flight = 0; flight < (is_long_run() ? 200 : 8); flight++)
            check_flight(def, state);
}

// Spheres of diameter and mass 1 lie in a column between two walls, on the one that their net weight points to.
static prill_world *bed_in(prill_world_def def, prill_fluid fluid) {
    def.dt = def.solver == PRILL_SOLVER_FORCE ? 0.004 : 0.03;
    def.domain = box_of(make3(3, 3, 5), PRILL_BOUNDARY_PERIODIC);
    def.domain.boundary[2][0] = def.domain.boundary[2][1] = PRILL_BOUNDARY_WALL;
    prill_world *world = world_in(def, fluid, 5000);
    for (int k = 0; k < 4; k++)
        add_sphere(world, SPHERE(.radius = 0.5, .position = {1, 1, 1 + k}));
    return world;
}

// The response time is about a step of the impulse solver. Were the contacts left out of the exponential, the walls
// would bear only 63% of these loads.
BOTH(fluid, a_bed_rests_with_its_buoyant_weight_or_with_the_flows_drag) {
    const double viscosity = 3.5, drag = 3 * M_PI * viscosity;
    const struct {
        double density, flow, load; // the density is in the spheres', and the load on each is upwards
    } cases[] = {{0.25, 0, -0.75}, {2, 0, 1}, {1, -0.04, -0.04 * drag}};
    def.gravity.z = -1;
    for (def.solver = PRILL_SOLVER_IMPULSE; def.solver <= PRILL_SOLVER_FORCE; def.solver++) {
        for (size_t k = 0; k < COUNT_OF(cases); k++) {
            prill_world *world =
                bed_in(def, FLUID(.density = cases[k].density * UNIT_MASS_DENSITY, .viscosity = viscosity,
                                  .velocity.z = cases[k].flow, .drag = PRILL_DRAG_STOKES));
            run(world, (uint64_t)(40 / world->model.dt));
            EXPECT_SHARE(force_on_wall(world, cases[k].load > 0).z, 4 * cases[k].load, 1e-3);
            const prill_stats stats = stats_of(world);
            EXPECT_BELOW(sqrt(stats.kinetic_energy), 1e-3 * fabs(cases[k].load) / drag);
            double heights = 0;
            for (size_t i = 0; i < 4; i++)
                heights += spheres_of(world)[i].position.z;
            EXPECT_NEAR(stats.potential_energy, (1 - cases[k].density) * heights, 1e-5 * heights);
        }
    }
}

// The lists must reach as far as buoyancy can take a sphere, which here is 99 times as far as gravity could.
BOTH(fluid, light_spheres_rise_without_passing_into_each_other) {
    def.gravity.z = -1;
    def.domain = box_of(make3(6, 6, 12), PRILL_BOUNDARY_WALL);
    prill_world *world = world_in(def, FLUID(.density = 100 * UNIT_MASS_DENSITY, .viscosity = 0.1), 1);
    fill_box(world, zero3(), make3(6, 6, 6), 100, (range){0.4, 0.6}, 0);
    double dt;
    SUCCEEDS(prill_world_start(world, &dt, &last_error));
    EXPECT_BELOW(99 * dt * dt / 2, 0.8 / 2000);
    run(world, (uint64_t)(9 / dt));
    for (size_t i = 0; i < 100; i++)
        EXPECT_BELOW(7, spheres_of(world)[i].position.z);
    EXPECT_BELOW(stats_of(world).worst_overlap, 0.05);
}

static uint64_t hash_after_changes(prill_world_def def, bool reloads) {
    def.gravity.z = -1;
    def.dt = def.solver == PRILL_SOLVER_FORCE ? 0.004 : 0.03;
    def.domain = box_of(make3(5, 5, 5), PRILL_BOUNDARY_WALL);
    const prill_fluid fluids[] = {FLUID(.density = 0.5, .viscosity = 0.1), FLUID(.density = 4, .velocity.x = 1)};
    prill_world *world = world_in(def, fluids[0], 2000);
    fill_box(world, zero3(), make3(5, 5, 3), 80, (range){0.35, 0.55}, 1);
    for (size_t round = 0; round < 9; round++) {
        run(world, 25);
        if (reloads)
            SUCCEEDS(world_edit(world, &last_error));
        SUCCEEDS(prill_world_set_fluid(world, round % 3 == 2 ? NULL : &fluids[round % 3], &last_error));
    }
    cr_expect(!reloads || world->model.history.count > 0);
    return stats_of(world).state_hash;
}

Test(fluid, a_change_on_the_device_gives_the_bits_of_a_new_upload, .fini = destroy_worlds) {
    prill_world_def def = def_for(PRILL_BACKEND_OPENCL);
    for (def.solver = PRILL_SOLVER_IMPULSE; def.solver <= PRILL_SOLVER_FORCE; def.solver++)
        cr_expect_eq(hash_after_changes(def, false), hash_after_changes(def, true));
}

static double advised_for(const char *fluid, const char *radius) {
    const char *text = formatted("gravity: [0, 0, -9.81]\nmaterials: {glass: {density: 2500}}\n%s\n"
                                 "walls: [{plane: {point: [0, 0, 0], normal: [0, 0, 1]}}]\n"
                                 "spheres: [{position: [0, 0, 1], radius: %s}]\n",
                                 fluid, radius);
    prill_survey survey = {.size = sizeof survey};
    SUCCEEDS(prill_world_survey(load((scene_request){.source = "scene", .text = text}).contents.world, &survey,
                                &last_error));
    return survey.advised_dt;
}

Test(fluid, the_automatic_step_follows_the_final_speed_the_flow_and_the_response_time) {
    const char *water = "fluid: {density: 1000, viscosity: 1e-3, drag: stokes}";
    EXPECT_SHARE(advised_for("", "25e-6"), 50e-6 / 3 / sqrt(2 * 9.81), 1e-9);
    EXPECT_SHARE(advised_for(water, "25e-6"), 0.03 * sqrt(50e-6 / (0.6 * 9.81)), 1e-9);
    EXPECT_SHARE(advised_for(water, "1e-6"), 2500 * 2e-6 * 2e-6 / 18e-3, 1e-9);
    EXPECT_SHARE(advised_for("fluid: {density: 0, viscosity: 1.8e-5, velocity: [5, 0, 0]}", "25e-6"),
                 50e-6 / 3 / (5 + 2500 * 50e-6 * 50e-6 * 9.81 / (18 * 1.8e-5)), 1e-9);
}

#define BALL "spheres: [{position: [0, 0, 0], radius: 0.5, mass: 1}]\n"
#define SCENE(given) ((scene_request){.source = "s.yaml", .text = BALL given})
#define SHEARED "domain: {min: [0, 0, 0], max: [9, 9, 9], boundary: periodic, deform: {xz: {rate: 1}}}\n"

Test(fluid, what_is_missing_or_not_built_is_refused_with_its_line) {
    expect_refused(SCENE("fluid: {density: 1.2}"), "s.yaml:2: fluid needs \"viscosity\"");
    expect_refused(SCENE("fluid: {viscosity: 1}"), "s.yaml:2: fluid needs \"density\"");
    expect_refused(SCENE("fluid:\n  density: 1\n  viscosity: -1"), "s.yaml:4: viscosity must be");
    expect_refused(SCENE("fluid: {density: 1, viscosity: 1, drag: newton}"), "schiller-naumann or stokes");
    expect_refused(SCENE("dimensions: 2\nfluid: {density: 1, viscosity: 1, velocity: [0, 0, 1]}"),
                   "s.yaml:3: in two dimensions a fluid's velocity");
    expect_refused(SCENE(SHEARED "fluid: {density: 1, viscosity: 1}"), "s.yaml:3: a fluid in a domain that deforms");
    expect_refused(SCENE("dt: 1\nstages: [{duration: 1, set: {fluid.velocity: [1, 0, 0]}}]"),
                   "s.yaml:3: a fluid needs a density");
    expect_refused(SCENE("dt: 1\nfluid: {density: 1, viscosity: 1}\n"
                         "domain: {min: [0, 0, 0], max: [9, 9, 9], boundary: periodic}\n"
                         "stages: [{duration: 1, set: {domain.deform.xz.rate: 1}}]"),
                   "s.yaml:3: a fluid in a domain that deforms");
    const loaded idle = load(SCENE("fluid: {density: 1, viscosity: 0, drag: stokes, velocity: [1, 0, 0]}"));
    expect_note(&idle, "s.yaml:2: velocity has no effect");
    const prill_fluid blank = prill_default_fluid();
    expect_bad_input(prill_world_set_fluid(idle.contents.world, &blank, &last_error), "a fluid needs a density");
}

// In a flow that grows as a t, a sphere of response time 1 has the velocity a (t - 1 + exp(-t)).
Test(fluid, a_stage_ramps_the_flow) {
    const loaded staged = load(SCENE("dt: 0.001\nfluid: {density: 0, viscosity: 0.1061032954}\n"
                                     "stages: [{duration: 2, ramp: 2, set: {fluid.velocity.0: 6}}]"));
    run(staged.contents.world, 2000);
    EXPECT_SHARE(spheres_of(staged.contents.world)->velocity.x, 3 * (1 + exp(-2)), 0.01);
}
