// The contact law that a program is compiled for, and where its coefficients and its history lie. The host names the
// law's file, and defines OWN_HISTORY; ROLLS, if there is rolling friction; MIXED, if there are several materials; and
// CLUMPS. With PULL_ON_TOP it names a cohesion's file too, and the law's names are given to the two together.
#ifndef PRILL_FORCE_CHOSEN_LAW_H
#define PRILL_FORCE_CHOSEN_LAW_H

#include "cohesion/cohesion.h"
#include "core/history.h"
#include "force/half_step.h"
#include "laws/law.h"

#ifdef PULL_ON_TOP
typedef struct base_coefficients base_coefficients;
#define coefficients base_coefficients
#define law_reach base_reach
#define law_acts base_acts
#define law_force base_force
#endif

#include "chosen"

#ifdef PULL_ON_TOP
#undef coefficients
#undef law_reach
#undef law_acts
#undef law_force
struct coefficients {
    base_coefficients base;
    attraction pull;
};
#define BASE_OF(with) (&(with)->base)
#define PULL_OF(with) (&(with)->pull)
#define OUTLASTS(with) OUTLASTS_TOUCH
#define BASE_HISTORY(with) (OWN_HISTORY - OUTLASTS_TOUCH - CLUMPS)
#include "cohesion/on_top.h"
#endif

#ifndef OWN_CONTACT_RADIUS
FORMULA real law_contact_radius(const coefficients *with, soft_pair pair) {
    return hertz_radius(pair);
}
#endif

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
#define SPRING_WIDTH (FIRST_OWN_COLUMN + OWN_HISTORY)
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
    mask is_any = (dot3(history.shear, history.shear) > REAL(0.0)) | (dot3(history.roll, history.roll) > REAL(0.0));
    FOR_OWN_HISTORY (k)
        is_any |= history.own[k] != REAL(0.0);
    return is_any;
}

// A history as it is stored: its columns, and zeros up to a whole number of records.
typedef struct {
    real at[4 * SPRING_RECORDS(SPRING_WIDTH)];
} spring_columns;

#define FOR_SPRING_COLUMNS(k) _Pragma("unroll") for (int k = 0; k < SPRING_WIDTH; k++)

FORMULA spring_columns columns_of(soft_history history) {
    spring_columns made = {{history.shear.x, history.shear.y, history.shear.z}};
#if ROLLS
    made.at[3] = history.roll.x, made.at[4] = history.roll.y, made.at[5] = history.roll.z;
#endif
    FOR_OWN_HISTORY (k)
        made.at[FIRST_OWN_COLUMN + k] = history.own[k];
    return made;
}

FORMULA soft_history history_from(spring_columns columns) {
    soft_history made = no_history();
    made.shear = SPREAD(columns.at);
#if ROLLS
    made.roll = SPREAD(columns.at + 3);
#endif
    FOR_OWN_HISTORY (k)
        made.own[k] = columns.at[FIRST_OWN_COLUMN + k];
    return made;
}

// Where `turns`, the same contact as the partner remembers it. The law's own numbers are alike on both sides.
FORMULA soft_history turned_round(soft_history history, mask turns) {
    const real sign = turns ? REAL(-1.0) : REAL(1.0);
    history.shear = scale3(history.shear, sign);
    history.roll = scale3(history.roll, sign);
    return history;
}

FORMULA soft_history read_soft_history(global const uint *home) {
    spring_columns columns;
    FOR_SPRING_COLUMNS (k)
        columns.at[k] = REALS_IN(home, k);
    return history_from(columns);
}

FORMULA void write_soft_history(global uint *home, soft_history history) {
    const spring_columns columns = columns_of(history);
    FOR_SPRING_COLUMNS (k)
        write1(home, k, columns.at[k]);
}

// From the packed history, in the lanes where the cursor has `found` an entry.
FORMULA soft_history recall_soft_history(const history_cursor *past, mask found) {
    if (!any_lane(found))
        return no_history();
    spring_columns columns;
    FOR_SPRING_COLUMNS (k)
        columns.at[k] = recall1(past, FORCE + k, found);
    return history_from(columns);
}

// A block's rows of walls.
typedef struct {
    global uint *first;
    uint count;
} wall_rows;

FORMULA wall_rows wall_rows_of(const world *w, uint first) {
    const uint count = counts_of(w, WALL_ROWS)[first], row = count ? rows_of(w, WALL_ROWS)[first / SLICE] : 0;
    const wall_rows rows = {w->wall_contacts + ROW_HOME(row, first, FORCE + SPRING_WIDTH), count};
    return rows;
}

FORMULA global uint *wall_row(wall_rows rows, uint slot) {
    return rows.first + slot * (FORCE + SPRING_WIDTH) * SLICE;
}

FORMULA global uint *wall_springs(wall_rows rows, uint slot) {
    return wall_row(rows, slot) + FORCE * SLICE;
}

#endif
