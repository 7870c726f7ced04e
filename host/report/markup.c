#include "report/markup.h"

#include <stdarg.h>
#include <string.h>

table_cell cell_of(const char *format, ...) {
    table_cell cell;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cell.text, sizeof cell.text, format, arguments);
    va_end(arguments);
    return cell;
}

void markup_words(markup to, const char *text) {
    for (; *text; text++) {
        if ((unsigned char)*text < ' ')
            fputc(' ', to.out);
        else if (to.style == AS_HTML && strchr("<>&\"'", *text))
            fprintf(to.out, "&#%d;", *text);
        else if (to.style == AS_MARKDOWN && strchr("\\`*_[]<>&|~#", *text))
            fprintf(to.out, "\\%c", *text);
        else
            fputc(*text, to.out);
    }
}

static void enclose(markup to, const char *before, const char *after, const char *format, va_list arguments) {
    char text[1024];
    vsnprintf(text, sizeof text, format, arguments);
    fputs(before, to.out);
    markup_words(to, text);
    fputs(after, to.out);
}

void markup_heading(markup to, const char *format, ...) {
    static const char *const before[] = {"", "### ", "<h2>"}, *const after[] = {"\n", "\n\n", "</h2>\n"};
    va_list arguments;
    va_start(arguments, format);
    enclose(to, before[to.style], after[to.style], format, arguments);
    va_end(arguments);
}

void markup_paragraph(markup to, const char *format, ...) {
    static const char *const before[] = {"", "", "<p>"}, *const after[] = {"\n", "\n\n", "</p>\n"};
    va_list arguments;
    va_start(arguments, format);
    enclose(to, before[to.style], after[to.style], format, arguments);
    va_end(arguments);
}

static int column_width(const table_cells *cells, size_t columns, size_t column) {
    size_t width = 0;
    for (size_t i = column; i < cells->count; i += columns)
        width = strlen(cells->items[i].text) > width ? strlen(cells->items[i].text) : width;
    return (int)width;
}

static void write_row(markup to, const table_cells *cells, size_t columns, size_t first) {
    static const char *const before[] = {"", "|", "<tr>"}, *const after[] = {"\n", "\n", "</tr>\n"};
    fputs(before[to.style], to.out);
    for (size_t column = 0; column < columns; column++) {
        const char *text = cells->items[first + column].text;
        const int padding = column_width(cells, columns, column) - (int)strlen(text);
        if (to.style == AS_TEXT)
            fprintf(to.out, "%*s", column ? padding + 2 : 0, "");
        else
            fputs(to.style == AS_MARKDOWN ? " " : first ? "<td>" : "<th>", to.out);
        markup_words(to, text);
        if (to.style == AS_TEXT)
            fprintf(to.out, "%*s", column ? 0 : padding, "");
        else
            fputs(to.style == AS_MARKDOWN ? " |" : first ? "</td>" : "</th>", to.out);
    }
    fputs(after[to.style], to.out);
}

void markup_table(markup to, const table_cells *cells, size_t columns) {
    static const char *const before[] = {"\n", "", "<table>\n"}, *const after[] = {"\n", "\n", "</table>\n"};
    fputs(before[to.style], to.out);
    for (size_t first = 0; first < cells->count; first += columns) {
        write_row(to, cells, columns, first);
        for (size_t column = 0; to.style == AS_MARKDOWN && !first && column <= columns; column++)
            fputs(!column ? "| --- |" : column < columns ? " ---: |" : "\n", to.out);
    }
    fputs(after[to.style], to.out);
}
