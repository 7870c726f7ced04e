// Reading one frame of a particle file in a test, through the public interface.
#ifndef PRILL_TESTS_READ_FRAME_H
#define PRILL_TESTS_READ_FRAME_H

#include "prill/io.h"

// Fails the test unless the last frame is read. It lasts until the next one is. `radius` is zero unless one is given.
const prill_particles *read_frame(const char *path, double radius);

// All of them, a line each.
const char *warnings_of(const prill_particles *read);

#endif
