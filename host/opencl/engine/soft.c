// The force solver's steps, and the records and history that they keep between sorts.
#include "opencl/engine/engine.h"

// Of the listed pairs. If more than this touch, the quick test costs a CPU more than the law would for the rest. But
// it is also what passes over the pairs that are bonded.
#define DENSE_SHARE 0.6

prill_status queue_soft_walls(engine *self, uint32_t step, double time, prill_error *error) {
    TRY(launch_rules(self, step, time, error));
    if (step == 0)
        QUEUE_YIELDING(YIELD_POSE, 0);
    QUEUE_FOR_SHAPES(meet_shapes, step);
    QUEUE_YIELDING(YIELD_END, step);
    return PRILL_OK;
}

prill_status queue_soft_step(engine *self, uint32_t step, double time, prill_error *error) {
    TRY(queue_soft_walls(self, step, time, error));
    TRY(queue_bond_loads(self, step, error));
    if (!self->sums_apart)
        return launch_stage(self, STAGE_force_step, step, error);
    QUEUE(sum_forces, step);
    TRY(queue_clump_step(self, step, error));
    return launch_stage(self, STAGE_integrate_loads, step, error);
}

// No kernel ends a soft step, so the device leaves only the marks from which this follows.
void note_soft_halt(engine *self) {
    control *last = &self->last;
    last->parity ^= last->steps_done % 2;
    if (last->stops[0] || last->stops[1])
        last->halt = last->diverged_id ? DIVERGED : LISTS_STALE;
}

prill_status write_neighbour_records(engine *self, prill_error *error) {
    self->springs_are_packed = false;
    self->records_are_ready = self->set.is_soft;
    QUEUE(write_neighbour_records, 0);
    return launch_stage(self, STAGE_end_records, 0, error);
}

prill_status pack_springs(engine *self, prill_error *error) {
    if (!self->set.is_soft || self->springs_are_packed)
        return PRILL_OK;
    TRY(reset_control(self, 0, error));
    QUEUE(count_springs, self->records_are_ahead);
    self->records_are_ahead = false;
    size_t rows;
    TRY(allot_rows(self, CONTACT_ROWS, &rows, error));
    TRY(reserve_contacts(self, 0, rows, error));
    self->springs_are_packed = true;
    self->records_are_ready = false;
    return launch_stage(self, STAGE_pack_springs, 0, error);
}

prill_status unpack_springs(engine *self, size_t neighbour_rows, prill_error *error) {
    TRY(queue_clump_order(self, error));
    TRY(queue_bond_links(self, error));
    QUEUE(count_walls, 0);
    size_t wall_rows;
    TRY(allot_rows(self, WALL_ROWS, &wall_rows, error));
    self->set.clump_count = self->last.clumps;
    self->set.is_dense = !self->bonds.are_there && self->last.sampled_touching > DENSE_SHARE * self->last.sampled;
    settings_changed(self);
    TRY(reserve_springs(self, neighbour_rows, error));
    return launch_stage(self, STAGE_unpack_springs, 0, error);
}
