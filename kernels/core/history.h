// What contacts remember is kept in rows, in order of the partner's key. Sorting by key, and looking one up.
#ifndef PRILL_CORE_HISTORY_H
#define PRILL_CORE_HISTORY_H

#include "core/world.h"
#include "physics/contact.h"

FORMULA uint first_history(const world *w, uint first) {
    return ROW_HOME(rows_of(w, CONTACT_ROWS)[first / SLICE], first, HISTORY_COLUMNS(w->set));
}

// The comparisons of a bitonic network over `count` slots. They do not depend on the keys, so all lanes sort at once.
#define FOR_EXCHANGES(low, high, count)                                                                                \
    for (uint size = 2; size < 2 * (count); size *= 2)                                                                 \
        for (uint stride = size / 2, flip = size - 1; stride > 0; stride /= 2, flip = stride)                          \
            for (uint high = stride, low = high ^ flip; high < (count); high = (high + 1) | stride, low = high ^ flip)

FORMULA void swap_where(mask swap, global uint *one, global uint *other, uint column) {
    const word a = WORDS_IN(one, column), b = WORDS_IN(other, column);
    WORDS_IN(one, column) = swap ? b : a;
    WORDS_IN(other, column) = swap ? a : b;
}

// A place in each lane's history of the last step, which only moves forward.
typedef struct {
    global const uint *history;
    word at, left, key;
} history_cursor;

FORMULA history_cursor history_of(global const uint *history, global const uint *home) {
    const history_cursor past = {history, WORDS_IN(home, HISTORY_ROW), WORDS_IN(home, HISTORY_COUNT), (word)(NONE)};
    return past;
}

FORMULA void read_key(history_cursor *past) {
    const mask more = past->left > 0u;
    past->key = more ? gather_words(past->history, more ? past->at : (word)(0)) : (word)(NONE);
}

FORMULA real recall1(const history_cursor *past, uint column, mask found) {
    const real value = as_real(gather_words(past->history + column * SLICE, found ? past->at : (word)(0)));
    return found ? value : REAL(0.0);
}

FORMULA real3 recall3(const history_cursor *past, uint column, mask found) {
    return make3(recall1(past, column, found), recall1(past, column + 1, found), recall1(past, column + 2, found));
}

// Goes on to the first key that is not below this one.
FORMULA void skip_to(history_cursor *past, word key, mask valid, uint stride) {
    for (mask behind; any_lane(behind = valid & (past->key < key)); read_key(past)) {
        past->at += one_if(behind) * stride;
        past->left -= one_if(behind);
    }
}

FORMULA load recall(const world *w, history_cursor *past, word key, mask valid, uint stride) {
    skip_to(past, key, valid, stride);
    const mask found = valid & (past->key == key);
    load carried = {zero3(), zero3()};
    if (any_lane(found)) {
        carried.force = recall3(past, FORCE, found);
        if (w->set.has_rolling)
            carried.rolling_torque = recall3(past, ROLLING_TORQUE, found);
    }
    return carried;
}

#endif
