#include "io/checkpoint/run_state.h"

#include "io/checkpoint/stage_list.h"
#include "model/drawing/view.h"

#include <stdlib.h>

const char *const boundary_words[] = {[PRILL_BOUNDARY_NONE] = "none",
                                      [PRILL_BOUNDARY_WALL] = "wall",
                                      [PRILL_BOUNDARY_PERIODIC] = "periodic",
                                      [PRILL_BOUNDARY_OPEN] = "open",
                                      NULL};

const char *const solver_words[] = {[PRILL_SOLVER_IMPULSE] = "impulse", [PRILL_SOLVER_FORCE] = "force", NULL};

const char *const frame_words[] = {[FRAMES_VTP] = "vtp", [FRAMES_DUMP] = "dump", [FRAMES_XYZ] = "xyz",
                                   [FRAMES_CSV] = "csv", [FRAMES_NONE] = "none", NULL};

void scene_release(scene *loaded) {
    prill_world_destroy(loaded->world);
    if (loaded->view)
        free(loaded->view->carried.items);
    free(loaded->view);
    ledger_release(&loaded->ledger);
    notes_release(&loaded->notes);
    *loaded = (scene){0};
}

bool scene_has_end(const scene *running) {
    return !isnan(running->steps) || !isnan(running->time) || stages_of(running->world);
}

double scene_last_step(const scene *running) {
    const stage_list *stages = stages_of(running->world);
    const double dt = world_model(running->world)->dt;
    if (!isnan(running->steps))
        return running->steps;
    return stages && isnan(running->time) ? stages_end_step(stages, MOST_STAGES, dt) : step_at(running->time, dt);
}
