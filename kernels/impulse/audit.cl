// The audit: where the step would leave the spheres, and what is wrong with that. Nothing here changes the state.
#include "core/exact_sum.h"
#include "impulse/candidates.h"
#include "impulse/contacts.h"
#include "impulse/rounds.h"
#include "physics/audit.h"

typedef struct {
    ending end;
    mover self;
    word traits;
    mask is_settled;
} progress;

FORMULA progress progress_of(const world *w, uint first, path own) {
    real time = w->set.dt;
    const mask waits = is_flagged(w, PENDING, first);
    mask stops = 0; // it stops at a facet even if it has contacts, since a facet stands for its wall only nearby
    if (any_lane(waits)) {
        const real3 pending = load_records(w->proposals, first).xyz;
        time = flight_time(own.velocity, own.radius, waits ? pending.x : NEVER, w->set.dt);
        stops = (time < w->set.dt) & (as_word(pending.z) >= FIRST_FACET_KEY);
    }
    const motion searched = {zero3(), own.velocity, free_acceleration(own)};
    const mask settled = WORDS_AT(counts_of(w, CONTACT_ROWS), first) > 0u;
    progress made = {{flown(own, time), travel_by(searched, w->set.dt), own.radius},
                     flying_mover(w, first, own, time),
                     flying_traits(own),
                     settled};
    if (any_lane(settled)) {
        const mover self = load_movers(w, first);
        made.end.travel = choose3(settled & !stops, load_bodies(w, w->set.substeps, first).travel, made.end.travel);
        made.self.gained = choose3(settled, self.gained, made.self.gained);
        made.self.spin = choose3(settled, self.spin, made.self.spin);
        made.self.virial = self.virial;
        made.self.lifted = self.lifted;
        made.traits |= WORDS_IN(movers_of(w, first), MOVER_TRAITS);
    }
    return made;
}

FORMULA real3 held_by_walls(const world *w, uint first, path own, mask wanted, ending end) {
    if (w->set.shape_count)
        end.travel = choose3(wanted, kept_near_path(end), end.travel);
    for (candidates c = candidates_from(own, first + LANE_NUMBERS, wanted, 0, 0, NONE); next_wall(w, &c);) {
        const obstacle wall = obstacle_of(w, &c);
        const real lift =
            lift_to_hold(end, pair_with_wall(w, own, wall).relative, wall.velocity, wall.normal, own.time, w->set.dt);
        end.travel = choose3(c.valid, add_scaled3(end.travel, wall.normal, lift), end.travel);
    }
    return end.travel;
}

// Bridges give a scale of energy to spheres at rest, as weight does.
FORMULA void stake_bridges(const world *w, uint first, real radius) {
    const contact_rows rows = contact_rows_of(w, first);
    real pull = 0.0f;
    for (uint slot = 0; slot < greatest_lane(WORDS_AT(counts_of(w, CONTACT_ROWS), first)); slot++)
        pull += pull_in(w, contact_at(rows, slot));
    add_energy(w, ENERGY_AT_STAKE, pull > REAL(0.0), pull * radius);
}

FORMULA void tally_energy(const world *w, uint first, path own, progress made) {
    global const uint *home = w->state + HOME(first);
    const mask moves = !has_trait(own.traits, IDLE);
    const movement before = {read3(home, VELOCITY), read3(home, SPIN)};
    const real inverse_mass = REALS_IN(home, INVERSE_MASS);
    if (w->control->rows[CONTACT_ROWS])
        add_energy(w, ENERGY_AT_STAKE, moves,
                   ratio(energy_at_stake(before, own.acceleration, own.radius), inverse_mass));
    if (w->set.is_wet)
        stake_bridges(w, first, own.radius);
    const mask is_changed = made.is_settled | (WORDS_AT(chain(w, LAST_PARTNER), first) != NONE);
    if (!any_lane(is_changed))
        return;
    const movement change = {add3(subtract3(own.velocity, before.velocity), made.self.gained),
                             subtract3(made.self.spin, before.spin)};
    const real3 shift =
        add3(subtract3(own.position, read3(home, POSITION)), subtract3(own.remainder, read3(home, POSITION + 3)));
    const real gained = energy_gained(before, change, own.acceleration, add3(shift, made.end.travel), own.radius);
    add_energy(w, ENERGY_LIFTED, made.is_settled, made.self.lifted);
    real work = is_worked_on(w) ? REALS_IN(movers_of(w, first), MOVER_WALL_WORK) : REAL(0.0);
    if (HAS_OPTIONAL(w, external_torque))
        work += work_of_torque(with_external_torque(w, first, zero3()), before, change, w->set.dt);
    add_energy(w, ENERGY_MADE, moves & is_changed, ratio(gained, inverse_mass) - work);
}

// Replaces the wanted paths by the points where they end, so that the usual search finds what overlaps there. The other
// spheres have followed their paths, which therefore already end in the right place.
FORMULA void recast_paths(const world *w, uint first, mask wanted, path own, progress made) {
    write3(movers_of(w, first), MOVER_VELOCITY, own.velocity);
    WORDS_IN(movers_of(w, first), MOVER_TRAITS) = made.traits & ~(uint)DEEP;
    store_movers(w, first, made.self);
    path end = {own.position, own.remainder,     zero3(),    zero3(),
                REAL(0.0),    (real)(w->set.dt), own.radius, own.traits | (uint)RECAST};
    accumulate3(&end.position, &end.remainder, made.end.travel);
    end.reach = reach_along(w, end);
    end = choose_path(wanted, end, own);
    store_pairs(path_pairs(w, PATH_SWEEP), first, sweep_of(end));
    store_pairs(path_pairs(w, PATH_DETAIL), first, detail_of(end));
    queue_strays(w, AUDIT_ROUND, wanted, first + LANE_NUMBERS, end, load_records(w->anchors, first));
}

// Returns the spheres whose overlaps must be measured.
FORMULA mask finish_block(const world *w, uint first, real *deviation) {
    const path own = load_paths(w, first);
    progress made = progress_of(w, first, own);
    const mask moves = !has_trait(own.traits, IDLE);
    const mask has_facets = w->set.shape_count ? WORDS_AT(near_plane(w, FIRST_FACET), first) != NONE : (mask)(0);
    const mask suspect = moves & ((has_facets & outruns_facets(made.end)) | is_flagged(w, PENDING, first) |
                                  is_flagged(w, ENDS_INSIDE, first) | has_trait(made.traits, DEEP) |
                                  is_off_path(made.end, w->set.least_radius, notable_in(w)));
    if (any_lane(suspect)) {
        *deviation = greatest(*deviation, suspect ? deviation_of(made.end) / own.radius : REAL(0.0));
        made.end.travel = held_by_walls(w, first, own, suspect, made.end);
        BYTES_AT(flags(w, CHANGED), first) = WIDE(convert_uchar)(one_if(suspect));
    }
    tally_energy(w, first, own, made);
    const mask has_left_path = suspect | made.is_settled | (moves & has_trait(own.traits, LOADED));
    if (any_lane(has_left_path))
        recast_paths(w, first, has_left_path, own, made);
    return suspect;
}

STAGE(finish_paths) {
    if (hold_up_of(w, IMPACT_ROUNDS))
        return;
    real deviation = 0.0f;
    queue suspects;
    suspects.count = 0;
    FOR_BLOCKS (first, w->set.count) {
        const mask suspect = finish_block(w, first, &deviation);
        if (any_lane(suspect))
            enqueue(&suspects, suspect, first + LANE_NUMBERS);
    }
    enlist(due_list(w, AUDIT_ROUND), &w->control->listed[AUDIT_ROUND], &suspects);
    tally_greatest(&w->control->deviation, deviation, 0.0f);
}

// Returns the sum of the overlaps that late elastic impacts have left, in STRAIN_UNITs.
FORMULA word measure_overlaps(const world *w, word spheres, mask valid, real *deepest) {
    const word_lanes at = {spheres};
#define ITEM(k) (flags(w, PENDING)[at.lane[k]] ? proposal_of(w, at.lane[k]).partner : NONE)
    const word awaited = (word)(EACH_LANE(ITEM));
#undef ITEM
    real late = 0.0f;
    for (candidates c = candidates_of(w, spheres, valid); next_candidate(w, &c);) {
        const meeting with = pair_candidate(w, &c);
        const real overlap = c.valid ? overlap_share(with.pair, c.is_wall, with.wall_normal) : REAL(0.0);
        *deepest = greatest(*deepest, overlap);
        if (!c.is_wall)
            late = ((c.name == awaited) & !with.pair.inelastic) ? greatest(late, overlap) : late;
    }
    return to_word(late / STRAIN_UNIT);
}

STAGE(audit_overlaps) {
    if (!takes_round(w, AUDIT_ROUND) || hold_up_of(w, AUDIT_ROUND))
        return;
    real deepest = 0.0f;
    word lateness = 0;
    FOR_SHARES (from, until, count_due(w, AUDIT_ROUND)) {
        for (uint first = from; first < until; first += LANES) {
            mask valid;
            const word spheres = due_spheres(due_list(w, AUDIT_ROUND), first, until, &valid);
            lateness += measure_overlaps(w, spheres, valid, &deepest);
        }
    }
    tally_greatest(&w->control->end_overlap, deepest, 0.0f);
    tally(w, LATENESS, sum_of_lanes(lateness));
}

// Run by one work-item. The findings of a step that passes join those of the run.
FORMULA bool passes_audit(const world *w) {
    global control *c = w->control;
    const ulong collisions = take_tally(w, STEP_COLLISIONS);
    const step_findings found = {fmax(as_float(c->start_overlap), c->last_overlap),
                                 as_float(c->end_overlap),
                                 as_float(c->deviation),
                                 take_energy(w, ENERGY_MADE),
                                 take_energy(w, ENERGY_LIFTED),
                                 fmax(take_energy(w, ENERGY_AT_STAKE), c->energy_scale),
                                 STRAIN_UNIT * (float)take_tally(w, LATENESS),
                                 (float)collisions};
    c->severity = severity_of(found, w->set.parts);
    if (c->severity > 1 && !w->set.is_last_try)
        return false;
    tally(w, COLLISIONS, collisions);
    c->worst_overlap = max(c->worst_overlap, as_uint(fmax(found.start_overlap, found.end_overlap)));
    c->energy_made[c->steps_done] = fmax(found.energy_made, 0.0f);
    c->is_gaining = is_gaining(found, w->set.parts);
    c->last_overlap = found.end_overlap;
    c->energy_scale = found.energy_scale;
    if (is_last_step(w)) {
        c->stored_energy = take_energy(w, STORED_ENERGY);
        c->sway_weight = take_energy(w, SWAY_WEIGHT);
    }
    return true;
}
