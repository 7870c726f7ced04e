#include "io/checkpoint/stage_list.h"

#include "io/checkpoint/run_state.h"

#include <stdlib.h>

prill_status stage_list_make(prill_world *world, stage_list **made, prill_error *error) {
    TRY(ALLOCATE(*made, 1, error));
    (*made)->base.release = stage_list_release;
    world->stages = &(*made)->base;
    return PRILL_OK;
}

void stage_list_release(world_stages *base) {
    stage_list *list = (stage_list *)base;
    for (size_t i = 0; i < list->defs.count; i++) {
        free(list->defs.items[i].name);
        free(list->defs.items[i].settings);
        free(list->defs.items[i].column);
    }
    free(list->defs.items);
    stage_progress_release(&list->progress);
    free(list);
}

prill_status stage_progress_copy(stage_progress *to, const stage_progress *from, prill_error *error) {
    stage_progress_release(to);
    *to = *from;
    to->ends.items = NULL;
    to->ledger.walls.items = NULL;
    to->ends.count = to->ends.capacity = to->ledger.walls.count = to->ledger.walls.capacity = 0;
    for (size_t i = 0; i < from->ends.count; i++)
        TRY(ARRAY_PUSH(to->ends, from->ends.items[i], error));
    for (size_t w = 0; w < from->ledger.walls.count; w++)
        TRY(ARRAY_PUSH(to->ledger.walls, from->ledger.walls.items[w], error));
    return PRILL_OK;
}

void stage_progress_release(stage_progress *progress) {
    free(progress->ends.items);
    free(progress->ledger.walls.items);
    *progress = (stage_progress){0};
}

// Every stage takes at least one step.
double stages_end_step(const stage_list *list, size_t count, double dt) {
    double time = list->progress.start_time, step = (double)stage_first_step(list);
    for (size_t i = list->progress.ends.count; i < list->defs.count && count; i++, count--) {
        time += list->defs.items[i].duration;
        step = greatest(step_at(time, dt), step + 1);
    }
    return step;
}
