#include "world/running/survey.h"

#include "model/extremes.h"
#include "model/heat.h"
#include "model/laws.h"
#include "model/rule.h"
#include "model/time_step.h"
#include "opencl/backend.h"
#include "reference/near_pairs.h"
#include "world/bonds.h"
#include "world/clumps.h"
#include "world/deforming.h"
#include "world/running/buried.h"
#include "world/running/emitting.h"
#include "world/running/heating.h"
#include "world/running/long_step.h"
#include "world/running/rule_timing.h"
#include "world/running/stickiness.h"

#include <stdlib.h>

prill_status check_cohesion(prill_solver solver, prill_law law, prill_cohesion kind, prill_error *error) {
    const cohesion_model *cohesion = cohesion_of(kind);
    if (cohesion && solver == PRILL_SOLVER_IMPULSE && !cohesion->is_for_rigid)
        return FAIL(error, PRILL_BAD_INPUT,
                    "the impulse solver lacks the cohesion %s, since its spheres are rigid; give solver: force, or "
                    "cohesion: liquid",
                    cohesion_words[kind]);
    if (cohesion && cohesion->law && cohesion->in_place_of != law)
        return FAIL(error, PRILL_BAD_INPUT,
                    "the cohesion %s does not go with the law %s; give law: %s, or cohesion: sjkr",
                    cohesion_words[kind], law_words[law], law_words[cohesion->in_place_of]);
    return PRILL_OK;
}

// Only materials that can meet need the law's coefficients.
static prill_status check_law(const model *contents, prill_error *error) {
    material_uses uses = {0}; // found only when needed, since that takes a look at every sphere
    const material *materials = contents->materials.items;
    for (size_t a = 0; a < contents->materials.count; a++) {
        for (size_t b = 0; b < contents->materials.count; b++) {
            const char *missing = model_missing_coefficient(contents, a, b);
            if (missing && !uses.spheres)
                uses = material_uses_of(contents);
            if (missing && ((uses.moving >> a) & ((uses.spheres | uses.walls) >> b) & 1))
                return FAIL(error, PRILL_BAD_INPUT, "between \"%s\" and \"%s\", the contact law needs %s",
                            materials[a].name, materials[b].name, missing);
        }
    }
    return PRILL_OK;
}

// A sphere must not reach two images of one partner. `reach` is how far each looks past its surface.
static prill_status check_reach(const model *contents, const char *whose, double reach, prill_error *error) {
    const double width = 4 * (lifetime_radii(contents).greatest + reach);
    if (width * width > model_periods(contents).shortest_squared)
        return FAIL(error, PRILL_BAD_INPUT, "%s is too long for the periodic domain, which would have to be %g wide",
                    whose, width);
    return PRILL_OK;
}

prill_status check_interactions(const model *contents, prill_error *error) {
    TRY(check_clumps(contents, model_period(contents), error));
    TRY(check_heat(contents, !contents->heat.is_frozen, NULL, error));
    if (model_has_pair_rules(contents))
        TRY(check_reach(contents, "a rule's range", model_rule_reach(contents), error));
    if (model_law_reach(contents) > 0)
        TRY(check_reach(contents, "the contact law's reach", model_law_reach(contents) / 2, error));
    return contents->solver == PRILL_SOLVER_FORCE || contents->cohesion ? check_law(contents, error) : PRILL_OK;
}

prill_status check_contents(const prill_world *world, prill_error *error) {
    TRY(world_check_material(world, world->model.domain.material, error));
    TRY(check_deforming_contents(&world->model, error));
    return check_interactions(&world->model, error);
}

prill_status review_contents(prill_world *world, prill_error *error) {
    TRY(check_contents(world, error));
    if (world->is_reviewed)
        return PRILL_OK;
    world->is_reviewed = true;
    TRY(warn_of_long_step(world, error));
    TRY(warn_of_deep_cohesion(world, error));
    return warn_of_buried_spheres(world, error);
}

// On the host, so that a world can be surveyed where it cannot run.
static prill_status count_overlaps(const model *contents, uint64_t *count, prill_error *error) {
    near_pair_array near = {0};
    const prill_status status = find_near_pairs(contents, 0, 0, &near, error);
    for (size_t k = 0; k < near.count; k++)
        *count += overlap_of(contents, near.items[k]) > 0;
    free(near.items);
    return status;
}

static void survey_meshes(const model *contents, prill_survey *survey) {
    box3 all = {make3(INFINITY, INFINITY, INFINITY), make3(-INFINITY, -INFINITY, -INFINITY)};
    for (size_t w = 0; w < contents->walls.count; w++) {
        const wall *own = &contents->walls.items[w];
        if (own->shape != PRILL_SHAPE_MESH)
            continue;
        const box3 bounds = mesh_bounds(&own->surface);
        const real3 middle = add3(own->point, contents->origin);
        all = including(including(all, add3(middle, bounds.low)), add3(middle, bounds.high));
        survey->mesh_min = all.low;
        survey->mesh_max = all.high;
    }
    survey->triangles = model_triangles(contents);
}

prill_status prill_world_survey(prill_world *world, prill_survey *survey, prill_error *error) {
    const model *contents = &world->model;
    TRY(world_refresh(world, error));
    TRY(time_rules(world, error));
    TRY(review_contents(world, error));
    const range radii = lifetime_radii(contents);
    const double to_emit = yet_to_emit(contents);
    const uint64_t in_all =
        contents->spheres.count + (isinf(to_emit) ? 0 : (uint64_t)least(to_emit, PRILL_MAX_SPHERES));
    prill_survey found = {.size = sizeof found,
                          .spheres = contents->spheres.count,
                          .min_radius = radii.least,
                          .max_radius = radii.greatest,
                          .device_bytes = opencl_bytes(contents, in_all),
                          .to_emit = to_emit,
                          .rayleigh_time = rayleigh_time(contents)};
    TRY(world_advised_dt(world, &found.advised_dt, error));
    TRY(advise_dt_for_heat(contents, &found.advised_dt, error));
    survey_meshes(contents, &found);
    TRY(survey_bonds(world, &found.bonds, error));
    TRY(count_overlaps(contents, &found.overlapping_pairs, error));
    return write_sized(survey, &found, error);
}
