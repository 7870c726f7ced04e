// What adding a wall and moving one share.
#ifndef PRILL_WORLD_WALLS_H
#define PRILL_WORLD_WALLS_H

#include "world/world.h"

prill_status check_motion(const model *contents, const prill_wall_motion *wanted, prill_error *error);
void give_motion(const model *contents, wall *own, const prill_wall_motion *wanted);

#endif
