// Keeping ghosts up to date within a step. One stage writes a letter for each route whose sphere has news, and the
// other reads the letters that have come. Both take one sphere at a time, with the same numbers in every lane.
#include "bonds/nodes.h"
#include "force/half_step.h"
#include "heat/records.h"
#include "impulse/blows.h"
#include "impulse/rounds.h"

FORMULA global uint *halo_words(const world *w) {
    return (global uint *)w->halo;
}

FORMULA global uint *letter_at(const world *w, uint kind, uint index) {
    return (global uint *)(w->halo + 1) + index * words_of_letter(kind);
}

FORMULA global uint *column_of(const world *w, uint sphere, uint column) {
    return w->state + HOME(sphere) + column * SLICE;
}

FORMULA bool is_ghost(const world *w, uint sphere) {
    return *column_of(w, sphere, TRAITS) & GHOST;
}

// A letter on its way in or out, so that what it holds is set down once.
typedef struct {
    global uint *next;
    bool is_read;
} pen;

FORMULA void carry(pen *with, global void *first, uint count, uint stride) {
    for (global uint *words = (global uint *)first; count--; words += stride, with->next++) {
        if (with->is_read)
            *words = *with->next;
        else
            *with->next = *words;
    }
}

// Each rank knows for itself whether a sphere is a ghost. No ghost's path counts as recast, since it has no mover.
FORMULA void carry_traits(const world *w, pen *with, uint sphere, global uint *traits) {
    const uint own = is_ghost(w, sphere) ? GHOST : 0;
    carry(with, traits, 1, 1);
    if (with->is_read)
        *traits = (*traits & ~(uint)(GHOST | RECAST)) | own;
}

FORMULA void carry_path(const world *w, pen *with, uint sphere) {
    global uint *detail = (global uint *)(path_pairs(w, PATH_DETAIL) + sphere);
    carry(with, path_pairs(w, PATH_SWEEP) + sphere, 8, 1);
    carry(with, detail, 7, 1);
    carry_traits(w, with, sphere, detail + 7);
}

FORMULA global float4 *line_for(const world *w, uint parity, uint sphere) {
    return neighbour_records(w, parity) + line_of(sphere);
}

// All that is merely copied.
FORMULA void carry_contents(const world *w, pen with, uint kind, uint number, uint sphere) {
    if (kind == PATH_LETTER || kind == FOLLOWER_LETTER || kind == RECAST_PATH_LETTER)
        carry_path(w, &with, sphere);
    if (kind == PATH_LETTER || kind == FOLLOWER_LETTER) {
        carry(&with, path_plane(w, PATH_SPIN) + sphere, 4, 1);
        carry(&with, movers_of(w, sphere) + MOVER_WALL_WORK * SLICE, is_worked_on(w), 1);
    } else if (kind == BODY_LETTER) {
        carry(&with, body_pairs(w, number) + sphere, 8, 1);
        carry(&with, body_plane(w, number, BODY_TRAVEL) + sphere, 4, 1);
    } else if (kind == STRICKEN_LETTER) {
        carry(&with, stricken_pairs(w, number) + sphere, 8, 1);
    } else if (kind == STATE_LETTER) {
        carry(&with, column_of(w, sphere, POSITION), SPIN_LAST + 1 - POSITION, SLICE);
        carry_traits(w, &with, sphere, column_of(w, sphere, TRAITS));
    } else if (kind == PULL_LETTER) {
        carry(&with, pulls_of(w, sphere) + PULL * SLICE, 3, SLICE);
    } else if (kind == RECORD_LETTER) {
        global float4 *line = line_for(w, number, sphere);
        for (uint record = LINE_POSITION; record < LINE_CONSTANTS; record++)
            carry(&with, line + record * LINE_ROW, 4, 1);
        carry_traits(w, &with, sphere, (global uint *)(line + LINE_CONSTANTS * LINE_ROW) + 2);
    } else if (kind == TURN_LETTER) {
        carry(&with, bond_records(w, NODE_TURNS) + bond_array(w, SLOT_NODES)[sphere], 8, 1);
    } else if (kind == TEMPERATURE_LETTER) {
        pen again = with;
        carry(&with, temperatures_of(w, number) + sphere, 2, 1);
        if (with.is_read)
            carry(&again, OPTIONAL_HOME(w, w->optional, sphere, temperature), 2, SLICE);
    }
}

FORMULA bool is_recast(const world *w, uint sphere) {
    return as_uint(path_pairs(w, PATH_DETAIL)[sphere].s7) & RECAST;
}

FORMULA bool has_news(const world *w, uint kind, uint round, uint sphere) {
    if (kind == PROPOSAL_LETTER)
        return flags(w, PENDING)[sphere];
    if (kind == CLAIM_LETTER)
        return IS_CLAIM(chain(w, FIRST_CLAIM)[sphere], round);
    if (kind == FOLLOWER_LETTER || kind == PATH_LETTER)
        return flags(w, CHANGED)[sphere] >= (kind == FOLLOWER_LETTER ? HAS_FOLLOWED : 1);
    if (kind == LATE_FLAG_LETTER)
        return flags(w, FLAGGED_LATE)[sphere];
    if (kind == FLAG_LETTER) // begin_paths has flagged the others on every rank
        return flags(w, MAY_LAST)[sphere] && !w->set.is_wet && !(*column_of(w, sphere, TRAITS) & (LOADED | FIXED));
    if (kind == BODY_LETTER || kind == STRICKEN_LETTER)
        return flags(w, MAY_LAST)[sphere];
    if (kind == RECAST_PATH_LETTER)
        return is_recast(w, sphere);
    if (kind == STATE_LETTER && !w->set.is_soft) // a ghost that has followed its path ends where its sphere does
        return is_recast(w, sphere) || *column_of(w, sphere, TRAITS) & REMOVED;
    if (kind == TURN_LETTER)
        return bond_array(w, SLOT_NODES)[sphere] != NONE;
    return kind != NO_LETTER;
}

FORMULA uint first_claimant(const world *w, uint round, uint sphere) {
    uint first = CLAIMANT(chain(w, FIRST_CLAIM)[sphere]);
    for (uint claim = proposal_of(w, first).next_claim; IS_CLAIM(claim, round);
         claim = proposal_of(w, CLAIMANT(claim)).next_claim)
        if (order_of(proposal_of(w, CLAIMANT(claim))) < order_of(proposal_of(w, first)))
            first = CLAIMANT(claim);
    return first;
}

FORMULA void write_letter(const world *w, global uint *letter, uint kind, uint number, uint sphere) {
    if (kind <= FOLLOWER_LETTER) {
        const uint proposer = kind == CLAIM_LETTER ? first_claimant(w, number, sphere) : sphere;
        const proposal made = proposal_of(w, proposer);
        const uint pending = flags(w, PENDING)[proposer];
        letter[1] = kind == CLAIM_LETTER      ? w->identities[proposer]
                    : pending & PARTNER_MOVES ? w->identities[made.partner]
                                              : NONE;
        letter[2] = as_uint(made.time);
        letter[3] = made.hash;
        if (kind == PROPOSAL_LETTER)
            letter[4] = pending;
    }
    carry_contents(w, (pen){letter + 1 + (kind == FOLLOWER_LETTER), false}, kind, number, sphere);
    if (kind == STRICKEN_LETTER) // a blow may reach it from a ghost, which stirs nothing
        flags(w, STIRRED)[sphere] = flags(w, STIRRED + 1)[sphere] = 1;
}

FORMULA void note_excursion(const world *w, uint counter, uint stray) {
    const path own = gather_paths(w, (word)(stray));
    const real4 anchor = gather_records(w->anchors, (word)(stray));
    if (is_ghost(w, stray) || !any_lane(leaves_ball(w, own, anchor.xyz, anchor.w + w->halo->margin)))
        return;
    const float8 sweep = path_pairs(w, PATH_SWEEP)[stray];
    const float3 travel = sweep.s135 * w->set.dt;
    global const float *position = (global const float *)column_of(w, stray, POSITION);
    const excursion made = {w->identities[stray],
                            {position[0], position[SLICE], position[2 * SLICE]},
                            {sweep.s0, sweep.s2, sweep.s4},
                            {travel.x, travel.y, travel.z},
                            sweep.s6 + 2.0f * cell_slack(w)};
    const uint place = atomic_inc(w->halo->excursions + counter);
    if (place < w->halo->excursion_room)
        ((global excursion *)(halo_words(w) + w->halo->first_excursion))[place] = made;
}

// A search has just ended. The ghosts' flags are those of the round before, and its strays must be checked.
FORMULA void end_search(const world *w, uint item, uint round, uint counter) {
    FOR_SPHERES (index, w->halo->ghosts) {
        const uint ghost = halo_words(w)[w->halo->first_route + w->halo->exports + index];
        flags(w, PENDING)[ghost] = flags(w, CHANGED)[ghost] = 0;
    }
    const uint first = strays_before(w, round), until = min(first + w->control->strays[round], w->set.stray_capacity);
    FOR_SPHERES (index, max(until, first) - first)
        note_excursion(w, counter, w->strays[first + index]);
}

// It also says whether the step has had room so far.
STAGE(write_letters) {
    const uint counter = phase % 2, kind = phase / 2 % LETTER_KINDS, number = phase / 2 / LETTER_KINDS;
    global halo_head *head = w->halo;
    const uint first = goes_to_owner(kind) ? head->exports : 0;
    const bool ends_search = kind == PROPOSAL_LETTER || kind == NO_LETTER;
    const bool is_void = ends_search && w->control->halt != RUNNING; // the search has not run, and the step ends here
    const uint routes = goes_to_owner(kind) ? head->ghosts : head->exports;
    FOR_SPHERES (index, is_void ? 0 : routes) {
        const uint sphere = halo_words(w)[head->first_route + first + index];
        if (!has_news(w, kind, number, sphere))
            continue;
        global uint *letter = letter_at(w, kind, atomic_inc(head->written + counter));
        letter[0] = first + index;
        write_letter(w, letter, kind, number, sphere);
    }
    if (ends_search && !is_void)
        end_search(w, item, number, counter);
    if (item != 0)
        return;
    head->written[!counter] = head->excursions[!counter] = 0;
    if (!w->set.is_soft)
        w->control->overflow = overflow_of(w, AUDIT_ROUND);
}

// A ghost that proposes to one of this rank's spheres joins the list of those that may strike. Both owners then make
// the impact, from the same bits.
FORMULA void read_proposal(const world *w, global const uint *letter, uint round, uint ghost) {
    const uint partner = letter[1];
    proposal made = {as_float(letter[2]), letter[3], partner, NONE};
    if (partner != NONE)
        made.next_claim = atomic_xchg(chain(w, FIRST_CLAIM) + partner, CLAIM_OF(ghost, round));
    store_proposal(w, ghost, made);
    flags(w, PENDING)[ghost] = letter[4];
    if (partner != NONE && !is_ghost(w, partner))
        due_list(w, round + 1)[atomic_inc(&w->control->listed[round + 1])] = ghost;
}

// A claimant that is not here has a stand-in, in a second plane of proposals.
FORMULA void read_claim(const world *w, global const uint *letter, uint round, uint ghost) {
    if (letter[1] != NONE)
        return;
    const uint stand_in = w->set.plane + ghost;
    store_proposal(w, stand_in, (proposal){as_float(letter[2]), letter[3], ghost, chain(w, FIRST_CLAIM)[ghost]});
    chain(w, FIRST_CLAIM)[ghost] = CLAIM_OF(stand_in, round);
}

FORMULA void note_following(const world *w, uint round, uint follower, uint heavy) {
    chain(w, LAST_PARTNER)[follower] = heavy;
    flags(w, CHANGED)[follower] = 1;
    if (w->set.is_wet)
        chain(w, STRUCK_PARTNERS + round)[follower] = heavy;
}

// If this rank has made the impact too, it has queued the stray already.
FORMULA void read_path(const world *w, global uint *contents, uint kind, uint round, uint sphere) {
    bool is_known = true;
    for (uint k = 0; k < 8; k++)
        is_known &= contents[k] == ((global const uint *)(path_pairs(w, PATH_SWEEP) + sphere))[k];
    carry_contents(w, (pen){contents, true}, kind, round, sphere);
    if (!is_known)
        queue_strays(w, round + 1, LANE_NUMBERS == 0u, (word)(sphere), gather_paths(w, (word)(sphere)),
                     gather_records(w->anchors, (word)(sphere)));
}

FORMULA void renew_ball(const world *w, uint parity, uint sphere) {
#define LINE(k) line_for(w, parity, sphere)
    const lane_lines lines = {{EACH_LANE(LINE)}};
#undef LINE
    const real4 ball = ball_of(w, read_lines(lines).sphere);
    balls_of(w, parity)[sphere] = to_records(ball.xyz, ball.w).lane[0];
}

STAGE(read_letters) {
    const uint kind = phase / 2 % LETTER_KINDS, number = phase / 2 / LETTER_KINDS;
    FOR_SPHERES (index, w->halo->received) {
        global uint *letter = letter_at(w, kind, index);
        const uint sphere = letter[0];
        if (kind == PROPOSAL_LETTER)
            read_proposal(w, letter, number, sphere);
        else if (kind == CLAIM_LETTER)
            read_claim(w, letter, number, sphere);
        else if (kind == FOLLOWER_LETTER || kind == PATH_LETTER || kind == RECAST_PATH_LETTER)
            read_path(w, letter + 1 + (kind == FOLLOWER_LETTER), kind, number, sphere);
        else
            carry_contents(w, (pen){letter + 1, true}, kind, number, sphere);
        if (kind == FOLLOWER_LETTER)
            note_following(w, number, sphere, letter[1]);
        if (kind == LATE_FLAG_LETTER)
            flags(w, FLAGGED_LATE)[sphere] = 1;
        if (kind == LATE_FLAG_LETTER || kind == FLAG_LETTER)
            flags(w, MAY_LAST)[sphere] = 1;
        if (LANES > 1 && kind == RECORD_LETTER && !w->set.is_dense)
            renew_ball(w, number, sphere);
    }
}
