// The stepping program: a kernel for each stage.
#include "advance.cl"
#include "collide.cl"
#include "gather.cl"
#include "neighbours.cl"
#include "search.cl"
#include "settle.cl"
#include "sort.cl"
#include "strays.cl"
#include "touching.cl"

#define AS_PARAMETER(type, name, bytes) , global type *name##_buffer
#define AS_VALUE(type, name, bytes) , name##_buffer
#define PARAMETERS const settings set, const uint phase BUFFERS(AS_PARAMETER)

#define AS_KERNEL(name)                                                                                                \
    kernel void name(PARAMETERS) {                                                                                     \
        const world w = {set BUFFERS(AS_VALUE)};                                                                       \
        if (w.control->halt == RUNNING)                                                                                \
            name##_stage(&w, get_global_id(0), phase);                                                                 \
    }
STAGES(AS_KERNEL)

#if LANES > 1
// `phase` whole steps in one work-item. For a small world on a CPU, launching the stages costs more than running them.
kernel void step_alone(PARAMETERS) {
    const world w = {set BUFFERS(AS_VALUE)};
#define RUN_ALONE(name, turn)                                                                                          \
    for (uint item = 0; item == 0 || item * CHUNK < set.count; item++)                                                 \
    name##_stage(&w, item, turn)
    for (uint step = 0; step < phase && w.control->halt == RUNNING; step++) {
        IMPULSE_STEP(RUN_ALONE, set.substeps);
    }
}
#endif
