// On a GPU, the stages of an impulse step that have FEW spheres. A launch costs more than such a stage does, so each of
// these kernels takes several, in one work-group, with a barrier between them.
//
// A compiler may round the same formula differently in two kernels. So which kernel takes a stage follows from the
// stage's count alone, never from what the host has queued. If the usual kernel is needed and was omitted, the step
// halts.
#define NO_SHAPES
#define SOLVES_CONTACTS

#include "core/entry.h"
#include "impulse/advance.cl"
#include "impulse/collide.cl"
#include "impulse/followers.cl"
#include "impulse/gather.cl"
#include "impulse/search.cl"
#include "impulse/settle.cl"
#include "impulse/strays.cl"

#if LANES == 1
FORMULA world for_few(world w) {
    w.is_for_few = true;
    return w;
}

// Every work-item must come here, with the same condition.
#define IN_TURN(condition, statement)                                                                                  \
    if (is_work_item() && (condition))                                                                                 \
        statement;                                                                                                     \
    barrier(CLK_GLOBAL_MEM_FENCE)

#define FOR_FLAGGED(k, count) for (uint k = w.own_item; k < (count); k += w.items)

FORMULA uint first_late_round(const world *w) {
    uint round = 1;
    while (is_work_item() && round <= IMPACT_ROUNDS && count_due(w, round) > FEW)
        round++;
    return round;
}

// The first round that has few spheres, and all those after it.
STAGE_KERNEL(few_rounds) {
    const world w = for_few(WORLD);
    const uint first = first_late_round(&w);
    const bool is_running = w.control->halt == RUNNING, lacks_rounds = first > set.rounds && set.rounds < IMPACT_ROUNDS;
    const bool runs = is_running && !lacks_rounds;
    uint round = first;
    do {
        const bool collides = runs && round < IMPACT_ROUNDS;
        IN_TURN(runs && round <= IMPACT_ROUNDS, link_strays_stage(&w, w.own_item, round));
        IN_TURN(runs && round <= IMPACT_ROUNDS, search_impacts_stage(&w, w.own_item, round));
        IN_TURN(collides, collide_pairs_stage(&w, w.own_item, round));
        IN_TURN(collides && set.has_heavy, serve_followers_stage(&w, w.own_item, round));
    } while (runs && ++round <= IMPACT_ROUNDS && count_due(&w, round));
    if (is_running && lacks_rounds && w.own_item == 0)
        w.control->halt = STAGES_OMITTED;
}

// Gathers and settles the lasting contacts. A phase of 1 resumes after a blow, when they have been gathered.
STAGE_KERNEL(few_contacts) {
    const world w = for_few(WORLD);
    const bool is_running = w.control->halt == RUNNING, has_many = w.control->flagged > FEW;
    const uint count = is_running && !has_many ? w.control->flagged : 0;
    IN_TURN(phase == 0, FOR_FLAGGED (k, count) gather_contacts_stage(&w, flagged_list(&w)[k], 0));
    uint turn = 0;
    do {
        IN_TURN(true, FOR_FLAGGED (k, count) settle_and_measure_stage(&w, flagged_list(&w)[k], turn));
    } while (count && ++turn < set.substeps);
    if (is_running && has_many && set.omits_contacts && w.own_item == 0)
        w.control->halt = STAGES_OMITTED;
}

// Measures the audit's suspects, and ends the step.
STAGE_KERNEL(few_suspects) {
    const world w = for_few(WORLD);
    const bool is_running = w.control->halt == RUNNING, has_many = count_due(&w, AUDIT_ROUND) > FEW;
    IN_TURN(is_running && !has_many, link_strays_stage(&w, w.own_item, AUDIT_ROUND));
    IN_TURN(is_running && !has_many, audit_overlaps_stage(&w, w.own_item, 0));
    if (!is_running || w.own_item != 0)
        return;
    if (has_many && set.omits_audit)
        w.control->halt = STAGES_OMITTED;
    else
        end_step_stage(&w, 0, 0);
}
#endif
