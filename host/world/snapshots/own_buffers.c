// The public side of a world's OpenCL device: its queue, and packing into the user's buffers.
#include "prill/opencl.h"

#include "model/drawing/snapshot.h"
#include "opencl/runtime/device.h"
#include "world/world.h"

static prill_status start_on_device(prill_world *world, prill_error *error) {
    TRY(prill_world_start(world, NULL, error));
    if (!world->backend->device)
        return FAIL(error, PRILL_BAD_INPUT,
                    "the world is on the reference back end, which has no OpenCL device; use prill_world_spheres");
    return PRILL_OK;
}

prill_status prill_world_opencl_queue(prill_world *world, struct _cl_command_queue **queue, prill_error *error) {
    TRY(start_on_device(world, error));
    *queue = world->backend->device->queue;
    return PRILL_OK;
}

static prill_status make_packer(prill_world *world, prill_error *error) {
    const prill_status status = world->backend->create_packer(world->backend, &world->packer, error);
    if (status != PRILL_OK) {
        backend_packer_destroy(world->packer);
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
    *count = world->packer->record_count(world->packer, &world->model);
    return buffer ? world->packer->pack_for_user(world->packer, &world->model, origin, buffer, error) : PRILL_OK;
}
