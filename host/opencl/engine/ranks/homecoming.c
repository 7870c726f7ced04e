// Reading spheres from the devices that step them, into the models of their homes.
#include "model/ranks/homes.h"
#include "opencl/engine/image.h"
#include "opencl/engine/ranks/ranks.h"

#include <stdlib.h>

// The image has each sphere's columns side by side, at its place in the model.
typedef struct homecoming {
    engine *self;
    model *world;
    image copy;
    word_array history;
    size_t count;
    table_row row;       // if only one is read
    place_array *places; // of the spheres that it is read for; may be null
} homecoming;

static homecoming begin_homecoming(engine *self, model *world) {
    homecoming made = {self, world, .copy = image_for(self)};
    made.copy.slice = 1;
    made.copy.history_stride = HISTORY_COLUMNS(self->set);
    made.copy.slots = world->spheres.count;
    return made;
}

static size_t address_home(void *context, const void *entry, uint32_t *ranks) {
    *ranks = home_rank(((const homecoming *)context)->world->ranks, ((const border_entry *)entry)->id);
    return 1;
}

static prill_status find_place(const homecoming *work, const uint32_t *parcel, size_t *place, prill_error *error) {
    const prill_sphere *sphere = model_find_sphere(work->world, parcel[ID]);
    if (!sphere)
        return FAIL(error, PRILL_SYSTEM_FAILURE, "a device has a sphere that the world has not");
    *place = (size_t)(sphere - work->world->spheres.items);
    return PRILL_OK;
}

static prill_status take_whole(void *context, const border_array *sent, word_array *parcels, prill_error *error) {
    (void)sent;
    homecoming *work = context;
    const size_t width = work->copy.optional_width;
    for (size_t at = 0, place; at < parcels->count; at += words_of_parcel(work->self, parcels->items + at)) {
        uint32_t *parcel = parcels->items + at;
        const size_t history = parcel[HISTORY_COUNT] * work->copy.history_stride;
        TRY(find_place(work, parcel, &place, error));
        TRY(ARRAY_RESERVE(work->history, work->history.count + history + 1, error));
        parcel[HISTORY_ROW] = (uint32_t)work->history.count;
        memcpy(home_of(&work->copy, place), parcel, 4 * COLUMNS);
        memcpy(work->copy.optional + place * width, parcel + COLUMNS, 4 * width);
        memcpy(work->history.items + work->history.count, parcel + COLUMNS + width, 4 * history);
        work->history.count += history;
        work->count++;
    }
    return PRILL_OK;
}

static prill_status download(homecoming *work, prill_error *error) {
    engine *self = work->self;
    TRY(allocate_image(self, &work->copy, work->copy.slots, error));
    TRY(list_own(self, 1, error));
    TRY(ship_parcels(self, &self->halo.border, (shipment){address_home, take_whole, work, true}, error));
    work->copy.history = (cell *)work->history.items;
    return read_image(self, &work->copy, work->count, work->world, error);
}

prill_status download_from_ranks(engine *self, model *world, prill_error *error) {
    TRY(self->base.state->collect_leavers(&self->base, world, true, error));
    homecoming work = begin_homecoming(self, world);
    const prill_status status = download(&work, error);
    work.copy.history = (cell *)work.history.items;
    release_image(&work.copy);
    return status;
}

static prill_status take_row(void *context, const border_array *sent, word_array *parcels, prill_error *error) {
    (void)sent;
    homecoming *work = context;
    for (size_t at = 0, place; at < parcels->count; at += words_of_parcel(work->self, parcels->items + at)) {
        TRY(find_place(work, parcels->items + at, &place, error));
        work->copy.state = (cell *)parcels->items + at;
        work->copy.optional = work->copy.state + COLUMNS;
        get_row(&work->copy, 0, work->row, work->world, place);
        if (work->places)
            TRY(ARRAY_PUSH(*work->places, (uint32_t)place, error));
    }
    return PRILL_OK;
}

prill_status read_from_ranks(engine *self, model *world, table_row row, const border_array *entries,
                             place_array *places, prill_error *error) {
    homecoming work = begin_homecoming(self, world);
    work.row = row;
    work.places = places;
    return ship_parcels(self, entries, (shipment){address_home, take_row, &work, false}, error);
}
