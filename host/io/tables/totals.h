// Tells a spreadsheet's row of totals or means from a row of data, where its label is in a cell that takes any text.
#ifndef PRILL_IO_TABLES_TOTALS_H
#define PRILL_IO_TABLES_TOTALS_H

#include <stdbool.h>
#include <stddef.h>

// Starts zeroed.
typedef struct column_total {
    double value;             // in the present row; zero if it is not read
    double sum, sum_of_sizes; // of the rows above
    size_t terms;             // how many of those are not zero
} column_total;

// In rising order of suspicion. A case may well be called "mean", but hardly "total".
typedef enum row_label { LABEL_PLAIN, LABEL_MEAN, LABEL_TOTAL } row_label;

typedef enum row_verdict { ROW_OF_DATA, ROW_MAY_SUM, ROW_SUMS_UP } row_verdict;

row_label label_in(const char *cell);

// Judges the present row, and adds it to those above.
row_verdict totals_add_row(column_total *columns, size_t count, size_t rows_above, row_label label);

#endif
