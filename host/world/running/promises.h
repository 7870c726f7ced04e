// Warnings for the promises that a run has not kept.
#ifndef PRILL_WORLD_RUNNING_PROMISES_H
#define PRILL_WORLD_RUNNING_PROMISES_H

#include "world/world.h"

// After stepping. Each is given once, and its figure is then kept up to date in place.
prill_status review_promises(prill_world *world, prill_error *error);

// Whether later steps may still change this warning's figure.
bool warning_may_change(const prill_world *world, const char *warning);

#endif
