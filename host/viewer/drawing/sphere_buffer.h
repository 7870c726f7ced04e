// The vertex buffer of spheres, and its two ways of being filled: shared with OpenCL, or mapped and copied into.
#ifndef PRILL_VIEWER_DRAWING_SPHERE_BUFFER_H
#define PRILL_VIEWER_DRAWING_SPHERE_BUFFER_H

#include "viewer/drawing/graphics.h"
#include "world/snapshots/packer.h"

typedef struct sphere_buffer {
    GLuint array, buffer;
    size_t count, capacity; // in records
} sphere_buffer;

prill_status sphere_buffer_create(sphere_buffer *self, prill_error *error);
prill_status sphere_buffer_fill(sphere_buffer *self, packer *source, uint32_t chosen_id, snapshot_summary *summary,
                                prill_error *error);

// All spheres, in one instanced draw.
void sphere_buffer_draw(const sphere_buffer *self);

#endif
