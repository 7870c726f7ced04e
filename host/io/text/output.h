// A file that replaces an older one only once it is whole.
#ifndef PRILL_IO_TEXT_OUTPUT_H
#define PRILL_IO_TEXT_OUTPUT_H

#include "prill/base.h"

#include <stdio.h>

typedef struct output {
    FILE *stream;
    FILE *beneath;    // the file itself, while the stream compresses
    const char *name; // borrowed from the caller
    char *target;     // with links followed
    char *draft;      // beside the target; null for a device or a pipe, which is written directly
} output;

// `cause` is an errno. A path that can name no file is bad input; all else is a failure of the disk.
prill_status fail_to_write(const char *path, int cause, prill_error *error);

// Whether `path` could be written now. Leaves nothing behind.
prill_status output_check(const char *path, prill_error *error);

// Close the output whether or not it opens.
prill_status output_open(output *file, const char *path, prill_error *error);

// From here on, what is written to the stream goes through gzip.
prill_status output_compress(output *file, prill_error *error);

// Keeps the file if `status` is PRILL_OK and every write succeeded, and otherwise discards it. Returns the first
// failure.
prill_status output_close(output *file, prill_status status, prill_error *error);

#endif
