#include "model/time_step.h"

#include "geometry/box.h"
#include "model/bridges.h"
#include "model/cell.h"
#include "model/extremes.h"
#include "model/fluid.h"
#include "model/laws.h"
#include "model/ranks/homes.h"
#include "model/recipes.h"
#include "model/rule.h"
#include "model/walls/machines.h"

static double score_farthest(const prill_sphere *sphere, const void *direction) {
    return -dot3(sphere->position, *(const real3 *)direction);
}

// The farthest that a sphere can fall along `pull` before the domain or a plane stops it; the spheres' own height if
// nothing does. It may fall to the bottom of a mesh or a cylinder, and from the top of one that moves.
static double fall_height(const model *world, real3 pull) {
    const real3 up = scale3(pull, -ratio(1, length3(pull)));
    const real3 highest = pick_extreme(world, (sphere_choice){score_farthest, &up, false}).position;
    double top = extremes_in_all(world) ? dot3(highest, up) : -INFINITY;
    double bottom = INFINITY;
    for (size_t i = 0; i < extreme_count(world); i++)
        bottom = least(bottom, dot3(extreme_at(world, i).position, up));
    bottom = ranks_least(world->ranks, bottom);
    double drop = INFINITY;
    for (size_t w = 0; w < world->walls.count; w++) {
        const wall *own = &world->walls.items[w];
        box3 bounds;
        if (wall_bounds(own, &bounds)) {
            for (int corner = 0; corner < 8; corner++) {
                const double height = dot3(add3(own->point, box_corner(bounds, corner)), up);
                bottom = least(bottom, height);
                top = wall_moves(own) ? greatest(top, height) : top;
            }
        } else if (dot3(own->normal, up) > 0.5 && isinf(own->until)) {
            drop = least(drop, dot3(subtract3(highest, own->point), own->normal) / dot3(own->normal, up));
        }
    }
    return greatest(top - bottom, isfinite(drop) ? drop : 0);
}

static double fall_speed(const model *world, real3 pull) {
    return length3(pull) > 0 ? sqrt(2 * length3(pull) * fall_height(world, pull)) : 0;
}

// Of spheres that sink or rise in the fluid, were there no drag.
static double buoyed_speed(const model *world, fluid_extremes most) {
    return greatest(fall_speed(world, scale3(world->gravity, most.sinking)),
                    fall_speed(world, scale3(world->gravity, -most.rising)));
}

// Of spheres that a user's force drives, once it has been sampled.
static double forced_speed(const model *world) {
    double speed = 0;
    for (size_t i = 0; i < world->rules.count; i++)
        speed = greatest(speed, fall_speed(world, world->rules.items[i]->strongest_pull));
    return speed;
}

// Drag is not counted as slowing a fall here. The speed of the free fall also stands for the load at the bottom of a
// bed, which stiffens Hertz's contacts however gently the bed has settled. A flow presses a bed on a wall likewise.
static double speed_in_fluid(const model *world) {
    if (!model_has_fluid(world))
        return 0;
    const fluid_extremes most = fluid_extremes_of(world);
    const real3 flow = world->fluid.velocity;
    return greatest(buoyed_speed(world, most),
                    greatest(length3(flow), fall_speed(world, scale3(flow, most.rate_at_rest))));
}

double fastest_wall(const model *world) {
    const box3 spheres = lifetime_bounds(world);
    double speed = 0;
    for (size_t w = 0; w < world->walls.count; w++)
        speed = greatest(speed, wall_surface_speed(&world->walls.items[w], spheres));
    return speed;
}

// A wall takes at least 100 steps to turn or to swing once.
static double wall_rate(const model *world) {
    double hertz = 0;
    for (size_t w = 0; w < world->walls.count; w++)
        hertz =
            greatest(hertz, greatest(world->walls.items[w].hertz, length3(world->walls.items[w].spin) / (2 * M_PI)));
    return 100 * hertz;
}

// About how many spheres may touch one wall at once: twice a side of the cube that they would make. An emitter with no
// limit is taken to keep ten thousand in the world.
static double most_on_a_wall(const model *world) {
    double count = (double)model_count(world);
    for (size_t e = 0; e < world->emitters.count; e++)
        count +=
            world->emitters.items[e].limit
                ? (double)(world->emitters.items[e].limit * spheres_per_grain(world, &world->emitters.items[e].makes))
                : 1e4;
    return clamped(2 * pow(count, 1 - 1.0 / world->dimensions), 1, greatest(count, 1));
}

// The acceleration that a wall's own force gives it, with a bed of 16 layers of spheres of this mass. That is the
// gravity under which the bed would press as hard; firmness takes care of a bed's depth.
static double pull_of_walls(const model *world, double mass) {
    double pull = 0;
    for (const wall *own = world->walls.items; own < world->walls.items + world->walls.count; own++)
        if (wall_yields(own))
            pull = greatest(pull, (length3(own->body.force) + own->servo.force) /
                                      (own->body.mass + 16 * most_on_a_wall(world) * mass));
    return pull;
}

double resting_rate(double pull, double diameter) {
    return sqrt(pull / diameter) / 0.03;
}

// Neighbours in a domain that deforms close at about its rate times a few diameters.
static double strain_speed(const model *world) {
    return model_deforms(world) ? 4 * greatest_strain_rate(world) * lifetime_radii(world).greatest : 0;
}

// Relative to the domain's own flow.
static real3 own_velocity(const model *world, const prill_sphere *sphere) {
    return subtract3(sphere->velocity, model_streaming_velocity(world, sphere->position));
}

double closing_speed(const model *world) {
    double fastest = greatest(fastest_wall(world), strain_speed(world));
    double pull = 0;
    for (size_t i = 0; i < extreme_count(world); i++) {
        const prill_sphere sphere = extreme_at(world, i);
        if (sphere.fixed)
            continue;
        fastest = greatest(fastest, length3(own_velocity(world, &sphere)));
        pull = greatest(pull, length3(model_acceleration(world, &sphere)));
    }
    fastest = ranks_greatest(world->ranks, fastest);
    pull = ranks_greatest(world->ranks, pull);
    const double falling = sqrt(2 * pull * fall_height(world, world->gravity));
    return hypot(2 * fastest, greatest(falling, greatest(speed_in_fluid(world), forced_speed(world))));
}

// In one step, a sphere at the end of the longest fall travels at most a third of the diameter. A fluid holds it to its
// final speed, and carries it along. The flow presses a resting sphere as gravity does. The drag is held through a step
// whatever the contacts do within it, so a step is at most the time in which a sphere responds to the fluid.
static double falling_rate(const model *world, double diameter) {
    if (!model_has_fluid(world))
        return greatest(fall_speed(world, world->gravity), forced_speed(world)) / diameter * 3;
    const fluid_extremes most = fluid_extremes_of(world);
    const double flow = length3(world->fluid.velocity);
    const double speed = flow + greatest(least(buoyed_speed(world, most), most.settling_speed), forced_speed(world));
    return greatest(speed / diameter * 3, greatest(resting_rate(most.rate_at_rest * flow, diameter), most.slope));
}

// In one step, for the smallest diameter d: gravity moves a resting sphere under d/2000, a typical sphere travels at
// most d/20, and a wall or a face of the domain at most d/10.
static double rigid_dt(const model *world) {
    double diameter = INFINITY;
    double pull = held_pull(world);
    long_sum speeds_squared = {0};
    uint64_t moving = 0;
    double lightest = INFINITY;
    double emitted_speed = 0;
    for (size_t i = 0; i < extreme_count(world); i++) {
        const prill_sphere sphere = extreme_at(world, i);
        diameter = least(diameter, 2 * sphere.radius);
        lightest = least(lightest, sphere.mass);
        pull = greatest(pull, length3(model_acceleration(world, &sphere)));
        if (i < world->spheres.count) {
            speeds_squared = long_plus(speeds_squared, pow(length3(own_velocity(world, &sphere)), 2));
            moving += !sphere.fixed;
        } else {
            emitted_speed = greatest(emitted_speed, length3(sphere.velocity));
        }
    }
    ranks_add_long(world->ranks, &speeds_squared, 1);
    moving = ranks_total(world->ranks, moving);
    diameter = ranks_least(world->ranks, diameter);
    if (moving == 0 && !world->emitters.count)
        return 0;
    pull = greatest(ranks_greatest(world->ranks, pull), pull_of_walls(world, ranks_least(world->ranks, lightest)));
    const double typical_speed =
        greatest(sqrt(ratio(speeds_squared.value, (double)moving)), greatest(emitted_speed, strain_speed(world)));
    const double face_speed = greatest_strain_rate(world) * length3(model_period(world));
    const double moving_rate = greatest(typical_speed * 20, greatest(fastest_wall(world), face_speed) * 10) / diameter;
    const double pulling_rate = greatest(resting_rate(pull, diameter), bridge_rate(world));
    const double rate =
        greatest(greatest(pulling_rate, wall_rate(world)), greatest(moving_rate, falling_rate(world, diameter)));
    return isnormal(rate) ? 1 / rate : 0;
}

// A contact takes 25 steps, and more the more it is damped, which keeps its restitution right to 3%.
static double resolving_dt(time_scale contact) {
    return contact.duration / (25 + 160 * contact.damping_ratio);
}

static void consider_impact(brief_impact *briefest, const model *world, const prill_sphere *sphere,
                            size_t other_material, double speed) {
    brief_impact own = {model_coefficients(world, sphere->material, other_material, USER_UNITS),
                        {sphere->mass / 2, sphere->radius, sphere_volume(sphere->radius), speed},
                        0};
    own.advised_dt = resolving_dt(soft_time_scale(&own.with, own.hit));
    if (own.advised_dt < briefest->advised_dt)
        *briefest = own;
}

// One sphere's impact on a wall with mass is as finely resolved as any. On all of its contacts the wall rings as a
// sphere would that had an equal share of it with each, and they are damped for more than that share. That mode need
// only be stable, and the step is about a quarter of the longest at which it is.
static double soft_wall_dt(const model *world, const prill_sphere *sphere, const wall *own, double speed) {
    const coefficients with = model_coefficients(world, sphere->material, own->material, USER_UNITS);
    const double mass = wall_least_mass(own);
    const head_on_impact alone = {1 / (1 / sphere->mass + 1 / mass), sphere->radius, sphere_volume(sphere->radius),
                                  speed};
    head_on_impact together = alone;
    together.reduced_mass = 1 / (1 / sphere->mass + most_on_a_wall(world) / mass);
    const time_scale ringing = soft_time_scale(&with, together);
    const double damping_ratio = ringing.damping_ratio * sqrt(alone.reduced_mass / together.reduced_mass);
    return fmin(resolving_dt(soft_time_scale(&with, alone)), ringing.duration / (6 + 12 * damping_ratio));
}

// For its mass, under a law that stiffens with the radius. It differs from the lightest if masses are given.
static double score_stiffest(const prill_sphere *sphere, const void *unused) {
    return score_lightest(sphere, unused) / (sphere->radius * sphere->radius);
}

// The shortest contact with any material in use decides, or else the travel of the smallest sphere that moves.
static double soft_dt(const model *world, brief_impact *briefest) {
    prill_sphere lightest[PRILL_MAX_MATERIALS], stiffest[PRILL_MAX_MATERIALS];
    pick_extremes(world, (sphere_choice){score_lightest, NULL, true}, lightest);
    pick_extremes(world, (sphere_choice){score_stiffest, NULL, true}, stiffest);
    const double radius = pick_extreme(world, (sphere_choice){.score = score_smallest}).radius;
    const material_uses uses = material_uses_of(world);
    const double speed = closing_speed(world);
    *briefest = (brief_impact){.advised_dt = INFINITY};
    for (size_t a = 0; a < world->materials.count; a++)
        for (size_t b = 0; lightest[a].mass > 0 && b < world->materials.count; b++)
            if ((uses.spheres | uses.walls) >> b & 1) {
                consider_impact(briefest, world, &lightest[a], b, speed);
                consider_impact(briefest, world, &stiffest[a], b, speed);
            }
    double dt = fmin(radius > 0 ? 0.1 * radius / speed : INFINITY, briefest->advised_dt);
    for (const wall *own = world->walls.items; own < world->walls.items + world->walls.count; own++)
        for (size_t a = 0; own->body.mass > 0 && a < world->materials.count; a++)
            if (lightest[a].mass > 0)
                dt = fmin(dt, soft_wall_dt(world, &lightest[a], own, speed));
    return isfinite(dt) ? fmin(dt, 1 / wall_rate(world)) : 0;
}

brief_impact briefest_impact(const model *world) {
    brief_impact briefest;
    soft_dt(world, &briefest);
    return briefest;
}

// The time in which a surface wave goes half round a sphere, with the usual fit for its speed.
double rayleigh_time(const model *world) {
    double shortest = NAN;
    for (size_t i = 0; i < extreme_count(world); i++) {
        const prill_sphere sphere = extreme_at(world, i);
        const prill_surface *own = &world->materials.items[sphere.material].surface;
        const double shear = own->young / (2 * (1 + own->poisson)),
                     density = sphere.mass / sphere_volume(sphere.radius);
        if (!sphere.fixed && isfinite(shear))
            shortest = fmin(shortest, M_PI * sphere.radius * sqrt(density / shear) / (0.1631 * own->poisson + 0.8766));
    }
    return shortest;
}

double advised_dt(const model *world) {
    double dt = world->solver == PRILL_SOLVER_FORCE ? soft_dt(world, &(brief_impact){0}) : rigid_dt(world);
    for (size_t i = 0; i < world->rules.count; i++) {
        const double rate = world->rules.items[i]->step_rate;
        if (isnormal(rate) && (dt == 0 || dt * rate > 1))
            dt = 1 / rate;
    }
    return dt;
}
