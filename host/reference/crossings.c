#include "reference/crossings.h"

#include "model/probes.h"
#include "physics/crossing.h"

void count_crossings(model *world, const prill_sphere *sphere, real3 position) {
    for (probe *plane = world->probes.items; plane < world->probes.items + world->probes.count; plane++) {
        if (plane->shape != PRILL_PROBE_PLANE)
            continue;
        const real3 point = probe_point(world, plane), normal = plane->normal;
        const double passes =
            passes_of_plane(dot3(subtract3(sphere->position, point), normal),
                            dot3(subtract3(model_wrapped(world, position), point), normal),
                            dot3(subtract3(position, sphere->position), normal), probe_inverse_period(world, plane));
        if (passes != 0)
            plane->crossed = long_plus(plane->crossed, passes * sphere->mass);
    }
}
