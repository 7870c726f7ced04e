#include "io/input.h"

#include "base/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

static prill_status fail_to_read(const input *file, prill_error *error) {
    const prill_status status = errno == EIO || errno == ENOMEM ? PRILL_SYSTEM_FAILURE : PRILL_BAD_INPUT;
    return FAIL(error, status, "cannot read %s: %s", file->name, strerror(errno));
}

static prill_status refill(input *file, prill_error *error) {
    file->end -= file->start;
    memmove(file->buffer, file->buffer + file->start, file->end);
    file->start = 0;
    file->end += fread(file->buffer + file->end, 1, MAX_LINE_BYTES - file->end, file->stream);
    file->buffer[file->end] = '\0';
    return ferror(file->stream) ? fail_to_read(file, error) : PRILL_OK;
}

static prill_status begin(input *file, const char *name, FILE *stream, prill_error *error) {
    *file = (input){.name = name, .stream = stream};
    if (!stream)
        return fail_to_read(file, error);
    TRY(ALLOCATE(file->buffer, MAX_LINE_BYTES + 1, error));
    TRY(refill(file, error));
    if (strncmp(file->buffer, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        file->start = strlen(BYTE_ORDER_MARK);
    return PRILL_OK;
}

prill_status input_open(input *file, const char *path, prill_error *error) {
    if (strcmp(path, "-") == 0)
        return begin(file, "standard input", stdin, error);
    return begin(file, path, fopen(path, "rb"), error);
}

prill_status input_open_embedded(input *file, const embedded_file *embedded, prill_error *error) {
    return begin(file, embedded->name, fmemopen((void *)embedded->text, embedded->length, "rb"), error);
}

void input_close(input *file) {
    if (file->stream && file->stream != stdin)
        fclose(file->stream);
    free(file->buffer);
    *file = (input){0};
}

const char *input_head(const input *file) {
    return file->buffer + file->start;
}

static size_t end_of_line(const input *file) {
    return file->start + strcspn(file->buffer + file->start, "\r\n");
}

// Whether the buffer holds the whole of the line that stops at `stop`, with the LF that may follow a CR.
static bool holds_line(const input *file, size_t stop) {
    return stop + 1 < file->end || feof(file->stream);
}

prill_status input_line(input *file, char **line, prill_error *error) {
    *line = NULL;
    size_t stop = end_of_line(file);
    if (!holds_line(file, stop)) {
        TRY(refill(file, error));
        stop = end_of_line(file);
    }
    if (file->start == file->end)
        return PRILL_OK;
    file->line++;
    if (!holds_line(file, stop))
        return INPUT_FAIL(file, error, "the line is longer than %u bytes", MAX_LINE_BYTES);
    char *ending = file->buffer + stop;
    if (!*ending && stop < file->end)
        return INPUT_FAIL(file, error, "a zero byte: the file is binary or UTF-16; save it as UTF-8 text");
    *line = file->buffer + file->start;
    file->start = stop + (*ending != '\0') + (ending[0] == '\r' && ending[1] == '\n');
    *ending = '\0';
    return PRILL_OK;
}
