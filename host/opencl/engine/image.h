// The device's spheres and loads, as the host sees them. A download and then an upload change no bit.
#ifndef PRILL_OPENCL_ENGINE_IMAGE_H
#define PRILL_OPENCL_ENGINE_IMAGE_H

#include "model/fields.h"
#include "opencl/engine/engine.h"

typedef union cell {
    float number;
    uint32_t whole;
} cell;

// The contents of the device's buffers, and their units.
typedef struct image {
    cell *state, *loads;
    size_t slice, load_stride;
    double field_units[COUNT_OF(sphere_fields)], force_unit, torque_unit, pressing_unit, virial_unit;
} image;

static inline image image_for(const engine *self) {
    image made = {.slice = self->slice,
                  .load_stride = LOAD_COLUMNS(self->set) * (size_t)self->slice,
                  .force_unit = self->set.is_soft ? self->unit.length : unit_of(self, 1, 1, -2),
                  .torque_unit = self->set.is_soft ? 1 : unit_of(self, 1, 2, -2),
                  .pressing_unit = unit_of(self, 1, 1, -2),
                  .virial_unit = unit_of(self, 1, 2, -1)};
    for (size_t f = 0; f < COUNT_OF(sphere_fields); f++)
        made.field_units[f] = unit_of(self, 0, sphere_fields[f].length_power, sphere_fields[f].time_power);
    return made;
}

static inline cell *home_of(const image *copy, size_t sphere) {
    return copy->state + HOME_FOR(sphere, copy->slice);
}

static inline virial_share virial_at(const image *copy, const cell *home) {
    return (virial_share){home[ID * copy->slice].whole, home[VIRIAL * copy->slice].number * copy->virial_unit,
                          home[VIRIAL_REMAINDER * copy->slice].number * copy->virial_unit};
}

#endif
