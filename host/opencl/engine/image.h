// The device's spheres and history, as the host sees them. A download and then an upload change no bit.
#ifndef PRILL_OPENCL_ENGINE_IMAGE_H
#define PRILL_OPENCL_ENGINE_IMAGE_H

#include "model/cell.h"
#include "model/columns.h"
#include "opencl/engine/engine.h"

#include <string.h>

enum { FETCH_AHEAD = 8 }; // spheres

typedef union cell {
    float number;
    uint32_t whole;
} cell;

// The contents of the device's buffers, and their units.
typedef struct image {
    cell *state, *optional, *history;
    uint32_t optional_width, optional_starts[OPTIONAL_COUNT];
    size_t slots, slice, history_stride;
    double row_units[TABLE_ROWS], force_unit, torque_unit, normal_force_unit, virial_unit;
} image;

static inline image image_for(const engine *self) {
    image made = {.slots = self->set.stored,
                  .slice = self->slice,
                  .history_stride = HISTORY_COLUMNS(self->set) * (size_t)self->slice,
                  .force_unit = self->set.is_soft ? self->unit.length : unit_of(self, 1, 1, -2),
                  .torque_unit = self->set.is_soft ? 1 : unit_of(self, 1, 2, -2),
                  .normal_force_unit = unit_of(self, 1, 1, -2),
                  .virial_unit = unit_of(self, 1, 2, -1)};
    for (table_row row = 0; row < TABLE_ROWS; row++) {
        const column_spec *spec = &column_table[row];
        made.row_units[row] = unit_of(self, spec->mass_power, spec->length_power, spec->time_power);
    }
    made.optional_width = self->set.optional_width;
    memcpy(made.optional_starts, self->set.optional_starts, sizeof made.optional_starts);
    return made;
}

static inline cell *home_of(const image *copy, size_t sphere) {
    return copy->state + HOME_FOR(sphere, copy->slice);
}

// The first cell of a sphere's optional column.
static inline cell *optional_home_of(const image *copy, size_t sphere, table_row row) {
    return copy->optional + HOME_AMONG(sphere, copy->slice, copy->optional_width) +
           copy->optional_starts[row - FIRST_OPTIONAL_ROW] * copy->slice;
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

// A device may leave a centre outside the domain by its rounding. In a cell that deforms it stays there, since wrapping
// it would change its velocity too.
static inline real3 position_from_device(const model *world, real3 position) {
    return model_deforms(world) ? position : model_wrapped(world, position);
}

// upload.c. With no sphere, a slot becomes padding. `place` is in the model.
prill_status allocate_image(const engine *self, image *copy, size_t slots, prill_error *error);
void release_image(image *copy);
void put_sphere(const engine *self, const image *copy, size_t slot, const prill_sphere *sphere);
void put_optional(const image *copy, size_t slot, const model *world, size_t place);

// download.c. One column that the device holds, into the model.
void get_row(const image *copy, size_t slot, table_row row, model *world, size_t place);

// All of an image that has so many spheres.
prill_status read_image(engine *self, const image *copy, size_t present, model *world, prill_error *error);

// clumps.c. An upload also gives the image's members their words. `cells` are those of the buffer `clumps`.
prill_status upload_clumps(engine *self, const image *copy, const model *world, prill_error *error);
void get_clumps(const engine *self, const cell *cells, model *world);

// history.c. An upload also gives each sphere of the image its place among the rows. `places` has the place in the
// model of each of the device's spheres, or NONE.
prill_status upload_history(engine *self, image *copy, const model *world, prill_error *error);
prill_status download_history(const engine *self, const image *copy, const uint32_t *places, model *world,
                              prill_error *error);

#endif
