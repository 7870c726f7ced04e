// A law with a pull on top, as one law. Friction sees the law's own force alone, and a pull that outlasts the touch is
// remembered in one more number of the history.
//
// The includer gives the law's functions as base_reach, base_acts and base_force, the pull's under their own names, and
// these of the coefficients: BASE_OF and PULL_OF, its two parts; OUTLASTS; and BASE_HISTORY, the law's own numbers.
#ifndef PRILL_COHESION_ON_TOP_H
#define PRILL_COHESION_ON_TOP_H

#include "cohesion/cohesion.h"

FORMULA real law_reach(const coefficients *with, real radius, real other_radius) {
    return greatest(base_reach(BASE_OF(with), radius, other_radius),
                    cohesion_reach(PULL_OF(with), radius, other_radius));
}

FORMULA mask base_presses(const coefficients *with, soft_pair pair, const soft_history *history) {
    return ACTS_WITHIN_REACH(base_reach, base_acts, BASE_OF(with), pair, history);
}

FORMULA mask cohesion_holds(const coefficients *with, soft_pair pair, const soft_history *history) {
    const real has_touched = OUTLASTS(with) ? history->own[BASE_HISTORY(with)] : REAL(0.0);
    return pair.overlap > -has_touched * cohesion_reach(PULL_OF(with), pair.own.radius, pair.other.radius);
}

FORMULA mask law_acts(const coefficients *with, soft_pair pair, const soft_history *history) {
    return base_presses(with, pair, history) | cohesion_holds(with, pair, history);
}

FORMULA soft_contact law_force(const coefficients *with, soft_pair pair, soft_history *history, bool rolls, real dt) {
    const mask presses = base_presses(with, pair, history), holds = cohesion_holds(with, pair, history);
    const soft_contact base = base_force(BASE_OF(with), pair, history, rolls, dt);
    history->shear = choose3(presses, history->shear, zero3());
    history->roll = choose3(presses, history->roll, zero3());
    for (int k = 0; k < BASE_HISTORY(with); k++)
        history->own[k] = presses ? history->own[k] : REAL(0.0);
    const real pull =
        holds ? cohesion_pull(PULL_OF(with), pair.own.radius, pair.other.radius, pair.overlap) : REAL(0.0);
    if (OUTLASTS(with))
        history->own[BASE_HISTORY(with)] = pull > REAL(0.0) ? REAL(1.0) : REAL(0.0);
    const soft_contact made = {{add_scaled3(choose3(presses, base.applied.force, zero3()), pair.normal, -pull),
                                choose3(presses, base.applied.rolling_torque, zero3())},
                               choose3(presses, base.grip, zero3()),
                               (presses ? base.normal_force : REAL(0.0)) - pull};
    return made;
}

#endif
