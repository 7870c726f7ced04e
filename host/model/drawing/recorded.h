// What a run's folder has beside a frame of spheres: the forces between them, and the walls as they stood.
#ifndef PRILL_MODEL_DRAWING_RECORDED_H
#define PRILL_MODEL_DRAWING_RECORDED_H

#include "model/drawing/view.h"

typedef ARRAY(double) triangle_values;

// Starts zeroed.
typedef struct recorded_walls {
    triangle_array triangles; // in the user's coordinates, wall by wall
    ARRAY(size_t) starts;     // of each wall's, and then their number
    triangle_values numbers;  // of a mesh's triangles as they were given, if the file is in that order; else empty
    triangle_values loads[WALL_COLOURINGS]; // for each triangle; empty unless they were recorded
} recorded_walls;

void recorded_walls_release(recorded_walls *self);

// Borrows a wall's triangles. It has none while it is absent.
triangle_array recorded_triangles(const recorded_walls *self, size_t index);

// Where a wall stood, found from its triangles. The model has only its last motion, which says nothing of what came
// before a stage changed it, or of where spheres pushed it. That serves, at `time`, where the triangles do not fit.
placement recorded_placement(const recorded_walls *self, const model *world, size_t index, double time);

#endif
