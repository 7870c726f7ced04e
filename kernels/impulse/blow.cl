// The passes of a blow, which run after the lasting contacts are gathered and before their sub-steps. A sphere is
// "stirred" once the blow has reached it or one of its partners. Blocks with no stirred sphere are skipped, because a
// pass would change nothing there.
#include "impulse/blows.h"
#include "walls/wall_tally.h"

FORMULA stricken stricken_from(real8 record) {
    const stricken made = {record.first.xyz, record.first.w, record.second.xyz, record.second.w};
    return made;
}

FORMULA void store_stricken(const world *w, uint pass, uint first, stricken own) {
    store_pairs(stricken_pairs(w, pass), first, to_pairs(own.velocity, own.split_inverse_mass, own.rim, own.tolerance));
}

FORMULA mask is_reached(const world *w, uint pass, uint first) {
    return load_pairs(stricken_pairs(w, pass), first).second.w > REAL(0.0);
}

FORMULA global uint *blow_load_at(const world *w, uint first, uint slot) {
    return (global uint *)(stricken_pairs(w, 0) + 2 * w->set.plane) +
           ROW_HOME(rows_of(w, CONTACT_ROWS)[first / SLICE] + slot, first, BLOW_COLUMNS);
}

FORMULA void stir(const world *w, uint pass, uint first, mask reached) {
    global uchar *stirred = flags(w, STIRRED + pass % 2);
    const contact_rows rows = contact_rows_of(w, first);
    FOR_LANES (lane, lane_bits(reached)) {
        stirred[first + lane] = 1;
        for (uint slot = 0; slot < counts_of(w, CONTACT_ROWS)[first + lane]; slot++)
            stirred[contact_at(rows, slot)[PARTNER * SLICE + lane] / LISTED] = 1;
    }
}

STAGE(begin_blows) {
    if (item == 0)
        stricken_pairs(w, 0)[w->set.stored] = stricken_pairs(w, 1)[w->set.stored] = 0.0f;
    FOR_BLOCKS (first, w->set.count) {
        if (!any_lane(is_flagged(w, MAY_LAST, first)))
            continue;
        const blow_sum none = {zero3(), zero3()};
        stricken own = stricken_by(load_movers(w, first), load_bodies(w, 0, first), none, REAL(0.0));
        store_stricken(w, 1, first, own);
        own.tolerance = first_tolerance(w, first);
        store_stricken(w, 0, first, own);
        stir(w, 0, first, own.tolerance > REAL(0.0));
    }
}

FORMULA stricken partner_in_blow(const world *w, uint pass, global const uint *contact, real radius) {
    stricken other = stricken_from(listed_pairs(stricken_pairs(w, pass), contact + PARTNER * SLICE));
    const word places = facets_in(w, contact);
    if (any_lane(places != NONE)) {
        const screw wall = facet_motion(w, places);
        other.velocity = choose3(places != NONE, wall.linear, other.velocity);
        other.rim = choose3(places != NONE, scale3(wall.angular, rim_lever(radius, REAL(0.0))), other.rim);
        const word entries = yielding_of(w, places);
        if (any_yields(w, entries))
            other.split_inverse_mass += split_of_wall(w, entries, places, read3(contact, NORMAL), radius);
    }
    return other;
}

// Returns whether any contact has yet to converge. A sphere's impulses count as zero until the blow has reached it.
FORMULA bool strike_block(const world *w, uint first, uint pass) {
    const stricken own = stricken_from(load_pairs(stricken_pairs(w, pass), first));
    const body shown = load_bodies(w, 0, first);
    const contact_rows rows = contact_rows_of(w, first);
    const uint slots = greatest_lane(WORDS_AT(counts_of(w, CONTACT_ROWS), first));
    const mask has_begun = own.tolerance > (pass ? REAL(0.0) : NEVER);
    const float momentum = momentum_in(pass), next_momentum = momentum_in(pass + 1);
    blow_sum sum = {zero3(), zero3()};
    real tolerance = own.tolerance;
    mask is_off = 0;
    for (uint slot = 0; slot < slots; slot++) {
        global const uint *contact = contact_at(rows, slot);
        global uint *kept = blow_load_at(w, first, slot);
        const contact_shape shape = {read3(contact, NORMAL), REALS_IN(contact, GAP)};
        const blow_load before = {choose3(has_begun, read3(kept, BLOW_IMPULSE), zero3()),
                                  choose3(has_begun, read3(kept, BLOW_CHANGE), zero3())};
        stricken self = own, other = partner_in_blow(w, pass, contact, shown.radius);
        if (w->set.deforms)
            meet_moving_image(&self, &other, image_velocity_at(w, contact));
        const solved_blow solved =
            solve_blow(self, other, shape, before, friction_in(w, contact),
                       is_hurried(w) && !w->set.is_last_try ? rebound_of(onset_of(w, first, slot)) : REAL(0.0),
                       momentum, w->set.dt);
        write3(kept, BLOW_IMPULSE, solved.after.impulse);
        write3(kept, BLOW_CHANGE, solved.after.change);
        const real3 ahead = ahead_of(solved.after, next_momentum);
        sum = with_impulse(sum, ahead, shape.normal);
        const word places = facets_in(w, contact), entries = yielding_of(w, places);
        if (any_yields(w, entries))
            load_yielding(w, entries,
                          reaction_to(facet_record(w, places, FACET_ARM).xyz, ahead,
                                      scale3(turning(ahead, shape.normal), shown.radius)),
                          REAL(0.0), REAL(0.0));
        tolerance = greatest(tolerance, solved.tolerance);
        is_off |= solved.is_off;
    }
    stir(w, pass + 1, first, (tolerance > REAL(0.0)) & !is_reached(w, pass + 1, first));
    store_stricken(w, pass + 1, first, stricken_by(load_movers(w, first), shown, sum, tolerance));
    return any_lane(is_off);
}

STAGE(pass_blows) {
    if (!is_pass_due(w->control->due_passes[phase % 2], phase))
        return;
    bool is_off = false;
    FOR_BLOCKS (first, w->set.count)
        if (any_lane(is_flagged(w, STIRRED + phase % 2, first)))
            is_off |= strike_block(w, first, phase);
    if (is_off)
        w->control->due_passes[(phase + 1) % 2] = phase + 1;
}

FORMULA void end_blow(const world *w, uint first, mask reached) {
    const contact_rows rows = contact_rows_of(w, first);
    const uint slots = greatest_lane(WORDS_AT(counts_of(w, CONTACT_ROWS), first));
    mover self = load_movers(w, first);
    body shown = load_bodies(w, 0, first);
    blow_sum sum = {zero3(), zero3()};
    for (uint slot = 0; slot < slots; slot++) {
        const real3 impulse = choose3(reached, read3(blow_load_at(w, first, slot), BLOW_IMPULSE), zero3());
        const real3 normal = read3(contact_at(rows, slot), NORMAL);
        const word key = WORDS_IN(history_at(rows, slot), KEY);
        sum = with_impulse(sum, impulse, normal);
        self.virial += key < FIRST_WALL_KEY ? shown.radius * dot3(impulse, normal) : REAL(0.0);
        if (w->set.deforms)
            add_work(w, first, work_of_image(image_velocity_at(w, contact_at(rows, slot)), impulse));
        tally_contact(w, first, (key >= FIRST_WALL_KEY) & (dot3(impulse, normal) > REAL(0.0)), key,
                      facets_in(w, contact_at(rows, slot)), normal, impulse,
                      scale3(turning(impulse, normal), shown.radius), REAL(0.0));
    }
    take_blow(&self, &shown, sum);
    store_movers(w, first, self);
    store_bodies(w, 0, first, shown);
}

STAGE(end_blows) {
    FOR_BLOCKS (first, w->set.count)
        if (any_lane(is_flagged(w, STIRRED, first) | is_flagged(w, STIRRED + 1, first)))
            end_blow(w, first, is_reached(w, 0, first) | is_reached(w, 1, first));
    if (item == 0)
        w->control->has_blows = 0;
}

// For a lone kernel.
#define WHOLE_BLOW(RUN, set)                                                                                           \
    RUN(begin_blows, 0);                                                                                               \
    for (uint pass = 0; pass < (set).most_passes && is_pass_due(w.control->due_passes[pass % 2], pass); pass++)        \
        RUN(pass_blows, pass);                                                                                         \
    RUN(end_blows, 0)
