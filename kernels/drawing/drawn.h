// What is drawn of a sphere, and what is summed over all of them. Compiled both as C and as OpenCL C with one lane.
// Lengths and masses are in the units of a snapshot_frame, and time is in the user's unit.
#ifndef PRILL_DRAWING_DRAWN_H
#define PRILL_DRAWING_DRAWN_H

#include "drawing/frame.h"
#include "layout/layout.h"
#include "physics/sphere.h"

#ifdef __OPENCL_VERSION__
#define IN_BUFFER global
#else
#define IN_BUFFER
#endif

// Packing works out all of these but the last, whose values the host gives.
enum colouring { BY_SPEED, BY_RADIUS, BY_MATERIAL, BY_CONTACTS, BY_FORCE, BY_LAYER, BY_COLUMN, COLOURINGS };

// A record of the vertex buffer. One of radius zero is not drawn.
typedef struct drawn_sphere {
    float centre[3], radius;
    float value; // of the colouring, or NO_VALUE
    uint32_t id;
    short orientation[4]; // a unit quaternion, with the scalar last, times 32767
} drawn_sphere;

// What the viewer remembers of a sphere, and the simulation does not. Marks are in id order.
typedef struct sphere_mark {
    float orientation[4];
    float layer;
    uint32_t id;
} sphere_mark;

// In id order too. A sphere may have none.
typedef struct sphere_value {
    uint32_t id;
    float value;
} sphere_value;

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
    uint32_t count, valued; // of all, and of those that have a value
    uint32_t materials[2];  // a bit for each
} snapshot_tally;

// What the kernels of snapshot.cl are told.
typedef struct snapshot_settings {
    float centre[3], centre_remainder[3], period[3]; // in the engine's units
    float length, mass, rate;                        // the engine's units of length, mass and 1 / time, in ours
    float duration;                                  // of a turn
    float sphere_size;                               // the share of its radius that is drawn
    uint32_t count, slice, chunk, history_stride, mark_count, value_count;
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

// The place of an id among `count` that rise and lie `stride` words apart, or NONE.
FORMULA uint32_t find_id(IN_BUFFER const uint32_t *ids, size_t stride, uint32_t count, uint32_t id) {
    const uint32_t guess = id - ids[0]; // right while ids have no gaps
    if (guess < count && ids[guess * stride] == id)
        return guess;
    uint32_t first = 0;
    for (uint32_t end = count; first < end;) {
        const uint32_t middle = (first + end) / 2;
        if (ids[middle * stride] < id)
            first = middle + 1;
        else
            end = middle;
    }
    return first < count && ids[first * stride] == id ? first : NONE;
}

FORMULA uint32_t find_mark(IN_BUFFER const sphere_mark *marks, uint32_t count, uint32_t id) {
    return count ? find_id(&marks->id, sizeof(sphere_mark) / sizeof(uint32_t), count, id) : NONE;
}

FORMULA float value_of(IN_BUFFER const sphere_value *values, uint32_t count, uint32_t id) {
    const uint32_t place = count ? find_id(&values->id, sizeof(sphere_value) / sizeof(uint32_t), count, id) : NONE;
    return place == NONE ? NO_VALUE : values[place].value;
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

FORMULA float colour_value(const sphere_reading *sphere, float layer, float given, uint32_t colouring) {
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
    case BY_LAYER:
        return layer;
    default:
        return given;
    }
}

FORMULA snapshot_tally empty_tally(void) {
    const snapshot_tally empty = {
        {INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}, 0, INFINITY, -INFINITY, 0, 0, 0, 0, {0, 0}};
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
    tally->valued += other.valued;
    tally->materials[0] |= other.materials[0];
    tally->materials[1] |= other.materials[1];
}

FORMULA real energy_of_motion(const sphere_reading *sphere) {
    const real3 velocity = from_floats(sphere->velocity), rim = scale3(from_floats(sphere->spin), sphere->radius);
    return REAL(0.5) * sphere->mass * (dot3(velocity, velocity) + dot3(rim, rim) / SPIN_EASE);
}

FORMULA short to_short(float share) {
    return (short)(32767 * share);
}

FORMULA void tally_sphere(const sphere_reading *sphere, float value, snapshot_tally *tally) {
    const float *centre = sphere->position, radius = sphere->radius, counted = value == NO_VALUE ? 0 : value;
    const uint32_t bit = 1u << sphere->material % 32;
    const snapshot_tally own = {.low = {centre[0] - radius, centre[1] - radius, centre[2] - radius},
                                .high = {centre[0] + radius, centre[1] + radius, centre[2] + radius},
                                .energy = (float)energy_of_motion(sphere),
                                .least_value = value == NO_VALUE ? INFINITY : value,
                                .greatest_value = value == NO_VALUE ? -INFINITY : value,
                                .values = counted,
                                .squares = counted * counted,
                                .count = 1,
                                .valued = value != NO_VALUE,
                                .materials = {sphere->material < 32 ? bit : 0, sphere->material < 32 ? 0 : bit}};
    join_tally(tally, own);
}

// Makes a sphere's record, at a share of its radius, and adds the sphere to the tally. `given` is for BY_COLUMN.
FORMULA drawn_sphere pack_sphere(const sphere_reading *sphere, sphere_mark mark, float given, uint32_t colouring,
                                 float size, snapshot_tally *tally) {
    const float *turn = mark.orientation;
    const drawn_sphere drawn = {{sphere->position[0], sphere->position[1], sphere->position[2]},
                                size * sphere->radius,
                                colour_value(sphere, mark.layer, given, colouring),
                                sphere->id,
                                {to_short(turn[0]), to_short(turn[1]), to_short(turn[2]), to_short(turn[3])}};
    tally_sphere(sphere, drawn.value, tally);
    return drawn;
}

#endif
