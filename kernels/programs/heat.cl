// Heat through contacts, between two steps. The host defines SOFT, for the force solver; MEETS_SHAPES, if a shape has a
// temperature; WET, for rigid spheres with bridges; and LAW_RADIUS, with all that force.cl takes, if the law has a
// contact radius of its own. Both spheres of a pair must reach the same bits, so nothing is fused.
#pragma OPENCL FP_CONTRACT OFF

#include "core/entry.h"
#include "heat/conduct.cl"
#if !SOFT
#include "measure/parted.cl"
#endif

// This comes after the stages that link a rigid pair, which it calls.
#include "heat/conductances.cl"

HEAT_STAGES(AS_KERNEL)
