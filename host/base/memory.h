// Host allocation that reports failure, and arrays that grow.
#ifndef PRILL_BASE_MEMORY_H
#define PRILL_BASE_MEMORY_H

#include "prill/base.h"

#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])

// Points `pointer` at `count` zeroed items, to be released with free.
#define ALLOCATE(pointer, count, error)                                                                                \
    (((pointer) = memory_allocate((count), sizeof *(pointer), (error))) ? PRILL_OK : PRILL_SYSTEM_FAILURE)

// An array that grows. It starts zeroed, and is released by freeing `items`.
#define ARRAY(type)                                                                                                    \
    struct {                                                                                                           \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type */                                                  \
        size_t count, capacity;                                                                                        \
    }

// Makes room for `wanted` items in all. On failure the array is unchanged.
#define ARRAY_RESERVE(array, wanted, error)                                                                            \
    memory_reserve(&(array).items, &(array).capacity, (wanted), sizeof *(array).items, (error))

#define ARRAY_PUSH(array, item, error)                                                                                 \
    (ARRAY_RESERVE(array, (array).count + 1, error) == PRILL_OK ? ((array).items[(array).count++] = (item), PRILL_OK)  \
                                                                : PRILL_SYSTEM_FAILURE)

static inline size_t count_pieces(size_t items, size_t piece_items) {
    return (items + piece_items - 1) / piece_items;
}

static inline size_t round_up(size_t count, size_t multiple) {
    return count_pieces(count, multiple) * multiple;
}

void *memory_allocate(size_t count, size_t item_size, prill_error *error);
prill_status memory_reserve(void *items_address, size_t *capacity, size_t wanted, size_t item_size, prill_error *error);
prill_status copy_text(const char *text, char **copy, prill_error *error);

// Both copy between the library's own version of a struct that starts with its size, and a program's, which may be
// older and so shorter. Fields that the program lacks are left as they are.
prill_status read_sized(void *whole, const void *given, prill_error *error);
prill_status write_sized(void *wanted, const void *whole, prill_error *error);

#endif
