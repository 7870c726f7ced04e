// The probes that judge how the spheres are arranged. Of the model's motion they need only the positions.
#ifndef PRILL_WORLD_MEASURE_ARRANGEMENT_H
#define PRILL_WORLD_MEASURE_ARRANGEMENT_H

#include "model/model.h"

// mixing.c
prill_status find_lacey_index(const model *contents, const probe *which, double *index, prill_error *error);

// heap.c
prill_status find_heap_degrees(const model *contents, const probe *which, double *degrees, prill_error *error);

#endif
