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

// The caller may reuse its memory as soon as these return. A small write is sent from a copy, and does not wait.
prill_status buffer_write(device *owner, const buffer *held, const void *from, size_t bytes, prill_error *error);
prill_status buffer_write_at(device *owner, const buffer *held, size_t offset, const void *from, size_t bytes,
                             prill_error *error);
prill_status buffer_read(device *owner, const buffer *held, void *to, size_t bytes, prill_error *error);
prill_status buffer_read_at(device *owner, const buffer *held, size_t offset, void *to, size_t bytes,
                            prill_error *error);

// Brings the contents within the host's reach, which copies nothing where the two share memory. Unless it `waits`, they
// are there once the queue has come this far. `done` may be null.
prill_status buffer_map(device *owner, buffer *held, cl_map_flags use, bool waits, cl_event *done, prill_error *error);
prill_status buffer_unmap(const device *owner, buffer *held, prill_error *error); // it need not be mapped

// Only queues the copy.
prill_status buffer_copy(device *owner, const buffer *from, const buffer *to, size_t bytes, prill_error *error);

// A buffer that the host fills or empties again and again, without waiting. A GPU copies at full speed, and behind the
// host's back, only from pinned memory. Without its pinned twin the buffer is mapped, which suits a CPU.
typedef struct staged_buffer {
    buffer on_device, pinned;
} staged_buffer;

prill_status staged_reserve(device *owner, staged_buffer *held, size_t bytes, bool pins, prill_error *error);
void staged_release(device *owner, staged_buffer *held);

// These only queue their work. The host may use `staged_contents` once the queue has passed a `staged_open` or a
// `staged_fetch`, and until it calls `staged_send`, with the bytes that it has written, if any.
prill_status staged_open(device *owner, staged_buffer *held, prill_error *error);
prill_status staged_fetch(device *owner, staged_buffer *held, size_t bytes, cl_event *done, prill_error *error);
prill_status staged_send(device *owner, staged_buffer *held, size_t bytes, prill_error *error);

static inline void *staged_contents(const staged_buffer *held) {
    return held->pinned.mapped ? held->pinned.mapped : held->on_device.mapped;
}

#endif
