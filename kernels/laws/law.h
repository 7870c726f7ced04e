// What a contact law is. Each law is one file, which is compiled both as C and as OpenCL C, and which defines:
//
//   struct coefficients   what it needs to know of two materials; every member is a `real`
//   law_reach             the widest gap across which it can act; it must not narrow as a radius grows
//   law_acts              whether it acts on a pair. Where it does not, the pair's history is forgotten
//   law_force             the force on the sphere `own`; it also brings the history up to date
//   NAME_law              in C only: its descriptor
//
// A law whose surfaces do not meet in Hertz's circle also defines OWN_CONTACT_RADIUS, and law_contact_radius.
//
// Both spheres of a pair work out the law for themselves, and must reach the same bits. A kernel works out law_force
// for pairs on which the law does not act too, and throws the result away.
#ifndef PRILL_LAWS_LAW_H
#define PRILL_LAWS_LAW_H

#include "physics/soft.h"

// These only size arrays on the host. A device has just as many numbers as its law.
enum { MOST_COEFFICIENTS = 16, MOST_OWN_HISTORY = 16, MOST_LAW_KEYS = 12 };
#ifndef OWN_HISTORY
#define OWN_HISTORY MOST_OWN_HISTORY
#endif

typedef struct coefficients coefficients;

typedef struct {
    soft_body own, other; // only the difference of their velocities has a meaning
    real3 normal;         // from the partner to the sphere
    real overlap;         // negative across a gap
} soft_pair;

// What a contact remembers. All of it is zero in a new contact.
typedef struct {
    real3 shear, roll; // how far friction's springs are stretched: a length along the surface, and an angle
    real own[OWN_HISTORY > 0 ? OWN_HISTORY : 1];
} soft_history;

// The radius of the circle in which elastic spheres meet.
FORMULA real hertz_radius(soft_pair pair) {
    return sqrt(reduced_radius(pair.own.radius, pair.other.radius) * greatest(pair.overlap, REAL(0.0)));
}

// Neighbour lists hold only the pairs within the law's reach, so a law is never allowed to act beyond it.
#define ACTS_WITHIN_REACH(reach, acts, with, pair, history)                                                            \
    (((pair).overlap > -reach(with, (pair).own.radius, (pair).other.radius)) & acts(with, pair, history))

#ifndef __OPENCL_VERSION__
#include "prill/world.h"

#include <stddef.h>

// The powers of each in a unit: a force is {1, 1, -2}.
typedef struct dimension {
    int mass, length, time;
} dimension;

// A member of prill_surface that the law reads.
typedef struct surface_key {
    size_t offset;
    dimension unit;
    bool needs_friction;    // it has no effect without
    bool yields_to_damping; // or if `damping` is given
} surface_key;

#define SURFACE(member) offsetof(prill_surface, member)

// A key that the law adds to a scene's `materials`, `pairs` and `contact`. Its value is a number, zero or more.
typedef struct own_key {
    const char *name, *description;
    dimension unit;
    double in_self_test; // a mild value, where masses, lengths and speeds are about 1 and stiffnesses 100
    bool is_stiffness;   // two materials then mix by the harmonic mean, and otherwise by the geometric
} own_key;

typedef struct history_number {
    const char *name;
    dimension unit;
} history_number;

// Two materials, in the units that the law is to work in. What is not given, or not among the law's keys, is NaN.
typedef struct law_materials {
    prill_surface pair, first, second;
    double own[MOST_LAW_KEYS]; // the pair's, in the order of the law's own keys
} law_materials;

// The hardest blow that a sphere is expected to take. Its partner is like it.
typedef struct head_on_impact {
    double reduced_mass, radius, volume, speed;
} head_on_impact;

// From these, `dt: auto` chooses the step.
typedef struct time_scale {
    double duration;      // of the impact, were it not damped
    double damping_ratio; // as a share of critical damping
} time_scale;

// Each list ends at its first empty entry.
typedef struct contact_law {
    surface_key keys[MOST_LAW_KEYS];
    own_key own_keys[MOST_LAW_KEYS];
    history_number history[MOST_OWN_HISTORY]; // the numbers in soft_history's `own`

    // Returns what the materials lack, in words that follow "needs", or null.
    const char *(*derive)(const law_materials *given, coefficients *with);
    time_scale (*time_scale)(const coefficients *with, head_on_impact hit);
    real (*contact_radius)(const coefficients *with, soft_pair pair); // where the law acts; null for Hertz's

    // LAW_FORMULAS sets these.
    size_t coefficient_count;
    real (*reach)(const coefficients *with, real radius, real other_radius);
    mask (*acts)(const coefficients *with, soft_pair pair, const soft_history *history);
    soft_contact (*force)(const coefficients *with, soft_pair pair, soft_history *history, bool rolls, real dt);
} contact_law;

// The array has a negative size, and so does not compile, if there are too many.
#define COEFFICIENTS_IN(type, most)                                                                                    \
    (sizeof(char[sizeof(type) <= (most) * sizeof(real) ? (int)sizeof(type) : -1]) / sizeof(real))

#define LAW_FORMULAS                                                                                                   \
    .coefficient_count = COEFFICIENTS_IN(coefficients, MOST_COEFFICIENTS), .reach = law_reach, .acts = law_acts,       \
    .force = law_force

static inline double given_or(double value, double fallback) {
    return isnan(value) ? fallback : value;
}

// How long an undamped impact lasts under a force that stiffens, so that a contact stores `factor` times its overlap
// to the power `power`. The speed is taken to be at least what overlaps a hundredth of the radius.
static inline double stiffening_duration(double factor, double power, head_on_impact hit) {
    const double mass = hit.reduced_mass;
    const double overlap = greatest(pow(0.5 * mass * hit.speed * hit.speed / factor, 1 / power), 0.01 * hit.radius);
    return 2.9 * overlap / sqrt(2 * factor * pow(overlap, power) / mass);
}
#endif

#endif
