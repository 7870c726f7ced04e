// The narrowphase: for the sphere in each lane, the partners that pass the quick test, one at a time. Listed neighbours
// come first, then links to strays, then plain walls, then facets. A partner may come more than once.
#ifndef PRILL_IMPULSE_CANDIDATES_H
#define PRILL_IMPULSE_CANDIDATES_H

#include "impulse/liquid.h"
#include "physics/bridge.h"
#include "walls/facets.h"

typedef struct {
    path own;
    word self, row, count;
    mask searching;
    bool adjacent;          // the lanes hold adjacent spheres
    uint longest, screened; // of the lists
    word passed;            // a bit for each of the 32 neighbours before `screened`
    word link;
    uint next_wall; // once it is past them all, `link` follows the chain of facets

    // The current partner: a plain wall for all lanes, or a sphere or a facet for each.
    bool is_wall;
    word name;
    mask valid;
    slicing slices;
    bool is_unfinished; // its exact test needs another slice, so it comes again
} candidates;

FORMULA candidates candidates_from(path own, word self, mask searching, word row, word count, word link) {
    candidates c;
    c.own = own;
    c.self = self;
    c.searching = searching;
    c.row = ROW_HOME(row, self, 1);
    c.count = searching ? count : (word)(0);
    c.link = searching ? link : (word)(NONE);
    c.longest = greatest_lane(c.count);
    c.screened = c.next_wall = 0;
    c.passed = 0;
    c.adjacent = c.is_wall = c.is_unfinished = false;
    return c;
}

// Spheres with the trait `idle` do not search.
FORMULA candidates candidates_of_block(const world *w, uint first, mask wanted, uint idle) {
    const path own = load_paths(w, first);
    candidates c = candidates_from(
        own, first + LANE_NUMBERS, wanted & !has_trait(own.traits, idle), rows_of(w, NEIGHBOUR_ROWS)[first / SLICE],
        WORDS_AT(counts_of(w, NEIGHBOUR_ROWS), first), WORDS_AT(chain(w, FIRST_LINK), first));
    c.adjacent = true;
    return c;
}

FORMULA candidates candidates_of(const world *w, word spheres, mask searching) {
    return candidates_from(
        gather_paths(w, spheres), spheres, searching, gather_words(rows_of(w, NEIGHBOUR_ROWS), spheres / SLICE),
        gather_words(counts_of(w, NEIGHBOUR_ROWS), spheres), gather_words(chain(w, FIRST_LINK), spheres));
}

typedef struct {
    word near, brisk; // a bit for each slot
} screening;

// The bits of the slots from `first` on that a list has.
FORMULA word bits_of_slots(word count, uint first) {
    const word left = max(count, (word)(first)) - first;
    return left < 32u ? ((word)(1) << left) - 1u : (word)(NONE);
}

// The quick test, on two paths' sweeps. A stray is linked to all that it may meet, so this need only hold for two
// spheres that are within their skins.
FORMULA mask sweeps_may_meet(const world *w, real8 own, real8 other, bool is_narrow, real3 *travel) {
    const real3 direct = subtract3(own.first.xyz, other.first.xyz);
    *travel = scale3(relative_velocity_in(w, direct, own.second.xyz, other.second.xyz), w->set.dt);
    const real3 apart = LANES > 1 ? nearest_image(direct, periods_of(w)) : nearest_in(w, direct);
    const real reach = own.first.w + other.first.w;
    return is_narrow ? may_meet(apart, *travel, reach, periods_of(w)) : may_meet_image(apart, *travel, reach);
}

// For 32 of one sphere's neighbours, from the slot `first` on, with the neighbours in the lanes. Lanes past the end of
// its list read other lists, or the spare rows.
FORMULA uint screen_sphere(const world *w, uint sphere, uint first, uint count, bool is_narrow) {
    global const float8 *sweeps = path_pairs(w, PATH_SWEEP);
    const float8 sweep = sweeps[sphere];
    const real8 own = {{spread(sweep.even), (real)(sweep.s6)}, {spread(sweep.odd), (real)(sweep.s7)}};
    global const uint *entries = list_of(w, sphere) + first * SLICE;
    const uint slots = min(max(count, first) - first, 32u);
    uint near = 0;
    real3 travel;
    for (uint slot = 0; slot < slots; slot += LANES, entries += LANES * SLICE)
        near |= lane_bits(sweeps_may_meet(w, own, strided_pairs(sweeps, entries, SLICE), is_narrow, &travel)) << slot;
    return slots < 32 ? near & ((1u << slots) - 1) : near;
}

// The same for a block of adjacent spheres, with the spheres in the lanes.
FORMULA screening screen_rows(const world *w, const candidates *c, bool is_narrow) {
    global const float8 *sweeps = path_pairs(w, PATH_SWEEP);
    const real8 own = {{c->own.position, c->own.reach}, {c->own.velocity, c->own.time}};
    const word_lanes rows = {c->row};
    global const uint *entries = w->neighbours + rows.lane[0] + c->screened * SLICE;
    const real pull_squared = dot3(c->own.acceleration, c->own.acceleration);
    screening found = {(word)(0), (word)(0)};
    word bit = 1;
    for (uint slot = c->screened; slot < min(c->screened + 32, c->longest); slot++, bit += bit, entries += SLICE) {
        prefetch_listed(sweeps, 8, entries + SPARE_ROWS * SLICE);
        real3 travel;
        found.near |= sweeps_may_meet(w, own, listed_pairs(sweeps, entries), is_narrow, &travel) ? bit : (word)(0);
        found.brisk |= is_too_slow_to_hit(travel, pull_squared, w->set.dt) ? (word)(0) : bit;
    }
    found.near &= bits_of_slots(c->count, c->screened);
    return found;
}

// Runs the quick test on the next 32 entries of the lists, and leaves a bit for each in `passed`. Of adjacent spheres,
// it returns the bits of those that move fast enough for an impact, which are all that a piled sphere needs to search.
FORMULA word screen_neighbours(const world *w, candidates *c, bool is_narrow) {
    screening found = {(word)(0), (word)(0)};
    if (c->adjacent) {
        found = screen_rows(w, c, is_narrow);
    } else {
        const word_lanes sphere = {c->self}, count = {c->count};
        word_lanes near = {(word)(0)};
        FOR_LANES (lane, lane_bits(c->count > c->screened))
            near.lane[lane] = screen_sphere(w, sphere.lane[lane], c->screened, count.lane[lane], is_narrow);
        found.near = near.all;
    }
    c->passed = found.near;
    c->screened += 32;
    return found.brisk;
}

FORMULA bool next_facet(const world *w, candidates *c) {
    if (c->next_wall++ == w->set.wall_count)
        c->link = c->searching ? gather_words(near_plane(w, FIRST_FACET), c->self) : (word)(NONE);
    c->valid = c->link != NONE;
    if (!any_lane(c->valid))
        return false;
    c->name = c->valid ? FIRST_FACET_KEY + c->link : (word)(NONE);
    const word next = as_word(facet_record(w, c->link, FACET_ARM).w);
    c->link = c->valid ? next : (word)(NONE);
    return true;
}

FORMULA bool is_at_facet(const world *w, const candidates *c) {
    return c->next_wall > w->set.wall_count;
}

FORMULA bool next_sphere(const world *w, candidates *c) {
    c->adjacent &= LANES > 1; // a GPU would have to hold the sphere's own path for that
    while (!any_lane(c->passed != 0u) && c->screened < c->longest)
        screen_neighbours(w, c, w->set.is_narrow);
    c->valid = c->passed != 0u;
    if (any_lane(c->valid)) {
        const word slot = c->valid ? c->screened - 32 + lowest_bit(c->passed) : (word)(0);
        c->name = c->valid ? gather_words(w->neighbours, c->row + slot * SLICE) / LISTED : c->self;
        c->passed &= c->passed - 1u;
        return true;
    }
    c->valid = c->link != NONE;
    if (any_lane(c->valid)) {
        const word at = c->valid ? 2u * c->link : (word)(0);
        c->name = c->valid ? gather_words((global const uint *)w->links, at) : c->self;
        c->link = c->valid ? gather_words((global const uint *)w->links + 1, at) : (word)(NONE);
        return true;
    }
    return false;
}

FORMULA mask may_meet_wall(const world *w, const path *own, uint index) {
    const plane wall = plane_at(w, index);
    const real height = height_above(own->position, own->remainder, wall);
    const real reach = w->set.is_wet ? own->reach + 0.5f * w->set.bridge_reach : own->reach;
    return height + least(dot3(own->velocity, wall.normal) * w->set.dt, REAL(0.0)) < reach;
}

FORMULA bool next_wall(const world *w, candidates *c) {
    c->is_wall = true;
    while (c->next_wall < w->set.wall_count) {
        if (shape_number(w, c->next_wall)) {
            c->next_wall++;
            continue;
        }
        c->valid = c->searching & may_meet_wall(w, &c->own, c->next_wall);
        c->name = FIRST_WALL_KEY + c->next_wall++;
        if (any_lane(c->valid))
            return true;
    }
    return w->set.shape_count && next_facet(w, c);
}

FORMULA bool next_candidate(const world *w, candidates *c) {
    if (c->is_unfinished)
        return true;
    c->slices = before_slices();
    if (!c->is_wall && next_sphere(w, c))
        return true;
    c->own = read_again(w, c->self, c->own);
    return next_wall(w, c);
}

FORMULA obstacle obstacle_of(const world *w, const candidates *c) {
    return is_at_facet(w, c) ? facet_obstacle(w, place_of_facet(c->name))
                             : plain_obstacle(c->own, plane_at(w, c->next_wall - 1), c->name);
}

typedef struct {
    pairing pair;
    real3 wall_normal, image_velocity;
    real radius; // the partner's
    word traits;
    word known_as; // a sphere's index, or a wall's key
} meeting;

FORMULA meeting dry_meeting(const world *w, candidates *c) {
    meeting made;
    c->own = read_again(w, c->self, c->own);
    if (c->is_wall) {
        const obstacle wall = obstacle_of(w, c);
        made.radius = REAL(0.0);
        made.traits = wall.traits;
        made.known_as = wall.key;
        made.wall_normal = wall.normal;
        made.image_velocity = zero3();
        made.pair = pair_with_wall(w, c->own, wall);
        if (is_at_facet(w, c))
            made.pair = pressed_by_facet(w, made.pair, place_of_facet(c->name));
        return made;
    }
    const path other = gather_paths(w, c->name);
    c->valid &= !has_trait(other.traits, REMOVED);
    made.radius = other.radius;
    made.traits = other.traits;
    made.known_as = c->name;
    made.wall_normal = zero3();
    made.image_velocity = image_velocity_of(w, c->own, other);
    made.pair = pair_spheres(w, c->own, other);
    return made;
}

FORMULA pairing wet_pairing(const world *w, const candidates *c, meeting with) {
    const attraction liquid = attraction_between(w, c->own.traits, with.traits);
    const real own_ease = unless_fixed(c->own.traits, gather_inverse_masses(w, c->self));
    const real other_ease = c->is_wall ? REAL(0.0) : unless_fixed(with.traits, gather_inverse_masses(w, c->name));
    return with_attraction(with.pair, cohesion_pull(&liquid, c->own.radius, with.radius, REAL(0.0)),
                           own_ease + other_ease, cohesion_reach(&liquid, c->own.radius, with.radius), w->set.dt);
}

// Clears `valid` where the partner has been removed.
FORMULA meeting pair_candidate(const world *w, candidates *c) {
    meeting made = dry_meeting(w, c);
    if (w->set.is_wet)
        made.pair = wet_pairing(w, c, made);
    return made;
}

// The exact test. Its result counts only if the candidate is not left unfinished.
FORMULA encounter encounter_with(const world *w, candidates *c, meeting with) {
    if (c->is_wall)
        return meet_plane(with.pair, with.wall_normal, w->set.dt);
    c->slices = after_slice(c->slices, with.pair, periods_of(w), w->set.dt);
    c->is_unfinished = any_lane(c->slices.open);
    return c->slices.met;
}

#endif
