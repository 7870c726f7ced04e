#include "io/checkpoint/archive_file.h"

#include "base/error.h"
#include "base/hash.h"
#include "io/text/output.h"

#include <errno.h>
#include <fcntl.h>
#include <hdf5.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SEAL_TAG "\nprill xxh3 "

enum { SEAL_BYTES = sizeof SEAL_TAG + 16, IMAGE_GROWTH = 1 << 20 };

typedef struct seal {
    char text[SEAL_BYTES + 1];
} seal;

typedef ARRAY(char) file_image;

static seal seal_for(uint64_t hash) {
    seal made;
    snprintf(made.text, sizeof made.text, SEAL_TAG "%016" PRIx64 "\n", hash);
    return made;
}

static prill_status take_image(const archive *store, file_image *image) {
    const ssize_t bytes = H5Fflush(store->file, H5F_SCOPE_LOCAL) < 0 ? -1 : H5Fget_file_image(store->file, NULL, 0);
    image->count = bytes > 0 ? (size_t)bytes : 0;
    TRY(ARRAY_RESERVE(*image, image->count, store->error));
    if (bytes <= 0 || H5Fget_file_image(store->file, image->items, image->count) != bytes)
        return FAIL(store->error, PRILL_SYSTEM_FAILURE, "cannot write %s: out of memory", store->path);
    return PRILL_OK;
}

// In memory, because HDF5 cannot recover from a write that fails. It looks on the disk for a file of the name that it
// is given, so that is one which cannot exist.
static void make_image(archive *store, archive_layout *layout, void *subject, file_image *image) {
    char name[64];
    snprintf(name, sizeof name, "/dev/null/%p", (void *)store);
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fapl_core(access, IMAGE_GROWTH, false);
    store->file = H5Fcreate(name, H5F_ACC_EXCL, H5P_DEFAULT, access);
    H5Pclose(access);
    layout(store, subject);
    if (store->status == PRILL_OK)
        store->status = take_image(store, image);
    H5Fclose(store->file);
}

static prill_status save_image(const char *path, const file_image *image, prill_error *error) {
    output file;
    const prill_status status = output_open(&file, path, error);
    if (status == PRILL_OK && fwrite(image->items, 1, image->count, file.stream) == image->count)
        fputs(seal_for(hash_bytes(image->items, image->count, 0)).text, file.stream);
    return output_close(&file, status, error);
}

static prill_status append_seal(output *file, prill_error *error) {
    FILE *written = fopen(file->draft, "rbe");
    struct stat about;
    uint64_t hash;
    const bool is_hashed = written && fstat(fileno(written), &about) == 0 &&
                           hash_stream(written, (uint64_t)about.st_size, &hash) &&
                           fseek(file->stream, 0, SEEK_END) == 0;
    const prill_status status = is_hashed ? PRILL_OK : fail_to_write(file->name, errno, error);
    if (written)
        fclose(written);
    if (is_hashed)
        fputs(seal_for(hash).text, file->stream);
    return status;
}

// A distributed world's is too large for the memory, so HDF5 writes the draft itself. After a failure the program ends,
// and HDF5 is not asked to close the file.
static prill_status write_draft(archive *store, output *file, archive_layout *layout, void *subject) {
    TRY(output_open(file, store->path, store->error));
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_file_locking(access, false, true);
    store->file = file->draft ? H5Fcreate(file->draft, H5F_ACC_TRUNC, H5P_DEFAULT, access) : H5I_INVALID_HID;
    H5Pclose(access);
    if (store->file < 0)
        return fail_to_write(store->path, file->draft ? errno : ESPIPE, store->error);
    layout(store, subject);
    TRY(store->status);
    return H5Fclose(store->file) < 0 ? fail_to_write(store->path, errno, store->error)
                                     : append_seal(file, store->error);
}

static prill_status write_with_ranks(archive *store, archive_layout *layout, void *subject) {
    output file;
    H5E_BEGIN_TRY {
        if (is_leader(store->ranks))
            store->status = output_close(&file, write_draft(store, &file, layout, subject), store->error);
        else
            layout(store, subject);
    }
    H5E_END_TRY
    return store->status;
}

prill_status archive_write(const char *path, communicator *ranks, archive_layout *layout, void *subject,
                           prill_error *error) {
    archive store = {.path = path, .ranks = ranks, .error = error};
    if (ranks)
        return write_with_ranks(&store, layout, subject);
    file_image image = {0};
    H5E_BEGIN_TRY {
        make_image(&store, layout, subject, &image);
    }
    H5E_END_TRY
    if (store.status == PRILL_OK)
        store.status = save_image(path, &image, error);
    free(image.items);
    return store.status;
}

// Why the file's bytes are no whole archive, or null.
static const char *fault_of(FILE *stream, size_t count) {
    char start[sizeof HDF5_SIGNATURE - 1], end[SEAL_BYTES];
    const size_t begun = fread(start, 1, sizeof start, stream);
    if (count > SEAL_BYTES && fseeko(stream, -SEAL_BYTES, SEEK_END) == 0 && fread(end, SEAL_BYTES, 1, stream) == 1 &&
        memcmp(end, SEAL_TAG, strlen(SEAL_TAG)) == 0) {
        uint64_t hash;
        return fseeko(stream, 0, SEEK_SET) == 0 && hash_stream(stream, count - SEAL_BYTES, &hash) &&
                       memcmp(end, seal_for(hash).text, SEAL_BYTES) == 0
                   ? NULL
                   : "is damaged: its contents have changed since it was written, and fail its checksum";
    }
    if (memcmp(start, HDF5_SIGNATURE, begun) != 0)
        return "is not a checkpoint, or is compressed and must be unpacked first";
    return "has no checksum at its end: it is truncated, or another program has written to it";
}

static prill_status check_contents(FILE *stream, const char *path, prill_error *error) {
    struct stat about;
    if (!stream || fstat(fileno(stream), &about) != 0)
        return FAIL(error, PRILL_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    if (!S_ISREG(about.st_mode) || !about.st_size)
        return FAIL(error, PRILL_BAD_INPUT, "%s is not a checkpoint: it is empty, or no plain file", path);
    const char *fault = fault_of(stream, (size_t)about.st_size);
    return fault ? FAIL(error, PRILL_BAD_INPUT, "%s %s", path, fault) : PRILL_OK;
}

// A pipe must not hold up the opening.
static prill_status check_seal(const char *path, prill_error *error) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    FILE *stream = descriptor >= 0 ? fdopen(descriptor, "rb") : NULL;
    const prill_status status = check_contents(stream, path, error);
    if (stream)
        fclose(stream);
    else if (descriptor >= 0)
        close(descriptor);
    return status;
}

// An archive never changes once it has its name, so it needs no lock, which some network file systems lack.
static void read_file(archive *store, archive_layout *layout, void *subject) {
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_file_locking(access, false, true);
    store->file = H5Fopen(store->path, H5F_ACC_RDONLY, access);
    H5Pclose(access);
    if (store->file < 0)
        store->status = FAIL(store->error, PRILL_BAD_INPUT, "HDF5 cannot open %s", store->path);
    layout(store, subject);
    H5Fclose(store->file);
}

prill_status archive_read(const char *path, communicator *ranks, archive_layout *layout, void *subject,
                          prill_error *error) {
    archive store = {.path = path, .is_reading = true, .ranks = ranks, .error = error};
    if (is_leader(ranks))
        TRY(check_seal(path, error));
    ranks_wait(ranks);
    H5E_BEGIN_TRY {
        read_file(&store, layout, subject);
    }
    H5E_END_TRY
    return store.status;
}
