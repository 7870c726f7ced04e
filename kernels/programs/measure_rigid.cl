// Measuring the present state under the impulse solver; it searches shapes only if MEETS_SHAPES. A figure must have the
// same bits with and without, so nothing is fused.
#pragma OPENCL FP_CONTRACT OFF
#define SOFT 0

#include "core/entry.h"
#include "measure/motion.cl"
#include "measure/parted.cl"
#include "measure/rigid_contacts.h"

// This comes after the solver's own contacts, which it calls.
#include "measure/contacts.cl"

MEASURE_STAGES(AS_KERNEL)
PARTED_STAGES(AS_KERNEL)
