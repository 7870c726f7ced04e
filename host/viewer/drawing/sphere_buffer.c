#include "viewer/drawing/sphere_buffer.h"

enum { ATTRIBUTES = 4 };

prill_status sphere_buffer_create(sphere_buffer *self, prill_error *error) {
    graphics_vertex_buffer(&self->array, &self->buffer);
    graphics_attribute(0, 4, GL_FLOAT, sizeof(drawn_sphere), offsetof(drawn_sphere, centre));
    graphics_attribute(1, 1, GL_FLOAT, sizeof(drawn_sphere), offsetof(drawn_sphere, value));
    graphics_attribute(2, 1, GL_UNSIGNED_INT, sizeof(drawn_sphere), offsetof(drawn_sphere, id));
    graphics_attribute(3, 4, GL_SHORT, sizeof(drawn_sphere), offsetof(drawn_sphere, orientation));
    for (GLuint location = 0; location < ATTRIBUTES; location++)
        glVertexAttribDivisor(location, 1);
    return graphics_check("making the spheres' buffer", error);
}

static GLsizeiptr capacity_bytes(const sphere_buffer *self) {
    return (GLsizeiptr)(self->capacity * sizeof(drawn_sphere));
}

// OpenCL must let go of a buffer before OpenGL gives it new storage.
static prill_status grow(sphere_buffer *self, packer *source, prill_error *error) {
    TRY(packer_share_buffer(source, 0, error));
    self->capacity = self->count + self->count / 8 + 1;
    glBufferData(GL_ARRAY_BUFFER, capacity_bytes(self), NULL, source->is_shared ? GL_DYNAMIC_COPY : GL_STREAM_DRAW);
    glFinish();
    TRY(graphics_check("making room for the spheres", error));
    return packer_share_buffer(source, self->buffer, error);
}

static prill_status fill(sphere_buffer *self, packer *source, uint32_t chosen_id, snapshot_summary *summary,
                         prill_error *error) {
    if (self->count >= self->capacity)
        TRY(grow(self, source, error));
    if (source->is_shared) {
        glFinish();
        return packer_pack(source, chosen_id, NULL, summary, error);
    }
    drawn_sphere *mapped =
        glMapBufferRange(GL_ARRAY_BUFFER, 0, capacity_bytes(self), GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
    TRY(graphics_check("mapping the spheres' buffer", error));
    const prill_status status = packer_pack(source, chosen_id, mapped, summary, error);
    if (!glUnmapBuffer(GL_ARRAY_BUFFER) && status == PRILL_OK)
        return FAIL(error, PRILL_SYSTEM_FAILURE, "OpenGL lost the spheres' buffer while it was being filled");
    return status;
}

// A driver that offers sharing may still fail at any call of it, and in any frame.
prill_status sphere_buffer_fill(sphere_buffer *self, packer *source, uint32_t chosen_id, snapshot_summary *summary,
                                prill_error *error) {
    TRY(packer_prepare(source, &self->count, error));
    glBindBuffer(GL_ARRAY_BUFFER, self->buffer);
    if (source->is_shared) {
        const prill_status status = fill(self, source, chosen_id, summary, &source->obstacle);
        if (status == PRILL_OK)
            return PRILL_OK;
        TRY(packer_stop_sharing(source, status, error));
        self->capacity = 0; // new storage, in case OpenCL still holds the old
    }
    return fill(self, source, chosen_id, summary, error);
}

void sphere_buffer_draw(const sphere_buffer *self) {
    glBindVertexArray(self->array);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)self->count);
}
