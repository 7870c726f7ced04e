// The impulse solver's steps: queueing them, seeing their blows through, and the settings for a part of one.
#include "model/division.h"
#include "opencl/engine/engine.h"

enum { PASSES_PER_READ = 16, RECENT_STEPS = 16 };

prill_status queue_impulse_step(engine *self, uint32_t step, double time, prill_error *error) {
    if (self->set.has_rules)
        TRY(write_neighbour_records(self, error));
    TRY(launch_rules(self, step, time, error));
    IMPULSE_START(QUEUE, self->set);
    const bool is_last = step + 1 == self->steps_wanted;
    IMPULSE_FINISH(QUEUE, self->set, self->set.measures_walls && (self->set.totals_walls || is_last));
    return PRILL_OK;
}

static prill_status run_blows(engine *self, prill_error *error) {
    if (is_small(self)) {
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
    }
    QUEUE(end_blows, 0);
    return PRILL_OK;
}

// Most steps have no blow, so a batch queues no passes, and the device halts where it needs them.
prill_status finish_halted_blow(engine *self, prill_error *error) {
    self->had_blow = self->last.halt == BLOWS_DUE;
    if (!self->had_blow)
        return PRILL_OK;
    TRY(reserve_blows(self, error));
    self->last.halt = RUNNING;
    TRY(buffer_write(&self->device, BUFFER(self, control), &self->last, sizeof self->last, error));
    TRY(run_blows(self, error));
    IMPULSE_FINISH(QUEUE, self->set, self->set.measures_walls);
    return read_control(self, error);
}

// An empty round costs three launches, and a missing one a whole step. So over twice as many are queued as recent steps
// have needed, and after a miss all of them are.
void choose_rounds(engine *self) {
    const uint32_t needed = self->last.halt == ROUNDS_OVERFLOW ? IMPACT_ROUNDS : self->last.most_rounds;
    self->recent.rounds = needed > self->recent.rounds ? needed : self->recent.rounds;
    self->recent.steps += self->last.steps_done;
    const uint32_t ample = 2 * self->recent.rounds + 1, wanted = ample < IMPACT_ROUNDS ? ample : IMPACT_ROUNDS;
    const bool is_review = self->recent.steps >= RECENT_STEPS;
    if (is_review)
        self->recent.rounds = self->recent.steps = 0;
    if (is_review ? wanted != self->set.rounds : wanted > self->set.rounds) {
        self->set.rounds = wanted;
        settings_changed(self);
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
