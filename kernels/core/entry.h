// Turning stages into kernels.
#ifndef PRILL_CORE_ENTRY_H
#define PRILL_CORE_ENTRY_H

#include "core/world.h"

#define AS_PARAMETER(type, name, rigid_bytes, soft_bytes) , global type *name##_buffer
#define AS_VALUE(type, name, rigid_bytes, soft_bytes) , name##_buffer
#define AS_BORROWED_VALUE(type, name, pool) , (global type *)pool##_buffer
#define WORLD                                                                                                          \
    { set BUFFERS(AS_VALUE) BORROWED(AS_BORROWED_VALUE) }
#define PARAMETERS const settings set, const uint phase BUFFERS(AS_PARAMETER)

#define AS_KERNEL(name)                                                                                                \
    kernel void name(PARAMETERS) {                                                                                     \
        const world w = WORLD;                                                                                         \
        if (is_work_item() && w.control->halt == RUNNING)                                                              \
            name##_stage(&w, get_global_id(0), phase);                                                                 \
    }

#define RUN_ALONE(name, turn)                                                                                          \
    for (uint item = 0; item == 0 || item * CHUNK_FOR(LANES, set.is_soft) < set.count; item++)                         \
    name##_stage(&w, item, turn)

#define RUN_ALONE_FOR_SHAPES(name, turn)

// Runs its statement `phase` times in one work-item. For a small world on a CPU, launching the stages costs more than
// running them. Where it takes whole steps there are no shapes, and then the compiler is told so.
#if LANES > 1
#define AS_LONE_KERNEL(name, has_shapes, WORK)                                                                         \
    kernel void name(PARAMETERS) {                                                                                     \
        world w = WORLD;                                                                                               \
        w.set.shape_count *= (has_shapes);                                                                             \
        for (uint step = 0; is_work_item() && step < phase && w.control->halt == RUNNING; step++) {                    \
            WORK(RUN_ALONE, set);                                                                                      \
        }                                                                                                              \
    }
#else
#define AS_LONE_KERNEL(name, has_shapes, WORK)
#endif

#endif
