#include "world/heat.h"

#include "model/heat.h"
#include "prill/heat.h"
#include "world/changes.h"
#include "world/running/emitting.h"
#include "world/running/heating.h"
#include "world/walls.h"

prill_status check_new_temperature(const prill_world *world, double temperature, prill_error *error) {
    if (!isfinite((float)temperature))
        return FAIL(error, PRILL_BAD_INPUT, "a temperature must be finite, not %g", temperature);
    return model_has_row(&world->model, ROW_temperature) ? PRILL_OK
                                                         : world_check_new_columns(world, "a temperature", error);
}

prill_status world_add_temperatures(prill_world *world, prill_error *error) {
    if (model_has_row(&world->model, ROW_temperature))
        return PRILL_OK;
    TRY(world_edit(world, error));
    return model_add_row(&world->model, ROW_temperature, error);
}

prill_status give_temperature(prill_world *world, size_t count, double temperature, prill_error *error) {
    model *contents = &world->model;
    TRY(world_add_temperatures(world, error));
    const selection newest = newest_spheres(world, count);
    for (size_t k = 0; k < newest.count; k++)
        model_set(contents, ROW_temperature, selected(newest, k), &temperature);
    return world_send(world, ROW_temperature, newest, error);
}

prill_status prill_world_set_wall_temperature(prill_world *world, size_t index, double temperature,
                                              prill_error *error) {
    TRY(check_wall_index(&world->model, index, error));
    TRY(check_new_temperature(world, temperature, error));
    TRY(world_fault(world, error));
    wall *own = &world->model.walls.items[index];
    if (!own->has_temperature)
        TRY(world_check_new_columns(world, "a wall's temperature", error));
    TRY(disturb_heat(world, error));
    world->is_checked &= own->has_temperature;
    own->has_temperature = true;
    own->temperature = temperature;
    return PRILL_OK;
}

prill_status begin_wall_change(prill_world *world, wall *own, prill_error *error) {
    TRY(disturb_if_frozen(world, error));
    wall_resume(own, model_time(&world->model));
    return PRILL_OK;
}

void end_wall_change(const prill_world *world, wall *own) {
    if (world->model.heat.is_frozen)
        wall_pause(own, model_time(&world->model));
}

// A thawed domain begins a new stretch, since its last one was tied to steps that have gone by.
prill_status prill_world_set_frozen(prill_world *world, bool is_frozen, prill_error *error) {
    model *contents = &world->model;
    TRY(world_fault(world, error));
    if (contents->heat.is_frozen == is_frozen)
        return PRILL_OK;
    if (!is_frozen && world->backend)
        TRY(check_heat(contents, true, NULL, error));
    TRY(disturb_heat(world, error));
    for (size_t e = 0; e < contents->emitters.count; e++)
        mark_pause(contents, &contents->emitters.items[e]);
    for (size_t w = 0; w < contents->walls.count; w++)
        (is_frozen ? wall_pause : wall_resume)(&contents->walls.items[w], model_time(contents));
    contents->cell.has_changed |= contents->cell.deforms && !is_frozen;
    contents->heat.is_frozen = is_frozen;
    return world_send_scenery(world, error);
}
