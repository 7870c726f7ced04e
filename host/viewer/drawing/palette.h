// Colours, in linear light, and the values that they stand for.
#ifndef PRILL_VIEWER_DRAWING_PALETTE_H
#define PRILL_VIEWER_DRAWING_PALETTE_H

#include "model/drawing/view.h"

#include "drawing/frame.h"

typedef struct colour {
    float red, green, blue, alpha;
} colour;

typedef struct theme {
    colour background, wall, line, text, panel;
} theme;

typedef struct colour_scale {
    enum colouring colouring;
    range values; // at the two ends, in the user's units
    double unit;  // of a snapshot's values
    int bands;    // one for each whole value; zero where values are continuous
} colour_scale;

const theme *theme_for(const view_settings *view);

// The view's own range, or else one that suits the snapshot. A range of speeds, forces or contacts never shrinks from
// that of `earlier`, unless that is null, so that colours keep their meaning from frame to frame.
colour_scale choose_scale(const view_settings *view, const snapshot_summary *summary, const snapshot_frame *frame,
                          size_t materials, const colour_scale *earlier);

// `share` runs from 0 to 1 along the scale.
colour scale_colour(const colour_scale *scale, double share);

#endif
