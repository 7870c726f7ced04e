#include "report/svg.h"

static const char style[] =
    "body { font: 15px/1.4 system-ui, sans-serif; max-width: 880px; margin: 2em auto; padding: 0 1em; color: #222 }\n"
    "h2 { font-size: 1.15em; margin: 1.6em 0 .3em } p { margin: .3em 0; color: #555 }\n"
    "table { border-collapse: collapse; margin: .8em 0; font-variant-numeric: tabular-nums }\n"
    "th, td { padding: .25em .5em; text-align: right; white-space: nowrap; border-bottom: 1px solid #ddd }\n"
    "th:first-child, td:first-child { text-align: left }\n"
    "svg { max-width: 100%; height: auto; font-size: 12px } .grid { stroke: #ddd } .mark { stroke: #222 }\n";

void open_page(markup to, const char *title) {
    fprintf(to.out,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width\">\n<title>%s</title>\n"
            "<style>\n%s</style>\n<h1>%s</h1>\n",
            title, style, title);
}

// Okabe and Ito's, which colour-blind readers can tell apart.
const char *colour_of(size_t series) {
    static const char *const colours[] = {"#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#999"};
    return colours[series % COUNT_OF(colours)];
}

void draw_text(markup to, double x, double y, const char *anchor, const char *text) {
    fprintf(to.out, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">", x, y, anchor);
    markup_words(to, text);
    fputs("</text>\n", to.out);
}

void draw_line(markup to, const char *kind, double x1, double y1, double x2, double y2) {
    fprintf(to.out, "<path class=\"%s\" d=\"M%.1f %.1fL%.1f %.1f\"/>\n", kind, x1, y1, x2, y2);
}

void open_plot(markup to, double width, double height) {
    fprintf(to.out, "<svg role=\"img\" width=\"%.0f\" height=\"%.0f\" viewBox=\"0 0 %.0f %.0f\">\n", width, height,
            width, height);
}
