// Giving the engine a context that shares buffers with OpenGL, through cl_khr_gl_sharing.
#ifndef PRILL_OPENCL_RUNTIME_SHARING_H
#define PRILL_OPENCL_RUNTIME_SHARING_H

#include "model/backend.h"

// The two context properties, each with its value, that name an OpenGL context and its display.
typedef struct graphics_context {
    intptr_t properties[4];
} graphics_context;

// Call it before the back end first loads a model. If it fails, the back end is as it was and the error says why.
prill_status opencl_share_context(backend *base, const graphics_context *graphics, prill_error *error);

#endif
