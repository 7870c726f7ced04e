// Reaching a snapshot on the device that packed it.
#ifndef PRILL_OPENCL_SNAPSHOT_H
#define PRILL_OPENCL_SNAPSHOT_H

#include "model/drawing/snapshot.h"
#include "opencl/runtime/buffer.h"

// For the packer of an OpenCL back end that shares no buffer. Its `pack` leaves the records here, and if `drawn` is
// null it copies them nowhere else.
const buffer *device_packer_records(const backend_packer *base);

#endif
