#include "opencl/runtime/failure.h"

void explain_opencl_failure(cl_int code, const char *doing, prill_error *error) {
    const bool memory = code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_HOST_MEMORY;
    const char *meaning = code == CL_OUT_OF_RESOURCES ? ": out of memory or resources, or a kernel crashed or timed out"
                          : memory                    ? ": out of memory or resources"
                                                      : "";
    error_write(error, "OpenCL failed while %s (error %d%s)", doing, code, meaning);
}

prill_status device_distrust(const prill_device_info *tested, const char *what, prill_error *error) {
    return FAIL(error, PRILL_SYSTEM_FAILURE,
                "%s (driver %s) failed prill's self-test: %s. Use another driver or device, or the reference back end; "
                "`prill validate` shows what is wrong",
                tested->name, tested->driver, what);
}
