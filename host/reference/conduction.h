// Heat through contacts, on the host and in double.
#ifndef PRILL_REFERENCE_CONDUCTION_H
#define PRILL_REFERENCE_CONDUCTION_H

#include "model/model.h"

// From a sphere's place to another's, or to a wall's index.
typedef struct conduit {
    uint32_t place, other;
    double conductance;
} conduit;

// Starts zeroed, and may be used again and again.
typedef struct heat_network {
    ARRAY(conduit) pairs, walls;
    ARRAY(double) sums; // room for one number for each sphere
} heat_network;

// These two are as a back end's.
prill_status network_find(heat_network *self, const model *world, double *stable, prill_error *error);
void network_conduct(heat_network *self, model *world, double span, uint32_t passes);

void network_release(heat_network *self);

#endif
