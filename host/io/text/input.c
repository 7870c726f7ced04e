#include "io/text/input.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

enum { MAX_PIPED_BYTES = 1 << 30 }; // a pipe does not tell its compressed size

static prill_status fail_to_read(const input *file, prill_error *error) {
    const prill_status status = errno == EIO || errno == ENOMEM ? PRILL_SYSTEM_FAILURE : PRILL_BAD_INPUT;
    return FAIL(error, status, "cannot read %s: %s", file->name, strerror(errno));
}

static prill_status read_source(input *file, size_t room, size_t *count, prill_error *error) {
    const int got = gzread(file->source, file->buffer + file->end, (unsigned)room);
    int fault;
    gzerror(file->source, &fault);
    if (fault == Z_ERRNO || fault == Z_MEM_ERROR)
        return fail_to_read(file, error);
    if (fault != Z_OK)
        return FAIL(error, PRILL_BAD_INPUT, "%s: the gzip data is %s", file->name,
                    fault == Z_BUF_ERROR ? "cut short" : "damaged");
    *count = (size_t)got;
    if (file->can_seek && file->taken > FREE_BYTES + MAX_EXPANSION * (uint64_t)gzoffset(file->source))
        return FAIL(error, PRILL_BAD_INPUT, "%s expands to more than %d times its size; if that is meant, gunzip it",
                    file->name, MAX_EXPANSION);
    if (!file->can_seek && !gzdirect(file->source) && file->taken > MAX_PIPED_BYTES)
        return FAIL(error, PRILL_BAD_INPUT, "%s: gzip data from a pipe may expand to %d MiB; pipe it through gunzip",
                    file->name, MAX_PIPED_BYTES >> 20);
    return PRILL_OK;
}

static prill_status refill(input *file, prill_error *error) {
    file->end -= file->start;
    memmove(file->buffer, file->buffer + file->start, file->end);
    file->start = 0;
    const size_t room = MAX_LINE_BYTES - file->end;
    size_t count = 0;
    if (file->embedded) {
        const size_t left = file->embedded->length - file->taken;
        count = left < room ? left : room;
        memcpy(file->buffer + file->end, file->embedded->text + file->taken, count);
    } else {
        TRY(read_source(file, room, &count, error));
    }
    file->is_drained = count < room;
    file->taken += count;
    file->end += count;
    file->buffer[file->end] = '\0';
    return PRILL_OK;
}

static prill_status begin(input *file, prill_error *error) {
    TRY(ALLOCATE(file->buffer, MAX_LINE_BYTES + 1, error));
    TRY(refill(file, error));
    if (strncmp(file->buffer, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        file->start = strlen(BYTE_ORDER_MARK);
    return PRILL_OK;
}

prill_status input_open(input *file, const char *path, prill_error *error) {
    const bool is_standard = strcmp(path, "-") == 0;
    *file = (input){.name = is_standard ? "standard input" : path};
    const int descriptor = is_standard ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return fail_to_read(file, error);
    file->can_seek = lseek(descriptor, 0, SEEK_CUR) >= 0;
    file->source = gzdopen(descriptor, "rb");
    if (file->source)
        return begin(file, error);
    close(descriptor);
    return fail_to_read(file, error);
}

prill_status input_open_embedded(input *file, const embedded_file *embedded, prill_error *error) {
    *file = (input){.name = embedded->name, .embedded = embedded};
    return begin(file, error);
}

void input_close(input *file) {
    if (file->source)
        gzclose(file->source);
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
    return stop + 1 < file->end || file->is_drained;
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
    file->ending = *ending != '\r' ? "\n" : ending[1] == '\n' ? "\r\n" : "\r";
    *ending = '\0';
    return PRILL_OK;
}

prill_status input_has_more(input *file, bool *has_more, prill_error *error) {
    for (char *line;;) {
        if (!holds_line(file, end_of_line(file)))
            TRY(refill(file, error));
        *has_more = file->start < file->end;
        if (!*has_more || file->start + strspn(input_head(file), " \t") < end_of_line(file))
            return PRILL_OK;
        TRY(input_line(file, &line, error));
    }
}

prill_status input_bytes(input *file, size_t wanted, const char **bytes, size_t *count, prill_error *error) {
    if (file->end - file->start < wanted)
        TRY(refill(file, error));
    *bytes = input_head(file);
    *count = file->end - file->start < wanted ? file->end - file->start : wanted;
    file->start += *count;
    return PRILL_OK;
}

void input_unread(input *file, size_t count) {
    file->start -= count;
}

input_place input_tell(const input *file) {
    return (input_place){file->taken - (file->end - file->start), file->line};
}

// A step back in gzip data means expanding it again from its start, so a place in the buffer is taken from there.
prill_status input_seek(input *file, input_place place, prill_error *error) {
    file->line = place.line;
    if (place.offset >= input_tell(file).offset && place.offset <= file->taken) {
        file->start = file->end - (size_t)(file->taken - place.offset);
        return PRILL_OK;
    }
    if (gzseek(file->source, (z_off_t)place.offset, SEEK_SET) < 0)
        return fail_to_read(file, error);
    file->taken = place.offset;
    file->start = file->end = 0;
    return refill(file, error);
}

prill_status path_beside(const char *file, const char *name, char **path, prill_error *error) {
    const char *slash = strrchr(file, '/');
    const int folder_length = slash && name[0] != '/' ? (int)(slash + 1 - file) : 0;
    const size_t bytes = (size_t)folder_length + strlen(name) + 1;
    TRY(ALLOCATE(*path, bytes, error));
    snprintf(*path, bytes, "%.*s%s", folder_length, file, name);
    return PRILL_OK;
}
