// The mass that a contact meets, in a world with clumps. Its factor is the last number of the contact's history.
#ifndef PRILL_CLUMPS_MET_MASSES_H
#define PRILL_CLUMPS_MET_MASSES_H

#include "clumps/storage.h"
#include "force/chosen_law.h"

#if CLUMPS
FORMULA real inverse_mass_met_at(const world *w, word spheres, soft_body side, real3 normal) {
    const word homes = HOME_AMONG(spheres, SLICE, w->set.optional_width);
#define WORD(column) gather_words(member_home(w, 0) + (column)*SLICE, homes)
    const word number = WORD(MEMBER_CLUMP), slots = number != 0u ? number - 1u : (word)(0);
    const real3 offset =
        make3(as_real(WORD(MEMBER_OFFSET)), as_real(WORD(MEMBER_OFFSET + 1)), as_real(WORD(MEMBER_OFFSET + 2)));
#undef WORD
    const clump_ease ease = {gather_clump_vectors(w, slots, CLUMP_INVERSE_MOMENTS),
                             gather_of_clumps(w, slots, CLUMP_INVERSE_MASS)};
    const real met =
        inverse_mass_met(ease, offset, rotated_by(inverse_rotation(gather_turns(w, slots, CLUMP_TURN)), normal));
    return number != 0u ? met : side.inverse_mass;
}
#endif

// `own` and `other` are the spheres' slots. With a wall, which is not `between_spheres`, the second is not read.
FORMULA soft_pair with_met_masses(const world *w, mask may_act, coefficients with, soft_pair pair, word own, word other,
                                  bool between_spheres, soft_history *history) {
#if CLUMPS
    real factor = history->own[OWN_HISTORY - 1];
    const mask forms = may_act & (factor == REAL(0.0)) & ACTS_WITHIN_REACH(law_reach, law_acts, &with, pair, history);
    if (any_lane(forms)) {
        real met[2] = {REAL(0.0), REAL(0.0)};
#pragma nounroll
        for (uint side = 0; side <= between_spheres; side++) {
            met[1] = met[0];
            met[0] = inverse_mass_met_at(w, forms ? (side ? other : own) : (word)(0), side ? pair.other : pair.own,
                                         pair.normal);
        }
        factor = forms ? mass_factor_for(pair.own, pair.other, met[0], met[1]) : factor;
        history->own[OWN_HISTORY - 1] = factor;
    }
    pair.own = with_mass_factor(pair.own, factor);
    pair.other = with_mass_factor(pair.other, factor);
#endif
    return pair;
}

#endif
