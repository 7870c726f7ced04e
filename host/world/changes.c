#include "world/changes.h"

#include "model/bonds.h"
#include "model/clumps.h"
#include "model/ranks/homes.h"
#include "model/ranks/partners.h"
#include "world/running/heating.h"

#include <stdlib.h>

// Calls on the device. After a failure nothing is known of its state, so the world keeps the fault.
#define ON_DEVICE(world, error, function, ...)                                                                         \
    ((world)->fault_status =                                                                                           \
         (world)->backend->state->function((world)->backend, &(world)->model, __VA_ARGS__, &(world)->fault),           \
     world_fault(world, error))

prill_status world_fault(const prill_world *world, prill_error *error) {
    if (world->fault_status != PRILL_OK && error)
        *error = world->fault;
    return world->fault_status;
}

void world_note_leavers(prill_world *world) {
    model *contents = &world->model;
    if (!ranks_any(contents->ranks, contents->leavers.count > 0))
        return;
    world->departure_step = contents->steps;
    long_sum mass = is_leader(contents->ranks) ? contents->removed_mass : (long_sum){0};
    for (; contents->leavers.count; contents->leavers.count--)
        mass = long_plus(mass, contents->leavers.items[contents->leavers.count - 1].mass);
    ranks_add_long(contents->ranks, &mass, 1);
    contents->removed_mass = mass;
    model_recount(contents);
}

// A step checks how far each sphere goes, but not how fast it spins, which on a free sphere moves nothing. So that is
// checked here, before any file or figure can take it.
static prill_status download(prill_world *world, prill_error *error) {
    model *contents = &world->model;
    TRY(world->backend->download(world->backend, contents, error));
    for (size_t i = 0; i < contents->spheres.count; i++)
        if (!is_finite3(contents->spheres.items[i].spin))
            return diverged(contents, contents->spheres.items[i].id, error);
    return model_fetch_partners(contents, error);
}

prill_status world_refresh(prill_world *world, prill_error *error) {
    if (world->fault_status == PRILL_OK && world->model_is_behind)
        world->fault_status = download(world, &world->fault);
    if (world->fault_status != PRILL_OK || !world->model_is_behind)
        return world_fault(world, error);
    index_release(&world->index);
    world_note_leavers(world);
    world->model_is_behind = false;
    return PRILL_OK;
}

prill_status world_extend(prill_world *world, prill_error *error) {
    TRY(world_refresh(world, error));
    world->backend_is_behind = true;
    world->measured.is_valid = false;
    world->is_reviewed &= world->is_placed; // a survey does not speak for what is added before the start
    return PRILL_OK;
}

prill_status world_edit(prill_world *world, prill_error *error) {
    index_release(&world->index);
    return world_extend(world, error);
}

// Before the first step the audit's scale of energy still follows the spheres, and an upload sets that.
static bool is_on_device(const prill_world *world) {
    return world->backend && world->backend->state && !world->backend_is_behind && world->model.steps > 0 &&
           world->fault_status == PRILL_OK;
}

bool world_is_live(const prill_world *world) {
    return is_on_device(world) && !model_has_clumps(&world->model) && !model_has_bonds(&world->model);
}

prill_status world_update_roster(prill_world *world, prill_error *error) {
    if (!world_is_live(world))
        return world_refresh(world, error);
    TRY(ON_DEVICE(world, error, collect_leavers, true));
    world_note_leavers(world);
    return PRILL_OK;
}

prill_status select_ids(const model *contents, const uint32_t *ids, size_t count, place_array *places,
                        selection *chosen, prill_error *error) {
    TRY(ARRAY_RESERVE(*places, count, error));
    for (places->count = 0; places->count < count; places->count++) {
        const prill_sphere *sphere = model_find_sphere(contents, ids[places->count]);
        if (!sphere)
            return FAIL(error, PRILL_BAD_INPUT, "there is no sphere %u", ids[places->count]);
        places->items[places->count] = (uint32_t)(sphere - contents->spheres.items);
    }
    sort_places(places);
    *chosen = (selection){.places = places->items, .count = places->count};
    return PRILL_OK;
}

prill_status world_fetch(prill_world *world, table_row row, selection chosen, prill_error *error) {
    const bool is_held = row < VECTOR_ROWS || (row >= FIRST_OPTIONAL_ROW && model_has_row(&world->model, row));
    chosen = world->model.ranks ? all_spheres(&world->model) : chosen;
    if (!world->model_is_behind || !is_held || world->fresh_rows & ROW_BIT(row) ||
        !(chosen.count + world->model.elsewhere))
        return PRILL_OK;
    TRY(ON_DEVICE(world, error, read, row, chosen));
    if (chosen.count == world->model.spheres.count)
        world->fresh_rows |= ROW_BIT(row);
    return PRILL_OK;
}

static prill_status fetch_within(prill_world *world, box3 within, place_array *places, sphere_array *found,
                                 prill_error *error) {
    TRY(world_update_roster(world, error));
    const model *contents = &world->model;
    const bool is_live = world_is_live(world);
    TRY(is_live ? ON_DEVICE(world, error, find_within, within, places)
                : index_search(&world->index, contents, within, error));
    const selection chosen = is_live
                                 ? (selection){.places = places->items, .count = places->count}
                                 : (selection){.places = world->index.found.items, .count = world->index.found.count};
    if (!contents->ranks)
        TRY(world_fetch(world, ROW_position, chosen, error));
    TRY(ARRAY_RESERVE(*found, chosen.count, error));
    for (found->count = 0; found->count < chosen.count; found->count++)
        found->items[found->count] = contents->spheres.items[selected(chosen, found->count)];
    TRY(ranks_pool(contents->ranks, ROWS_OF(*found), error));
    sort_spheres_by_id(found->items, found->count);
    return PRILL_OK;
}

prill_status world_fetch_within(prill_world *world, box3 within, sphere_array *found, prill_error *error) {
    place_array places = {0};
    const prill_status status = fetch_within(world, within, &places, found, error);
    free(places.items);
    return status;
}

selection newest_spheres(const prill_world *world, size_t count) {
    const sphere_array *all = &world->model.spheres;
    selection newest = {.first = all->count};
    for (; newest.first && all->items[newest.first - 1].id > world->greatest_id - count; newest.first--)
        newest.count++;
    return newest;
}

sphere_change begin_sphere_change(const prill_world *world) {
    return (sphere_change){world_is_live(world), world->model.radii, world->model.masses};
}

// An upload reports a sphere that is out of range as a divergence.
void foresee_sphere(const model *contents, sphere_change *change, prill_sphere sphere) {
    widen_ranges(&change->radii, &change->masses, &sphere);
    change->is_live &= sphere_is_in_range(contents, &sphere);
}

void share_sphere_change(const model *contents, sphere_change *change) {
    *change =
        (sphere_change){!ranks_any(contents->ranks, !change->is_live), range_of_ranks(contents->ranks, change->radii),
                        range_of_ranks(contents->ranks, change->masses)};
}

static bool are_equal(range one, range other) {
    return one.least == other.least && one.greatest == other.greatest;
}

// Ranges bear on results, so they widen alike whether or not the world is live. Before the first step, only the spheres
// that it starts with count.
prill_status prepare_for_spheres(prill_world *world, const sphere_change *change, prill_error *error) {
    model *contents = &world->model;
    TRY(disturb_if_frozen(world, error));
    if (!change->is_live)
        TRY(world_extend(world, error));
    if (!contents->steps || (are_equal(contents->radii, change->radii) && are_equal(contents->masses, change->masses)))
        return PRILL_OK;
    contents->radii = change->radii;
    contents->masses = change->masses;
    return world_send_scenery(world, error);
}

// The device has rounded what it was sent. The model is marked as behind, so that what is read back never depends on
// whether the model happened to be up to date.
static void note_change_on_device(prill_world *world) {
    world->model_is_behind = true;
    world->measured.is_valid = false;
}

static int compare_places(const void *a, const void *b) {
    return compare_words(*(const uint32_t *)a, *(const uint32_t *)b);
}

// A number that is set is split anew on a live device. So must it be in an upload, even if it has the value that it
// had.
static void drop_splits(model *contents, table_row row, selection chosen) {
    size_t kept = 0;
    for (size_t k = 0; k < contents->splits.count; k++) {
        const split_number split = contents->splits.items[k];
        const prill_sphere *sphere = split.number / 3 == row ? model_find_sphere(contents, split.id) : NULL;
        const uint32_t place = sphere ? (uint32_t)(sphere - contents->spheres.items) : 0;
        const bool is_set = sphere && (chosen.count == contents->spheres.count ||
                                       bsearch(&place, chosen.places, chosen.count, sizeof place, compare_places));
        if (!is_set)
            contents->splits.items[kept++] = split;
    }
    contents->splits.count = kept;
}

prill_status world_send(prill_world *world, table_row row, selection chosen, prill_error *error) {
    index_release(&world->index);
    if (!chosen.count && !world->model.ranks)
        return PRILL_OK;
    if (!world_is_live(world)) {
        drop_splits(&world->model, row, chosen);
        return PRILL_OK;
    }
    note_change_on_device(world);
    world->fresh_rows &= row == ROW_fixed ? 0 : ~ROW_BIT(row);
    world->is_checked &= row < VECTOR_ROWS || row >= FIRST_OPTIONAL_ROW;
    return chosen.count ? ON_DEVICE(world, error, write, row, chosen) : PRILL_OK;
}

prill_status world_append(prill_world *world, const prill_sphere *added, size_t count, prill_error *error) {
    if (!world_is_live(world))
        return PRILL_OK;
    note_change_on_device(world);
    world->fresh_rows = 0;
    world->is_checked = false;
    return ON_DEVICE(world, error, append, added, count);
}

// The partners forget these spheres in their next step, as they do those that leave through an open face.
prill_status world_remove(prill_world *world, selection gone, prill_error *error) {
    TRY(disturb_if_frozen(world, error));
    index_release(&world->index);
    world->departure_step = world->model.steps;
    if (world_is_live(world)) {
        note_change_on_device(world);
        return gone.count ? ON_DEVICE(world, error, remove, gone) : PRILL_OK;
    }
    TRY(world_edit(world, error));
    model_remove_spheres(&world->model, gone);
    model_drop_orphans(&world->model);
    return PRILL_OK;
}

prill_status world_send_scenery(prill_world *world, prill_error *error) {
    if (!is_on_device(world) || !world->backend->state->can_follow(world->backend, &world->model))
        return world_extend(world, error);
    world->measured.is_valid = world->is_checked = false;
    world->fault_status = world->backend->state->follow(world->backend, &world->model, &world->fault);
    return world_fault(world, error);
}

prill_status world_renew_wall_keys(prill_world *world, uint32_t index, prill_error *error) {
    model *contents = &world->model;
    const wall *own = &contents->walls.items[index];
    if (world_is_live(world)) {
        note_change_on_device(world);
        return ON_DEVICE(world, error, renew_wall_keys, index, wall_key_after(own, index, FIRST_WALL_KEY));
    }
    TRY(world_extend(world, error));
    model_rekey_wall(contents, index);
    return PRILL_OK;
}
