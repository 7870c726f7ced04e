// A probe, as plain data that a checkpoint can hold. Its place is in the user's frame.
#ifndef PRILL_MODEL_PROBE_H
#define PRILL_MODEL_PROBE_H

#include "base/long_sum.h"
#include "physics/motion.h"
#include "prill/measure.h"

enum { PROBE_NAME_BYTES = 64 };

typedef struct probe {
    char name[PROBE_NAME_BYTES];
    prill_probe_shape shape;
    box3 box;
    real3 point, normal; // the normal has unit length
    long_sum crossed;    // the mass that has passed the plane along its normal, less what has come back
} probe;

#endif
