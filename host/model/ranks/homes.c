#include "model/ranks/homes.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

void model_recount(model *world) {
    world->elsewhere = ranks_total(world->ranks, world->spheres.count) - world->spheres.count;
}

prill_status refuse_if_distributed(const model *world, const char *what, prill_error *error) {
    if (world->ranks)
        return FAIL(error, PRILL_BAD_INPUT, "%s are not built for several ranks; use one rank, or plain prill", what);
    return PRILL_OK;
}

typedef struct homing {
    const communicator *ranks;
    size_t id_offset;
} homing;

static size_t address_home(void *context, const void *row, uint32_t *addressees) {
    const homing *self = context;
    uint32_t id;
    memcpy(&id, (const char *)row + self->id_offset, sizeof id);
    *addressees = home_rank(self->ranks, id);
    return 1;
}

prill_status send_home(communicator *ranks, row_array rows, size_t id_offset, prill_error *error) {
    homing context = {ranks, id_offset};
    return ranks ? ranks_send_rows(ranks, first_row(rows), *rows.count, address_home, &context, rows, error) : PRILL_OK;
}

int compare_first_words(const void *a, const void *b) {
    return compare_words(*(const uint32_t *)a, *(const uint32_t *)b);
}

void sort_by_first_word(row_array rows) {
    if (*rows.count)
        qsort(first_row(rows), *rows.count, rows.item_bytes, compare_first_words);
}

homed_rows rows_beside_spheres(const model *world, const void *rows, size_t item_bytes) {
    homed_rows made = HOMED_ROWS(world->spheres, id);
    made.rows = rows;
    made.item_bytes = item_bytes;
    return made;
}

// A turn is one run of ids for each rank. Within it, the order of the ranks is that of the ids.
typedef struct turn_offer {
    uint64_t turn, count;
} turn_offer;

#define NO_TURN UINT64_MAX

static uint64_t turn_of(const communicator *ranks, homed_rows own, size_t row) {
    return row < own.count ? *(const uint32_t *)((const char *)own.ids + row * own.id_stride) / HOME_RUN / ranks->size
                           : NO_TURN;
}

static turn_offer offer_from(const communicator *ranks, homed_rows own, size_t first) {
    turn_offer made = {turn_of(ranks, own, first), 0};
    while (made.turn != NO_TURN && turn_of(ranks, own, first + made.count) == made.turn)
        made.count++;
    return made;
}

typedef struct stream {
    ARRAY(char) bytes;
    ARRAY(rank_message) awaited;
} stream;

static prill_status expect_turn(stream *self, const communicator *ranks, const turn_offer *offers, uint64_t turn,
                                size_t item_bytes, prill_error *error) {
    self->bytes.count = self->awaited.count = 0;
    for (uint32_t rank = 0; rank < ranks->size; rank++)
        self->bytes.count += offers[rank].turn == turn ? offers[rank].count * item_bytes : 0;
    TRY(ARRAY_RESERVE(self->bytes, self->bytes.count, error));
    char *next = self->bytes.items;
    for (uint32_t rank = 0; rank < ranks->size; rank++) {
        if (offers[rank].turn != turn)
            continue;
        TRY(ARRAY_PUSH(self->awaited, ((rank_message){rank, next, offers[rank].count * item_bytes}), error));
        next += offers[rank].count * item_bytes;
    }
    return PRILL_OK;
}

static prill_status take_turns(stream *self, communicator *ranks, homed_rows own, row_taker *take, void *context,
                               prill_error *error) {
    for (size_t first = 0;;) {
        const turn_offer offer = offer_from(ranks, own, first), *offers = ranks->gather(ranks, &offer, sizeof offer);
        uint64_t turn = NO_TURN;
        for (uint32_t rank = 0; rank < ranks->size; rank++)
            turn = offers[rank].turn < turn ? offers[rank].turn : turn;
        if (turn == NO_TURN)
            return PRILL_OK;
        if (is_leader(ranks))
            TRY(expect_turn(self, ranks, offers, turn, own.item_bytes, error));
        const bool sends = offer.turn == turn;
        const rank_message sent = {0, sends ? (char *)own.rows + first * own.item_bytes : NULL,
                                   offer.count * own.item_bytes};
        ranks->post(ranks, &sent, sends, self->awaited.items, self->awaited.count);
        ranks->await(ranks);
        first += sends ? offer.count : 0;
        if (is_leader(ranks))
            TRY(take(context, self->bytes.items, self->bytes.count / own.item_bytes, error));
    }
}

prill_status stream_to_leader(communicator *ranks, homed_rows own, row_taker *take, void *context, prill_error *error) {
    stream self = {0};
    const prill_status status = take_turns(&self, ranks, own, take, context, error);
    free(self.bytes.items);
    free(self.awaited.items);
    return status;
}
