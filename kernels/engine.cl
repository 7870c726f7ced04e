// The main program: sorting, lists and the impulse solver.
#include "advance.cl"
#include "audit.cl"
#include "blow.cl"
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

#define WHOLE_BLOW(RUN, set)                                                                                           \
    RUN(begin_blows, 0);                                                                                               \
    for (uint pass = 0; pass < (set).most_passes && is_pass_due(w.control->due_passes[pass % 2], pass); pass++)        \
        RUN(pass_blows, pass);                                                                                         \
    RUN(end_blows, 0)
#define WHOLE_IMPULSE_STEP(RUN, set)                                                                                   \
    IMPULSE_START(RUN, set);                                                                                           \
    if (hold_up_of(&w, IMPACT_ROUNDS) == BLOWS_DUE) {                                                                  \
        WHOLE_BLOW(RUN, set);                                                                                          \
    }                                                                                                                  \
    IMPULSE_FINISH(RUN, set)
AS_LONE_KERNEL(step_alone, 0, WHOLE_IMPULSE_STEP)
AS_LONE_KERNEL(blow_alone, 1, WHOLE_BLOW)
