// Summing the mass that crosses the probes' planes, as the spheres move.
#ifndef PRILL_MEASURE_CROSSINGS_H
#define PRILL_MEASURE_CROSSINGS_H

#include "core/compensated.h"
#include "core/exact_sum.h"
#include "physics/crossing.h"

// Whether a probe of this material counts the sphere.
FORMULA mask is_of_material(word traits, uint material) {
    return !has_trait(traits, UNCOUNTED) &
           (material_of(traits) == (material == ANY_MATERIAL ? material_of(traits) : (word)(material)));
}

FORMULA real3 offset_from_probe(global const counting_plane *probe, twofold3 centre) {
    return add3(subtract3(centre.value, SPREAD(probe->point)), subtract3(centre.remainder, SPREAD(probe->remainder)));
}

// The height at the end of one step must have the same bits as at the start of the next. So the fused multiply-adds are
// written out, and not left to the compiler.
FORMULA real height_above_probe(global const counting_plane *probe, twofold3 centre) {
    const real3 offset = offset_from_probe(probe, centre), normal = SPREAD(probe->normal);
    return fma(offset.x, normal.x, fma(offset.y, normal.y, offset.z * normal.z));
}

// The spheres went `travel` from `start` and now lie at `end`, wrapped into the domain. Under the impulse solver,
// `start` is that of a path after its impacts, and the state still has where the sphere truly was.
FORMULA void count_crossings(const world *w, global const uint *home, twofold3 start, real3 travel, twofold3 end) {
    const twofold3 stored = {read3(home, POSITION), read3(home, POSITION + 3)};
    const twofold3 before = w->set.is_soft ? start : stored;
    const real3 unwrapped = add3(subtract3(start.value, before.value), travel);
    for (uint index = 0; index < w->set.counting_planes; index++) {
        global counting_plane *probe = w->counting_planes + index;
        const real3 normal = SPREAD(probe->normal);
        const real after = height_above_probe(probe, end);
        real passes =
            passes_of_plane(height_above_probe(probe, before), after, dot3(unwrapped, normal), probe->inverse_period);
        if (!any_lane(passes != REAL(0.0)))
            continue;
        if (probe->radius > 0)
            passes = passes_of_disc(passes, after, offset_from_probe(probe, end), unwrapped, normal, probe->period,
                                    probe->radius, periods_of(w));
        add_exactly(probe->crossed.words,
                    (passes != REAL(0.0)) & is_of_material(WORDS_IN(home, TRAITS), probe->material),
                    passes / REALS_IN(home, INVERSE_MASS));
    }
}

#endif
