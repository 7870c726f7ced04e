// A periodic cell that is tilted or deforms, as a device is told of it for each step. Compiled both as C and as OpenCL
// C. A triangular matrix is its diagonal, and then xy, xz and yz.
#ifndef PRILL_LAYOUT_CELL_LAYOUT_H
#define PRILL_LAYOUT_CELL_LAYOUT_H

typedef struct cell_settings {
    float tilt[3], tilt_remainder[3], rate[6];
    float end_inverse[6]; // the inverse of the edges, as they will be at the end of the step
    float upright[3];     // the tilts of a matrix that stands the cell upright, as it was when the lists were made
    float kick[6];        // the change in the gradient of the velocity, for strain_spheres
    float travel;         // the farthest that a neighbouring image moves in a step
    float slack;          // what the cell's change since the lists were made takes from each sphere's skin
} cell_settings;

#endif
