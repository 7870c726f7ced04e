// Measuring the present state under the force solver. Compiled for one law, as force.cl is, and otherwise as
// measure_rigid.cl is.
#pragma OPENCL FP_CONTRACT OFF
#define SOFT 1

#include "core/entry.h"
#include "measure/motion.cl"
#include "measure/soft_contacts.h"

// This comes after the solver's own contacts, which it calls.
#include "measure/contacts.cl"

MEASURE_STAGES(AS_KERNEL)
