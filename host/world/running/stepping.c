// Starting a world on a back end, and stepping it.
#include "base/clock.h"
#include "geometry/box.h"
#include "model/bridges.h"
#include "model/division.h"
#include "model/extremes.h"
#include "model/firmness.h"
#include "model/ranks/homes.h"
#include "model/rule.h"
#include "model/time_step.h"
#include "opencl/backend.h"
#include "reference/reference.h"
#include "world/bonds.h"
#include "world/deforming.h"
#include "world/running/emitting.h"
#include "world/running/heating.h"
#include "world/running/promises.h"
#include "world/running/rule_timing.h"
#include "world/running/self_test.h"
#include "world/running/survey.h"

enum { LONGEST_BATCH = 256 };

// Floats are densest near zero. So the origin moves to the low face of a periodic axis, and on another axis to the
// spheres, if they are far from it for their spread.
static void move_origin(model *contents) {
    const box3 bounds = lifetime_bounds(contents);
    const real3 period = model_period(contents);
    real3 shift = box_middle(bounds);
    const double spread = length3(subtract3(bounds.high, bounds.low)) + lifetime_radii(contents).greatest;
    for (int axis = 0; axis < 3; axis++) {
        if (along(period, axis) > 0)
            *component(&shift, axis) = along(contents->domain.min, axis);
        else if (fabs(along(shift, axis)) < 1000 * spread)
            *component(&shift, axis) = 0;
    }
    contents->origin = add3(contents->origin, shift);
    contents->domain.min = subtract3(contents->domain.min, shift);
    contents->domain.max = subtract3(contents->domain.max, shift);
    for (size_t i = 0; i < contents->walls.count; i++) {
        contents->walls.items[i].point = subtract3(contents->walls.items[i].point, shift);
        contents->walls.items[i].pivot = subtract3(contents->walls.items[i].pivot, shift);
    }
    for (size_t i = 0; i < contents->spheres.count; i++)
        contents->spheres.items[i].position = subtract3(contents->spheres.items[i].position, shift);
    for (size_t i = 0; i < contents->clumps.count; i++)
        contents->clumps.items[i].position = subtract3(contents->clumps.items[i].position, shift);
}

// The first rule that cannot run on this back end, or null.
static const prill_rule *foreign_rule(const model *contents, prill_backend backend_kind) {
    for (size_t i = 0; i < contents->rules.count; i++) {
        const prill_rule *rule = contents->rules.items[i];
        if (backend_kind == PRILL_BACKEND_REFERENCE ? !rule_has_function(rule) : !rule->def.source)
            return rule;
    }
    return NULL;
}

static prill_status create_backend(prill_world *world, prill_error *error) {
    const prill_world_def *def = &world->def;
    world->chosen = def->backend == PRILL_BACKEND_REFERENCE ? PRILL_BACKEND_REFERENCE : PRILL_BACKEND_OPENCL;
    const bool is_free = def->backend == PRILL_BACKEND_AUTO && !def->device;
    if (is_free && foreign_rule(&world->model, PRILL_BACKEND_OPENCL)) {
        world->chosen = PRILL_BACKEND_REFERENCE;
    } else if (is_free && !prill_device_count()) {
        TRY(world_warn(world, error, "running on the much slower CPU reference: %s", NO_DEVICE_ADVICE));
        world->chosen = PRILL_BACKEND_REFERENCE;
    }
    const prill_rule *foreign = foreign_rule(&world->model, world->chosen);
    if (foreign)
        return FAIL(error, PRILL_BAD_INPUT, "the %s \"%s\" is %s", rule_kind(foreign), foreign->def.name,
                    foreign->def.source ? "OpenCL source, which cannot run on the reference back end"
                                        : "a C function, which runs only on the reference back end");
    if (world->chosen == PRILL_BACKEND_OPENCL)
        return opencl_create(def, &world->backend, error);
    TRY(refuse_if_distributed(&world->model, "runs on the reference back end", error));
    return reference_create(def->all_pairs, &world->backend, error);
}

prill_status world_advised_dt(const prill_world *world, double *dt, prill_error *error) {
    *dt = advised_dt(&world->model);
    TRY(advise_dt_for_bonds(&world->model, dt, error));
    return world->stages ? world->stages->shorten_dt(world, dt, error) : PRILL_OK;
}

prill_status world_open_backend(prill_world *world, prill_error *error) {
    model *contents = &world->model;
    if (contents->dt == 0 || !world->is_reviewed)
        TRY(time_rules(world, error));
    TRY(review_contents(world, error));
    double dt = contents->dt;
    if (dt == 0)
        TRY(world_advised_dt(world, &dt, error));
    TRY(advise_dt_for_heat(contents, &dt, error));
    if (dt == 0)
        return FAIL(error, PRILL_BAD_INPUT, "nothing moves or accelerates, so nothing sets a time scale; give dt");
    TRY(create_backend(world, error));
    contents->dt = dt;
    index_release(&world->index);
    if (!world->is_placed)
        move_origin(contents);
    world->is_placed = true;
    return PRILL_OK;
}

prill_status prill_world_start(prill_world *world, double *dt, prill_error *error) {
    if (world->fault_status != PRILL_OK)
        return world_refresh(world, error);
    if (!world->backend)
        TRY(world_open_backend(world, error));
    TRY(form_due_bonds(world, error));
    if (world->backend_is_behind || !world->is_checked)
        TRY(check_contents(world, error));
    world->is_checked = true;
    if (world->backend_is_behind) {
        world->departure_step = world->model.steps;
        model_widen_ranges(&world->model);
        if (!world->model.steps)
            world->model.audit.energy_scale = energy_of_height(&world->model);
        TRY(share_bridges(&world->model, error));
        TRY(world->backend->upload(world->backend, &world->model, error));
    }
    world->backend_is_behind = false;
    if (!world->is_trusted && world->chosen == PRILL_BACKEND_OPENCL)
        TRY(self_test_stepping(world, error));
    if (dt)
        *dt = world->model.dt;
    return PRILL_OK;
}

static uint64_t fewer(uint64_t first, uint64_t second) {
    return first < second ? first : second;
}

// What the host does before a step. `room` is how many steps may be taken before it has more to do.
static prill_status attend(prill_world *world, uint64_t *room, prill_error *error) {
    const model *contents = &world->model;
    TRY(emit_due(world, error));
    TRY(prill_world_start(world, NULL, error));
    *room = next_batch(contents) - contents->steps;
    return steer_cell(world, room, error);
}

// Takes at least one step, and counts `steps` down. The loads on walls are measured in the last of them.
static prill_status take_batch(prill_world *world, uint64_t *steps, prill_error *error) {
    if (world->model.heat.is_frozen)
        return take_frozen_steps(world, steps, error);
    uint64_t room;
    TRY(attend(world, &room, error));
    await_heat(&world->model, &room);
    await_bonds(&world->model, &room);
    const bool is_rigid = world->model.solver == PRILL_SOLVER_IMPULSE;
    const uint64_t until_review = is_rigid ? steps_to_review(&world->model) : LONGEST_BATCH;
    const uint64_t batch = fewer(*steps, fewer(room, until_review));
    *steps -= batch;
    world->model_is_behind = true;
    world->fresh_rows = 0;
    TRY(world->backend->step(world->backend, &world->model, (uint32_t)batch, *steps == 0, error));
    if (is_rigid && batch == until_review)
        review_firmness(&world->model, world->backend->last_strain);
    TRY(conduct_if_due(world, error));
    return form_due_bonds(world, error);
}

static prill_status take_steps(prill_world *world, uint64_t steps, prill_error *error) {
    while (steps && !world_has_stopped(world)) {
        const bool is_staged = world->stages && !world->stages->have_ended;
        uint64_t room = steps;
        if (is_staged)
            TRY(world->stages->before_step(world, &room, error));
        room = fewer(room, steps);
        steps -= room;
        while (room)
            TRY(take_batch(world, &room, error));
        if (is_staged)
            TRY(world->stages->after_steps(world, error));
    }
    return review_promises(world, error);
}

prill_status world_step(prill_world *world, uint64_t steps, prill_error *error) {
    TRY(prill_world_start(world, NULL, error));
    const double began = clock_seconds();
    const communicator *ranks = world->model.ranks;
    if (ranks)
        add_traffic(&world->exchanged, ranks->sent, -1);
    world->fault_status = take_steps(world, steps, &world->fault);
    if (ranks)
        add_traffic(&world->exchanged, ranks->sent, 1);
    world->seconds += clock_seconds() - began;
    return world->fault_status == PRILL_OK ? PRILL_OK : world_refresh(world, error);
}

prill_status prill_world_step(prill_world *world, uint64_t steps, prill_error *error) {
    if (world->attachment && world->attachment->is_running)
        return FAIL(error, PRILL_BAD_INPUT, "the world is in the middle of a run, which alone may step it");
    return world_step(world, steps, error);
}
