// The pieces that intact bonds hold together.
#ifndef PRILL_MODEL_DRAWING_FRAGMENTS_H
#define PRILL_MODEL_DRAWING_FRAGMENTS_H

#include "model/drawing/snapshot.h"

// Appends the model's intact bonds, with no forces.
prill_status list_bonded_pairs(const model *world, recorded_pair_array *pairs, prill_error *error);

// Finds a bond's two spheres among those of a frame, which are in id order, and fails if one is not there.
prill_status find_bonded_spheres(const prill_sphere *spheres, size_t count, recorded_pair pair, size_t places[2],
                                 prill_error *error);

// Gives each sphere the least id in its fragment, or NaN if it has no bond. `bonds` may be null.
prill_status label_fragments(const prill_sphere *spheres, size_t count, const recorded_pair_array *bonds,
                             double *labels, prill_error *error);

#endif
