#include "worlds.h"

#include <stdlib.h>

prill_error last_error;

static prill_world *worlds[256];
static size_t world_count;

prill_world_def def_for(prill_backend backend) {
    prill_world_def def = prill_default_world_def();
    def.backend = backend;
    return def;
}

prill_domain box_of(real3 size, prill_boundary boundary) {
    return (prill_domain){.max = size, .boundary = {{boundary, boundary}, {boundary, boundary}, {boundary, boundary}}};
}

prill_surface surface_with(double restitution, double friction, double rolling_friction) {
    prill_surface made = prill_default_surface();
    made.restitution = restitution;
    made.friction = friction;
    made.rolling_friction = rolling_friction;
    return made;
}

prill_world *make_world(prill_world_def def, prill_surface surface) {
    cr_assert(world_count < COUNT_OF(worlds));
    SUCCEEDS(prill_world_create(&def, &worlds[world_count], &last_error));
    SUCCEEDS(prill_world_add_material(worlds[world_count], "grain", UNIT_MASS_DENSITY, &surface, NULL, &last_error));
    return worlds[world_count++];
}

void destroy_worlds(void) {
    while (world_count)
        prill_world_destroy(worlds[--world_count]);
}

void add_sphere(prill_world *world, prill_sphere sphere) {
    SUCCEEDS(prill_world_add_spheres(world, &sphere, 1, &last_error));
}

void add_plane(prill_world *world, real3 point, real3 normal) {
    prill_wall_def plane = prill_default_wall_def();
    plane.point = point;
    plane.normal = normal;
    SUCCEEDS(prill_world_add_wall(world, &plane, &last_error));
}

void add_floor(prill_world *world) {
    add_plane(world, zero3(), make3(0, 0, 1));
}

void fill_box(prill_world *world, real3 low, real3 high, size_t count, range radii, double random_speed) {
    prill_fill_def fill = prill_default_fill_def();
    fill.min = low;
    fill.max = high;
    fill.count = count;
    fill.min_radius = radii.least;
    fill.max_radius = radii.greatest;
    fill.random_speed = random_speed;
    uint64_t placed;
    SUCCEEDS(prill_world_fill(world, &fill, &placed, &last_error));
    cr_assert_eq(placed, count);
}

prill_world *make_gas(prill_world_def def, prill_surface surface, size_t count, double fraction) {
    const double side = cbrt((double)count / UNIT_MASS_DENSITY / fraction);
    def.dt = 0.03;
    def.domain = box_of(make3(side, side, side), PRILL_BOUNDARY_PERIODIC);
    prill_world *world = make_world(def, surface);
    fill_box(world, zero3(), def.domain.max, count, (range){0.5, 0.5}, sqrt(3));
    return world;
}

void run(prill_world *world, uint64_t steps) {
    SUCCEEDS(prill_world_step(world, steps, &last_error));
}

const prill_sphere *spheres_of(prill_world *world) {
    const prill_sphere *spheres;
    size_t count;
    SUCCEEDS(prill_world_spheres(world, &spheres, &count, &last_error));
    return spheres;
}

prill_stats stats_of(prill_world *world) {
    prill_stats stats = {.size = sizeof stats};
    SUCCEEDS(prill_world_stats(world, &stats, &last_error));
    return stats;
}

real3 force_on_wall(const prill_world *world, size_t index) {
    prill_wall_state state = {.size = sizeof state};
    cr_assert(prill_world_wall(world, index, &state));
    return state.force;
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
