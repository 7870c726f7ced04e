// A short comparison of a device's answers with the host's, made before the device is first trusted. A pass is
// remembered in the cache. A failure is a PRILL_SYSTEM_FAILURE, and is not remembered.
#ifndef PRILL_MEETING_SELF_TEST_H
#define PRILL_MEETING_SELF_TEST_H

#include "meeting/device_screen.h"

prill_status self_test_meeting(device_meeter *meeter, prill_error *error);
prill_status self_test_screen(device_screen *screen, const prill_device_info *tested, prill_error *error);

// For a caller that checks the answers itself.
void meeter_skip_self_test(prill_meeter *meeter);

#endif
