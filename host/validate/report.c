#include "validate/report.h"

#include "base/error.h"
#include "report/svg.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// In a plot's own pixels.
enum { WIDTH = 430, HEIGHT = 320, LEFT = 56, RIGHT = 410, TOP = 36, BOTTOM = 272, DIVISIONS = 5, SEGMENTS = 100 };

static void write_verdict(markup to, const findings *found) {
    const size_t failures = count_failures(found);
    if (failures)
        markup_paragraph(to, "%zu of %zu cases FAILED on %s.", failures, found->cases.count, found->device);
    else
        markup_paragraph(to, "%zu of %zu cases passed on %s.", found->cases.count, found->cases.count, found->device);
}

static prill_status list_cells(const findings *found, table_cells *cells, prill_error *error) {
    static const char *const headings[] = {"case", "measured", "expected", "tolerance", "result"};
    for (size_t column = 0; column < COUNT_OF(headings); column++)
        TRY(ARRAY_PUSH(*cells, cell_of("%s", headings[column]), error));
    for (size_t i = 0; i < found->cases.count; i++) {
        const finding *each = &found->cases.items[i];
        const table_cell row[] = {each->name, cell_of("%.7g", each->worst.measured + 0),
                                  cell_of("%.7g", each->worst.expected + 0), cell_of("%.2g", each->worst.tolerance),
                                  cell_of("%s", has_passed(each) ? "ok" : "FAILED")};
        for (size_t column = 0; column < COUNT_OF(row); column++)
            TRY(ARRAY_PUSH(*cells, row[column], error));
    }
    return PRILL_OK;
}

prill_status write_findings(markup to, const findings *found, prill_error *error) {
    table_cells cells = {0};
    const prill_status status = list_cells(found, &cells, error);
    if (status == PRILL_OK)
        markup_table(to, &cells, cells.count / (found->cases.count + 1));
    free(cells.items);
    TRY(status);
    for (size_t i = 0; i < found->cases.count; i++)
        if (*found->cases.items[i].note)
            markup_paragraph(to, "%s: %s", found->cases.items[i].name.text, found->cases.items[i].note);
    write_verdict(to, found);
    return PRILL_OK;
}

// What lies off a plot is drawn just beyond its edge.
static double between(double from, double to, double share) {
    return from + (to - from) * fmin(fmax(share, -0.03), 1.03);
}

static void draw_axes(markup to, const plot *on) {
    for (int step = 0; step <= DIVISIONS; step++) {
        const double share = (double)step / DIVISIONS, x = between(LEFT, RIGHT, share), y = between(BOTTOM, TOP, share);
        draw_line(to, "grid", x, BOTTOM, x, TOP);
        draw_line(to, "grid", LEFT, y, RIGHT, y);
        draw_text(to, x, BOTTOM + 16, "middle", cell_of("%g", share * on->width).text);
        draw_text(to, LEFT - 5, y + 4, "end", cell_of("%g", share * on->height).text);
    }
    draw_text(to, (LEFT + RIGHT) / 2.0, BOTTOM + 34, "middle", on->across);
    fputs("<g transform=\"rotate(-90)\">", to.out);
    draw_text(to, -(TOP + BOTTOM) / 2.0, LEFT - 38, "middle", on->up);
    fputs("</g>\n<g font-weight=\"bold\">", to.out);
    draw_text(to, (LEFT + RIGHT) / 2.0, TOP - 14, "middle", on->title);
    fputs("</g>\n", to.out);
}

static void draw_theory(markup to, const plot *on) {
    fputs("<polyline class=\"mark\" fill=\"none\" points=\"", to.out);
    for (int step = 0; step <= SEGMENTS; step++) {
        const double x = on->theory_ends * step / SEGMENTS;
        fprintf(to.out, "%.1f,%.1f ", between(LEFT, RIGHT, x / on->width),
                between(BOTTOM, TOP, on->theory(x) / on->height));
    }
    fputs("\"/>\n", to.out);
}

// Rings of different sizes, so that series which agree do not hide each other.
static void draw_ring(markup to, double x, double y, size_t series) {
    fprintf(to.out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\" fill=\"none\" stroke=\"%s\" stroke-width=\"1.5\"/>\n",
            x, y, 2.5 + 1.5 * (double)series, colour_of(series));
}

static bool same_plot(const plot_mark *a, const plot_mark *b) {
    return a->on == b->on;
}

static bool same_series(const plot_mark *a, const plot_mark *b) {
    return same_plot(a, b) && strcmp(a->series, b->series) == 0;
}

static bool is_first(const findings *found, const plot_mark *mark, bool (*same)(const plot_mark *, const plot_mark *)) {
    const plot_mark *first = found->marks.items;
    while (!same(first, mark))
        first++;
    return first == mark;
}

static void draw_plot(markup to, const findings *found, const plot *on) {
    const plot_mark *const end = found->marks.items + found->marks.count;
    const bool falls = on->theory(0) > on->theory(on->theory_ends);
    const double key = falls ? RIGHT - 110 : LEFT + 18; // in the empty corner
    open_plot(to, WIDTH, HEIGHT);
    draw_axes(to, on);
    draw_theory(to, on);
    draw_line(to, "mark", key - 8, TOP + 16, key + 8, TOP + 16);
    draw_text(to, key + 14, TOP + 20, "start", "theory");
    size_t series = 0;
    for (const plot_mark *first = found->marks.items; first < end; first++) {
        if (first->on != on || !is_first(found, first, same_series))
            continue;
        draw_ring(to, key, TOP + 34 + 18 * (double)series, series);
        draw_text(to, key + 14, TOP + 38 + 18 * (double)series, "start", first->series);
        for (const plot_mark *mark = first; mark < end; mark++)
            if (same_series(mark, first))
                draw_ring(to, between(LEFT, RIGHT, mark->x / on->width), between(BOTTOM, TOP, mark->y / on->height),
                          series);
        series++;
    }
    fputs("</svg>", to.out);
}

prill_status write_report(FILE *out, const findings *found, prill_error *error) {
    const markup to = {out, AS_HTML};
    open_page(to, "prill validate");
    write_verdict(to, found);
    for (size_t i = 0; i < found->marks.count; i++)
        if (is_first(found, &found->marks.items[i], same_plot))
            draw_plot(to, found, found->marks.items[i].on);
    markup_heading(to, "Cases");
    markup_paragraph(to, "A case passes if measured and expected differ by no more than the tolerance. Where it is "
                         "measured many times, the worst is shown.");
    const prill_status status = write_findings(to, found, error);
    fputs("</html>\n", out);
    return status;
}
