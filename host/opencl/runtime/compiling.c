#include "opencl/runtime/compiling.h"

#include "opencl/runtime/profile.h"

static cl_int enqueue(device *target, cl_kernel kernel, const char *name, launch_size size) {
    return clEnqueueNDRangeKernel(target->queue, kernel, 1, NULL, &size.items, size.group ? &size.group : NULL, 0, NULL,
                                  profile_launch(target, kernel, name, size.items));
}

static cl_int launch_first(device *target, cl_kernel kernel, const char *name, launch_size size) {
    cl_int code = clFinish(target->queue); // earlier work is not compiling
    if (code != CL_SUCCESS)
        return code;
    on_compile_event(COMPILING_BEGINS, target);
    code = enqueue(target, kernel, name, size);
    if (code == CL_SUCCESS)
        code = clFinish(target->queue);
    on_compile_event(COMPILING_ENDS, target);
    return code;
}

prill_status queue_named_launch(device *target, cl_kernel kernel, const char *name, launch_size size, bool *has_run,
                                prill_error *error) {
    TRY_CL((*has_run ? enqueue : launch_first)(target, kernel, name, size), "queueing a kernel", error);
    *has_run = true;
    return PRILL_OK;
}

prill_status queue_launch(device *target, cl_kernel kernel, launch_size size, bool *has_run, prill_error *error) {
    return queue_named_launch(target, kernel, NULL, size, has_run, error);
}
