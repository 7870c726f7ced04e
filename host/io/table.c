#include "io/table.h"

#include "io/number.h"
#include "io/row.h"
#include "io/spelling.h"

#include <math.h>
#include <string.h>

#define ABSENT SIZE_MAX
#define SEPARATORS "\t;, " // where two suit a line equally, the earlier one is taken
#define TYPOGRAPHIC_MINUS "\xE2\x88\x92"
#define DIGITS "0123456789"

enum { MAX_LINES_ABOVE_ROWS = 1000, MAX_NUMBER_BYTES = 128, MAX_NAME_BYTES = 64 };

struct table {
    input *file;
    const table_layout *layout;
    size_t *places; // by column, the index of its cell, or ABSENT
    size_t header_line, width, needed_width;
    char separator;
    char decimal_mark;  // zero until a number has shown one
    char *waiting_line; // read while looking for the header, and not yet taken as a row
    row cells;
    name_list unknown_names;
};

// What a line looks like when split at one separator.
typedef struct reading {
    char separator;
    size_t names, numbers, filled;
} reading;

static bool parse_cell(const char *cell, double *value) {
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
    if (comma && strspn(comma + 1, DIGITS))
        *comma = '.';
    return number_parse(plain, value);
}

// A name may have `#` before it, and a unit in brackets after it.
static size_t column_named(const table_layout *layout, const char *cell) {
    cell += strspn(cell, "# ");
    size_t length = strcspn(cell, "([");
    while (length && cell[length - 1] == ' ')
        length--;
    char name[MAX_NAME_BYTES];
    if (length >= sizeof name)
        return ABSENT;
    memcpy(name, cell, length);
    name[length] = '\0';
    for (size_t i = 0; i < layout->count; i++) {
        const table_column *column = &layout->columns[i];
        if (same_letters(name, column->name) || (column->other_name && same_letters(name, column->other_name)))
            return i;
    }
    return ABSENT;
}

static reading describe_cells(const table *rows, char separator) {
    reading seen = {.separator = separator};
    for (size_t i = 0; i < rows->cells.starts.count; i++) {
        const char *cell = row_cell(&rows->cells, i);
        double value;
        seen.filled += *cell != '\0';
        seen.numbers += parse_cell(cell, &value);
        seen.names += column_named(rows->layout, cell) != ABSENT;
    }
    return seen;
}

// Leaves the line split at the separator that finds the most names and numbers in it.
static prill_status split_best(table *rows, const char *line, reading *best, prill_error *error) {
    for (const char *separator = SEPARATORS; *separator; separator++) {
        TRY(row_split(&rows->cells, line, *separator, error));
        const reading seen = describe_cells(rows, *separator);
        if (*separator == SEPARATORS[0] || seen.names + seen.numbers > best->names + best->numbers)
            *best = seen;
    }
    return row_split(&rows->cells, line, best->separator, error);
}

static void forget_columns(table *rows, char separator) {
    for (size_t i = 0; i < rows->layout->count; i++)
        rows->places[i] = ABSENT;
    rows->unknown_names.text[0] = '\0';
    rows->separator = separator;
    rows->width = row_width(&rows->cells);
}

static const table_column *missing_column(const table *rows) {
    for (size_t i = 0; i < rows->layout->count; i++)
        if (rows->layout->columns[i].required && !table_has(rows, i))
            return &rows->layout->columns[i];
    return NULL;
}

// What is known of the best header so far. A fault in it counts only if no better one follows.
typedef struct header {
    size_t names;
    const char *repeated;
    size_t units_line; // or zero
} header;

static void list_unknown_name(table *rows, const char *name) {
    if (name[strspn(name, "# ")])
        name_list_add(&rows->unknown_names, name);
}

static header take_header(table *rows, reading seen) {
    header taken = {.names = seen.names};
    forget_columns(rows, seen.separator);
    rows->header_line = rows->file->line;
    for (size_t i = 0; i < rows->width; i++) {
        const char *cell = row_cell(&rows->cells, i);
        const size_t column = column_named(rows->layout, cell);
        if (column == ABSENT) {
            list_unknown_name(rows, cell);
            continue;
        }
        if (table_has(rows, column))
            taken.repeated = rows->layout->columns[column].name;
        if (strpbrk(cell, "(["))
            taken.units_line = rows->header_line;
        rows->places[column] = i;
        rows->needed_width = i + 1;
    }
    return taken;
}

static prill_status take_unnamed(table *rows, char separator, prill_error *error) {
    forget_columns(rows, separator);
    rows->needed_width = rows->width;
    for (size_t i = 0; i < rows->width && i < rows->layout->unnamed; i++)
        rows->places[i] = i;
    if (rows->width > rows->layout->unnamed || missing_column(rows))
        return INPUT_FAIL(rows->file, error, "%zu columns with no header; add a line above them that names each one",
                          rows->width);
    return PRILL_OK;
}

static prill_status check_header(const table *rows, header found, note_list *notes, prill_error *error) {
    const char *name = rows->file->name;
    const table_column *missing = missing_column(rows);
    if (missing)
        return FAIL_AT(name, rows->header_line, error, "the header has no column \"%s\"", missing->name);
    if (found.repeated)
        return FAIL_AT(name, rows->header_line, error, "the header names the column \"%s\" twice", found.repeated);
    if (found.units_line)
        return notes_add(notes, error, "%s:%zu: what seem to be units are ignored; values are taken as they stand",
                         name, found.units_line);
    return PRILL_OK;
}

static prill_status fail_without_header(const table *rows, prill_error *error) {
    return INPUT_FAIL(rows->file, error, "found no table: expected a header with columns such as %s and %s",
                      rows->layout->columns[0].name, rows->layout->columns[rows->layout->count > 1].name);
}

// Below a whole header, one line with no number in it may give units. Any other is a row, and is checked as one.
static prill_status is_first_row(table *rows, const char *line, header *found, bool *is_row, prill_error *error) {
    TRY(row_split(&rows->cells, line, rows->separator, error));
    const reading seen = describe_cells(rows, rows->separator);
    const bool is_prose = *line != '#' && seen.filled && !seen.numbers;
    *is_row = seen.numbers || (is_prose && found->units_line);
    if (is_prose && !*is_row)
        found->units_line = rows->file->line;
    return PRILL_OK;
}

// The header is the line with the most known names above the first row; the later of two such.
static prill_status find_header(table *rows, note_list *notes, prill_error *error) {
    header found = {0};
    while (!rows->waiting_line && rows->file->line < MAX_LINES_ABOVE_ROWS) {
        char *line;
        TRY(input_line(rows->file, &line, error));
        if (!line)
            break;
        line += strspn(line, " ");
        reading seen;
        TRY(split_best(rows, line + strspn(line, "#"), &seen, error));
        bool is_row = *line != '#' && seen.numbers > 1 && 2 * seen.numbers > seen.filled;
        if (!is_row && seen.names > 1 && seen.names >= found.names + (*line == '#'))
            found = take_header(rows, seen);
        else if (!is_row && found.names && !missing_column(rows))
            TRY(is_first_row(rows, line, &found, &is_row, error));
        if (is_row)
            rows->waiting_line = line;
        if (is_row && !found.names)
            return take_unnamed(rows, seen.separator, error);
    }
    return found.names ? check_header(rows, found, notes, error) : fail_without_header(rows, error);
}

prill_status table_open(input *file, const table_layout *layout, note_list *notes, table **opened, prill_error *error) {
    TRY(ALLOCATE(*opened, 1, error));
    **opened = (table){.file = file, .layout = layout};
    prill_status status = ALLOCATE((*opened)->places, layout->count, error);
    if (status == PRILL_OK)
        status = find_header(*opened, notes, error);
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
    free(rows->places);
    free(rows);
}

bool table_has_header(const table *rows) {
    return rows->header_line != 0;
}

const char *table_unknown_names(const table *rows) {
    return rows->unknown_names.text;
}

bool table_has(const table *rows, size_t column) {
    return rows->places[column] != ABSENT;
}

static prill_status finish_quoted_cell(table *rows, prill_error *error) {
    const size_t first_line = rows->file->line;
    for (size_t bytes = 0; rows->cells.is_open;) {
        char *line;
        TRY(input_line(rows->file, &line, error));
        bytes += line ? strlen(line) + 1 : 0;
        if (!line || bytes > MAX_LINE_BYTES)
            return FAIL_AT(rows->file->name, first_line, error, "a quotation mark is never closed");
        TRY(row_continue(&rows->cells, line, error));
    }
    return PRILL_OK;
}

// A spreadsheet's error value, such as #N/A, can start a row of the full width, which must not pass for a comment.
static bool is_comment(const table *rows, const char *line) {
    line += strspn(line, " ");
    return line[0] == '#' && (line[1] == ' ' || rows->cells.starts.count < rows->needed_width);
}

static prill_status check_width(const table *rows, prill_error *error) {
    const size_t width = row_width(&rows->cells);
    // Between spaces an empty cell leaves no trace, and would shift those after it.
    const size_t fewest = rows->separator == ' ' ? rows->width : rows->needed_width;
    if (width > rows->width || rows->cells.starts.count < fewest)
        return INPUT_FAIL(rows->file, error, "the row has %zu cells, but the table has %zu columns", width,
                          rows->width);
    return PRILL_OK;
}

prill_status table_next(table *rows, bool *found, prill_error *error) {
    for (*found = false; !*found;) {
        char *line = rows->waiting_line;
        rows->waiting_line = NULL;
        if (!line)
            TRY(input_line(rows->file, &line, error));
        if (!line)
            return PRILL_OK;
        TRY(row_split(&rows->cells, line, rows->separator, error));
        if (is_comment(rows, line))
            continue;
        TRY(finish_quoted_cell(rows, error));
        *found = row_width(&rows->cells) > 0;
    }
    return check_width(rows, error);
}

const char *table_text(const table *rows, size_t column) {
    return row_cell(&rows->cells, rows->places[column]);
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
    if (rows->separator == ',' && may_group_thousands(cell))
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
    if (!parse_cell(cell, value) || !isfinite(*value))
        return INPUT_FAIL(rows->file, error, "%s is \"%.60s\", which is not a plain, finite number", name, cell);
    return check_decimal_mark(rows, name, cell, error);
}
