// A run's profile, as text and as JSON.
#ifndef PRILL_CLI_PROFILE_H
#define PRILL_CLI_PROFILE_H

#include "cli/json.h"
#include "world/measure/profile.h"

// Both do nothing when `report` is null. The first takes `summary` over, as json_with_field does.
json_t *json_with_profile(json_t *summary, const world_profile *report);
void profile_print(const world_profile *report);

#endif
