// Breakable bonds between spheres, under the force solver. Threads and ownership are as in world.h.
#ifndef PRILL_BOND_H
#define PRILL_BOND_H

#include "prill/rule.h"

#define PRILL_MAX_BOND_DEFS 4096u
#define PRILL_MAX_BONDS 100000000u

// Which spheres are bonded, when, and by what. A bond is an elastic cylinder from one centre to the other.
typedef struct prill_bond_def {
    size_t size;
    uint32_t between[2];   // materials, or PRILL_ANY_MATERIAL
    double gap;            // the widest between two surfaces that is bonded
    double young, poisson; // the first must be given
    double radius_ratio;   // the cylinder's radius, over that of the smaller sphere
    double damping_ratio;  // of each way in which a lone pair can vibrate, as a share of critical damping
    double tensile_strength, shear_strength; // stresses; may be infinite
    double at;                               // the time at which the bonds form
    bool contacts;                           // whether the contact law acts between a bonded pair too
} prill_bond_def;

// Between all spheres that touch at the start. The bonds are as wide as the smaller sphere, undamped and unbreakable.
static inline prill_bond_def prill_default_bond_def(void) {
    prill_bond_def def = PRILL_ZEROED;
    def.size = sizeof def;
    def.between[0] = def.between[1] = PRILL_ANY_MATERIAL;
    def.young = NAN;
    def.poisson = 0.25;
    def.radius_ratio = 1;
    def.tensile_strength = def.shear_strength = INFINITY;
    return def;
}

typedef enum prill_bond_state {
    PRILL_BOND_INTACT,
    PRILL_BOND_BROKEN_BY_TENSION,
    PRILL_BOND_BROKEN_BY_SHEAR
} prill_bond_state;

// A bond that has broken has no loads, stresses or energy.
typedef struct prill_bond {
    uint32_t first, second; // ids, the lower first
    prill_bond_state state;
    double broken_at;                    // a time; NaN while it is intact
    double radius, length;               // as it was made
    prill_vec3 force, moment;            // on the first, at the bond's middle
    double tensile_stress, shear_stress; // the greatest in its section, which are compared with its strengths
    double energy;                       // elastic
} prill_bond;

// Bonds the pairs that are near enough at the time `at`, but for those that have or have had a bond. If that time has
// come, they form when the world starts or, if it has started, at once. A dt that has been chosen does not change.
PRILL_API prill_status prill_world_add_bonds(prill_world *world, const prill_bond_def *def, prill_error *error);

// The bonds that are intact and those that have broken, in order of ids. An intact bond goes when one of its spheres
// does. This starts the world, and copies its state to the host. The list lasts until the next call of this function.
PRILL_API prill_status prill_world_bonds(prill_world *world, const prill_bond **bonds, size_t *count,
                                         prill_error *error);

#endif
