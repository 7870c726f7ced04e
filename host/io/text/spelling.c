#include "io/text/spelling.h"

#include <string.h>

enum { COMPARED_LENGTH = 48 };

static int lower_case(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool same_letters(const char *first, const char *second) {
    for (; *first && lower_case(*first) == lower_case(*second); first++)
        second++;
    return *first == *second;
}

static size_t fewer(size_t first, size_t second) {
    return first < second ? first : second;
}

// Insertions, deletions, replacements and swaps of neighbours count as one edit each.
static size_t edit_distance(const char *from, const char *to) {
    const size_t rows = strnlen(from, COMPARED_LENGTH), columns = strnlen(to, COMPARED_LENGTH);
    size_t edits[COMPARED_LENGTH + 1][COMPARED_LENGTH + 1];
    for (size_t i = 0; i <= rows; i++)
        for (size_t j = 0; j <= columns; j++) {
            edits[i][j] = i + j;
            if (!i || !j)
                continue;
            const size_t replaced = edits[i - 1][j - 1] + (lower_case(from[i - 1]) != lower_case(to[j - 1]));
            edits[i][j] = fewer(replaced, fewer(edits[i - 1][j], edits[i][j - 1]) + 1);
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1])
                edits[i][j] = fewer(edits[i][j], edits[i - 2][j - 2] + 1);
        }
    return edits[rows][columns];
}

void suggestion_consider(suggestion *search, const char *known) {
    const size_t edits = edit_distance(search->typed, known);
    if (!search->nearest || edits < search->edits) {
        search->nearest = known;
        search->edits = edits;
    }
}

// Two edits turn many a short word into another, so only one is allowed under six letters.
const char *near_spelling(const suggestion *search) {
    if (!search->nearest)
        return NULL;
    const size_t typed = strlen(search->typed), known = strlen(search->nearest);
    const size_t allowed = typed < 6 && known < 6 ? 1 : 2;
    return search->edits <= allowed && 2 * search->edits <= fewer(typed, known) ? search->nearest : NULL;
}
