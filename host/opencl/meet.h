// Meeting queries on an OpenCL device. A batch of any length streams through a few small buffers.
#ifndef PRILL_OPENCL_MEET_H
#define PRILL_OPENCL_MEET_H

#include "model/meeting.h"

typedef struct device_meeter device_meeter;

// `choice` and `lanes` are those of device_open. Close the meeter whether or not this succeeds.
prill_status device_meeter_open(const char *choice, uint32_t lanes, device_meeter **opened, prill_error *error);
void device_meeter_close(device_meeter *meeter); // accepts null

const char *device_meeter_name(const device_meeter *meeter);

prill_status device_meet_pairs(device_meeter *meeter, const prill_mover_pair *pairs, size_t count, double until,
                               prill_meeting *meetings, meeting_tally *tally, prill_error *error);

#endif
