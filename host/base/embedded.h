// Files built into the library by prill_embed in CMake. A table ends with a null name; each text ends with a zero.
#ifndef PRILL_BASE_EMBEDDED_H
#define PRILL_BASE_EMBEDDED_H

#include <stddef.h>

typedef struct embedded_file {
    const char *name;
    const char *text;
    size_t length;
} embedded_file;

// Null if the table has no such file.
const embedded_file *embedded_find(const embedded_file *table, const char *name);

#endif
