// Bonds as the model holds them.
#ifndef PRILL_MODEL_BOND_H
#define PRILL_MODEL_BOND_H

#include "base/memory.h"
#include "physics/bond_shape.h"
#include "prill/bond.h"

// The bonds of one definition.
typedef struct bond_set {
    prill_bond_def def;
    bool has_formed;
} bond_set;

// None is ever dropped: one that has broken is the record of its break, and keeps its pair from being bonded again.
typedef struct bond {
    uint32_t first, second; // ids, the lower first
    uint32_t set;
    prill_bond_state state;
    bond_shape shape;
    double allowance;    // once it has broken: see physics/bond.h
    uint64_t break_step; // how many steps had been taken before that one
    bool is_orphan;      // a sphere of it has gone, and that id may be another's now
} bond;

typedef ARRAY(bond) bond_array; // by ids, with the orphans last

typedef ARRAY(prill_bond) bond_list;

// How a sphere has turned since its first bond formed. A device holds the two parts as they are, and the reference
// leaves the second zero.
typedef struct bonded_turn {
    uint32_t id;
    quaternion leading, remainder;
} bonded_turn;

typedef ARRAY(bonded_turn) bonded_turn_array;

// In a distributed world a bond has the home of its first sphere. These are copies of the second ones that have other
// homes, in id order.
typedef struct bond_partners {
    ARRAY(prill_sphere) spheres;
    bonded_turn_array turns;
    bool has_any_bonds; // on any rank
    double widest_gap;  // between the surfaces of two spheres whose bond acts, on any rank; zero or more
} bond_partners;

#endif
