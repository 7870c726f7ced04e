// All that a checkpoint holds: a world, where its run ends, what the run writes, and how far that has got.
#ifndef PRILL_IO_CHECKPOINT_RUN_STATE_H
#define PRILL_IO_CHECKPOINT_RUN_STATE_H

#include "io/checkpoint/ledger.h"
#include "io/text/notes.h"

#include <math.h>

// The words for choices, in scenes and in checkpoints. Each list is in the order of its enum, and ends with null.
extern const char *const solver_words[], *const boundary_words[];

typedef struct scene {
    prill_world *world;
    double steps, time; // where a run ends; NaN unless the scene says. If both are, the world's stages decide.
    struct view_settings *view;
    output_plan output;
    bool is_resumed; // from a checkpoint, which also gives the ledger
    run_ledger ledger;
    note_list notes;
} scene;

void scene_release(scene *loaded);

bool scene_has_end(const scene *running);

// Of a scene whose world has started. While its stages decide and have yet to end, it is the latest that it can be. NaN
// if it has no end.
double scene_last_step(const scene *running);

#define TIME_ROUNDING 1e-12 // so that a time of 0.3 with a dt of 0.1 is three steps

// The first step at or past a time.
static inline double step_at(double time, double dt) {
    return ceil(time / dt * (1 - TIME_ROUNDING));
}

#endif
