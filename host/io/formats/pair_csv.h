// The table of pairs that meeting queries are asked about, read a batch at a time.
#ifndef PRILL_IO_FORMATS_PAIR_CSV_H
#define PRILL_IO_FORMATS_PAIR_CSV_H

#include "io/tables/table.h"
#include "prill/meet.h"

// Reads the header, as table_open does. Close the table whether or not this succeeds.
prill_status pair_csv_begin(input *file, const char *choices, note_list *notes, table **opened, prill_error *error);

// Reads `room` more pairs, or fewer at the end of the table.
prill_status pair_csv_read(table *rows, const input *file, prill_mover_pair *pairs, size_t room, size_t *count,
                           prill_error *error);

#endif
