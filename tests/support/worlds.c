#include "support/worlds.h"

#include <stdlib.h>

prill_error last_error;

static prill_world *worlds[256];
static size_t world_count;

void expect_bad_input(prill_status status, const char *reason) {
    cr_expect_eq(status, PRILL_BAD_INPUT, "%s", reason);
    expect_text(last_error.message, reason);
}

prill_world_def def_for(prill_backend backend) {
    prill_world_def def = prill_default_world_def();
    def.backend = backend;
    return def;
}

static void fail_test(laboratory *lab) {
    cr_assert_fail("%s", lab->error.message);
}

#define LAB(...) (&(laboratory){.abandon = fail_test, __VA_ARGS__})

static prill_world *kept(prill_world *world) {
    cr_assert(world_count < COUNT_OF(worlds));
    return worlds[world_count++] = world;
}

prill_world *make_world(prill_world_def def, prill_surface surface) {
    laboratory *lab = LAB(.def = def);
    lab_open(lab, surface);
    return kept(lab->world);
}

prill_world *make_gas(prill_world_def def, prill_surface surface, size_t count, double fraction) {
    laboratory *lab = LAB(.def = def);
    lab_open_gas(lab, surface, count, fraction);
    return kept(lab->world);
}

void destroy_worlds(void) {
    while (world_count)
        prill_world_destroy(worlds[--world_count]);
}

void add_sphere(prill_world *world, prill_sphere sphere) {
    lab_add(LAB(.world = world), sphere);
}

void add_plane(prill_world *world, real3 point, real3 normal) {
    lab_add_plane(LAB(.world = world), point, normal, 0);
}

void add_floor(prill_world *world) {
    lab_add_floor(LAB(.world = world));
}

void add_rule(prill_world *world, prill_rule_def def) {
    prill_rule *rule;
    SUCCEEDS(prill_rule_create(&def, &rule, &last_error));
    SUCCEEDS(prill_world_add_rule(world, rule, &last_error));
    prill_rule_destroy(rule);
}

void fill_box(prill_world *world, real3 low, real3 high, size_t count, range radii, double random_speed) {
    lab_fill(LAB(.world = world), low, high, count, radii, random_speed);
}

void run(prill_world *world, uint64_t steps) {
    lab_run(LAB(.world = world), steps);
}

const prill_sphere *spheres_of(prill_world *world) {
    return lab_spheres(LAB(.world = world));
}

prill_stats stats_of(prill_world *world) {
    return lab_stats(LAB(.world = world));
}

real3 force_on_wall(prill_world *world, size_t index) {
    return lab_wall_force(LAB(.world = world), index);
}

double total_energy(prill_world *world) {
    const prill_stats stats = stats_of(world);
    return stats.kinetic_energy + stats.rotational_energy;
}

double uniform(unsigned short state[3], double low, double high) {
    return low + (high - low) * erand48(state);
}

real3 uniform3(unsigned short state[3], double low, double high) {
    const double x = uniform(state, low, high);
    const double y = uniform(state, low, high);
    return make3(x, y, uniform(state, low, high));
}
