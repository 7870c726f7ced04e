// Device memory, counted against the device's limits.
#ifndef PRILL_OPENCL_RUNTIME_BUFFER_H
#define PRILL_OPENCL_RUNTIME_BUFFER_H

#include "opencl/runtime/device.h"

typedef struct buffer {
    cl_mem memory;
    size_t bytes;
    void *mapped; // null while the device has the buffer
} buffer;

// Refuses, with the bytes needed and available, what the device cannot hold.
prill_status device_check_room(const device *owner, uint64_t total_bytes, uint64_t buffer_bytes, prill_error *error);

// Makes the buffer at least this large. If it has to grow, its contents are lost.
prill_status buffer_reserve(device *owner, buffer *held, size_t bytes, prill_error *error);
prill_status buffer_grow(device *owner, buffer *held, size_t bytes, prill_error *error); // keeps them
void buffer_release(device *owner, buffer *held);

// These wait for the work queued before them, and for the copy.
prill_status buffer_write(device *owner, const buffer *held, const void *from, size_t bytes, prill_error *error);
prill_status buffer_write_at(device *owner, const buffer *held, size_t offset, const void *from, size_t bytes,
                             prill_error *error);
prill_status buffer_read(device *owner, const buffer *held, void *to, size_t bytes, prill_error *error);

// Brings the contents within the host's reach, which copies nothing where the two share memory. Unless it `waits`, they
// are there once the queue has come this far. `done` may be null.
prill_status buffer_map(device *owner, buffer *held, cl_map_flags use, bool waits, cl_event *done, prill_error *error);
prill_status buffer_unmap(const device *owner, buffer *held, prill_error *error); // it need not be mapped

// Only queues the copy.
prill_status buffer_copy(device *owner, const buffer *from, const buffer *to, size_t bytes, prill_error *error);

#endif
