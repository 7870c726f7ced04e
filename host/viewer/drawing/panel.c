#include "viewer/drawing/panel.h"

#include <stdarg.h>
#include <stdio.h>

#define ROW_PITCH 1.25f // in letter heights

void panel_add(panel *self, const char *label, const char *format, ...) {
    if (self->count == PANEL_ROWS)
        return;
    struct panel_row *row = &self->rows[self->count++];
    *row = (struct panel_row){.label = label};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(row->value, sizeof row->value, format, arguments);
    va_end(arguments);
}

static float padding_of(const overlay *onto) {
    return roundf(0.5f * onto->letter_height);
}

prill_status panel_backing(overlay *onto, picture_size size, panel_place place, float width, float height,
                           const theme *colours, rectangle *inside, prill_error *error) {
    const float margin = roundf(1.2f * onto->letter_height), padding = padding_of(onto);
    const float left = roundf(place & 1 ? (float)size.width - margin - width : margin);
    const float top = roundf(place & 2 ? (float)size.height - margin - height : margin);
    *inside = (rectangle){left, top, left + width, top + height};
    return overlay_fill(onto,
                        (rectangle){left - padding, top - padding, inside->right + padding, inside->bottom + padding},
                        colours->panel, error);
}

int panel_pitch(const overlay *onto, float height) {
    return (int)(height + 2 * padding_of(onto));
}

float panel_height(const panel *self, const overlay *onto) {
    return roundf(ROW_PITCH * onto->letter_height) * (float)self->count;
}

prill_status panel_draw(const panel *self, overlay *onto, picture_size size, const theme *colours, prill_error *error) {
    if (!self->count)
        return PRILL_OK;
    const float letter = onto->letter_height, pitch = roundf(ROW_PITCH * letter);
    float labels = 0, values = 0;
    for (const struct panel_row *row = self->rows; row < self->rows + self->count; row++) {
        labels = fmaxf(labels, overlay_width(onto, row->label) + (row->swatch.alpha > 0 ? 1.3f : 0.7f) * letter);
        values = fmaxf(values, overlay_width(onto, row->value));
    }
    rectangle area;
    TRY(panel_backing(onto, size, self->place, labels + values, panel_height(self, onto), colours, &area, error));
    for (size_t i = 0; i < self->count; i++) {
        const float baseline = area.top + pitch * (float)i + roundf(0.92f * letter), side = roundf(0.8f * letter);
        TRY(overlay_fill(onto, (rectangle){area.left, baseline + 1 - side, area.left + side, baseline + 1},
                         self->rows[i].swatch, error));
        TRY(overlay_write(onto, area.left, baseline, self->rows[i].label, faint_text(colours), error));
        TRY(overlay_write(onto, area.left + labels, baseline, self->rows[i].value, colours->text, error));
    }
    return PRILL_OK;
}
