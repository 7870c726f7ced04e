// Moving the walls that yield, and summing the impulse solver's loads on patches. One work-item moves all the walls,
// with the same numbers in every lane.
#include "core/entry.h"
#include "impulse/contacts.h"
#include "physics/yield.h"
#include "walls/patches.h"
#include "walls/poses.h"

FORMULA void load_reals(real *to, global const float *from, uint count) {
    for (uint k = 0; k < count; k++)
        to[k] = from[k];
}

FORMULA void store_reals(global float *to, const real *from, uint count) {
    for (uint k = 0; k < count; k++)
        to[k] = ((const float *)from)[k * LANES];
}

#define LOAD(value, from) load_reals((real *)&(value), from, REALS_OF(value))
#define STORE(to, value) store_reals(to, (const real *)&(value), REALS_OF(value))

// A wall, while it is being moved.
typedef struct {
    global yielding_wall *kept;
    wall_drive drive;
    yield_state state;
    wall_step step;

    // What the last stage has given it.
    screw taken;
    real weight, time;
} held_wall;

FORMULA void take_wall(global yielding_wall *kept, held_wall *own) {
    own->kept = kept;
    LOAD(own->drive, kept->drive);
    LOAD(own->state, kept->state);
    LOAD(own->step, kept->step);
    float sums[LOAD_COMPONENTS];
    for (uint part = 0; part < LOAD_COMPONENTS; part++)
        sums[part] = take_exactly(kept->bins[part * LOAD_BINS]);
    own->taken = (screw){SPREAD(sums + LOAD_IMPULSE), SPREAD(sums + LOAD_TURNING)};
    own->weight = sums[LOAD_COMPONENTS - 2];
    own->time = ratio(sums[LOAD_COMPONENTS - 1], own->weight);
    kept->proposals = 0;
}

FORMULA void put_wall(const held_wall *own) {
    STORE(own->kept->state, own->state);
    STORE(own->kept->step, own->step);
    for (uint record = 0; record < ANSWER_RECORDS; record++)
        for (uint k = 0; k < (record == ANSWER_SHARES ? 1 : 3); k++)
            own->kept->answer[record][k] = own->kept->step[3 * record + k];
}

FORMULA global wall_pose *pose_in_step(const world *w, const held_wall *own, uint step) {
    return w->poses + step * w->set.shape_count + own->kept->shape;
}

// The host has given the pose in which the wall was placed. A window that follows the wall stays with its pivot, and
// one that is cut to the domain with that.
FORMULA void move_pose(global wall_pose *posed, yield_state state, screw velocity, real3 acceleration) {
    const pose placed = frame_of(posed), frame = yielded_pose(placed, state.now.turn, velocity, acceleration);
    const real3 swing = subtract3(frame.lever, placed.lever), cut = SPREAD(posed->window_cut_size);
    real3 origin = SPREAD(posed->origin), remainder = add3(SPREAD(posed->remainder), state.remainder.shift);
    accumulate3(&origin, &remainder, state.now.shift);
    accumulate3(&origin, &remainder, swing);
    const real3 fixed_part =
        make3(cut.x < NEVER ? state.now.shift.x : REAL(0.0), cut.y < NEVER ? state.now.shift.y : REAL(0.0),
              cut.z < NEVER ? state.now.shift.z : REAL(0.0));
    const real3 middle = subtract3(SPREAD(posed->window_middle), add3(swing, fixed_part));
    STORE(posed->origin, origin);
    STORE(posed->remainder, remainder);
    STORE(posed->window_middle, middle);
    STORE(posed->x, frame.x);
    STORE(posed->y, frame.y);
    STORE(posed->z, frame.z);
    STORE(posed->lever, frame.lever);
    STORE(posed->velocity, frame.velocity);
    STORE(posed->spin, frame.spin);
    STORE(posed->acceleration, frame.acceleration);
}

// The force solver meets the walls in the middle of a step, and the impulse solver follows them from its start.
FORMULA void pose_wall(const world *w, held_wall *own, uint step) {
    const real dt = w->set.dt;
    own->step = w->set.is_soft ? free_step(own->drive, own->state, dt)
                               : begin_wall_step(own->drive, own->state, dt, (real)(w->set.whole_dt));
    move_pose(pose_in_step(w, own, step), w->set.is_soft ? drifted(own->state, 0.5f * dt) : own->state,
              plus_screw(velocity_of_wall(own->state), own->step.posed, REAL(1.0)), zero3());
}

// Whether it may go, in the next step, beyond what the spheres were marked for.
FORMULA bool outruns_marks(const world *w, const held_wall *own) {
    global const yielding_wall *kept = own->kept;
    const yield_motion now = own->state.now;
    const real3 axial = subtract3(now.turn.axial, SPREAD(kept->marked_turn));
    const real dip = now.turn.dip - kept->marked_turn[3], ahead = 2.0f * w->set.whole_dt;
    const real drift = length3(subtract3(now.shift, SPREAD(kept->marked_shift))) + ahead * length3(now.velocity);
    const real sway = 2.0f * sqrt(dot3(axial, axial) + dip * dip) + ahead * length3(now.spin);
    return any_lane(!((drift <= MARKS_USED * kept->drift) & (sway <= MARKS_USED * kept->sway)));
}

// A wall that is not there stays as it is.
FORMULA void end_wall_step(const world *w, held_wall *own, uint step) {
    if (pose_in_step(w, own, step)->is_there)
        own->state = w->set.is_soft ? after_soft_step(own->drive, own->state, own->step, own->taken, own->weight,
                                                      (real)(w->set.dt))
                                    : after_rigid_step(own->drive, own->state, own->step, (real)(w->set.dt));
    if (w->set.is_soft)
        pose_wall(w, own, step + 1);
    if (!outruns_marks(w, own))
        return;
    if (w->set.is_soft)
        stop_after_step(w);
    else if (w->control->halt == RUNNING)
        w->control->halt = LISTS_STALE;
}

FORMULA void audit_wall(const world *w, held_wall *own) {
    own->step = after_substeps(own->step, (real)(w->set.dt));
    const wall_findings found = findings_of_wall(own->drive, own->state, own->step, (real)(w->set.least_radius));
    const mask once = LANE_NUMBERS == 0u;
    if (!pose_in_step(w, own, steps_done(w))->is_there || w->set.rank > 1) // all ranks find the same
        return;
    add_energy(w, ENERGY_MADE, once, found.energy_made);
    if (w->control->rows[CONTACT_ROWS])
        add_energy(w, ENERGY_AT_STAKE, once, found.energy_at_stake);
    tally_greatest(&w->control->deviation, found.deviation, 0.0f);
    if (measures_walls(w))
        tally_wall_loads(w, once, (word)(shape_at(w, own->kept->shape)->index), no_screw(), -found.energy_made,
                         REAL(0.0));
}

FORMULA void answer_stage(const world *w, held_wall *own, uint kind, uint number) {
    const real length = w->set.dt / w->set.substeps;
    if (kind == YIELD_POSE)
        pose_wall(w, own, number);
    else if (kind == YIELD_ROUND)
        own->step = after_round(own->step, own->taken, own->time);
    else if (kind == YIELD_CONTACTS)
        own->step = with_contacts(own->step, own->taken, own->weight, length);
    else if (kind == YIELD_PASS)
        own->step = after_pass(own->step, own->taken);
    else if (kind == YIELD_BLOW)
        own->step = after_blow(own->step, own->taken, length);
    else if (kind == YIELD_SUBSTEP)
        own->step = after_substep(own->step, own->taken, length);
    else
        end_wall_step(w, own, number);
    if (kind == YIELD_SUBSTEP && number + 1 == w->set.substeps)
        audit_wall(w, own);
}

// Whether the stage before this one has run.
FORMULA bool is_due(world *w, uint kind, uint number) {
    w->is_numbered = w->set.is_soft;
    w->step = number;
    if (w->set.is_soft)
        return may_take_step(w);
    if (kind == YIELD_END)
        return w->control->steps_done == number + 1;
    return w->control->halt == RUNNING && (kind != YIELD_SUBSTEP || !hold_up_of(w, IMPACT_ROUNDS)) &&
           (kind != YIELD_PASS || is_pass_due(w->control->due_passes[number % 2], number));
}

STAGE_KERNEL(yield_walls) {
    world w = WORLD;
    const uint kind = phase % YIELD_PHASES, number = phase / YIELD_PHASES;
    if (!is_work_item() || w.own_item != 0 || !is_due(&w, kind, number))
        return;
    for (uint entry = 1; entry <= w.set.yielding_count; entry++) {
        held_wall own;
        take_wall(w.yielding + entry, &own);
        answer_stage(&w, &own, kind, number);
        put_wall(&own);
    }
}

// It runs if end_step has counted the step that `phase` numbers.
STAGE_KERNEL(load_patches_of_facets) {
    const world w = WORLD;
    const uint count = is_work_item() && w.control->steps_done == phase + 1 ? w.control->spent_facets : 0;
    for (uint first = w.own_item * LANES; first < count; first += w.items * LANES) {
        const word places = first + LANE_NUMBERS < count ? first + LANE_NUMBERS : (word)(NONE);
        const word patches = as_word(facet_record(&w, places, FACET_TORQUE).w);
        const real4 given = facet_record(&w, places, FACET_IMPULSE);
        load_patches(&w, (places != NONE) & (patches != NONE), patches, given.xyz,
                     facet_record(&w, places, FACET_NORMAL).xyz, given.w,
                     facet_record(&w, places, FACET_ACCELERATION).w);
    }
}
