#include "world/survey.h"

#include "opencl/backend.h"
#include "reference/reference.h"
#include "world/timing.h"

#include <stdlib.h>

static prill_status warn_of_buried_spheres(prill_world *world, const wall *plane, prill_error *error) {
    size_t buried = 0;
    for (size_t i = 0; i < world->model.spheres.count; i++) {
        const prill_sphere *sphere = &world->model.spheres.items[i];
        buried += !sphere->fixed && dot3(subtract3(sphere->position, plane->point), plane->normal) < 0;
    }
    if (!buried)
        return PRILL_OK;
    return world_warn(world, error, "%zu sphere%s behind the wall \"%s\", and will be pushed out along its normal",
                      buried, buried == 1 ? " starts" : "s start", plane->name);
}

prill_status review_contents(prill_world *world, prill_error *error) {
    const model *contents = &world->model;
    TRY(world_check_material(world, contents->domain.material, error));
    if (world->is_reviewed)
        return PRILL_OK;
    world->is_reviewed = true;
    const double advised = advised_dt(contents);
    if (advised > 0 && contents->dt > 4 * advised)
        TRY(world_warn(world, error,
                       "dt is %g, and %g is advised; with a step this long, piles are soft and dense flows inexact",
                       contents->dt, advised));
    for (size_t w = 0; w < contents->walls.count; w++)
        TRY(warn_of_buried_spheres(world, &contents->walls.items[w], error));
    return PRILL_OK;
}

// On the host, so that a world can be surveyed where it cannot run.
static prill_status count_overlaps(const model *contents, uint64_t *count, prill_error *error) {
    model *still;
    TRY(ALLOCATE(still, 1, error));
    *still = *contents;
    still->dt = 0;
    backend *finder = NULL;
    contact_array contacts = {0};
    prill_status status = reference_create(false, &finder, error);
    if (status == PRILL_OK) {
        status = finder->touching(finder, still, &contacts, error);
        finder->destroy(finder);
    }
    for (size_t i = 0; i < contacts.count; i++)
        *count += contacts.items[i].overlap > 0;
    free(contacts.items);
    free(still);
    return status;
}

prill_status prill_world_survey(prill_world *world, prill_survey *survey, prill_error *error) {
    const model *contents = &world->model;
    TRY(world_refresh(world, error));
    TRY(review_contents(world, error));
    const range radii = radius_range(contents);
    prill_survey found = {.size = sizeof found,
                          .spheres = contents->spheres.count,
                          .min_radius = radii.least,
                          .max_radius = radii.greatest,
                          .advised_dt = advised_dt(contents),
                          .device_bytes = opencl_estimate_bytes(contents)};
    TRY(count_overlaps(contents, &found.overlapping_pairs, error));
    copy_sized(survey, &found);
    return PRILL_OK;
}
