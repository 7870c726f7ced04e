// The numbers that describe materials where they touch: the members of prill_surface, and the keys that laws add.
#ifndef PRILL_CONTACT_PROPERTIES_H
#define PRILL_CONTACT_PROPERTIES_H

#include "prill/world.h"

typedef struct property {
    const char *name;  // its key in a scene
    size_t offset;     // in prill_surface; zero for a law's own
    bool is_stiffness; // two materials mix by the harmonic mean, and otherwise by the geometric
    bool is_angle;     // or by the mean of their cosines
    bool is_unmixed;   // only a material has it, never a pair
    bool is_for_rigid; // the impulse solver reads it too
    bool is_cohesive;  // only a cohesion reads it
    bool is_thermal;   // only heat does
} property;

// First come prill_surface's, then each that any law adds. Past the last, the name is null.
property property_at(size_t index);
size_t property_count(void);

static inline double surface_member(const prill_surface *of, size_t offset) {
    return *(const double *)((const char *)of + offset);
}

static inline double *surface_member_at(prill_surface *of, size_t offset) {
    return (double *)((char *)of + offset);
}

// Completes and checks a surface from a user.
prill_status read_surface(const prill_surface *given, prill_surface *whole, prill_error *error);

// What two materials come to together, if no pair is set.
double mixed_property(property which, double a, double b);
prill_surface mixed_surface(const prill_surface *a, const prill_surface *b);

#endif
