#include "world/grains.h"

#include "model/cell.h"
#include "world/changes.h"
#include "world/clumps.h"
#include "world/heat.h"

#include <inttypes.h>
#include <stdlib.h>

prill_status check_grains(const model *contents, const recipe *makes, prill_error *error) {
    if (!makes->has_clump)
        return check_fits_period(contents, makes->sizes.max_radius, error);
    const clump_template *shape = template_in(contents, makes);
    TRY(check_clumps_allowed(contents, error));
    for (size_t number = 0; number < shape->member_count; number++)
        TRY(check_fits_period(contents, makes->max_size * contents->members.items[shape->first_member + number].radius,
                              error));
    return check_clump_fits(contents, model_period(contents), makes->max_size * shape->reach, error);
}

box3 room_of_recipe(const model *contents, const recipe *makes) {
    const box3 room = widened(makes->where.bounds, 2 * makes->sizes.max_radius);
    return (box3){subtract3(room.low, contents->origin), subtract3(room.high, contents->origin)};
}

prill_status look_around(prill_world *world, box3 within, surroundings *around, prill_error *error) {
    TRY(ALLOCATE(around->nearby, 1, error));
    *around->nearby = world->model;
    around->nearby->ranks = NULL;
    around->nearby->spheres = (sphere_array){0};
    return world_fetch_within(world, within, &around->nearby->spheres, error);
}

void surroundings_release(surroundings *around) {
    if (around->nearby)
        free(around->nearby->spheres.items);
    free(around->nearby);
    index_release(&around->index);
    free(around->turns.items);
}

static prill_status add_as_clumps(prill_world *world, const recipe *makes, const sphere_array *placed,
                                  const turn_array *turns, prill_error *error) {
    prill_clump *clumps;
    TRY(ALLOCATE(clumps, placed->count, error));
    for (size_t i = 0; i < placed->count; i++)
        clumps[i] = placed_clump(&world->model, makes, &placed->items[i], turns->items[i]);
    const prill_status status = prill_world_add_clumps(world, clumps, placed->count, error);
    free(clumps);
    return status;
}

prill_status add_grains(prill_world *world, const recipe *makes, sphere_array *placed, const turn_array *turns,
                        const double *temperature, prill_error *error) {
    for (size_t i = 0; i < placed->count; i++)
        placed->items[i].position = add3(placed->items[i].position, world->model.origin);
    const uint32_t last_id = world->greatest_id;
    TRY(makes->has_clump ? add_as_clumps(world, makes, placed, turns, error)
                         : prill_world_add_spheres(world, placed->items, placed->count, error));
    return temperature ? give_temperature(world, world->greatest_id - last_id, *temperature, error) : PRILL_OK;
}

static prill_status warn_of_shortfall(prill_world *world, const packed_grains *found, prill_error *error) {
    if (!found->makes.has_clump)
        return world_warn(world, error, "only %" PRIu64 " of the %" PRIu64 " spheres fitted into the region to fill",
                          found->count, found->wanted);
    double covered = 0;
    for (size_t i = 0; i < found->placed.count; i++)
        covered += sphere_volume(found->placed.items[i].radius);
    return world_warn(world, error,
                      "only %zu of the %" PRIu64 " clumps fitted into the region to fill; they cover %.3f of it",
                      found->placed.count, found->wanted, covered / found->makes.where.measure);
}

// Every rank is given the spheres that lie in the region already.
static prill_status pack_among_ranks(prill_world *world, const prill_fill_def *def, packed_grains *found,
                                     prill_error *error) {
    mesh surface = {0};
    prill_status status = read_recipe(&world->model, def, &found->makes, &surface, error);
    mesh_release(&surface);
    TRY(status);
    surroundings around = {0};
    status = look_around(world, room_of_recipe(&world->model, &found->makes), &around, error);
    if (status == PRILL_OK)
        status = pack_grains(around.nearby, &around.index, def, world->fills,
                             (fill_share){world->model.ranks, world->greatest_id + 1}, found, error);
    surroundings_release(&around);
    return status;
}

static prill_status fill(prill_world *world, const prill_fill_def *def, packed_grains *found, prill_error *error) {
    if (length3(world->model.cell.tilt) > 0)
        return FAIL(error, PRILL_BAD_INPUT,
                    "a fill in a tilted domain is not built; fill an upright one, and shear it");
    if (def->has_temperature)
        TRY(check_new_temperature(world, def->temperature, error));
    if (def->has_clump) {
        TRY(read_clump_sizes(&world->model, def, &found->makes, error));
        TRY(check_grains(&world->model, &found->makes, error));
    }
    TRY(world_refresh(world, error));
    TRY(world->model.ranks
            ? pack_among_ranks(world, def, found, error)
            : pack_grains(&world->model, &world->index, def, world->fills, (fill_share){0}, found, error));
    for (prill_sphere *sphere = found->placed.items; sphere < found->placed.items + found->placed.count; sphere++)
        sphere->velocity = add3(sphere->velocity, model_streaming_velocity(&world->model, sphere->position));
    TRY(add_grains(world, &found->makes, &found->placed, &found->turns, def->has_temperature ? &def->temperature : NULL,
                   error));
    world->fills++;
    return found->count < found->wanted ? warn_of_shortfall(world, found, error) : PRILL_OK;
}

prill_status prill_world_fill(prill_world *world, const prill_fill_def *def, uint64_t *placed, prill_error *error) {
    prill_fill_def whole = prill_default_fill_def();
    packed_grains found = {0};
    prill_status status = read_sized(&whole, def, error);
    if (status == PRILL_OK)
        status = fill(world, &whole, &found, error);
    free(found.placed.items);
    free(found.turns.items);
    if (placed)
        *placed = status == PRILL_OK ? found.count : 0;
    return status;
}
