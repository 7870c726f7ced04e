// A scene's `stages`. They belong to its world, and are carried out as that steps. So they come to the same whoever
// steps it, and however the steps are divided among calls.
#ifndef PRILL_IO_SCENE_STAGES_STAGES_H
#define PRILL_IO_SCENE_STAGES_STAGES_H

#include "io/checkpoint/stage_list.h"
#include "io/scene/update.h"

// running.c. From then on, the world's stages act as it steps.
void stages_activate(prill_world *world);

// Makes the stage's settings, or one stair of their ramp. `stair` may be null.
prill_status stage_apply(prill_world *world, const stage_def *stage, ramp_stair *stair, prill_error *error);

// conditions.c. The steps from one check of a condition to the next.
uint64_t steps_between_checks(const model *contents);

// Refuses a name that is not a column of the world's stats.csv.
prill_status check_column(const model *contents, const char *name, prill_error *error);

// Checks the present stage's condition. `value` gets the speed or the column.
prill_status check_condition(prill_world *world, bool *is_met, double *value, prill_error *error);

// rehearsal.c. A stand-in for a world that has not stepped, to which stages can be applied to see what they do. It
// borrows the spheres and the meshes. Release it whether or not it is made.
prill_status rehearsal_make(const prill_world *world, prill_world **made, prill_error *error);
void rehearsal_release(prill_world *stand_in);

// As in world_stages.
prill_status stages_shorten_dt(const prill_world *world, double *dt, prill_error *error);

// rewinding.c, likewise
prill_status stages_remember(prill_world *world, prill_error *error);
prill_status stages_rewind(prill_world *world, prill_error *error);
void stage_memory_release(struct stage_memory *memory);

#endif
