// The loads on walls, summed exactly.
#ifndef PRILL_WALLS_WALL_TALLY_H
#define PRILL_WALLS_WALL_TALLY_H

#include "core/exact_sum.h"
#include "physics/mobility.h"

FORMULA bool measures_walls(const world *w) {
    return w->set.measures_walls && (w->set.totals_walls || is_last_step(w));
}

FORMULA uint bins_in_a_set(const world *w) {
    return w->set.wall_stripes * w->set.wall_count * WALL_BINS;
}

// Adds a screw and two more numbers to one wall's bins. Those two count only where there are shapes.
FORMULA void add_to_bins(const world *w, global uint *bins, mask wanted, screw taken, real first, real second) {
    const real3 impulse = taken.linear, moment = taken.angular;
    const real parts[LOAD_COMPONENTS] = {impulse.x, impulse.y, impulse.z, moment.x, moment.y, moment.z, first, second};
#pragma nounroll
    for (uint part = 0; part < (w->set.shape_count ? LOAD_COMPONENTS : LOAD_WORK); part++)
        add_exactly(bins + 2 * part * LOAD_BINS, wanted, parts[part]);
}

// Moments are about the pivot of a shape, or the point of a plain wall. An impulse step may be taken again, so its
// loads join the earlier ones only at its end.
FORMULA void tally_wall_loads(const world *w, mask on_wall, word indices, screw taken, real work, real wear) {
    const uint set = w->set.is_soft && !is_last_step(w) ? EARLIER_STEPS : THIS_STEP;
    const uint stripe = set * w->set.wall_stripes + OWN_GROUP(w) % w->set.wall_stripes;
    while (any_lane(on_wall)) {
        const uint index = first_of(lane_bits(on_wall), indices);
        global uint *bins = w->wall_impulses + 2 * (stripe * w->set.wall_count + index) * WALL_BINS;
        add_to_bins(w, bins, on_wall & (indices == index), taken, work, wear);
        on_wall &= indices != index;
    }
}

// Adds this step's loads to those of the earlier steps, and clears them. It uses no atomics, so it must run in a stage
// that adds no loads.
FORMULA void close_wall_loads(const world *w, uint item) {
    const uint items = (w->set.count + CHUNK - 1) / CHUNK, count = bins_in_a_set(w);
    if (!w->set.totals_walls || item >= items)
        return;
    global uint2 *bins = (global uint2 *)w->wall_impulses;
    for (uint k = item; k < count; k += items) {
        const uint2 now = bins[THIS_STEP * count + k];
        if (!(now.x | now.y))
            continue;
        const uint2 before = bins[EARLIER_STEPS * count + k];
        const ulong sum = upsample(before.y, before.x) + upsample(now.y, now.x);
        bins[EARLIER_STEPS * count + k] = (uint2)((uint)sum, (uint)(sum >> 32));
        bins[THIS_STEP * count + k] = 0;
    }
}

#endif
