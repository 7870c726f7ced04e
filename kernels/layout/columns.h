// The table of a sphere's columns. Compiled both as C and as OpenCL C.
#ifndef PRILL_LAYOUT_COLUMNS_H
#define PRILL_LAYOUT_COLUMNS_H

// In two dimensions a vector lies in the plane, and an axis at right angles to it.
enum column_shape { A_NUMBER, A_VECTOR, AN_AXIS };
#define WIDTH_OF(shape) ((shape) == A_NUMBER ? 1u : 3u)

// clang-format off
// The vectors of prill_sphere: the member, its first column in the state, its shape, the floats that hold each component,
// and the powers of length and time in its unit. With two floats, the three leading ones come before the remainders.
#define VECTOR_COLUMNS(X) \
    X(position, POSITION, A_VECTOR, 2, 1, 0) \
    X(velocity, VELOCITY, A_VECTOR, 2, 1, -1) \
    X(spin, SPIN, AN_AXIS, 1, 0, -1) \
    X(acceleration, ACCELERATION, A_VECTOR, 1, 1, -2)

// Its other members, which no step changes, and how the host holds each.
#define PROPERTY_COLUMNS(X) \
    X(id, AS_WHOLE) X(material, AS_WHOLE) X(fixed, AS_FLAG) X(radius, AS_DOUBLES) X(mass, AS_DOUBLES)

// Columns that a world has only once it is given them: the name, the shape, the powers of mass, length and time in its
// unit, and whether it STAYS as it was set or ADVANCES in each step, by the formula in kernels/columns/NAME.h. One that
// ACCUMULATES is changed by a program of its own, and a device holds it as a float and its remainder. The one that
// GROUPS spheres is followed there by further words: see clump_layout.h.
// docs/extending.md says how to add one.
#define OPTIONAL_COLUMNS(X) \
    X(external_force, A_VECTOR, 1, 1, -2, STAYS) \
    X(external_torque, AN_AXIS, 1, 2, -2, STAYS) \
    X(temperature, A_NUMBER, 0, 0, 0, ACCUMULATES) \
    X(clump, A_NUMBER, 0, 0, 0, GROUPS) \
    /* a new column goes here */
// clang-format on

#define IF_STAYS(code)
#define IF_ADVANCES(code) code
#define IF_ACCUMULATES(code)
#define IF_GROUPS(code)

enum {
    FLOATS_IF_STAYS = 1,
    FLOATS_IF_ADVANCES = 1,
    FLOATS_IF_ACCUMULATES = 2,
    FLOATS_IF_GROUPS = 6
}; // for each number

#define OPTIONAL_NUMBER(name, shape, mass_power, length_power, time_power, changes) OPTIONAL_##name,
enum optional_column { OPTIONAL_COLUMNS(OPTIONAL_NUMBER) OPTIONAL_COUNT };
enum { MOST_OPTIONAL_WORDS = 32 }; // of all of them together

#endif
