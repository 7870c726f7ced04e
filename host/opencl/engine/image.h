// The device's spheres and history, as the host sees them. A download and then an upload change no bit.
#ifndef PRILL_OPENCL_ENGINE_IMAGE_H
#define PRILL_OPENCL_ENGINE_IMAGE_H

#include "model/fields.h"
#include "opencl/engine/engine.h"

enum { FETCH_AHEAD = 8 }; // spheres

typedef union cell {
    float number;
    uint32_t whole;
} cell;

// The contents of the device's buffers, and their units.
typedef struct image {
    cell *state, *history;
    size_t slice, history_stride;
    double field_units[COUNT_OF(sphere_fields)], force_unit, torque_unit, normal_force_unit, virial_unit;
} image;

static inline image image_for(const engine *self) {
    image made = {.slice = self->slice,
                  .history_stride = HISTORY_COLUMNS(self->set) * (size_t)self->slice,
                  .force_unit = self->set.is_soft ? self->unit.length : unit_of(self, 1, 1, -2),
                  .torque_unit = self->set.is_soft ? 1 : unit_of(self, 1, 2, -2),
                  .normal_force_unit = unit_of(self, 1, 1, -2),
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

static inline void put_vector(cell *first, size_t slice, real3 value, bool compensated) {
    for (int axis = 0; axis < 3; axis++, first += slice) {
        first->number = (float)along(value, axis);
        if (compensated)
            first[3 * slice].number = remainder_of(along(value, axis));
    }
}

static inline real3 get_vector(const cell *first, size_t slice, bool compensated) {
    real3 value;
    for (int axis = 0; axis < 3; axis++, first += slice)
        *component(&value, axis) = (double)first->number + (compensated ? first[3 * slice].number : 0);
    return value;
}

// history.c. An upload also gives each sphere of the image its place among the rows. `places` has the place in the
// model of each of the device's spheres, or NONE.
prill_status upload_history(engine *self, image *copy, const model *world, prill_error *error);
prill_status download_history(const engine *self, const image *copy, const uint32_t *places, model *world,
                              prill_error *error);

#endif
