#include "viewer/drawing/legend.h"

#include "viewer/drawing/panel.h"

#include <stdio.h>

#define BAR_LENGTH 13.0f // in letter heights

prill_status legend_list(const colour_scale *scale, const model *world, overlay *onto, picture_size *room,
                         const theme *colours, prill_error *error) {
    panel list = {.place = BOTTOM_RIGHT};
    for (size_t i = 0; i < world->materials.count && list.count < PANEL_ROWS; i++) {
        if (!(scale->materials >> i & 1))
            continue;
        panel_add(&list, "", "%s", world->materials.items[i].name);
        list.rows[list.count - 1].swatch = scale_colour(scale, ((double)i + 0.5) / scale->bands, colours);
    }
    TRY(panel_draw(&list, onto, *room, colours, error));
    room->height -= list.count ? panel_pitch(onto, panel_height(&list, onto)) : 0;
    return PRILL_OK;
}

// That of the chains is a wedge, since their force shows in their width too.
static prill_status draw_bar(const colour_scale *scale, overlay *onto, rectangle bar, const theme *colours,
                             prill_error *error) {
    const float width = bar.right - bar.left;
    const bool has_span = scale->values.greatest > scale->values.least;
    for (int column = 0; column < (int)width; column++) {
        const float left = bar.left + (float)column, share = ((float)column + 0.5f) / width;
        const float top = scale->map == CHAIN_MAP ? bar.bottom - 1 - share * (bar.bottom - 1 - bar.top) : bar.top;
        TRY(overlay_fill(onto, (rectangle){left, top, left + 1, bar.bottom},
                         scale_colour(scale, has_span ? share : 0, colours), error));
    }
    return PRILL_OK;
}

typedef struct number_label {
    char text[32];
} number_label;

// Three digits, or as many more as tell the ends apart. Numbers below a million have no exponent.
static number_label label_of(double value, double span) {
    const double size = fabs(value), whole_digits = size < 1e6 ? floor(log10(greatest(size, 1))) + 1 : 0;
    const double digits = 3 + (span > 0 && size > span ? floor(log10(size / span)) : 0);
    number_label label;
    snprintf(label.text, sizeof label.text, "%.*g", (int)clamped(digits, whole_digits, 15), value + 0.0);
    return label;
}

// The two ends, and for continuous values the middle, where there is room for it.
static prill_status draw_numbers(const colour_scale *scale, overlay *onto, rectangle area, colour paint,
                                 prill_error *error) {
    const double inset = scale->bands ? 0.5 : 0, low = scale->values.least + inset;
    const double span = scale->values.greatest - inset - low;
    const double middle = fabs(low + span / 2) < 0.005 * span ? 0 : low + span / 2; // within a pixel of it
    const number_label labels[] = {label_of(low, span), label_of(middle, span), label_of(low + span, span)};
    const float width = area.right - area.left;
    const float ends = fmaxf(overlay_width(onto, labels[0].text), overlay_width(onto, labels[2].text));
    const bool has_middle = !scale->bands && 2 * ends + overlay_width(onto, labels[1].text) < 0.92f * width;
    for (int halves = 0; halves <= (span > 0 ? 2 : 0); halves += has_middle ? 1 : 2) {
        const char *text = labels[halves].text;
        const float left = area.left + 0.5f * (float)halves * (width - overlay_width(onto, text));
        TRY(overlay_write(onto, left, area.bottom, text, paint, error));
    }
    return PRILL_OK;
}

prill_status legend_draw(const colour_scale *scale, const char *remark, overlay *onto, picture_size *room,
                         const theme *colours, prill_error *error) {
    const float letter = onto->letter_height, height = roundf((*remark ? 4.1f : 3) * letter);
    const float words = fmaxf(overlay_width(onto, scale->title), overlay_width(onto, remark));
    rectangle area;
    TRY(panel_backing(onto, *room, BOTTOM_RIGHT, fmaxf(BAR_LENGTH * letter, ceilf(words)), height, colours, &area,
                      error));
    room->height -= panel_pitch(onto, height);
    TRY(overlay_write(onto, area.left, area.top + 0.8f * letter, scale->title, colours->text, error));
    TRY(overlay_write(onto, area.left, area.top + 1.9f * letter, remark, faint_text(colours), error));
    const rectangle bar = {area.left, area.bottom - 1.75f * letter, area.right, area.bottom - 1.05f * letter};
    TRY(draw_bar(scale, onto, bar, colours, error));
    return draw_numbers(scale, onto, area, colours->text, error);
}
