// The force solver's steps across ranks. Ghosts are stepped with the rest, and their records are then replaced by their
// owners'. No rank takes a step until all know that the lists still hold.
#include "opencl/engine/ranks/ranks.h"

static prill_status may_go_on(engine *self, bool *may, prill_error *error) {
    const control *last = &self->last;
    TRY(read_control(self, error));
    *may = !ranks_any(ranks_of(self), last->halt || last->stops[0] || last->stops[1]);
    return PRILL_OK;
}

static prill_status take_step(engine *self, uint32_t step, double time, prill_error *error) {
    TRY(queue_soft_walls(self, step, time, error));
    TRY(queue_bond_loads(self, step, error));
    TRY(launch_and_swap(self, STAGE_force_step, step, RECORD_LETTER, self->parity ^ (step + 1) % 2, error));
    return self->bonds.are_there ? swap_letters(self, TURN_LETTER, 0, error) : PRILL_OK;
}

prill_status take_soft_steps_with_ranks(engine *self, const model *world, uint32_t steps, prill_error *error) {
    follow_cell(self, 0);
    if (!self->records_are_ready)
        TRY(write_neighbour_records(self, error));
    bool may;
    TRY(may_go_on(self, &may, error));
    for (uint32_t step = 0; may && step < steps; step++) {
        follow_cell(self, step);
        TRY(take_step(self, step, half_step_time(world, self->part, step), error));
        TRY(may_go_on(self, &may, error));
    }
    share_halts(self);
    return self->last.steps_done == self->steps_wanted ? swap_letters(self, STATE_LETTER, 0, error) : PRILL_OK;
}
