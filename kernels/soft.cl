// The force solver, compiled for one LAW, with rolling friction if ROLLS and several materials if MIXED.
// A step drifts for half of dt, kicks for all of it, and drifts again. One kernel does the kick, the second drift and
// the next step's first.
#include "entry.h"
#include "pressing_walls.h"

// Returns how many pairs were tested.
FORMULA uint kick_and_drift(const world *w, uint first) {
    global uint *home = w->state + HOME(first);
    const soft_rows rows = soft_rows_of(w, first);
    midway own = own_midway(rows, first);
    const gathered all = with_walls(w, follow_lists(w, rows, own), rows, own);

    const soft_body pushed = soft_body_of(own);
    real3 remainder = read3(home, VELOCITY + 3);
    accumulate3(&own.velocity, &remainder,
                scale3(add_scaled3(acceleration_of(w, first), all.sum.force, pushed.inverse_mass), w->set.dt));
    write3(home, VELOCITY, own.velocity);
    write3(home, VELOCITY + 3, remainder);
    write3(home, SPIN, add3(read3(home, SPIN), spin_gained(all.sum, pushed, w->set.dt)));
    REALS_IN(home, PRESSING) = all.pressing;
    WORDS_IN(home, TOUCHING) = to_word(all.touching);
    move_by(w, home, &own.position, &own.remainder, scale3(own.velocity, 0.5f * w->set.dt));
    add_virial(w, first, own.velocity, all.sum.virial * w->set.dt);
    remove_leavers(w, home, own.traits, own.position, own.velocity, is_unstable(all.sum, pushed, w->set.dt));
    return rows.longest * LANES;
}

// The lists hold every pair that can touch for as long as each sphere stays within the skin of its anchor.
FORMULA void show_midway(const world *w, uint first, uint parity, float time) {
    global const uint *home = w->state + HOME(first);
    real3 position = read3(home, POSITION), remainder = read3(home, POSITION + 3);
    const real3 velocity = read3(home, VELOCITY);
    const real radius = REALS_IN(home, RADIUS);
    accumulate3(&position, &remainder, scale3(velocity, time));
    store_pairs(midway_records(w, parity, 0), first, to_pairs(position, radius, remainder, REALS_IN(home, TRAITS)));
    store_pairs(
        midway_records(w, parity, 1), first,
        to_pairs(velocity, REALS_IN(home, INVERSE_MASS), scale3(read3(home, SPIN), radius), REALS_IN(home, ID)));
    const real3 drift = nearest_in(w, subtract3(position, load_records(w->anchors, first).xyz));
    const real room = w->set.skin - rounding_at(w, position);
    if (any_lane(!has_trait(WORDS_IN(home, TRAITS), REMOVED) &
                 ((room < REAL(0.0)) | (dot3(drift, drift) > room * room))))
        w->control->has_drifted = 1;
}

// One kernel serves all three phases, so that a step after a sort starts from the same bits as any other.
STAGE(push_spheres) {
    uint tests = 0;
    FOR_BLOCKS (first, w->set.count) {
        if (phase == WHOLE_STEP)
            tests += kick_and_drift(w, first);
        show_midway(w, first, w->control->parity ^ (phase == WHOLE_STEP), phase == SHOW_NOW ? 0.0f : 0.5f * w->set.dt);
    }
    tally(w, PAIR_TESTS, item, tests);
}

STAGE(end_push) {
    global control *c = w->control;
    if (item != 0)
        return;
    c->halt = c->diverged_id ? DIVERGED : c->has_drifted ? LISTS_STALE : RUNNING;
    c->steps_done += phase == WHOLE_STEP;
    c->parity ^= phase == WHOLE_STEP;
}

// After SHOW_NOW.
STAGE(find_pressed) {
    FOR_BLOCKS (first, w->set.count) {
        const soft_rows rows = soft_rows_of(w, first);
        const midway own = own_midway(rows, first);
        for (uint slot = 0; slot < rows.longest; slot++) {
            const midway other = listed_midway(rows, slot);
            report_touching(w, is_partner(rows, slot, other) & !has_trait(own.traits, REMOVED), own.id, other.id,
                            own.radius + other.radius - length3(midway_separation(w, own, other)));
        }
    }
}

SOFT_STAGES(AS_KERNEL)
AS_LONE_KERNEL(push_alone, SOFT_STEP)
