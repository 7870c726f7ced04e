// Headings, paragraphs and tables, as plain text, Markdown or HTML. Whatever text they are given stays text.
#ifndef PRILL_REPORT_MARKUP_H
#define PRILL_REPORT_MARKUP_H

#include "base/compiler.h"
#include "base/memory.h"

#include <stdio.h>

typedef struct markup {
    FILE *out;
    enum { AS_TEXT, AS_MARKDOWN, AS_HTML } style;
} markup;

typedef struct table_cell {
    char text[64];
} table_cell;

// Row by row, with the headings first. The first column is aligned to the left, and the others to the right.
typedef ARRAY(table_cell) table_cells;

PRINTF_LIKE(1) table_cell cell_of(const char *format, ...);

PRINTF_LIKE(2) void markup_heading(markup to, const char *format, ...);
PRINTF_LIKE(2) void markup_paragraph(markup to, const char *format, ...);
void markup_table(markup to, const table_cells *cells, size_t columns);
void markup_words(markup to, const char *text);

#endif
