// Making the kernels, binding their arguments and queueing them.
#include "opencl/engine.h"
#include "opencl/program.h"

#include <string.h>

enum { GROUP_SIZE = 128 };

#define AS_NAME(name) #name,
static const char *const stage_names[] = {STAGES(AS_NAME) "step_alone"};

prill_status build_kernels(engine *self, prill_error *error) {
    // Denormal floats are a hundred times slower on some CPUs, and velocities in a resting pile decay into them.
    TRY(program_build(&self->device, "engine.cl", "-cl-denorms-are-zero", &self->program, error));
    const bool has_lanes = self->device.info.lanes > 1;
    for (int which = 0; which < (has_lanes ? STAGE_COUNT : STAGE_step_alone); which++) {
        cl_int code;
        self->kernels[which] = clCreateKernel(self->program, stage_names[which], &code);
        TRY_CL(code, "making a kernel", error);
        size_t limit;
        TRY_CL(clGetKernelWorkGroupInfo(self->kernels[which], self->device.id, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit,
                                        &limit, NULL),
               "asking for a work-group limit", error);
        self->group_sizes[which] = has_lanes || which == STAGE_end_step ? 1 : limit < GROUP_SIZE ? limit : GROUP_SIZE;
    }
    return PRILL_OK;
}

void settings_changed(engine *self) {
    memset(self->is_bound, 0, sizeof self->is_bound);
}

static prill_status bind(engine *self, stage which, uint32_t phase, prill_error *error) {
    cl_kernel kernel = self->kernels[which];
    TRY_CL(clSetKernelArg(kernel, 1, sizeof phase, &phase), "binding a kernel's phase", error);
    if (self->is_bound[which])
        return PRILL_OK;
    TRY_CL(clSetKernelArg(kernel, 0, sizeof self->set, &self->set), "binding a kernel's settings", error);
    for (cl_uint b = 0; b < BUFFER_COUNT; b++)
        TRY_CL(clSetKernelArg(kernel, 2 + b, sizeof(cl_mem), &self->buffers[b].memory), "binding a buffer", error);
    self->is_bound[which] = true;
    return PRILL_OK;
}

prill_status launch(engine *self, stage which, uint32_t phase, size_t items, prill_error *error) {
    TRY(bind(self, which, phase, error));
    const size_t group = self->group_sizes[which];
    const size_t total = round_up(items ? items : 1, group);
    TRY_CL(clEnqueueNDRangeKernel(self->device.queue, self->kernels[which], 1, NULL, &total, &group, 0, NULL, NULL),
           "queueing a kernel", error);
    return PRILL_OK;
}

prill_status launch_over(engine *self, stage which, uint32_t phase, size_t spheres, prill_error *error) {
    return launch(self, which, phase, round_up(spheres, self->chunk) / self->chunk, error);
}

prill_status reset_control(engine *self, uint32_t steps, prill_error *error) {
    const control fresh = {.steps = steps, .parity = self->parity};
    return buffer_write(&self->device, BUFFER(self, control), &fresh, sizeof fresh, error);
}

prill_status read_control(engine *self, prill_error *error) {
    TRY(buffer_read(&self->device, BUFFER(self, control), &self->last, sizeof self->last, error));
    if (self->last.too_many_rows)
        return FAIL(error, PRILL_SYSTEM_FAILURE, "the spheres have too many neighbours to list; use a smaller dt");
    return PRILL_OK;
}
