// A probe, as plain data that a checkpoint can hold. Its place is in the user's frame.
#ifndef PRILL_MODEL_PROBE_H
#define PRILL_MODEL_PROBE_H

#include "base/long_sum.h"
#include "physics/motion.h"
#include "physics/stress.h"
#include "prill/measure.h"

enum { PROBE_NAME_BYTES = 64 };

// As prill_probe_def describes it.
typedef struct probe {
    char name[PROBE_NAME_BYTES];
    prill_probe_shape shape;
    box3 box;
    real3 point, normal, ridge; // the last two have unit length, unless there is no ridge
    double radius, length, cell;
    bool has_material;
    uint32_t material, between[2], cells[3], samples;
    long_sum crossed; // the mass that has passed the plane along its normal, less what has come back
} probe;

static inline bool probe_takes(const probe *which, const prill_sphere *sphere) {
    return !which->has_material || sphere->material == which->material;
}

// A box or a cylinder: it reads the spheres that it holds.
static inline bool is_region(const probe *which) {
    return which->shape == PRILL_PROBE_BOX || which->shape == PRILL_PROBE_CYLINDER;
}

// Zero unless it is a grid. As a double, it cannot overflow.
static inline double cells_of_probe(const probe *which) {
    return which->shape == PRILL_PROBE_GRID ? (double)which->cells[0] * which->cells[1] * which->cells[2] : 0;
}

// What the spheres in a region, or in a cell of a grid, come to: at one moment, or summed over several.
typedef struct sphere_sums {
    uint64_t count;
    double covered, mass;
    real3 velocity;                 // the mean
    double agitation[STRESS_PARTS]; // the sum of m v v, for velocities relative to that
    double moments[STRESS_PARTS];   // the sum of arm times force, over their contacts
} sphere_sums;

#endif
