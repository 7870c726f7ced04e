// What the spheres' colours stand for: the values of a column, gathered on the host, and how a range suits them.
#ifndef PRILL_WORLD_SNAPSHOTS_VALUES_H
#define PRILL_WORLD_SNAPSHOTS_VALUES_H

#include "model/drawing/view.h"
#include "world/world.h"

typedef enum value_spread {
    FROM_ZERO,    // a size
    AROUND_ZERO,  // a component, whose sign matters
    END_TO_END,   // a place or a property, of which every value is to be told apart
    UNKNOWN_KIND, // a file's own column
    LABELS,       // names of groups, which have no order. They are taken modulo LABEL_COLOURS.
} value_spread;

enum { LABEL_COLOURS = 31 };

// A packed value stands for `offset + unit * value`, so that a float holds it in any unit and far from zero.
typedef struct value_traits {
    value_spread spread;
    double offset, unit;
    double noise; // a smaller size or difference is no more than rounding
    bool is_whole;
} value_traits;

// Where the spheres are: in a world, or else in a frame of a recording.
typedef struct value_source {
    prill_world *world;
    const recorded_frame *recorded;
    const model *setting;
    snapshot_frame frame;
} value_source;

// For a colouring that packing works out.
value_traits traits_of_colouring(const value_source *source, enum colouring by);

// Replaces the values with those of the view's column, in id order. Only that column comes from a device.
prill_status gather_values(const value_source *source, const view_settings *view, value_array *values,
                           value_traits *traits, prill_error *error);

// The greatest force that is no more than rounding.
double force_noise(const value_source *source);

#endif
