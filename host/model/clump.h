// Clumps and their templates, as plain data that a checkpoint can hold.
#ifndef PRILL_MODEL_CLUMP_H
#define PRILL_MODEL_CLUMP_H

#include "physics/rotation.h"
#include "prill/clump.h"

// Lengths here and in a template are those of a clump whose size is 1.
typedef struct member_place {
    real3 offset; // from the centre of mass, in the principal axes
    double share; // of the mass and the volume; never zero
} member_place;

typedef struct clump_template {
    char *name;
    uint64_t first_member, member_count;   // among the model's `members` and `member_places`
    uint64_t first_corner, triangle_count; // of its mesh, among the model's template_corners
    real3 centre;                          // of mass, as it was given
    quaternion axes;                       // takes the principal axes to those in which it was given
    real3 gyration;                        // the principal moments of a unit mass, ascending
    double volume, coverage;               // as in a prill_template
    double mass;                           // zero to take a material's density
    double reach;                          // from the centre of mass, of the farthest surface
} clump_template;

enum { MOVING_NUMBERS = 13 }; // of a clump, from its position to its turn

typedef struct clump {
    uint32_t id, first_id, shape;
    bool fixed;
    double size, mass;
    real3 position, velocity, angular_momentum;
    quaternion turn; // takes its principal axes to the world's

    // The second of the two floats in which a device last held each of those numbers. One double cannot always tell.
    double remainders[MOVING_NUMBERS];
} clump;

#endif
