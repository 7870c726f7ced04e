// Reads a table of named columns a row at a time, as programs write them and as spreadsheets save them.
//
// Cells are separated by commas, semicolons, tabs or spaces, and may be quoted. Names match in any case and order, and
// unknown columns are passed over. Titles may stand above the header, and the header may follow `#`; a line with a name
// for each column is never a title. Blank rows and comments are skipped, and a row of totals is refused. Numbers have a
// decimal point or a decimal comma, the same throughout.
#ifndef PRILL_IO_TABLES_TABLE_H
#define PRILL_IO_TABLES_TABLE_H

#include "io/text/input.h"
#include "io/text/notes.h"

#define TABLE_ABSENT SIZE_MAX

typedef struct table table;

// Says how a column's unit must agree with the others. A rate is a length over a time, or over its square.
typedef enum table_dimension { TABLE_NO_LENGTH, TABLE_POSITION, TABLE_SIZE, TABLE_RATE, TABLE_SPIN } table_dimension;

typedef struct table_column {
    const char *name;
    const char *other_name; // may be null
    bool required;
    table_dimension dimension;
} table_column;

typedef struct table_name {
    char text[64];
} table_name;

// In lower case, without the spaces and punctuation that part its words; empty if it is too long.
table_name table_plain_name(const char *name);

typedef struct table_spelling {
    size_t column;    // or TABLE_ABSENT
    size_t axis;      // in a vector, whose three columns follow each other
    bool is_numbered; // the name gives the axis as 0, 1 or 2
} table_spelling;

// Below, a `column` is an index into `columns`.
typedef struct table_layout {
    const table_column *columns;
    size_t count;
    size_t unnamed; // a table with no header may hold up to so many of the first columns, in order; 0 forbids it
    table_spelling (*spelling_of)(const char *plain_name); // knows other programs' names; may be null
} table_layout;

// Reads as far as the first row. `choices` is null, or the text of --columns. The input, the layout and the notes must
// outlive the table. On failure `*opened` is null.
prill_status table_open(input *file, const table_layout *layout, const char *choices, note_list *notes, table **opened,
                        prill_error *error);
void table_close(table *rows); // accepts null

size_t table_header_line(const table *rows); // zero if there is no header
bool table_has(const table *rows, size_t column);

// The first few of the header's names that the layout lacks, as text for a message; empty if there are none.
const char *table_unknown_names(const table *rows);

// Moves to the next row, or clears `found` at the end. INPUT_FAIL then names that row's line.
prill_status table_next(table *rows, bool *found, prill_error *error);

// The cell's text, which lasts until the next row; empty if the table has no such column.
const char *table_text(const table *rows, size_t column);

// The cell's finite value, in the table's unit of length. Leaves `value` as it is if the table has no such column.
prill_status table_number(table *rows, size_t column, double *value, prill_error *error);

#endif
