// The automatic time step of worlds that have rules.
#include "support/program.h"
#include "support/walls.h"

#define STEADY_PULL "float3 rule(const prill_pair pair, const float time) { return -pull * pair.normal; }"

static prill_vec3 steady_pull(const prill_pair *pair, double time, void *context) {
    (void)time;
    return scale3(pair->normal, -*(const double *)context);
}

static prill_vec3 swelling_pull(const prill_pair *pair, double time, void *context) {
    return scale3(steady_pull(pair, time, context), pow(sin(time), 2));
}

static prill_vec3 singular_pull(const prill_pair *pair, double time, void *context) {
    return scale3(steady_pull(pair, time, context), 1 / fabs(pair->overlap));
}

// On OpenCL it has only source, as in a scene.
static void add_steady_pull(prill_world *world, prill_backend backend, const double *pull, double reach) {
    prill_rule_def def = prill_default_rule_def();
    def.function = backend == PRILL_BACKEND_REFERENCE ? steady_pull : NULL;
    def.context = (void *)pull;
    def.source = STEADY_PULL;
    def.parameters = &(prill_rule_parameter){"pull", *pull};
    def.parameter_count = 1;
    def.range = reach;
    add_rule(world, def);
}

typedef struct powder {
    double radius, mass, pull, reach;
} powder;

static const powder powders[] = {{25e-6, 1e-10, 1e-6, 1e-7}, {1e-3, 1e-5, 2e-3, 2e-5}};

// What the rule's work gives a pair that starts at rest.
static double pull_speed(powder grain) {
    return sqrt(4 * grain.pull * grain.reach / grain.mass);
}

// A pair that meets at v strikes at the root of v^2 + pull_speed^2, and escapes if e times that is above pull_speed.
BOTH(rule_timing, a_slow_pair_sticks_and_a_fast_one_escapes_with_what_the_rule_leaves_it) {
    const double restitution = 0.5, speeds[] = {0.15, 1, 3};
    for (size_t k = 0; k < COUNT_OF(powders); k++) {
        const powder grain = powders[k];
        prill_world *world = make_world(def, surface_with(restitution, 0, 0));
        add_steady_pull(world, def.backend, &grain.pull, grain.reach);
        for (size_t s = 0; s < COUNT_OF(speeds); s++)
            for (int side = -1; side <= 1; side += 2)
                add_sphere(world,
                           SPHERE(.radius = grain.radius, .mass = grain.mass,
                                  .position = {side * (grain.radius + grain.reach), 4 * grain.radius * (double)s, 0},
                                  .velocity.x = -side * speeds[s] * pull_speed(grain) / 2));
        run_for(world, 25 * grain.reach / pull_speed(grain));
        for (size_t s = 0; s < COUNT_OF(speeds); s++) {
            const double left = sqrt(greatest(pow(restitution, 2) * (speeds[s] * speeds[s] + 1) - 1, 0));
            const prill_sphere *pair = spheres_of(world) + 2 * s;
            EXPECT_NEAR((pair[1].velocity.x - pair[0].velocity.x) / pull_speed(grain), left, left > 0 ? 0.1 : 0.01);
        }
    }
}

// Each pair that comes within range brings pull * reach of work, and a sphere has at most six pairs to its name.
BOTH(rule_timing, a_cohesive_powder_makes_no_energy_and_stays_rigid) {
    for (size_t k = 0; k < COUNT_OF(powders); k++) {
        const powder grain = powders[k];
        const size_t count = 20;
        def.seed = k + 1;
        def.domain = box_of(scale3(make3(7, 7, 7), grain.radius), PRILL_BOUNDARY_WALL);
        prill_world *world = make_world(def, surface_with(0.3, 0.5, 0));
        const double pull = grain.pull * UNIT_MASS_DENSITY * sphere_volume(grain.radius) / grain.mass;
        add_steady_pull(world, def.backend, &pull, grain.reach);
        fill_box(world, zero3(), def.domain.max, count, (range){grain.radius, grain.radius}, 2 * pull_speed(grain));
        const double before = total_energy(world);
        for (int look = 0; look < 5; look++) {
            run_for(world, 0.4 * grain.radius / pull_speed(grain));
            EXPECT_BELOW(total_energy(world), before + 6 * (double)count * pull * grain.reach);
            EXPECT_BELOW(stats_of(world).max_overlap, 0.004);
        }
        EXPECT_BELOW(total_energy(world), before);
        cr_expect_gt(stats_of(world).contacts, 0);
    }
}

// Two spheres of diameter and mass 1.
static double dt_with(prill_world_def def, prill_rule_function *function, double pull, double reach) {
    prill_world *world = make_world(def, springy(100, surface_with(0.5, 0.5, 0)));
    add_sphere(world, SPHERE(.radius = 0.5));
    add_sphere(world, SPHERE(.radius = 0.5, .position.x = 2));
    prill_rule_def rule = prill_default_rule_def();
    rule.function = function;
    rule.context = &pull;
    rule.range = reach;
    if (function)
        add_rule(world, rule);
    double dt;
    SUCCEEDS(prill_world_start(world, &dt, &last_error));
    return dt;
}

Test(rule_timing, only_a_rule_that_needs_it_shortens_the_step, .fini = destroy_worlds) {
    prill_world_def def = def_for(PRILL_BACKEND_REFERENCE);
    def.gravity.z = -1;
    for (def.solver = PRILL_SOLVER_IMPULSE; def.solver <= PRILL_SOLVER_FORCE; def.solver++) {
        const double plain = dt_with(def, NULL, 0, 0);
        cr_expect_eq(dt_with(def, steady_pull, 0.01, 1e-4), plain);
        cr_expect_eq(dt_with(def, steady_pull, 0.4, 10), plain);
        EXPECT_BELOW(dt_with(def, steady_pull, 100, 1e-4), 1e-4 / sqrt(4 * 100 * 1e-4) / 3);
        EXPECT_BELOW(dt_with(def, swelling_pull, 1e4, 1e-4), plain / 100);
        EXPECT_BELOW(0, dt_with(def, singular_pull, 1, 0.1));
        EXPECT_BELOW(dt_with(def, singular_pull, 1, 0.1), plain);
    }
}

// The pair's relative acceleration is twice the pull, and counts as gravity would.
Test(rule_timing, a_rule_alone_sets_a_time_scale, .fini = destroy_worlds) {
    EXPECT_SHARE(dt_with(def_for(PRILL_BACKEND_REFERENCE), steady_pull, 8, 5), 0.03 / 4, 1e-9);
}

TestSuite(rule_timing_file, .init = enter_scratch_folder, .fini = leave_scratch_folder);

Test(rule_timing_file, check_gives_the_step_of_the_run_and_a_longer_one_is_warned_of) {
    write_file("pull.cl", STEADY_PULL);
    write_file("scene.yaml", "steps: 1\ngravity: [0, 0, -1]\nspheres: [{position: [0, 0, 0], radius: 0.5, mass: 1}]\n"
                             "rules: [{source: pull.cl, range: 1e-3, parameters: {pull: 100}}]\n");
    const double dt = json_field(json_result(PRILL("run", "scene.yaml", "--json")), "dt");
    EXPECT_BELOW(dt, 1e-3);
    cr_expect_eq(json_field(json_result(PRILL("check", "scene.yaml", "--json")), "dt"), dt);
    expect_text(PRILL("run", "scene.yaml", "--set", "dt=0.03").messages, "is advised");
}
