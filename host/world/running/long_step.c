#include "world/running/long_step.h"

#include "contact/head_on.h"
#include "model/time_step.h"
#include "world/running/rule_timing.h"

#include <stdio.h>

// In a dense packing the fastest mode has about two and a half times the frequency of one pair, so it needs five steps
// in that pair's impact to be stable.
enum { STABLE_STEPS = 5, PHASES = 32, FINE_STEPS = 4000 };

// The rebound depends on when, within a step, the spheres first touch.
static range rebounds_at(const brief_impact *impact, double dt) {
    range found = {INFINITY, 0};
    for (int k = 0; k < PHASES; k++) {
        const double rebound = rebound_of(&impact->with, impact->hit, dt, (k + 0.5) / PHASES);
        found = (range){least(found.least, rebound), greatest(found.greatest, rebound)};
    }
    return found;
}

// Returns false if the impact is not the reason for the advised step, or does not end in a rebound at a stable one.
static bool describe_impact(const model *contents, double advised, char *text, size_t room) {
    const brief_impact impact = briefest_impact(contents);
    if (!(impact.advised_dt < 1.01 * advised))
        return false;
    const double duration = soft_time_scale(&impact.with, impact.hit).duration, steps = duration / contents->dt;
    if (steps < STABLE_STEPS)
        return false;
    const double exact = impact.hit.speed > 0 ? rebound_of(&impact.with, impact.hit, duration / FINE_STEPS, 0.5) : 0;
    if (exact > 0) {
        const range found = rebounds_at(&impact, contents->dt);
        snprintf(text, room, "the hardest impact takes %.0f steps, and rebounds at %.3f to %.3f in place of %.3f",
                 steps, found.least, found.greatest, exact);
    } else {
        snprintf(text, room, "the briefest contact takes %.0f steps, which is stable but inexact", steps);
    }
    return true;
}

prill_status warn_of_long_step(prill_world *world, prill_error *error) {
    const model *contents = &world->model;
    double advised = 0;
    if (contents->dt > 0) // only a given dt can be too long
        TRY(world_advised_dt(world, &advised, error));
    if (!(advised > 0 && contents->dt > 4 * advised))
        return PRILL_OK;
    char impact[128];
    const char *cost = contents->solver != PRILL_SOLVER_FORCE ? "piles are soft and dense flows inexact"
                       : describe_impact(contents, advised, impact, sizeof impact)
                           ? impact
                           : "contacts are inexact and the run may diverge";
    return world_warn(world, error, "dt is %g, and %g is advised; with a step this long, %s", contents->dt, advised,
                      cost);
}
