// Meeting queries on an OpenCL device. A batch of any length streams through a few small buffers.
#ifndef PRILL_MEETING_ON_DEVICE_H
#define PRILL_MEETING_ON_DEVICE_H

#include "meeting/decide.h"

typedef struct device_meeter device_meeter;

// `choice` and `lanes` are those of device_open. Close the meeter whether or not this succeeds.
prill_status device_meeter_open(const char *choice, uint32_t lanes, device_meeter **opened, prill_error *error);
void device_meeter_close(device_meeter *meeter); // accepts null

const prill_device_info *device_meeter_info(const device_meeter *meeter);
uint64_t device_meeter_bytes(const device_meeter *meeter);

prill_status device_meet_pairs(device_meeter *meeter, const prill_mover_pair *pairs, size_t count, double until,
                               prill_meeting *meetings, meeting_tally *tally, prill_error *error);

// For timing the device alone, with no limit on the time of a meeting: puts the pairs on the device once, answers them
// there so many times, and fetches the answers.
prill_status device_hold_pairs(device_meeter *meeter, const prill_mover_pair *pairs, size_t count, prill_error *error);
prill_status device_meet_held(device_meeter *meeter, uint64_t times, prill_error *error);
prill_status device_held_answers(device_meeter *meeter, const prill_mover_pair *pairs, prill_meeting *meetings,
                                 meeting_tally *tally, prill_error *error);

#endif
