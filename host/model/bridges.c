#include "model/bridges.h"

#include "base/error.h"
#include "model/extremes.h"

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

double bridge_rate(const model *world) {
    if (!has_rigid_bridges(world))
        return 0;
    prill_sphere readiest[PRILL_MAX_MATERIALS] = {0}; // of each material: the pull goes as the radius
    for (size_t i = 0; i < extreme_count(world); i++) {
        const prill_sphere sphere = extreme_at(world, i);
        prill_sphere *known = &readiest[sphere.material];
        if (!sphere.fixed && sphere.radius * known->mass >= known->radius * sphere.mass)
            *known = sphere;
    }
    const material_uses uses = material_uses_of(world);
    double rate = 0;
    for (size_t a = 0; a < world->materials.count; a++)
        for (size_t b = 0; readiest[a].mass > 0 && b < world->materials.count; b++)
            if ((uses.spheres | uses.walls) >> b & 1)
                rate = fmax(rate, rate_against(world, &readiest[a], b));
    return rate;
}

// The new entries wait past the end of the history, so that it stays in order while it is searched.
prill_status share_bridges(model *world, prill_error *error) {
    history_array *history = &world->history;
    size_t count = history->count;
    for (size_t k = 0; has_rigid_bridges(world) && k < history->count; k++) {
        const contact_history own = history->items[k];
        const prill_sphere *other = model_find_sphere(world, own.partner);
        if (!other || other->fixed || model_recall(world, own.partner, own.id))
            continue;
        TRY(ARRAY_RESERVE(*history, count + 1, error));
        history->items[count++] =
            (contact_history){own.partner, own.id, scale3(own.force, -1), scale3(own.rolling_torque, -1)};
    }
    if (count > history->count) {
        history->count = count;
        model_sort_history(world);
    }
    return PRILL_OK;
}
