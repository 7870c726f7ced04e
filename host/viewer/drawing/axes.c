#include "viewer/drawing/axes.h"

#include "viewer/drawing/panel.h"

#include <stdio.h>

// In letter heights.
#define ARM 1.5f
#define SIDE 5.0f // of the square that holds the arms and their names
#define LONGEST_BAR 7.0f
#define LEAST_ROOM 26.0f // a narrower picture keeps its width for the legend

#define SHORTEST_ARM 0.2 // as a share of its length; an axis that points more nearly at the eye is left out

static prill_status draw_arm(const lens *seen, int axis, overlay *onto, rectangle square, const theme *colours,
                             prill_error *error) {
    static const colour paints[] = {{0.75f, 0.08f, 0.06f, 1}, {0.06f, 0.42f, 0.08f, 1}, {0.07f, 0.2f, 0.85f, 1}};
    const float right = (float)along(seen->right, axis), down = (float)-along(seen->up, axis);
    const float shown = hypotf(right, down), letter = onto->letter_height;
    if (shown < SHORTEST_ARM)
        return PRILL_OK;
    const float x = (square.left + square.right) / 2, y = (square.top + square.bottom) / 2;
    const float arm = ARM * letter, name = arm + 0.55f * letter / shown;
    TRY(overlay_line(onto, (rectangle){x, y, x + arm * right, y + arm * down}, letter / 9, paints[axis], error));
    return overlay_write(onto, x + name * right - overlay_width(onto, axis_words[axis]) / 2,
                         y + name * down + 0.25f * letter, axis_words[axis], colours->text, error);
}

// The greatest of 1, 2 and 5 times a power of ten that is no more than `length`.
static double round_length(double length) {
    const double decade = pow(10, floor(log10(length)));
    return decade * (length >= 5 * decade ? 5 : length >= 2 * decade ? 2 : 1);
}

static prill_status draw_bar(double length, overlay *onto, rectangle bar, const theme *colours, prill_error *error) {
    const float unit = fmaxf(roundf(onto->letter_height / 12), 1), tick = 3 * unit;
    const rectangle parts[] = {{bar.left, bar.top, bar.right, bar.top + unit},
                               {bar.left, bar.top - tick, bar.left + unit, bar.top + unit + tick},
                               {bar.right - unit, bar.top - tick, bar.right, bar.top + unit + tick}};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        TRY(overlay_fill(onto, parts[i], colours->text, error));
    char text[32];
    snprintf(text, sizeof text, "%g", length);
    return overlay_write(onto, (bar.left + bar.right - overlay_width(onto, text)) / 2, bar.bottom, text, colours->text,
                         error);
}

prill_status axes_draw(const lens *seen, double pixel, overlay *onto, picture_size *room, const theme *colours,
                       prill_error *error) {
    const float letter = onto->letter_height, side = SIDE * letter, gap = roundf(0.6f * letter);
    if ((float)room->width < LEAST_ROOM * letter || !isnormal(pixel))
        return PRILL_OK;
    const double length = round_length(LONGEST_BAR * letter * pixel);
    const float width = roundf((float)(length / pixel));
    rectangle area;
    TRY(panel_backing(onto, *room, BOTTOM_LEFT, side + gap + width, side, colours, &area, error));
    room->height -= panel_pitch(onto, side);
    for (int axis = 0; axis < 3; axis++)
        TRY(draw_arm(seen, axis, onto, (rectangle){area.left, area.top, area.left + side, area.bottom}, colours,
                     error));
    return draw_bar(length, onto,
                    (rectangle){area.right - width, area.bottom - roundf(1.4f * letter), area.right, area.bottom},
                    colours, error);
}
