// The rest of an impulse step, but for what few steps need.
#define SOLVES_CONTACTS

#include "core/entry.h"
#include "impulse/advance.cl"
#include "impulse/collide.cl"
#include "impulse/gather.cl"
#include "impulse/search.cl"
#include "impulse/settle.cl"

SUMMING_STAGES(AS_SUMMING_KERNEL)
AS_PASS_KERNEL(settle_contacts)
IMPULSE_STAGES(AS_KERNEL)

STAGE_KERNEL(count_contacts) {
    const world w = WORLD;
    const bool runs = is_work_item() && w.control->halt == RUNNING;
    if (runs)
        count_contacts_stage(&w, w.own_item, phase);
#if LANES == 1
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (runs)
        allot_contacts(&w, w.own_item);
#endif
}

STAGE_KERNEL(advance_spheres) {
    const world w = WORLD;
    if (is_work_item())
        advance_spheres_stage(&w, w.own_item, phase);
}
