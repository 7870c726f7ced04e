// Meeting queries on an OpenCL device. A batch of any length streams through a few buffers, in chunks that a pool of
// threads packs and unpacks.
#ifndef PRILL_MEETING_ON_DEVICE_H
#define PRILL_MEETING_ON_DEVICE_H

#include "meeting/batch.h"
#include "opencl/runtime/device.h"

typedef struct device_meeter device_meeter;

// `choice` and `lanes` are those of device_open. Close the meeter whether or not this succeeds.
prill_status device_meeter_open(const char *choice, uint32_t lanes, device_meeter **opened, prill_error *error);
void device_meeter_close(device_meeter *meeter); // accepts null

const prill_device_info *device_meeter_info(const device_meeter *meeter);
uint64_t device_meeter_bytes(const device_meeter *meeter);
device *device_meeter_device(device_meeter *meeter);
thread_pool *device_meeter_threads(const device_meeter *meeter);
double device_meeter_host_seconds(const device_meeter *meeter); // spent so far in packing and unpacking

prill_status device_meet(device_meeter *meeter, const pair_batch *batch, meeting_tally *tally, prill_error *error);

// For timing the device and the host apart: puts the batch on the device once, answers it there so many times, and
// fetches the answers.
prill_status device_hold_batch(device_meeter *meeter, const pair_batch *batch, prill_error *error);
prill_status device_meet_held(device_meeter *meeter, const pair_batch *batch, uint64_t times, prill_error *error);
prill_status device_held_answers(device_meeter *meeter, const pair_batch *batch, meeting_tally *tally,
                                 prill_error *error);

#endif
