// Taking a step of the impulse solver in parts, where the whole of it fails its audit. Every choice here follows from
// the model alone, so a run repeats across restarts.
#ifndef PRILL_MODEL_DIVISION_H
#define PRILL_MODEL_DIVISION_H

#include "model/model.h"

enum { MOST_PARTS = 1024 };

// Takes one part, and keeps it if its severity is at most 1 or it is the `last_try`. Otherwise it changes nothing.
typedef prill_status part_taker(void *context, step_part part, bool last_try, double *severity, prill_error *error);

// Takes the next step, in as many parts as the last one ended with. It leaves the count of steps to the caller.
prill_status take_in_parts(model *world, part_taker *take, void *context, prill_error *error);

// What the spheres have to lose by falling to the level of the lowest. It is the first scale for energy that is made.
double energy_of_height(const model *world);

uint32_t substeps_in_part(const model *world, step_part part);

// The most passes that a blow may take.
uint32_t passes_for_blows(const model *world, step_part part);

#endif
