// A file, standard input or built-in text, read once from its start in bounded memory.
#ifndef PRILL_IO_INPUT_H
#define PRILL_IO_INPUT_H

#include "base/embedded.h"
#include "base/error.h"

#include <stdio.h>

#define MAX_LINE_BYTES (1u << 20)

typedef struct input {
    const char *name; // for messages; borrowed from the caller
    size_t line;      // of the last line read, from 1
    FILE *stream;
    char *buffer;
    size_t start, end; // of what is in the buffer and unread
} input;

// Fails with "name:line: " before the message.
#define FAIL_AT(name, line, error, ...)                                                                                \
    (error_write((error), __VA_ARGS__), error_prefix((error), "%s:%zu: ", (name), (size_t)(line)), PRILL_BAD_INPUT)
#define INPUT_FAIL(file, error, ...) FAIL_AT((file)->name, (file)->line ? (file)->line : 1, error, __VA_ARGS__)

// "-" is standard input. A UTF-8 byte-order mark is skipped. Close the input whether or not it opens.
prill_status input_open(input *file, const char *path, prill_error *error);
prill_status input_open_embedded(input *file, const embedded_file *embedded, prill_error *error);
void input_close(input *file);

// The first megabyte or so, for telling formats apart before anything is read.
const char *input_head(const input *file);

// The next line without its LF, CRLF or CR, or null at the end. The caller may change it; it lasts until the next call.
prill_status input_line(input *file, char **line, prill_error *error);

#endif
