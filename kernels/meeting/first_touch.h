// The time of the first touch: where the clearance, the squared distance less the squared reach, falls through zero.
//
// The clearance has two forms. Taken from the offset at that time, it keeps its digits for spheres that start far
// apart; as its starting value plus twice the recession's integral, for spheres that start close.
#ifndef PRILL_MEETING_FIRST_TOUCH_H
#define PRILL_MEETING_FIRST_TOUCH_H

#include "meeting/minima.h"

FORMULA real twice_integral(const cubic *terms, real time) {
    const cubic mean = {REAL(2.0) * terms->start, terms->linear, REAL(0.66666666666666667) * terms->square,
                        REAL(0.5) * terms->cube};
    return time * cubic_at(&mean, time);
}

FORMULA real integrated_clearance(const scaled_motion *path, const recession *rate, real time) {
    return path->clearance + twice_integral(&rate->value, time);
}

// A clearance beyond this has the right sign. The two thirds cost the square's term two more roundings.
FORMULA real integrated_clearance_error(const scaled_motion *path, const recession *rate, real time) {
    cubic error = rate->error;
    error.square += REAL(2.1) * ROUNDING * magnitude(rate->value.square);
    const real squares = path->distance * path->distance + path->reach * path->reach;
    return REAL(2.1) * ROUNDING * magnitude(path->clearance) + REAL(0x1p-50) * squares + twice_integral(&error, time);
}

// The one time before `inside` at which the surfaces cross. Each step solves the clearance's osculating parabola, which
// keeps its pace at a graze where Newton's method does not; a step that leaves the bracket halves it instead.
FORMULA real find_touch(const scaled_motion *path, const recession *rate, real inside, mask active) {
    const mask starts_close = path->distance < REAL(1.5) * path->reach;
    real outside = REAL(0.0), time = inside;
    for (int i = 0; i < MOST_ITERATIONS && any_lane(active); i++) {
        const real3 offset = offset_at(path, time);
        const real depth =
            starts_close ? -integrated_clearance(path, rate, time) : path->reach * path->reach - dot3(offset, offset);
        outside = depth < REAL(0.0) ? time : outside;
        inside = depth < REAL(0.0) ? inside : time;
        const real step =
            parabolic_step(depth, REAL(-2.0) * cubic_at(&rate->value, time), -cubic_slope_at(&rate->value, time));
        const mask bracketed = (time + step >= outside) & (time + step <= inside);
        time = active ? (bracketed ? time + step : REAL(0.5) * (outside + inside)) : time;
        active &= !(bracketed & (magnitude(step) <= REAL(16.0) * CONVERGED * time));
    }
    return time;
}

// Whether the spheres are apart a tolerance before `time`, and overlap a tolerance after it.
FORMULA mask surely_touches_at(const scaled_motion *path, const recession *rate, real time, real inside) {
    const real before = time - MEETING_TOLERANCE * time, after = least(time + MEETING_TOLERANCE * time, inside);
    const real error = integrated_clearance_error(path, rate, after);
    const mask apart =
        surely_clear(path, distance_at(path, before)) | (integrated_clearance(path, rate, before) > error);
    return apart &
           (surely_overlaps(path, distance_at(path, after)) | (-integrated_clearance(path, rate, after) > error));
}

#endif
