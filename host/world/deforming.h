// A domain that deforms: what it may hold, and steering its rates.
#ifndef PRILL_WORLD_DEFORMING_H
#define PRILL_WORLD_DEFORMING_H

#include "prill/deform.h"
#include "world/world.h"

// deforming.c
prill_status tilt_domain(model *contents, real3 tilt, prill_error *error); // of a new world
deformation present_deformation(const model *contents);
prill_status check_deformation(const model *contents, const deformation *wanted, prill_error *error);
prill_status world_deform(prill_world *world, const deformation *wanted, prill_error *error); // once it is checked

// Refuses something, such as "a wall", if the domain deforms.
prill_status refuse_if_deforming(const model *contents, const char *what, prill_error *error);

// Refuses what a domain that deforms cannot hold.
prill_status check_deforming_contents(const model *contents, prill_error *error);

prill_domain_state domain_state_of(const model *contents, const measurements *found);

// running/steering.c. Before a step: begins a new stretch if one is due, and shortens `room` to the steps left in it.
prill_status steer_cell(prill_world *world, uint64_t *room, prill_error *error);

#endif
