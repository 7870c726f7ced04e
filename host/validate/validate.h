// Performs the experiments on one back end and device.
#ifndef PRILL_VALIDATE_VALIDATE_H
#define PRILL_VALIDATE_VALIDATE_H

#include "validate/experiments.h"

typedef struct validation_plan {
    prill_backend backend;
    const char *device;
    uint32_t lanes;
    const char *const *only; // a case is kept if its name contains one of these, or if there are none
    size_t only_count;
    size_t family_pairs;                 // how many pairs each family of meetings has; 0 for the usual number
    bool asks_every_width;               // meetings are put to the reference and to 1, 8 and 16 lanes
    void (*announce)(const char *title); // may be null
} validation_plan;

const experiment *experiment_at(size_t index); // null past the last one
bool is_about_meetings(const experiment *chosen);

// Adds its cases to the findings. One that diverges fails them; any other failure of the library is returned.
prill_status perform_experiment(const validation_plan *plan, const experiment *chosen, findings *found,
                                prill_error *error);

prill_status validate(const validation_plan *plan, findings *found, prill_error *error);

#endif
