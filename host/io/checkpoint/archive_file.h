// An archive on disk: an HDF5 file, then a line with a checksum of all its bytes, which HDF5 itself passes over.
#ifndef PRILL_IO_CHECKPOINT_ARCHIVE_FILE_H
#define PRILL_IO_CHECKPOINT_ARCHIVE_FILE_H

#include "io/checkpoint/archive.h"

#define HDF5_SIGNATURE "\211HDF\r\n\032\n"

typedef void archive_layout(archive *store, void *subject);

// Replaces `path` only once the new file is whole and on the disk. `ranks` may be null.
prill_status archive_write(const char *path, communicator *ranks, archive_layout *layout, void *subject,
                           prill_error *error);

// Reads nothing unless the checksum holds.
prill_status archive_read(const char *path, communicator *ranks, archive_layout *layout, void *subject,
                          prill_error *error);

#endif
