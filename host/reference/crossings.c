#include "reference/crossings.h"

#include "model/probes.h"
#include "physics/crossing.h"

static double passes_of(const model *world, const probe *plane, real3 start, real3 end) {
    const real3 point = probe_point(world, plane), normal = plane->normal, travel = subtract3(end, start);
    const real3 offset = subtract3(model_wrapped(world, end), point);
    const double after = dot3(offset, normal), inverse_period = probe_inverse_period(world, plane);
    const double passes =
        passes_of_plane(dot3(subtract3(start, point), normal), after, dot3(travel, normal), inverse_period);
    if (passes == 0 || plane->radius == 0)
        return passes;
    const periods box = model_periods(world);
    return passes_of_disc(passes, after, offset, travel, normal, fabs(dot3(box.length, normal)), plane->radius, box);
}

void count_crossings(model *world, const prill_sphere *sphere, real3 position) {
    for (probe *plane = world->probes.items; plane < world->probes.items + world->probes.count; plane++) {
        if (plane->shape != PRILL_PROBE_PLANE || !probe_takes(plane, sphere))
            continue;
        const double passes = passes_of(world, plane, sphere->position, position);
        if (passes != 0)
            plane->crossed = long_plus(plane->crossed, passes * sphere->mass);
    }
}
