// The public side of a world's OpenCL device: its queue, and packing into the user's buffers.
#include "prill/opencl.h"

#include "opencl/backend.h"
#include "opencl/engine/snapshot.h"
#include "world/world.h"

static prill_status start_on_device(prill_world *world, prill_error *error) {
    TRY(prill_world_start(world, NULL, error));
    if (world->chosen != PRILL_BACKEND_OPENCL)
        return FAIL(error, PRILL_BAD_INPUT,
                    "the world is on the reference back end, which has no OpenCL device; use prill_world_spheres");
    return PRILL_OK;
}

prill_status prill_world_opencl_queue(prill_world *world, struct _cl_command_queue **queue, prill_error *error) {
    TRY(start_on_device(world, error));
    *queue = opencl_queue_of(world->backend);
    return PRILL_OK;
}

static prill_status make_packer(prill_world *world, prill_error *error) {
    const prill_status status = opencl_packer_create(world->backend, &world->packer, error);
    if (status != PRILL_OK) {
        opencl_packer_destroy(world->packer);
        world->packer = NULL;
    }
    return status;
}

prill_status prill_world_pack(prill_world *world, struct _cl_mem *buffer, prill_vec3 origin, size_t *count,
                              prill_error *error) {
    if (!is_finite3(origin))
        return FAIL(error, PRILL_BAD_INPUT, "the origin of a snapshot must be finite");
    TRY(start_on_device(world, error));
    if (!world->packer)
        TRY(make_packer(world, error));
    *count = opencl_record_count(world->packer);
    return buffer ? opencl_pack_for_user(world->packer, &world->model, origin, buffer, error) : PRILL_OK;
}
