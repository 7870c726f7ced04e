#include "viewer/drawing/scale.h"

#include "world/snapshots/packer.h"

#include <stdio.h>
#include <string.h>

enum { MOST_BANDS = 32 }; // whole values in a column that spans more are shown as continuous ones

// The least number of two significant digits or fewer, from a short list, that is no less than `value`.
static double round_upwards(double value) {
    static const double steps[] = {1, 1.2, 1.6, 2, 2.4, 3, 4, 5, 6, 8, 10};
    const double decade = pow(10, floor(log10(value)));
    size_t step = 0;
    while (step + 1 < COUNT_OF(steps) && steps[step] * decade < value * (1 - 1e-6))
        step++;
    return steps[step] * decade;
}

static range in_users_units(range packed, const value_traits *traits) {
    return (range){traits->offset + traits->unit * packed.least, traits->offset + traits->unit * packed.greatest};
}

// A few outliers must not leave all the rest in one colour.
static range usual_values(const snapshot_summary *summary, const value_traits *traits) {
    const double mean = summary->values / (double)summary->valued;
    const double reach = 3 * sqrt(greatest(summary->squares / (double)summary->valued - mean * mean, 0));
    return in_users_units(
        (range){greatest(summary->extremes.least, mean - reach), least(summary->extremes.greatest, mean + reach)},
        traits);
}

// What is left when all is at rest takes the colour of zero, or nearly.
static double rounded_top(double top, const value_traits *traits) {
    if (traits->is_whole)
        return greatest(ceil(top), 1);
    return isnormal(top) ? round_upwards(greatest(top, traits->noise)) : 0;
}

static range suitable_ends(const snapshot_summary *summary, const value_traits *traits) {
    if (!summary->valued)
        return (range){NAN, NAN};
    const range usual = usual_values(summary, traits), all = in_users_units(summary->extremes, traits);
    const double top = rounded_top(greatest(-usual.least, usual.greatest), traits);
    if (traits->spread == FROM_ZERO)
        return (range){0, top};
    if (traits->spread == AROUND_ZERO)
        return (range){-top, top};
    if (traits->spread == END_TO_END || (traits->is_whole && all.greatest - all.least < MOST_BANDS))
        return all;
    if (usual.least < -traits->noise && usual.greatest > traits->noise)
        return (range){-top, top};
    return (range){usual.greatest > traits->noise ? greatest(usual.least, 0) : usual.least,
                   usual.least < -traits->noise ? least(usual.greatest, 0) : usual.greatest};
}

// Values that differ by no more than rounding get one colour.
static range grown_ends(const colour_scale *scale, range ends, double noise, const colour_scale *earlier) {
    if (earlier && strcmp(earlier->title, scale->title) == 0)
        ends = (range){fmin(ends.least, earlier->ends.least), fmax(ends.greatest, earlier->ends.greatest)};
    return ends.greatest - ends.least < 0.99 * noise ? (range){ends.least, ends.least} : ends;
}

static range or_zeros(range ends) {
    return isnan(ends.least) ? (range){0, 0} : ends;
}

static const char *title_of(const view_settings *view) {
    static const char *const titles[] = {[BY_SPEED] = "speed",         [BY_RADIUS] = "radius",
                                         [BY_MATERIAL] = "material",   [BY_CONTACTS] = "loaded contacts",
                                         [BY_FORCE] = "contact force", [BY_LAYER] = "starting layer"};
    return view->colouring == BY_COLUMN ? view->column : titles[view->colouring];
}

static colour_map map_for(const view_settings *view, const value_traits *traits, range ends) {
    if (view->colouring == BY_MATERIAL || traits->spread == LABELS)
        return HUE_MAP;
    const bool has_both_signs = ends.least < 0 && ends.greatest > 0;
    const bool is_all_zero = ends.least == 0 && ends.greatest == 0;
    return (traits->spread == AROUND_ZERO && (has_both_signs || is_all_zero)) ||
                   (traits->spread == UNKNOWN_KIND && has_both_signs)
               ? DIVERGING_MAP
               : RISING_MAP;
}

colour_scale choose_scale(const view_settings *view, const snapshot_summary *summary, const value_traits *traits,
                          size_t materials, const colour_scale *earlier) {
    colour_scale scale = {.ends = view->values, .offset = traits->offset, .unit = traits->unit};
    snprintf(scale.title, sizeof scale.title, "%s", title_of(view));
    scale.materials = summary->materials | (earlier ? earlier->materials : 0);
    if (view->colouring == BY_MATERIAL)
        scale.ends = (range){0, greatest((double)materials - 1, 0)};
    else if (traits->spread == LABELS)
        scale.ends = (range){0, LABEL_COLOURS - 1};
    else if (isnan(scale.ends.least) && view->colouring == BY_LAYER)
        scale.ends = (range){1, STARTING_LAYERS};
    else if (isnan(scale.ends.least))
        scale.ends = grown_ends(&scale, suitable_ends(summary, traits), traits->noise, earlier);
    scale.values = or_zeros(scale.ends);
    scale.map = map_for(view, traits, scale.values);
    const double span = scale.values.greatest - scale.values.least;
    if (traits->is_whole && (view->colouring != BY_COLUMN || (span < MOST_BANDS && span == rint(span)))) {
        scale.values = (range){floor(scale.values.least) - 0.5, ceil(scale.values.greatest) + 0.5};
        scale.bands = (int)least(scale.values.greatest - scale.values.least, SCALE_COLOURS);
    }
    return scale;
}

void summary_add_size(snapshot_summary *sizes, double size) {
    sizes->extremes = (range){least(sizes->extremes.least, size), greatest(sizes->extremes.greatest, size)};
    sizes->values += size;
    sizes->squares += size * size;
    sizes->valued++;
}

colour_scale scale_for_sizes(colour_map map, const char *title, range given, const snapshot_summary *sizes,
                             double noise, const colour_scale *earlier) {
    const value_traits traits = {FROM_ZERO, .unit = 1, .noise = noise};
    colour_scale scale = {map, given, .unit = 1};
    snprintf(scale.title, sizeof scale.title, "%s", title);
    if (isnan(given.least))
        scale.ends = grown_ends(&scale, suitable_ends(sizes, &traits), noise, earlier);
    scale.values = or_zeros(scale.ends);
    return scale;
}

double scale_share(const colour_scale *scale, double value) {
    return clamped(ratio(value - scale->values.least, scale->values.greatest - scale->values.least), 0, 1);
}
