// Bonds: finding their spheres after a sort, and working out their loads before each step of the force solver.
#include "core/entry.h"

#include "bonds/loads.h"

// By bisection, after a guess that is right while the ids have no gaps.
FORMULA uint node_with_id(const world *w, uint id) {
    global const uint *index = bond_array(w, NODE_INDEX);
    const uint count = w->bonds[NODE_COUNT], guess = id - index[0];
    if (guess < count && index[2 * guess] == id)
        return index[2 * guess + 1];
    uint low = 0;
    for (uint high = count; low < high;) {
        const uint middle = (low + high) / 2;
        if (index[2 * middle] < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && index[2 * low] == id ? index[2 * low + 1] : NONE;
}

STAGE(find_nodes) {
    FOR_SPHERES (sphere, w->set.count) {
        const bool is_there = !(w->state[HOME(sphere) + TRAITS * SLICE] & REMOVED);
        const uint node = is_there ? node_with_id(w, w->identities[sphere]) : NONE;
        bond_array(w, SLOT_NODES)[sphere] = node;
        if (node != NONE)
            bond_array(w, NODE_SLOTS)[node] = sphere;
    }
}

// A bond with a sphere that has gone is detached, and points at the first slot so that its lane reads something.
STAGE(attach_bonds) {
    FOR_SPHERES (bond, w->bonds[BOND_COUNT]) {
        global uint *home = bond_home(w, bond);
        for (uint side = 0; side < 2; side++) {
            const uint node = home[(BOND_NODES + side) * SLICE], sphere = bond_array(w, NODE_SLOTS)[node];
            const bool is_there = sphere < w->set.count && bond_array(w, SLOT_NODES)[sphere] == node;
            home[(BOND_SLOTS + side) * SLICE] = is_there ? sphere : 0;
            home[BOND_STATUS * SLICE] |= is_there ? 0 : IS_DETACHED;
            bond_records(w, END_TERMS)[home[(BOND_ENDS + side) * SLICE]] = 0.0f;
        }
    }
}

AS_KERNEL(find_nodes)
AS_KERNEL(attach_bonds)
AS_NUMBERED_KERNEL(load_bonds)
