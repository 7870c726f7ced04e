// Carrying letters between the devices of neighbouring ranks. The hosts sort them, and translate slots and ids.
#include "opencl/engine/ranks/ranks.h"

#include <string.h>

enum { HEAD_WORDS = sizeof(halo_head) / 4 };

static size_t routes_of(const halo_head *head, enum letter kind) {
    return goes_to_owner(kind) ? head->ghosts : head->exports;
}

// One read usually brings them all, since there are about as many as the last time.
prill_status write_letters(engine *self, enum letter kind, uint32_t number, prill_error *error) {
    halo *kept = &self->halo;
    const size_t each = words_of_letter(kind), routes = routes_of(&kept->head, kind);
    const size_t items =
        kind == PROPOSAL_LETTER || kind == NO_LETTER ? kept->routes.count + kept->head.excursion_room : routes;
    TRY(launch_over(self, STAGE_write_letters, LETTER_PHASE(kind, number, kept->counter), items, error));
    const size_t hoped = kept->last_lengths[kind] + kept->last_lengths[kind] / 4 + 16;
    const size_t first = HEAD_WORDS + each * (hoped < routes ? hoped : routes);
    TRY(buffer_read(&self->device, BUFFER(self, halo), kept->words.items, 4 * first, error));
    memcpy(&kept->head, kept->words.items, sizeof kept->head);
    kept->last_lengths[kind] = kept->head.written[kept->counter];
    kept->counter = !kept->counter;
    const size_t all = HEAD_WORDS + each * kept->last_lengths[kind];
    return buffer_read_at(&self->device, BUFFER(self, halo), 4 * first, kept->words.items + first,
                          all > first ? 4 * (all - first) : 0, error);
}

// There is a message for each peer that has routes in that direction, however few letters there are for it.
static void lay_out_messages(const halo *kept, size_t each, bool of_ghosts, bool are_empty, uint32_t *next,
                             rank_message *made) {
    for (size_t k = 0; k < kept->peers.count; k++) {
        const peer other = kept->peers.items[k];
        const size_t words = each * (of_ghosts ? other.ghosts : other.exports);
        made[k] = (rank_message){words ? other.rank : NONE, next, are_empty ? 0 : 4 * words};
        next += words;
    }
}

static size_t without_idle(rank_message *messages, size_t count) {
    size_t kept = 0;
    for (size_t k = 0; k < count; k++)
        if (messages[k].rank != NONE)
            messages[kept++] = messages[k];
    return kept;
}

void post_letters(engine *self, enum letter kind) {
    halo *kept = &self->halo;
    const size_t each = words_of_letter(kind), peers = kept->peers.count;
    lay_out_messages(kept, each, goes_to_owner(kind), true, kept->outgoing.items, kept->sent.items);
    lay_out_messages(kept, each, !goes_to_owner(kind), false, kept->incoming.items, kept->awaited.items);
    const uint32_t *letter = kept->words.items + HEAD_WORDS;
    for (size_t k = 0; k < kept->last_lengths[kind]; k++, letter += each) {
        const ghost_route way = kept->routes.items[letter[0]];
        rank_message *to = &kept->sent.items[way.peer];
        uint32_t *copy = memcpy((char *)to->data + to->bytes, letter, 4 * each);
        copy[0] = way.id;
        to->bytes += 4 * each;
    }
    kept->sent.count = without_idle(kept->sent.items, peers);
    kept->awaited.count = without_idle(kept->awaited.items, peers);
    ranks_of(self)->post(ranks_of(self), kept->sent.items, kept->sent.count, kept->awaited.items, kept->awaited.count);
}

// Their number comes just before the letters, so one write takes both.
prill_status read_letters(engine *self, enum letter kind, uint32_t number, prill_error *error) {
    halo *kept = &self->halo;
    const size_t each = words_of_letter(kind);
    ranks_of(self)->await(ranks_of(self));
    uint32_t *end = kept->words.items + 1;
    for (const rank_message *from = kept->awaited.items; from < kept->awaited.items + kept->awaited.count; from++)
        end = mempcpy(end, from->data, from->bytes);
    size_t count = 0;
    for (uint32_t *letter = kept->words.items + 1; letter < end; letter += each, count++) {
        const uint32_t id = letter[0];
        letter[0] = slot_with_id(kept, id);
        if (letter[0] == NONE)
            return FAIL(error, PRILL_SYSTEM_FAILURE, "rank %u has news of sphere %u, which it does not hold",
                        ranks_of(self)->rank, id);
        if (kind <= FOLLOWER_LETTER && letter[1] != NONE)
            letter[1] = slot_with_id(kept, letter[1]);
    }
    const size_t words = (size_t)(end - kept->words.items);
    if (!count)
        return PRILL_OK;
    kept->words.items[0] = (uint32_t)count;
    TRY(buffer_write_at(&self->device, BUFFER(self, halo), offsetof(halo_head, received), kept->words.items, 4 * words,
                        error));
    return launch_over(self, STAGE_read_letters, LETTER_PHASE(kind, number, 0), count, error);
}

prill_status swap_letters(engine *self, enum letter kind, uint32_t number, prill_error *error) {
    if (!self->halo.routes.count)
        return PRILL_OK;
    TRY(write_letters(self, kind, number, error));
    post_letters(self, kind);
    return read_letters(self, kind, number, error);
}

static prill_status launch_from(engine *self, stage which, uint32_t phase, size_t first, size_t items,
                                prill_error *error) {
    self->set.first_item = (uint32_t)first;
    settings_changed(self);
    const prill_status status = launch(self, which, phase, items, error);
    self->set.first_item = 0;
    settings_changed(self);
    return status;
}

// The border's launch has whole work-groups, or on a CPU a work-item for every core.
prill_status launch_and_swap(engine *self, stage which, uint32_t phase, enum letter kind, uint32_t number,
                             prill_error *error) {
    TRY(build_when_needed(self, which, error));
    const size_t grain = self->set.lanes > 1 ? self->device.info.compute_units : self->kernels[which].group_size;
    const size_t all = count_pieces(self->set.count, self->set.chunk);
    const size_t border = round_up(count_pieces(self->halo.border_slots, self->set.chunk), grain);
    if (!border || border >= all) {
        TRY(launch_stage(self, which, phase, error));
        return swap_letters(self, kind, number, error);
    }
    TRY(launch(self, which, phase, border, error));
    TRY(write_letters(self, kind, number, error));
    post_letters(self, kind);
    TRY(launch_from(self, which, phase, border, all - border, error));
    // On a CPU, a host that polled for the letters would take time from the interior.
    TRY_CL((self->device.is_cpu ? clFinish : clFlush)(self->device.queue), "working on the interior", error);
    return read_letters(self, kind, number, error);
}
