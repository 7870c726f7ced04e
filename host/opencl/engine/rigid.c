// The impulse solver's steps: queueing them, seeing their blows through, and the settings for a part of one.
#include "model/division.h"
#include "opencl/engine/engine.h"

#include <string.h>

enum { PASSES_PER_READ = 16, RECENT_STEPS = 16 };

_Static_assert((int)MOST_IN_GROUP == (int)FEW, "the self-test must know which kernels a world takes");

static const struct demands ALL_DEMANDS = {IMPACT_ROUNDS, FEW, FEW};

// A step's end writes the next one's paths, unless pulls, a rebuild or a new cell must come between.
static bool follows_at_once(const engine *self, uint32_t step) {
    return step > 0 && !self->set.has_pulls && !self->set.deforms && !is_rebuild_planned(self, step);
}

prill_status end_machines(engine *self, uint32_t step, prill_error *error) {
    QUEUE_YIELDING(YIELD_END, step);
    if (self->set.has_patches)
        QUEUE_FOR_SHAPES(load_patches_of_facets, step);
    return PRILL_OK;
}

prill_status queue_pulls(engine *self, uint32_t step, double time, prill_error *error) {
    if (self->has_pair_rules)
        TRY(write_neighbour_records(self, error));
    TRY(launch_rules(self, step, time, error));
    if (self->drags)
        QUEUE(hold_drag, self->rules.count > 0);
    return PRILL_OK;
}

prill_status queue_impulse_step(engine *self, uint32_t step, uint32_t batch, double time, prill_error *error) {
    if (is_rebuild_planned(self, step))
        TRY(queue_rebuild(self, error));
    TRY(queue_pulls(self, step, time, error));
    if (!follows_at_once(self, step))
        QUEUE(begin_paths, 0);
    QUEUE_YIELDING(YIELD_POSE, step);
    IMPULSE_START(QUEUE, self->set);
    IMPULSE_FINISH(QUEUE, self->set, false, step + 1 == self->steps_wanted,
                   ADVANCE_PHASE(step, step + 1 < batch && follows_at_once(self, step + 1)));
    return end_machines(self, step, error);
}

static prill_status run_blows(engine *self, prill_error *error) {
    if (is_small(self) && !self->set.yielding_count) {
        QUEUE(blow_alone, 1);
        return PRILL_OK;
    }
    QUEUE(begin_blows, 0);
    for (uint32_t pass = 0; pass < self->set.most_passes; pass++) {
        if (pass && pass % PASSES_PER_READ == 0) {
            TRY(read_control(self, error));
            if (!is_pass_due(self->last.due_passes[pass % 2], pass))
                break;
        }
        QUEUE(pass_blows, pass);
        QUEUE_YIELDING(YIELD_PASS, pass);
    }
    QUEUE(end_blows, 0);
    QUEUE_YIELDING(YIELD_BLOW, 0);
    return PRILL_OK;
}

// Most steps have no blow, so a batch queues no passes, and the device halts where it needs them.
prill_status finish_halted_blow(engine *self, prill_error *error) {
    self->had_blow = self->last.halt == BLOWS_DUE;
    if (!self->had_blow)
        return PRILL_OK;
    TRY(reserve_blows(self, error));
    follow_cell(self, self->last.steps_done);
    self->last.halt = RUNNING;
    TRY(buffer_write(&self->device, BUFFER(self, control), &self->last, sizeof self->last, error));
    TRY(run_blows(self, error));
    const uint32_t step = self->last.steps_done;
    IMPULSE_FINISH(QUEUE, self->set, true, step + 1 == self->steps_wanted, ADVANCE_PHASE(step, false));
    TRY(end_machines(self, step, error));
    TRY(read_control(self, error));
    self->list_age += self->last.steps_done - step;
    return PRILL_OK;
}

static uint32_t larger(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

static struct demands greater_demands(struct demands a, struct demands b) {
    return (struct demands){larger(a.rounds, b.rounds), larger(a.flagged, b.flagged), larger(a.suspects, b.suspects)};
}

// An idle stage costs a launch, and a missing one a whole step, so these err on the side of queueing.
static void queue_stages_for(engine *self, struct demands most) {
    settings *set = &self->set;
    const uint32_t ample = (set->takes_few ? 1 : 2) * most.rounds + 1;
    set->rounds = ample < IMPACT_ROUNDS ? ample : IMPACT_ROUNDS;
    set->omits_contacts = set->takes_few && most.flagged < FEW / 2;
    set->omits_audit = set->takes_few && most.suspects < FEW / 4;
    if (memcmp(&most, &self->allowed_for, sizeof most) != 0)
        settings_changed(self);
    self->allowed_for = most;
}

void queue_all_stages(engine *self) {
    self->set.takes_few = self->set.lanes == 1 && !self->set.is_soft && !self->set.shape_count && !ranks_of(self);
    settings_changed(self);
    queue_stages_for(self, ALL_DEMANDS);
}

// Stages are added as soon as a step comes near to needing them, and dropped when recent steps have not.
void choose_stages(engine *self) {
    const control *last = &self->last;
    const struct demands met = {last->most_rounds, last->most_flagged, last->most_suspects};
    self->recent = greater_demands(self->recent, last->halt == STAGES_OMITTED ? ALL_DEMANDS : met);
    self->recent_steps += last->steps_done;
    const bool is_review = self->recent_steps >= RECENT_STEPS;
    queue_stages_for(self, is_review ? self->recent : greater_demands(self->recent, self->allowed_for));
    if (is_review) {
        self->recent = (struct demands){0};
        self->recent_steps = 0;
    }
}

void choose_part(engine *self, const model *world, step_part part, bool last_try) {
    self->set.dt = (float)(part_length(world, part) / self->unit.time);
    self->set.most_passes = passes_for_blows(world, part);
    self->set.parts = part.count;
    self->set.is_last_try = last_try;
    self->set.substeps = substeps_in_part(world, part);
    settings_changed(self);
}
