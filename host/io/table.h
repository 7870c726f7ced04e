// Reads a table of named columns a row at a time, as programs write them and as spreadsheets save them.
//
// Cells are separated by commas, semicolons, tabs or spaces, and may be quoted. Names match in any case and order, and
// unknown columns are passed over. Titles may stand above the header, and the header may follow `#`. Blank rows and
// comments are skipped. Numbers have a decimal point or a decimal comma, the same throughout.
#ifndef PRILL_IO_TABLE_H
#define PRILL_IO_TABLE_H

#include "io/input.h"
#include "io/notes.h"

typedef struct table table;

typedef struct table_column {
    const char *name;
    const char *other_name; // may be null
    bool required;
} table_column;

// Below, a `column` is an index into `columns`.
typedef struct table_layout {
    const table_column *columns;
    size_t count;
    size_t unnamed; // a table with no header may hold up to so many of the first columns, in order; 0 forbids it
} table_layout;

// Reads as far as the first row. The input and the layout must outlive the table. On failure `*opened` is null.
prill_status table_open(input *file, const table_layout *layout, note_list *notes, table **opened, prill_error *error);
void table_close(table *rows); // accepts null

bool table_has_header(const table *rows);
bool table_has(const table *rows, size_t column);

// The first few of the header's names that the layout lacks, as text for a message; empty if there are none.
const char *table_unknown_names(const table *rows);

// Moves to the next row, or clears `found` at the end. INPUT_FAIL then names that row's line.
prill_status table_next(table *rows, bool *found, prill_error *error);

// The cell's text, which lasts until the next row; empty if the table has no such column.
const char *table_text(const table *rows, size_t column);

// The cell's finite value. Leaves `value` as it is if the table has no such column.
prill_status table_number(table *rows, size_t column, double *value, prill_error *error);

#endif
