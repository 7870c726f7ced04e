// The main program: sorting, lists and the impulse solver.
#include "core/entry.h"
#include "force/springs.cl"
#include "impulse/advance.cl"
#include "impulse/audit.cl"
#include "impulse/blow.cl"
#include "impulse/collide.cl"
#include "impulse/gather.cl"
#include "impulse/search.cl"
#include "impulse/settle.cl"
#include "impulse/strays.cl"
#include "impulse/touching.cl"
#include "neighbours/lists.cl"
#include "neighbours/regroup.cl"
#include "neighbours/sort.cl"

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
AS_LONE_KERNEL(impulse_steps_alone, 0, WHOLE_IMPULSE_STEP)
AS_LONE_KERNEL(blow_alone, 1, WHOLE_BLOW)
