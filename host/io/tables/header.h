// Finds a table's header among the lines above its first row, and what that says of each column.
#ifndef PRILL_IO_TABLES_HEADER_H
#define PRILL_IO_TABLES_HEADER_H

#include "io/tables/row.h"
#include "io/tables/table.h"
#include "io/tables/units.h"

typedef struct table_header {
    size_t line;         // zero if there is no header
    size_t width;        // of the table, in cells
    size_t needed_width; // up to the last cell that is used
    char separator;
    const char *ending; // of the first line
    size_t *places;     // by column, the index of its cell, or TABLE_ABSENT
    column_unit *units; // by column
    name_list unknown_names;
    char *first_row; // the input's present line; null if the table has no rows
} table_header;

// Reads as far as the first row. Release the header whether or not this succeeds.
prill_status table_header_read(input *file, const table_layout *layout, const char *choices, table_header *header,
                               note_list *notes, prill_error *error);
void table_header_release(table_header *header);

#endif
