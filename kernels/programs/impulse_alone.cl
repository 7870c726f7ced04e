// Whole impulse steps in one work-item.
#define NO_SHAPES
#define SOLVES_CONTACTS

#include "core/entry.h"
#include "impulse/advance.cl"
#include "impulse/blow.cl"
#include "impulse/collide.cl"
#include "impulse/followers.cl"
#include "impulse/gather.cl"
#include "impulse/search.cl"
#include "impulse/settle.cl"
#include "impulse/strays.cl"

#define WHOLE_IMPULSE_STEP(RUN, set)                                                                                   \
    RUN(begin_paths, 0);                                                                                               \
    IMPULSE_START(RUN, set);                                                                                           \
    if (hold_up_of(&w, IMPACT_ROUNDS) == BLOWS_DUE) {                                                                  \
        WHOLE_BLOW(RUN, set);                                                                                          \
    }                                                                                                                  \
    IMPULSE_FINISH(RUN, set, false, is_last_step(&w), ADVANCE_PHASE(step, false))
AS_LONE_KERNEL(impulse_steps_alone, WHOLE_IMPULSE_STEP)
