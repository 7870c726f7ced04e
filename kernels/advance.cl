// The two ends of a step: from the state to paths, and from paths back to the state.
#include "contacts.h"
#include "facets.h"
#include "wall_tally.h"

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
        // A flag too many costs only time, and these spare the search most of the pairs of a pile.
        const mask may_last = has_trait(own.traits, LOADED | FIXED) & !has_trait(own.traits, REMOVED);
        BYTES_AT(flags(w, MAY_LAST), first) = WIDE(convert_uchar)(one_if(may_last));
        BYTES_AT(flags(w, FLAGGED_LATE), first) = 0;
        queue_strays(w, 0, !has_trait(own.traits, REMOVED), first + LANE_NUMBERS, own, load_records(w->anchors, first));
    }
}

typedef struct {
    real3 travel, gained, spin;
    real virial;
    word traits;
} progress;

FORMULA progress progress_of(const world *w, uint first, path own, word contacts) {
    real time = w->set.dt;
    const mask waits = is_flagged(w, PENDING, first);
    mask stops = 0; // at a facet, whatever its contacts make of it: that plane stands for the wall only nearby
    if (any_lane(waits)) {
        const real3 pending = load_records((global const float4 *)w->proposals, first).xyz;
        time = flight_time(own.velocity, own.radius, waits ? pending.x : NEVER, w->set.dt);
        stops = (time < w->set.dt) & (as_word(pending.z) >= FIRST_FACET_KEY);
    }
    const motion flight = {zero3(), own.velocity, own.acceleration};
    const real4 spin = load_records(path_plane(w, PATH_SPIN), first);
    progress made = {travel_by(flight, time), scale3(own.acceleration, time), spin.xyz, spin.w,
                     own.traits & ~(uint)LOADED};
    const mask settled = contacts > 0u;
    if (any_lane(settled)) {
        const mover self = load_movers(w, first);
        made.travel = choose3(settled & !stops, load_records(body_plane(w, w->set.substeps, BODY_TRAVEL), first).xyz,
                              made.travel);
        made.gained = choose3(settled, self.gained, made.gained);
        made.spin = self.spin;
        made.virial = self.virial;
        made.traits = WORDS_IN(w->state + HOME(first), TRAITS);
    }
    return made;
}

STAGE(advance_spheres) {
    if (overflow_of(w))
        return;
    close_wall_loads(w, item);
    FOR_BLOCKS (first, w->set.count) {
        global uint *home = w->state + HOME(first);
        const path own = load_paths(w, first);
        const word contacts = WORDS_AT(counts_of(w, CONTACT_ROWS), first);
        const progress made = progress_of(w, first, own, contacts);
        const moving_sphere before = {
            own.position, own.remainder, own.velocity, REALS_IN(home, RADIUS), REALS_IN(home, INVERSE_MASS),
            made.traits};
        // A remainder is below the rounding of an impact, so one ends it.
        const real3 remainder = choose3(own.time > REAL(0.0), zero3(), read3(home, VELOCITY + 3));
        write_state(home, after_step(w, first, before, made.travel, made.gained, remainder, made.virial, (mask)(0)),
                    made.spin);
        WORDS_IN(home, HISTORY_ROW) = first_load(w, first) + LANE_NUMBERS;
        WORDS_IN(home, HISTORY_COUNT) = contacts;
    }
}

// The only stage that halts a batch, so that no other sees that change while it runs.
STAGE(end_step) {
    global control *c = w->control;
    if (item != 0)
        return;
    c->halt = overflow_of(w);
    if (c->halt)
        return;
    c->halt = c->diverged_id ? DIVERGED : c->strays[0] > w->set.stray_limit ? LISTS_STALE : RUNNING;
    c->steps_done++;
    c->parity ^= 1;
    c->rows[CONTACT_ROWS] = c->links = c->facets = 0;
    for (uint round = 0; round <= IMPACT_ROUNDS; round++)
        c->strays[round] = c->any_pending[round] = 0;
    ulong collisions = 0;
    for (uint stripe = 0; stripe < TALLY_STRIPES; stripe++) {
        collisions += c->tally_low[STEP_COLLISIONS][stripe];
        c->tally_low[STEP_COLLISIONS][stripe] = 0;
    }
    tally(w, COLLISIONS, 0, collisions);
}
