// Stepping a scene while another thread writes its frames and checkpoints, from a copy of the world.
#ifndef PRILL_IO_RUN_RECORDER_H
#define PRILL_IO_RUN_RECORDER_H

#include "io/scene/scene.h"
#include "model/model.h"

typedef struct recorder recorder;

// The first step from `from` on that is the first at or past a multiple of the interval.
uint64_t next_due(uint64_t from, double interval, double dt);

// The time between frames, for a run from now on that gives none.
double usual_interval(const model *contents, double last_step);

// The scene's world must have started, and its `steps` must be the run's end, unless its stages decide that. The scene
// and the folder's name are borrowed. Close the recorder whether or not it opens.
prill_status recorder_open(const char *folder, scene *running, bool force, recorder **made, prill_error *error);

prill_status recorder_step(recorder *self, uint64_t steps, prill_error *error);

// Writes a checkpoint of one's own, from which the folder's run can go on. The model must be up to date.
prill_status recorder_save_checkpoint(recorder *self, const char *path, prill_error *error);

// Writes a checkpoint and, at the run's end, the last state if that was not due anyway. Waits until all is written.
prill_status recorder_finish(recorder *self, prill_error *error);

// Waits for what is being written, and gives the scene its ledger back. Accepts null.
void recorder_close(recorder *self);

#endif
