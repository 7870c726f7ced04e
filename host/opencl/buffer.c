#include "opencl/buffer.h"

#include <inttypes.h>

prill_status device_check_room(const device *owner, uint64_t total_bytes, uint64_t buffer_bytes, prill_error *error) {
    if (total_bytes > owner->info.memory_bytes)
        return FAIL(error, PRILL_SYSTEM_FAILURE, "%" PRIu64 " bytes are needed, and %" PRIu64 " are available on %s",
                    total_bytes, owner->info.memory_bytes, owner->info.name);
    if (buffer_bytes > owner->max_buffer_bytes)
        return FAIL(error, PRILL_SYSTEM_FAILURE,
                    "%" PRIu64 " bytes are needed in one buffer, and %" PRIu64 " are available on %s", buffer_bytes,
                    owner->max_buffer_bytes, owner->info.name);
    return PRILL_OK;
}

prill_status buffer_reserve(device *owner, buffer *held, size_t bytes, prill_error *error) {
    if (held->memory && bytes <= held->bytes)
        return PRILL_OK;
    bytes = bytes ? bytes : 1; // OpenCL has no empty buffers
    TRY(device_check_room(owner, owner->bytes - held->bytes + bytes, bytes, error));
    buffer_release(owner, held);
    cl_int code;
    held->memory = clCreateBuffer(owner->context, CL_MEM_READ_WRITE, bytes, NULL, &code);
    TRY_CL(code, "making a buffer", error);
    held->bytes = bytes;
    owner->bytes += bytes;
    if (owner->bytes > owner->peak_bytes)
        owner->peak_bytes = owner->bytes;
    return PRILL_OK;
}

void buffer_release(device *owner, buffer *held) {
    if (held->memory)
        clReleaseMemObject(held->memory);
    owner->bytes -= held->bytes;
    *held = (buffer){0};
}

prill_status buffer_write(device *owner, const buffer *held, const void *from, size_t bytes, prill_error *error) {
    if (bytes)
        TRY_CL(clEnqueueWriteBuffer(owner->queue, held->memory, CL_TRUE, 0, bytes, from, 0, NULL, NULL),
               "writing to the device", error);
    return PRILL_OK;
}

prill_status buffer_read(device *owner, const buffer *held, void *to, size_t bytes, prill_error *error) {
    if (bytes)
        TRY_CL(clEnqueueReadBuffer(owner->queue, held->memory, CL_TRUE, 0, bytes, to, 0, NULL, NULL),
               "running kernels and reading their results", error);
    return PRILL_OK;
}
