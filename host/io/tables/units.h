// The units of a table's columns. prill has none of its own, so all that it asks is that they agree with each other.
#ifndef PRILL_IO_TABLES_UNITS_H
#define PRILL_IO_TABLES_UNITS_H

#include "io/tables/table.h"

typedef struct column_unit {
    char text[32]; // empty if the table gives none
    double factor; // multiplies the column's values
} column_unit;

// The text, or what is in the brackets that it starts with.
column_unit unit_in(const char *text);

bool unit_is_length(const char *text);

// Sets each column's factor, so that lengths are in the unit of the first position, and angles in radians.
prill_status units_reconcile(const table_layout *layout, column_unit *units, const char *file, size_t line,
                             note_list *notes, prill_error *error);

#endif
