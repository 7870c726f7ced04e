// Looking over a world before it runs.
#ifndef PRILL_WORLD_RUNNING_SURVEY_H
#define PRILL_WORLD_RUNNING_SURVEY_H

#include "world/world.h"

// Refuses what cannot run.
prill_status check_contents(const prill_world *world, prill_error *error);

// Does that, and warns of what is probably a mistake, unless it has looked at these contents or the world has started.
prill_status review_contents(prill_world *world, prill_error *error);

// The part of check_contents that is about the contact law and the rules.
prill_status check_interactions(const model *contents, prill_error *error);

// Refuses a cohesion that the solver or the law cannot have.
prill_status check_cohesion(prill_solver solver, prill_law law, prill_cohesion kind, prill_error *error);

#endif
