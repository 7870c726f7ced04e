// Reads the files of walls, contacts and bonds that a run's folder has beside its frames of spheres.
#ifndef PRILL_IO_RUN_COMPANIONS_H
#define PRILL_IO_RUN_COMPANIONS_H

#include "io/run/folder.h"
#include "model/drawing/recorded.h"

// Starts zeroed, as for a recording that has none.
typedef struct companions {
    path_text folder;
    frame_list files;
    recorded_walls walls;
    const frame_file *walls_file; // that they were read from, or null
    recorded_pair_array pairs, bonds;
} companions;

// The folder is the one that the checkpoint is in. Close them whether or not they open.
prill_status companions_open(companions *self, const char *checkpoint, prill_error *error);
void companions_close(companions *self);

// Walls that stand still are written once, so this takes the last file at or before the step.
prill_status companions_read_walls(companions *self, uint64_t step, prill_error *error);

// Only the contacts between spheres are kept.
prill_status companions_read_pairs(companions *self, uint64_t step, bool *is_found, prill_error *error);

// Only those that are intact are kept, with no forces.
prill_status companions_read_bonds(companions *self, uint64_t step, bool *is_found, prill_error *error);

#endif
