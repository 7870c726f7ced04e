#include "bench/bandwidth.h"

#include "opencl/runtime/buffer.h"
#include "opencl/runtime/program.h"

enum { RECORD_BYTES = 16, CHECKED_WORDS = 1024 };

typedef struct copier {
    device device;
    cl_program program;
    cl_kernel number, copy;
    buffer from, to;
} copier;

static prill_status queue(copier *self, cl_kernel kernel, prill_error *error) {
    const size_t items = self->from.bytes / RECORD_BYTES;
    TRY_CL(clSetKernelArg(kernel, 0, sizeof(cl_mem), &self->from.memory), "binding a buffer", error);
    TRY_CL(clSetKernelArg(kernel, 1, sizeof(cl_mem), &self->to.memory), "binding a buffer", error);
    TRY_CL(clEnqueueNDRangeKernel(self->device.queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL), "queueing a copy",
           error);
    return PRILL_OK;
}

static prill_status repeat_copies(void *subject, uint64_t times, prill_error *error) {
    copier *self = subject;
    for (; times; times--)
        TRY(queue(self, self->copy, error));
    TRY_CL(clFinish(self->device.queue), "copying", error);
    return PRILL_OK;
}

static prill_status check_copy(copier *self, prill_error *error) {
    cl_uint words[CHECKED_WORDS];
    const size_t offset = self->to.bytes - sizeof words;
    TRY_CL(
        clEnqueueReadBuffer(self->device.queue, self->to.memory, CL_TRUE, offset, sizeof words, words, 0, NULL, NULL),
        "reading a copy", error);
    for (size_t i = 0; i < CHECKED_WORDS; i++)
        if (words[i] != (offset + 4 * i) / RECORD_BYTES)
            return FAIL(error, PRILL_SYSTEM_FAILURE, "%s copies memory wrongly", self->device.info.name);
    return PRILL_OK;
}

static prill_status time_copies(const trial *asked, copier *self, bench_rate *rate, prill_error *error) {
    TRY(device_open(asked->device, 1, &self->device, error));
    TRY(program_build(&self->device, "programs/copy.cl", "", &self->program, error));
    TRY(program_kernel(self->program, "number_records", &self->number, error));
    TRY(program_kernel(self->program, "copy_records", &self->copy, error));
    size_t bytes = self->device.is_cpu ? 1 << 28 : 1 << 30; // many times any cache
    while (bytes > self->device.max_buffer_bytes || bytes > self->device.info.memory_bytes / 4)
        bytes /= 2;
    TRY(buffer_reserve(&self->device, &self->from, bytes, error));
    TRY(buffer_reserve(&self->device, &self->to, bytes, error));
    TRY(queue(self, self->number, error));
    TRY(time_samples(asked, repeat_copies, self, 1, 2 * (double)bytes, rate, error));
    return check_copy(self, error);
}

prill_status measure_bandwidth(const trial *asked, double *bytes_per_second, prill_error *error) {
    copier self = {0};
    bench_rate rate = {0};
    const prill_status status = time_copies(asked, &self, &rate, error);
    *bytes_per_second = rate.fastest;
    buffer_release(&self.device, &self.from);
    buffer_release(&self.device, &self.to);
    if (self.number)
        clReleaseKernel(self.number);
    if (self.copy)
        clReleaseKernel(self.copy);
    if (self.program)
        clReleaseProgram(self.program);
    device_close(&self.device);
    return status;
}
