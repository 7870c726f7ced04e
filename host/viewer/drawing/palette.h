// Colours, in linear light.
#ifndef PRILL_VIEWER_DRAWING_PALETTE_H
#define PRILL_VIEWER_DRAWING_PALETTE_H

#include "viewer/drawing/scale.h"

#include "drawing/frame.h"

typedef struct colour {
    float red, green, blue, alpha;
} colour;

typedef struct theme {
    colour background, wall, line, text, panel;
} theme;

const theme *theme_for(const view_settings *view);

// For words that say less than those beside them.
colour faint_text(const theme *colours);

// `share` runs from 0 to 1 along the scale.
colour scale_colour(const colour_scale *scale, double share, const theme *colours);

// The scale's colours, and then that of a sphere which has no value.
void fill_palette(const colour_scale *scale, const theme *colours, colour palette[PALETTE_COLOURS]);

#endif
