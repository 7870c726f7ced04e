#include "model/backend.h"

#include "base/error.h"

#include <inttypes.h>

prill_status diverged(const model *world, uint32_t id, prill_error *error) {
    const char *cause = world->solver == PRILL_SOLVER_FORCE
                            ? "too long for the stiffness of its contacts, or an overlap at the start"
                            : "far too long for its velocity or acceleration";
    return FAIL(error, PRILL_DIVERGED,
                "the simulation diverged in step %" PRIu64 ": the position or speed of sphere %u is out of range; the "
                "likely cause is a dt (%g) %s%s",
                world->steps, id, world->dt, cause,
                world->rules.count ? ", or a rule's force that is huge or not a number" : "");
}
