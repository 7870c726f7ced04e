// A scene's stages, and how far its world has got through them. io/scene/stages carries them out.
#ifndef PRILL_IO_CHECKPOINT_STAGE_LIST_H
#define PRILL_IO_CHECKPOINT_STAGE_LIST_H

#include "io/checkpoint/ledger.h"
#include "world/world.h"

enum { MOST_STAGES = 1000 };

enum stage_condition { UNTIL_DURATION, UNTIL_SPEED_BELOW, UNTIL_COLUMN_ABOVE, UNTIL_COLUMN_BELOW };

typedef struct stage_def {
    char *name;
    double duration, ramp;
    char *settings; // its `set`, as YAML; empty if it has none
    enum stage_condition until;
    char *column; // empty unless the condition names one
    double limit;
} stage_def;

typedef struct stage_end {
    uint64_t step;
    bool is_met; // its condition ended it
} stage_end;

// All that stepping changes.
typedef struct stage_progress {
    ARRAY(stage_end) ends; // so their count is the index of the present stage
    double start_time;     // of that stage. It is not rounded to a step, so that roundings do not add up.
    run_ledger at_start;   // of the latest stage to have taken a step; a summary averages from there
    run_ledger at_check;   // a condition's column is averaged from the last check
    double last_speed;     // at the last check
    double calm_by;        // the time until which the speed must stay low; zero unless it was low at the last check
} stage_progress;

typedef struct stage_list {
    world_stages base; // first, so that the two have one address
    ARRAY(stage_def) defs;
    stage_progress progress;
    struct stage_memory *memory; // for rewinding; may be null
} stage_list;

// Null if it has none.
static inline stage_list *stages_of(const prill_world *world) {
    return (stage_list *)world->stages;
}

// Gives the world an empty list, which it then owns.
prill_status stage_list_make(prill_world *world, stage_list **made, prill_error *error);
void stage_list_release(world_stages *base);

// `to` starts zeroed, and may be used again and again.
prill_status stage_progress_copy(stage_progress *to, const stage_progress *from, prill_error *error);
void stage_progress_release(stage_progress *progress);

// Null once all have ended.
static inline const stage_def *present_stage(const stage_list *list) {
    return list->progress.ends.count < list->defs.count ? &list->defs.items[list->progress.ends.count] : NULL;
}

// The step at which the present stage began, or the last one ended.
static inline uint64_t stage_first_step(const stage_list *list) {
    return list->progress.ends.count ? list->progress.ends.items[list->progress.ends.count - 1].step : 0;
}

// The step at which the next `count` stages end, unless a condition ends one sooner. It counts no more than are left.
double stages_end_step(const stage_list *list, size_t count, double dt);

#endif
