// Stepping a scene to its end, with a progress bar and an ear for signals.
#ifndef PRILL_CLI_STEPPING_H
#define PRILL_CLI_STEPPING_H

#include "cli/loading.h"

typedef prill_status stepper(void *subject, uint64_t steps, prill_error *error);

// Refuses --steps beside --time.
prill_status check_end(const options *given, prill_error *error);

// The options' end, or else the scene's. Starts the world, since only that fixes dt. If its stages decide, this is
// the latest that it can be, and the world stops when they end.
prill_status find_last_step(const scene *contents, const options *given, uint64_t *last, prill_error *error);

// Has `step` take steps of `subject` up to the last, in batches that are short enough for the progress bar and for a
// signal to be answered soon.
prill_status step_until(loaded_scene *loaded, uint64_t last, stepper *step, void *subject, prill_error *error);

stepper step_world;

// Where a stage's condition may end the run before `last`, finds the true end by running to it, and then rewinds.
prill_status foresee_last_step(loaded_scene *loaded, uint64_t *last, prill_error *error);

#endif
