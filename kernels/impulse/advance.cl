// The two ends of a step: from the state to paths, and from paths back to the state.
#include "impulse/contacts.h"

// Walls, and empty slots, read the record after the last sphere's.
FORMULA void clear_ground(const world *w) {
    const uint ground = w->set.stored;
    path_pairs(w, PATH_SWEEP)[ground] = path_pairs(w, PATH_DETAIL)[ground] = 0.0f;
    body_pairs(w, 0)[ground] = body_pairs(w, 1)[ground] = 0.0f;
    path_plane(w, PATH_SPIN)[ground] = body_plane(w, 0, BODY_TRAVEL)[ground] = body_plane(w, 1, BODY_TRAVEL)[ground] =
        0.0f;
}

STAGE(begin_paths) {
    if (item == 0)
        clear_ground(w);
    FOR_BLOCKS (first, w->set.count) {
        global const uint *home = w->state + HOME(first);
        path own = {read3(home, POSITION),
                    read3(home, POSITION + 3),
                    read3(home, VELOCITY),
                    acceleration_of(w, first),
                    REAL(0.0),
                    REAL(0.0),
                    REALS_IN(home, RADIUS),
                    WORDS_IN(home, TRAITS)};
        own.reach = reach_along(w, own);
        store_pairs(path_pairs(w, PATH_SWEEP), first, sweep_of(own));
        store_pairs(path_pairs(w, PATH_DETAIL), first, detail_of(own));
        store_records(path_plane(w, PATH_SPIN), first, read3(home, SPIN), REAL(0.0));
        for (uint which = FIRST_CLAIM; which <= LAST_PARTNER; which++)
            WORDS_AT(chain(w, which), first) = NONE;
        // Loaded and fixed spheres are flagged in advance as having lasting contacts. A needless flag costs only time,
        // and these let the search skip most of the pairs in a pile.
        const mask may_last = has_trait(own.traits, LOADED | FIXED) & !has_trait(own.traits, REMOVED);
        BYTES_AT(flags(w, MAY_LAST), first) = WIDE(convert_uchar)(one_if(may_last));
        for (uint which = FLAGGED_LATE; which <= STIRRED + 1; which++)
            BYTES_AT(flags(w, which), first) = 0;
        if (w->set.shape_count)
            write1(movers_of(w, first), MOVER_WALL_WORK, 0.0f);
        queue_strays(w, 0, !has_trait(own.traits, REMOVED), first + LANE_NUMBERS, own, load_records(w->anchors, first));
    }
}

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
    c->start_overlap = c->end_overlap = c->deviation = c->strays[AUDIT_ROUND] = 0;
    for (uint round = 0; round < AUDIT_ROUND; round++)
        c->strays[round] = c->any_pending[round] = 0;
}
