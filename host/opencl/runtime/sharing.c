#include "opencl/runtime/sharing.h"

#include "base/memory.h"
#include "opencl/runtime/device.h"

#include <CL/cl_gl.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SHARING_DEVICES = 64 };

typedef cl_int(CL_API_CALL *context_query)(const cl_context_properties *, cl_gl_context_info, size_t, void *, size_t *);

static prill_status check_extension(const device *target, prill_error *error) {
    size_t bytes;
    char *names;
    TRY_CL(clGetDeviceInfo(target->id, CL_DEVICE_EXTENSIONS, 0, NULL, &bytes), "listing extensions", error);
    TRY(ALLOCATE(names, bytes + 1, error));
    const cl_int code = clGetDeviceInfo(target->id, CL_DEVICE_EXTENSIONS, bytes, names, NULL);
    const bool has_it = strstr(names, "cl_khr_gl_sharing") != NULL;
    free(names);
    TRY_CL(code, "listing extensions", error);
    return has_it ? PRILL_OK : FAIL(error, PRILL_SYSTEM_FAILURE, "%s lacks cl_khr_gl_sharing", target->info.name);
}

static prill_status check_draws(const device *target, cl_platform_id platform, const cl_context_properties *properties,
                                prill_error *error) {
    void *address = clGetExtensionFunctionAddressForPlatform(platform, "clGetGLContextInfoKHR");
    context_query query;
    memcpy(&query, &address, sizeof query); // C has no cast from an object's pointer to a function's
    if (!query)
        return FAIL(error, PRILL_SYSTEM_FAILURE, "the driver of %s lacks clGetGLContextInfoKHR", target->info.name);
    cl_device_id ids[MAX_SHARING_DEVICES] = {0};
    TRY_CL(query(properties, CL_DEVICES_FOR_GL_CONTEXT_KHR, sizeof ids, ids, NULL),
           "asking which devices can share with the OpenGL context", error);
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        if (ids[i] == target->id)
            return PRILL_OK;
    return FAIL(error, PRILL_SYSTEM_FAILURE, "%s is not the device that draws", target->info.name);
}

prill_status device_share_context(device *own, const graphics_context *graphics, prill_error *error) {
    TRY(check_extension(own, error));
    cl_platform_id platform;
    TRY_CL(clGetDeviceInfo(own->id, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL), "finding a platform", error);
    cl_context_properties properties[COUNT_OF(graphics->properties) + 3] = {CL_CONTEXT_PLATFORM,
                                                                            (cl_context_properties)platform};
    memcpy(properties + 2, graphics->properties, sizeof graphics->properties);
    TRY(check_draws(own, platform, properties, error));

    device shared = *own;
    shared.outbox = NULL;
    shared.outbox_used = 0;
    const prill_status status = device_connect(&shared, properties, error);
    device_close(status == PRILL_OK ? own : &shared);
    if (status == PRILL_OK)
        *own = shared;
    return status;
}
