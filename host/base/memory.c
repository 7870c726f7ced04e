#include "base/memory.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

static void explain(size_t count, size_t item_size, prill_error *error) {
    error_write(error, "out of memory: %.0f bytes are needed", (double)count * (double)item_size);
}

void *memory_allocate(size_t count, size_t item_size, prill_error *error) {
    void *items = calloc(count ? count : 1, item_size);
    if (!items)
        explain(count, item_size, error);
    return items;
}

prill_status memory_reserve(void *items_address, size_t *capacity, size_t wanted, size_t item_size,
                            prill_error *error) {
    if (*capacity && wanted <= *capacity)
        return PRILL_OK;
    const size_t roomy = *capacity + *capacity / 2 + 8;
    const size_t count = wanted > roomy ? wanted : roomy;
    void *items;
    memcpy(&items, items_address, sizeof items);
    items = reallocarray(items, count, item_size);
    if (!items) {
        explain(count, item_size, error);
        return PRILL_SYSTEM_FAILURE;
    }
    memcpy(items_address, &items, sizeof items);
    *capacity = count;
    return PRILL_OK;
}

prill_status copy_text(const char *text, char **copy, prill_error *error) {
    const size_t bytes = strlen(text) + 1;
    TRY(ALLOCATE(*copy, bytes, error));
    memcpy(*copy, text, bytes);
    return PRILL_OK;
}

static prill_status copy_sized(void *to, const void *from, size_t theirs, size_t ours, prill_error *error) {
    if (theirs <= sizeof(size_t) || theirs > ours)
        return FAIL(error, PRILL_BAD_INPUT,
                    "a struct's size is %zu, and this version of prill takes up to %zu; start a definition from its "
                    "prill_default_ function, and set a result's size to its sizeof",
                    theirs, ours);
    memcpy((size_t *)to + 1, (const size_t *)from + 1, theirs - sizeof(size_t));
    return PRILL_OK;
}

prill_status read_sized(void *whole, const void *given, prill_error *error) {
    return copy_sized(whole, given, *(const size_t *)given, *(const size_t *)whole, error);
}

prill_status write_sized(void *wanted, const void *whole, prill_error *error) {
    return copy_sized(wanted, whole, *(const size_t *)wanted, *(const size_t *)whole, error);
}
