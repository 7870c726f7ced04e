// Before the exact search of a round, the quick test picks the spheres that have any candidate at all.
#include "core/tally.h"
#include "impulse/candidates.h"
#include "impulse/rounds.h"

// The bits of the neighbours that passed wait in the place of the sphere's proposal.
FORMULA global float *passed_bits(const world *w, uint sphere) {
    return (global float *)(w->proposals + sphere);
}

FORMULA mask may_meet_any_wall(const world *w, const path *own, word spheres) {
    mask is_near = w->set.shape_count ? gather_words(near_plane(w, FIRST_FACET), spheres) != NONE : (mask)(0);
    for (uint index = 0; index < w->set.wall_count; index++)
        if (!shape_number(w, index))
            is_near |= may_meet_wall(w, own, index);
    return is_near;
}

FORMULA void queue_searchers(const world *w, queue *q, mask has_any, word spheres, word passed) {
    if (!any_lane(has_any))
        return;
    addresses sphere = {spheres}, bits = {passed};
#pragma unroll
    for (uint lane = 0; lane < LANES; lane++)
        *passed_bits(w, sphere.lane[lane]) = as_float(bits.lane[lane]);
    enqueue(q, has_any, spheres);
}

// A CPU gets a loop for each case, with the test compiled out.
#define EITHER_WAY(is_narrow, CALL) (LANES == 1 ? CALL(is_narrow) : (is_narrow) ? CALL(true) : CALL(false))

// These two return how many pairs they have tested. A piled sphere's lasting contacts were flagged by begin_paths.
FORMULA word screen_block(const world *w, uint first, queue *q) {
    candidates c = candidates_of_block(w, first, (mask)(-1), IDLE);
#define SCREEN(is_narrow) screen_neighbours(w, &c, is_narrow)
    const word brisk = EITHER_WAY(w->set.is_narrow, SCREEN);
#undef SCREEN
    WORDS_AT(chain(w, FIRST_SCREENING), first) = c.passed;
    const word passed = has_trait(c.own.traits, PILED) ? c.passed & brisk : c.passed;
    const mask has_any = (passed != 0u) | (c.count > 32u) | (c.link != NONE) | may_meet_any_wall(w, &c.own, c.self);
    queue_searchers(w, q, c.searching & has_any, c.self, passed);
    return c.count;
}

// Later rounds visit scattered spheres, which a CPU's hardware prefetcher cannot predict. So a sphere's list is fetched
// well ahead, and then what that leads to.
FORMULA void prefetch_screening(const world *w, global const uint *due, uint last) {
    const uint later = due[min(12u, last)];
    prefetch_columns(list_of(w, later), SPARE_ROWS);
    prefetch(path_pairs(w, PATH_SWEEP) + later);
    prefetch(counts_of(w, NEIGHBOUR_ROWS) + later);
    prefetch(chain(w, FIRST_LINK) + later);
    prefetch_strided(path_pairs(w, PATH_SWEEP), 8, list_of(w, due[min(4u, last)]), SPARE_ROWS, SLICE);
}

FORMULA word screen_due(const world *w, global const uint *due, uint first, uint until, queue *q) {
    word_lanes passed = {(word)(0)}, counts = {(word)(0)}, links = {(word)(NONE)};
#pragma nounroll
    for (uint lane = 0; lane < min(until - first, (uint)LANES); lane++) {
        const uint sphere = due[first + lane], count = counts_of(w, NEIGHBOUR_ROWS)[sphere];
        if (LANES > 1)
            prefetch_screening(w, due + first + lane, until - 1 - first - lane);
        flags(w, CHANGED)[sphere] = flags(w, PENDING)[sphere] = 0;
#define SCREEN(is_narrow) screen_sphere(w, sphere, 0, count, is_narrow)
        passed.lane[lane] = EITHER_WAY(w->set.is_narrow, SCREEN);
#undef SCREEN
        counts.lane[lane] = count;
        links.lane[lane] = chain(w, FIRST_LINK)[sphere];
    }
    mask valid;
    const word spheres = due_spheres(due, first, until, &valid);
    mask has_any = (passed.all != 0u) | (counts.all > 32u) | (links.all != NONE);
    if (w->set.rank)
        has_any &= !has_trait(gather_column(w, spheres, TRAITS), GHOST);
    if (w->set.wall_count) {
        const path own = gather_paths(w, spheres);
        has_any |= may_meet_any_wall(w, &own, spheres) & !has_trait(own.traits, GHOST);
    }
    queue_searchers(w, q, valid & has_any, spheres, valid ? passed.all : (word)(passed.lane[0]));
    return counts.all;
}

// Screens a share of the spheres that are due: in the first round all are, and later those on the round's list.
FORMULA void screen_share(const world *w, uint round, uint from, uint until, queue *q) {
    word tests = 0;
    for (uint first = from; first < until; first += LANES)
        tests += round == 0 ? screen_block(w, first, q) : screen_due(w, due_list(w, round), first, until, q);
    tally(w, PAIR_TESTS, sum_of_lanes(tests));
}

// On a GPU, the first round's screening is a kernel of its own, which needs few registers.
STAGE(screen_paths) {
    if (LANES > 1 || item >= w->set.count)
        return;
    queue q;
    q.count = 0;
    screen_share(w, 0, item, item + 1, &q);
    enlist(due_list(w, 0), &w->control->listed[0], &q);
}
