// The back end that the kernels are checked against: plain C in double, on one thread.
#ifndef PRILL_REFERENCE_REFERENCE_H
#define PRILL_REFERENCE_REFERENCE_H

#include "model/backend.h"

prill_status reference_create(bool all_pairs, backend **created, prill_error *error);

#endif
