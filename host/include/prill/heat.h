// Heat through contacts. Spheres have temperatures once the column "temperature" is set, or a fill or an emitter has
// one; those that are added without one start at zero. They conduct once a material has a conductivity. Threads, and
// when changes may be made, are as in world.h.
#ifndef PRILL_HEAT_H
#define PRILL_HEAT_H

#include "prill/world.h"

// Holds a wall, or a face of the domain, at this temperature from now on. A wall that has none passes no heat.
PRILL_API prill_status prill_world_set_wall_temperature(prill_world *world, size_t index, double temperature,
                                                        prill_error *error);

// In a frozen world, steps pass time and conduct heat, but nothing moves: spheres, walls, emitters and a domain that
// deforms all go on as they were once it is thawed. Many steps then cost little more than a few.
PRILL_API prill_status prill_world_set_frozen(prill_world *world, bool is_frozen, prill_error *error);

#endif
