// How mass is spread over a union of spheres.
#ifndef PRILL_GEOMETRY_SPHERE_UNION_H
#define PRILL_GEOMETRY_SPHERE_UNION_H

#include "physics/yield_state.h"
#include "prill/clump.h"

// At a density of 1.
typedef struct mass_properties {
    double volume;
    real3 centre;
    symmetric3 inertia; // about that
} mass_properties;

// `parts` gets the volume of each sphere's power cell. With these as weights, the centres' mean is the centre of mass.
prill_status measure_union(const prill_member *members, size_t count, mass_properties *whole, double *parts,
                           prill_error *error);

#endif
