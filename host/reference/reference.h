// The back end that the kernels are checked against: plain C in double, on one thread.
#ifndef PRILL_REFERENCE_REFERENCE_H
#define PRILL_REFERENCE_REFERENCE_H

#include "model/backend.h"

#define REFERENCE_NAME "CPU, one thread, double precision" // in place of a device's

prill_status reference_create(bool all_pairs, backend **created, prill_error *error);

// Packs the model itself, and so also serves a world that has no back end.
prill_status create_model_packer(backend *unused, struct backend_packer **created, prill_error *error);

#endif
