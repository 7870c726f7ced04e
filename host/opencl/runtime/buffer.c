#include "opencl/runtime/buffer.h"

#include "base/memory.h"
#include "opencl/runtime/profile.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20, OUTBOX_BYTES = 256 << 10 };

prill_status device_check_room(const device *owner, uint64_t total_bytes, uint64_t buffer_bytes, prill_error *error) {
    if (total_bytes > owner->info.memory_bytes)
        return FAIL(error, PRILL_SYSTEM_FAILURE, "%" PRIu64 " bytes are needed, and %" PRIu64 " are available on %s",
                    total_bytes, owner->info.memory_bytes, owner->info.name);
    if (buffer_bytes > owner->max_buffer_bytes)
        return FAIL(error, PRILL_SYSTEM_FAILURE,
                    "%" PRIu64 " bytes are needed in one buffer, and %" PRIu64
                    " are available on %s, which is its CL_DEVICE_MAX_MEM_ALLOC_SIZE",
                    buffer_bytes, owner->max_buffer_bytes, owner->info.name);
    return PRILL_OK;
}

static void CL_CALLBACK free_pages(cl_mem memory, void *pages) {
    (void)memory;
    free(pages);
}

// A CPU's large buffers go in huge pages, which spare scattered reads most of their address translation.
static cl_int create(const device *owner, size_t bytes, cl_mem *memory) {
    cl_int code;
    if (!owner->is_cpu || bytes < HUGE_PAGE) {
        *memory = clCreateBuffer(owner->context, CL_MEM_READ_WRITE, bytes, NULL, &code);
        return code;
    }
    const size_t whole = round_up(bytes, HUGE_PAGE);
    void *pages = aligned_alloc(HUGE_PAGE, whole);
    if (!pages)
        return CL_OUT_OF_HOST_MEMORY;
#ifdef MADV_HUGEPAGE
    madvise(pages, whole, MADV_HUGEPAGE);
#endif
    *memory = clCreateBuffer(owner->context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, bytes, pages, &code);
    if (code == CL_SUCCESS && (code = clSetMemObjectDestructorCallback(*memory, free_pages, pages)) != CL_SUCCESS) {
        clReleaseMemObject(*memory);
        *memory = NULL;
    }
    if (code != CL_SUCCESS)
        free(pages);
    return code;
}

prill_status buffer_reserve(device *owner, buffer *held, size_t bytes, prill_error *error) {
    if (held->memory && bytes <= held->bytes)
        return PRILL_OK;
    bytes = bytes ? bytes : 1; // OpenCL has no empty buffers
    TRY(device_check_room(owner, owner->bytes - held->bytes + bytes, bytes, error));
    buffer_release(owner, held);
    TRY_CL(create(owner, bytes, &held->memory), "making a buffer", error);
    owner->counts.allocations++;
    held->bytes = bytes;
    owner->bytes += bytes;
    if (owner->bytes > owner->peak_bytes)
        owner->peak_bytes = owner->bytes;
    return PRILL_OK;
}

prill_status buffer_grow(device *owner, buffer *held, size_t bytes, prill_error *error) {
    if (bytes <= held->bytes)
        return PRILL_OK;
    buffer old = *held;
    *held = (buffer){0};
    prill_status status = buffer_reserve(owner, held, bytes, error);
    if (status == PRILL_OK)
        status = buffer_copy(owner, &old, held, old.bytes, error);
    buffer_release(owner, &old);
    return status;
}

void buffer_release(device *owner, buffer *held) {
    (void)buffer_unmap(owner, held, NULL); // a driver never frees one that is mapped
    if (held->memory)
        clReleaseMemObject(held->memory);
    owner->bytes -= held->bytes;
    *held = (buffer){0};
}

prill_status buffer_write(device *owner, const buffer *held, const void *from, size_t bytes, prill_error *error) {
    return buffer_write_at(owner, held, 0, from, bytes, error);
}

prill_status buffer_write_at(device *owner, const buffer *held, size_t offset, const void *from, size_t bytes,
                             prill_error *error) {
    if (!bytes)
        return PRILL_OK;
    owner->counts.bytes_written += bytes;
    owner->counts.writes++;
    const bool waits = bytes > OUTBOX_BYTES - owner->outbox_used;
    if (!waits && !owner->outbox)
        TRY(ALLOCATE(owner->outbox, OUTBOX_BYTES, error));
    if (!waits) {
        from = memcpy(owner->outbox + owner->outbox_used, from, bytes);
        owner->outbox_used += round_up(bytes, 64);
    }
    TRY_CL(clEnqueueWriteBuffer(owner->queue, held->memory, waits, offset, bytes, from, 0, NULL,
                                profile_transfer(owner, "(write)")),
           "writing to the device", error);
    return PRILL_OK;
}

prill_status buffer_read(device *owner, const buffer *held, void *to, size_t bytes, prill_error *error) {
    return buffer_read_at(owner, held, 0, to, bytes, error);
}

prill_status buffer_read_at(device *owner, const buffer *held, size_t offset, void *to, size_t bytes,
                            prill_error *error) {
    owner->counts.bytes_read += bytes;
    owner->counts.reads += bytes > 0;
    if (bytes)
        TRY_CL(clEnqueueReadBuffer(owner->queue, held->memory, CL_TRUE, offset, bytes, to, 0, NULL,
                                   profile_transfer(owner, "(read)")),
               "running kernels and reading their results", error);
    if (bytes) // a blocking write may return before it has run, so only a read shows that the queue is empty
        owner->outbox_used = 0;
    return PRILL_OK;
}

prill_status buffer_map(device *owner, buffer *held, cl_map_flags use, bool waits, cl_event *done, prill_error *error) {
    TRY(buffer_unmap(owner, held, error));
    *(use == CL_MAP_READ ? &owner->counts.bytes_read : &owner->counts.bytes_written) += held->bytes;
    cl_int code;
    held->mapped = clEnqueueMapBuffer(owner->queue, held->memory, waits, use, 0, held->bytes, 0, NULL, done, &code);
    TRY_CL(code, "running kernels and mapping their buffers", error);
    return PRILL_OK;
}

prill_status buffer_unmap(const device *owner, buffer *held, prill_error *error) {
    if (held->mapped)
        TRY_CL(clEnqueueUnmapMemObject(owner->queue, held->memory, held->mapped, 0, NULL, NULL), "unmapping a buffer",
               error);
    held->mapped = NULL;
    return PRILL_OK;
}

prill_status buffer_copy(device *owner, const buffer *from, const buffer *to, size_t bytes, prill_error *error) {
    if (bytes)
        TRY_CL(clEnqueueCopyBuffer(owner->queue, from->memory, to->memory, 0, 0, bytes, 0, NULL,
                                   profile_transfer(owner, "(copy)")),
               "copying on the device", error);
    return PRILL_OK;
}

// OpenCL has no call that pins memory, but drivers pin what they allocate for the host. It stays mapped, and no kernel
// ever sees it.
static prill_status reserve_pinned(device *owner, buffer *held, size_t bytes, prill_error *error) {
    if (held->mapped && bytes <= held->bytes)
        return PRILL_OK;
    buffer_release(owner, held);
    cl_int code;
    held->memory = clCreateBuffer(owner->context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes, NULL, &code);
    TRY_CL(code, "making a pinned buffer", error);
    owner->counts.allocations++;
    held->bytes = bytes;
    owner->bytes += bytes;
    return buffer_map(owner, held, CL_MAP_READ | CL_MAP_WRITE, true, NULL, error);
}

prill_status staged_reserve(device *owner, staged_buffer *held, size_t bytes, bool pins, prill_error *error) {
    TRY(buffer_reserve(owner, &held->on_device, bytes, error));
    return pins ? reserve_pinned(owner, &held->pinned, held->on_device.bytes, error) : PRILL_OK;
}

void staged_release(device *owner, staged_buffer *held) {
    (void)buffer_unmap(owner, &held->pinned, NULL); // if this fails, releasing tries once more
    buffer_release(owner, &held->pinned);
    buffer_release(owner, &held->on_device);
}

prill_status staged_open(device *owner, staged_buffer *held, prill_error *error) {
    return held->pinned.mapped
               ? PRILL_OK
               : buffer_map(owner, &held->on_device, CL_MAP_WRITE_INVALIDATE_REGION, false, NULL, error);
}

prill_status staged_fetch(device *owner, staged_buffer *held, size_t bytes, cl_event *done, prill_error *error) {
    if (!held->pinned.mapped)
        return buffer_map(owner, &held->on_device, CL_MAP_READ, false, done, error);
    owner->counts.bytes_read += bytes;
    TRY_CL(clEnqueueReadBuffer(owner->queue, held->on_device.memory, CL_FALSE, 0, bytes, held->pinned.mapped, 0, NULL,
                               done),
           "reading from the device", error);
    return PRILL_OK;
}

prill_status staged_send(device *owner, staged_buffer *held, size_t bytes, prill_error *error) {
    if (!held->pinned.mapped || !bytes)
        return buffer_unmap(owner, &held->on_device, error);
    owner->counts.bytes_written += bytes;
    TRY_CL(clEnqueueWriteBuffer(owner->queue, held->on_device.memory, CL_FALSE, 0, bytes, held->pinned.mapped, 0, NULL,
                                profile_transfer(owner, "(write)")),
           "writing to the device", error);
    return PRILL_OK;
}
