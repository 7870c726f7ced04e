// The mass that crosses the planes of probes.
#ifndef PRILL_REFERENCE_CROSSINGS_H
#define PRILL_REFERENCE_CROSSINGS_H

#include "model/model.h"

// `position` is where the sphere is going, and is not yet wrapped.
void count_crossings(model *world, const prill_sphere *sphere, real3 position);

#endif
