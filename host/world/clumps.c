// Adding clumps, and reading them whole.
#include "world/clumps.h"

#include "model/clumps.h"
#include "model/laws.h"
#include "model/ranks/homes.h"
#include "model/recipes.h"
#include "model/rule.h"

#include <stdlib.h>

prill_status check_clumps_allowed(const model *contents, prill_error *error) {
    TRY(refuse_if_distributed(contents, "clumps", error));
    if (contents->solver != PRILL_SOLVER_FORCE)
        return FAIL(error, PRILL_BAD_INPUT, "the impulse solver lacks clumps; give solver: force");
    if (contents->dimensions != 3)
        return FAIL(error, PRILL_BAD_INPUT, "clumps in two dimensions are not built");
    if (model_own_history_width(contents) + !model_has_clumps(contents) > MOST_OWN_HISTORY)
        return FAIL(error, PRILL_BAD_INPUT, "the contact law's history has no room for the number that clumps add");
    if (model_has_pair_rules(contents))
        return FAIL(error, PRILL_BAD_INPUT, "rules between pairs are not built for a world with clumps");
    return PRILL_OK;
}

prill_status check_clump_fits(const model *contents, real3 period, double reach, prill_error *error) {
    const double width = 2 * reach + model_law_reach(contents);
    for (int axis = 0; axis < 3; axis++)
        if (along(period, axis) > 0 && along(period, axis) < width)
            return FAIL(error, PRILL_BAD_INPUT,
                        "the periodic domain is %g wide along %c, and a clump that is %g wide could touch its own "
                        "image; widen the domain",
                        along(period, axis), 'x' + axis, width);
    return PRILL_OK;
}

prill_status check_clumps(const model *contents, real3 period, prill_error *error) {
    if (!model_has_clumps(contents))
        return PRILL_OK;
    TRY(check_clumps_allowed(contents, error));
    double reach = 0;
    for (const clump *grain = contents->clumps.items; grain < contents->clumps.items + contents->clumps.count; grain++)
        reach = greatest(reach, grain->size * template_of(contents, grain)->reach);
    for (size_t e = 0; e < contents->emitters.count; e++) {
        const recipe *makes = &contents->emitters.items[e].makes;
        reach = makes->has_clump ? greatest(reach, makes->max_size * template_in(contents, makes)->reach) : reach;
    }
    return check_clump_fits(contents, period, reach, error);
}

prill_status complete_clumps(const model *contents, place_array *places, prill_error *error) {
    const size_t given = places->count;
    for (size_t k = 0; k < given; k++) {
        const clump *grain = model_clump_at(contents, places->items[k]);
        if (!grain || (k && model_are_one_clump(contents, places->items[k - 1], places->items[k])))
            continue;
        const selection members = members_of(contents, grain);
        for (size_t number = 0; number < members.count; number++)
            TRY(ARRAY_PUSH(*places, (uint32_t)selected(members, number), error));
    }
    if (places->count > given)
        sort_places(places);
    return PRILL_OK;
}

static double length_of_quaternion(const double parts[4]) {
    return hypot(hypot(parts[0], parts[1]), hypot(parts[2], parts[3]));
}

// Why no world can have this clump, or null.
static const char *clump_fault(const model *contents, const prill_clump *given) {
    if (given->shape >= contents->templates.count)
        return "the world has no template of that index";
    if (given->material >= contents->materials.count)
        return "the world has no material of that index";
    if (!(given->size >= 0 && isfinite(given->size)) || !(given->mass >= 0 && isfinite(given->mass)))
        return "its size and its mass must be positive";
    if (!is_finite3(given->position) || !is_finite3(given->velocity) || !is_finite3(given->spin) ||
        !is_finite3(given->acceleration) || !isfinite(length_of_quaternion(given->orientation)))
        return "its position, orientation, velocity, spin and acceleration must be finite";
    return NULL;
}

// Its position is still the user's.
static clump clump_from(const model *contents, const prill_clump *given) {
    const clump_template *shape = &contents->templates.items[given->shape];
    const double *parts = given->orientation, length = length_of_quaternion(parts);
    const quaternion turn =
        length > 0 ? (quaternion){divide3(make3(parts[1], parts[2], parts[3]), length), parts[0] / length - 1}
                   : (quaternion){0};
    clump made = {.shape = given->shape,
                  .fixed = given->fixed,
                  .size = given->size > 0 ? given->size : 1,
                  .position = given->position,
                  .velocity = given->fixed ? zero3() : given->velocity,
                  .turn = composed_rotation(turn, shape->axes)};
    made.mass =
        given->mass > 0 ? given->mass : clump_density(contents, shape, given->material) * clump_volume(contents, &made);
    set_clump_spin(contents, &made, given->fixed ? zero3() : given->spin);
    return made;
}

static prill_status list_members(const model *contents, const prill_clump *given, const clump *grain,
                                 sphere_array *members, prill_error *error) {
    const clump_template *shape = template_of(contents, grain);
    if (members->count + shape->member_count > PRILL_MAX_SPHERES)
        return FAIL(error, PRILL_BAD_INPUT, "a world holds at most %u spheres", PRILL_MAX_SPHERES);
    for (size_t number = 0; number < shape->member_count; number++) {
        prill_sphere member = {.radius = member_radius(contents, grain, number),
                               .mass = grain->mass * member_place_in(contents, grain, number)->share,
                               .acceleration = given->acceleration,
                               .material = given->material,
                               .fixed = given->fixed};
        place_member(contents, grain, number, &member);
        TRY(ARRAY_PUSH(*members, member, error));
    }
    return PRILL_OK;
}

// Leaves the new clumps in the room behind the model's.
static prill_status prepare(prill_world *world, const prill_clump *given, size_t count, sphere_array *members,
                            prill_error *error) {
    model *contents = &world->model;
    double reach = 0;
    TRY(ARRAY_RESERVE(contents->clumps, contents->clumps.count + count, error));
    for (size_t c = 0; c < count; c++) {
        const uint32_t id = contents->greatest_clump + 1 + (uint32_t)c;
        const char *fault = clump_fault(contents, &given[c]);
        if (fault)
            return FAIL(error, PRILL_BAD_INPUT, "clump %u: %s", id, fault);
        clump *grain = &contents->clumps.items[contents->clumps.count + c];
        *grain = clump_from(contents, &given[c]);
        grain->id = id;
        grain->first_id = world->greatest_id + 1 + (uint32_t)members->count;
        reach = greatest(reach, grain->size * template_of(contents, grain)->reach);
        TRY(list_members(contents, &given[c], grain, members, error));
    }
    return check_clump_fits(contents, model_period(contents), reach, error);
}

// Returns the place of the first.
static size_t label_members(const model *contents, const clump *grain) {
    const selection places = members_of(contents, grain);
    for (size_t number = 0; number < places.count; number++)
        *optional_values(contents, ROW_clump, selected(places, number)) = grain->id;
    return places.first;
}

static prill_status add_clumps(prill_world *world, const prill_clump *given, size_t count, sphere_array *members,
                               prill_error *error) {
    model *contents = &world->model;
    TRY(check_clumps_allowed(contents, error));
    if (!model_has_clumps(contents))
        TRY(world_check_new_columns(world, "the first clump", error));
    TRY(world_extend(world, error));
    TRY(prepare(world, given, count, members, error));
    TRY(model_add_row(contents, ROW_clump, error));
    TRY(prill_world_add_spheres(world, members->items, members->count, error));
    for (size_t c = 0; c < count; c++) {
        clump *grain = &contents->clumps.items[contents->clumps.count++];
        label_members(contents, grain);
        grain->position = subtract3(grain->position, contents->origin);
        model_place_members(contents, grain);
    }
    contents->greatest_clump += (uint32_t)count;
    return PRILL_OK;
}

prill_status prill_world_add_clumps(prill_world *world, const prill_clump *clumps, size_t count, prill_error *error) {
    sphere_array members = {0};
    const prill_status status = count ? add_clumps(world, clumps, count, &members, error) : PRILL_OK;
    free(members.items);
    return status;
}

prill_status world_join_clump(prill_world *world, clump grain, prill_error *error) {
    model *contents = &world->model;
    TRY(check_clumps_allowed(contents, error));
    TRY(check_clump_fits(contents, model_period(contents), grain.size * template_of(contents, &grain)->reach, error));
    TRY(world_edit(world, error));
    TRY(model_add_row(contents, ROW_clump, error));
    TRY(ARRAY_PUSH(contents->clumps, grain, error));
    clump *joined = &contents->clumps.items[contents->clumps.count - 1];
    const size_t first = label_members(contents, joined);
    const prill_sphere whole = model_at_centre_of_mass(contents, first);
    joined->position = whole.position;
    joined->velocity = whole.velocity;
    set_clump_spin(contents, joined, whole.spin);
    model_place_members(contents, joined);
    contents->greatest_clump = grain.id;
    return PRILL_OK;
}

static prill_clump clump_for_user(const model *contents, const clump *grain) {
    const prill_sphere *first = model_find_sphere(contents, grain->first_id);
    const quaternion turn = composed_rotation(grain->turn, inverse_rotation(template_of(contents, grain)->axes));
    return (prill_clump){.id = grain->id,
                         .first_id = grain->first_id,
                         .shape = grain->shape,
                         .material = first->material,
                         .fixed = grain->fixed,
                         .size = grain->size,
                         .mass = grain->mass,
                         .position = add3(grain->position, contents->origin),
                         .velocity = grain->velocity,
                         .acceleration = first->acceleration,
                         .spin = clump_spin(contents, grain),
                         .orientation = {1 + turn.dip, turn.axial.x, turn.axial.y, turn.axial.z}};
}

prill_status prill_world_clumps(prill_world *world, const prill_clump **clumps, size_t *count, prill_error *error) {
    const model *contents = &world->model;
    TRY(world_refresh(world, error));
    TRY(ARRAY_RESERVE(world->clump_view, contents->clumps.count, error));
    for (size_t c = 0; c < contents->clumps.count; c++)
        world->clump_view.items[c] = clump_for_user(contents, &contents->clumps.items[c]);
    *clumps = world->clump_view.items;
    *count = contents->clumps.count;
    return PRILL_OK;
}
