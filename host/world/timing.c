#include "world/timing.h"

// The farthest that a sphere can fall under gravity before the domain or a plane stops it; the spheres' own height if
// nothing does.
static double fall_height(const model *world) {
    const real3 up = scale3(world->gravity, -ratio(1, length3(world->gravity)));
    double top = -INFINITY;
    double bottom = INFINITY;
    real3 highest = zero3();
    for (size_t i = 0; i < world->spheres.count; i++) {
        const real3 position = world->spheres.items[i].position;
        bottom = least(bottom, dot3(position, up));
        if (dot3(position, up) > top) {
            top = dot3(position, up);
            highest = position;
        }
    }
    double drop = INFINITY;
    for (size_t w = 0; w < world->walls.count; w++) {
        const wall *plane = &world->walls.items[w];
        if (dot3(plane->normal, up) > 0.5)
            drop = least(drop, dot3(subtract3(highest, plane->point), plane->normal) / dot3(plane->normal, up));
    }
    return greatest(top - bottom, isfinite(drop) ? drop : 0);
}

// In one step, for the smallest diameter d: gravity moves a resting sphere under d/2000, a typical sphere travels at
// most d/20, and one at the end of the longest fall at most d/3.
double advised_dt(const model *world) {
    double diameter = INFINITY;
    double pull = 0;
    double speeds_squared = 0;
    double moving = 0;
    for (size_t i = 0; i < world->spheres.count; i++) {
        const prill_sphere *sphere = &world->spheres.items[i];
        diameter = least(diameter, 2 * sphere->radius);
        pull = greatest(pull, length3(model_acceleration(world, sphere)));
        speeds_squared += dot3(sphere->velocity, sphere->velocity);
        moving += !sphere->fixed;
    }
    if (moving == 0)
        return 0;
    const double resting_rate = sqrt(pull / diameter) / 0.03;
    const double moving_rate = sqrt(speeds_squared / moving) / diameter * 20;
    const double falling_rate = sqrt(2 * length3(world->gravity) * fall_height(world)) / diameter * 3;
    const double rate = greatest(resting_rate, greatest(moving_rate, falling_rate));
    return isnormal(rate) ? 1 / rate : 0;
}

firmness first_firmness(void) {
    return (firmness){.now = 6, .goal = 6};
}

// Strain falls as the square of the firmness, which rises at once when needed. Softening a pile in time with its sway
// would drive it, and softening it suddenly would jolt it. A pile that needs n sub-steps sways once in about n reviews,
// so firmness sinks, slowly, only to what has sufficed for that long.
bool review_firmness(firmness *contacts, strain last) {
    const double now = contacts->now;
    const double needed = now * sqrt(greatest(last.mean / 0.004, last.greatest / 0.028));
    if (needed > now) {
        const double raised = least(ceil(least(needed, 2 * now)), MOST_SUBSTEPS);
        *contacts = (firmness){.now = raised, .goal = raised};
        return now < MOST_SUBSTEPS;
    }
    contacts->now = greatest(contacts->goal, 0.975 * now);
    contacts->demand = greatest(contacts->demand, needed);
    if (++contacts->reviews >= now)
        *contacts = (firmness){.now = contacts->now,
                               .goal = least(ceil(greatest(1.04 * contacts->demand, 4)), ceil(contacts->now))};
    return true;
}
