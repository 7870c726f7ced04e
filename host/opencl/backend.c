#include "opencl/backend.h"

prill_status opencl_create(const prill_world_def *def, backend **created, prill_error *error) {
    (void)def, (void)created;
    return FAIL(error, PRILL_SYSTEM_FAILURE, "this build steps only on the reference; use --backend reference");
}

uint64_t opencl_estimate_bytes(const model *world) {
    return 500 * world->spheres.count;
}
