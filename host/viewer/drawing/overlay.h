// Text and rectangles over the picture, placed in pixels from its top left.
#ifndef PRILL_VIEWER_DRAWING_OVERLAY_H
#define PRILL_VIEWER_DRAWING_OVERLAY_H

#include "viewer/drawing/graphics.h"
#include "viewer/drawing/palette.h"

#include <stb_truetype.h>

enum { FIRST_LETTER = ' ', LETTERS = '~' - ' ' + 1 };

typedef struct rectangle {
    float left, top, right, bottom;
} rectangle;

typedef struct overlay_vertex {
    float places[4];
    colour paint;
} overlay_vertex;

typedef struct overlay {
    GLuint program, array, buffer, font;
    float letter_height;
    int font_side;
    stbtt_bakedchar letters[LETTERS];
    ARRAY(overlay_vertex) vertices;
} overlay;

prill_status overlay_create(overlay *self, prill_error *error);
void overlay_release(overlay *self);

// Empties the overlay, and sizes its letters for a picture.
prill_status overlay_begin(overlay *self, picture_size size, prill_error *error);

prill_status overlay_fill(overlay *self, rectangle area, colour paint, prill_error *error);

// From the left and top of `ends` to its right and bottom, with soft sides.
prill_status overlay_line(overlay *self, rectangle ends, float width, colour paint, prill_error *error);

// A byte beyond printable ASCII shows as a question mark.
prill_status overlay_write(overlay *self, float left, float baseline, const char *text, colour paint,
                           prill_error *error);
float overlay_width(const overlay *self, const char *text);

prill_status overlay_draw(const overlay *self, prill_error *error);

#endif
