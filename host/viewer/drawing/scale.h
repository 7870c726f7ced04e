// The values that the ends of a colour map stand for.
#ifndef PRILL_VIEWER_DRAWING_SCALE_H
#define PRILL_VIEWER_DRAWING_SCALE_H

#include "world/snapshots/values.h"

typedef enum colour_map { RISING_MAP, DIVERGING_MAP, HUE_MAP, HEAT_MAP, CHAIN_MAP } colour_map;

typedef struct colour_scale {
    colour_map map;
    range ends;          // as the legend shows them, in the user's units
    range values;        // at the two ends of the map, which with bands lie half a band further out
    double offset, unit; // of a snapshot's values
    int bands;           // one for each whole value; zero where values are continuous
    uint64_t materials;  // a bit for each that spheres have had
    bool is_pale;        // so that force chains stand out over it
    char title[80];
} colour_scale;

// The view's own range, or else one that suits the snapshot. It never shrinks from that of `earlier`, unless that is
// null or shows something else, so that colours keep their meaning from frame to frame.
colour_scale choose_scale(const view_settings *view, const snapshot_summary *summary, const value_traits *traits,
                          size_t materials, const colour_scale *earlier);

// Counts a size among the summary's values.
void summary_add_size(snapshot_summary *sizes, double size);

// As choose_scale, for sizes that are in the user's units. `given` is NaN where the view has no range.
colour_scale scale_for_sizes(colour_map map, const char *title, range given, const snapshot_summary *sizes,
                             double noise, const colour_scale *earlier);

// How far along the scale a value is, from 0 to 1.
double scale_share(const colour_scale *scale, double value);

#endif
