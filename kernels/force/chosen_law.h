// The contact law that a program is compiled for, and where its coefficients and its history lie. The host names the
// law's file, and defines OWN_HISTORY; ROLLS, if there is rolling friction; and MIXED, if there are several materials.
#ifndef PRILL_FORCE_CHOSEN_LAW_H
#define PRILL_FORCE_CHOSEN_LAW_H

#include "force/half_step.h"
#include "laws/law.h"

#include "chosen"

// The coefficients of each two materials fill so many records of eight floats.
#define COEFFICIENT_RECORDS ((uint)(sizeof(coefficients) / sizeof(real) + 7) / 8)

FORMULA coefficients coefficients_between(const world *w, word traits, word other_traits) {
    union {
        real numbers[8 * COEFFICIENT_RECORDS];
        coefficients named;
    } made;
#pragma unroll
    for (uint k = 0; k < COEFFICIENT_RECORDS; k++) {
        global const float8 *table = (global const float8 *)w->surfaces + k;
        const real8 only = {{spread(table->even), (real)(table->s6)}, {spread(table->odd), (real)(table->s7)}};
        const real8 pair =
            MIXED ? gather_pairs(table, pair_of_materials(w, traits, other_traits) * COEFFICIENT_RECORDS) : only;
        const real in_order[8] = {pair.first.xyz.x, pair.second.xyz.x, pair.first.xyz.y, pair.second.xyz.y,
                                  pair.first.xyz.z, pair.second.xyz.z, pair.first.w,     pair.second.w};
#pragma unroll
        for (uint j = 0; j < 8; j++)
            made.numbers[8 * k + j] = in_order[j];
    }
    return made.named;
}

#define FIRST_OWN_COLUMN (3 + 3 * ROLLS)
#define FOR_OWN_HISTORY(k) _Pragma("unroll") for (int k = 0; k < OWN_HISTORY; k++)

FORMULA soft_history no_history(void) {
    soft_history none;
    none.shear = none.roll = zero3();
    FOR_OWN_HISTORY (k)
        none.own[k] = REAL(0.0);
    return none;
}

FORMULA soft_history choose_history(mask condition, soft_history one, soft_history other) {
    one.shear = choose3(condition, one.shear, other.shear);
    one.roll = choose3(condition, one.roll, other.roll);
    FOR_OWN_HISTORY (k)
        one.own[k] = condition ? one.own[k] : other.own[k];
    return one;
}

FORMULA mask is_remembered(soft_history history) {
    mask is_any = is_stretched(history.shear, history.roll);
    FOR_OWN_HISTORY (k)
        is_any |= history.own[k] != REAL(0.0);
    return is_any;
}

FORMULA soft_history read_soft_history(global const uint *home) {
    soft_history made;
    made.shear = read3(home, 0);
    made.roll = ROLLS ? read3(home, 3) : zero3();
    FOR_OWN_HISTORY (k)
        made.own[k] = REALS_IN(home, FIRST_OWN_COLUMN + k);
    return made;
}

FORMULA void write_soft_history(global uint *home, soft_history history) {
    write3(home, 0, history.shear);
    if (ROLLS)
        write3(home, 3, history.roll);
    FOR_OWN_HISTORY (k)
        write1(home, FIRST_OWN_COLUMN + k, history.own[k]);
}

#endif
