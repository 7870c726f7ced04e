#include "validate/lab.h"

#include "world/world.h"

#include <stdlib.h>

void lab_release(laboratory *lab) {
    prill_world_destroy(lab->world);
    for (size_t i = 0; i < MOST_MEETERS; i++)
        prill_meeter_destroy(lab->meeters[i]);
    for (size_t i = 0; i < lab->blocks.count; i++)
        free(lab->blocks.items[i]);
    free(lab->blocks.items);
}

void lab_require(laboratory *lab, prill_status status) {
    lab->status = status;
    if (status != PRILL_OK)
        lab->abandon(lab);
}

void *lab_allocate(laboratory *lab, size_t count, size_t size) {
    lab_require(lab, ARRAY_RESERVE(lab->blocks, lab->blocks.count + 1, &lab->error));
    void *block = memory_allocate(count, size, &lab->error);
    lab_require(lab, block ? PRILL_OK : PRILL_SYSTEM_FAILURE);
    return lab->blocks.items[lab->blocks.count++] = block;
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

prill_surface springy(double stiffness, prill_surface between) {
    between.stiffness = between.young = stiffness;
    return between;
}

prill_surface wetted(double surface_tension, double bridge_volume, prill_surface between) {
    between.surface_tension = surface_tension;
    between.bridge_volume = bridge_volume;
    return between;
}

void lab_open(laboratory *lab, prill_surface surface) {
    prill_world_destroy(lab->world);
    lab->world = NULL;
    const prill_world_def def = lab->def;
    lab_require(lab, prill_world_create(&def, &lab->world, &lab->error));
    lab->world->is_trusted = true; // a faulty device is to be measured, not refused
    lab_add_material(lab, "grain", surface);
}

void lab_open_soft(laboratory *lab, prill_law law, prill_surface surface) {
    lab->def.solver = PRILL_SOLVER_FORCE;
    lab->def.law = law;
    lab_open(lab, surface);
}

void lab_open_variant(laboratory *lab, double restitution, double friction) {
    lab->def.solver = (prill_solver)lab->variant;
    lab->def.law = PRILL_LAW_HOOKE;
    lab->def.dt = lab->def.solver == PRILL_SOLVER_FORCE ? 5e-4 : 0.01;
    lab_open(lab, springy(1e4, surface_with(restitution, friction, 0)));
}

void lab_open_gas(laboratory *lab, prill_surface surface, size_t count, double fraction) {
    const double side = cbrt((double)count / UNIT_MASS_DENSITY / fraction);
    lab->def.dt = 0.03;
    lab->def.domain = box_of(make3(side, side, side), PRILL_BOUNDARY_PERIODIC);
    lab_open(lab, surface);
    lab_fill(lab, zero3(), lab->def.domain.max, count, (range){0.5, 0.5}, sqrt(3));
}

uint32_t lab_add_material(laboratory *lab, const char *name, prill_surface surface) {
    uint32_t index = 0;
    lab_require(lab, prill_world_add_material(lab->world, name, UNIT_MASS_DENSITY, &surface, &index, &lab->error));
    return index;
}

void lab_add(laboratory *lab, prill_sphere sphere) {
    lab_require(lab, prill_world_add_spheres(lab->world, &sphere, 1, &lab->error));
}

void lab_add_wall(laboratory *lab, prill_wall_def def) {
    lab_require(lab, prill_world_add_wall(lab->world, &def, &lab->error));
}

void lab_add_plane(laboratory *lab, real3 point, real3 normal, uint32_t made_of) {
    prill_wall_def plane = prill_default_wall_def();
    plane.point = point;
    plane.normal = normal;
    plane.material = made_of;
    lab_add_wall(lab, plane);
}

void lab_add_floor(laboratory *lab) {
    lab_add_plane(lab, zero3(), make3(0, 0, 1), 0);
}

void lab_add_strip(laboratory *lab, double side, uint32_t made_of) {
    prill_triangle triangles[16];
    for (int k = 0; k < 8; k++) {
        const double x = side * (k - 0.7), next = side * (k + 1 - 0.7);
        triangles[2 * k] = (prill_triangle){{{x, -side, 0}, {next, -side, 0}, {next, side, 0}}};
        triangles[2 * k + 1] = (prill_triangle){{{x, -side, 0}, {next, side, 0}, {x, side, 0}}};
    }
    prill_wall_def strip = prill_default_wall_def();
    strip.shape = PRILL_SHAPE_MESH;
    strip.triangles = triangles;
    strip.triangle_count = COUNT_OF(triangles);
    strip.material = made_of;
    lab_add_wall(lab, strip);
}

void lab_fill(laboratory *lab, real3 low, real3 high, size_t count, range radii, double random_speed) {
    prill_fill_def fill = prill_default_fill_def();
    fill.region.min = low;
    fill.region.max = high;
    fill.count = count;
    fill.min_radius = radii.least;
    fill.max_radius = radii.greatest;
    fill.random_speed = random_speed;
    uint64_t placed = 0;
    lab_require(lab, prill_world_fill(lab->world, &fill, &placed, &lab->error));
    if (placed != count)
        lab_require(lab, FAIL(&lab->error, PRILL_BAD_INPUT, "only %zu of %zu spheres fitted", (size_t)placed, count));
}

double lab_start(laboratory *lab) {
    double dt = 0;
    lab_require(lab, prill_world_start(lab->world, &dt, &lab->error));
    return dt;
}

void lab_run(laboratory *lab, uint64_t steps) {
    lab_require(lab, prill_world_step(lab->world, steps, &lab->error));
}

double lab_run_for(laboratory *lab, double time) {
    const double dt = lab_start(lab), steps = floor(time / dt);
    lab_run(lab, (uint64_t)steps);
    return steps * dt;
}

real3 lab_force_from(laboratory *lab, real3 place, real3 velocity, real3 other_place) {
    const size_t count = lab_stats(lab).spheres;
    const double places[] = {place.x, place.y, place.z, other_place.x, other_place.y, other_place.z}, still[6] = {0};
    const double speeds[6] = {velocity.x, velocity.y, velocity.z};
    lab_require(lab, prill_world_set_column(lab->world, "position", NULL, count, places, &lab->error));
    lab_require(lab, prill_world_set_column(lab->world, "velocity", NULL, count, speeds, &lab->error));
    lab_require(lab, prill_world_set_column(lab->world, "spin", NULL, count, still, &lab->error));
    lab_run(lab, 1);
    const prill_sphere *own = lab_spheres(lab);
    return scale3(subtract3(own->velocity, velocity), own->mass / lab->def.dt);
}

void lab_rebuild_lists(laboratory *lab) {
    backend *stepper = world_backend(lab->world);
    if (stepper->rebuild_lists)
        lab_require(lab, stepper->rebuild_lists(stepper, &lab->error));
}

void lab_reload(laboratory *lab) {
    lab_require(lab, world_edit(lab->world, &lab->error));
}

const prill_sphere *lab_spheres(laboratory *lab) {
    const prill_sphere *spheres = NULL;
    size_t count;
    lab_require(lab, prill_world_spheres(lab->world, &spheres, &count, &lab->error));
    return spheres;
}

prill_stats lab_stats(laboratory *lab) {
    prill_stats stats = {.size = sizeof stats};
    lab_require(lab, prill_world_stats(lab->world, &stats, &lab->error));
    return stats;
}

prill_wall_state lab_wall(laboratory *lab, size_t index) {
    prill_wall_state state = {.size = sizeof state};
    if (!prill_world_wall(lab->world, index, &state))
        lab_require(lab, FAIL(&lab->error, PRILL_BAD_INPUT, "there is no wall %zu", index));
    return state;
}

real3 lab_wall_force(laboratory *lab, size_t index) {
    return lab_wall(lab, index).force;
}

bool lab_expect(laboratory *lab, const char *quantity, double measured, double expected, double tolerance) {
    finding *kept = find_case(lab->found, lab->title, quantity);
    const reading taken = {measured, expected, tolerance};
    if (!kept)
        lab_require(lab, FAIL(&lab->error, PRILL_BAD_INPUT, "\"%s\" is not among its quantities", quantity));
    else
        keep_worse(kept, taken);
    return is_within(taken);
}

void lab_expect_share(laboratory *lab, const char *quantity, double measured, double expected, double share) {
    lab_expect(lab, quantity, measured, expected, fabs(expected) * share);
}

void lab_plot(laboratory *lab, const plot *on, const char *series, double x, double y) {
    lab_require(lab, ARRAY_PUSH(lab->found->marks, ((plot_mark){on, series, x, y}), &lab->error));
}
