// One row of delimited text, split into cells by libcsv.
#ifndef PRILL_IO_TABLES_ROW_H
#define PRILL_IO_TABLES_ROW_H

#include "base/memory.h"

#include <csv.h>

// Starts zeroed.
typedef struct row {
    struct csv_parser parser;
    ARRAY(char) text;     // the cells, each ending with a zero
    ARRAY(size_t) starts; // of each cell in `text`
    bool is_open;         // a quoted cell goes on in the next line
    bool out_of_memory;
} row;

// Replaces the cells with those of `line`. A space as the separator stands for any run of spaces and tabs.
prill_status row_split(row *cells, const char *line, char separator, prill_error *error);

// The same, for a row that may go on: a cell that is still open takes the line's `ending`.
prill_status row_begin(row *cells, const char *line, const char *ending, char separator, prill_error *error);
prill_status row_continue(row *cells, const char *line, const char *ending, prill_error *error);

// Where spaces part the cells, "x (mm)" is still one name. Joins each cell in brackets to the name before it.
void row_join_brackets(row *cells);

// Without quotes or the spaces around it; empty past the last cell.
const char *row_cell(const row *cells, size_t index);

// The number of cells, not counting empty ones at the end.
size_t row_width(const row *cells);

// Whether the cell is one number, with a decimal point or a decimal comma.
bool cell_parse(const char *cell, double *value);

// Such as a spreadsheet's #DIV/0! or #N/A, which must not pass for a comment.
bool starts_with_error_value(const char *line);

void row_release(row *cells);

#endif
