// OpenGL's plumbing: entry points, errors, programs and textures. Every object goes with the context that made it.
#ifndef PRILL_VIEWER_DRAWING_GRAPHICS_H
#define PRILL_VIEWER_DRAWING_GRAPHICS_H

#include "opencl/runtime/sharing.h"

#include "base/error.h"
#include "base/memory.h"

#include <GL/glew.h>

typedef struct picture_size {
    int width, height;
} picture_size;

// Each sampler of the shaders has a texture unit of its own.
typedef enum texture_unit {
    UNIT_DEPTHS,
    UNIT_SURFACES,
    UNIT_NORMALS,
    UNIT_SHADOW_DEPTHS,
    UNIT_PALETTE,
    UNIT_FONT,
    UNIT_IDS,
    UNIT_PICTURE,
    UNIT_PAINT_DEPTHS,
    TEXTURE_UNITS
} texture_unit;

// These two need a current context.
prill_status graphics_load(prill_error *error);
graphics_context graphics_current(void);

// Fails if any OpenGL call has failed since the last check. `doing` completes "OpenGL failed while ...".
prill_status graphics_check(const char *doing, prill_error *error);

// The names are those of files in shaders/.
prill_status graphics_program(const char *vertex, const char *fragment, GLuint *program, prill_error *error);

// Gives the texture of a unit a size and contents, making it first if it is zero. `texels` may be null.
void graphics_texture(GLuint *texture, texture_unit unit, GLenum format, picture_size size, const void *texels);

// Replaces the contents of the texture that a unit has. The host's rows are `pitch` texels apart.
void graphics_replace_texels(texture_unit unit, GLenum format, picture_size size, int pitch, const void *texels);

// Makes a buffer and a vertex array, and leaves both bound.
void graphics_vertex_buffer(GLuint *array, GLuint *buffer);

// Describes a member of the bound buffer's records. Shorts are scaled to run from -1 to 1.
void graphics_attribute(GLuint location, GLint count, GLenum type, size_t stride, size_t offset);

#endif
