#include "io/text/output.h"

#include "base/error.h"
#include "base/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { DRAFT_NAMES_TRIED = 100, DRAFT_SUFFIX_BYTES = 16 };

prill_status fail_to_write(const char *path, int cause, prill_error *error) {
    const bool is_bad_path = cause == ENOENT || cause == ENOTDIR || cause == EISDIR || cause == ENAMETOOLONG;
    return FAIL(error, is_bad_path ? PRILL_BAD_INPUT : PRILL_SYSTEM_FAILURE, "cannot write %s: %s", path,
                strerror(cause));
}

static prill_status open_draft(output *file, prill_error *error) {
    const size_t bytes = strlen(file->target) + DRAFT_SUFFIX_BYTES;
    TRY(ALLOCATE(file->draft, bytes, error));
    errno = EEXIST;
    for (int number = 0; !file->stream && errno == EEXIST && number < DRAFT_NAMES_TRIED; number++) {
        snprintf(file->draft, bytes, "%s.part%d", file->target, number);
        file->stream = fopen(file->draft, "wbx");
    }
    return file->stream ? PRILL_OK : fail_to_write(file->name, errno, error);
}

// Opens the file, unless it is a device or a pipe: to open and close a pipe would end its reader.
static prill_status prepare(output *file, const char *path, prill_error *error) {
    *file = (output){.name = path};
    if (strcmp(path, "-") == 0)
        return FAIL(error, PRILL_BAD_INPUT, "cannot write to \"-\": standard output is for the result; name a file");
    struct stat old;
    if (stat(path, &old) != 0) {
        TRY(copy_text(path, &file->target, error));
        return open_draft(file, error);
    }
    if (S_ISDIR(old.st_mode))
        return fail_to_write(path, EISDIR, error);
    if (access(path, W_OK) != 0)
        return fail_to_write(path, errno, error);
    if (!S_ISREG(old.st_mode))
        return PRILL_OK;
    file->target = realpath(path, NULL);
    if (!file->target)
        return fail_to_write(path, errno, error);
    TRY(open_draft(file, error));
    fchmod(fileno(file->stream), old.st_mode & 0777); // some file systems have no modes, which does no harm
    return PRILL_OK;
}

prill_status output_check(const char *path, prill_error *error) {
    output file;
    const prill_status status = prepare(&file, path, error);
    output_close(&file, PRILL_BAD_INPUT, NULL);
    return status;
}

prill_status output_open(output *file, const char *path, prill_error *error) {
    TRY(prepare(file, path, error));
    if (!file->stream)
        file->stream = fopen(path, "wb");
    return file->stream ? PRILL_OK : fail_to_write(path, errno, error);
}

static ssize_t write_compressed(void *packer, const char *bytes, size_t count) {
    return (ssize_t)gzfwrite(bytes, 1, count, packer);
}

static int close_compressed(void *packer) {
    return gzclose(packer) == Z_OK ? 0 : EOF;
}

// The quickest level: digits gain little from a higher one.
prill_status output_compress(output *file, prill_error *error) {
    const int descriptor = dup(fileno(file->stream));
    gzFile packer = gzdopen(descriptor, "wb1");
    const cookie_io_functions_t calls = {.write = write_compressed, .close = close_compressed};
    FILE *stream = packer ? fopencookie(packer, "w", calls) : NULL;
    if (stream) {
        file->beneath = file->stream;
        file->stream = stream;
        return PRILL_OK;
    }
    const prill_status status = fail_to_write(file->name, errno, error);
    if (packer)
        gzclose(packer);
    else if (descriptor >= 0)
        close(descriptor);
    return status;
}

static prill_status finish_compressing(output *file, prill_status status, prill_error *error) {
    const bool has_failed = ferror(file->stream);
    if ((fclose(file->stream) != 0 || has_failed) && status == PRILL_OK)
        status = fail_to_write(file->name, errno, error);
    file->stream = file->beneath;
    return status;
}

static prill_status finish_stream(output *file, prill_status status, prill_error *error) {
    const bool is_kept = status == PRILL_OK;
    if (is_kept && (fflush(file->stream) || ferror(file->stream) || (file->draft && fsync(fileno(file->stream)))))
        status = fail_to_write(file->name, errno, error);
    if (fclose(file->stream) != 0 && status == PRILL_OK)
        status = fail_to_write(file->name, errno, error);
    if (file->draft && status == PRILL_OK && rename(file->draft, file->target) != 0)
        status = fail_to_write(file->name, errno, error);
    if (file->draft && status != PRILL_OK)
        remove(file->draft);
    return status;
}

prill_status output_close(output *file, prill_status status, prill_error *error) {
    if (file->beneath)
        status = finish_compressing(file, status, error);
    if (file->stream)
        status = finish_stream(file, status, error);
    free(file->target);
    free(file->draft);
    *file = (output){0};
    return status;
}
