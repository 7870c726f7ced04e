// A run's whole state in one HDF5 file.
#ifndef PRILL_IO_CHECKPOINT_CHECKPOINT_H
#define PRILL_IO_CHECKPOINT_CHECKPOINT_H

#include "io/checkpoint/run_state.h"
#include "io/particles/particles.h"

// Whether a file that begins with these bytes may be one.
bool checkpoint_recognise(const char *head);

// The scene's world must have started, and its model must be up to date; no back end is touched. Replaces `path` only
// once the new file is whole and on the disk.
prill_status checkpoint_save(const char *path, const scene *running, prill_error *error);

// Makes the scene as it was, with a world for the back end, the device and the lanes that `def` gives. Release the
// scene whether or not it loads. `ranks` may be null.
prill_status checkpoint_load(const char *path, const prill_world_def *def, communicator *ranks, scene *loaded,
                             prill_error *error);

// The id in its ledger; zero if the file is missing, or is no sound checkpoint.
prill_status checkpoint_run_id(const char *path, uint64_t *id, prill_error *error);

// A checkpoint as a particle file: its spheres, their materials' names and its box. Opens the file again by its name.
prill_status checkpoint_read_particles(input *file, particle_set *set, note_list *notes, prill_error *error);

#endif
