#include "model/walls/machines.h"

#include "base/error.h"
#include "physics/yield.h"

static real3 free_axes(uint32_t free, uint32_t first) {
    return make3((free & first) != 0, (free & first << 1) != 0, (free & first << 2) != 0);
}

// Under the force solver a servo has no mass: its speed follows its load.
static wall_drive drive_of_servo(const model *world, wall_servo servo) {
    const real3 way = servo.direction;
    const double mass =
        world->solver == PRILL_SOLVER_FORCE ? 0 : SERVO_RISE * world->dt * servo.force / servo.max_speed;
    const real3 ease = scale3(way, mass > 0 ? 1 / mass : 0);
    return (wall_drive){.inverse_mass = {product3(ease, way), {ease.y * way.z, ease.z * way.x, ease.x * way.y}},
                        .force = scale3(way, servo.force),
                        .direction = way,
                        .max_speed = servo.max_speed,
                        .mass = mass};
}

wall_drive wall_drive_of(const model *world, const wall *own) {
    if (wall_is_servo(own))
        return drive_of_servo(world, own->servo);
    const wall_mass *solid = &own->body;
    const real3 shifts = free_axes(solid->free, PRILL_FREE_X), weight = scale3(world->gravity, solid->mass);
    return (wall_drive){.inverse_mass.diagonal = divide3(shifts, solid->mass),
                        .inertia = solid->inertia,
                        .turns = free_axes(solid->free, PRILL_FREE_TURN_X),
                        .force = product3(add3(solid->force, weight), shifts),
                        .weight = weight,
                        .centre = solid->centre,
                        .mass = solid->mass,
                        .extent = wall_turns(own) ? wall_extent(own) : 0};
}

double wall_least_mass(const wall *own) {
    const wall_mass *solid = &own->body;
    const real3 turning = inverse_among(solid->inertia, free_axes(solid->free, PRILL_FREE_TURN_X)).diagonal;
    const double ease = solid->free & PRILL_FREE_TO_SHIFT ? 1 / solid->mass : 0;
    return 1 / (ease + dot3(turning, make3(1, 1, 1)) * pow(wall_extent(own), 2));
}

prill_status check_wall_in_range(const model *world, const wall *own, prill_error *error) {
    const yield_motion *now = &own->yielded.now;
    if (length3(now->spin) * world->dt < 1 &&
        is_in_range(now->shift, scale3(now->velocity, world->dt), fmax(world->radii.greatest, 1)))
        return PRILL_OK;
    return FAIL(error, PRILL_DIVERGED,
                "by time %g the wall \"%s\" moves too fast for a step of %g; give it more mass and inertia, or use a "
                "smaller dt",
                model_time(world), own->name, world->dt);
}

size_t count_patches(const model *world) {
    size_t count = 0;
    for (size_t w = 0; w < world->walls.count; w++)
        count += wall_patches(&world->walls.items[w]);
    return count;
}

bool model_totals_walls(const model *world) {
    bool totals = world->totals_walls;
    for (size_t w = 0; w < world->walls.count; w++)
        totals |= wall_wears(&world->walls.items[w]) || world->walls.items[w].reports_power;
    return totals;
}
