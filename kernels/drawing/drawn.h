// What is drawn of a sphere, and what is summed over all of them. Compiled both as C and as OpenCL C with one lane.
// Lengths and masses are in the units of a snapshot_frame, and time is in the user's unit.
#ifndef PRILL_DRAWING_DRAWN_H
#define PRILL_DRAWING_DRAWN_H

#include "layout/layout.h"
#include "physics/sphere.h"

#ifdef __OPENCL_VERSION__
#define IN_BUFFER global
#else
#define IN_BUFFER
#endif

enum colouring { BY_SPEED, BY_RADIUS, BY_MATERIAL, BY_CONTACTS, BY_FORCE, BY_LAYER, COLOURINGS };

// A record of the vertex buffer. One of radius zero is not drawn.
typedef struct drawn_sphere {
    float centre[3], radius;
    float value; // of the colouring
    uint32_t id;
    short orientation[4]; // a unit quaternion, with the scalar last, times 32767
} drawn_sphere;

// What the viewer remembers of a sphere, and the simulation does not. Marks are in id order.
typedef struct sphere_mark {
    float orientation[4];
    float layer;
    uint32_t id;
} sphere_mark;

typedef struct sphere_reading {
    float position[3], velocity[3], spin[3];
    float radius, mass; // the mass of a fixed sphere is zero
    float force;        // the sum of the sizes of its contacts' forces
    uint32_t id, material, contacts;
} sphere_reading;

// Sums over few enough spheres for a float to hold them.
typedef struct snapshot_tally {
    float low[3], high[3];
    float energy;
    float least_value, greatest_value, values, squares;
    uint32_t count;
} snapshot_tally;

// What the kernels of snapshot.cl are told.
typedef struct snapshot_settings {
    float centre[3], centre_remainder[3], period[3]; // in the engine's units
    float length, mass, rate;                        // the engine's units of length, mass and 1 / time, in ours
    float duration;                                  // of a turn
    uint32_t count, slice, chunk, history_stride, mark_count;
    uint32_t colouring, chosen_id, is_soft;
} snapshot_settings;

FORMULA real3 from_floats(const float *parts) {
    return make3(parts[0], parts[1], parts[2]);
}

FORMULA void to_floats(real3 vector, float *parts) {
    parts[0] = (float)vector.x;
    parts[1] = (float)vector.y;
    parts[2] = (float)vector.z;
}

// The place of a sphere's mark, or NONE.
FORMULA uint32_t find_mark(IN_BUFFER const sphere_mark *marks, uint32_t count, uint32_t id) {
    const uint32_t guess = count ? id - marks[0].id : 0; // right while ids have no gaps
    if (guess < count && marks[guess].id == id)
        return guess;
    uint32_t first = 0;
    for (uint32_t end = count; first < end;) {
        const uint32_t middle = (first + end) / 2;
        if (marks[middle].id < id)
            first = middle + 1;
        else
            end = middle;
    }
    return first < count && marks[first].id == id ? first : NONE;
}

FORMULA sphere_mark mark_of(IN_BUFFER const sphere_mark *marks, uint32_t count, uint32_t id) {
    const sphere_mark blank = {{0, 0, 0, 1}, 1, id};
    const uint32_t place = find_mark(marks, count, id);
    return place == NONE ? blank : marks[place];
}

// Turns a sphere's mark about the axis of `rotation`, by its length in radians.
FORMULA void turn_mark(IN_BUFFER sphere_mark *marks, uint32_t count, uint32_t id, real3 rotation) {
    const uint32_t place = find_mark(marks, count, id);
    if (place == NONE)
        return;
    sphere_mark mark = marks[place];
    const real angle = length3(rotation), cosine = cos(REAL(0.5) * angle), old_scalar = mark.orientation[3];
    const real3 axis = scale3(rotation, ratio(sin(REAL(0.5) * angle), angle)), old = from_floats(mark.orientation);
    const real3 turned = add_scaled3(add_scaled3(cross3(axis, old), old, cosine), axis, old_scalar);
    const real turned_scalar = cosine * old_scalar - dot3(axis, old);
    const real size = sqrt(dot3(turned, turned) + turned_scalar * turned_scalar);
    to_floats(divide3(turned, size), mark.orientation);
    mark.orientation[3] = (float)(turned_scalar / size);
    marks[place] = mark;
}

FORMULA void add_contact(sphere_reading *sphere, real3 force) {
    const real size = length3(force);
    sphere->force += (float)size;
    sphere->contacts += size > REAL(0.0);
}

FORMULA float colour_value(const sphere_reading *sphere, float layer, uint32_t colouring) {
    switch (colouring) {
    case BY_SPEED:
        return (float)length3(from_floats(sphere->velocity));
    case BY_RADIUS:
        return sphere->radius;
    case BY_MATERIAL:
        return (float)sphere->material;
    case BY_CONTACTS:
        return (float)sphere->contacts;
    case BY_FORCE:
        return sphere->force;
    default:
        return layer;
    }
}

FORMULA snapshot_tally empty_tally(void) {
    const snapshot_tally empty = {
        {INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}, 0, INFINITY, -INFINITY, 0, 0, 0};
    return empty;
}

FORMULA void join_tally(snapshot_tally *tally, snapshot_tally other) {
    for (int axis = 0; axis < 3; axis++) {
        tally->low[axis] = (float)least(tally->low[axis], other.low[axis]);
        tally->high[axis] = (float)greatest(tally->high[axis], other.high[axis]);
    }
    tally->energy += other.energy;
    tally->least_value = (float)least(tally->least_value, other.least_value);
    tally->greatest_value = (float)greatest(tally->greatest_value, other.greatest_value);
    tally->values += other.values;
    tally->squares += other.squares;
    tally->count += other.count;
}

FORMULA real energy_of_motion(const sphere_reading *sphere) {
    const real3 velocity = from_floats(sphere->velocity), rim = scale3(from_floats(sphere->spin), sphere->radius);
    return REAL(0.5) * sphere->mass * (dot3(velocity, velocity) + dot3(rim, rim) / SPIN_EASE);
}

FORMULA short to_short(float share) {
    return (short)(32767 * share);
}

// Makes a sphere's record, and adds the sphere to the tally.
FORMULA drawn_sphere pack_sphere(const sphere_reading *sphere, sphere_mark mark, uint32_t colouring,
                                 snapshot_tally *tally) {
    const float *turn = mark.orientation;
    const drawn_sphere drawn = {{sphere->position[0], sphere->position[1], sphere->position[2]},
                                sphere->radius,
                                colour_value(sphere, mark.layer, colouring),
                                sphere->id,
                                {to_short(turn[0]), to_short(turn[1]), to_short(turn[2]), to_short(turn[3])}};
    const float *centre = drawn.centre, radius = drawn.radius, value = drawn.value;
    const snapshot_tally own = {.low = {centre[0] - radius, centre[1] - radius, centre[2] - radius},
                                .high = {centre[0] + radius, centre[1] + radius, centre[2] + radius},
                                .energy = (float)energy_of_motion(sphere),
                                .least_value = value,
                                .greatest_value = value,
                                .values = value,
                                .squares = value * value,
                                .count = 1};
    join_tally(tally, own);
    return drawn;
}

#endif
