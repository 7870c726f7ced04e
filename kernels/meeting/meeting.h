// Whether two spheres meet, when first, and how close they come, with a proof that rounding has spoiled none of it.
//
// Every condition for certainty is a comparison that must be true, so a NaN leaves a pair in doubt.
#ifndef PRILL_MEETING_MEETING_H
#define PRILL_MEETING_MEETING_H

#include "meeting/first_touch.h"

#define MEETING_TIE REAL(0.4e-12)

// In the user's units. The spheres meet if the gap is negative; an exact graze is never certain.
typedef struct {
    real time, closest_time, closest_gap;
    mask certain;
} meeting_estimate;

// A minimum of the distance within the time allowed. `apart` bounds the distance both there and at `time`.
typedef struct {
    real time;
    bounded_distance apart;
    mask timely; // `time` is within the tolerance
} approach;

FORMULA approach choose_approach(mask condition, approach a, approach b) {
    const approach chosen = {
        condition ? a.time : b.time,
        {condition ? a.apart.distance : b.apart.distance, condition ? a.apart.error : b.apart.error},
        condition ? a.timely : b.timely};
    return chosen;
}

// Over the root's spread the squared distance can fall by 2 residual spread, and the distance by speed times spread.
FORMULA approach approach_at(const scaled_motion *path, const proven_root *root) {
    const mask cut_short = root->time - REAL(2.0) * root->spread > path->until;
    approach near;
    near.time = least(root->time, path->until);
    near.apart = distance_at(path, near.time);
    near.timely = cut_short | (root->spread < MEETING_TOLERANCE * root->time);
    const real rate = least(ratio(REAL(2.0) * root->residual, near.apart.distance - near.apart.error),
                            path->speed + REAL(2.0) * path->bending * magnitude(root->time));
    near.apart.error += cut_short ? REAL(0.0) : REAL(1.01) * rate * root->spread;
    return near;
}

// The first and the last minimum of the distance, which may be the same one.
typedef struct {
    approach first, last;
    mask certain;
} approaches;

FORMULA approaches find_approaches(const scaled_motion *path, const recession *rate, bounded_distance start) {
    const approach at_start = {REAL(0.0), start, start.distance >= REAL(0.0)};
    const minima_layout layout = lay_out_minima(path, rate);
    approaches found = {at_start, at_start, layout.certain};
    if (!any_lane(layout.has_early | layout.has_late))
        return found;
    proven_root early, late;
    find_minima(path, rate, &layout, &early, &late);
    const approach at_early = approach_at(path, &early), at_late = approach_at(path, &late);
    found.first = choose_approach(layout.has_early, at_early, choose_approach(layout.approaches, at_late, at_start));
    found.last = choose_approach(layout.has_late, at_late, found.first);
    found.certain &= found.first.apart.error + found.last.apart.error < UNBOUNDED;
    return found;
}

// The closer of the two, or the earlier in a tie. `certain` is cleared where rounding hides more than a tie.
FORMULA approach closest_approach(const scaled_motion *path, const approaches *found, mask *certain) {
    const real size = greatest(path->distance, path->reach);
    const real gain = found->first.apart.distance - found->last.apart.distance;
    const real doubt =
        found->first.time < found->last.time ? found->first.apart.error + found->last.apart.error : REAL(0.0);
    const approach closest = choose_approach(gain > doubt, found->last, found->first);
    *certain &= (magnitude(gain) > doubt) | (doubt < MEETING_TIE * size);
    *certain &= closest.timely & (closest.apart.error < MEETING_TOLERANCE * size);
    return closest;
}

FORMULA meeting_estimate estimate_meeting(const relative_motion *given) {
    const scaled_motion path = scale_motion(given);
    const recession rate = recession_of(&path);
    const bounded_distance start = distance_at(&path, REAL(0.0));
    const approaches found = find_approaches(&path, &rate, start);
    mask certain = path.in_range & found.certain;
    const approach closest = closest_approach(&path, &found, &certain);

    const mask meets = surely_overlaps(&path, closest.apart);
    const mask meets_first = surely_overlaps(&path, found.first.apart);
    const mask misses_first = surely_clear(&path, found.first.apart);
    certain &= meets | (misses_first & surely_clear(&path, found.last.apart));

    const mask meets_later = certain & meets & !surely_overlaps(&path, start);
    real time = REAL(0.0);
    if (any_lane(meets_later)) {
        const real inside = meets_first ? found.first.time : found.last.time;
        const real touch = find_touch(&path, &rate, inside, meets_later);
        const mask crosses_once = surely_clear(&path, start) & (meets_first | misses_first);
        certain &= (!meets_later) | (crosses_once & surely_touches_at(&path, &rate, touch, inside));
        time = meets_later ? touch : time;
    }
    const meeting_estimate estimate = {time * path.time_unit, closest.time * path.time_unit,
                                       (closest.apart.distance - path.reach) * path.length_unit, certain};
    return estimate;
}

#endif
