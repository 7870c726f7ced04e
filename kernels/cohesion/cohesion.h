// What a cohesion is. Each is one file, which is compiled both as C and as OpenCL C. It is either a contact law in its
// own right, which takes another's place, or a pull along the normal, which any law can have on top. A pull defines:
//
//   struct attraction   what it needs to know of two materials; every member is a `real`
//   OUTLASTS_TOUCH      whether it goes on across a gap, once the surfaces have touched
//   cohesion_reach      the gap at which it then ends; it must not narrow as a radius grows
//   cohesion_pull       the size of the pull, with the same bits from either side. A wall's radius is zero
//   NAME_cohesion       in C only: its descriptor
#ifndef PRILL_COHESION_COHESION_H
#define PRILL_COHESION_COHESION_H

#include "laws/law.h"

enum { MOST_ATTRACTION = 4 }; // coefficients

typedef struct attraction attraction;

#ifndef __OPENCL_VERSION__
typedef struct cohesion_model {
    surface_key keys[MOST_ATTRACTION]; // those that make it stick; the list ends at its first empty entry
    bool is_for_rigid;                 // the impulse solver has it too

    const contact_law *law; // null for a pull
    prill_law in_place_of;

    // Of a pull. It returns what two materials lack, in words that follow "needs", or null.
    const char *(*derive)(const prill_surface *pair, attraction *with);

    // PULL_FORMULAS sets these.
    size_t coefficient_count;
    bool outlasts_touch;
    real (*reach)(const attraction *with, real radius, real other_radius);
    real (*pull)(const attraction *with, real radius, real other_radius, real overlap);
} cohesion_model;

#define PULL_FORMULAS                                                                                                  \
    .coefficient_count = COEFFICIENTS_IN(attraction, MOST_ATTRACTION), .outlasts_touch = OUTLASTS_TOUCH,               \
    .reach = cohesion_reach, .pull = cohesion_pull
#endif

#endif
