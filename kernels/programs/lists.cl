// Sorting the spheres and building their lists, for both solvers.
#include "core/entry.h"
#include "neighbours/lists.cl"
#include "neighbours/order.cl"
#include "neighbours/regroup.cl"
#include "neighbours/sort.cl"

LIST_STAGES(AS_KERNEL)
