// What the tables of keys that can change as a world runs have in common: see update.c.
#ifndef PRILL_IO_SCENE_CHANGEABLE_H
#define PRILL_IO_SCENE_CHANGEABLE_H

#include "io/scene/loader.h"
#include "io/scene/update.h"
#include "world/revision.h"

typedef struct update {
    revision changes;
    const model *contents;
    note_list notes;
    document unfolded; // the settings, as maps within maps
    ramp_stair *stair; // null unless the numbers go only part of the way

    // What the path has named so far.
    uint32_t between[2]; // materials; the second is ALONE for one by itself
    wall_revision *wall;
    prill_emitter_def *pace;
} update;

// `type` is the one that the scene's schema has for the value.
typedef prill_status taker(update *self, node *given, const value_type *type, prill_error *error);

// A table of them ends with a null key. If that last row has a function, it takes every coefficient of a surface.
typedef struct changeable {
    const char *key;
    taker *take;
} changeable;

// update.c
prill_status update_check_value(const update *self, node *given, const value_type *type, prill_error *error);

// `*number` and `*vector` must hold the present value, since a ramp goes on from there. A taker that uses neither of
// these two is called again on every stair of a ramp, with the same value.
prill_status update_take_number(const update *self, node *given, const value_type *type, double *number,
                                prill_error *error);
prill_status update_take_vector(const update *self, node *given, const value_type *type, real3 *vector,
                                prill_error *error);

// For a number that no ramp applies to, such as a time.
prill_status update_take_at_once(const update *self, node *given, const value_type *type, double *number,
                                 prill_error *error);

// Whether an earlier stair of the same ramp has taken all that changes at once.
static inline bool update_is_repeated(const update *self) {
    return self->stair && !self->stair->is_first;
}

size_t update_index_below(const node *entry, size_t count);
prill_status update_check_is_map(const node *given, const char *example, prill_error *error);
prill_status update_take_keys(update *self, const node *given, const value_type *type, const changeable *rows,
                              const char *example, prill_error *error);

taker update_walls;  // in update_walls.c
taker update_fluid;  // in fluid.c
taker update_domain; // in update_domain.c

#endif
