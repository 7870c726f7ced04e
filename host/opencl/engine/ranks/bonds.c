// Bonds across ranks. They go with their spheres in each rebuild, by way of the hosts.
#include "model/bonds.h"
#include "model/cell.h"
#include "model/ranks/homes.h"
#include "opencl/engine/ranks/ranks.h"

#include <stdlib.h>
#include <string.h>

void release_held_bonds(held_bonds *kept) {
    if (kept->local) {
        free(kept->local->spheres.items);
        free(kept->local->bonds.items);
        free(kept->local->bonded_turns.items);
    }
    free(kept->local);
    free(kept->entries.items);
    free(kept->spent.items);
}

// A device starts with the spheres whose home its rank is, so it also starts with their bonds.
prill_status hold_bonds(engine *self, const model *world, prill_error *error) {
    held_bonds *kept = &self->halo.bonds;
    release_held_bonds(kept);
    *kept = (held_bonds){.widest_gap = world->partners.widest_gap};
    if (!self->bonds.are_there)
        return PRILL_OK;
    TRY(ALLOCATE(kept->local, 1, error));
    prill_sphere *ends[2];
    for (size_t k = 0; k < world->bonds.count; k++)
        if (bond_acts(world, &world->bonds.items[k], ends))
            TRY(ARRAY_PUSH(kept->local->bonds, world->bonds.items[k], error));
    for (size_t k = 0; k < world->bonded_turns.count; k++)
        TRY(ARRAY_PUSH(kept->local->bonded_turns, world->bonded_turns.items[k], error));
    return PRILL_OK;
}

// With what it borrows of the world.
static model *local_of(const engine *self) {
    model *local = self->halo.bonds.local;
    local->bond_sets = self->walls.world->bond_sets;
    local->steps = self->walls.world->steps;
    return local;
}

static const border_entry *entry_of(const held_bonds *kept, uint32_t id) {
    const prill_sphere *sphere = model_find_sphere(kept->local, id);
    return sphere ? &kept->entries.items[sphere - kept->local->spheres.items] : NULL;
}

static bool is_ghost(const held_bonds *kept, uint32_t id) {
    const border_entry *entry = entry_of(kept, id);
    return entry && entry->traits & GHOST;
}

static int compare_entries(const void *a, const void *b) {
    return compare_words(((const border_entry *)a)->id, ((const border_entry *)b)->id);
}

static prill_status keep_listed(halo *kept, uint32_t traits, prill_error *error) {
    for (size_t k = 0; k < kept->border.count; k++)
        if ((kept->border.items[k].traits & UNCOUNTED) == traits)
            TRY(ARRAY_PUSH(kept->bonds.entries, kept->border.items[k], error));
    return PRILL_OK;
}

// There is no ghost before the first cut.
prill_status list_held(engine *self, prill_error *error) {
    held_bonds *kept = &self->halo.bonds;
    if (!kept->local)
        return PRILL_OK;
    kept->entries.count = kept->local->spheres.count = 0;
    TRY(list_own(self, 1, error));
    TRY(keep_listed(&self->halo, 0, error));
    if (self->halo.map.boxes.count) {
        TRY(list_border(self, error));
        TRY(keep_listed(&self->halo, GHOST, error));
    }
    if (kept->entries.count)
        qsort(kept->entries.items, kept->entries.count, sizeof(border_entry), compare_entries);
    for (const border_entry *own = kept->entries.items; own < kept->entries.items + kept->entries.count; own++) {
        const real3 position = vector_from(own->position);
        const prill_sphere made = {scale3(position, self->unit.length), .radius = own->radius * self->unit.length,
                                   .id = own->id};
        TRY(ARRAY_PUSH(kept->local->spheres, made, error));
    }
    return PRILL_OK;
}

// Keeps the rows that this rank answers for. They begin with an id.
static void drop_copies(const held_bonds *kept, row_array rows) {
    size_t count = 0;
    for (char *row = first_row(rows); row < first_row(rows) + *rows.count * rows.item_bytes; row += rows.item_bytes)
        if (!is_ghost(kept, *(const uint32_t *)row))
            memmove(first_row(rows) + count++ * rows.item_bytes, row, rows.item_bytes);
    *rows.count = count;
}

static prill_status set_spent_aside(held_bonds *kept, prill_error *error) {
    bond_array *bonds = &kept->local->bonds;
    size_t count = 0;
    prill_sphere *ends[2];
    for (const bond *own = bonds->items; own < bonds->items + bonds->count; own++) {
        if (bond_acts(kept->local, own, ends))
            bonds->items[count++] = *own;
        else
            TRY(ARRAY_PUSH(kept->spent, *own, error));
    }
    bonds->count = count;
    return PRILL_OK;
}

prill_status recall_bonds(engine *self, prill_error *error) {
    held_bonds *kept = &self->halo.bonds;
    if (!kept->local)
        return PRILL_OK;
    model *local = local_of(self);
    if (kept->are_on_device)
        TRY(download_bonds(self, local, error));
    drop_copies(kept, ROWS_OF(local->bonds));
    drop_copies(kept, ROWS_OF(local->bonded_turns));
    TRY(list_held(self, error));
    if (!kept->are_on_device)
        return PRILL_OK;
    kept->are_on_device = false;
    model now = *self->walls.world;
    model_follow_cell(&now);
    const periods box = model_periods(&now);
    kept->widest_gap = ranks_greatest(ranks_of(self), widest_bonded_gap(local, &box));
    return set_spent_aside(kept, error);
}

// The owner of a bond's second sphere is among those that hold its first.
static size_t address_holders(void *context, const void *row, uint32_t *ranks) {
    const engine *self = context;
    const border_entry *entry = entry_of(&self->halo.bonds, *(const uint32_t *)row);
    return entry ? holders_of_entry(self, entry, ranks) : 0;
}

static prill_status send_to_holders(engine *self, row_array rows, prill_error *error) {
    return ranks_send_rows(ranks_of(self), first_row(rows), *rows.count, address_holders, self, rows, error);
}

prill_status send_bonds(engine *self, prill_error *error) {
    model *local = self->halo.bonds.local;
    if (!local)
        return PRILL_OK;
    TRY(send_to_holders(self, ROWS_OF(local->bonds), error));
    TRY(send_to_holders(self, ROWS_OF(local->bonded_turns), error));
    sort_bonds(&local->bonds);
    sort_by_first_word(ROWS_OF(local->bonded_turns));
    return PRILL_OK;
}

prill_status upload_held_bonds(engine *self, prill_error *error) {
    held_bonds *kept = &self->halo.bonds;
    if (!kept->local)
        return PRILL_OK;
    bond_array *bonds = &kept->local->bonds;
    size_t count = 0;
    for (const bond *own = bonds->items; own < bonds->items + bonds->count; own++) {
        const border_entry *second = entry_of(kept, own->second);
        if (!second && !is_ghost(kept, own->first))
            return FAIL(error, PRILL_SYSTEM_FAILURE, "rank %u has a bond to sphere %u, which it does not hold",
                        ranks_of(self)->rank, own->second);
        if (second && !(second->traits & GHOST && is_ghost(kept, own->first)))
            bonds->items[count++] = *own;
    }
    bonds->count = count;
    kept->are_on_device = true;
    return upload_bonds(self, local_of(self), error);
}

static prill_status update_home(held_bonds *kept, bonded_turn_array *turns, model *world, prill_error *error) {
    const model *local = kept->local;
    for (size_t k = 0; k < local->bonds.count; k++)
        if (!is_ghost(kept, local->bonds.items[k].first))
            TRY(ARRAY_PUSH(kept->spent, local->bonds.items[k], error));
    for (size_t k = 0; k < local->bonded_turns.count; k++)
        if (!is_ghost(kept, local->bonded_turns.items[k].id))
            TRY(ARRAY_PUSH(*turns, local->bonded_turns.items[k], error));
    TRY(send_home(world->ranks, ROWS_OF(kept->spent), offsetof(bond, first), error));
    TRY(send_home(world->ranks, ROWS_OF(*turns), offsetof(bonded_turn, id), error));
    for (const bond *own = kept->spent.items; own < kept->spent.items + kept->spent.count; own++)
        *model_find_bond(world, own->first, own->second) = *own;
    kept->spent.count = 0;
    for (size_t k = 0; k < turns->count; k++) {
        bonded_turn *homed = model_find_turn(world, turns->items[k].id);
        if (homed) // unless its sphere has gone
            *homed = turns->items[k];
    }
    return PRILL_OK;
}

prill_status send_bonds_home(engine *self, model *world, prill_error *error) {
    held_bonds *kept = &self->halo.bonds;
    if (!kept->local)
        return PRILL_OK;
    if (kept->are_on_device)
        TRY(download_bonds(self, local_of(self), error));
    bonded_turn_array turns = {0};
    const prill_status status = update_home(kept, &turns, world, error);
    free(turns.items);
    return status;
}
