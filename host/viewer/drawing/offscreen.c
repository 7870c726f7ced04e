#include "viewer/drawing/offscreen.h"

#include "viewer/drawing/graphics.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>

enum { MAX_DEVICES = 32 };

static bool open_device(offscreen *self, EGLDeviceEXT device) {
    static const EGLint wishes[] = {
        EGL_CONTEXT_MAJOR_VERSION,           4,       EGL_CONTEXT_MINOR_VERSION, 1, EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    self->display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    if (!self->display || !eglInitialize(self->display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API))
        return false;
    self->context = eglCreateContext(self->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wishes);
    return self->context && eglMakeCurrent(self->display, EGL_NO_SURFACE, EGL_NO_SURFACE, self->context);
}

prill_status offscreen_open(offscreen *self, prill_error *error) {
    *self = (offscreen){0};
    const PFNEGLQUERYDEVICESEXTPROC list = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (!list || !list(MAX_DEVICES, devices, &count))
        count = 0;
    for (EGLint i = 0; i < count; i++) {
        if (open_device(self, devices[i]))
            return graphics_load(error);
        offscreen_close(self);
    }
    return FAIL(error, PRILL_SYSTEM_FAILURE,
                "no EGL device offers OpenGL 4.1; install your GPU's driver, or libegl-mesa0 and libgl1-mesa-dri to "
                "draw on the CPU");
}

void offscreen_close(offscreen *self) {
    if (self->context) {
        eglMakeCurrent(self->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(self->display, self->context);
    }
    if (self->display)
        eglTerminate(self->display);
    *self = (offscreen){0};
}
