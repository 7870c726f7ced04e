// What a periodic domain has besides its lengths, if it is tilted or deforms. Its lowest corner stays where it is.
#ifndef PRILL_MODEL_PERIODIC_CELL_H
#define PRILL_MODEL_PERIODIC_CELL_H

#include "physics/motion.h"
#include "physics/stress.h"

// How each part of the strain is driven.
typedef struct deformation {
    double rate[STRESS_PARTS];
    double stress[STRESS_PARTS]; // NaN where the part goes by its rate
    double max_rate;             // of the parts that hold a stress; zero to have it chosen
} deformation;

// The edges change at steady rates through a stretch of a few steps, and take new ones between two stretches.
typedef struct periodic_cell {
    bool deforms; // or is tilted; all else is zero if not
    real3 tilt;   // xy, xz and yz, now
    deformation wanted;
    bool has_changed; // what is wanted, since this stretch began

    uint64_t since;                                         // the step at which it did
    triangular start, rate;                                 // the edges then, and how fast they change
    double strain[STRESS_PARTS], strain_rate[STRESS_PARTS]; // the strain is that at the start, too
    double steady_rate[STRESS_PARTS];                       // the integral term of each servo
} periodic_cell;

#endif
