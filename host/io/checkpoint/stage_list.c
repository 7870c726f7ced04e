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

// Of a ledger, stages use only the last row's step and totals. `to` must be empty.
static prill_status copy_totals(run_ledger *to, const run_ledger *from, prill_error *error) {
    to->next_step = from->next_step;
    for (size_t w = 0; w < from->walls.count; w++)
        TRY(ARRAY_PUSH(to->walls, from->walls.items[w], error));
    return PRILL_OK;
}

prill_status stage_progress_copy(stage_progress *to, const stage_progress *from, prill_error *error) {
    stage_progress_release(to);
    *to = (stage_progress){.start_time = from->start_time, .last_speed = from->last_speed, .calm_by = from->calm_by};
    for (size_t i = 0; i < from->ends.count; i++)
        TRY(ARRAY_PUSH(to->ends, from->ends.items[i], error));
    TRY(copy_totals(&to->at_start, &from->at_start, error));
    return copy_totals(&to->at_check, &from->at_check, error);
}

void stage_progress_release(stage_progress *progress) {
    free(progress->ends.items);
    ledger_release(&progress->at_start);
    ledger_release(&progress->at_check);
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
