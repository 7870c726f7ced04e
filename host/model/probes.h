// The geometry of probes, as both back ends need it.
#ifndef PRILL_MODEL_PROBES_H
#define PRILL_MODEL_PROBES_H

#include "model/model.h"

static inline uint32_t model_probes_of_shape(const model *world, prill_probe_shape shape) {
    uint32_t count = 0;
    for (size_t i = 0; i < world->probes.count; i++)
        count += world->probes.items[i].shape == shape;
    return count;
}

// A plane's point in the model's frame, and within the domain on its periodic axes.
static inline real3 probe_point(const model *world, const probe *plane) {
    return model_wrapped(world, subtract3(plane->point, world->origin));
}

// Of the period along a plane's normal; zero if there is none.
static inline double probe_inverse_period(const model *world, const probe *plane) {
    return fabs(dot3(model_periods(world).inverse_length, plane->normal));
}

// A box in the model's frame. In two dimensions it has a depth of 1, from z = 0.
typedef struct probe_bounds {
    real3 low, size;
    double volume;
} probe_bounds;

static inline probe_bounds bounds_of_probe(const model *world, const probe *box) {
    real3 low = subtract3(box->box.low, world->origin), size = subtract3(box->box.high, box->box.low);
    if (world->dimensions == 2)
        low.z = 0, size.z = 1;
    return (probe_bounds){low, size, size.x * size.y * size.z};
}

// The whole reading of a plane, and that of an empty box.
static inline prill_probe_reading first_reading(const probe *which) {
    return (prill_probe_reading){.size = sizeof(prill_probe_reading), .crossed = which->crossed.value};
}

#endif
