#include "world/deforming.h"

#include "model/cell.h"
#include "model/clumps.h"
#include "model/fluid.h"
#include "world/changes.h"
#include "world/measure/readings.h"

#include <string.h>

#define DEFORMING "a domain that deforms or is tilted"

static prill_status check_periodic(const model *contents, prill_error *error) {
    for (int axis = 0; axis < (int)contents->dimensions; axis++)
        if (contents->domain.boundary[axis][0] != PRILL_BOUNDARY_PERIODIC)
            return FAIL(error, PRILL_BAD_INPUT,
                        DEFORMING " must be periodic along every axis, and %c is not; give it boundary: periodic",
                        'x' + axis);
    return PRILL_OK;
}

static const char *obstacle_to_deforming(const model *contents) {
    bool has_fixed = false;
    for (size_t i = 0; i < contents->spheres.count; i++)
        has_fixed |= contents->spheres.items[i].fixed;
    if (ranks_any(contents->ranks, has_fixed))
        return "a fixed sphere";
    for (size_t p = 0; p < contents->probes.count; p++)
        if (contents->probes.items[p].shape == PRILL_PROBE_PLANE)
            return "a probe that counts crossings";
    if (model_has_fluid(contents))
        return "a fluid";
    return contents->walls.count ? "a wall" : contents->emitters.count ? "an emitter" : NULL;
}

static prill_status refuse(const char *what, prill_error *error) {
    return what ? FAIL(error, PRILL_BAD_INPUT, "%s in " DEFORMING " is not built", what) : PRILL_OK;
}

prill_status refuse_if_deforming(const model *contents, const char *what, prill_error *error) {
    return refuse(model_deforms(contents) ? what : NULL, error);
}

prill_status check_deforming_contents(const model *contents, prill_error *error) {
    return refuse(model_deforms(contents) ? obstacle_to_deforming(contents) : NULL, error);
}

deformation present_deformation(const model *contents) {
    const deformation still = {.stress = {NAN, NAN, NAN, NAN, NAN, NAN}};
    return model_deforms(contents) ? contents->cell.wanted : still;
}

static void begin_deforming(model *contents, real3 tilt) {
    contents->cell = (periodic_cell){.deforms = true,
                                     .tilt = tilt,
                                     .wanted = present_deformation(contents),
                                     .has_changed = true,
                                     .since = contents->steps,
                                     .start = {model_period(contents), tilt}};
}

prill_status tilt_domain(model *contents, real3 tilt, prill_error *error) {
    if (length3(tilt) == 0)
        return PRILL_OK;
    if (!is_finite3(tilt) || (contents->dimensions == 2 && (tilt.y != 0 || tilt.z != 0)))
        return FAIL(error, PRILL_BAD_INPUT, "a domain's tilt must be finite, and in two dimensions has only xy");
    TRY(check_periodic(contents, error));
    begin_deforming(contents, folded_edges((triangular){model_period(contents), tilt}).tilt);
    return PRILL_OK;
}

prill_status check_deformation(const model *contents, const deformation *wanted, prill_error *error) {
    TRY(check_periodic(contents, error));
    if (!model_deforms(contents))
        TRY(refuse(obstacle_to_deforming(contents), error));
    for (int part = 0; part < STRESS_PARTS; part++) {
        const bool is_held = !isnan(wanted->stress[part]), has_z = strchr(stress_part_names[part], 'z');
        if (!isfinite(wanted->rate[part]) || isinf(wanted->stress[part]))
            return FAIL(error, PRILL_BAD_INPUT, "the rate or the stress of %s must be finite", stress_part_names[part]);
        if (contents->dimensions == 2 && has_z && (is_held || wanted->rate[part] != 0))
            return FAIL(error, PRILL_BAD_INPUT, "in two dimensions a domain has no %s to deform",
                        stress_part_names[part]);
        if (part <= STRESS_ZZ && is_held && !(wanted->stress[part] > 0))
            return FAIL(error, PRILL_BAD_INPUT, "the stress of %s must be above zero; compression is positive",
                        stress_part_names[part]);
    }
    if (!(wanted->max_rate >= 0) || isinf(wanted->max_rate))
        return FAIL(error, PRILL_BAD_INPUT, "max_rate must be finite, and zero or more");
    return PRILL_OK;
}

// A world that has not started has no step yet to measure a stretch by, so its rates are taken as they are.
static void strain_unstarted(model *contents) {
    periodic_cell *cell = &contents->cell;
    for (int part = 0; part < STRESS_PARTS; part++)
        cell->strain_rate[part] = isnan(cell->wanted.stress[part]) ? cell->wanted.rate[part] : 0;
    const triangular gradient = triangular_of_parts(cell->strain_rate);
    const triangular change = triangular_plus(gradient, model_velocity_gradient(contents), -1);
    cell->rate = triangular_product(gradient, cell->start);
    model_strain_all(contents, change);
}

prill_status world_deform(prill_world *world, const deformation *wanted, prill_error *error) {
    model *contents = &world->model;
    if (!model_deforms(contents)) {
        TRY(world_edit(world, error));
        begin_deforming(contents, zero3());
    }
    periodic_cell *cell = &contents->cell;
    for (int part = 0; part < STRESS_PARTS; part++)
        if (isnan(cell->wanted.stress[part]))
            cell->steady_rate[part] = 0;
    cell->wanted = *wanted;
    cell->has_changed = true;
    if (!world->is_placed)
        strain_unstarted(contents);
    return PRILL_OK;
}

prill_status prill_world_deform(prill_world *world, const prill_deformation *wanted, prill_error *error) {
    prill_deformation whole = prill_default_deformation();
    TRY(read_sized(&whole, wanted, error));
    deformation taken = {.max_rate = whole.max_rate};
    memcpy(taken.rate, whole.rate, sizeof taken.rate);
    memcpy(taken.stress, whole.stress, sizeof taken.stress);
    TRY(world_fault(world, error));
    TRY(check_deformation(&world->model, &taken, error));
    if (!model_deforms(&world->model))
        TRY(world_check_new_columns(world, "a deformation of the domain", error));
    return world_deform(world, &taken, error);
}

prill_domain_state domain_state_of(const model *contents, const measurements *found) {
    prill_domain_state made = {.size = sizeof made,
                               .min = add3(contents->domain.min, contents->origin),
                               .max = add3(contents->domain.max, contents->origin),
                               .tilt = contents->cell.tilt};
    for (int part = 0; part < STRESS_PARTS; part++) {
        made.rate[part] = contents->cell.strain_rate[part];
        made.strain[part] = model_strain(contents, part);
        made.stress[part] = found->domain_stress[part];
    }
    long_sum covered = {0};
    for (size_t i = 0; i < contents->spheres.count; i++)
        covered = long_plus(covered, model_covered(contents, i));
    ranks_add_long(contents->ranks, &covered, 1);
    made.fraction = covered.value / model_cell_volume(contents);
    return made;
}

prill_status prill_world_read_domain(prill_world *world, prill_domain_state *state, prill_error *error) {
    if (!model_deforms(&world->model))
        return FAIL(error, PRILL_BAD_INPUT, "the domain is neither deformed nor tilted; a probe measures such a one");
    measurements found = {0};
    const prill_status status = world_measure(world, false, &found, error);
    const prill_domain_state made = domain_state_of(&world->model, &found);
    measurements_release(&found);
    TRY(status);
    return write_sized(state, &made, error);
}
