// Users' forces on single spheres. Each source is a program to compile, so one serves all these tests.
#include "prill/io.h"
#include "support/loaded.h"
#include "support/soft.h"
#include "world/running/self_test.h"
#include "world/world.h"

#define CENTRE 2048.0
#define STIFFNESS 4e-6

static void clean_up(void) {
    destroy_worlds();
    leave_scratch_folder();
}

// A trap along x, a drag that goes with the radius along y, and a thrust along z from the rest of the members.
static const char source[] =
    "float3 force(const prill_body sphere, const float time) {\n"
    "    return (float3)(-stiffness * (sphere.position.x - centre), -1e-4f * sphere.radius * sphere.velocity.y,\n"
    "                    sphere.mass * time * (sphere.spin.y + sphere.temperature + sphere.material));\n"
    "}\n";

static prill_vec3 twin(const prill_body *sphere, double time, void *context) {
    (void)context;
    return make3(-STIFFNESS * (sphere->position.x - CENTRE), -1e-4 * sphere->radius * sphere->velocity.y,
                 sphere->mass * time * (sphere->spin.y + sphere->temperature + sphere->material));
}

static prill_force_def test_force(void) {
    static const prill_rule_parameter parameters[] = {{"stiffness", STIFFNESS}, {"centre", CENTRE}};
    static const uint32_t second = 1;
    return (prill_force_def){sizeof(prill_force_def),
                             .source = source,
                             .parameters = parameters,
                             .parameter_count = COUNT_OF(parameters),
                             .function = twin,
                             .on = &second,
                             .on_count = 1};
}

static prill_world *world_of_two_materials(prill_world_def def, double stiffness) {
    const prill_surface surface = springy(stiffness, surface_with(0.5, 0.5, 0));
    def.law = PRILL_LAW_HOOKE;
    prill_world *world = make_world(def, surface);
    uint32_t index;
    SUCCEEDS(prill_world_add_material(world, "second", UNIT_MASS_DENSITY, &surface, &index, &last_error));
    return world;
}

static void add_test_force(prill_world *world) {
    const prill_force_def force = test_force();
    SUCCEEDS(prill_world_add_force(world, &force, &last_error));
}

// The spheres are so far from the origin that the world moves its own, and none of the device's units is 1.
BOTH(one_body, every_member_reaches_the_force_in_the_users_units) {
    const double temperature = 0.25, mass = 1e-6, radius = 0.01;
    def.dt = 0.001;
    for (def.solver = PRILL_SOLVER_IMPULSE; def.solver <= PRILL_SOLVER_FORCE; def.solver++) {
        prill_world *world = world_of_two_materials(def, 1e-3);
        add_test_force(world);
        add_sphere(world, SPHERE(.radius = radius, .mass = mass, .material = 1, .position.x = CENTRE + 1,
                                 .velocity.y = 2, .spin.y = 3));
        add_sphere(world, SPHERE(.radius = radius, .mass = mass, .position = {CENTRE + 1, -0.1, 0}));
        add_sphere(world, SPHERE(.radius = radius, .mass = mass, .material = 1, .position = {CENTRE + 1, -0.2, 0},
                                 .fixed = true));
        SUCCEEDS(prill_world_set_column(world, "temperature", &(uint32_t){1}, 1, &temperature, &last_error));
        run(world, 1000);
        cr_expect_neq(world->model.origin.x, 0);
        const prill_sphere *spheres = spheres_of(world);
        EXPECT_NEAR(spheres[0].position.x - CENTRE, cos(sqrt(STIFFNESS / mass)), 1e-4);
        EXPECT_SHARE(spheres[0].velocity.y, 2 * exp(-1e-4 * radius / mass), 1e-3);
        EXPECT_SHARE(spheres[0].velocity.z, (3 + temperature + 1) / 2, 1e-5);
        cr_expect_eq(length3(spheres[1].velocity) + length3(spheres[2].velocity), 0);
    }
}

static double advised_for(prill_world_def def, prill_sphere sphere) {
    prill_world *world = world_of_two_materials(def, 1);
    add_test_force(world);
    sphere.material = 1;
    add_sphere(world, sphere);
    prill_survey survey = {.size = sizeof survey};
    SUCCEEDS(prill_world_survey(world, &survey, &last_error));
    return survey.advised_dt;
}

// Nothing else sets a time scale, so the force is sampled only at time 0.
BOTH(one_body, the_automatic_step_allows_for_strength_stiffness_and_damping) {
    EXPECT_SHARE(advised_for(def, SPHERE(.radius = 0.5, .mass = 1, .position.x = CENTRE + 8)),
                 0.03 * sqrt(1 / (8 * STIFFNESS)), 1e-3);
    EXPECT_SHARE(advised_for(def, SPHERE(.radius = 0.5, .mass = 1, .position.x = CENTRE)),
                 M_PI / 10 * sqrt(1 / STIFFNESS), 2e-3);
    EXPECT_SHARE(advised_for(def, SPHERE(.radius = 0.5, .mass = 1e-6, .position.x = CENTRE)), 1e-6 / 0.5e-4 / 10, 1e-3);
}

// A rule, a force and a fluid all write the same pulls. Soft spheres would need one more build for the fluid.
static prill_world *busy_world(prill_world_def def, prill_solver solver, bool has_fluid) {
    def.solver = solver;
    def.dt = solver == PRILL_SOLVER_FORCE ? 0.004 : 0.02;
    def.gravity.z = -3;
    def.domain = box_of(make3(5, 5, 9), PRILL_BOUNDARY_WALL);
    prill_world *world = world_of_two_materials(def, 2000);
    add_test_force(world);
    if (solver == PRILL_SOLVER_IMPULSE)
        SUCCEEDS(add_test_spring(world, &last_error));
    const prill_fluid fluid = {sizeof fluid, .density = 0.5, .viscosity = 0.05, .velocity.x = 1};
    SUCCEEDS(prill_world_set_fluid(world, has_fluid ? &fluid : NULL, &last_error));
    for (uint32_t k = 0; k < 48; k++) {
        const uint32_t row = k / 4 % 4, layer = k / 16;
        add_sphere(world, SPHERE(.radius = 0.5 - 0.002 * k, .material = k % 2,
                                 .position = {0.6 + 1.1 * (k % 4) + 0.1 * layer, 0.6 + 1.1 * row,
                                              0.5 - 0.002 * k + 1.2 * layer}));
    }
    return world;
}

static void expect_restart_to_keep_every_bit(prill_solver solver, bool has_fluid) {
    const prill_world_def def = def_for(PRILL_BACKEND_OPENCL);
    prill_world *straight = busy_world(def, solver, has_fluid), *resumed;
    run(straight, 150);
    SUCCEEDS(prill_world_write_checkpoint(straight, "half.h5", &last_error));
    cr_expect_gt(straight->model.history.count, 10);
    run(straight, 50);
    const prill_load_def checkpoint = {sizeof checkpoint, .path = "half.h5", .world = &def};
    SUCCEEDS(prill_world_load(&checkpoint, &resumed, NULL, &last_error));
    run(resumed, 50);
    cr_expect_eq(stats_of(resumed).state_hash, stats_of(straight).state_hash);
    prill_world_destroy(resumed);
}

Test(one_body, a_restart_keeps_every_bit, .init = enter_scratch_folder, .fini = clean_up) {
    expect_restart_to_keep_every_bit(PRILL_SOLVER_IMPULSE, true);
    expect_restart_to_keep_every_bit(PRILL_SOLVER_FORCE, is_long_run());
}

Test(one_body, the_back_ends_agree_on_a_rule_a_force_and_a_fluid_together, .init = enter_scratch_folder,
     .fini = clean_up) {
    prill_world *found = busy_world(def_for(PRILL_BACKEND_OPENCL), PRILL_SOLVER_IMPULSE, true);
    prill_world *expected = busy_world(def_for(PRILL_BACKEND_REFERENCE), PRILL_SOLVER_IMPULSE, true);
    run(found, 20);
    run(expected, 20);
    for (size_t i = 0; i < 48; i++)
        EXPECT_NEAR(length3(subtract3(spheres_of(found)[i].velocity, spheres_of(expected)[i].velocity)), 0, 1e-4);
    cr_expect_gt(expected->model.history.count, 10);
}

#define SCENE(forces)                                                                                                  \
    ((scene_request){.source = write_file("s.yaml", "materials: {sand: {}, rock: {}}\ndt: 1\n"                         \
                                                    "spheres: [{position: [0, 0, 0], radius: 1}]\nforces: " forces)})

Test(one_body, mistakes_are_refused_or_noted_with_their_lines, .init = enter_scratch_folder, .fini = clean_up) {
    write_file("f.cl", source);
    expect_refused(SCENE("[{source: f.cl, on: [snad]}]"), "s.yaml:4: ");
    expect_refused(SCENE("[{source: f.cl, on: []}]"), "s.yaml:4: on must be a list of one or more materials");
    expect_refused(SCENE("[{source: f.cl, parameters: {mass: 1}}]"), "s.yaml:4: the parameter \"mass\" has a name");
    const loaded idle = load(SCENE("[{source: f.cl, on: [rock], parameters: {spare: 1}}]"));
    expect_note(&idle, "s.yaml:4: this entry has no effect, since it acts on no sphere that moves");
    expect_note(&idle, "s.yaml:4: spare has no effect");
    expect_bad_input(prill_world_start(idle.contents.world, NULL, &last_error), "the force \"f.cl\" is OpenCL source");

    prill_world_def def = def_for(PRILL_BACKEND_REFERENCE);
    def.dt = 1;
    prill_world *world = make_world(def, prill_default_surface());
    prill_force_def force = prill_default_force_def();
    expect_bad_input(prill_world_add_force(world, &force, &last_error), "needs source or a function");
    force = test_force();
    expect_bad_input(prill_world_add_force(world, &force, &last_error), "material");
    force.on_count = 0;
    run(world, 1);
    expect_bad_input(prill_world_add_force(world, &force, &last_error), "comes too late");
}
