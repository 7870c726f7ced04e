#include "viewer/drawing/palette.h"

#define GOLDEN_DEGREES 137.5
#define PALE_SHARE 0.3f // of a colour that is left where it is pale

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

// Blue below zero and red above it, alike in lightness, so that neither sign looks the larger. `lean` is from -1 to 1.
static colour diverging(double lean) {
    return from_oklab(0.9 - 0.36 * fabs(lean), 0.17 * pow(fabs(lean), 0.8), lean < 0 ? 255 : 28);
}

// Zero keeps the middle colour, even where the range is lopsided.
static double lean_of(const colour_scale *scale, double share) {
    const range ends = scale->ends;
    const double value = ends.least + share * (ends.greatest - ends.least);
    return ends.least < ends.greatest ? value / (value < 0 ? -ends.least : ends.greatest) : 0;
}

// Straw through orange to a dark red: it darkens where the spheres' map lightens, so that the two are told apart.
static colour heat(double share) {
    return from_oklab(0.96 - 0.58 * share, 0.05 + 0.15 * sin(0.78 * M_PI * share), 100 - 92 * share);
}

// From a faint orange to what stands out most against the background.
static colour chain(double share, const theme *colours) {
    const bool is_on_dark = colours->background.green < colours->text.green;
    return is_on_dark ? from_oklab(0.55 + 0.4 * share, 0.15, 25 + 75 * share)
                      : from_oklab(0.74 - 0.42 * share, 0.13 + 0.06 * sin(M_PI * share), 62 - 55 * share);
}

static colour mapped(const colour_scale *scale, double share, const theme *colours) {
    const double band = least(floor(share * scale->bands), scale->bands - 1);
    share = scale->bands ? ratio(band, scale->bands - 1) : share;
    switch (scale->map) {
    case DIVERGING_MAP:
        return diverging(lean_of(scale, share));
    case HUE_MAP:
        return from_oklab((int)band % 2 ? 0.76 : 0.64, 0.13, 250 + GOLDEN_DEGREES * band);
    case HEAT_MAP:
        return heat(share);
    case CHAIN_MAP:
        return chain(share, colours);
    default:
        return ramp(share);
    }
}

colour scale_colour(const colour_scale *scale, double share, const theme *colours) {
    const colour full = mapped(scale, share, colours), plain = colours->wall;
    const float kept = scale->is_pale ? PALE_SHARE : 1;
    return (colour){kept * full.red + (1 - kept) * plain.red, kept * full.green + (1 - kept) * plain.green,
                    kept * full.blue + (1 - kept) * plain.blue, 1};
}

void fill_palette(const colour_scale *scale, const theme *colours, colour palette[PALETTE_COLOURS]) {
    for (int i = 0; i < SCALE_COLOURS; i++)
        palette[i] = scale_colour(scale, (i + 0.5) / SCALE_COLOURS, colours);
    palette[SCALE_COLOURS] = from_oklab(0.55, 0, 0);
}

colour faint_text(const theme *colours) {
    colour faint = colours->text;
    faint.alpha = 0.68f;
    return faint;
}
