// The back end that the kernels are checked against: plain C in double, on one thread.
#ifndef PRILL_REFERENCE_REFERENCE_H
#define PRILL_REFERENCE_REFERENCE_H

#include "model/backend.h"
#include "model/drawing/snapshot.h"

#define REFERENCE_NAME "CPU, one thread, double precision" // in place of a device's

prill_status reference_create(bool all_pairs, backend **created, prill_error *error);

prill_status create_model_packer(backend *base, backend_packer **created, prill_error *error);

// For where there is no back end. It packs whatever `recorded` holds at the time or, if that is null, the model.
prill_status create_host_packer(const recorded_frame *recorded, backend_packer **created, prill_error *error);

#endif
