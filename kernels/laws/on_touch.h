// The reach and the test of a law that acts just while the surfaces overlap.
#ifndef PRILL_LAWS_ON_TOUCH_H
#define PRILL_LAWS_ON_TOUCH_H

#include "laws/law.h"

FORMULA real law_reach(const coefficients *with, real radius, real other_radius) {
    return REAL(0.0);
}

FORMULA mask law_acts(const coefficients *with, soft_pair pair, const soft_history *history) {
    return pair.overlap > REAL(0.0);
}

#endif
