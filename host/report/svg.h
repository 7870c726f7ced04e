// The head of an HTML page that needs no other file, and the strokes of its plots.
#ifndef PRILL_REPORT_SVG_H
#define PRILL_REPORT_SVG_H

#include "report/markup.h"

void open_page(markup to, const char *title); // the title is HTML
void open_plot(markup to, double width, double height);

const char *colour_of(size_t series);
void draw_text(markup to, double x, double y, const char *anchor, const char *text);
void draw_line(markup to, const char *kind, double x1, double y1, double x2, double y2); // "grid", "mark" or one's own

#endif
