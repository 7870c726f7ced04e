// Counting what a device is asked to do, and timing each of its commands.
#ifndef PRILL_OPENCL_RUNTIME_PROFILE_H
#define PRILL_OPENCL_RUNTIME_PROFILE_H

#include "opencl/runtime/device.h"

enum { MAX_PROFILE_ROWS = 128 };

// One kernel, or one kind of transfer.
typedef struct profile_row {
    char name[48];
    uint64_t launches;
    uint64_t most_items; // work-items in a launch; zero for a transfer
    double seconds, longest_seconds;
} profile_row;

typedef struct profile {
    device_counts counts;
    double seconds;      // by the host's clock
    double busy_seconds; // over all rows
    size_t row_count;
    profile_row rows[MAX_PROFILE_ROWS]; // the slowest first
} profile;

// Times every command from here to `profile_finish`, which reports on them. Closing the device also ends it.
prill_status profile_start(device *timed, prill_error *error);
prill_status profile_finish(device *timed, profile *report, prill_error *error);
void profile_discard(device *timed);

// Each gives the `event` argument of the command that is about to be queued, which is null unless it is being timed.
cl_event *profile_launch(device *timed, cl_kernel kernel, const char *name, size_t items); // also counts it
cl_event *profile_transfer(device *timed, const char *name);

#endif
