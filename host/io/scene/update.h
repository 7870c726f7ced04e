// Changes a world that has been made, by the keys of a scene.
#ifndef PRILL_IO_SCENE_UPDATE_H
#define PRILL_IO_SCENE_UPDATE_H

#include "io/text/document.h"
#include "io/text/notes.h"
#include "prill/world.h"

// One of the updates that make up a ramp. Each number goes from its present value towards the given one, so a ramp has
// no state of its own to keep.
typedef struct ramp_stair {
    double share_left; // of the way from the one to the other; with zero, the given value is reached exactly
    bool is_first;
    size_t numbers; // counts those that were taken so
} ramp_stair;

// `settings` maps paths, as --set has them, to values. A map as a value stands for a setting of each of its keys, so
// what is not named stays as it is. They are taken in order, and all take effect or none does.
prill_status scene_update(prill_world *world, const node *settings, prill_error *error);

// The same for a stage, which is rehearsed when its scene is loaded, and has its warnings then: they go to `notes`, or
// nowhere if that is null. `stair` may be null.
prill_status stage_update(prill_world *world, const node *settings, ramp_stair *stair, note_list *notes,
                          prill_error *error);

// A controller may make the same setting in every step, and a world that is rewound goes through its stages again.
prill_status warn_once(prill_world *world, const char *text, prill_error *error);

#endif
