// Turning stages into kernels.
#ifndef PRILL_CORE_ENTRY_H
#define PRILL_CORE_ENTRY_H

#ifdef DECLARES_BUILTINS
#include "core/builtins.h"
#endif

#include "core/tally.h"

#define AS_PARAMETER(type, name, rigid_bytes, soft_bytes) , global type *name##_buffer
#define AS_VALUE(type, name, rigid_bytes, soft_bytes) , name##_buffer
#define AS_BORROWED_VALUE(type, name, pool) , (global type *)pool##_buffer
#define WORLD narrowed((world){set BUFFERS(AS_VALUE) BORROWED(AS_BORROWED_VALUE), .own_item = OWN_ITEM, .items = ITEMS})

// The hint says that the kernel is vectorised already. Without it Intel's CPU runtime spends minutes on a second copy,
// vectorised across work-items, which a group of one never runs.
#if LANES > 1
#define LANE_KERNEL kernel __attribute__((vec_type_hint(real))) INLINES_ITS_CALLS void
#else
#define LANE_KERNEL kernel INLINES_ITS_CALLS void
#endif
#define PARAMETERS const settings set, const uint phase BUFFERS(AS_PARAMETER)

// STAGE_KERNEL begins the definition of a stage's kernel.
//
// Before version 7, PoCL compiles three copies of a kernel, and runs a linker for each kernel. So there the stages that
// the host lists in SHARED_STAGES are functions, called by one small kernel. PoCL would inline any of them that called
// get_global_id or the like.
#ifdef SHARED_STAGES
#define OWN_ITEM own_item
#define ITEMS items
#define STAGE_KERNEL(name)                                                                                             \
    static __attribute__((noinline)) INLINES_ITS_CALLS void name##_body(uint own_item, uint items, PARAMETERS)

#define SHARED(name) STAGE_KERNEL(name);
SHARED_STAGES
#undef SHARED

LANE_KERNEL shared_stages(PARAMETERS, uint chosen) {
    uint number = 0;
#define SHARED(name)                                                                                                   \
    if (number++ == chosen)                                                                                            \
        name##_body(get_global_id(0), get_global_size(0), set, phase BUFFERS(AS_VALUE));
    SHARED_STAGES
#undef SHARED
}
#else
#define OWN_ITEM get_global_id(0)
#define ITEMS get_global_size(0)
#define STAGE_KERNEL(name) LANE_KERNEL name(PARAMETERS)
#endif

// A program may be compiled for scenes that lack some features. Their settings are then constants, so that their code
// is dropped, and with it the registers and the compiling that it takes.
FORMULA world narrowed(world w) {
    w.set.lanes = LANES;
#if LANES > 1
    w.set.takes_few = w.set.omits_contacts = w.set.omits_audit = 0;
#endif
#if defined(NO_SHAPES) || (defined(PLAIN_SCENE) && !defined(MACHINES))
    w.set.shape_count = 0;
#endif
#ifndef MACHINES
    w.set.yielding_count = w.set.has_patches = w.set.sums_patches = 0;
#endif
#ifndef DEFORMS
    w.set.deforms = 0;
#endif
#if defined(SOLVES_CONTACTS) && !defined(WET)
    w.set.is_wet = 0;
    w.set.bridge_reach = 0.0f;
#endif
#ifdef PLAIN_SCENE
    w.set.materials = 1;
    w.set.has_rolling = 0;
#endif
    return w;
}

#define AS_KERNEL(name)                                                                                                \
    STAGE_KERNEL(name) {                                                                                               \
        const world w = WORLD;                                                                                         \
        if (is_work_item() && w.control->halt == RUNNING)                                                              \
            name##_stage(&w, w.own_item, phase);                                                                       \
    }

// For a stage whose phase counts passes over the same spheres.
#define AS_PASS_KERNEL(name)                                                                                           \
    STAGE_KERNEL(name) {                                                                                               \
        const world w = WORLD;                                                                                         \
        if (is_work_item() && w.control->halt == RUNNING)                                                              \
            name##_stage(&w, item_in_pass(&w, phase + 1), phase);                                                      \
    }

#define AS_SUMMING_KERNEL(name)                                                                                        \
    STAGE_KERNEL(name) {                                                                                               \
        GROUP_SHARED uint group_sums[2 * SUMS];                                                                        \
        world w = WORLD;                                                                                               \
        w.has_group_sums = true;                                                                                       \
        w.group_sums = group_sums;                                                                                     \
        begin_group_sums(&w);                                                                                          \
        if (is_work_item() && w.control->halt == RUNNING)                                                              \
            name##_stage(&w, set.first_item + w.own_item, phase);                                                      \
        hand_in_group_sums(&w);                                                                                        \
    }

FORMULA bool may_take_step(world *w) {
    w->parity = w->control->parity ^ w->step % 2;
    const bool is_stopped = w->control->stops[w->step % 2];
    if (is_stopped && w->own_item == 0)
        stop_after_step(w);
    return !is_stopped && w->control->halt == RUNNING;
}

// A stage whose phase is the step's number in the batch.
#define AS_NUMBERED_KERNEL(name)                                                                                       \
    STAGE_KERNEL(name) {                                                                                               \
        world w = WORLD;                                                                                               \
        w.is_numbered = set.is_soft;                                                                                   \
        w.step = phase;                                                                                                \
        if (is_work_item() && may_take_step(&w))                                                                       \
            name##_stage(&w, w.own_item, phase);                                                                       \
    }

#define RUN_ALONE(name, turn)                                                                                          \
    for (uint item = 0; item < w.items; item++)                                                                        \
    name##_stage(&w, item, turn)

#define RUN_ALONE_FOR_SHAPES(name, turn)
#define RUN_ALONE_FOR_FEW(name, turn)
#define RUN_ALONE_YIELDING(kind, number) (void)0

// Runs its statement `phase` times in one work-item. For a small world on a CPU, launching the stages costs more than
// running them.
#if LANES > 1
#define AS_LONE_KERNEL(name, WORK)                                                                                     \
    STAGE_KERNEL(name) {                                                                                               \
        world w = WORLD;                                                                                               \
        w.items = max((set.count + set.chunk - 1) / set.chunk, 1u);                                                    \
        for (uint step = 0; is_work_item() && step < phase && w.control->halt == RUNNING; step++) {                    \
            WORK(RUN_ALONE, w.set);                                                                                    \
        }                                                                                                              \
    }
#else
#define AS_LONE_KERNEL(name, WORK)
#endif

// Clang optimises a function, inlines it, and optimises it again in its caller, so code that lies five calls deep is
// optimised five times. That pays for the small formulas above. Those that follow are left alone until they have been
// inlined into their kernel, which halves the time to build a program. Only a caller with INLINES_ITS_CALLS inlines
// them. With clang 19 under PoCL 7 this costs a tenth more instead, so it is kept to the older versions.
#if defined(IS_CPU_CLANG) && __clang_major__ < 17
#undef FORMULA
#define FORMULA static __attribute__((optnone)) INLINES_ITS_CALLS
#endif

#endif
