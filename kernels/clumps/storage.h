// Reaching a clump's data, and a member's.
#ifndef PRILL_CLUMPS_STORAGE_H
#define PRILL_CLUMPS_STORAGE_H

#include "core/compensated.h"
#include "core/optional.h"
#include "layout/clump_layout.h"
#include "physics/clump.h"

#define CLUMP_HOME(slot) HOME_AMONG(slot, SLICE, CLUMP_COLUMNS)

FORMULA global uint *clump_home(const world *w, uint copy, uint slot) {
    return w->clumps + CLUMPS_AT(w->set, copy) + CLUMP_HOME(slot);
}

FORMULA global uint *member_home(const world *w, uint sphere) {
    return OPTIONAL_HOME(w, w->optional, sphere, clump);
}

FORMULA global float4 *roll_of(const world *w) {
    return (global float4 *)(w->clumps + ROLL_AT(w->set));
}

// A column of the clumps in these slots, and those after it.
FORMULA real gather_of_clumps(const world *w, word slots, uint column) {
    return as_real(gather_words(clump_home(w, w->set.clump_copy, 0) + column * SLICE, CLUMP_HOME(slots)));
}

FORMULA real3 gather_clump_vectors(const world *w, word slots, uint column) {
    return make3(gather_of_clumps(w, slots, column), gather_of_clumps(w, slots, column + 1),
                 gather_of_clumps(w, slots, column + 2));
}

FORMULA quaternion gather_turns(const world *w, word slots, uint column) {
    const quaternion made = {gather_clump_vectors(w, slots, column), gather_of_clumps(w, slots, column + 3)};
    return made;
}

// The last slice may end with slots that are not in use.
FORMULA word members_in(const world *w, uint first) {
    const word count = WORDS_IN(clump_home(w, w->set.clump_copy, first), CLUMP_MEMBERS);
    return first + LANE_NUMBERS < w->set.clump_count ? count : (word)(0);
}

typedef struct {
    mask is_there;
    real3 offset;
    word slot;
} enrolled;

// The members of this number, of a block of clumps that have `count`. One that has no such member gives its first
// again, and an empty lane the slot after the last, so that none reads what another work-item writes.
FORMULA enrolled enrolled_member(const world *w, uint first, word count, uint number) {
    const mask is_there = number < count;
    const word start = WORDS_IN(clump_home(w, w->set.clump_copy, first), CLUMP_ROLL);
    const real4 entry = gather_records(roll_of(w), is_there ? start + number : count != 0u ? start : (word)(0));
    const enrolled made = {is_there, entry.xyz, count != 0u ? as_word(entry.w) : (word)(w->set.stored)};
    return made;
}

FORMULA twofold3 read_twofold(global const uint *home, uint column) {
    const twofold3 made = {read3(home, column), read3(home, column + CLUMP_NUMBERS)};
    return made;
}

FORMULA void write_twofold(global uint *home, uint column, twofold3 number) {
    write3(home, column, number.value);
    write3(home, column + CLUMP_NUMBERS, number.remainder);
}

// What a clump shows its members.
typedef struct {
    twofold3 position;
    real3 velocity, spin;
    quaternion turn;
} clump_motion;

FORMULA lane_lines clump_lines(const world *w, word slots) {
    const addresses at = {slots};
#define LINE(k) (global float4 *)(w->clumps + CLUMP_LINES_AT(w->set)) + line_of(at.lane[k])
    const lane_lines lines = {{EACH_LANE(LINE)}};
#undef LINE
    return lines;
}

FORMULA void show_clumps(const world *w, uint first, clump_motion it) {
    const lane_lines lines = clump_lines(w, first + LANE_NUMBERS);
    store_in_lines(lines, 0, it.position.value, it.velocity.x);
    store_in_lines(lines, 1, it.position.remainder, it.velocity.y);
    store_in_lines(lines, 2, it.spin, it.velocity.z);
    store_in_lines(lines, 3, it.turn.axial, it.turn.dip);
}

FORMULA clump_motion shown_clumps(const world *w, word slots) {
    const lane_lines lines = clump_lines(w, slots);
    const real8 front = load_half_lines(lines, 0), back = load_half_lines(lines, 1);
    const clump_motion made = {{front.first.xyz, front.second.xyz},
                               make3(front.first.w, front.second.w, back.first.w),
                               back.first.xyz,
                               {back.second.xyz, back.second.w}};
    return made;
}

// A member that is fixed, or has been removed, stays where it is as a plain sphere would.
FORMULA mask is_carried(const world *w, uint first, word traits) {
    return (WORDS_IN(member_home(w, first), MEMBER_CLUMP) != 0u) & !has_trait(traits, FIXED);
}

FORMULA word carrying_slots(const world *w, uint first, mask carried) {
    return carried ? WORDS_IN(member_home(w, first), MEMBER_CLUMP) - 1u : (word)(0);
}

#endif
