// A table of labels and values in a corner of the picture.
#ifndef PRILL_VIEWER_DRAWING_PANEL_H
#define PRILL_VIEWER_DRAWING_PANEL_H

#include "base/compiler.h"
#include "viewer/drawing/overlay.h"

enum { PANEL_ROWS = 32 };

// Bit 0 is for the right, and bit 1 for the bottom.
typedef enum panel_place { TOP_LEFT, TOP_RIGHT, BOTTOM_LEFT, BOTTOM_RIGHT } panel_place;

typedef struct panel {
    panel_place place;
    size_t count;
    struct panel_row {
        const char *label;
        char value[96];
        colour swatch; // stands before the value, unless it is transparent
    } rows[PANEL_ROWS];
} panel;

// The label is borrowed. A row too many is left out.
PRINTF_LIKE(3) void panel_add(panel *self, const char *label, const char *format, ...);

prill_status panel_draw(const panel *self, overlay *onto, picture_size size, const theme *colours, prill_error *error);

float panel_height(const panel *self, const overlay *onto); // of its contents

// From contents of this height to the next in a stack.
int panel_pitch(const overlay *onto, float height);

// Lays the backing for contents of this size in a corner, and says where they go.
prill_status panel_backing(overlay *onto, picture_size size, panel_place place, float width, float height,
                           const theme *colours, rectangle *inside, prill_error *error);

#endif
