// After a sort: where the ghosts are, and the spheres that other ranks have ghosts of. Both sides work this out from
// the same positions, so they need not tell each other.
#include "model/ranks/homes.h"
#include "opencl/engine/ranks/ranks.h"

#include <stdlib.h>
#include <string.h>

static size_t first_guess(const halo *kept, uint32_t id) {
    return (size_t)((uint64_t)(id * 0x9e3779b1U) * kept->slots.count >> 32);
}

static slot_entry *entry_for(const halo *kept, uint32_t id) {
    size_t guess = first_guess(kept, id);
    while (kept->slots.items[guess].id && kept->slots.items[guess].id != id)
        guess = guess + 1 < kept->slots.count ? guess + 1 : 0;
    return &kept->slots.items[guess];
}

uint32_t slot_with_id(const halo *kept, uint32_t id) {
    const slot_entry *found = entry_for(kept, id);
    return found->id ? found->slot : NONE;
}

static prill_status index_routes(halo *kept, prill_error *error) {
    kept->slots.count = 2 * kept->routes.count + 1;
    TRY(ARRAY_RESERVE(kept->slots, kept->slots.count, error));
    memset(kept->slots.items, 0, kept->slots.count * sizeof(slot_entry));
    for (const ghost_route *own = kept->routes.items; own < kept->routes.items + kept->routes.count; own++)
        *entry_for(kept, own->id) = (slot_entry){own->id, own->slot};
    return PRILL_OK;
}

static prill_status add_route(halo *kept, const border_entry *entry, uint32_t rank, prill_error *error) {
    uint32_t index = 0;
    while (index < kept->peers.count && kept->peers.items[index].rank != rank)
        index++;
    if (index == kept->peers.count)
        TRY(ARRAY_PUSH(kept->peers, (peer){.rank = rank}, error));
    ++*(entry->traits & GHOST ? &kept->peers.items[index].ghosts : &kept->peers.items[index].exports);
    return ARRAY_PUSH(kept->routes, ((ghost_route){entry->slot, entry->id, index}), error);
}

static prill_status list_routes(engine *self, uint32_t *holders, prill_error *error) {
    halo *kept = &self->halo;
    const border_entry *first = kept->border.items, *end = first + kept->border.count;
    kept->peers.count = kept->routes.count = 0;
    for (const border_entry *entry = first; entry < end; entry++)
        for (size_t k = entry->traits & UNCOUNTED ? 0 : holders_of_entry(self, entry, holders); k-- > 1;)
            TRY(add_route(kept, entry, holders[k], error));
    kept->head.exports = (uint32_t)kept->routes.count;
    for (const border_entry *entry = first; entry < end; entry++)
        if (entry->traits & GHOST)
            TRY(add_route(kept, entry, owner_of(&kept->map, ball_of_entry(self, entry).centre), error));
    kept->head.ghosts = (uint32_t)kept->routes.count - kept->head.exports;
    return PRILL_OK;
}

// Moves the spheres that have routes to the front, in their order.
static prill_status lead_with_border(engine *self, size_t *rows, prill_error *error) {
    halo *kept = &self->halo;
    place_array slots = {0};
    TRY(ARRAY_RESERVE(kept->words, kept->routes.count + 1, error));
    slots.items = kept->words.items + 1;
    for (; slots.count < kept->routes.count; slots.count++)
        slots.items[slots.count] = kept->routes.items[slots.count].slot;
    sort_places(&slots);
    for (ghost_route *own = kept->routes.items; own < kept->routes.items + kept->routes.count; own++)
        own->slot = (uint32_t)((const uint32_t *)bsearch(&own->slot, slots.items, slots.count, 4, compare_first_words) -
                               slots.items);
    kept->border_slots = kept->words.items[0] = (uint32_t)slots.count;
    kept->words.count = slots.count + 1;
    TRY(run_on_words(self, STAGE_lead_with_border, 0, &kept->words, 0, error));
    if (!self->set.is_soft)
        TRY(launch_over(self, STAGE_follow_border, self->set.is_regrouped, self->set.stored, error));
    self->set.is_regrouped = true;
    return move_with_lists(self, rows, error);
}

static prill_status upload_routes(engine *self, prill_error *error) {
    halo *kept = &self->halo;
    halo_head *head = &kept->head;
    const size_t count = kept->routes.count, letters = head->exports > head->ghosts ? head->exports : head->ghosts;
    const size_t first_route = sizeof *head / 4 + letters * LONGEST_LETTER;
    *head = (halo_head){.exports = head->exports,
                        .ghosts = head->ghosts,
                        .excursion_room = self->set.is_soft ? 0 : self->set.stray_capacity,
                        .first_route = (uint32_t)first_route,
                        .first_excursion = (uint32_t)(first_route + count),
                        .margin = head->margin};
    TRY(reserve_halo(self, first_route + count + head->excursion_room * sizeof(excursion) / 4, error));
    TRY(ARRAY_RESERVE(kept->words, first_route, error));
    TRY(ARRAY_RESERVE(kept->outgoing, first_route, error));
    TRY(ARRAY_RESERVE(kept->incoming, first_route, error));
    TRY(ARRAY_RESERVE(kept->sent, kept->peers.count, error));
    TRY(ARRAY_RESERVE(kept->awaited, kept->peers.count, error));
    for (size_t k = 0; k < count; k++)
        kept->words.items[k] = kept->routes.items[k].slot;
    TRY(buffer_write_at(&self->device, BUFFER(self, halo), 4 * first_route, kept->words.items, 4 * count, error));
    return buffer_write(&self->device, BUFFER(self, halo), head, sizeof *head, error);
}

// A rigid gas has few sub-steps to overlap, and its lists do not last long enough to repay another move.
prill_status lay_routes(engine *self, size_t *rows, prill_error *error) {
    halo *kept = &self->halo;
    TRY(list_border(self, error));
    uint32_t *holders;
    TRY(ALLOCATE(holders, ranks_of(self)->size, error));
    const prill_status status = list_routes(self, holders, error);
    free(holders);
    TRY(status);
    kept->border_slots = 0;
    if (kept->routes.count && (self->set.is_soft || self->is_pulled))
        TRY(lead_with_border(self, rows, error));
    TRY(index_routes(kept, error));
    return upload_routes(self, error);
}
