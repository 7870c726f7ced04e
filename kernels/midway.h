// Spheres as they are in the middle of the step, where soft contacts and rules are evaluated, and their lists.
//
// These lists are in order of id. Under the force solver a block's nearby walls follow its longest list, and each entry
// has springs in the spare buffer.
#ifndef PRILL_MIDWAY_H
#define PRILL_MIDWAY_H

#include "physics/soft.h"
#include "state.h"

typedef struct {
    real3 position, remainder, velocity, rim;
    real radius, inverse_mass; // also of a fixed sphere
    word traits, id;
} midway;

// The force solver writes the next step's while it reads this one's, in a buffer that is idle between sorts.
FORMULA global float8 *midway_records(const world *w, uint parity, uint part) {
    return (w->set.is_soft ? (global float8 *)w->even_loads + 2 * parity * w->set.plane : (global float8 *)w->spare) +
           part * w->set.plane;
}

FORMULA midway midway_from(real8 place, real8 motion) {
    const midway made = {place.first.xyz, place.second.xyz, motion.first.xyz,        motion.second.xyz,
                         place.first.w,   motion.first.w,   as_word(place.second.w), as_word(motion.second.w)};
    return made;
}

typedef struct {
    global const float8 *places, *motions;
    global uint *entries, *springs;
    word count;
    uint longest, first_wall, walls;
} soft_rows;

FORMULA soft_rows soft_rows_of(const world *w, uint first) {
    const uint row = rows_of(w, NEIGHBOUR_ROWS)[first / SLICE];
    const word count = WORDS_AT(counts_of(w, NEIGHBOUR_ROWS), first);
    const soft_rows rows = {midway_records(w, w->control->parity, 0),
                            midway_records(w, w->control->parity, 1),
                            w->neighbours + ROW_HOME(row, first, 1),
                            (global uint *)w->spare + ROW_HOME(row, first, SPRING_COLUMNS(w->set)),
                            count,
                            greatest_lane(count),
                            greatest_lane(count),
                            counts_of(w, WALL_COUNTS)[first]};
    return rows;
}

FORMULA midway own_midway(soft_rows rows, uint first) {
    return midway_from(load_pairs(rows.places, first), load_pairs(rows.motions, first));
}

FORMULA midway listed_midway(soft_rows rows, uint slot) {
    global const uint *entries = rows.entries + slot * SLICE;
    return midway_from(listed_pairs(rows.places, entries), listed_pairs(rows.motions, entries));
}

FORMULA real3 midway_separation(const world *w, midway own, midway other) {
    return separation_between(w, own.position, other.position, subtract3(own.remainder, other.remainder));
}

FORMULA mask is_partner(soft_rows rows, uint slot, midway other) {
    return (slot < rows.count) & !has_trait(other.traits, REMOVED);
}

FORMULA global uint *springs_at(const world *w, soft_rows rows, uint slot) {
    return rows.springs + slot * SPRING_COLUMNS(w->set) * SLICE;
}

FORMULA springs read_springs(global const uint *home, bool rolls) {
    const springs made = {read3(home, 0), rolls ? read3(home, 3) : zero3()};
    return made;
}

FORMULA void write_springs(global uint *home, bool rolls, springs stretch) {
    write3(home, 0, stretch.shear);
    if (rolls)
        write3(home, 3, stretch.roll);
}

#endif
