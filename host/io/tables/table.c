#include "io/tables/table.h"

#include "io/tables/header.h"
#include "io/tables/totals.h"

#include <math.h>
#include <string.h>

#define DIGITS "0123456789"

struct table {
    input *file;
    const table_layout *layout;
    note_list *notes;
    table_header header;
    char decimal_mark; // zero until a number has shown one
    row cells;
    column_total *totals; // by column
    size_t rows;          // so far, with the present one
};

prill_status table_open(input *file, const table_layout *layout, const char *choices, note_list *notes, table **opened,
                        prill_error *error) {
    TRY(ALLOCATE(*opened, 1, error));
    **opened = (table){.file = file, .layout = layout, .notes = notes};
    prill_status status = ALLOCATE((*opened)->totals, layout->count, error);
    if (status == PRILL_OK)
        status = table_header_read(file, layout, choices, &(*opened)->header, notes, error);
    if (status != PRILL_OK) {
        table_close(*opened);
        *opened = NULL;
    }
    return status;
}

void table_close(table *rows) {
    if (!rows)
        return;
    row_release(&rows->cells);
    table_header_release(&rows->header);
    free(rows->totals);
    free(rows);
}

size_t table_header_line(const table *rows) {
    return rows->header.line;
}

const char *table_unknown_names(const table *rows) {
    return rows->header.unknown_names.text;
}

bool table_has(const table *rows, size_t column) {
    return rows->header.places[column] != TABLE_ABSENT;
}

// A file saved with CRLF has that inside its cells too, where it stands for LF. In any other, a CR is part of the text.
static const char *ending_in_cell(const table *rows) {
    return strcmp(rows->file->ending, rows->header.ending) == 0 ? "\n" : rows->file->ending;
}

static prill_status finish_quoted_cell(table *rows, prill_error *error) {
    const size_t first_line = rows->file->line;
    for (size_t bytes = 0; rows->cells.is_open;) {
        char *line;
        TRY(input_line(rows->file, &line, error));
        bytes += line ? strlen(line) + 1 : 0;
        if (!line)
            return FAIL_AT(rows->file->name, first_line, error, "a quotation mark is never closed");
        if (bytes > MAX_LINE_BYTES)
            return FAIL_AT(rows->file->name, first_line, error,
                           "a quoted cell is longer than %u MiB; perhaps a quotation mark is never closed",
                           MAX_LINE_BYTES >> 20);
        TRY(row_continue(&rows->cells, line, ending_in_cell(rows), error));
    }
    return PRILL_OK;
}

// A spreadsheet's error value, such as #N/A, can start a row of the full width, which must not pass for a comment.
static bool is_comment(const table *rows, const char *line) {
    line += strspn(line, " ");
    return line[0] == '#' && (line[1] == ' ' || rows->cells.starts.count < rows->header.needed_width);
}

static prill_status check_width(const table *rows, prill_error *error) {
    const size_t width = row_width(&rows->cells);
    // Between spaces an empty cell leaves no trace, and would shift those after it.
    const size_t fewest = rows->header.separator == ' ' ? rows->header.width : rows->header.needed_width;
    if (width > rows->header.width || rows->cells.starts.count < fewest)
        return INPUT_FAIL(rows->file, error, "the row has %zu cells, but the table has %zu columns", width,
                          rows->header.width);
    return PRILL_OK;
}

// A material may be called "total", so in a cell that is used, the word counts only if the numbers bear it out.
static row_label label_of_row(const table *rows) {
    row_label label = LABEL_PLAIN;
    for (size_t i = 0; i < rows->cells.starts.count; i++) {
        row_label own = label_in(row_cell(&rows->cells, i));
        for (size_t column = 0; own == LABEL_TOTAL && column < rows->layout->count; column++)
            own = rows->header.places[column] == i ? LABEL_MEAN : own;
        label = own > label ? own : label;
    }
    return label;
}

// Once the row's numbers have been read.
static prill_status check_totals(table *rows, prill_error *error) {
    const row_verdict verdict = totals_add_row(rows->totals, rows->layout->count, rows->rows - 1, label_of_row(rows));
    if (verdict == ROW_SUMS_UP)
        return INPUT_FAIL(rows->file, error,
                          "this seems to be a row of totals or means; delete it, or if it is data, make it the first");
    if (verdict == ROW_MAY_SUM)
        return notes_add(rows->notes, error, "%s:%zu: the row is the sum of the two above it, but is read as data",
                         rows->file->name, rows->file->line);
    return PRILL_OK;
}

prill_status table_next(table *rows, bool *found, prill_error *error) {
    if (rows->rows)
        TRY(check_totals(rows, error));
    for (*found = false; !*found;) {
        char *line = rows->header.first_row;
        rows->header.first_row = NULL;
        if (!line)
            TRY(input_line(rows->file, &line, error));
        if (!line)
            return PRILL_OK;
        TRY(row_begin(&rows->cells, line, ending_in_cell(rows), rows->header.separator, error));
        if (is_comment(rows, line))
            continue;
        TRY(finish_quoted_cell(rows, error));
        *found = row_width(&rows->cells) > 0;
    }
    rows->rows++;
    return check_width(rows, error);
}

const char *table_text(const table *rows, size_t column) {
    return row_cell(&rows->cells, rows->header.places[column]);
}

// As in 1,234: one to three digits that do not start with zero, a comma, and three more.
static bool may_group_thousands(const char *cell) {
    cell += strspn(cell, "+- ");
    const size_t leading = strspn(cell, DIGITS);
    return leading >= 1 && leading <= 3 && *cell != '0' && cell[leading] == ',' && strlen(cell + leading) == 4;
}

static prill_status check_decimal_mark(table *rows, const char *name, const char *cell, prill_error *error) {
    const char *mark = strpbrk(cell, ".,");
    if (!mark || *mark == rows->decimal_mark)
        return PRILL_OK;
    if (rows->decimal_mark)
        return INPUT_FAIL(rows->file, error,
                          "%s is \"%s\", but earlier numbers have \"%c\" as their decimal mark; use one mark "
                          "throughout, and no thousands separators",
                          name, cell, rows->decimal_mark);
    if (rows->header.separator == ',' && may_group_thousands(cell))
        return INPUT_FAIL(rows->file, error,
                          "%s is \"%s\", where the comma could mark decimals or thousands; save the table with "
                          "decimal points and no thousands separators",
                          name, cell);
    rows->decimal_mark = *mark;
    return PRILL_OK;
}

prill_status table_number(table *rows, size_t column, double *value, prill_error *error) {
    if (!table_has(rows, column))
        return PRILL_OK;
    const char *name = rows->layout->columns[column].name;
    const char *cell = table_text(rows, column);
    if (!*cell)
        return INPUT_FAIL(rows->file, error, "%s is empty, and needs a number", name);
    if (!cell_parse(cell, value) || !isfinite(*value))
        return INPUT_FAIL(rows->file, error, "%s is \"%.60s\", which is not a plain, finite number", name, cell);
    *value *= rows->header.units[column].factor;
    rows->totals[column].value = *value;
    return check_decimal_mark(rows, name, cell, error);
}
