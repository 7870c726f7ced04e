// Which proposals come first, and making their impacts.
#ifndef PRILL_IMPULSE_STRIKES_H
#define PRILL_IMPULSE_STRIKES_H

#include "impulse/contacts.h"
#include "impulse/rounds.h"
#include "physics/impact.h"
#include "walls/wall_tally.h"

// Two proposals that tie are the same pair's, and the sphere with the lower id acts on it.
FORMULA mask yields_to(real4 own, word pending, real4 rival) {
    const word hash = as_word(own.xyz.y), rival_hash = as_word(rival.xyz.y);
    const mask ties = (own.xyz.x == rival.xyz.x) & (hash == rival_hash);
    return ties ? !has_trait(pending, HAS_LOWER_KEY) : comes_first(rival.xyz.x, rival_hash, own.xyz.x, hash);
}

// Narrows `wins` to the spheres whose proposals come before all others that claim `claimed`.
FORMULA mask beats_claims(const world *w, uint round, word spheres, real4 own, word pending, mask wins, mask asks,
                          word claimed) {
    word claim = gather_words(chain(w, FIRST_CLAIM), claimed);
    for (mask more; any_lane(more = asks & wins & IS_CLAIM(claim, round));) {
        const real4 rival = gather_records(w->proposals, more ? CLAIMANT(claim) : spheres);
        wins &= !(more & (CLAIMANT(claim) != spheres) & yields_to(own, pending, rival));
        claim = more ? as_word(rival.w) : (word)(NONE);
    }
    return wins;
}

FORMULA mask may_strike(const world *w, uint round, word spheres, mask valid) {
    const real4 own = gather_records(w->proposals, spheres);
    const word pending = gather_flags(w, PENDING, spheres);
    const mask moves = has_trait(pending, PARTNER_MOVES);
    const word partners = moves ? as_word(own.xyz.z) : spheres;
    const mask partner_waits = moves & (gather_flags(w, PENDING, partners) != 0u);
    mask wins = valid & !(partner_waits & yields_to(own, pending, gather_records(w->proposals, partners)));
#pragma nounroll
    for (uint side = 0; side < 2; side++)
        wins = beats_claims(w, round, spheres, own, pending, wins, side ? valid : moves, side ? spheres : partners);
    return wins;
}

// A partner that may be a sphere in some lanes and a wall in others.
typedef struct {
    path other;
    pairing pair;
    mask is_wall;
    real3 wall_normal, wall_spin, wall_arm, image_velocity;
    word record; // its index among paths and bodies
    word known_as;
} partner;

// `names` holds indices of spheres, keys of plain walls and names of facets.
FORMULA partner gather_partners(const world *w, path own, word names) {
    partner with;
    with.is_wall = names >= FIRST_WALL_KEY;
    with.record = with.is_wall ? (word)(w->set.stored) : names;
    with.other = gather_paths(w, with.record);
    with.wall_normal = with.wall_spin = with.wall_arm = zero3();
    with.known_as = names;
    real3 separation = separation_of(w, own, with.other);
    const word places = place_of_facet(names);
    const mask is_facet = places != NONE, is_plain = with.is_wall & !is_facet;
    if (any_lane(is_plain)) {
        const obstacle wall = plain_obstacle(own, gather_planes(w, is_plain, names), names);
        with.wall_normal = wall.normal;
        with.wall_arm = wall.offset;
        with.other.traits = is_plain ? wall.traits : with.other.traits;
        separation = choose3(is_plain, wall.offset, separation);
    }
    if (w->set.shape_count && any_lane(is_facet)) {
        const obstacle wall = facet_obstacle(w, places);
        with.wall_normal = choose3(is_facet, wall.normal, with.wall_normal);
        with.wall_spin = choose3(is_facet, facet_motion(w, places).angular, zero3());
        with.wall_arm = choose3(is_facet, facet_record(w, places, FACET_ARM).xyz, with.wall_arm);
        with.known_as = is_facet ? wall.key : names;
        with.other.velocity = choose3(is_facet, wall.velocity, with.other.velocity);
        with.other.traits = is_facet ? wall.traits : with.other.traits;
        separation = choose3(is_facet, wall.offset, separation);
    }
    with.image_velocity = choose3(with.is_wall, zero3(), image_velocity_of(w, own, with.other));
    with.pair = with_image_velocity(w, pairing_from(w, own, with.other, separation), with.image_velocity);
    return with;
}

FORMULA void note_impact(const world *w, mask moves, word spheres, word partners, real3 spin, real virial) {
    const record_lanes spins = to_records(spin, virial);
    const word_lanes at = {spheres}, partner = {partners};
    FOR_LANES (lane, lane_bits(moves)) {
        path_plane(w, PATH_SPIN)[at.lane[lane]] = spins.lane[lane];
        chain(w, LAST_PARTNER)[at.lane[lane]] = partner.lane[lane];
        flags(w, CHANGED)[at.lane[lane]] = 1;
    }
}

// A sphere may strike again within the step, and must still find the bridge that each impact has left.
FORMULA void note_struck(const world *w, uint round, mask valid, word spheres, word partners) {
    const word_lanes at = {spheres}, partner = {partners};
    FOR_LANES (lane, lane_bits(valid))
        chain(w, STRUCK_PARTNERS + round)[at.lane[lane]] = partner.lane[lane];
}

FORMULA void deflect(const world *w, uint round, bool queues, mask moves, word spheres, path own, real3 change,
                     real time) {
    if (!any_lane(moves))
        return;
    own = read_again(w, spheres, own);
    own.velocity = add3(own.velocity, change);
    accumulate3(&own.position, &own.remainder, scale3(change, -time));
    own.reach = reach_along(w, own);
    own.time = time;
    own.traits |= round >= FIRST_LATE_ROUND ? CROWDED : 0u;
    const pair_lanes sweep = sweep_of(own), detail = detail_of(own);
    const word_lanes at = {spheres};
    FOR_LANES (lane, lane_bits(moves)) {
        path_pairs(w, PATH_SWEEP)[at.lane[lane]] = sweep.lane[lane];
        path_pairs(w, PATH_DETAIL)[at.lane[lane]] = detail.lane[lane];
    }
    if (queues)
        queue_strays(w, round + 1, moves, spheres, own, gather_records(w->anchors, spheres));
}

FORMULA void scatter_work(const world *w, mask wanted, word spheres, real amounts) {
    const word_lanes at = {spheres};
    const real_lanes work = {amounts};
    FOR_LANES (lane, lane_bits(wanted)) {
        global uint *total = movers_of(w, at.lane[lane]) + MOVER_WALL_WORK * SLICE;
        *total = as_uint(as_float(*total) + work.lane[lane]);
    }
}

FORMULA real3 arm_at(partner with, real time) {
    return add3(with.wall_arm, travel_by(with.pair.relative, time));
}

// `hit` is the impact as it is if the wall does not yield.
FORMULA impact answered_impact(const world *w, word places, partner with, striker own, striker struck, surface between,
                               real time, impact hit) {
    const word entries = yielding_of(w, places);
    if (!any_yields(w, entries))
        return hit;
    const word count = gather_words(&w->yielding->proposals, entries * (uint)(sizeof(yielding_wall) / 4));
    const impact softer =
        collide_with_yielding(between, own, struck, with.wall_normal, velocity_at(with.pair.relative, time),
                              mobility_of(w, entries), arm_at(with, time), real_from_word(count));
    hit.impulse = choose3(entries != 0u, softer.impulse, hit.impulse);
    hit.spin = choose3(entries != 0u, softer.spin, hit.spin);
    return hit;
}

// What the impacts do to the walls, and the work that the walls do.
FORMULA void strike_walls(const world *w, mask on_wall, word spheres, word places, partner with, striker own,
                          impact hit, real time, real friction) {
    const real3 twist = twist_of(own, hit);
    const screw taken = reaction_to(arm_at(with, time), hit.impulse, twist);
    real work = 0.0f, wear = 0.0f;
    if (w->set.shape_count && any_lane(places != NONE)) {
        work = work_of_facet(w, places, hit.impulse, twist);
        scatter_work(w, on_wall, spheres, work);
        if (w->set.has_patches)
            wear = wear_of_impact(wear_law_of(w, places), own, with.wall_spin, with.wall_normal,
                                  velocity_at(with.pair.relative, time), hit, friction);
        load_facets(w, places, hit.impulse, with.wall_normal, wear);
        load_yielding(w, yielding_of(w, places), taken, dot3(hit.impulse, with.wall_normal), time);
    }
    if (measures_walls(w))
        tally_wall_loads(w, on_wall, wall_of_key(with.known_as), taken, work, wear);
}

// Returns how many of the impacts were between spheres. One that two ranks make is counted by the owner of its
// proposer.
FORMULA word strike(const world *w, uint round, word spheres, mask valid, bool queues_partners) {
    const real4 proposed = gather_records(w->proposals, spheres);
    const word names = as_word(proposed.xyz.z);
    const path own = gather_paths(w, spheres);
    const partner with = gather_partners(w, own, names);
    const real4 spin = gather_records(path_plane(w, PATH_SPIN), spheres);
    const real4 other_spin = gather_records(path_plane(w, PATH_SPIN), with.record);
    const striker first = {spin.xyz, own.radius, gather_inverse_masses(w, spheres)};
    const mask other_moves = valid & !has_trait(with.other.traits, FIXED);
    const real other_inverse_mass = gather_inverse_masses(w, other_moves ? names : spheres);
    const striker second = {choose3(with.is_wall, with.wall_spin, other_spin.xyz), with.other.radius,
                            other_moves ? other_inverse_mass : REAL(0.0)};

    const motion relative = image_at(with.pair.relative, proposed.xyz.x, periods_of(w));
    const real refined =
        refined_impact_time(relative, with.pair.touch_distance, proposed.xyz.x, with.pair.from, w->set.dt);
    const real time = with.is_wall ? proposed.xyz.x : refined;
    const real3 separation = choose3(with.is_wall, scale3(with.wall_normal, own.radius), position_at(relative, time));
    const real3 coefficients = surface_between(w, own.traits, with.other.traits);
    const surface between = {coefficients.x, coefficients.y, coefficients.z};
    const word places = valid ? place_of_facet(names) : (word)(NONE);
    const impact hit = answered_impact(w, places, with, first, second, between, time,
                                       collide(first, second, separation, velocity_at(relative, time), between));

    const word others = other_moves ? names : spheres;
    note_impact(w, valid, spheres, with.known_as, hit.spin, spin.w + (with.is_wall ? REAL(0.0) : hit.virial));
    note_impact(w, other_moves, others, spheres, hit.other_spin, other_spin.w);
    if (w->set.is_wet)
        note_struck(w, round, valid, spheres, with.known_as);
    if ((measures_walls(w) || w->set.shape_count) && any_lane(valid & with.is_wall))
        strike_walls(w, valid & with.is_wall, spheres, places, with, first, hit, time, between.friction);
    if (w->set.deforms)
        scatter_work(w, valid & !with.is_wall, spheres, 2.0f * work_of_image(with.image_velocity, hit.impulse));
    deflect(w, round, true, valid, spheres, own, scale3(hit.impulse, first.inverse_mass), time);
    deflect(w, round, queues_partners, other_moves, others, with.other, scale3(hit.impulse, -second.inverse_mass),
            time);
    return one_if(valid & !with.is_wall & !has_trait(own.traits, queues_partners ? GHOST : 0));
}

#endif
