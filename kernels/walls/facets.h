// Reading the facets that the impulse solver's program for shapes has found.
#ifndef PRILL_WALLS_FACETS_H
#define PRILL_WALLS_FACETS_H

#include "impulse/paths.h"
#include "physics/audit.h"
#include "physics/wear.h"
#include "walls/yielding.h"

// Lanes whose place is NONE read the first.
FORMULA real4 facet_record(const world *w, word places, uint part) {
    return gather_records(w->facets + part, places != NONE ? places * (uint)FACET_RECORDS : (word)(0));
}

// As a partner, a facet is named by its place in the pool.
FORMULA word place_of_facet(word names) {
    return ((names >= FIRST_FACET_KEY) & (names != NONE)) ? names - FIRST_FACET_KEY : (word)(NONE);
}

#define SHAPE_WORD(w, places, member)                                                                                  \
    gather_words((global const uint *)&shape_at(w, 0)->member,                                                         \
                 ((places) != NONE ? as_word(facet_record(w, places, FACET_FORCE).w) : (word)(0)) *                    \
                     (uint)(sizeof(wall_shape) / 4))

// The entries of the facets' walls among those that yield. A lane with no facet has zero too.
FORMULA word yielding_of(const world *w, word places) {
    if (!w->set.yielding_count || !any_lane(places != NONE))
        return 0;
    return places != NONE ? SHAPE_WORD(w, places, yielding) : (word)(0);
}

FORMULA wear_law wear_law_of(const world *w, word places) {
    const wear_law made = {places != NONE ? as_real(SHAPE_WORD(w, places, archard)) : REAL(0.0),
                           places != NONE ? as_real(SHAPE_WORD(w, places, finnie)) : REAL(0.0)};
    return made;
}

// The velocity and spin of the surface, with what a wall that yields has gained so far in this step.
FORMULA screw facet_motion(const world *w, word places) {
    screw made = {facet_record(w, places, FACET_VELOCITY).xyz, facet_record(w, places, FACET_SPIN).xyz};
    const word entries = yielding_of(w, places);
    if (any_yields(w, entries)) {
        const screw lead = answered(w, entries, ANSWER_LEAD);
        made.linear = add3(made.linear, screw_at(lead, facet_record(w, places, FACET_ARM).xyz));
        made.angular = add3(made.angular, lead.angular);
    }
    return made;
}

FORMULA pairing pressed_by_facet(const world *w, pairing pair, word places) {
    pair.other_acceleration = facet_record(w, places, FACET_ACCELERATION).xyz;
    const word entries = yielding_of(w, places);
    if (any_yields(w, entries))
        pair = pressed_by_wall(pair, answered(w, entries, ANSWER_ACCELERATION), facet_record(w, places, FACET_ARM).xyz);
    return pair;
}

// A step may be taken again, so a facet holds what comes to its patch until the step stands. Only its sphere writes it.
FORMULA void load_facets(const world *w, word places, real3 impulse, real3 normal, real wear) {
    if (!w->set.has_patches)
        return;
    const word_lanes at = {places};
    const real_lanes worn = {wear};
    const record_lanes loads = to_records(impulse, length3(tangential3(impulse, normal)));
    FOR_LANES (lane, lane_bits(places != NONE)) {
        global float4 *records = w->facets + at.lane[lane] * FACET_RECORDS;
        records[FACET_IMPULSE] += loads.lane[lane];
        records[FACET_ACCELERATION].w += worn.lane[lane];
    }
}

// The work is that of the wall's pose. What a wall that yields has gained is in its own findings.
FORMULA real work_of_facet(const world *w, word places, real3 impulse, real3 twist) {
    const real work = work_of_wall(facet_record(w, places, FACET_VELOCITY).xyz, facet_record(w, places, FACET_SPIN).xyz,
                                   impulse, twist);
    return places != NONE ? work : REAL(0.0);
}

// A wall of either kind, as one sphere meets it.
typedef struct {
    real3 normal, offset, velocity; // the offset is the sphere's, from any point of the plane
    word key, traits;
    real height; // the offset along the normal, to the last digit
} obstacle;

FORMULA obstacle plain_obstacle(path own, plane wall, word key) {
    const obstacle made = {wall.normal, offset_from(own.position, own.remainder, wall), zero3(), key,
                           wall.traits, height_above(own.position, own.remainder, wall)};
    return made;
}

FORMULA obstacle facet_obstacle(const world *w, word places) {
    real4 normal = facet_record(w, places, FACET_NORMAL);
    const word entries = yielding_of(w, places);
    if (any_yields(w, entries))
        normal.w -=
            dot3(screw_at(answered(w, entries, ANSWER_SHIFT), facet_record(w, places, FACET_ARM).xyz), normal.xyz);
    const obstacle made = {normal.xyz,
                           scale3(normal.xyz, normal.w),
                           facet_motion(w, places).linear,
                           as_word(facet_record(w, places, FACET_VELOCITY).w),
                           as_word(facet_record(w, places, FACET_SPIN).w) | (uint)FIXED,
                           normal.w};
    return made;
}

// The plain walls with these keys, in the lanes that are wanted.
FORMULA plane gather_planes(const world *w, mask wanted, word keys) {
    const word at = wanted ? (keys - FIRST_WALL_KEY) * (uint)WALL_RECORDS : (word)(0);
    return plane_from(gather_records(w->walls + WALL_POINT, at).xyz, gather_records(w->walls + WALL_REMAINDER, at).xyz,
                      gather_records(w->walls + WALL_NORMAL, at), gather_records(w->walls + WALL_NORMAL_REMAINDER, at));
}

// A wall is a fixed partner of no size.
FORMULA pairing pair_with_wall(const world *w, path own, obstacle wall) {
    const path other = {zero3(), zero3(), wall.velocity, zero3(), REAL(0.0), REAL(0.0), REAL(0.0), wall.traits};
    return pairing_from(w, own, other, scale3(wall.normal, wall.height));
}

#endif
