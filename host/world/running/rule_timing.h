// How short a step the rules need.
#ifndef PRILL_WORLD_RUNNING_RULE_TIMING_H
#define PRILL_WORLD_RUNNING_RULE_TIMING_H

#include "world/world.h"

// Samples each rule's force and sets its `step_rate`, which advised_dt then allows for. A rule that cannot run where
// the world would is passed over.
prill_status time_rules(prill_world *world, prill_error *error);

#endif
