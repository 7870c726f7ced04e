// Going through the partners of a block of spheres, each just once, and looking up what their contacts remember.
#ifndef PRILL_MEASURE_PARTNERS_H
#define PRILL_MEASURE_PARTNERS_H

#include "core/history.h"
#include "core/state.h"

// The listed neighbours come first and then, under the impulse solver, the links.
typedef struct {
    global const uint *entries;
    word self, count, link;
    uint longest, taken;

    word slot; // of the current partner, or the sphere's own where that is not valid
    mask valid;
} partners;

FORMULA partners listed_partners_of(const world *w, uint first, mask wanted) {
    const word count = wanted ? WORDS_AT(counts_of(w, NEIGHBOUR_ROWS), first) : (word)(0);
    const partners made = {list_of(w, first), first + LANE_NUMBERS, count, (word)(NONE), greatest_lane(count)};
    return made;
}

FORMULA partners partners_of(const world *w, uint first, mask wanted) {
    partners made = listed_partners_of(w, first, wanted);
    if (!SOFT)
        made.link = wanted ? WORDS_AT(chain(w, FIRST_LINK), first) : (word)(NONE);
    return made;
}

FORMULA mask is_listed(const partners *each, word slots) {
    mask found = 0;
    for (uint k = 0; k < each->longest; k++)
        found |= (k < each->count) & (WORDS_IN(each->entries, k) == slots * LISTED);
    return found;
}

// Returns the sphere that a link leads to, and goes on to the next link. Both are NONE after the last.
FORMULA word follow_link(const world *w, word *link) {
    const mask more = *link != NONE;
    const word at = more ? 2u * *link : (word)(0);
    *link = more ? gather_words((global const uint *)w->links + 1, at) : (word)(NONE);
    return more ? gather_words((global const uint *)w->links, at) : (word)(NONE);
}

FORMULA bool next_partner(const world *w, partners *each) {
    if (each->taken < each->longest) {
        each->valid = each->taken < each->count;
        each->slot = each->valid ? WORDS_IN(each->entries, each->taken) / LISTED : each->self;
        each->taken++;
        return true;
    }
    if (SOFT || !any_lane(each->link != NONE))
        return false;
    const word slot = follow_link(w, &each->link);
    each->taken = each->longest + 1;
    each->valid = slot != NONE;
    each->slot = each->valid ? slot : each->self;
    return true;
}

// A link may lead to a neighbour that is listed too, or that a later link leads to again. The search is long, so it is
// made only for the partners that matter.
FORMULA mask is_repeated(const world *w, const partners *each, mask matters) {
    if (each->taken <= each->longest || !any_lane(matters))
        return 0;
    mask found = is_listed(each, each->slot);
    for (word link = matters ? each->link : (word)(NONE); any_lane(link != NONE);)
        found |= follow_link(w, &link) == each->slot;
    return found;
}

#define HISTORY_STRIDE (HISTORY_COLUMNS(w->set) * SLICE)

// At the first entry of what these spheres remember. The force solver's history must have been packed.
FORMULA history_cursor history_in(const world *w, word slots, mask wanted) {
    history_cursor past = {SOFT || w->control->parity ? w->even_history : w->odd_history,
                           gather_column(w, slots, HISTORY_ROW),
                           wanted ? gather_column(w, slots, HISTORY_COUNT) : (word)(0), (word)(NONE)};
    read_key(&past);
    return past;
}

FORMULA void next_entry(const world *w, history_cursor *past) {
    past->at += one_if(past->left > 0u) * HISTORY_STRIDE;
    past->left -= one_if(past->left > 0u);
    read_key(past);
}

FORMULA mask is_nonzero(real3 vector) {
    return (vector.x != REAL(0.0)) | (vector.y != REAL(0.0)) | (vector.z != REAL(0.0));
}

// The impulse solver also has entries that carry nothing. A checkpoint drops those, so no figure may depend on them.
FORMULA mask is_kept(const history_cursor *past, mask wanted) {
    return SOFT || !any_lane(wanted) ? wanted : is_nonzero(recall3(past, FORCE, wanted));
}

// Moves to the entry of a sphere or a plain wall, and says where there is one.
FORMULA mask find_entry(const world *w, history_cursor *past, word key, mask wanted) {
    skip_to(past, key, wanted, HISTORY_STRIDE);
    return wanted & (past->key == key);
}

// The same for the entry that is most like a facet's key.
FORMULA mask find_facet_entry(const world *w, history_cursor *past, word key, mask wanted) {
    real nearest = FAR_KEY;
    for (history_cursor each = *past; any_lane(each.left > 0u); next_entry(w, &each)) {
        const real distance = distance_of_keys(key, each.key);
        const mask is_nearer = is_kept(&each, wanted & (each.left > 0u) & (distance < nearest));
        nearest = is_nearer ? distance : nearest;
        past->at = is_nearer ? each.at : past->at;
    }
    return nearest < FAR_KEY;
}

#endif
