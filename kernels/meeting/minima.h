// The times at which two spheres come closest. Half the derivative of their squared distance is a cubic, here called
// the recession; the distance has a minimum where the recession rises through zero, which it does at most twice.
//
// How a root is found does not matter to the bounds: each is proved afterwards, from the recession's values.
#ifndef PRILL_MEETING_MINIMA_H
#define PRILL_MEETING_MINIMA_H

#include "meeting/relative_motion.h"

typedef struct {
    real start, linear, square, cube;
} cubic;

typedef struct {
    cubic value;
    cubic error;      // at |t|, bounds the error of evaluating `value` at t
    real linear_size; // the linear coefficient, were none of its terms to cancel
} recession;

// Which minima lie after the start. The early one is where the recession is concave, the late one where it is convex.
typedef struct {
    mask approaches; // at the start; if not, the start is a minimum too
    mask has_early, has_late;
    mask has_three_roots;
    real crest, trough; // the recession's turning points, or twice its inflection; with three roots, they part them
    mask certain;
} minima_layout;

// A root of the recession is within `spread` of `time`, and between the two the recession is smaller than `residual`.
typedef struct {
    real time, residual;
    real spread; // infinite where the proof fails
} proven_root;

FORMULA real cubic_at(const cubic *terms, real time) {
    return terms->start + time * (terms->linear + time * (terms->square + time * terms->cube));
}

FORMULA real cubic_slope_at(const cubic *terms, real time) {
    return terms->linear + time * (REAL(2.0) * terms->square + time * (REAL(3.0) * terms->cube));
}

// Half the second derivative.
FORMULA real cubic_curvature_at(const cubic *terms, real time) {
    return terms->square + time * (REAL(3.0) * terms->cube);
}

// The step to where value + slope s + curvature s^2 rises through zero.
FORMULA real parabolic_step(real value, real slope, real curvature) {
    const real root = sqrt(greatest(slope * slope - REAL(4.0) * curvature * value, REAL(0.0)));
    return ratio(REAL(-2.0) * value, slope + root);
}

// Each error has two parts: the roundings that make the coefficient, on the size of its terms, and those of Horner's
// rule, on the coefficient itself. The constant is a sum in double, of differences in double.
FORMULA recession recession_of(const scaled_motion *path) {
    const real3 offset = magnitudes3(path->offset), velocity = magnitudes3(path->velocity);
    const real3 bend = magnitudes3(path->bend);
    const real speed_squared = dot3(path->velocity, path->velocity);
    recession rate;
    rate.value.start = path->receding;
    rate.value.linear = speed_squared + REAL(2.0) * dot3(path->offset, path->bend);
    rate.value.square = REAL(3.0) * dot3(path->velocity, path->bend);
    rate.value.cube = REAL(2.0) * dot3(path->bend, path->bend);
    rate.linear_size = speed_squared + REAL(2.0) * dot3(offset, bend);
    rate.error.start = ROUNDING * REAL(2.1) * magnitude(path->receding) + REAL(0x1p-50) * dot3(offset, velocity);
    rate.error.linear = ROUNDING * (REAL(5.1) * rate.linear_size + REAL(4.1) * magnitude(rate.value.linear));
    rate.error.square = ROUNDING * (REAL(15.3) * dot3(velocity, bend) + REAL(6.1) * magnitude(rate.value.square));
    rate.error.cube = ROUNDING * REAL(11.1) * rate.value.cube;
    return rate;
}

FORMULA real recession_error_at(const recession *rate, real time) {
    return cubic_at(&rate->error, magnitude(time)) + REAL_TINY;
}

// Descartes' rule: with no negative coefficient, the spheres never draw nearer.
FORMULA mask only_recedes(const recession *rate) {
    return (rate->value.start >= rate->error.start) & (rate->value.linear >= rate->error.linear) &
           (rate->value.square >= rate->error.square);
}

// About its inflection and in s = bending t, the recession times the bending is 2 s^3 + slope s + height. It has one
// real root if 4 slope^3 + 54 height^2 is positive. Neither number passes through as many as 128 roundings.
FORMULA mask surely_has_one_root(const scaled_motion *path, const recession *rate, real slope, real height) {
    const real height_size = path->bending * magnitude(path->receding) + path->speed * rate->linear_size;
    const real height_error = REAL(128.0) * ROUNDING * height_size + REAL(2.0) * path->bending * rate->error.start;
    const real least_height = greatest(magnitude(height) - height_error, REAL(0.0));
    const real fall = REAL(128.0) * ROUNDING * rate->linear_size - slope;
    const real rise = (REAL(13.5) - REAL(256.0) * ROUNDING) * least_height * least_height;
    return (fall < REAL(0.0)) | (rise > fall * fall * fall + REAL_TINY);
}

FORMULA mask surely_has_three_roots(const recession *rate, real crest, real trough) {
    const mask rises_above = cubic_at(&rate->value, crest) > recession_error_at(rate, crest);
    const mask falls_below = -cubic_at(&rate->value, trough) > recession_error_at(rate, trough);
    return (crest < trough) & rises_above & falls_below;
}

FORMULA minima_layout lay_out_minima(const scaled_motion *path, const recession *rate) {
    const real per_bending = ratio(REAL(1.0), path->bending);
    const real along = dot3(path->velocity, path->bend) * per_bending;
    const real slope = rate->value.linear - REAL(1.5) * along * along;
    const real height = path->bending * path->receding - REAL(0.5) * along * (rate->value.linear - along * along);
    const real half_width = sqrt(greatest(slope * REAL(-0.16666666666666667), REAL(0.0)));
    minima_layout layout;
    layout.crest = (REAL(-0.5) * along - half_width) * per_bending;
    layout.trough = (REAL(-0.5) * along + half_width) * per_bending;
    const mask three = surely_has_three_roots(rate, layout.crest, layout.trough);
    const mask knows_start = magnitude(path->receding) >= rate->error.start;
    layout.has_three_roots = three;
    const mask starts_falling = three & (layout.crest < REAL(0.0)) & (layout.trough > REAL(0.0));
    layout.approaches = (path->receding < REAL(0.0)) | ((path->receding == REAL(0.0)) & starts_falling);
    layout.has_early = layout.approaches & (layout.crest > REAL(0.0)) & (three | (height > REAL(0.0)));
    const mask returns = three & (layout.trough > REAL(0.0)) & (layout.crest < path->until);
    layout.has_late = (layout.approaches & !layout.has_early) | returns;
    layout.certain = only_recedes(rate) | (knows_start & (three | surely_has_one_root(path, rate, slope, height)));
    return layout;
}

// A time just past the late root. Leaving out the cube overshoots; so does keeping only the cube, whose root is in turn
// bounded by its tangent at 1/8.
FORMULA real after_late_root(const scaled_motion *path, const cubic *rate, real trough) {
    const real base = greatest(trough, REAL(0.0));
    const real value = cubic_at(rate, base);
    const real without_cube = parabolic_step(value, cubic_slope_at(rate, base), cubic_curvature_at(rate, base));
    const real only_cube = ratio(REAL(1.0) - REAL(2.0) * path->bending * value, REAL(3.0) * path->bending);
    return base + least(without_cube, only_cube);
}

// One of Newton's steps, in the lanes that have not converged. Returns those that still have not.
FORMULA mask improve_root(const cubic *rate, real *time, mask active) {
    const real step = cubic_at(rate, *time) / cubic_slope_at(rate, *time);
    *time = active ? *time - step : *time;
    return active & (magnitude(step) > CONVERGED * *time);
}

// Within the spread the slope loses under 0.6% to rounding and 0.8% to curvature, so the recession reaches zero there.
// The root must lie between `after` and `before`, which tells it from the other.
FORMULA proven_root prove_root(const recession *rate, real time, real after, real before) {
    const real slope = cubic_slope_at(&rate->value, time);
    const real curvature = magnitude(rate->value.square) + rate->error.square + REAL(3.0) * rate->value.cube * time;
    const real residual = magnitude(cubic_at(&rate->value, time)) + recession_error_at(rate, time);
    const real spread = REAL(1.02) * residual / slope;
    const mask proven = (slope > REAL(0.0)) & (REAL(1024.0) * spread < time) &
                        (REAL(256.0) * curvature * spread < slope) & (time - spread > after) & (time + spread < before);
    const proven_root root = {time, residual, proven ? spread : UNBOUNDED};
    return root;
}

// Newton's method closes in from one side on a piece that is monotone and does not change its curvature. Both roots
// share a loop, so that one's division runs while the other waits for its own.
FORMULA void find_minima(const scaled_motion *path, const recession *rate, const minima_layout *layout,
                         proven_root *early, proven_root *late) {
    real early_time = REAL(0.0), late_time = after_late_root(path, &rate->value, layout->trough);
    mask early_active = layout->has_early, late_active = layout->has_late;
    for (int i = 0; i < MOST_ITERATIONS && any_lane(early_active | late_active); i++) {
        early_active = improve_root(&rate->value, &early_time, early_active);
        late_active = improve_root(&rate->value, &late_time, late_active);
    }
    *early = prove_root(rate, early_time, REAL(0.0), layout->has_three_roots ? layout->crest : UNBOUNDED);
    *late = prove_root(rate, late_time, layout->has_three_roots ? layout->trough : REAL(0.0), UNBOUNDED);
}

#endif
