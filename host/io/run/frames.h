// A run's frames of spheres, walls, contacts and grids, and ParaView's index of each.
#ifndef PRILL_IO_RUN_FRAMES_H
#define PRILL_IO_RUN_FRAMES_H

#include "io/checkpoint/run_state.h"
#include "io/run/folder.h"
#include "model/measurements.h"

typedef struct frame_index {
    series_part part;
    char grid[PROBE_NAME_BYTES]; // as in a frame_file
    series files;
    size_t saved; // how many entries it has on the disk
} frame_index;

// Starts zeroed.
typedef struct run_frames {
    const char *folder;  // borrowed
    communicator *ranks; // only the leader has the indexes
    ARRAY(frame_index) indexes;
    bool has_walls; // a file of them has been written
} run_frames;

// Indexes the frames that the folder already has.
prill_status run_frames_open(run_frames *self, const char *folder, const model *contents, prill_error *error);

// Writes the files of the present moment, and begins the ledger's averages anew.
prill_status run_frames_add(run_frames *self, const model *contents, const measurements *found, const output_plan *plan,
                            run_ledger *ledger, prill_error *error);

// The index of a long series lags a little behind its frames. This brings each up to date.
prill_status run_frames_flush(run_frames *self, prill_error *error);

// Flushes too, as far as it can, for a run that has failed.
void run_frames_close(run_frames *self);

#endif
