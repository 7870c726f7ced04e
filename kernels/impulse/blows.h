// Where blows start, and where their records lie.
#ifndef PRILL_IMPULSE_BLOWS_H
#define PRILL_IMPULSE_BLOWS_H

#include "impulse/contacts.h"
#include "physics/blow.h"
#include "walls/facets.h"

// Each pass reads one set of records, and of flags, and writes the other.
FORMULA global float8 *stricken_pairs(const world *w, uint pass) {
    return (global float8 *)w->blows + pass % 2 * w->set.plane;
}

// Call this only after the block's contacts have been gathered. An empty slot reads as the ground, with no approach.
FORMULA onset onset_of(const world *w, uint first, uint slot) {
    const contact_rows rows = contact_rows_of(w, first);
    global const uint *contact = contact_at(rows, slot);
    const mask valid = REALS_IN(contact, GAP) < NEVER;
    const word key = WORDS_IN(history_at(rows, slot), KEY), places = facets_in(w, contact);
    const mask on_wall = valid & (key >= FIRST_WALL_KEY);
    const word partner = valid ? WORDS_IN(contact, PARTNER) / LISTED : (word)(w->set.stored);
    const path own = load_paths(w, first);
    path other = gather_paths(w, partner);
    if (any_lane(on_wall))
        other.traits = on_wall ? gather_planes(w, on_wall, FIRST_WALL_KEY + wall_of_key(key)).traits : other.traits;
    if (any_lane(places != NONE))
        other.velocity = choose3(places != NONE, facet_motion(w, places).linear, other.velocity);
    const mask moves = valid & !has_trait(other.traits, FIXED);
    real other_inverse_mass = gather_inverse_masses(w, moves ? partner : first + LANE_NUMBERS);
    other_inverse_mass = moves ? other_inverse_mass : REAL(0.0);
    const word entries = yielding_of(w, valid ? places : (word)(NONE));
    if (any_yields(w, entries))
        other_inverse_mass +=
            inverse_mass_along(mobility_of(w, entries), facet_record(w, places, FACET_ARM).xyz, read3(contact, NORMAL));
    const real3 velocity = subtract3(subtract3(own.velocity, other.velocity), image_velocity_at(w, contact));
    const onset made = {valid ? -dot3(velocity, read3(contact, NORMAL)) : REAL(0.0),
                        surface_between(w, own.traits, other.traits).x, other.radius, other_inverse_mass};
    return made;
}

FORMULA real first_tolerance(const world *w, uint first) {
    const mask waits = is_flagged(w, PENDING, first);
    if (!any_lane(waits))
        return REAL(0.0);
    global const uint *home = w->state + HOME(first);
    const uint slots = greatest_lane(waits ? WORDS_AT(counts_of(w, CONTACT_ROWS), first) : (word)(0));
    onsets all = {REAL(0.0), REALS_IN(home, RADIUS), 0};
    for (uint slot = 0; slot < slots; slot++)
        all = with_onset(all, onset_of(w, first, slot), REALS_IN(home, INVERSE_MASS), is_hurried(w));
    return waits ? tolerance_of(all, w->set.dt, w->set.parts) : REAL(0.0);
}

#endif
