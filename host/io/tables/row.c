#include "io/tables/row.h"

#include "base/error.h"
#include "io/text/number.h"

#include <string.h>

#define TYPOGRAPHIC_MINUS "\xE2\x88\x92"

enum { MAX_NUMBER_BYTES = 128 };

static void take_cell(void *text, size_t length, void *context) {
    row *cells = context;
    if (!text && csv_get_delim(&cells->parser) == ' ')
        return;
    const size_t start = cells->text.count;
    if (ARRAY_RESERVE(cells->text, start + length + 1, NULL) != PRILL_OK ||
        ARRAY_PUSH(cells->starts, start, NULL) != PRILL_OK) {
        cells->out_of_memory = true;
        return;
    }
    if (text)
        memcpy(cells->text.items + start, text, length);
    cells->text.items[start + length] = '\0';
    cells->text.count += length + 1;
}

static void end_row(int terminator, void *context) {
    (void)terminator;
    ((row *)context)->is_open = false;
}

static void feed(row *cells, const char *text, size_t length) {
    if (csv_parse(&cells->parser, text, length, take_cell, end_row, cells) != length)
        cells->out_of_memory = true;
}

prill_status row_continue(row *cells, const char *line, const char *ending, prill_error *error) {
    if (csv_get_delim(&cells->parser) == ' ')
        for (const char *tab; (tab = strchr(line, '\t')); line = tab + 1) {
            feed(cells, line, (size_t)(tab - line));
            feed(cells, " ", 1);
        }
    feed(cells, line, strlen(line));
    feed(cells, ending, strlen(ending));
    return cells->out_of_memory ? FAIL(error, PRILL_SYSTEM_FAILURE, "out of memory while reading a table") : PRILL_OK;
}

prill_status row_begin(row *cells, const char *line, const char *ending, char separator, prill_error *error) {
    if (cells->is_open || !csv_get_opts(&cells->parser)) {
        csv_free(&cells->parser);
        csv_init(&cells->parser, CSV_REPALL_NL | CSV_EMPTY_IS_NULL);
    }
    csv_set_delim(&cells->parser, (unsigned char)separator);
    cells->text.count = cells->starts.count = 0;
    cells->is_open = true;
    return row_continue(cells, line, ending, error);
}

prill_status row_split(row *cells, const char *line, char separator, prill_error *error) {
    return row_begin(cells, line, "\n", separator, error);
}

void row_join_brackets(row *cells) {
    size_t kept = 0;
    for (size_t i = 0; i < cells->starts.count; i++) {
        const size_t start = cells->starts.items[i];
        if (kept && strspn(cells->text.items + start, "([") && !strpbrk(row_cell(cells, kept - 1), "(["))
            cells->text.items[start - 1] = ' ';
        else
            cells->starts.items[kept++] = start;
    }
    cells->starts.count = kept;
}

const char *row_cell(const row *cells, size_t index) {
    return index < cells->starts.count ? cells->text.items + cells->starts.items[index] : "";
}

size_t row_width(const row *cells) {
    size_t width = cells->starts.count;
    while (width && !*row_cell(cells, width - 1))
        width--;
    return width;
}

bool cell_parse(const char *cell, double *value) {
    char plain[MAX_NUMBER_BYTES];
    const bool has_minus = strncmp(cell, TYPOGRAPHIC_MINUS, strlen(TYPOGRAPHIC_MINUS)) == 0;
    cell += has_minus ? strlen(TYPOGRAPHIC_MINUS) : 0;
    size_t length = strlen(cell);
    while (length && cell[length - 1] == ' ')
        length--;
    if (length + 2 > sizeof plain)
        return false;
    plain[0] = has_minus ? '-' : ' ';
    memcpy(plain + 1, cell, length);
    plain[length + 1] = '\0';
    char *comma = strchr(plain, ',');
    if (comma && strspn(comma + 1, "0123456789"))
        *comma = '.';
    return number_parse(plain, value);
}

bool starts_with_error_value(const char *line) {
    const size_t length = *line == '#' ? 1 + strspn(line + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0") : 0;
    return (length > 1 && strspn(line + length, "!?")) || strncmp(line, "#N/A", strlen("#N/A")) == 0;
}

void row_release(row *cells) {
    csv_free(&cells->parser);
    free(cells->text.items);
    free(cells->starts.items);
}
