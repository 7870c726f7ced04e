// How firm the impulse solver's lasting contacts are, and how fast they relax, as loads call for it.
#ifndef PRILL_MODEL_FIRMNESS_H
#define PRILL_MODEL_FIRMNESS_H

#include "model/backend.h"

enum { MOST_SUBSTEPS = 512 };

#define FIRST_FIRMNESS ((firmness){.now = 6, .goal = 6})

uint32_t steps_to_review(const model *world);

// When that has come. The strain is that of the last step.
void review_firmness(model *world, strain last);

// In steps.
double relaxation_time(firmness contacts);

#endif
