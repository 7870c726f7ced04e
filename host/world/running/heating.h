// When heat is conducted, and in what steps.
#ifndef PRILL_WORLD_RUNNING_HEATING_H
#define PRILL_WORLD_RUNNING_HEATING_H

#include "world/world.h"

// For a world that moves, before and after a batch. The first shortens `room` to the steps until heat is next due.
void await_heat(model *contents, uint64_t *room);
prill_status conduct_if_due(prill_world *world, prill_error *error);

// For a frozen one, in place of a batch: takes at least one step, and counts `steps` down.
prill_status take_frozen_steps(prill_world *world, uint64_t *steps, prill_error *error);

// Call one of these before a change that bears on heat. Both bring the temperatures up to the present. After the
// second, heat begins again in short steps, as a sudden change needs.
prill_status catch_up_heat(prill_world *world, prill_error *error);
prill_status disturb_heat(prill_world *world, prill_error *error);

// Before a change to where spheres or walls are. Only in a frozen world is heat far enough behind for that to matter.
static inline prill_status disturb_if_frozen(prill_world *world, prill_error *error) {
    return world->model.heat.is_frozen ? disturb_heat(world, error) : PRILL_OK;
}

// For a world in which nothing else sets a time scale. It leaves any other `dt` as it is.
prill_status advise_dt_for_heat(const model *contents, double *dt, prill_error *error);

#endif
