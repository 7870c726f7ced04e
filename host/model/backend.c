#include "model/backend.h"

#include "base/error.h"

#include <inttypes.h>

prill_status diverged(const model *world, uint32_t id, prill_error *error) {
    return FAIL(error, PRILL_DIVERGED,
                "the simulation diverged in step %" PRIu64 ": the position or speed of sphere %u is out of range; the "
                "likely cause is a velocity, an acceleration or a dt (%g) far too large for the spheres' size",
                world->steps, id, world->dt);
}
