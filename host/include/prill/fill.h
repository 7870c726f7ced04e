// Many spheres at once: filling a region now, or emitting into it as the world steps. Threads and ownership are as in
// world.h.
#ifndef PRILL_FILL_H
#define PRILL_FILL_H

#include "prill/world.h"

typedef enum prill_region_shape {
    PRILL_REGION_BOX,
    PRILL_REGION_CYLINDER, // in two dimensions, a disc
    PRILL_REGION_MESH,     // closed, and wound either way
} prill_region_shape;

// Only the members of its shape are read.
typedef struct prill_region {
    prill_region_shape shape;
    prill_vec3 min, max;    // of a box
    prill_vec3 point, axis; // of a cylinder: the middle of its first end, and the way to the other
    double radius, length;  // of a cylinder
    const prill_triangle *triangles;
    size_t triangle_count;
} prill_region;

// A row of a sieve table.
typedef struct prill_sieve {
    double diameter;
    double passing; // the share of the mass that is no larger; 1, or 100, in the row of the largest
} prill_sieve;

// Spheres placed in a region, overlapping no sphere and no wall. The world's seed decides where.
typedef struct prill_fill_def {
    size_t size;
    prill_region region;
    uint64_t count;                // give this or `fraction`
    double fraction;               // of the region's volume; in two dimensions, of its area
    double min_radius, max_radius; // a uniform range
    const prill_sieve *sieves;     // in place of the range: at most 64, in any order
    size_t sieve_count;
    double random_speed;    // root mean square, added to the prototype's velocity
    prill_sphere prototype; // gives all but position, radius and id
    bool has_temperature;
    double temperature;

    // Clumps of one template, turned at random, in place of spheres; leave the radii and the sieves at zero. Counts,
    // fractions and rates are then of clumps, and the prototype's mass and motion are those of a whole one.
    bool has_clump;
    uint32_t shape;            // the index of the template
    double min_size, max_size; // a uniform range of factors on its lengths; zeros for 1
} prill_fill_def;

// When an emitter gives its spheres.
typedef struct prill_emitter_def {
    size_t size;
    double rate, mass_rate; // spheres, or mass, per unit time; give one
    double from, until;     // times
    double every;           // the time between batches; 0: chosen from the rate and the region
} prill_emitter_def;

// A box, and spheres of material 0 at rest. As a cylinder, the region is along z.
static inline prill_fill_def prill_default_fill_def(void) {
    prill_fill_def def = PRILL_ZEROED;
    def.size = sizeof def;
    def.region.axis.z = 1;
    return def;
}

// From the time 0, for ever.
static inline prill_emitter_def prill_default_emitter_def(void) {
    prill_emitter_def def = PRILL_ZEROED;
    def.size = sizeof def;
    def.until = INFINITY;
    return def;
}

// Places as many of the spheres as fit, and leaves a warning if that is not all. `placed` may be null.
PRILL_API prill_status prill_world_fill(prill_world *world, const prill_fill_def *def, uint64_t *placed,
                                        prill_error *error);

// Adds such spheres while the world is stepped; call it before the world starts. Their `count`, unless 0, limits them.
// Those that find no room wait for the next batch, and leave a warning.
PRILL_API prill_status prill_world_add_emitter(prill_world *world, const prill_fill_def *spheres,
                                               const prill_emitter_def *pace, prill_error *error);

#endif
