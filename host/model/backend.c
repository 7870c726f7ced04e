#include "model/backend.h"

#include "base/error.h"

#include <inttypes.h>

prill_status check_backend_choice(prill_backend kind, uint32_t lanes, prill_error *error) {
    if (kind > PRILL_BACKEND_REFERENCE)
        return FAIL(error, PRILL_BAD_INPUT, "there is no back end %d", kind);
    if (lanes > 1 && lanes != 8 && lanes != 16)
        return FAIL(error, PRILL_BAD_INPUT, "lanes must be 1, 8 or 16, not %u", lanes);
    return PRILL_OK;
}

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
