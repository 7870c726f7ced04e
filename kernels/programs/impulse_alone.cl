// Whole impulse steps in one work-item.
#define NO_SHAPES

#include "core/entry.h"
#include "impulse/advance.cl"
#include "impulse/audit.cl"
#include "impulse/begin.cl"
#include "impulse/blow.cl"
#include "impulse/collide.cl"
#include "impulse/followers.cl"
#include "impulse/gather.cl"
#include "impulse/search.cl"
#include "impulse/settle.cl"
#include "impulse/strays.cl"
#include "neighbours/rows.cl"

#define WHOLE_IMPULSE_STEP(RUN, set)                                                                                   \
    IMPULSE_START(RUN, set);                                                                                           \
    if (hold_up_of(&w, IMPACT_ROUNDS) == BLOWS_DUE) {                                                                  \
        WHOLE_BLOW(RUN, set);                                                                                          \
    }                                                                                                                  \
    IMPULSE_FINISH(RUN, set, measures_walls(&w))
AS_LONE_KERNEL(impulse_steps_alone, WHOLE_IMPULSE_STEP)
