// Trying the stages out before the first step, to refuse what is wrong in them and to choose a dt that suits them all.
// No wall has moved at time 0, so no change of its motion rewrites its mesh.
#include "io/scene/stages/stages.h"
#include "model/time_step.h"

#include <stdlib.h>
#include <string.h>

// The arrays of a model that an update changes.
#define UPDATED_ARRAYS(X) X(materials) X(own_keys) X(walls) X(emitters) X(history) X(own_history)

prill_status rehearsal_make(const prill_world *world, prill_world **made, prill_error *error) {
    TRY(ALLOCATE(*made, 1, error));
    const model *real_one = world_model(world);
    model *contents = world_model_to_load(*made);
    (*made)->def = world->def;
    (*made)->is_placed = true; // as when a stage's time comes; before that, a deformation would set the spheres going
    *contents = *real_one;
#define EMPTY(name) memset(&contents->name, 0, sizeof contents->name);
    UPDATED_ARRAYS(EMPTY)
#define COPY(name)                                                                                                     \
    for (size_t i = 0; i < real_one->name.count; i++)                                                                  \
        TRY(ARRAY_PUSH(contents->name, real_one->name.items[i], error));
    COPY(materials) COPY(own_keys) COPY(walls) COPY(emitters) return PRILL_OK;
}

void rehearsal_release(prill_world *stand_in) {
    if (!stand_in)
        return;
#define RELEASE(name) free(stand_in->model.name.items);
    UPDATED_ARRAYS(RELEASE)
    free(stand_in);
}

static prill_status find_shortest(const stage_list *list, prill_world *stand_in, double *dt, prill_error *error) {
    for (size_t i = 0; i < list->defs.count; i++) {
        if (!*list->defs.items[i].settings)
            continue;
        TRY(stage_apply(stand_in, &list->defs.items[i], NULL, error));
        const double advised = advised_dt(world_model(stand_in));
        if (advised > 0 && (*dt == 0 || advised < *dt))
            *dt = advised;
    }
    return PRILL_OK;
}

prill_status stages_shorten_dt(const prill_world *world, double *dt, prill_error *error) {
    if (world_steps(world))
        return PRILL_OK;
    prill_world *stand_in;
    prill_status status = rehearsal_make(world, &stand_in, error);
    if (status == PRILL_OK)
        status = find_shortest(stages_of(world), stand_in, dt, error);
    rehearsal_release(stand_in);
    return status;
}
