#include "world/bonds.h"

#include "model/bond_step.h"
#include "model/clumps.h"
#include "model/extremes.h"
#include "model/ranks/homes.h"
#include "model/ranks/neighbourhood.h"
#include "model/ranks/partners.h"
#include "reference/near_pairs.h"

#include <stdlib.h>

// Of the sum of two radii. Spheres that were placed to touch may be this far apart by rounding, and centres that are
// this near give a bond no direction.
#define ROUNDING 1e-6

enum { MOST_GAP_DIAMETERS = 4 };

// Before dt is chosen, only time 0 has come.
static double forming_step(const model *contents, const bond_set *set) {
    return set->def.at > 0 ? ceil(set->def.at / contents->dt * (1 - 1e-12)) : 0;
}

static bool is_due(const model *contents, const bond_set *set) {
    return !set->has_formed && forming_step(contents, set) <= (double)contents->steps;
}

void await_bonds(const model *contents, uint64_t *room) {
    for (size_t s = 0; s < contents->bond_sets.count; s++) {
        const double left = forming_step(contents, &contents->bond_sets.items[s]) - (double)contents->steps;
        if (left > 0 && left < (double)*room)
            *room = (uint64_t)left;
    }
}

static bool is_of(const prill_sphere *sphere, uint32_t material_index) {
    return material_index == PRILL_ANY_MATERIAL || material_index == sphere->material;
}

static bool are_wanted(const prill_bond_def *def, const prill_sphere *one, const prill_sphere *other) {
    return (is_of(one, def->between[0]) && is_of(other, def->between[1])) ||
           (is_of(one, def->between[1]) && is_of(other, def->between[0]));
}

static bond_shape shape_of_new_bond(const model *contents, const prill_bond_def *def, const prill_sphere *first,
                                    const prill_sphere *second, real3 apart) {
    const quaternion turn = model_bonded_orientation(contents, first->id);
    return (bond_shape){rotated_by(inverse_rotation(turn), apart),
                        composed_rotation(inverse_rotation(model_bonded_orientation(contents, second->id)), turn),
                        def->radius_ratio * least(first->radius, second->radius)};
}

static prill_status refuse_member(const prill_sphere *member, prill_error *error) {
    return FAIL(error, PRILL_BAD_INPUT,
                "a bond to a member of a clump is not built, and sphere %u is one; give the clumps a material that the "
                "bonds are not between",
                member->id);
}

static prill_status check_pair(const model *contents, near_pair pair, double distance, prill_error *error) {
    const prill_sphere *first = &contents->spheres.items[pair.first], *second = &contents->spheres.items[pair.second];
    if (model_clump_id(contents, pair.first) || model_clump_id(contents, pair.second))
        return refuse_member(model_clump_id(contents, pair.first) ? first : second, error);
    if (distance < ROUNDING * (first->radius + second->radius))
        return FAIL(error, PRILL_BAD_INPUT, "the spheres %u and %u have the same centre, so no bond can join them",
                    first->id, second->id);
    return PRILL_OK;
}

static prill_status add_near_pairs(const model *contents, uint32_t set, const near_pair_array *near, bond_array *bonds,
                                   prill_error *error) {
    const prill_bond_def *def = &contents->bond_sets.items[set].def;
    const periods box = model_periods(contents);
    const size_t known = bonds->count;
    for (size_t k = 0; k < near->count; k++) {
        const prill_sphere *first = &contents->spheres.items[near->items[k].first];
        const prill_sphere *second = &contents->spheres.items[near->items[k].second];
        const real3 apart = nearest_separation(second->position, first->position, &box);
        if (!are_wanted(def, first, second) ||
            length3(apart) > (1 + ROUNDING) * (first->radius + second->radius) + def->gap ||
            find_bond(bonds, known, first->id, second->id))
            continue;
        TRY(check_pair(contents, near->items[k], length3(apart), error));
        if (bonds->count == PRILL_MAX_BONDS)
            return FAIL(error, PRILL_BAD_INPUT, "a world holds at most %u bonds; give a smaller gap", PRILL_MAX_BONDS);
        const bond made = {first->id, second->id, set, .shape = shape_of_new_bond(contents, def, first, second, apart)};
        TRY(ARRAY_PUSH(*bonds, made, error));
    }
    sort_bonds(bonds);
    return PRILL_OK;
}

// A bond joins the nearest images of its spheres, which must stay the same ones. A gap in the wrong unit would bond
// every sphere to every other, and is refused before the pairs are looked for.
static prill_status check_gap(const model *contents, const prill_bond_def *def, prill_error *error) {
    const double diameter = 2 * lifetime_radii(contents).greatest, width = 2.2 * (diameter + def->gap);
    if (diameter > 0 && def->gap > MOST_GAP_DIAMETERS * diameter)
        return FAIL(error, PRILL_BAD_INPUT,
                    "the bonds' gap is %g, and may be at most %d diameters of the largest sphere, or %g", def->gap,
                    MOST_GAP_DIAMETERS, MOST_GAP_DIAMETERS * diameter);
    if (width * width > model_periods(contents).shortest_squared)
        return FAIL(error, PRILL_BAD_INPUT,
                    "the bonds are too long for the periodic domain, which would have to be %g wide", width);
    return PRILL_OK;
}

static prill_status add_set_here(const model *contents, uint32_t set, bond_array *bonds, prill_error *error) {
    const double gap = contents->bond_sets.items[set].def.gap + 2 * ROUNDING * radius_range(contents).greatest;
    near_pair_array near = {0};
    prill_status status = find_near_pairs(contents, 0, gap, &near, error);
    if (status == PRILL_OK)
        status = add_near_pairs(contents, set, &near, bonds, error);
    free(near.items);
    return status;
}

// A new bond goes home from the rank that has all the neighbours of its first sphere.
static prill_status add_set_of_neighbourhood(neighbourhood *near, uint32_t set, bond_array *bonds, prill_error *error) {
    model *local = &near->local;
    bond_array *found = &local->bonds;
    TRY(add_set_here(local, set, found, error));
    size_t kept = 0;
    for (const bond *own = found->items; own < found->items + found->count; own++)
        if (own->set == set && neighbourhood_owns_id(near, own->first))
            found->items[kept++] = *own;
    found->count = kept;
    TRY(send_home(near->map.ranks, ROWS_OF(*found), offsetof(bond, first), error));
    for (size_t k = 0; k < found->count; k++)
        TRY(ARRAY_PUSH(*bonds, found->items[k], error));
    sort_bonds(bonds);
    return PRILL_OK;
}

static prill_status add_set(const model *contents, uint32_t set, bond_array *bonds, prill_error *error) {
    TRY(check_gap(contents, &contents->bond_sets.items[set].def, error));
    if (!contents->ranks)
        return add_set_here(contents, set, bonds, error);
    model foreseen = *contents;
    foreseen.bonds = *bonds;
    neighbourhood *near;
    prill_status status = neighbourhood_gather(&foreseen, &near, error);
    if (status == PRILL_OK)
        status = add_set_of_neighbourhood(near, set, bonds, error);
    neighbourhood_release(near);
    return status;
}

// Better at the start than when the bonds' time comes, which may be hours later.
static prill_status check_clump_materials(const model *contents, const prill_bond_def *def, prill_error *error) {
    for (size_t i = 0; i < contents->spheres.count && model_has_clumps(contents); i++) {
        const prill_sphere *sphere = &contents->spheres.items[i];
        if (model_clump_id(contents, i) && (is_of(sphere, def->between[0]) || is_of(sphere, def->between[1])))
            return refuse_member(sphere, error);
    }
    return PRILL_OK;
}

prill_status try_bond_set(const model *contents, uint32_t set, prill_error *error) {
    TRY(check_clump_materials(contents, &contents->bond_sets.items[set].def, error));
    if (!is_due(contents, &contents->bond_sets.items[set]))
        return check_gap(contents, &contents->bond_sets.items[set].def, error);
    bond_array bonds = {0};
    const prill_status status = add_set(contents, set, &bonds, error);
    free(bonds.items);
    return status;
}

// The bonds that the model has, and those that are due. Free them whether or not this succeeds.
static prill_status foresee_bonds(const model *contents, bond_array *bonds, prill_error *error) {
    for (size_t k = 0; k < contents->bonds.count; k++)
        TRY(ARRAY_PUSH(*bonds, contents->bonds.items[k], error));
    for (uint32_t set = 0; set < contents->bond_sets.count; set++)
        if (is_due(contents, &contents->bond_sets.items[set]))
            TRY(add_set(contents, set, bonds, error));
    return PRILL_OK;
}

prill_status advise_dt_for_bonds(const model *contents, double *dt, prill_error *error) {
    if (!contents->bond_sets.count)
        return PRILL_OK;
    bond_array bonds = {0};
    double needed = INFINITY;
    prill_status status = foresee_bonds(contents, &bonds, error);
    if (status == PRILL_OK)
        status = dt_for_bonds(contents, &bonds, &needed, error);
    free(bonds.items);
    for (const bond_set *set = contents->bond_sets.items; set < contents->bond_sets.items + contents->bond_sets.count;
         set++)
        if (!set->has_formed && !is_due(contents, set))
            needed = least(needed, dt_for_later_bonds(contents, &set->def));
    if (isfinite(needed) && (*dt == 0 || needed < *dt))
        *dt = needed;
    return status;
}

static prill_status warn_of_empty_sets(prill_world *world, const bond_array *bonds, prill_error *error) {
    const model *contents = &world->model;
    bool is_used[PRILL_MAX_BOND_DEFS] = {0};
    for (size_t k = 0; k < bonds->count; k++)
        is_used[bonds->items[k].set] = true;
    for (size_t set = 0; set < contents->bond_sets.count; set++)
        if (is_due(contents, &contents->bond_sets.items[set]) && !ranks_any(contents->ranks, is_used[set]) &&
            (contents->steps || set >= world->reviewed_bond_sets))
            TRY(world_warn(world, error,
                           "entry %zu of the bonds forms none at time %g, since no two of its spheres that are free to "
                           "bond are within its gap of %g",
                           set + 1, model_time(contents), contents->bond_sets.items[set].def.gap));
    world->reviewed_bond_sets = contents->bond_sets.count;
    return PRILL_OK;
}

prill_status survey_bonds(prill_world *world, uint64_t *count, prill_error *error) {
    model foreseen = world->model;
    foreseen.bonds = (bond_array){0};
    prill_status status = foresee_bonds(&world->model, &foreseen.bonds, error);
    if (status == PRILL_OK)
        status = warn_of_empty_sets(world, &foreseen.bonds, error);
    *count = model_count_bonds(&foreseen).intact;
    free(foreseen.bonds.items);
    return status;
}

// Gives an id to the turn of each sphere that these bonds name. The second of a bond may have another home.
static prill_status name_turns(const model *contents, const bond_array *bonds, place_array *ids, bonded_turn *turns,
                               prill_error *error) {
    for (const bond *own = bonds->items; own < bonds->items + bonds->count && !own->is_orphan; own++) {
        TRY(ARRAY_PUSH(*ids, own->first, error));
        TRY(ARRAY_PUSH(*ids, own->second, error));
    }
    TRY(send_home(contents->ranks, ROWS_OF(*ids), 0, error));
    for (size_t k = 0; k < ids->count; k++) {
        const prill_sphere *sphere = model_find_sphere(contents, ids->items[k]);
        if (sphere)
            turns[sphere - contents->spheres.items].id = sphere->id;
    }
    return PRILL_OK;
}

// Gives each sphere of these bonds an orientation, unless it has one.
static prill_status add_turns(model *contents, const bond_array *bonds, prill_error *error) {
    bonded_turn *turns;
    TRY(ALLOCATE(turns, contents->spheres.count, error));
    place_array ids = {0};
    const prill_status status = name_turns(contents, bonds, &ids, turns, error);
    free(ids.items);
    if (status != PRILL_OK) {
        free(turns);
        return status;
    }
    size_t count = 0;
    for (size_t i = 0; i < contents->spheres.count; i++) {
        const bonded_turn *known = model_find_turn(contents, contents->spheres.items[i].id);
        if (known || turns[i].id)
            turns[count++] = known ? *known : (bonded_turn){.id = turns[i].id};
    }
    free(contents->bonded_turns.items);
    contents->bonded_turns.items = turns;
    contents->bonded_turns.count = count;
    contents->bonded_turns.capacity = contents->spheres.count;
    return PRILL_OK;
}

// As for a dt that is given at the start, the warning comes at four times what is advised.
static prill_status warn_of_stiff_bonds(prill_world *world, const bond_array *bonds, prill_error *error) {
    const model *contents = &world->model;
    double needed;
    TRY(dt_for_bonds(contents, bonds, &needed, error));
    if (contents->dt <= 4 * needed)
        return PRILL_OK;
    return world_warn(world, error,
                      "dt is %g, and %g is advised for the bonds that form at time %g; with a step this long, they are "
                      "inexact and the run may diverge",
                      contents->dt, needed, model_time(contents));
}

// On success `bonds` gets the model's old ones, for the caller to free.
static prill_status form_bonds(prill_world *world, bond_array *bonds, prill_error *error) {
    model *contents = &world->model;
    TRY(world_extend(world, error));
    TRY(foresee_bonds(contents, bonds, error));
    TRY(warn_of_empty_sets(world, bonds, error));
    if (contents->steps || world->is_checked)
        TRY(warn_of_stiff_bonds(world, bonds, error));
    TRY(add_turns(contents, bonds, error));
    const bond_array old = contents->bonds;
    contents->bonds = *bonds;
    *bonds = old;
    for (size_t set = 0; set < contents->bond_sets.count; set++)
        contents->bond_sets.items[set].has_formed |= is_due(contents, &contents->bond_sets.items[set]);
    return model_fetch_partners(contents, error);
}

prill_status form_due_bonds(prill_world *world, prill_error *error) {
    bool is_any_due = false;
    for (size_t set = 0; set < world->model.bond_sets.count; set++)
        is_any_due |= is_due(&world->model, &world->model.bond_sets.items[set]);
    bond_array bonds = {0};
    const prill_status status = is_any_due ? form_bonds(world, &bonds, error) : PRILL_OK;
    free(bonds.items);
    return status;
}

static prill_status check_def(const prill_world *world, const prill_bond_def *def, prill_error *error) {
    if (world->model.solver != PRILL_SOLVER_FORCE)
        return FAIL(error, PRILL_BAD_INPUT,
                    "the impulse solver lacks bonds, since its spheres are rigid; give solver: force");
    const char *fault = bond_def_fault(def);
    if (fault)
        return FAIL(error, PRILL_BAD_INPUT, "of bonds, %s", fault);
    for (int side = 0; side < 2; side++)
        if (def->between[side] != PRILL_ANY_MATERIAL)
            TRY(world_check_material(world, def->between[side], error));
    if (world->model.bond_sets.count == PRILL_MAX_BOND_DEFS)
        return FAIL(error, PRILL_BAD_INPUT, "a world holds at most %u definitions of bonds", PRILL_MAX_BOND_DEFS);
    return world->model.bond_sets.count ? PRILL_OK : world_check_new_columns(world, "bonds", error);
}

prill_status prill_world_add_bonds(prill_world *world, const prill_bond_def *def, prill_error *error) {
    bond_set set = {.def = prill_default_bond_def()};
    TRY(read_sized(&set.def, def, error));
    TRY(check_def(world, &set.def, error));
    TRY(world_extend(world, error));
    TRY(ARRAY_PUSH(world->model.bond_sets, set, error));
    const prill_status status = world->backend ? form_due_bonds(world, error) : PRILL_OK;
    world->model.bond_sets.count -= status != PRILL_OK;
    return status;
}

prill_status prill_world_bonds(prill_world *world, const prill_bond **bonds, size_t *count, prill_error *error) {
    TRY(prill_world_start(world, NULL, error));
    TRY(world_refresh(world, error));
    TRY(model_list_bonds(&world->model, &world->bond_view, error));
    *bonds = world->bond_view.items;
    *count = world->bond_view.count;
    return PRILL_OK;
}
