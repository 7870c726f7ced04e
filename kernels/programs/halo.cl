// What a rank needs besides its solver, where a world is distributed among several. These stages run through a halt,
// since the other ranks go on until they hear of it.
#include "core/entry.h"
#include "halo/letters.cl"
#include "halo/parcels.cl"

#define AS_HALO_KERNEL(name)                                                                                           \
    STAGE_KERNEL(name) {                                                                                               \
        const world w = WORLD;                                                                                         \
        if (is_work_item())                                                                                            \
            name##_stage(&w, w.own_item, phase);                                                                       \
    }

HALO_STAGES(AS_HALO_KERNEL)
