// Writing moments of a run into its folder. Nothing here touches a back end, so it can be done beside the stepping.
#ifndef PRILL_IO_RUN_WRITER_H
#define PRILL_IO_RUN_WRITER_H

#include "io/run/frames.h"
#include "io/run/grid_samples.h"
#include "io/scene/scene.h"

typedef struct run_writer {
    const char *folder; // borrowed; null until it opens
    int claim, stats;   // descriptors
    run_frames frames;
    measurements found; // of the next moment; the caller takes them
} run_writer;

// Refuses a folder that holds another run than the scene's, which is null for a new one.
prill_status run_writer_check(const char *folder, const scene *running, prill_error *error);

// Saves a checkpoint, and makes the rest of the folder agree with it: a new run's is cleared, and a resumed run's is
// cut back. With `force`, whatever is in the way goes. Close the writer whether or not it opens.
prill_status run_writer_open(run_writer *self, const char *folder, scene *running, bool force, prill_error *error);

// Samples the grids that are due. The spheres must be up to date.
prill_status run_writer_add_sample(scene *running, prill_error *error);

// A frame, and a row of statistics. Only a frame or a grid needs the spheres to be up to date.
prill_status run_writer_add_moment(run_writer *self, scene *running, prill_error *error);

// Once all that came before it is on the disk.
prill_status run_writer_add_checkpoint(run_writer *self, const scene *running, prill_error *error);

void run_writer_close(run_writer *self); // accepts one that is zeroed

#endif
