// Sharing a clump's mass among its members.
#ifndef PRILL_MODEL_MEMBER_SHARES_H
#define PRILL_MODEL_MEMBER_SHARES_H

#include "model/clump.h"

// Gives members that have their offsets shares that are positive and sum to 1. They are in proportion to `parts`, but
// tilted so that their centroid is the centre of mass, along each axis where positive shares can do that.
void share_among_members(member_place *places, const double *parts, size_t count);

#endif
