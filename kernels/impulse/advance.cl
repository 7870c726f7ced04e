// The end of a step: deciding whether it stands, and going from paths back to the state.
#include "impulse/audit.cl"
#include "impulse/begin.cl"

// The host sizes the next batches by these. Where few are taken apart, a round counts once it has nearly too many.
FORMULA void note_demands(const world *w) {
    global control *c = w->control;
    for (uint round = 1; round < AUDIT_ROUND; round++)
        if (count_due(w, round) > (w->set.takes_few ? FEW * 3 / 4 : 0))
            c->most_rounds = max(c->most_rounds, round);
    c->most_flagged = max(c->most_flagged, c->flagged);
    c->most_suspects = max(c->most_suspects, count_due(w, AUDIT_ROUND));
    c->most_strays = max(c->most_strays, c->strays[0]);
}

// Only kernels of one work-group write `halt`, and advance_spheres, which does not read it. So no work-item sees it
// change in the middle of a launch.
STAGE(end_step) {
    global control *c = w->control;
    if (item != 0)
        return;
    const uint hold_up = hold_up_of(w, AUDIT_ROUND);
    c->halt = hold_up ? hold_up : passes_audit(w) ? RUNNING : FAILED_AUDIT;
    if (c->halt)
        return;
    c->halt = !c->plans_rebuilds && c->strays[0] > w->set.stray_limit ? LISTS_STALE : RUNNING;
    c->steps_done++;
    c->parity ^= 1;
    note_demands(w);
    c->spent_facets = c->facets;
    c->rows[NEIGHBOUR_ROWS] = c->rows[CONTACT_ROWS] = c->links = c->facets = c->flagged = 0;
    c->due_passes[0] = c->due_passes[1] = c->start_overlap = c->end_overlap = c->deviation = 0;
    for (uint round = 0; round <= AUDIT_ROUND; round++)
        c->strays[round] = c->listed[round] = c->joined[round] = 0;
}

// It runs if end_step has counted its step, even where that has halted the batch for new lists.
STAGE(advance_spheres) {
    const uint steps = phase / 2 + 1, begins_next = phase % 2;
    if (w->control->steps_done != steps)
        return;
    if (steps != w->control->steps)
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
        const step_change change = {flown(own, w->set.dt), self.gained, remainder, self.virial, (mask)(0)};
        write_state(home, after_step(w, first, before, change, uncarried(before, change.travel)), self.spin);
        WORDS_IN(home, HISTORY_ROW) = first_history(w, first) + LANE_NUMBERS;
        WORDS_IN(home, HISTORY_COUNT) = WORDS_AT(counts_of(w, CONTACT_ROWS), first);
        if (begins_next)
            begin_block(w, first);
    }
}
