// The loads on a live world's walls, averaged over the last steps. The solvers keep only totals, so the meter keeps
// what those were at two earlier steps.
#ifndef PRILL_VIEWER_LOADS_LOAD_METER_H
#define PRILL_VIEWER_LOADS_LOAD_METER_H

#include "model/drawing/view.h"
#include "model/walls/patch_totals.h"
#include "world/world.h"

typedef struct load_reading {
    uint64_t step;
    ARRAY(patch_total) patches; // of all the walls in their order; empty for all zeros
} load_reading;

// Starts zeroed, apart from the interval.
typedef struct load_meter {
    uint64_t interval; // in steps
    bool is_on;
    load_reading older, newer, present;
} load_meter;

void load_meter_release(load_meter *self);

// Has the world sum its loads. Totals that it already has count from its first step.
prill_status load_meter_start(load_meter *self, prill_world *world, prill_error *error);

// Call it before stepping. It takes a reading if one is due, and cuts `steps` down to those before the next.
prill_status load_meter_prepare(load_meter *self, prill_world *world, uint64_t *steps, prill_error *error);

// Takes the present reading. Forces are means since the step `since`, which is at least an interval ago if any is.
prill_status load_meter_read(load_meter *self, prill_world *world, uint64_t *since, prill_error *error);

// A force or, for wear, the volume that has been worn in all.
double load_meter_amount(const load_meter *self, const model *world, const wall *own, size_t patch,
                         enum wall_colouring kind);

#endif
