// Impacts, in rounds. A sphere that has changed its path, or is still waiting, proposes its next impact and lays a
// claim on the partner. An impact happens if it comes first among all proposals that involve either of the two.
#include "candidates.h"
#include "physics/impact.h"
#include "tally.h"

enum pending { WAITS = 1, HAS_LOWER_KEY = 2, PARTNER_MOVES = 4 };

// The spheres of a chunk that have work to do, packed so that lanes stay full when few have.
typedef struct {
    uint spheres[CHUNK + LANES];
    uint count;
} queue;

FORMULA word queued(const queue *q, uint first, mask *valid) {
    word_lanes spheres;
    for (uint lane = 0; lane < LANES; lane++)
        spheres.lane[lane] = q->spheres[first + lane];
    *valid = first + LANE_NUMBERS < q->count;
    return *valid ? spheres.all : (word)(q->spheres[first]);
}

FORMULA void flag_lasting(const world *w, const candidates *c, mask lasting) {
    const word_lanes self = {c->self}, other = {c->is_wall ? c->self : c->name};
    FOR_LANES (lane, lane_bits(lasting))
        flags(w, MAY_LAST)[self.lane[lane]] = flags(w, MAY_LAST)[other.lane[lane]] = 1;
}

// Returns whether any of the spheres has an impact ahead.
FORMULA bool propose(const world *w, candidates *c, word id, word last_partner, bool is_last) {
    real_lanes time = {NEVER};
    word_lanes hash = {(word)(0)}, name = {(word)(NONE)}, pending = {(word)(0)};
    while (next_candidate(w, c)) {
        word traits;
        const encounter met = meet_candidate(w, c, &traits);
        const mask lasting = c->valid & (is_last ? met.lasting_if_last : met.lasting);
        if (any_lane(lasting))
            flag_lasting(w, c, lasting);
        const mask hits = c->valid & (met.impact_time < NEVER) & (c->name != last_partner);
        if (!any_lane(hits))
            continue;
        const word key = key_of_candidate(w, c);
        const mask first = hits & comes_first(met.impact_time, pair_hash(id, key), time.all, hash.all);
        const word kind = WAITS + one_if(id < key) * HAS_LOWER_KEY + one_if(!has_trait(traits, FIXED)) * PARTNER_MOVES;
        time.all = first ? met.impact_time : time.all;
        hash.all = first ? pair_hash(id, key) : hash.all;
        name.all = first ? c->name : name.all;
        pending.all = first ? kind : pending.all;
    }
    const word_lanes self = {c->self};
    const uint waiting = lane_bits(pending.all != 0u);
    FOR_LANES (lane, waiting) {
        proposal made = {time.lane[lane], hash.lane[lane], name.lane[lane], NONE};
        if (!is_last && (pending.lane[lane] & PARTNER_MOVES))
            made.next_claim = atomic_xchg(chain(w, FIRST_CLAIM) + made.partner, self.lane[lane]);
        w->proposals[self.lane[lane]] = made;
        flags(w, PENDING)[self.lane[lane]] = pending.lane[lane];
    }
    return waiting != 0;
}

// The last search only finds what is left over.
STAGE(search_impacts) {
    if (phase > 0 && !w->control->any_pending[phase - 1])
        return;
    queue q;
    q.count = 0;
    FOR_BLOCKS (first, w->set.count) {
        const mask due = phase == 0 ? (mask)(0) : is_flagged(w, CHANGED, first) | is_flagged(w, PENDING, first);
        if (phase > 0 && !any_lane(due))
            continue;
        FOR_LANES (lane, lane_bits(due))
            q.spheres[q.count++] = first + lane;
        BYTES_AT(flags(w, CHANGED), first) = BYTES_AT(flags(w, PENDING), first) = 0;
    }

    bool any_pending = false;
    word tests = 0;
    const uint start = min(item * CHUNK, w->set.count);
    const uint count = phase == 0 ? min(CHUNK, w->set.count - start) : q.count;
    for (uint k = 0; k < count; k += LANES) {
        candidates c;
        word id, last_partner = NONE;
        if (phase == 0) {
            global const uint *home = w->state + HOME(start + k);
            c = candidates_of_block(w, start + k, !has_trait(WORDS_IN(home, TRAITS), FIXED));
            id = WORDS_IN(home, ID);
        } else {
            mask valid;
            const word spheres = queued(&q, k, &valid);
            c = candidates_of(w, spheres, valid);
            id = gather_column(w, ID, spheres);
            last_partner = gather_words(chain(w, LAST_PARTNER), spheres);
        }
        any_pending |= propose(w, &c, id, last_partner, phase == IMPACT_ROUNDS);
        tests += c.count;
    }
    if (any_pending)
        w->control->any_pending[phase] = 1;
    tally(w, PAIR_TESTS, item, sum_of_lanes(tests));
}

// Two proposals that tie are the same pair's, and the sphere with the lower id acts on it.
FORMULA bool yields_to(const world *w, proposal own, uint pending, uint rival) {
    const proposal other = w->proposals[rival];
    const ulong order = upsample(as_uint(own.time + 0.0f), own.hash);
    return upsample(as_uint(other.time + 0.0f), other.hash) < order + !(pending & HAS_LOWER_KEY);
}

FORMULA bool comes_first_for(const world *w, uint sphere, proposal own, uint pending, uint claimed) {
    if (claimed != sphere && flags(w, PENDING)[claimed] && yields_to(w, own, pending, claimed))
        return false;
    for (uint rival = chain(w, FIRST_CLAIM)[claimed]; rival != NONE; rival = w->proposals[rival].next_claim)
        if (rival != sphere && yields_to(w, own, pending, rival))
            return false;
    return true;
}

FORMULA bool may_strike(const world *w, uint sphere) {
    const proposal own = w->proposals[sphere];
    const uint pending = flags(w, PENDING)[sphere];
    return (!(pending & PARTNER_MOVES) || comes_first_for(w, sphere, own, pending, own.partner)) &&
           comes_first_for(w, sphere, own, pending, sphere);
}

FORMULA void deflect(const world *w, uint round, mask moves, word spheres, word partners, path own, real3 change,
                     real3 spin, real virial, real time) {
    own.velocity = add3(own.velocity, change);
    accumulate3(&own.position, &own.remainder, scale3(change, -time));
    own.reach = reach_along(w, own);
    addresses at = {spheres};
    const record_lanes position = to_records(own.position, own.reach), velocity = to_records(own.velocity, time);
    const record_lanes remainder = to_records(own.remainder, own.radius), spins = to_records(spin, virial);
    const word_lanes partner = {partners};
    FOR_LANES (lane, lane_bits(moves)) {
        const uint sphere = at.lane[lane];
        path_plane(w, PATH_POSITION)[sphere] = position.lane[lane];
        path_plane(w, PATH_VELOCITY)[sphere] = velocity.lane[lane];
        path_plane(w, PATH_REMAINDER)[sphere] = remainder.lane[lane];
        path_plane(w, PATH_SPIN)[sphere] = spins.lane[lane];
        chain(w, LAST_PARTNER)[sphere] = partner.lane[lane];
        flags(w, CHANGED)[sphere] = 1;
    }
    queue_strays(w, round + 1, moves, spheres, own, gather_records(w->anchors, &at));
}

// Returns how many of the impacts were between spheres.
FORMULA word strike(const world *w, uint round, word spheres, mask valid) {
    addresses at = {spheres};
    const real4 proposed = gather_records((global const float4 *)w->proposals, &at);
    const word names = as_word(proposed.xyz.z);
    const path own = gather_paths(w, spheres);
    const partner with = gather_partners(w, own, names);
    addresses other_at = {with.record};
    const real4 spin = gather_records(path_plane(w, PATH_SPIN), &at);
    const real4 other_spin = gather_records(path_plane(w, PATH_SPIN), &other_at);
    const striker first = {spin.xyz, own.radius, as_real(gather_column(w, INVERSE_MASS, spheres))};
    const mask other_moves = valid & !has_trait(with.other.traits, FIXED);
    const real other_inverse_mass = as_real(gather_column(w, INVERSE_MASS, other_moves ? names : spheres));
    const striker second = {other_spin.xyz, with.other.radius, other_moves ? other_inverse_mass : REAL(0.0)};

    const motion relative = image_at(with.pair.relative, proposed.xyz.x, periods_of(w));
    const real refined =
        refined_impact_time(relative, with.pair.touch_distance, proposed.xyz.x, with.pair.from, w->set.dt);
    const real time = with.is_wall ? proposed.xyz.x : refined;
    const real3 separation = choose3(with.is_wall, scale3(with.wall_normal, own.radius), position_at(relative, time));
    const real3 coefficients = surface_between(w, own.traits, with.other.traits);
    const surface between = {coefficients.x, coefficients.y, coefficients.z};
    const impact hit = collide(first, second, separation, velocity_at(relative, time), between);

    deflect(w, round, valid, spheres, names, own, scale3(hit.impulse, first.inverse_mass), hit.spin,
            spin.w + (with.is_wall ? REAL(0.0) : hit.virial), time);
    deflect(w, round, other_moves, other_moves ? names : spheres, spheres, with.other,
            scale3(hit.impulse, -second.inverse_mass), hit.other_spin, other_spin.w, time);
    if (measures_walls(w))
        tally_wall_impulses(w, valid & with.is_wall, names, hit.impulse);
    return one_if(valid & !with.is_wall);
}

STAGE(collide_pairs) {
    if (!w->control->any_pending[phase])
        return;
    queue q;
    q.count = 0;
    FOR_BLOCKS (first, w->set.count) {
        FOR_LANES (lane, lane_bits(is_flagged(w, PENDING, first))) {
            q.spheres[q.count] = first + lane;
            q.count += may_strike(w, first + lane);
        }
    }
    word collisions = 0;
    for (uint k = 0; k < q.count; k += LANES) {
        mask valid;
        const word spheres = queued(&q, k, &valid);
        collisions += strike(w, phase, spheres, valid);
    }
    tally(w, STEP_COLLISIONS, item, sum_of_lanes(collisions));
}
