// A whole frame of a distributed world, for a format that has no pieces. The leader's frame borrows its arrays from a
// temporary file beside the one to be written, so they need not fit its memory.
#ifndef PRILL_IO_RUN_SPOOL_H
#define PRILL_IO_RUN_SPOOL_H

#include "io/particles/frame.h"

#include <stdio.h>

// Starts zeroed.
typedef struct spool {
    const char *path; // of the file to be written, while the frame is spooled
    FILE *stream;
    void *mapped;
    size_t bytes;
} spool;

// The frame comes with this rank's spheres, and its bonds and contacts in order of their first sphere. The first so
// many contacts are between spheres. Close the spool once the frame is written, or if this fails.
prill_status spool_frame(spool *self, const model *contents, const char *path, particle_frame *frame, size_t pairs,
                         prill_error *error);
void spool_close(spool *self);

#endif
