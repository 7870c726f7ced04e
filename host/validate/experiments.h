// The experiments whose answers are known. Each quantity of each is a case of `prill validate`.
#ifndef PRILL_VALIDATE_EXPERIMENTS_H
#define PRILL_VALIDATE_EXPERIMENTS_H

#include "validate/lab.h"

enum { MOST_QUANTITIES = 8 };

typedef struct experiment {
    const char *title;
    void (*perform)(laboratory *lab);
    const char *quantities[MOST_QUANTITIES + 1]; // all that it records, then null
    size_t variant;                              // tells apart those that share a function
} experiment;

// Each ends with a null title.
extern const experiment worked_meetings[], meeting_families[], impact_experiments[], rolling_experiments[],
    bulk_experiments[], law_experiments[], shape_experiments[], rule_experiments[], machine_experiments[],
    strain_experiments[], fluid_experiments[], cohesion_experiments[], bridge_experiments[], heat_experiments[],
    clump_experiments[], bond_experiments[];

#endif
