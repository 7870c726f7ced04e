// A sphere's path through a slice of time, bounded by a thick chord that allows for every rounding in float.
//
// The whole query lasts from time 0 to 1, and no length is over GREATEST_LENGTH, so nothing here overflows.
#ifndef PRILL_MEETING_CHORD_H
#define PRILL_MEETING_CHORD_H

#include "meeting/relative_motion.h"

#define GREATEST_LENGTH REAL(0x1p40)

typedef struct {
    real3 position, velocity, acceleration;
    real radius;
} free_flight;

// As s goes from -1 to 1 through the slice, the sphere stays within `thickness` of centre + run s.
typedef struct {
    real3 centre, run;
    real thickness;
} thick_chord;

FORMULA real sum_of_components(real3 a) {
    return magnitude(a.x) + magnitude(a.y) + magnitude(a.z);
}

// No coordinate of the sphere is greater, up to that time.
FORMULA real flight_size(const free_flight *path, real time) {
    const real pace = sum_of_components(path->velocity) + sum_of_components(path->acceleration) * time;
    return sum_of_components(path->position) + pace * time + path->radius;
}

// This is 32 roundings of the size. The centre takes 6 and the run, which is at most half of the size, 2. The rest is
// for `chords_touch`, which loses 16 of the run and the thickness. The last term covers underflow.
FORMULA real rounding_margin(const free_flight *path, real end) {
    return REAL(0x1p-19) * flight_size(path, end) + REAL(0x1p-40);
}

// About the middle, the parabola adds a h^2 s^2 / 2 to its tangent, where h is half of the slice. The chord lies
// halfway up that, so the path strays from it by a h^2 / 4 at most.
FORMULA thick_chord chord_through(const free_flight *path, real middle, real half_time) {
    const real sag = REAL(0.25) * half_time * half_time;
    const real3 travel = scale3(add_scaled3(path->velocity, path->acceleration, REAL(0.5) * middle), middle);
    const thick_chord chord = {add3(path->position, add_scaled3(travel, path->acceleration, sag)),
                               scale3(add_scaled3(path->velocity, path->acceleration, middle), half_time),
                               path->radius + sag * length3(path->acceleration) +
                                   rounding_margin(path, middle + half_time)};
    return chord;
}

// Half the side of a cube about the centre that holds the sphere throughout the slice.
FORMULA real chord_extent(const thick_chord *chord) {
    return greatest_component(chord->run) + chord->thickness;
}

// False only if the two spheres do not touch within the slice. The bits are the same with the two exchanged.
FORMULA mask chords_touch(const thick_chord *a, const thick_chord *b) {
    const real3 offset = subtract3(b->centre, a->centre), run = subtract3(b->run, a->run);
    const real when = clamped(ratio(-dot3(offset, run), dot3(run, run)), REAL(-1.0), REAL(1.0));
    const real3 nearest = add_scaled3(offset, run, when);
    const real reach = a->thickness + b->thickness;
    return dot3(nearest, nearest) <= reach * reach;
}

#endif
