#include "bench/page.h"

#include "base/error.h"
#include "bench/tables.h"
#include "report/svg.h"

#include <math.h>
#include <stdlib.h>

// In the plots' own pixels.
enum { WIDTH = 880, LEFT = 130, RIGHT = 800, BAR = 16, GAP = 10, AXIS = 26 };
enum { PANEL_WIDTH = 290, PANEL_HEIGHT = 250, PANEL_LEFT = 52, PANEL_RIGHT = 270, PANEL_TOP = 30, PANEL_BOTTOM = 205 };

// A logarithmic axis over whole powers of ten.
typedef struct axis {
    double low, high; // the powers
    double from, to;  // where they lie
} axis;

static axis empty_axis(double from, double to) {
    return (axis){INFINITY, -INFINITY, from, to};
}

static void include_value(axis *scale, double value) {
    if (isnormal(value) && value > 0) {
        scale->low = fmin(scale->low, floor(log10(value)));
        scale->high = fmax(scale->high, fmax(ceil(log10(value)), scale->low + 1));
    }
}

static double place_on(axis scale, double value) {
    const double share = (log10(value) - scale.low) / (scale.high - scale.low);
    return scale.from + (scale.to - scale.from) * fmin(fmax(share, 0), 1);
}

static table_cell tick_label(double value) {
    return value >= 1e6   ? cell_of("%gM", value / 1e6)
           : value >= 1e3 ? cell_of("%gk", value / 1e3)
                          : cell_of("%g", value);
}

// The lines run across the axis, from `near`, where the labels are, to `far`.
static void draw_grid(markup to, axis scale, bool is_upright, double near, double far, bool is_count) {
    for (int step = 0; scale.low + step <= scale.high; step++) {
        const double value = pow(10, scale.low + step), at = place_on(scale, value);
        const table_cell label = is_count ? tick_label(value) : cell_of("%g", value);
        if (is_upright) {
            draw_line(to, "grid", near, at, far, at);
            draw_text(to, near - 5, at + 4, "end", label.text);
        } else {
            draw_line(to, "grid", at, near, at, far);
            draw_text(to, at, near + 16, "middle", label.text);
        }
    }
}

// What a bar shows, as a multiple of the rate.
typedef double bar_factor(const bench_device *device, const bench_result *result);

static double in_millions(const bench_device *device, const bench_result *result) {
    (void)device, (void)result;
    return 1e-6;
}

static double in_percent_of_copy(const bench_device *device, const bench_result *result) {
    return 100 * share_of_copy(device, result) / result->rate.overall;
}

static double over_reference(const bench_device *device, const bench_result *result) {
    (void)device;
    return 1 / result->reference_per_second;
}

static void draw_bar(markup to, axis scale, double y, const bench_rate *rate, double factor, size_t device) {
    const double end = place_on(scale, factor * rate->overall), furthest = place_on(scale, factor * rate->fastest);
    fprintf(to.out, "<rect x=\"%d\" y=\"%.1f\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>\n", LEFT, y + 1, end - LEFT,
            BAR - 2, colour_of(device));
    draw_line(to, "mark", place_on(scale, factor * rate->slowest), y + BAR / 2.0, furthest, y + BAR / 2.0);
    draw_text(to, fmax(end, furthest) + 5, y + BAR - 4, "start", figure(factor * rate->overall, "").text);
}

static void draw_bars(markup to, const char *title, const bench_devices *devices, const result_array *kinds,
                      bar_factor *factor) {
    axis scale = empty_axis(LEFT, RIGHT);
    for (size_t i = 0; i < kinds->count * devices->count; i++) {
        const bench_device *device = &devices->items[i % devices->count];
        const bench_result *own = largest_like(device, &kinds->items[i / devices->count]);
        include_value(&scale, own ? factor(device, own) * own->rate.slowest * 0.8 : NAN);
        include_value(&scale, own ? factor(device, own) * own->rate.fastest : NAN);
    }
    if (scale.low > scale.high)
        return;
    const double pitch = (double)(devices->count * BAR + GAP), bottom = pitch * (double)kinds->count + GAP;
    markup_heading(to, "%s", title);
    open_plot(to, WIDTH, bottom + AXIS);
    draw_grid(to, scale, false, bottom, 0, false);
    for (size_t k = 0; k < kinds->count; k++) {
        const double top = GAP + pitch * (double)k;
        draw_text(to, LEFT - 8, top + (pitch - GAP) / 2 + 4, "end", kinds->items[k].workload);
        for (size_t d = 0; d < devices->count; d++) {
            const bench_result *own = largest_like(&devices->items[d], &kinds->items[k]);
            if (own && isnormal(factor(&devices->items[d], own)))
                draw_bar(to, scale, top + (double)(d * BAR), &own->rate, factor(&devices->items[d], own), d);
        }
    }
    fputs("</svg>\n", to.out);
}

static bool is_point_of(const bench_result *result, const bench_result *kind) {
    return result->verified && same_workload(result, kind);
}

static void draw_curve(markup to, const result_array *results, const bench_result *kind, axis sizes, axis rates,
                       size_t device) {
    double last_x = NAN, last_y = NAN;
    fprintf(to.out, "<g stroke=\"%s\" fill=\"%s\" stroke-width=\"2\">\n", colour_of(device), colour_of(device));
    for (size_t r = 0; r < results->count; r++) {
        const bench_result *each = &results->items[r];
        if (!is_point_of(each, kind))
            continue;
        const double x = place_on(sizes, (double)each->spheres), y = place_on(rates, each->rate.overall / 1e6);
        if (!isnan(last_x))
            draw_line(to, "curve", last_x, last_y, x, y);
        draw_line(to, "spread", x, place_on(rates, each->rate.slowest / 1e6), x,
                  place_on(rates, each->rate.fastest / 1e6));
        fprintf(to.out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"2.5\"/>\n", x, y);
        last_x = x, last_y = y;
    }
    fputs("</g>\n", to.out);
}

// One panel for each workload that some device ran at several sizes.
static void draw_sweeps(markup to, const bench_devices *devices, const result_array *kinds) {
    for (size_t k = 0, panels = 0; k < kinds->count; k++) {
        const bench_result *kind = &kinds->items[k];
        axis sizes = empty_axis(PANEL_LEFT, PANEL_RIGHT), rates = empty_axis(PANEL_BOTTOM, PANEL_TOP);
        bool is_swept = false;
        for (const bench_device *device = devices->items; device < devices->items + devices->count; device++) {
            for (size_t r = 0; r < device->results.count; r++) {
                const bench_result *each = &device->results.items[r];
                if (!is_point_of(each, kind))
                    continue;
                is_swept |= each != largest_like(device, kind);
                include_value(&sizes, (double)each->spheres);
                include_value(&rates, each->rate.overall / 1e6);
            }
        }
        if (!is_swept)
            continue;
        if (!panels++)
            markup_heading(to, "Millions a second, against size");
        open_plot(to, PANEL_WIDTH, PANEL_HEIGHT);
        draw_text(to, (PANEL_LEFT + PANEL_RIGHT) / 2.0, PANEL_TOP - 12, "middle", kind->workload);
        draw_grid(to, sizes, false, PANEL_BOTTOM, PANEL_TOP, true);
        draw_grid(to, rates, true, PANEL_LEFT, PANEL_RIGHT, false);
        for (size_t d = 0; d < devices->count; d++)
            draw_curve(to, &devices->items[d].results, kind, sizes, rates, d);
        fputs("</svg>", to.out);
    }
}

static prill_status write_body(markup to, const bench_devices *devices, result_array *kinds, prill_error *error) {
    TRY(list_workloads(devices, kinds, error));
    for (size_t d = 0; d < devices->count; d++) {
        fprintf(to.out, "<p><span style=\"color: %s\">&#9632;</span> %zu: ", colour_of(d), d + 1);
        markup_words(to, devices->items[d].name);
        fputs("</p>\n", to.out);
    }
    markup_paragraph(to, "Scales are logarithmic. A bar is the rate at the greatest verified size, and its line runs "
                         "from the slowest sample to the fastest.");
    draw_bars(to, "Millions a second", devices, kinds, in_millions);
    draw_sweeps(to, devices, kinds);
    draw_bars(to, "Percent of the copy bandwidth", devices, kinds, in_percent_of_copy);
    draw_bars(to, "Times as fast as the reference", devices, kinds, over_reference);
    if (devices->count > 1) {
        markup_heading(to, "Side by side");
        TRY(write_comparison(to, devices, error));
    }
    return write_results(to, devices, error);
}

prill_status write_page(FILE *out, const bench_devices *devices, prill_error *error) {
    result_array kinds = {0};
    open_page((markup){out, AS_HTML}, "prill bench");
    const prill_status status = write_body((markup){out, AS_HTML}, devices, &kinds, error);
    fputs("</html>\n", out);
    free(kinds.items);
    return status;
}
