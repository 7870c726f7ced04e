// The main program: sorting, lists and the impulse solver.
#include "advance.cl"
#include "collide.cl"
#include "entry.h"
#include "gather.cl"
#include "neighbours.cl"
#include "regroup.cl"
#include "search.cl"
#include "settle.cl"
#include "sort.cl"
#include "springs.cl"
#include "strays.cl"
#include "touching.cl"

LIST_STAGES(AS_KERNEL)
IMPULSE_STAGES(AS_KERNEL)
AS_LONE_KERNEL(step_alone, IMPULSE_STEP)
