// Rules: their queries, the shipped files against twins in C, and their effect under both solvers.
#include "support/program.h"
#include "support/soft.h"

static prill_vec3 cohesion(const prill_pair *pair, double time, void *context) {
    (void)time, (void)context;
    const double radius = 2 / (1 / pair->radius_to + 1 / pair->radius_by);
    const double gap = greatest(-pair->overlap, 0) * sqrt(radius / 0.01);
    return scale3(pair->normal, -2 * M_PI * radius * 0.7 * cos(0.3) / (1 + gap * (1.05 + 2.5 * gap)));
}

static prill_vec3 screened_charge(const prill_pair *pair, double time, void *context) {
    (void)time, (void)context;
    const double r = pair->distance;
    return scale3(pair->normal, 4 * exp(-r / 0.5) * (1 + r / 0.5) / (r * r));
}

static prill_vec3 pulse(const prill_pair *pair, double time, void *context) {
    (void)context;
    return scale3(pair->normal, -2 * (1 - cos(2 * M_PI * 3 * time)) / 2);
}

static prill_rule *rules[8];
static size_t rule_count;

static prill_rule *make_rule(prill_rule_def def) {
    SUCCEEDS(prill_rule_create(&def, &rules[rule_count], &last_error));
    return rules[rule_count++];
}

static prill_rule_def shipped(size_t index) {
    static const char *const names[] = {"cohesion", "screened_charge", "pulse"};
    static prill_rule_function *const twins[] = {cohesion, screened_charge, pulse};
    static const prill_rule_parameter parameters[] = {{"surface_tension", 0.7},
                                                      {"contact_angle", 0.3},
                                                      {"bridge_volume", 0.01},
                                                      {"coupling", 4},
                                                      {"screening_length", 0.5},
                                                      {"strength", 2},
                                                      {"hertz", 3}};
    prill_rule_def def = prill_default_rule_def();
    def.source = read_file(formatted("%s/examples/rules/%s.cl", PRILL_SOURCE_DIR, names[index]));
    def.function = twins[index];
    def.parameters = parameters;
    def.parameter_count = COUNT_OF(parameters);
    def.range = 0.6;
    return def;
}

static real3 force_of(const prill_rule *rule, const prill_sphere *to, const prill_sphere *by) {
    real3 force;
    SUCCEEDS(prill_rule_force(rule, to, by, 0.1, &force, &last_error));
    return force;
}

static const prill_sphere one = {.id = 1, .radius = 0.5, .mass = 1, .velocity = {1, 0, 2}};
static const prill_sphere near = {.id = 2, .radius = 0.75, .mass = 3, .position = {0.6, 0.8, 1}, .material = 1};
static const prill_sphere far = {.id = 3, .radius = 0.75, .mass = 3, .position.x = 1.86};

Test(rule, each_shipped_file_gives_the_force_of_its_twin) {
    for (size_t k = 0; k < 3; k++) {
        prill_rule_def def = shipped(k);
        const real3 expected = force_of(make_rule(def), &near, &one);
        def.function = NULL;
        EXPECT_BELOW(length3(subtract3(force_of(make_rule(def), &near, &one), expected)), 1e-5 * length3(expected));
    }
}

static prill_vec3 lopsided(const prill_pair *pair, double time, void *context) {
    (void)time, (void)context;
    return make3(pair->mass_to, pair->radius_by, pair->material_to + pair->velocity.x);
}

static prill_rule_def lopsided_def(bool symmetric, uint32_t to, uint32_t by) {
    prill_rule_def def = prill_default_rule_def();
    def.source = "float3 rule(const prill_pair pair, const float time) {\n"
                 "    return (float3)(pair.mass_to, pair.radius_by, pair.material_to + pair.velocity.x);\n}";
    def.function = lopsided;
    def.range = 0.6;
    def.symmetric = symmetric;
    def.between[0] = to;
    def.between[1] = by;
    return def;
}

Test(rule, queries_follow_range_materials_and_symmetry) {
    const prill_rule *mutual = make_rule(lopsided_def(true, 1, 0));
    const prill_rule *one_way = make_rule(lopsided_def(false, 1, 0));
    cr_expect(!prill_rule_applies(mutual, NULL, &one) && !prill_rule_applies(mutual, &one, NULL));
    cr_expect(!prill_rule_applies(mutual, &one, &one) && !prill_rule_applies(make_rule(shipped(0)), &one, &far));
    cr_expect(prill_rule_applies(one_way, &near, &one) && !prill_rule_applies(one_way, &one, &near));
    cr_expect_eq(length3(force_of(one_way, &one, &near)) + length3(force_of(mutual, &one, NULL)), 0);
    cr_expect_eq(length3(subtract3(force_of(mutual, &one, &near), make3(1, 0.75, 1))), 0);
    cr_expect_eq(length3(add3(force_of(mutual, &near, &one), make3(1, 0.75, 1))), 0);
    cr_expect_eq(length3(subtract3(force_of(one_way, &near, &one), make3(3, 0.5, 0))), 0);
}

Test(rule, a_built_in_law_answers_queries) {
    const prill_surface between = springy(10, surface_with(1, 0, 0));
    const prill_sphere a = {.radius = 1, .mass = 1, .position.x = 1, .velocity.x = -7};
    const prill_sphere b = {.radius = 1, .mass = 1};
    const prill_sphere apart = {.radius = 1, .mass = 1, .position.x = 3};
    const double expected[] = {4.0 / 3 * 10 / (2 * 0.91) * sqrt(0.5), 10, 13.089969};
    for (prill_law law = PRILL_LAW_HERTZ; law <= PRILL_LAW_VOLUME; law++) {
        prill_rule *rule;
        SUCCEEDS(prill_rule_create_law(law, &between, &rule, &last_error));
        EXPECT_SHARE(force_of(rule, &a, &b).x, expected[law], 1e-7);
        cr_expect_eq(force_of(rule, &b, &a).x, -force_of(rule, &a, &b).x);
        cr_expect(!prill_rule_applies(rule, &a, &apart) && force_of(rule, &a, &apart).x == 0);
        prill_rule_destroy(rule);
    }
}

// Millimetres and grams, so that the device's units are not the user's.
BOTH(rule, a_step_applies_a_rule_in_the_users_units) {
    for (int symmetric = 0; symmetric < 2; symmetric++) {
        def.dt = 1e-6;
        def.solver = symmetric ? PRILL_SOLVER_FORCE : PRILL_SOLVER_IMPULSE;
        const prill_surface between = springy(1e3, surface_with(1, 0, 0));
        prill_world *world = make_world(def, between);
        SUCCEEDS(prill_world_add_material(world, "other", 1, &between, NULL, &last_error));
        prill_rule_def rule = lopsided_def(symmetric, 1, 0);
        rule.range = 0.001;
        SUCCEEDS(prill_world_add_rule(world, make_rule(rule), &last_error));
        add_sphere(world, SPHERE(.radius = 0.001, .mass = 0.002));
        add_sphere(world, SPHERE(.radius = 0.002, .mass = 0.004, .position.x = 0.0039, .material = 1));
        add_sphere(world, SPHERE(.radius = 0.002, .mass = 0.004, .position.x = -0.0041, .material = 1));
        run(world, 1);
        const prill_sphere *spheres = spheres_of(world);
        const real3 expected = symmetric ? make3(-0.002, -0.002, 0) : make3(0.004, 0.001, 1);
        EXPECT_BELOW(length3(subtract3(scale3(spheres[1].velocity, 0.004 / def.dt), expected)),
                     1e-6 * length3(expected));
        EXPECT_NEAR(spheres[0].velocity.x * 0.002 / def.dt, symmetric * 0.002, 1e-9);
        cr_expect_eq(length3(spheres[2].velocity), 0);
    }
}

static prill_world *ruled_crowd(prill_backend backend, prill_solver solver) {
    prill_world_def def = def_for(backend);
    def.solver = solver;
    def.dt = 0.005;
    def.domain = box_of(make3(8, 8, 8), PRILL_BOUNDARY_PERIODIC);
    prill_world *world = make_world(def, springy(1e3, surface_with(0.8, 0.2, 0)));
    for (size_t k = 0; k < 3; k++)
        SUCCEEDS(prill_world_add_rule(world, make_rule(shipped(k)), &last_error));
    rule_count -= 3;
    for (size_t k = 0; k < 3; k++) // the world has its own copies
        prill_rule_destroy(rules[rule_count + k]);
    fill_box(world, zero3(), def.domain.max, 150, (range){0.4, 0.5}, 2);
    run(world, 30);
    return world;
}

Test(rule, several_at_once_agree_between_back_ends_and_keep_momentum, .fini = destroy_worlds) {
    for (prill_solver solver = PRILL_SOLVER_IMPULSE; solver <= PRILL_SOLVER_FORCE; solver++) {
        const prill_stats expected = stats_of(ruled_crowd(PRILL_BACKEND_REFERENCE, solver));
        const prill_stats found = stats_of(ruled_crowd(PRILL_BACKEND_OPENCL, solver));
        EXPECT_SHARE(found.kinetic_energy, expected.kinetic_energy, 1e-4);
        EXPECT_SHARE(found.pressure, expected.pressure, 1e-4);
        EXPECT_BELOW(length3(found.momentum), 1e-6 * 150 * 2);
    }
}

// The bridge pulls with 2 pi R tension cos(angle) = 2.1, so it holds a weight of 1 and drops one of 3.
BOTH(rule, cohesion_hangs_a_sphere_from_another_under_both_solvers) {
    for (def.solver = PRILL_SOLVER_IMPULSE; def.solver <= PRILL_SOLVER_FORCE; def.solver++) {
        def.dt = 0.002;
        def.gravity.z = -1;
        prill_world *world = make_world(def, springy(1e5, surface_with(0.3, 0.5, 0)));
        SUCCEEDS(prill_world_add_rule(world, make_rule(shipped(0)), &last_error));
        for (int k = 0; k < 2; k++) {
            add_sphere(world, SPHERE(.radius = 0.5, .position.x = 5 * k, .fixed = true));
            add_sphere(world, SPHERE(.radius = 0.5, .position = {5 * k, 0, -1}, .mass = 1 + 2 * k));
        }
        run(world, 1000);
        EXPECT_NEAR(spheres_of(world)[1].position.z, -1, 0.002);
        EXPECT_BELOW(fabs(spheres_of(world)[1].velocity.z), 1e-4);
        EXPECT_BELOW(spheres_of(world)[3].position.z, -1.5);
    }
}

TestSuite(rule_file, .init = enter_scratch_folder, .fini = leave_scratch_folder);

static void expect_rule_refused(const char *rule, const char *backend, const char *message) {
    write_file("scene.yaml",
               formatted("dt: 0.1\nsteps: 1\nspheres: [{position: [0, 0, 0], radius: 1}]\nrules: [%s]\n", rule));
    const outcome refused = PRILL("run", "scene.yaml", "--backend", backend);
    cr_expect_eq(refused.exit_code, 2, "%s", refused.messages);
    expect_text(refused.messages, message);
}

Test(rule_file, mistakes_are_bad_input_and_name_the_users_file_and_line) {
    write_file("my \"rule\" %s.cl",
               "// A slip.\r\nfloat3 rule(const prill_pair pair, const float time) {\r\n    return pair.nromal;\r\n}");
    expect_rule_refused("{source: 'my \"rule\" %s.cl', parameters: {a: 1, b: 2}}", "opencl", "my \"rule\" %s.cl:3:");
    expect_rule_refused("{source: 'my \"rule\" %s.cl'}", "reference", "%s.cl\" is OpenCL source");
    expect_rule_refused("{source: 'my \"rule\" %s.cl', parameters: {'a; b': 1}}", "opencl",
                        "scene.yaml:4: the parameter \"a; b\"");
    expect_rule_refused("{source: missing.cl}", "opencl", "scene.yaml:4:");
}

Test(rule_file, the_example_of_a_rule_runs) {
    const json_t *result =
        json_result(PRILL("run", formatted("%s/examples/own-rule.yaml", PRILL_SOURCE_DIR), "--json", "--steps", "500"));
    EXPECT_BELOW(json_field(result, "spheres") / 2, json_field(result, "contacts")); // bridges have drawn them together
}

Test(rule, a_function_is_refused_on_opencl, .fini = destroy_worlds) {
    prill_world_def def = def_for(PRILL_BACKEND_OPENCL);
    def.dt = 1;
    prill_world *world = make_world(def, surface_with(1, 0, 0));
    prill_rule_def rule = shipped(2);
    rule.name = "pulse";
    rule.source = NULL;
    SUCCEEDS(prill_world_add_rule(world, make_rule(rule), &last_error));
    cr_expect_eq(prill_world_step(world, 1, &last_error), PRILL_BAD_INPUT);
    expect_text(last_error.message, "\"pulse\" is a C function");
}
