// A step of the impulse solver across ranks. It has the stages of IMPULSE_START and IMPULSE_FINISH, with letters
// between them. Ghosts search for nothing and have no contacts. Wherever a rank might stop, or skip a stage, all confer
// first.
#include "opencl/engine/ranks/ranks.h"

#define SWAP(kind, number) TRY(swap_letters(self, kind##_LETTER, (number), error))

// What any rank has found.
typedef struct news {
    double halt, proposals, contact_rows, has_blows;
} news;

// After letters have been written. `round` is the last that has searched.
static prill_status confer(engine *self, uint32_t round, news *all, prill_error *error) {
    const control *last = &self->last;
    TRY(read_control(self, error));
    uint32_t halt = last->halt ? last->halt : last->overflow;
    TRY(check_excursions(self, false, &halt, error));
    *all = (news){halt, round < IMPACT_ROUNDS ? last->listed[round + 1] : 0, last->rows[CONTACT_ROWS], last->has_blows};
    ranks_take_greatest(ranks_of(self), &all->halt, sizeof *all / sizeof all->halt);
    return PRILL_OK;
}

static prill_status set_control(engine *self, const uint32_t *member, uint32_t value, prill_error *error) {
    const size_t offset = (size_t)((const char *)member - (const char *)&self->last);
    return buffer_write_at(&self->device, BUFFER(self, control), offset, &value, sizeof value, error);
}

// A wall that yields counts the spheres that would strike it before any does.
static prill_status make_impacts(engine *self, uint32_t round, prill_error *error) {
    post_letters(self, PROPOSAL_LETTER);
    TRY(read_letters(self, PROPOSAL_LETTER, round, error));
    SWAP(CLAIM, round);
    TRY(share_yielding(self, error));
    QUEUE(collide_pairs, round);
    QUEUE_YIELDING(YIELD_ROUND, round);
    if (self->set.has_heavy) {
        QUEUE(serve_followers, round);
        SWAP(FOLLOWER, round);
    }
    return swap_letters(self, PATH_LETTER, round, error);
}

static prill_status take_rounds(engine *self, news *all, prill_error *error) {
    for (uint32_t round = 0;; round++) {
        QUEUE(link_strays, round);
        QUEUE_FOR_SHAPES(meet_shapes, round);
        if (round == 0 && self->set.lanes == 1)
            QUEUE(screen_paths, 0);
        QUEUE(search_impacts, round);
        TRY(write_letters(self, PROPOSAL_LETTER, round, error));
        TRY(confer(self, round, all, error));
        if (all->halt != RUNNING || all->proposals == 0)
            return PRILL_OK;
        TRY(make_impacts(self, round, error));
    }
}

// Stages ask whether there are any contacts at all, so a rank that has none is told of the others'.
static prill_status find_contacts(engine *self, news *all, prill_error *error) {
    SWAP(LATE_FLAG, 0);
    SWAP(FLAG, 0);
    QUEUE(count_contacts, 0);
    QUEUE(gather_contacts, 0);
    TRY(write_letters(self, BODY_LETTER, 0, error));
    TRY(confer(self, IMPACT_ROUNDS, all, error));
    if (all->halt != RUNNING)
        return PRILL_OK;
    QUEUE_YIELDING(YIELD_CONTACTS, 0);
    if (all->contact_rows == 0)
        return PRILL_OK;
    if (!self->last.rows[CONTACT_ROWS])
        TRY(set_control(self, &self->last.rows[CONTACT_ROWS], 1, error));
    post_letters(self, BODY_LETTER);
    return read_letters(self, BODY_LETTER, 0, error);
}

static prill_status take_pass(engine *self, uint32_t pass, bool *is_next_due, prill_error *error) {
    const uint32_t *asked = &self->last.due_passes[(pass + 1) % 2];
    QUEUE(pass_blows, pass);
    QUEUE_YIELDING(YIELD_PASS, pass);
    SWAP(STRICKEN, (pass + 1) % 2);
    TRY(read_control(self, error));
    *is_next_due = ranks_any(ranks_of(self), is_pass_due(*asked, pass + 1));
    return *is_next_due ? set_control(self, asked, pass + 1, error) : PRILL_OK;
}

static prill_status take_blows(engine *self, prill_error *error) {
    TRY(reserve_blows(self, error));
    QUEUE(begin_blows, 0);
    SWAP(STRICKEN, 0);
    bool is_due = true;
    for (uint32_t pass = 0; is_due && pass < self->set.most_passes; pass++)
        TRY(take_pass(self, pass, &is_due, error));
    QUEUE(end_blows, 0);
    QUEUE_YIELDING(YIELD_BLOW, 0);
    return swap_letters(self, BODY_LETTER, 0, error);
}

// Nothing reads a ghost's body after the last.
static prill_status take_substeps(engine *self, bool has_contacts, prill_error *error) {
    const settings *set = &self->set;
    for (uint32_t turn = 0; turn < set->substeps; turn++) {
        const bool is_light = set->lanes == 1 && !substep_measures(set, self->steps_wanted == 1, turn);
        const stage which = is_light ? STAGE_settle_contacts : STAGE_settle_and_measure;
        if (has_contacts && turn + 1 < set->substeps)
            TRY(launch_and_swap(self, which, turn, BODY_LETTER, (turn + 1) % 2, error));
        else if (has_contacts)
            TRY(launch_stage(self, which, turn, error));
        QUEUE_YIELDING(YIELD_SUBSTEP, turn);
    }
    return PRILL_OK;
}

static prill_status audit(engine *self, news *all, prill_error *error) {
    QUEUE(finish_paths, 0);
    SWAP(RECAST_PATH, AUDIT_ROUND - 1); // its strays count in the round after
    QUEUE(link_strays, AUDIT_ROUND);
    QUEUE_FOR_SHAPES(meet_shapes, AUDIT_ROUND);
    QUEUE(audit_overlaps, 0);
    TRY(write_letters(self, NO_LETTER, AUDIT_ROUND, error));
    return confer(self, AUDIT_ROUND, all, error);
}

static prill_status take_step(engine *self, double time, news *all, prill_error *error) {
    TRY(queue_pulls(self, 0, time, error));
    if (self->has_pair_rules || self->drags) // a ghost lacks the partners for one, and the history for the other
        SWAP(PULL, 0);
    QUEUE(begin_paths, 0);
    QUEUE_YIELDING(YIELD_POSE, 0);
    TRY(take_rounds(self, all, error));
    if (all->halt == RUNNING)
        TRY(find_contacts(self, all, error));
    if (all->halt != RUNNING)
        return PRILL_OK;
    if (all->has_blows != 0)
        TRY(take_blows(self, error));
    TRY(take_substeps(self, all->contact_rows != 0, error));
    TRY(audit(self, all, error));
    if (all->halt != RUNNING)
        return PRILL_OK;
    TRY(share_audit(self, error));
    QUEUE(end_step, 0);
    QUEUE(advance_spheres, ADVANCE_PHASE(0, false));
    TRY(end_machines(self, 0, error));
    return swap_letters(self, STATE_LETTER, 0, error);
}

prill_status take_rigid_step_with_ranks(engine *self, const model *world, prill_error *error) {
    news all;
    follow_cell(self, 0);
    TRY(take_step(self, half_step_time(world, self->part, 0), &all, error));
    TRY(read_control(self, error));
    if (all.halt != RUNNING)
        self->last.halt = (uint32_t)all.halt;
    share_halts(self);
    self->halo.ghosts_lack_history |= self->last.steps_done > 0;
    return PRILL_OK;
}
