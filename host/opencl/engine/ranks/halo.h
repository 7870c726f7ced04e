// What an engine keeps where its world is distributed among ranks. Its device then holds the spheres that the rank
// owns, and its ghosts: copies of the other ranks' spheres that those may meet.
#ifndef PRILL_OPENCL_ENGINE_RANKS_HALO_H
#define PRILL_OPENCL_ENGINE_RANKS_HALO_H

#include "layout/layout.h"
#include "model/ranks/territories.h"

typedef ARRAY(uint32_t) word_array;
typedef ARRAY(border_entry) border_array;

// Another rank that has ghosts of this one's spheres, or owns some of its ghosts.
typedef struct peer {
    uint32_t rank, exports, ghosts;
} peer;

typedef struct ghost_route {
    uint32_t slot, id, peer;
} ghost_route;

typedef struct slot_entry {
    uint32_t id, slot;
} slot_entry;

// How the spheres are shared out.
typedef struct census {
    uint64_t total, most;
    uint32_t busiest; // the rank that has the most
} census;

// A rank has the bonds of its own spheres. One across a cut is on two ranks, which work it out from the same bits. The
// owner of its first sphere answers for it.
typedef struct held_bonds {
    model *local;         // only bonds, turns, and the ids and places of the spheres here
    border_array entries; // of those spheres, in the same order
    bond_array spent;     // that have no more work, and go home in the next download
    double widest_gap;    // on any rank
    bool are_on_device;
} held_bonds;

typedef struct halo {
    territories map;
    size_t own; // spheres
    census now, when_cut;

    double paddings[MAX_LEVELS]; // by level of the grid: how far a sphere's ball goes past its surface
    uint32_t boulder_levels;
    double margin_share;   // of the skin
    outpost_array outruns; // that this rank has found, in space as it is; they hold until a sphere moves
    border_array border;   // as last listed
    size_t history_end;    // likewise

    ARRAY(peer) peers;
    ARRAY(ghost_route) routes;
    ARRAY(slot_entry) slots; // a hash table of the spheres that have routes
    halo_head head;          // as last read
    size_t border_slots;     // if they lead; zero otherwise

    held_bonds bonds;

    uint32_t counter;
    size_t last_lengths[LETTER_KINDS]; // in letters
    word_array words, outgoing, incoming;
    ARRAY(rank_message) sent, awaited;
    bool ghosts_lack_history; // under the impulse solver, since a step
} halo;

#endif
