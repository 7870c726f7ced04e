#include "viewer/timeline.h"

#define LEAST_MARK_GAP 6 // pixels; frames that are closer have no marks

void timeline_describe(const timeline *self, panel *rows) {
    if (!isnan(self->time))
        panel_add(rows, "time", "%.5g", self->time);
    if (!isnan(self->step))
        panel_add(rows, "step", "%.0f", self->step);
    if (self->count > 1)
        panel_add(rows, "frame", "%zu of 0 to %zu", self->index, self->count - 1);
}

int timeline_height(const overlay *onto) {
    return (int)roundf(1.8f * onto->letter_height);
}

static float margin_of(const overlay *onto) {
    return roundf(1.2f * onto->letter_height);
}

static float length_of(const overlay *onto, picture_size size) {
    return fmaxf((float)size.width - 2 * margin_of(onto), 1);
}

static float column_of(const timeline *self, const overlay *onto, picture_size size, size_t index) {
    return margin_of(onto) + roundf(length_of(onto, size) * (float)ratio((double)index, (double)self->count - 1));
}

size_t timeline_frame_at(const timeline *self, const overlay *onto, picture_size size, double x) {
    return (size_t)round(clamped((x - margin_of(onto)) / length_of(onto, size), 0, 1) * ((double)self->count - 1));
}

prill_status timeline_draw(const timeline *self, overlay *onto, picture_size size, const theme *colours,
                           prill_error *error) {
    const float bottom = (float)size.height, top = bottom - (float)timeline_height(onto);
    const float middle = roundf((top + bottom) / 2), unit = fmaxf(roundf(onto->letter_height / 8), 1);
    const float left = margin_of(onto), right = left + length_of(onto, size);
    const float now = column_of(self, onto, size, self->index);
    colour faint = colours->text;
    faint.alpha = 0.3f;
    TRY(overlay_fill(onto, (rectangle){0, top, (float)size.width, bottom}, colours->panel, error));
    TRY(overlay_fill(onto, (rectangle){now, middle - unit, right, middle + unit}, faint, error));
    for (size_t i = 0; i < self->count && (float)self->count * LEAST_MARK_GAP <= right - left; i++) {
        const float mark = column_of(self, onto, size, i);
        TRY(overlay_fill(onto, (rectangle){mark, middle + unit, mark + 1, middle + 3 * unit}, faint, error));
    }
    TRY(overlay_fill(onto, (rectangle){left, middle - unit, now, middle + unit}, colours->text, error));
    return overlay_fill(onto, (rectangle){now - 2 * unit, middle - 4 * unit, now + 2 * unit, middle + 4 * unit},
                        colours->text, error);
}
