#ifndef PRILL_TESTS_BRUTE_FORCE_H
#define PRILL_TESTS_BRUTE_FORCE_H

#include "support/worlds.h"

// Expects the world's touching pairs to be those that testing every pair finds, but for any within rounding of just
// touching. Returns their number.
size_t expect_true_pairs(prill_world *world, prill_world_def def);

// `a` less `b`, to the nearest periodic image.
real3 difference_in(prill_domain domain, real3 a, real3 b);

#endif
