// The triangles of the walls in a run's frames, and the loads on them.
#ifndef PRILL_IO_RUN_WALL_FRAMES_H
#define PRILL_IO_RUN_WALL_FRAMES_H

#include "io/checkpoint/ledger.h"
#include "io/particles/frame.h"

typedef ARRAY(frame_triangle) frame_triangle_array;

// Adds them as they are now, with endless walls cut off at `bounds`. With `loads_since`, they have their loads,
// averaged since that ledger's totals, and a mesh's are in the order in which they were given.
prill_status list_wall_triangles(const model *contents, box3 bounds, const run_ledger *loads_since,
                                 frame_triangle_array *triangles, prill_error *error);

// Whether the ledger has totals for these walls.
bool has_patch_totals(const model *contents, const run_ledger *ledger);

// Makes the present the start of the next averages. The model must be up to date.
prill_status note_patch_totals(const model *contents, run_ledger *ledger, prill_error *error);

#endif
