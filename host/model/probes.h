// The geometry of probes, as both back ends need it.
#ifndef PRILL_MODEL_PROBES_H
#define PRILL_MODEL_PROBES_H

#include "model/cell.h"

static inline uint32_t model_probes_of_shape(const model *world, prill_probe_shape shape) {
    uint32_t count = 0;
    for (size_t i = 0; i < world->probes.count; i++)
        count += world->probes.items[i].shape == shape;
    return count;
}

// Those that the back ends read. In a cell that deforms they read none: a region may hold several images of a sphere
// there, and the measurements by which a stress is held should cost little.
static inline uint32_t backend_regions(const model *world) {
    return model_deforms(world)
               ? 0
               : model_probes_of_shape(world, PRILL_PROBE_BOX) + model_probes_of_shape(world, PRILL_PROBE_CYLINDER);
}

// Of all the grids.
static inline double model_grid_cells(const model *world) {
    double count = 0;
    for (size_t i = 0; i < world->probes.count; i++)
        count += cells_of_probe(&world->probes.items[i]);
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

// The size of its bounds.
static inline real3 extent_of_cylinder(const probe *which) {
    const real3 ends =
        scale3(make3(fabs(which->normal.x), fabs(which->normal.y), fabs(which->normal.z)), which->length);
    return add_scaled3(ends, disc_reach(which->normal, which->radius), 2);
}

// A box, or a cylinder's bounds, in the model's frame. In two dimensions it has a depth of 1, from z = 0.
typedef struct probe_bounds {
    real3 low, size;
} probe_bounds;

static inline probe_bounds bounds_of_probe(const model *world, const probe *box) {
    real3 low = subtract3(box->box.low, world->origin), size = subtract3(box->box.high, box->box.low);
    if (box->shape == PRILL_PROBE_CYLINDER) {
        size = extent_of_cylinder(box);
        low = add_scaled3(subtract3(box->point, world->origin), subtract3(scale3(box->normal, box->length), size), 0.5);
    }
    if (world->dimensions == 2)
        low.z = 0, size.z = 1;
    return (probe_bounds){low, size};
}

// Infinite in two dimensions, and where the cylinder joins its own periodic image.
static inline double half_length_of(const model *world, const probe *cylinder) {
    const int axis = longest_axis(cylinder->normal);
    const double laps =
        cylinder->length * fabs(along(cylinder->normal, axis)) * along(model_periods(world).inverse_length, axis);
    return world->dimensions == 2 || (laps > 1 - 1e-12 && !model_deforms(world)) ? INFINITY : cylinder->length / 2;
}

// Of a region, or of a whole grid.
static inline double volume_of_probe(const model *world, const probe *which) {
    if (which->shape == PRILL_PROBE_CYLINDER)
        return M_PI * which->radius * which->radius * (world->dimensions == 2 ? 1 : which->length);
    const real3 size = bounds_of_probe(world, which).size;
    return size.x * size.y * size.z;
}

// The whole reading of a plane, and that of an empty region.
static inline prill_probe_reading first_reading(const probe *which) {
    return (prill_probe_reading){.size = sizeof(prill_probe_reading), .crossed = which->crossed.value};
}

#endif
