// Giving spheres and walls their temperatures, and freezing a world.
#ifndef PRILL_WORLD_HEAT_H
#define PRILL_WORLD_HEAT_H

#include "world/world.h"

// Refuses a temperature that is not finite, or that stats.csv would need a new column for.
prill_status check_new_temperature(const prill_world *world, double temperature, prill_error *error);

// Gives the world the column, unless it has it.
prill_status world_add_temperatures(prill_world *world, prill_error *error);

// For so many spheres that have just been added, with ids of the world's choosing.
prill_status give_temperature(prill_world *world, size_t count, double temperature, prill_error *error);

// These two come before and after a change to a wall's motion, which needs the clock of that motion to be running.
prill_status begin_wall_change(prill_world *world, wall *own, prill_error *error);
void end_wall_change(const prill_world *world, wall *own);

#endif
