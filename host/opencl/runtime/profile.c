#include "opencl/runtime/profile.h"

#include "base/clock.h"
#include "base/memory.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PENDING = 4096 }; // reading events stalls the queue, so many are read at once

struct profiler {
    profile report;
    device_counts first_counts;
    double began;
    cl_int failure;
    size_t pending;
    cl_event events[MOST_PENDING];
    profile_row *rows[MOST_PENDING];
};

static prill_status replace_queue(device *timed, cl_command_queue_properties properties, prill_error *error) {
    TRY_CL(clFinish(timed->queue), "finishing the queue", error);
    cl_int code;
    cl_command_queue queue = clCreateCommandQueue(timed->context, timed->id, properties, &code);
    TRY_CL(code, "making a queue", error);
    clReleaseCommandQueue(timed->queue);
    timed->queue = queue;
    return PRILL_OK;
}

prill_status profile_start(device *timed, prill_error *error) {
    profile_discard(timed);
    TRY(replace_queue(timed, CL_QUEUE_PROFILING_ENABLE, error));
    TRY(ALLOCATE(timed->profiler, 1, error));
    timed->profiler->first_counts = timed->counts;
    timed->profiler->began = clock_seconds();
    return PRILL_OK;
}

static cl_int add_time(cl_event event, profile_row *row) {
    cl_ulong start = 0, end = 0;
    cl_int code = clWaitForEvents(1, &event);
    if (code == CL_SUCCESS)
        code = clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
    if (code == CL_SUCCESS)
        code = clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    const double seconds = 1e-9 * (double)(end - start);
    row->seconds += seconds;
    row->longest_seconds = fmax(row->longest_seconds, seconds);
    return code;
}

static void read_events(profiler *self) {
    for (size_t i = 0; i < self->pending; i++) {
        if (!self->events[i]) // its command was refused
            continue;
        if (self->failure == CL_SUCCESS)
            self->failure = add_time(self->events[i], self->rows[i]);
        clReleaseEvent(self->events[i]);
    }
    self->pending = 0;
}

static profile_row *row_named(profile *report, const char *name) {
    size_t r = 0;
    while (r < report->row_count && strcmp(report->rows[r].name, name) != 0)
        r++;
    if (r == MAX_PROFILE_ROWS)
        return NULL;
    if (r == report->row_count)
        snprintf(report->rows[report->row_count++].name, sizeof report->rows->name, "%s", name);
    return &report->rows[r];
}

static cl_event *next_event(profiler *self, const char *name, size_t items) {
    profile_row *row = row_named(&self->report, name);
    if (!row) {
        self->failure = CL_OUT_OF_HOST_MEMORY;
        return NULL;
    }
    row->launches++;
    row->most_items = items > row->most_items ? items : row->most_items;
    if (self->pending == MOST_PENDING)
        read_events(self);
    self->rows[self->pending] = row;
    self->events[self->pending] = NULL;
    return &self->events[self->pending++];
}

cl_event *profile_launch(device *timed, cl_kernel kernel, const char *name, size_t items) {
    timed->counts.launches++;
    if (!timed->profiler)
        return NULL;
    char own_name[sizeof timed->profiler->report.rows->name];
    if (!name && clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof own_name, own_name, NULL) == CL_SUCCESS)
        name = own_name;
    return next_event(timed->profiler, name ? name : "(unnamed)", items);
}

cl_event *profile_transfer(device *timed, const char *name) {
    return timed->profiler ? next_event(timed->profiler, name, 0) : NULL;
}

static int slower_first(const void *a, const void *b) {
    const profile_row *left = a, *right = b;
    return (left->seconds < right->seconds) - (left->seconds > right->seconds);
}

prill_status profile_finish(device *timed, profile *report, prill_error *error) {
    profiler *self = timed->profiler;
    TRY_CL(clFinish(timed->queue), "finishing the queue", error);
    self->report.seconds = clock_seconds() - self->began;
    read_events(self);
    *report = self->report;
    const device_counts now = timed->counts, first = self->first_counts;
    report->counts = (device_counts){now.launches - first.launches,     now.reads - first.reads,
                                     now.writes - first.writes,         now.allocations - first.allocations,
                                     now.bytes_read - first.bytes_read, now.bytes_written - first.bytes_written};
    qsort(report->rows, report->row_count, sizeof *report->rows, slower_first);
    for (size_t r = 0; r < report->row_count; r++)
        report->busy_seconds += report->rows[r].seconds;
    const cl_int failure = self->failure;
    profile_discard(timed);
    TRY_CL(failure, "timing the kernels", error);
    return replace_queue(timed, 0, error);
}

void profile_discard(device *timed) {
    if (timed->profiler)
        read_events(timed->profiler);
    free(timed->profiler);
    timed->profiler = NULL;
}
