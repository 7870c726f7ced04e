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
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define SEAL_TAG "\nprill xxh3 "

enum { SEAL_BYTES = sizeof SEAL_TAG + 16, IMAGE_GROWTH = 1 << 20 };

typedef struct seal {
    char text[SEAL_BYTES + 1];
} seal;

typedef ARRAY(char) file_image;

static seal seal_for(const char *bytes, size_t count) {
    seal made;
    snprintf(made.text, sizeof made.text, SEAL_TAG "%016" PRIx64 "\n", hash_bytes(bytes, count, 0));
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
        fputs(seal_for(image->items, image->count).text, file.stream);
    return output_close(&file, status, error);
}

prill_status archive_write(const char *path, archive_layout *layout, void *subject, prill_error *error) {
    archive store = {.path = path, .error = error};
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

// Why these bytes are no whole archive, or null.
static const char *fault_of(const char *bytes, size_t count) {
    const size_t signature_bytes = strlen(HDF5_SIGNATURE);
    if (count > SEAL_BYTES && memcmp(bytes + count - SEAL_BYTES, SEAL_TAG, strlen(SEAL_TAG)) == 0)
        return memcmp(bytes + count - SEAL_BYTES, seal_for(bytes, count - SEAL_BYTES).text, SEAL_BYTES) == 0
                   ? NULL
                   : "is damaged: its contents have changed since it was written, and fail its checksum";
    if (memcmp(bytes, HDF5_SIGNATURE, count < signature_bytes ? count : signature_bytes) != 0)
        return "is not a checkpoint, or is compressed and must be unpacked first";
    return "has no checksum at its end: it is truncated, or another program has written to it";
}

static prill_status check_seal(int descriptor, const char *path, prill_error *error) {
    struct stat about;
    if (descriptor < 0 || fstat(descriptor, &about) != 0)
        return FAIL(error, PRILL_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    const size_t count = (size_t)about.st_size;
    if (!S_ISREG(about.st_mode) || !count)
        return FAIL(error, PRILL_BAD_INPUT, "%s is not a checkpoint: it is empty, or no plain file", path);
    char *bytes = mmap(NULL, count, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (bytes == MAP_FAILED)
        return FAIL(error, PRILL_SYSTEM_FAILURE, "cannot read %s: %s", path, strerror(errno));
    const char *fault = fault_of(bytes, count);
    munmap(bytes, count);
    return fault ? FAIL(error, PRILL_BAD_INPUT, "%s %s", path, fault) : PRILL_OK;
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

prill_status archive_read(const char *path, archive_layout *layout, void *subject, prill_error *error) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    archive store = {.path = path, .is_reading = true, .status = check_seal(descriptor, path, error), .error = error};
    if (descriptor >= 0)
        close(descriptor);
    TRY(store.status);
    H5E_BEGIN_TRY {
        read_file(&store, layout, subject);
    }
    H5E_END_TRY
    return store.status;
}
