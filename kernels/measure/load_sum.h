// Summing the contacts of each sphere in a block, so that the result does not depend on how the lists were built.
//
// The force solver's lists are in order of id, and floats serve. The impulse solver's are in no order, so there the
// contacts are gone through twice: to find the greatest force, and then to add integers that count small parts of it.
#ifndef PRILL_MEASURE_LOAD_SUM_H
#define PRILL_MEASURE_LOAD_SUM_H

#include "core/state.h"
#include "physics/stress.h"

typedef WIDE(long) wide_integer;

enum load_part { LOAD_FORCE, LOAD_PRESSING = 3, LOAD_MOMENT, LOAD_PARTS = LOAD_MOMENT + STRESS_PARTS };
enum { FRACTION_BITS = 40 }; // of the integers, which leaves room for a million terms

typedef struct {
    real parts[LOAD_PARTS]; // the moment is the sum of arm times force, with arms in radii
    wide_integer integers[LOAD_PARTS];
    real greatest_force, scale; // the scale is that of the integers, and zero in the first pass
    word contacts;

    // Of the pairs that touch and in which this sphere has the lower id. Overlaps are in smaller diameters.
    word touching, overlapping;
    wide_integer overlaps;
    real deepest;
} load_sum;

// The contact lies `arm` radii from the centre, against the normal. Only where it `is_borne` is its force part of the
// sphere's load; elsewhere it adds to the stress alone.
FORMULA void add_force(load_sum *sum, mask wanted, mask is_borne, real3 normal, real arm, real3 force) {
    sum->contacts += one_if(wanted & is_borne);
    if (!SOFT && !any_lane(sum->scale > REAL(0.0))) {
        const real size = greatest(greatest(magnitude(force.x), magnitude(force.y)), magnitude(force.z));
        sum->greatest_force = wanted ? greatest(sum->greatest_force, size) : sum->greatest_force;
        return;
    }
    const real3 borne = choose3(is_borne, force, zero3());
    real terms[LOAD_PARTS] = {borne.x, borne.y, borne.z, dot3(borne, normal)};
    add_outer_product(terms + LOAD_MOMENT, normal, force, arm);
    for (uint part = 0; part < LOAD_PARTS; part++) {
        const real term = wanted ? terms[part] : REAL(0.0);
        if (SOFT)
            sum->parts[part] += term;
        else
            sum->integers[part] += WIDE(convert_long)(term * sum->scale);
    }
}

FORMULA void add_overlap(load_sum *sum, mask touches, real overlap, real radius, real other_radius) {
    const real share = touches ? overlap / (REAL(2.0) * least(radius, other_radius)) : REAL(0.0);
    sum->touching += one_if(touches);
    sum->overlapping += one_if(share > REAL(0.0));
    sum->overlaps += WIDE(convert_long)(share * (float)(1L << FRACTION_BITS));
    sum->deepest = greatest(sum->deepest, share);
}

// The power of two that gives the greatest term FRACTION_BITS as an integer.
FORMULA real scale_of_integers(real greatest_term) {
    return as_real(min(2u * 127u + FRACTION_BITS - (as_word(greatest_term) >> 23), (word)(253)) << 23);
}

// Whether the contacts must be gone through again. If so, the sum is made ready for that.
FORMULA bool needs_another_pass(load_sum *sum) {
    if (SOFT || !any_lane(sum->greatest_force > REAL(0.0)))
        return false;
    const load_sum fresh = {.scale = scale_of_integers(sum->greatest_force)};
    *sum = fresh;
    return true;
}

FORMULA real load_part(const load_sum *sum, uint part) {
    return SOFT ? sum->parts[part] : ratio(WIDE(convert_float)(sum->integers[part]), sum->scale);
}

#endif
