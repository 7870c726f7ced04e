// Where a measurement's sums are kept, and which spheres a probe holds.
#ifndef PRILL_MEASURE_SUMS_H
#define PRILL_MEASURE_SUMS_H

#include "core/state.h"

FORMULA global const measured_box *box_at(const world *w, uint index) {
    return (global const measured_box *)(w->measuring + 1) + index;
}

// Adds each value to one of adjacent sums. Work-groups take the stripes in turn, so that few wait for the same word.
FORMULA void add_to_sums(const world *w, uint first_sum, mask wanted, const real *values, uint count) {
    const uint boxes = w->measuring->boxes, stripe = OWN_GROUP(w) % w->measuring->stripes;
    global exact_sum *sums = (global exact_sum *)box_at(w, boxes) + stripe * FIRST_BOX_SUM(boxes) + first_sum;
#pragma nounroll
    for (uint k = 0; k < count; k++)
        add_exactly(sums[k].words, wanted, values[k]);
}

FORMULA real3 velocity_past_flow(const world *w, global const uint *home) {
    const real3 velocity = read3(home, VELOCITY);
    if (!w->set.deforms)
        return velocity;
    return add3(peculiar_velocity(velocity, read3(home, POSITION), TRIANGULAR(w->measuring->gradient)),
                read3(home, VELOCITY + 3));
}

// A box has its low faces and not its high ones, so boxes side by side share no sphere.
FORMULA mask is_between_faces(global const measured_box *box, int axis, real value, real remainder) {
    const mask past_low = (value - box->low[axis]) + (remainder - box->low_remainder[axis]) >= REAL(0.0);
    const mask before_high = (value - box->high[axis]) + (remainder - box->high_remainder[axis]) < REAL(0.0);
    return box->wraps[axis] ? past_low | before_high : past_low & before_high;
}

FORMULA mask is_in_box(global const measured_box *box, twofold3 centre) {
    return is_between_faces(box, 0, centre.value.x, centre.remainder.x) &
           is_between_faces(box, 1, centre.value.y, centre.remainder.y) &
           is_between_faces(box, 2, centre.value.z, centre.remainder.z);
}

FORMULA mask is_held(const world *w, global const measured_box *box, twofold3 centre, word traits) {
    const mask counts = is_of_material(traits, box->material);
    if (box->radius == 0)
        return counts & is_in_box(box, centre);
    const real3 offset =
        separation_between(w, centre.value, SPREAD(box->low), subtract3(centre.remainder, SPREAD(box->low_remainder)));
    return counts & is_in_cylinder(offset, SPREAD(box->axis), box->radius, box->half_length);
}

// A sphere that has not yet moved may lie outside a periodic domain.
FORMULA twofold3 wrapped_centres(const world *w, global const uint *home) {
    twofold3 centre = {read3(home, POSITION), read3(home, POSITION + 3)};
    wrap(&centre.value.x, &centre.remainder.x, w->set.period[0], w->set.period_remainder[0]);
    wrap(&centre.value.y, &centre.remainder.y, w->set.period[1], w->set.period_remainder[1]);
    wrap(&centre.value.z, &centre.remainder.z, w->set.period[2], w->set.period_remainder[2]);
    return centre;
}

#endif
