// What is said when a call of OpenCL fails, or a device gives wrong answers.
#ifndef PRILL_OPENCL_RUNTIME_FAILURE_H
#define PRILL_OPENCL_RUNTIME_FAILURE_H

#include "base/error.h"
#include "prill/world.h"

#include <CL/cl.h>

// Returns from the calling function if an OpenCL call fails. `doing` completes "OpenCL failed while ...".
#define TRY_CL(call, doing, error)                                                                                     \
    do {                                                                                                               \
        const cl_int returned = (call);                                                                                \
        if (returned != CL_SUCCESS)                                                                                    \
            return explain_opencl_failure(returned, (doing), (error)), PRILL_SYSTEM_FAILURE;                           \
    } while (0)

void explain_opencl_failure(cl_int code, const char *doing, prill_error *error);

// A self-test's speeds and lengths are about 1, so this is far above any rounding and far below what a fault does.
#define SELF_TEST_TOLERANCE 1e-3

// The failure of a device that did not agree with the reference, in the way that `what` says.
prill_status device_distrust(const prill_device_info *tested, const char *what, prill_error *error);

#endif
