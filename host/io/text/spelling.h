// Comparing names as people type them. Only ASCII letters have a case here, so no locale changes a result.
#ifndef PRILL_IO_TEXT_SPELLING_H
#define PRILL_IO_TEXT_SPELLING_H

#include <stdbool.h>
#include <stddef.h>

bool same_letters(const char *first, const char *second);

// The search for the known name that is fewest edits from `typed`. Start it as {.typed = text}.
typedef struct suggestion {
    const char *typed;
    const char *nearest; // null until a name has been considered
    size_t edits;
} suggestion;

void suggestion_consider(suggestion *search, const char *known);

// The nearest name if it is so near that `typed` is probably a slip of the hand, or else null. Only this one is worth
// a "did you mean".
const char *near_spelling(const suggestion *search);

#endif
