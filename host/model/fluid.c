#include "model/fluid.h"

#include "model/extremes.h"

#define NEWTON_DRAG_COEFFICIENT 0.44

const char *const drag_words[] = {"schiller-naumann", "stokes", NULL};

drag_law model_drag_law(const model *world) {
    const double density = world->fluid.density, viscosity = world->fluid.viscosity;
    if (world->fluid.drag == PRILL_DRAG_STOKES)
        return (drag_law){.viscous = 6 * M_PI * viscosity};
    return (drag_law){.viscous = 6 * M_PI * viscosity,
                      .reynolds = viscosity > 0 ? 2 * density / viscosity : 0,
                      .inertial = NEWTON_DRAG_COEFFICIENT * M_PI / 2 * density};
}

// The drag is at least Stokes's, and at least Newton's, so the lesser of their two final speeds is a bound.
static double settling_speed(drag_law law, const prill_sphere *sphere, double pull) {
    const double weight = sphere->mass * pull, radius = sphere->radius;
    return weight > 0 ? least(weight / (law.viscous * radius), sqrt(weight / law.inertial) / radius) : 0;
}

fluid_extremes fluid_extremes_of(const model *world) {
    const drag_law law = model_drag_law(world);
    const double flow = length3(world->fluid.velocity);
    fluid_extremes most = {0};
    for (size_t i = 0; i < extreme_count(world); i++) {
        const prill_sphere sphere = extreme_at(world, i);
        if (sphere.fixed)
            continue;
        const double share = model_share_of_gravity(world, &sphere);
        const double settling = settling_speed(law, &sphere, length3(model_acceleration(world, &sphere)));
        const double speed = greatest(isinf(settling) ? 0 : settling, flow + length3(sphere.velocity));
        most = (fluid_extremes){
            .sinking = greatest(most.sinking, share),
            .rising = greatest(most.rising, -share),
            .settling_speed = greatest(most.settling_speed, settling),
            .rate_at_rest = greatest(most.rate_at_rest, drag_at(law, sphere.radius, 1 / sphere.mass, flow).rate),
            .slope = greatest(most.slope, drag_at(law, sphere.radius, 1 / sphere.mass, speed).slope)};
    }
    ranks_take_greatest(world->ranks, (double *)&most, sizeof most / sizeof(double));
    return most;
}

const char *fluid_fault(const prill_fluid *fluid, uint32_t dimensions) {
    if (!(fluid->density >= 0) || isinf(fluid->density))
        return "a fluid needs a density that is finite and not negative; give 0 for drag without buoyancy";
    if (!(fluid->viscosity >= 0) || isinf(fluid->viscosity))
        return "a fluid needs a viscosity that is finite and not negative; give 0, with drag: stokes, for buoyancy "
               "alone";
    if (!is_finite3(fluid->velocity))
        return "a fluid's velocity must be finite";
    if (dimensions == 2 && fluid->velocity.z != 0)
        return "in two dimensions a fluid's velocity must lie in the plane: its z must be 0";
    return (uint32_t)fluid->drag > PRILL_DRAG_STOKES ? "a fluid's drag must be schiller-naumann or stokes" : NULL;
}
