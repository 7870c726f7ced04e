// Reaching the bonds' buffer, and what the force solver's step takes from it: each sphere's sum over its bonds, and
// each pair's allowance.
#ifndef PRILL_BONDS_NODES_H
#define PRILL_BONDS_NODES_H

#include "core/state.h"
#include "layout/bond_layout.h"
#include "physics/bond.h"

#ifdef BONDS
#define HAS_BONDS true
#else
#define HAS_BONDS false
#endif

FORMULA global uint *bond_array(const world *w, uint which) {
    return w->bonds + w->bonds[which];
}

FORMULA global float8 *bond_records(const world *w, uint which) {
    return (global float8 *)bond_array(w, which);
}

FORMULA word nodes_of_block(const world *w, uint first) {
    return WORDS_AT(bond_array(w, SLOT_NODES), first);
}

enum { USUAL_ENDS = 12 };

FORMULA void prefetch_node(const world *w, uint sphere) {
    const uint node = LANES > 1 && sphere < w->set.count ? bond_array(w, SLOT_NODES)[sphere] : NONE;
    if (node == NONE)
        return;
    global const float8 *terms = bond_records(w, END_TERMS) + bond_array(w, FIRST_ENDS)[node];
    prefetch(bond_records(w, NODE_TURNS) + node);
#pragma unroll
    for (uint end = 0; end <= USUAL_ENDS; end += 2)
        prefetch(terms + end);
}

FORMULA bond_terms sum_of_bonds(const world *w, uint first) {
    addresses nodes = {nodes_of_block(w, first)};
    global const uint *first_ends = bond_array(w, FIRST_ENDS);
    global const float8 *terms = bond_records(w, END_TERMS);
    float8 sums[LANES];
#pragma nounroll
    for (uint lane = 0; lane < LANES; lane++) {
        const uint node = nodes.lane[lane];
        prefetch_node(w, first + LANES + lane);
        float8 sum = 0.0f;
        if (node != NONE)
            for (uint end = first_ends[node], until = first_ends[node + 1]; end < until; end++)
                sum += terms[end];
        sums[lane] = sum;
    }
#define ITEM(k) sums[k]
    const real8 all = PAIRS_OF(ITEM);
#undef ITEM
    const bond_terms made = {all.first.xyz, all.second.xyz, all.first.w, all.second.w};
    return made;
}

// Turns a block's nodes through this angle. A slow spin turns one by less in a step than a single float can tell.
FORMULA void turn_nodes(const world *w, uint first, real3 angle) {
    const word numbers = nodes_of_block(w, first);
    const mask is_node = numbers != NONE;
    if (!any_lane(is_node))
        return;
    global float8 *turns = bond_records(w, NODE_TURNS);
    real8 turn = gather_pairs(turns, min(numbers, (word)(w->bonds[NODE_COUNT])));
    const quaternion change = change_of_rotation((quaternion){turn.first.xyz, turn.first.w}, angle);
    accumulate3(&turn.first.xyz, &turn.second.xyz, change.axial);
    accumulate(&turn.first.w, &turn.second.w, change.dip);
    const pair_lanes records = to_pairs(turn.first.xyz, turn.first.w, turn.second.xyz, turn.second.w);
    addresses nodes = {numbers};
    FOR_LANES (lane, lane_bits(is_node))
        turns[nodes.lane[lane]] = records.lane[lane];
}

// The word that holds the allowance of two spheres, by their slots.
FORMULA uint allowance_place(const world *w, uint sphere, uint other) {
    const uint node = bond_array(w, SLOT_NODES)[sphere], id = w->identities[other];
    if (node == NONE)
        return NO_ALLOWANCE;
    global const uint *first_ends = bond_array(w, FIRST_ENDS), *partners = bond_array(w, END_PARTNERS);
    for (uint end = first_ends[node]; end < first_ends[node + 1]; end++)
        if (partners[2 * end] == id)
            return partners[2 * end + 1];
    return NO_ALLOWANCE;
}

FORMULA real allowances_at(const world *w, word places) {
    return as_real(gather_words(w->bonds, places));
}

#endif
