// Giving a device a context that shares buffers with OpenGL, through cl_khr_gl_sharing.
#ifndef PRILL_OPENCL_RUNTIME_SHARING_H
#define PRILL_OPENCL_RUNTIME_SHARING_H

#include "prill/base.h"

struct device;

// The two context properties, each with its value, that name an OpenGL context and its display.
typedef struct graphics_context {
    intptr_t properties[4];
} graphics_context;

// Call it before the device has any buffer or program. If it fails, the device is as it was and the error says why.
prill_status device_share_context(struct device *own, const graphics_context *graphics, prill_error *error);

#endif
