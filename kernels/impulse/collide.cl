// The second half of a round: the impacts that come first happen.
#include "impulse/contacts.h"
#include "impulse/rounds.h"
#include "physics/impact.h"
#include "walls/wall_tally.h"

// A sort key with the same order as comes_first: by time, then by hash. A float that is not negative sorts as its bits
// do, and adding zero turns -0 into +0.
FORMULA ulong order_of(proposal made) {
    return upsample(as_uint(made.time + 0.0f), made.hash);
}

// Two proposals that tie are the same pair's, and the sphere with the lower id acts on it.
FORMULA bool yields_to(const world *w, proposal own, uint pending, uint rival) {
    const proposal other = proposal_of(w, rival);
    return order_of(other) < order_of(own) + !(pending & HAS_LOWER_KEY);
}

FORMULA bool comes_first_for(const world *w, uint sphere, proposal own, uint pending, uint claimed) {
    if (claimed != sphere && flags(w, PENDING)[claimed] && yields_to(w, own, pending, claimed))
        return false;
    for (uint rival = chain(w, FIRST_CLAIM)[claimed]; rival != NONE; rival = proposal_of(w, rival).next_claim)
        if (rival != sphere && yields_to(w, own, pending, rival))
            return false;
    return true;
}

FORMULA bool may_strike(const world *w, uint sphere) {
    const proposal own = proposal_of(w, sphere);
    const uint pending = flags(w, PENDING)[sphere];
    return (!(pending & PARTNER_MOVES) || comes_first_for(w, sphere, own, pending, own.partner)) &&
           comes_first_for(w, sphere, own, pending, sphere);
}

// A partner that may be a sphere in some lanes and a wall in others.
typedef struct {
    path other;
    pairing pair;
    mask is_wall;
    real3 wall_normal, wall_spin, wall_arm;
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
        with.wall_spin = choose3(is_facet, facet_record(w, places, FACET_SPIN).xyz, zero3());
        with.wall_arm = choose3(is_facet, facet_record(w, places, FACET_ARM).xyz, with.wall_arm);
        with.known_as = is_facet ? wall.key : names;
        with.other.velocity = choose3(is_facet, wall.velocity, with.other.velocity);
        with.other.traits = is_facet ? wall.traits : with.other.traits;
        separation = choose3(is_facet, wall.offset, separation);
    }
    with.pair = pairing_from(w, own, with.other, separation);
    return with;
}

FORMULA void deflect(const world *w, uint round, bool queues, mask moves, word spheres, word partners, path own,
                     real3 change, real3 spin, real virial, real time) {
    own.velocity = add3(own.velocity, change);
    accumulate3(&own.position, &own.remainder, scale3(change, -time));
    own.reach = reach_along(w, own);
    own.time = time;
    own.traits |= round >= FIRST_LATE_ROUND ? CROWDED : 0u;
    const pair_lanes sweep = sweep_of(own), detail = detail_of(own);
    const record_lanes spins = to_records(spin, virial);
    const word_lanes at = {spheres}, partner = {partners};
    FOR_LANES (lane, lane_bits(moves)) {
        const uint sphere = at.lane[lane];
        path_pairs(w, PATH_SWEEP)[sphere] = sweep.lane[lane];
        path_pairs(w, PATH_DETAIL)[sphere] = detail.lane[lane];
        path_plane(w, PATH_SPIN)[sphere] = spins.lane[lane];
        chain(w, LAST_PARTNER)[sphere] = partner.lane[lane];
        flags(w, CHANGED)[sphere] = 1;
    }
    if (queues)
        queue_strays(w, round + 1, moves, spheres, own, gather_records(w->anchors, spheres));
}

// Returns how many of the impacts were between spheres.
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
    const impact hit = collide(first, second, separation, velocity_at(relative, time), between);

    deflect(w, round, true, valid, spheres, with.known_as, own, scale3(hit.impulse, first.inverse_mass), hit.spin,
            spin.w + (with.is_wall ? REAL(0.0) : hit.virial), time);
    deflect(w, round, queues_partners, other_moves, other_moves ? names : spheres, spheres, with.other,
            scale3(hit.impulse, -second.inverse_mass), hit.other_spin, other_spin.w, time);
    if (measures_walls(w) && any_lane(valid & with.is_wall))
        tally_wall_loads(w, valid & with.is_wall, wall_of_key(with.known_as),
                         add3(with.wall_arm, travel_by(relative, time)), hit.impulse, twist_of(first, hit));
    if (w->set.shape_count && any_lane(valid & with.is_wall)) {
        const word_lanes at = {spheres};
        const real_lanes work = {work_of_wall(with.other.velocity, with.wall_spin, hit.impulse, twist_of(first, hit))};
        FOR_LANES (lane, lane_bits(valid & with.is_wall)) {
            global uint *total = movers_of(w, at.lane[lane]) + MOVER_WALL_WORK * SLICE;
            *total = as_uint(as_float(*total) + work.lane[lane]);
        }
    }
    return one_if(valid & !with.is_wall);
}

// A follower is a much lighter sphere whose next impact is with a heavy one (see HEAVY_RATIO). The linked list of
// followers borrows the LAST_PARTNER array. That is safe, because no other work-item uses a follower's entry in this
// stage, and the follower's impact then overwrites it.
FORMULA global uint *follower_links(const world *w) {
    return chain(w, LAST_PARTNER);
}

// Lists the much lighter spheres that wait for `heavy` alone, and returns the first, or NONE.
FORMULA uint list_followers(const world *w, uint winner, uint heavy) {
    global const uint *inverse_masses = w->identities + w->set.plane;
    uint head = NONE;
    for (uint sphere = chain(w, FIRST_CLAIM)[heavy]; sphere != NONE; sphere = proposal_of(w, sphere).next_claim) {
        if (sphere != winner &&
            any_lane(as_float(inverse_masses[sphere]) > HEAVY_RATIO * as_float(inverse_masses[heavy])) &&
            comes_first_for(w, sphere, proposal_of(w, sphere), flags(w, PENDING)[sphere], sphere)) {
            follower_links(w)[sphere] = head;
            head = sphere;
        }
    }
    return head;
}

// Ids break the rare tie of both time and hash, so that the order never depends on places in memory.
FORMULA bool follows_sooner(const world *w, uint one, uint other) {
    const ulong order = order_of(proposal_of(w, one)), other_order = order_of(proposal_of(w, other));
    return order < other_order || (order == other_order && w->identities[one] < w->identities[other]);
}

// Where the run of followers in order that begins at `first` ends: the follower after it, or NONE.
FORMULA uint end_of_run(const world *w, uint first) {
    global const uint *next = follower_links(w);
    while (next[first] != NONE && follows_sooner(w, first, next[first]))
        first = next[first];
    return next[first];
}

// A merge sort of the list in place: each pass merges its runs two by two. A boulder may have thousands of followers.
FORMULA uint sort_followers(const world *w, uint head) {
    global uint *next = follower_links(w);
    for (uint runs = 2; runs > 1;) {
        uint rest = head, tail = NONE;
        for (runs = 0; rest != NONE; runs++) {
            const uint middle = end_of_run(w, rest), end = middle == NONE ? NONE : end_of_run(w, middle);
            for (uint left = rest, right = middle; left != middle || right != end;) {
                const bool takes_left = right == end || (left != middle && follows_sooner(w, left, right));
                const uint taken = takes_left ? left : right;
                left = takes_left ? next[taken] : left;
                right = takes_left ? right : next[taken];
                if (tail == NONE)
                    head = taken;
                else
                    next[tail] = taken;
                tail = taken;
            }
            rest = end;
        }
        next[tail] = NONE;
    }
    return head;
}

// `heavy` is one of the two spheres of the impact that `winner` has just made, so no other work-item touches it.
FORMULA word serve_followers(const world *w, uint round, uint winner, uint heavy) {
    const mask one_lane = LANE_NUMBERS == 0u;
    word collisions = 0;
    const uint head = list_followers(w, winner, heavy);
    if (head == NONE)
        return collisions;
    for (uint follower = sort_followers(w, head), next; follower != NONE; follower = next) {
        next = follower_links(w)[follower];
        collisions += strike(w, round, (word)(follower), one_lane, false);
    }
    queue_strays(w, round + 1, one_lane, (word)(heavy), gather_paths(w, (word)(heavy)),
                 gather_records(w->anchors, (word)(heavy)));
    return collisions;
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
        collisions += strike(w, phase, spheres, valid, true);
    }
    for (uint k = 0; w->set.has_heavy && k < 2 * q.count; k++) {
        const uint winner = q.spheres[k / 2];
        if (k % 2 == 0 || (flags(w, PENDING)[winner] & PARTNER_MOVES))
            collisions += serve_followers(w, phase, winner, k % 2 ? proposal_of(w, winner).partner : winner);
    }
    tally(w, STEP_COLLISIONS, item, sum_of_lanes(collisions));
}
