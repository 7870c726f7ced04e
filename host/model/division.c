#include "model/division.h"

#include "base/error.h"

enum { MOST_TRIES = 1024, FEWEST_SUBSTEPS = 4, MOST_PASSES = 1 << 14 };

#define MILD 0.35 // a severity that twice the length would probably pass with

// Once a step has had all its tries, the rest of it is taken in the longest parts that fit.
prill_status take_in_parts(model *world, part_taker *take, void *context, prill_error *error) {
    step_part part = {0, 1U << world->audit.halvings};
    bool is_hurried = false;
    for (uint32_t tries = 1; part.index < part.count; tries++) {
        const bool is_spent = tries >= MOST_TRIES, last_try = is_spent || part.count == MOST_PARTS;
        double severity;
        TRY(take(context, part, last_try, &severity, error));
        if (severity > 1 && !last_try) {
            part = (step_part){2 * part.index, 2 * part.count};
            continue;
        }
        is_hurried |= part.count >= HURRIED_PARTS;
        part.index++;
        if ((is_spent || severity < MILD) && part.index % 2 == 0)
            part = (step_part){part.index / 2, part.count / 2};
    }
    world->audit.hurried_steps += is_hurried;
    world->audit.halvings = (uint32_t)ilogb(part.count);
    return PRILL_OK;
}

double energy_of_height(const model *world) {
    const prill_sphere *spheres = world->spheres.items;
    double lowest = INFINITY, highest = -INFINITY;
    long_sum energy = {0};
    for (size_t i = 0; i < world->spheres.count; i++) {
        lowest = least(lowest, -dot3(world->gravity, spheres[i].position));
        highest = greatest(highest, -dot3(world->gravity, spheres[i].position));
    }
    lowest = ranks_least(world->ranks, lowest);
    highest = ranks_greatest(world->ranks, highest);
    for (size_t i = 0; i < world->spheres.count; i++) {
        const double share = spheres[i].fixed ? 0 : model_share_of_gravity(world, &spheres[i]);
        const double height = -dot3(world->gravity, spheres[i].position) - (share < 0 ? highest : lowest);
        energy = long_plus(energy, spheres[i].mass * share * height);
    }
    ranks_add_long(world->ranks, &energy, 1);
    return energy.value;
}

uint32_t substeps_in_part(const model *world, step_part part) {
    const uint32_t whole = substeps_for(world->stiffness), share = (whole + part.count - 1) / part.count;
    return part.count > 1 && share < FEWEST_SUBSTEPS ? FEWEST_SUBSTEPS : share;
}

uint32_t passes_for_blows(const model *world, step_part part) {
    const double usual = 32 + 16 * sqrt(ratio(world->masses.greatest, world->masses.least));
    return (uint32_t)least(part.count < HURRIED_PARTS ? usual : 8 * usual, MOST_PASSES);
}
