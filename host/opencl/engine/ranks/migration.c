// Before each rebuild of the lists: spheres go to the ranks that now own them, and all ghosts are made anew. Both bring
// their history, since a fixed sphere leaves its contacts' to its partners.
#include "opencl/engine/ranks/ranks.h"

#include <stdlib.h>
#include <string.h>

typedef struct migration {
    engine *self;
    word_array vacant; // slots
    word_array words;  // for place_parcels
    size_t ghosts;
    size_t history_row, history_lane, history_depth; // where the next sphere's goes, and the rows in use from there
} migration;

// A sphere that leaves, and stays as a ghost, is sent to this rank too.
static size_t address_holders(void *context, const void *entry, uint32_t *ranks) {
    const engine *self = ((const migration *)context)->self;
    if (((const border_entry *)entry)->traits & UNCOUNTED)
        return 0;
    const size_t count = holders_of_entry(self, entry, ranks);
    if (ranks[0] != ranks_of(self)->rank)
        return count;
    ranks[0] = ranks[count - 1];
    return count - 1;
}

static bool is_owned_here(const engine *self, const float position[3]) {
    const ball own = upright_ball(&self->halo.map, vector_from(position), 0);
    return owner_of(&self->halo.map, own.centre) == ranks_of(self)->rank;
}

// New slots come in whole slices, after the last.
static prill_status make_vacancies(migration *work, size_t wanted, prill_error *error) {
    engine *self = work->self;
    if (wanted <= work->vacant.count)
        return PRILL_OK;
    const size_t more = round_up(wanted - work->vacant.count, self->slice);
    if (self->set.stored + more > PRILL_MAX_SPHERES)
        return FAIL(error, PRILL_SYSTEM_FAILURE,
                    "a rank would hold more than %u spheres with its ghosts; use more ranks", PRILL_MAX_SPHERES);
    if (!has_room_for(self, more))
        TRY(grow_planes(self, self->set.stored + more, error));
    for (size_t k = more; k--;)
        TRY(ARRAY_PUSH(work->vacant, (uint32_t)(self->set.stored + k), error));
    self->set.count = self->set.stored += (uint32_t)more;
    settings_changed(self);
    return PRILL_OK;
}

static uint32_t allot_history(migration *work, size_t entries) {
    const size_t slice = work->self->slice;
    if (!entries)
        return 0;
    if (work->history_lane == slice) {
        work->history_row += work->history_depth;
        work->history_lane = work->history_depth = 0;
    }
    work->history_depth = entries > work->history_depth ? entries : work->history_depth;
    return (uint32_t)(work->history_row * HISTORY_COLUMNS(work->self->set) * slice + work->history_lane++);
}

static prill_status begin_labels(migration *work, size_t labels, size_t parcel_words, prill_error *error) {
    work->words.count = 1 + 2 * labels + parcel_words;
    TRY(ARRAY_RESERVE(work->words, work->words.count, error));
    work->words.items[0] = (uint32_t)labels;
    return PRILL_OK;
}

static parcel_label *labels_of(const migration *work) {
    return (parcel_label *)(work->words.items + 1);
}

static void receive(migration *work, uint32_t *parcel) {
    float position[3];
    memcpy(position, parcel + POSITION, sizeof position);
    const bool is_own = is_owned_here(work->self, position);
    parcel[TRAITS] |= is_own ? 0 : GHOST;
    parcel[HISTORY_ROW] = allot_history(work, parcel[HISTORY_COUNT]);
    ++*(is_own ? &work->self->halo.own : &work->ghosts);
}

static prill_status take_round(void *context, const border_array *sent, word_array *parcels, prill_error *error) {
    migration *work = context;
    engine *self = work->self;
    for (size_t k = 0; k < sent->count; k++) {
        if (is_owned_here(self, sent->items[k].position))
            continue;
        TRY(ARRAY_PUSH(work->vacant, sent->items[k].slot, error));
        self->halo.own--;
    }
    size_t count = 0;
    for (size_t at = 0; at < parcels->count; at += words_of_parcel(self, parcels->items + at), count++)
        receive(work, parcels->items + at);
    if (!count)
        return PRILL_OK;
    TRY(make_vacancies(work, count, error));
    TRY(grow_history(self, work->history_row + work->history_depth, error));
    TRY(begin_labels(work, count, parcels->count, error));
    memcpy(labels_of(work) + count, parcels->items, 4 * parcels->count);
    for (size_t k = 0, at = 0; k < count; at += words_of_parcel(self, parcels->items + at), k++)
        labels_of(work)[k] = (parcel_label){work->vacant.items[--work->vacant.count], (uint32_t)(1 + 2 * count + at)};
    return run_on_words(self, STAGE_place_parcels, 0, &work->words, 0, error);
}

static prill_status empty_the_rest(migration *work, prill_error *error) {
    TRY(make_vacancies(work, !work->self->set.stored, error));
    TRY(begin_labels(work, work->vacant.count, 0, error));
    for (size_t k = 0; k < work->vacant.count; k++)
        labels_of(work)[k] = (parcel_label){work->vacant.items[k], NONE};
    return work->vacant.count ? run_on_words(work->self, STAGE_place_parcels, 0, &work->words, 0, error) : PRILL_OK;
}

static prill_status migrate(migration *work, prill_error *error) {
    engine *self = work->self;
    const border_array *border = &self->halo.border;
    work->history_row = self->halo.history_end / ((size_t)HISTORY_COLUMNS(self->set) * self->slice);
    for (size_t k = 0; k < border->count; k++)
        if (border->items[k].traits & UNCOUNTED)
            TRY(ARRAY_PUSH(work->vacant, border->items[k].slot, error));
    TRY(ship_parcels(self, border, (shipment){address_holders, take_round, work, true}, error));
    self->present = self->halo.own + work->ghosts;
    self->base.shares.ghosts = work->ghosts;
    return empty_the_rest(work, error);
}

static prill_status share_within(engine *self, bool cuts_anew, prill_error *error) {
    TRY(recall_bonds(self, error));
    TRY(draw_territories(self, cuts_anew, error));
    TRY(send_bonds(self, error));
    migration work = {.self = self};
    const prill_status status = migrate(&work, error);
    free(work.vacant.items);
    free(work.words.items);
    TRY(status);
    TRY(list_held(self, error));
    take_census(self);
    if (cuts_anew)
        self->halo.when_cut = self->halo.now;
    return PRILL_OK;
}

// A ghost must keep within the skin that its owner checks, so all ranks take the busiest one's.
static void agree_on_skin(engine *self) {
    settings *set = &self->set;
    struct {
        float skin, path_tolerance;
        uint32_t prediction_steps;
    } chosen = {set->skin, set->path_tolerance, set->prediction_steps};
    ranks_copy_from(ranks_of(self), self->halo.now.busiest, &chosen, sizeof chosen);
    set->skin = chosen.skin;
    set->path_tolerance = chosen.path_tolerance;
    set->prediction_steps = chosen.prediction_steps;
    settings_changed(self);
}

prill_status share_out(engine *self, prill_error *error) {
    const bool cuts_anew = !self->halo.map.boxes.count || is_unbalanced(self);
    agree_on_skin(self);
    adjust_margin(self, false);
    TRY(drain_leavers(self, error));
    TRY(share_within(self, cuts_anew, error));
    self->halo.ghosts_lack_history = false;
    return !cuts_anew && is_unbalanced(self) ? share_within(self, true, error) : PRILL_OK;
}
