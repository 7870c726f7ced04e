// Comparing names as people type them. Only ASCII letters have a case here, so no locale changes a result.
#ifndef PRILL_IO_SPELLING_H
#define PRILL_IO_SPELLING_H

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

#endif
