#include "io/tables/totals.h"

#include "base/memory.h"
#include "io/tables/table.h"
#include "io/text/spelling.h"

#include <math.h>
#include <string.h>

// How far, as a share of itself, a figure may be from the true one. A sheet saves it as rounded for showing.
#define LABELLED_TOLERANCE 1e-2
#define UNLABELLED_TOLERANCE 1e-4
#define SUMMING_ERROR 1e-12

row_label label_in(const char *cell) {
    static const char *const words[][16] = {
        [LABEL_MEAN] = {"mean", "average", "avg", "mittelwert", "moyenne", "media", "promedio"},
        [LABEL_TOTAL] = {"total", "totals", "subtotal", "grandtotal", "sum", "summe", "gesamt", "somme", "suma",
                         "somma", "totale", "totaal", "\xCE\xA3"},
    };
    if (strchr("0123456789+-.", *cell))
        return LABEL_PLAIN;
    const table_name plain = table_plain_name(cell);
    for (row_label label = LABEL_MEAN; label <= LABEL_TOTAL; label++)
        for (const char *const *word = words[label]; *word; word++)
            if (strcmp(*word, plain.text) == 0)
                return label;
    return LABEL_PLAIN;
}

static bool each_is_share_of_sum(const column_total *columns, size_t count, double share, double tolerance) {
    for (const column_total *each = columns; each < columns + count; each++)
        if (!(fabs(each->value - share * each->sum) <=
              tolerance * fabs(each->value) + SUMMING_ERROR * each->sum_of_sizes))
            return false;
    return true;
}

// One column may add up by chance: a boulder amid a hundred grains, each of a hundredth of its radius.
static bool has_two_true_sums(const column_total *columns, size_t count) {
    size_t sums = 0;
    for (const column_total *each = columns; each < columns + count; each++)
        sums += each->terms > 1 && each->value != 0;
    return sums > 1;
}

// With no label, the sum of only two rows may be chance too, as in a table of small whole numbers.
static row_verdict judge(const column_total *columns, size_t count, size_t rows_above, row_label label) {
    if (!rows_above)
        return ROW_OF_DATA;
    if (label == LABEL_TOTAL || (label && rows_above > 1 &&
                                 (each_is_share_of_sum(columns, count, 1, LABELLED_TOLERANCE) ||
                                  each_is_share_of_sum(columns, count, 1 / (double)rows_above, LABELLED_TOLERANCE))))
        return ROW_SUMS_UP;
    if (!each_is_share_of_sum(columns, count, 1, UNLABELLED_TOLERANCE) || !has_two_true_sums(columns, count))
        return ROW_OF_DATA;
    return rows_above > 2 ? ROW_SUMS_UP : ROW_MAY_SUM;
}

row_verdict totals_add_row(column_total *columns, size_t count, size_t rows_above, row_label label) {
    const row_verdict verdict = judge(columns, count, rows_above, label);
    for (column_total *each = columns; each < columns + count; each++) {
        each->sum += each->value;
        each->sum_of_sizes += fabs(each->value);
        each->terms += each->value != 0;
        each->value = 0;
    }
    return verdict;
}
