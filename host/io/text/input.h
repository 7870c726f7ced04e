// A file, standard input or built-in text, read in bounded memory. What gzip has compressed is expanded on the way.
#ifndef PRILL_IO_TEXT_INPUT_H
#define PRILL_IO_TEXT_INPUT_H

#include "base/embedded.h"
#include "base/error.h"

#include <stdio.h>

#ifndef MAX_LINE_BYTES // the fuzzer has less, so that its small inputs span several buffers
#define MAX_LINE_BYTES (1u << 20)
#endif

// Past its first FREE_BYTES, a file may expand to at most so many times its compressed size.
enum { MAX_EXPANSION = 200, FREE_BYTES = 64 << 20 };

typedef struct input {
    const char *name;   // for messages; borrowed from the caller
    size_t line;        // of the last line read, from 1
    const char *ending; // of that line: LF, CRLF or CR
    struct gzFile_s *source;
    const embedded_file *embedded; // in place of a source
    bool can_seek, is_drained;
    uint64_t taken; // bytes from the start of the contents to the end of the buffer
    char *buffer;
    size_t start, end; // of what is in the buffer and unread
} input;

typedef struct input_place {
    uint64_t offset;
    size_t line;
} input_place;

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

// Passes over blank lines, and says whether anything follows them.
prill_status input_has_more(input *file, bool *has_more, prill_error *error);

// Takes up to `wanted` bytes, which is at most MAX_LINE_BYTES, and fewer only at the end. They last until the next
// call.
prill_status input_bytes(input *file, size_t wanted, const char **bytes, size_t *count, prill_error *error);

// Gives back the last of the bytes that input_bytes has just taken.
void input_unread(input *file, size_t count);

input_place input_tell(const input *file);
prill_status input_seek(input *file, input_place place, prill_error *error); // backwards only if `can_seek`

// The path of what a file names, which is relative to its folder. Free it.
prill_status path_beside(const char *file, const char *name, char **path, prill_error *error);

#endif
