// The buffer `bonds`. Compiled both as C and as OpenCL C.
//
// It lists the bonds, and the *nodes*: the spheres that have ever had one. The host puts both in order of place in
// space, and no sort moves them. Each bond has two *ends*. A node's ends are adjacent, in order of the partners' ids.
#ifndef PRILL_LAYOUT_BOND_LAYOUT_H
#define PRILL_LAYOUT_BOND_LAYOUT_H

// The buffer's first words: three counts, and then the word at which each of its arrays starts.
enum bond_heading {
    NO_ALLOWANCE, // is zero, for the pairs that have no bond
    BOND_COUNT,   // a whole number of slices
    NODE_COUNT,
    CEMENT_COUNT,
    BOND_ROWS,    // in slices, with the columns below
    NODE_TURNS,   // a float8 for each node: its orientation, interleaved with what that has lost to rounding
    CEMENTS,      // a float8 for each definition of bonds
    FIRST_ENDS,   // of each node, and then their number
    END_PARTNERS, // for each end: the id at the other end, and the word that holds the bond's allowance
    NODE_INDEX,   // for each node in order of id: that id, and its number
    END_TERMS,    // a float8 for each end: what the bond adds to the node's sums in this step
    NODE_SLOTS,   // where each node is; stale for one that has gone
    SLOT_NODES,   // the reverse, or NONE
    BOND_HEADING_WORDS
};

enum bond_column {
    BOND_SLOTS, // each of these three is a pair of columns: for the first sphere, and for the second
    BOND_NODES = BOND_SLOTS + 2,
    BOND_ENDS = BOND_NODES + 2,
    BOND_SPAN = BOND_ENDS + 2,
    BOND_OFFSET = BOND_SPAN + 3,
    BOND_RADIUS = BOND_OFFSET + 4,
    BOND_STATUS,
    BOND_ALLOWANCE,
    BOND_BREAK_STEP, // the low word of its number
    BOND_COLUMNS
};

// The lowest two bits are a prill_bond_state.
enum bond_status { BROKEN_BY_TENSION = 1, BROKEN_BY_SHEAR = 2, BROKEN_BITS = 3, IS_DETACHED = 4, CEMENT_SHIFT = 8 };

#endif
