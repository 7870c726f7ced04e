#include "viewer/drawing/legend.h"

#include "viewer/drawing/panel.h"

#include <stdio.h>

static const char *const titles[COLOURINGS] = {[BY_SPEED] = "speed",
                                               [BY_RADIUS] = "radius",
                                               [BY_CONTACTS] = "loaded contacts",
                                               [BY_FORCE] = "contact force",
                                               [BY_LAYER] = "starting layer"};

static prill_status list_materials(const colour_scale *scale, const model *world, overlay *onto, picture_size size,
                                   const theme *colours, prill_error *error) {
    panel list = {.place = BOTTOM_RIGHT};
    for (size_t i = 0; i < world->materials.count && i < PANEL_ROWS; i++) {
        panel_add(&list, "", "%s", world->materials.items[i].name);
        list.rows[i].swatch = scale_colour(scale, ((double)i + 0.5) / scale->bands);
    }
    return panel_draw(&list, onto, size, colours, error);
}

static prill_status draw_bar(const colour_scale *scale, overlay *onto, rectangle bar, prill_error *error) {
    const float width = bar.right - bar.left;
    for (int column = 0; column < (int)width; column++) {
        const float left = bar.left + (float)column;
        TRY(overlay_fill(onto, (rectangle){left, bar.top, left + 1, bar.bottom},
                         scale_colour(scale, (column + 0.5) / width), error));
    }
    return PRILL_OK;
}

// The two ends, and for continuous values the middle.
static prill_status draw_numbers(const colour_scale *scale, overlay *onto, rectangle area, colour paint,
                                 prill_error *error) {
    const double inset = scale->bands ? 0.5 : 0, low = scale->values.least + inset;
    const double span = scale->values.greatest - inset - low;
    for (int halves = 0; halves <= (span > 0 ? 2 : 0); halves += scale->bands ? 2 : 1) {
        char text[32];
        snprintf(text, sizeof text, "%.3g", low + 0.5 * halves * span);
        const float room = area.right - area.left - overlay_width(onto, text);
        TRY(overlay_write(onto, area.left + 0.5f * (float)halves * room, area.bottom, text, paint, error));
    }
    return PRILL_OK;
}

prill_status legend_draw(const colour_scale *scale, const model *world, overlay *onto, picture_size size,
                         const theme *colours, prill_error *error) {
    if (scale->colouring == BY_MATERIAL)
        return list_materials(scale, world, onto, size, colours, error);
    const float letter = onto->letter_height;
    rectangle area;
    TRY(panel_backing(onto, size, BOTTOM_RIGHT, 13 * letter, 3 * letter, colours, &area, error));
    TRY(overlay_write(onto, area.left, area.top + 0.8f * letter, titles[scale->colouring], colours->text, error));
    TRY(draw_bar(scale, onto, (rectangle){area.left, area.top + 1.25f * letter, area.right, area.top + 1.95f * letter},
                 error));
    return draw_numbers(scale, onto, area, colours->text, error);
}
