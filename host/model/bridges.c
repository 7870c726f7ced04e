#include "model/bridges.h"

#include "base/error.h"
#include "model/extremes.h"
#include "model/ranks/homes.h"

#include <stdlib.h>

enum { SLICES = 64 };

// The work that breaks the bridge between a sphere and a wall, over the pull at which it starts.
static double drawing_length(const cohesion_model *liquid, const attraction *with, double radius) {
    const double slice = liquid->reach(with, radius, 0) / SLICES;
    double work = 0;
    for (int k = 0; k < SLICES; k++)
        work += liquid->pull(with, radius, 0, -(k + 0.5) * slice) * slice;
    return ratio(work, liquid->pull(with, radius, 0, 0));
}

// A bridge catches a pair below the speed sqrt(2 a L), for an acceleration a at touch and a drawing length L. With
// five steps in sqrt(L / a), the impact threshold is under a third of that. No sphere pulls harder than a wall does.
static double rate_against(const model *world, const prill_sphere *sphere, size_t other_material) {
    const cohesion_model *liquid = model_pull(world);
    const attraction with = model_attraction(world, sphere->material, other_material, USER_UNITS);
    const double acceleration = liquid->pull(&with, sphere->radius, 0, 0) / sphere->mass;
    return acceleration > 0 ? 5 * sqrt(acceleration / drawing_length(liquid, &with, sphere->radius)) : 0;
}

// A bridge's pull goes as the radius.
static double score_readiest(const prill_sphere *sphere, const void *unused) {
    return score_lightest(sphere, unused) / sphere->radius;
}

double bridge_rate(const model *world) {
    if (!has_rigid_bridges(world))
        return 0;
    prill_sphere readiest[PRILL_MAX_MATERIALS];
    pick_extremes(world, (sphere_choice){.score = score_readiest}, readiest);
    const material_uses uses = material_uses_of(world);
    double rate = 0;
    for (size_t a = 0; a < world->materials.count; a++)
        for (size_t b = 0; readiest[a].mass > 0 && b < world->materials.count; b++)
            if ((uses.spheres | uses.walls) >> b & 1)
                rate = fmax(rate, rate_against(world, &readiest[a], b));
    return rate;
}

// The entries that are new are gathered at the front, so that the history stays in order while it is searched.
static prill_status adopt_mirrored(model *world, history_array *mirrored, prill_error *error) {
    for (const contact_history *own = world->history.items; own < world->history.items + world->history.count; own++) {
        const contact_history turned = {own->partner, own->id, scale3(own->force, -1), scale3(own->rolling_torque, -1)};
        if (own->partner < FIRST_WALL_KEY)
            TRY(ARRAY_PUSH(*mirrored, turned, error));
    }
    TRY(send_home(world->ranks, ROWS_OF(*mirrored), offsetof(contact_history, id), error));
    size_t count = 0;
    for (const contact_history *own = mirrored->items; own < mirrored->items + mirrored->count; own++) {
        const prill_sphere *sphere = model_find_sphere(world, own->id);
        if (sphere && !sphere->fixed && !model_recall(world, own->id, own->partner))
            mirrored->items[count++] = *own;
    }
    for (size_t k = 0; k < count; k++)
        TRY(ARRAY_PUSH(world->history, mirrored->items[k], error));
    if (count)
        model_sort_history(world);
    return PRILL_OK;
}

prill_status share_bridges(model *world, prill_error *error) {
    history_array mirrored = {0};
    const prill_status status = has_rigid_bridges(world) ? adopt_mirrored(world, &mirrored, error) : PRILL_OK;
    free(mirrored.items);
    return status;
}
