// How sticky a world's materials are, before it runs.
#ifndef PRILL_WORLD_RUNNING_STICKINESS_H
#define PRILL_WORLD_RUNNING_STICKINESS_H

#include "world/world.h"

// Of two like spheres.
typedef struct stickiness {
    uint32_t material;
    double radius, pull_off_force, overlap_at_rest;
    double bond_number;           // the pull-off force over one's weight; infinite with no gravity
    double sticking_speed;        // below which cohesion alone takes all the energy of a head-on impact
    double damped_sticking_speed; // with the material's restitution too
} stickiness;

enum { MOST_STICKINESSES = 2 * PRILL_MAX_MATERIALS };

// For the smallest and the largest moving sphere of each material that sticks to itself. Returns how many there are.
size_t find_stickinesses(const model *contents, stickiness found[MOST_STICKINESSES]);

// Of each material that its cohesion alone presses so deep that the laws of small overlaps do not hold.
prill_status warn_of_deep_cohesion(prill_world *world, prill_error *error);

#endif
