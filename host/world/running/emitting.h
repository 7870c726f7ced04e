// Emitters: batches of new spheres, at steps that follow from the scene alone.
#ifndef PRILL_WORLD_RUNNING_EMITTING_H
#define PRILL_WORLD_RUNNING_EMITTING_H

#include "world/world.h"

prill_status check_pace(const prill_emitter_def *def, prill_error *error);

// Gives an emitter a new rate and new times, which count from now on. They must have been checked.
void change_pace(const model *contents, emitter *source, const prill_emitter_def *pace);

// Adds the batches that are due before the coming step. Call it once for each step that is then taken.
prill_status emit_due(prill_world *world, prill_error *error);

// The first step after the coming one that has a batch, or UINT64_MAX.
uint64_t next_batch(const model *contents);

// How many spheres the emitters have yet to give, if there is room; it may be infinite.
double yet_to_emit(const model *contents);

// Just before the world is frozen or thawed. Nothing falls due between the two.
void mark_pause(const model *contents, emitter *source);

#endif
