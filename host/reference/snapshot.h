// Packing the model itself for drawing.
#ifndef PRILL_REFERENCE_SNAPSHOT_H
#define PRILL_REFERENCE_SNAPSHOT_H

#include "model/snapshot.h"

// Writes a record for each of the model's spheres.
snapshot_summary reference_pack(const model *world, const mark_array *marks, const snapshot_request *request,
                                drawn_sphere *drawn);

// Turns the marks by one step's worth of spin.
void reference_turn(const model *world, mark_array *marks);

#endif
