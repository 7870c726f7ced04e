// The end of a step: from paths back to the state.
#include "impulse/contacts.h"

FORMULA uint halt_of(const world *w) {
    return w->control->fails ? FAILED_AUDIT : hold_up_of(w, AUDIT_ROUND);
}

STAGE(advance_spheres) {
    if (halt_of(w))
        return;
    close_wall_loads(w, item);
    FOR_BLOCKS (first, w->set.count) {
        global uint *home = w->state + HOME(first);
        const path own = load_paths(w, first);
        const mask is_recast = has_trait(own.traits, RECAST);
        mover self = flying_mover(w, first, own, w->set.dt);
        word traits = flying_traits(own);
        if (any_lane(is_recast)) {
            const mover kept = load_movers(w, first);
            self.start_velocity = kept.start_velocity;
            self.gained = kept.gained;
            self.spin = kept.spin;
            self.virial = kept.virial;
            traits = WORDS_IN(movers_of(w, first), MOVER_TRAITS);
        }
        const moving_sphere before = {
            own.position,          own.remainder, self.start_velocity, own.radius, REALS_IN(home, INVERSE_MASS),
            traits & ~(uint)STRUCK};
        // An impact rounds the velocity by more than its remainder, so the remainder of a struck sphere is dropped.
        const real3 remainder = choose3(has_trait(traits, STRUCK), zero3(), read3(home, VELOCITY + 3));
        write_state(home,
                    after_step(w, first, before, flown(own, w->set.dt), self.gained, remainder, self.virial, (mask)(0)),
                    self.spin);
        WORDS_IN(home, HISTORY_ROW) = first_history(w, first) + LANE_NUMBERS;
        WORDS_IN(home, HISTORY_COUNT) = WORDS_AT(counts_of(w, CONTACT_ROWS), first);
    }
}

// No other stage of the impulse solver writes `halt`, so none sees it change in the middle of a launch.
STAGE(end_step) {
    global control *c = w->control;
    if (item != 0)
        return;
    c->halt = halt_of(w);
    if (c->halt)
        return;
    c->halt = c->diverged_id ? DIVERGED : c->strays[0] > w->set.stray_limit ? LISTS_STALE : RUNNING;
    c->steps_done++;
    c->parity ^= 1;
    c->rows[CONTACT_ROWS] = c->links = c->facets = c->due_passes[0] = c->due_passes[1] = 0;
    c->start_overlap = c->end_overlap = c->deviation = 0;
    for (uint round = 0; round <= AUDIT_ROUND; round++) {
        if (round < AUDIT_ROUND && c->listed[round])
            c->most_rounds = max(c->most_rounds, round);
        c->strays[round] = c->listed[round] = c->joined[round] = 0;
    }
}
