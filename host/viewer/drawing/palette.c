#include "viewer/drawing/palette.h"

#include "viewer/drawing/camera.h"
#include "world/snapshots/packer.h"

#define GOLDEN_DEGREES 137.5

const theme *theme_for(const view_settings *view) {
    static const theme light = {
        {1, 1, 1, 1}, {0.93f, 0.93f, 0.94f, 1}, {0.12f, 0.13f, 0.16f, 1}, {0.02f, 0.022f, 0.03f, 1}, {1, 1, 1, 0.82f}};
    static const theme dark = {{0.005f, 0.006f, 0.009f, 1},
                               {0.03f, 0.034f, 0.045f, 1},
                               {0.3f, 0.33f, 0.4f, 1},
                               {0.8f, 0.82f, 0.86f, 1},
                               {0.005f, 0.006f, 0.009f, 0.82f}};
    return view->is_dark ? &dark : &light;
}

// From lightness, chroma and hue in Ottosson's Oklab, where equal steps look about equally large.
static colour from_oklab(double lightness, double chroma, double hue_degrees) {
    const real3 lab = {lightness, chroma * cos(radians(hue_degrees)), chroma * sin(radians(hue_degrees))};
    const real3 cones = {pow(dot3(lab, make3(1, 0.39633778, 0.21580376)), 3),
                         pow(dot3(lab, make3(1, -0.10556135, -0.06385417)), 3),
                         pow(dot3(lab, make3(1, -0.08948418, -1.29148555)), 3)};
    return (colour){(float)clamped(dot3(cones, make3(4.07674166, -3.30771159, 0.23096993)), 0, 1),
                    (float)clamped(dot3(cones, make3(-1.26843800, 2.60975740, -0.34131940)), 0, 1),
                    (float)clamped(dot3(cones, make3(-0.00419609, -0.70341861, 1.70761470)), 0, 1), 1};
}

// Blue through rose to gold. Lightness rises evenly, so the order survives in grey, and it starts high enough for
// shading to show on the darkest spheres.
static colour ramp(double share) {
    return from_oklab(0.54 + 0.36 * share, 0.125 + 0.035 * sin(M_PI * share), 245 + 207 * share);
}

colour scale_colour(const colour_scale *scale, double share) {
    if (!scale->bands)
        return ramp(share);
    const double band = least(floor(share * scale->bands), scale->bands - 1);
    if (scale->colouring == BY_MATERIAL)
        return from_oklab((int)band % 2 ? 0.76 : 0.64, 0.13, 250 + GOLDEN_DEGREES * band);
    return ramp(ratio(band, scale->bands - 1));
}

// The least number of two significant digits or fewer, from a short list, that is no less than `value`.
static double round_upwards(double value) {
    static const double steps[] = {1, 1.2, 1.6, 2, 2.4, 3, 4, 5, 6, 8, 10};
    const double decade = pow(10, floor(log10(value)));
    size_t step = 0;
    while (step + 1 < COUNT_OF(steps) && steps[step] * decade < value * (1 - 1e-6))
        step++;
    return steps[step] * decade;
}

// A few outliers must not leave all the rest in one colour.
static double usual_top(const snapshot_summary *summary) {
    const double mean = ratio(summary->values, (double)summary->count);
    const double variance = greatest(ratio(summary->squares, (double)summary->count) - mean * mean, 0);
    return least(summary->extremes.greatest, mean + 3 * sqrt(variance));
}

static range suitable_values(const colour_scale *scale, const snapshot_summary *summary, double earlier_top) {
    const double top = usual_top(summary) * scale->unit;
    if (scale->colouring == BY_LAYER)
        return (range){1, STARTING_LAYERS};
    if (scale->colouring == BY_CONTACTS)
        return (range){0, greatest(greatest(ceil(top), 1), floor(earlier_top))};
    if (scale->colouring == BY_RADIUS && summary->count)
        return (range){summary->extremes.least * scale->unit, summary->extremes.greatest * scale->unit};
    return (range){0, greatest(isnormal(top) ? round_upwards(top) : 0, earlier_top)};
}

colour_scale choose_scale(const view_settings *view, const snapshot_summary *summary, const snapshot_frame *frame,
                          size_t materials, const colour_scale *earlier) {
    const enum colouring by = view->colouring;
    const bool is_whole = by == BY_MATERIAL || by == BY_CONTACTS || by == BY_LAYER;
    colour_scale scale = {by, view->values, is_whole ? 1 : frame->length * (by == BY_FORCE ? frame->mass : 1), 0};
    if (by == BY_MATERIAL)
        scale.values = (range){0, greatest((double)materials - 1, 0)};
    else if (isnan(scale.values.least))
        scale.values =
            suitable_values(&scale, summary, earlier && earlier->colouring == by ? earlier->values.greatest : 0);
    if (is_whole) {
        scale.values = (range){floor(scale.values.least) - 0.5, ceil(scale.values.greatest) + 0.5};
        scale.bands = (int)least(scale.values.greatest - scale.values.least, PALETTE_COLOURS);
    }
    return scale;
}
