// Queueing steps in batches, going on after the device has halted one, and taking a step in parts.
#include "model/cell.h"
#include "model/division.h"
#include "model/firmness.h"
#include "model/walls/machines.h"
#include "opencl/engine/measure.h"
#include "opencl/engine/ranks/ranks.h"

bool steps_alone(const engine *self) {
    return is_small(self) && !self->set.has_pulls && !self->set.is_wet && !self->set.shape_count && !self->sums_apart &&
           !self->set.deforms;
}

static prill_status queue_steps(engine *self, const model *world, uint32_t steps, prill_error *error) {
    const bool is_soft = self->set.is_soft;
    follow_cell(self, 0);
    if (is_soft && !self->records_are_ready)
        TRY(write_neighbour_records(self, error));
    if (self->set.is_alone != steps_alone(self)) {
        self->set.is_alone = steps_alone(self);
        settings_changed(self);
    }
    if (steps_alone(self) && !is_soft)
        TRY(reserve_blows(self, error));
    if (steps_alone(self))
        return launch(self, is_soft ? STAGE_force_step : STAGE_impulse_steps_alone, steps, 1, error);
    for (uint32_t s = 0; s < steps; s++) {
        const double time = half_step_time(world, self->part, s);
        follow_cell(self, s);
        TRY(is_soft ? queue_soft_step(self, s, time, error) : queue_impulse_step(self, s, steps, time, error));
    }
    return PRILL_OK;
}

// Some drivers finish compiling a kernel, and allocate its buffers, at its first launch. That belongs to the set-up.
prill_status warm_up(engine *self, const model *world, prill_error *error) {
    const control halted = {.halt = LISTS_STALE};
    self->set.substeps = 2;
    self->set.parts = 1;
    self->set.measures_walls = false;
    queue_all_stages(self);
    TRY(buffer_write(&self->device, BUFFER(self, control), &halted, sizeof halted, error));
    for (stage which = 0; which <= (orders_lists(self) ? STAGE_order_neighbours : STAGE_move_lists); which++)
        TRY(launch_stage(self, which, 0, error));
    for (stage which = STAGE_count_walls; self->set.is_soft && which <= STAGE_pack_springs; which++)
        TRY(launch_stage(self, which, 0, error));
    QUEUE_FOR_SHAPES(mark_near_walls, 0);
    self->records_are_ready = false;
    TRY(ranks_of(self) ? PRILL_OK : queue_steps(self, world, 1, error));
    self->records_are_ready = false;
    self->springs_are_packed = true;
    TRY(read_control(self, error));
    self->base.device_bytes = self->device.peak_bytes;
    return PRILL_OK;
}

// Makes room for what halted the device, so that it can go on.
prill_status recover(engine *self, uint32_t halt, prill_error *error) {
    if (halt == LISTS_STALE || halt == STRAYS_OVERFLOW)
        renew_lists(self, halt);
    if (halt == HALO_OUTRUN) {
        adjust_margin(self, true);
        self->lists_are_stale = true;
    }
    if (halt == LISTS_OVERFLOW) {
        self->lists_are_stale = true;
        TRY(reserve_neighbours(self, self->last.rows[NEIGHBOUR_ROWS], error));
    }
    if (halt == LINKS_OVERFLOW)
        TRY(reserve_links(self, 2 * (size_t)self->last.links, error));
    if (halt == FACETS_OVERFLOW)
        TRY(reserve_facets(self, 2 * (size_t)self->last.facets, error));
    if (halt == CONTACTS_OVERFLOW)
        TRY(reserve_contacts(self, self->parity, self->last.rows[CONTACT_ROWS], error));
    return PRILL_OK;
}

static uint64_t total_of(const control *last, enum tally kind) {
    uint64_t total = 0;
    for (int stripe = 0; stripe < SUM_STRIPES; stripe++)
        total += (uint64_t)last->sums[stripe][kind][1] << 32 | last->sums[stripe][kind][0];
    return total;
}

static void note_audits(engine *self, model *world) {
    const control *last = &self->last;
    const double unit = unit_of(self, 1, 2, -2);
    const float_bits worst = {.bits = self->set.is_soft ? last->end_overlap : last->worst_overlap};
    world->audit.worst_overlap = greatest(world->audit.worst_overlap, worst.value);
    if (self->set.is_soft)
        return;
    world->audit.is_gaining = last->is_gaining;
    world->audit.last_overlap = last->last_overlap;
    world->audit.energy_scale = last->energy_scale * unit;
    for (uint32_t s = 0; s < last->steps_done; s++)
        world->audit.energy_made += last->energy_made[s] * unit;
}

static void note_shares(engine *self, bool has_leavers) {
    balance *shares = &self->base.shares;
    self->halo.own -= self->last.removed;
    if (self->last.steps_done) {
        self->halo.outruns.count = 0;
        shares->worst = greatest(shares->worst, shares->is_counted ? shares->imbalance : 1);
    }
    if (has_leavers) {
        take_census(self);
        self->lists_are_stale |= is_unbalanced(self);
    }
}

// Of all but the count of steps, which parts do not add to.
static void note_progress(engine *self, model *world) {
    const control *last = &self->last;
    note_audits(self, world);
    world->collisions += total_of(last, COLLISIONS);
    uint64_t counts[] = {self->set.is_soft ? total_of(last, PAIR_TESTS) * last->steps_done : 0, last->crossings,
                         last->removed};
    ranks_add(ranks_of(self), counts, COUNT_OF(counts));
    world->pair_tests += self->set.is_soft ? counts[0] : total_of(last, PAIR_TESTS); // the audit has joined those
    if (self->set.is_soft && last->steps_done)
        self->mean_neighbours = ratio((double)total_of(last, PAIR_TESTS), self->set.count);
    world->crossings += counts[1];
    world->removed += counts[2];
    self->present -= last->removed;
    self->uncollected += last->removed;
    if (ranks_of(self))
        note_shares(self, counts[2] > 0);
    self->records_are_ahead |= last->steps_done > 0;
    self->parity = last->parity;
    const double total = STRAIN_UNIT * (double)total_of(last, STRAIN_TOTAL);
    self->base.last_strain =
        (strain){ratio(total, (double)total_of(last, STRAIN_COUNT)), STRAIN_UNIT * (double)last->greatest_strain,
                 sway_time(last->stored_energy, last->sway_weight) * self->unit.time};
}

// Steps queued past the lists' end are wasted launches, so a batch stops about where the last lists ran out. An impulse
// step has so many launches that wasting one costs more than a read.
static uint32_t batch_length(const engine *self, uint32_t steps) {
    const uint32_t age = self->list_age, life = self->list_life + self->set.is_soft;
    const bool may_end_soon = !self->set.is_soft && self->last.most_strays;
    const uint32_t expected = age < life ? life - age : may_end_soon ? age / 3 + 1 : age + !self->set.is_soft;
    const uint32_t wanted = steps_alone(self) || plans_rebuilds(self) || steps < expected ? steps : expected;
    const uint32_t most = self->set.is_soft                  ? prediction_steps_left(self)
                          : self->had_blow || ranks_of(self) ? 1
                                                             : MOST_RIGID_STEPS;
    return wanted < most ? wanted : most;
}

static prill_status take_steps(engine *self, const model *world, uint32_t steps, prill_error *error) {
    if (ranks_of(self))
        return self->set.is_soft ? take_soft_steps_with_ranks(self, world, steps, error)
                                 : take_rigid_step_with_ranks(self, world, error);
    TRY(queue_steps(self, world, steps, error));
    return read_control(self, error);
}

// Queues `batch` of the `steps` that are wanted, and reads how far the device got.
static prill_status run_batch(engine *self, model *world, uint32_t batch, uint32_t steps, prill_error *error) {
    self->audit = world->audit;
    TRY(upload_poses(self, &batch, error));
    TRY(reset_control(self, steps, error));
    TRY(take_steps(self, world, batch, error));
    if (self->set.is_soft)
        note_soft_halt(self);
    follow_plan(self, batch);
    TRY(finish_halted_blow(self, error));
    if (!self->set.is_soft && !ranks_of(self))
        choose_stages(self);
    note_progress(self, world);
    return self->last.halt == DIVERGED ? PRILL_OK : download_yielding(self, world, error);
}

// Takes some of the steps whole. One that fails its audit is left to be taken in halves.
static prill_status take_whole_steps(engine *self, model *world, uint32_t steps, prill_error *error) {
    TRY(refresh_neighbours(self, error));
    const uint64_t present = spheres_present(self);
    TRY(run_batch(self, world, batch_length(self, steps), steps, error));
    world->steps += self->last.steps_done;
    world->sphere_steps += self->last.steps_done * present;
    world->audit.halvings = self->last.halt == FAILED_AUDIT;
    if (self->last.halt == DIVERGED)
        return diverged(world, self->last.diverged_id, error);
    return recover(self, prediction_steps_left(self) ? self->last.halt : LISTS_STALE, error);
}

typedef struct division {
    engine *self;
    model *world;
} division;

// Lists are built for whole steps, since they outlast the parts.
static prill_status take_part(void *context, step_part part, bool last_try, double *severity, prill_error *error) {
    engine *self = ((division *)context)->self;
    model *world = ((division *)context)->world;
    self->part = part;
    do {
        TRY(refresh_neighbours(self, error));
        choose_part(self, world, part, last_try);
        TRY(restore_wall_loads(self, error));
        const prill_status status = run_batch(self, world, 1, 1, error);
        choose_part(self, world, WHOLE_STEP_PART, false);
        TRY(status);
        if (self->last.halt == DIVERGED)
            return world->steps++, diverged(world, self->last.diverged_id, error);
        TRY(recover(self, self->last.halt, error));
    } while (!self->last.steps_done && self->last.halt != FAILED_AUDIT);
    *severity = self->last.severity;
    return self->last.steps_done ? hold_wall_loads(self, error) : PRILL_OK;
}

static prill_status take_divided_step(engine *self, model *world, prill_error *error) {
    division context = {self, world};
    world->sphere_steps += ranks_total(ranks_of(self), ranks_of(self) ? self->halo.own : self->present);
    TRY(take_in_parts(world, take_part, &context, error));
    self->part = WHOLE_STEP_PART;
    world->steps++;
    return PRILL_OK;
}

prill_status step_on_device(backend *base, model *world, uint32_t steps, bool measure_walls, prill_error *error) {
    engine *self = (engine *)base;
    self->set.relaxation_time = (float)relaxation_time(world->stiffness);
    self->set.firmness = (float)world->stiffness.now;
    self->set.totals_walls = model_totals_walls(world);
    self->set.measures_walls = measure_walls || self->set.totals_walls;
    TRY(begin_crossings(self, world, error));
    choose_part(self, world, WHOLE_STEP_PART, false);
    const uint64_t end = world->steps + steps;
    for (bool are_loads_read = true; world->steps < end;) {
        retire_marks(self);
        TRY(zero_wall_loads(self, are_loads_read, error));
        const bool is_divided = !self->set.is_soft && world->audit.halvings > 0;
        TRY(is_divided ? take_divided_step(self, world, error)
                       : take_whole_steps(self, world, (uint32_t)(end - world->steps), error));
        are_loads_read = is_divided || world->steps == end;
        if (are_loads_read)
            TRY(read_wall_loads(self, world, error));
    }
    model_follow_cell(world);
    follow_cell(self, 0);
    self->records_are_ahead = false; // the last step has written the state
    base->device_bytes = self->device.peak_bytes;
    return collect_crossings(self, world, error);
}
