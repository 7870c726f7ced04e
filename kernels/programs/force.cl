// The force solver, compiled for one LAW, with rolling friction if ROLLS and several materials if MIXED.
// A step drifts for half of dt, kicks for all of it, and drifts again. One kernel does it all.
#include "core/entry.h"
#include "force/wall_forces.h"
#include "neighbours/predicted_paths.h"

// Returns how many pairs were tested.
FORMULA uint take_step(const world *w, uint first, uint age, real *deepest) {
    global uint *home = w->state + HOME(first);
    const float dt = w->set.dt;
    prefetch_columns(home + (VELOCITY + 3) * SLICE, 3);
    prefetch_list_checks(w, first);
    const soft_rows rows = soft_rows_of(w, first);
    recorded own = own_records(rows, first);
    const half_step_state halfway = drifted(own, rows.time);
    const gathered all = with_walls(w, first, follow_lists(w, rows, halfway), rows, halfway);

    *deepest = greatest(*deepest, ratio(all.deepest, 2.0f * halfway.radius));
    const soft_body pushed = soft_body_of(halfway);
    const real3 gained =
        scale3(add_scaled3(acceleration_with(w, first, halfway.traits), all.sum.force, pushed.inverse_mass), dt);
    own.sphere = after_step(w, first, own.sphere, scale3(add_scaled3(halfway.velocity, gained, 0.5f), dt), gained,
                            read3(home, VELOCITY + 3), all.sum.virial * dt, is_unstable(all.sum, pushed, dt));
    own.spin = add3(own.spin, spin_gained(all.sum, pushed, dt));
    write_records(w, first, !w->control->parity, own);
    check_lists(w, first, own.sphere, age + 1);
    if (is_last_step(w)) {
        write_state(home, own.sphere, own.spin);
        write1(home, NORMAL_FORCE, all.normal_force);
        WORDS_IN(home, TOUCHING) = to_word(all.touching);
    }
    return rows.longest * LANES;
}

// Reads by atomics what other work-items of the same launch may have written.
STAGE(end_force_step) {
    global control *c = w->control;
    if (item != 0)
        return;
    const bool is_stale = atomic_or(&c->has_drifted, 0) | atomic_or(&c->has_left_prediction, 0);
    c->halt = atomic_or(&c->diverged_id, 0) ? DIVERGED : is_stale ? LISTS_STALE : RUNNING;
    c->steps_done += phase == WHOLE_STEP;
    c->parity ^= phase == WHOLE_STEP;
}

// A CPU has few work-items, and a launch wakes all its threads. So there the last one to finish ends the step.
FORMULA void end_force_step_if_last(const world *w) {
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    if ((atomic_inc(&w->control->finished) + 1) * CHUNK < w->set.count)
        return;
    atomic_xchg(&w->control->finished, 0);
    end_force_step_stage(w, 0, WHOLE_STEP);
}

// Every step of a batch tests as many pairs as its first.
STAGE(force_step) {
    const uint age = w->control->list_age + w->control->steps_done;
    uint tests = 0;
    real deepest = 0.0f;
    FOR_BLOCKS (first, w->set.count)
        tests += take_step(w, first, age, &deepest);
    tally_greatest(&w->control->end_overlap, deepest, as_float(w->control->worst_overlap));
    if (w->control->steps_done == 0)
        tally(w, PAIR_TESTS, item, tests);
    if (LANES > 1)
        end_force_step_if_last(w);
}

STAGE(write_neighbour_records) {
    FOR_BLOCKS (first, w->set.count) {
        global const uint *home = w->state + HOME(first);
        const recorded own = {{read3(home, POSITION), read3(home, POSITION + 3), read3(home, VELOCITY),
                               REALS_IN(home, RADIUS), REALS_IN(home, INVERSE_MASS), WORDS_IN(home, TRAITS)},
                              read3(home, SPIN),
                              WORDS_IN(home, ID)};
        write_records(w, first, w->control->parity, own);
        if (phase == RECORDS_FOR_STEP)
            check_lists(w, first, own.sphere, w->control->list_age + w->control->steps_done);
    }
}

// After RECORDS_AS_NOW. Lists that hold in the middle of the last step and of the next also hold between them.
STAGE(find_pressed) {
    FOR_BLOCKS (first, w->set.count) {
        soft_rows rows = soft_rows_of(w, first);
        rows.time = 0.0f;
        const half_step_state own = own_half_step(rows, first);
        for (uint slot = 0; slot < rows.longest; slot++) {
            const half_step_state other = listed_half_step(rows, slot);
            report_touching(w, is_partner(rows, slot, other) & !has_trait(own.traits, REMOVED), own.id, other.id,
                            own.radius + other.radius - length3(half_step_separation(w, own, other)));
        }
    }
}

SOFT_STAGES(AS_KERNEL)
AS_LONE_KERNEL(force_steps_alone, 0, SOFT_STEP)
