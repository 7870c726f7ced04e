// Screening a crowd on an OpenCL device, for as long as a grid of floats suits it.
#ifndef PRILL_MEETING_DEVICE_SCREEN_H
#define PRILL_MEETING_DEVICE_SCREEN_H

#include "meeting/crowd.h"
#include "meeting/on_device.h"

typedef struct device_screen device_screen;

// Compiles the kernels. The screen borrows the meeter's device and threads. It is null on failure.
prill_status device_screen_open(device_meeter *meeter, device_screen **opened, prill_error *error);
void device_screen_close(device_screen *screen); // accepts null

// Does the first part of a screening that starts at time 0: all of it, some or none. It moves `start` on, or sets
// `is_done`, and leaves the rest to crowd_screen.
prill_status screen_on_device(device_screen *screen, screening *job, prill_error *error);

#endif
