// Neighbour lists: two spheres are neighbours if the balls round their anchors intersect. One walk of the grid writes
// drafts, which have a fixed width. Once rows have been allotted by their lengths, the drafts are copied there. Only a
// list that is too long for its draft takes a second walk.
#include "clumps/storage.h"
#include "neighbours/predicted_paths.h"
#include "neighbours/rows.cl"

typedef struct {
    real4 anchor;
    word self, found;
    word clump; // as MEMBER_CLUMP, but NONE for a plain sphere
    global uint *row;
    uint last_row; // entries beyond it are counted, and lost
} lister;

FORMULA void scatter_entries(global uint *row, word slots, word entries) {
    addresses at = {slots * SLICE + LANE_NUMBERS}, entry = {entries};
#pragma unroll
    for (uint lane = 0; lane < LANES; lane++)
        row[at.lane[lane]] = entry.lane[lane];
}

// Lanes with nothing to add write too, past the end of their list: that is quicker than a branch for each.
FORMULA void append_neighbours(lister *list, word bits, uint first_candidate) {
    while (any_lane(bits != 0u)) {
        scatter_entries(list->row, min(list->found, (word)(list->last_row)),
                        (first_candidate + lowest_bit(bits)) * LISTED);
        list->found += one_if(bits != 0u);
        bits &= bits - 1u;
    }
}

// A bit for each candidate from `first` on that is of the same clump. Those never meet.
FORMULA word fellow_members(const world *w, const lister *list, uint first, uint until) {
    word bits = 0;
    for (uint candidate = min(first + 32, until); candidate-- > first;)
        bits += bits + one_if(list->clump == member_home(w, candidate)[MEMBER_CLUMP * SLICE]);
    return bits;
}

FORMULA void scan_run(const world *w, lister *list, mask group, uint from, uint until, bool wraps) {
    for (uint first = from; first < until; first += 32) {
        word bits = 0;
        for (global const float4 *next = w->anchors + min(first + 32, until); next > w->anchors + first;) {
            const float4 anchor = *--next;
            real3 apart = subtract3(list->anchor.xyz, spread(anchor));
            if (wraps)
                apart = nearest_image(apart, periods_of(w));
            const real reach = list->anchor.w + anchor.w;
            bits += bits + one_if(dot3(apart, apart) < reach * reach);
        }
        if (HAS_OPTIONAL(w, clump) && any_lane(bits != 0u))
            bits &= ~fellow_members(w, list, first, until);
        const word own_bit = list->self - first < 32u ? (word)(1) << (list->self - first) : (word)(0);
        append_neighbours(list, group ? bits & ~own_bit : (word)(0), first);
    }
}

FORMULA bool crosses_period(const world *w, float3 low, float3 high, float margin) {
    const float3 period = (float3)(w->set.period[0], w->set.period[1], w->set.period[2]);
    const grid_bounds within = upright_bounds(w, low, high, margin);
    const int3 crosses = (period > 0.0f) & ((within.low < 0.0f) | (within.high > period));
    return crosses.x | crosses.y | crosses.z;
}

// Lanes in one row of cells share one walk of the grid, each candidate being tested against all of them at once.
FORMULA word find_neighbours(const world *w, uint first, global uint *row, uint last_row) {
    const word clump = HAS_OPTIONAL(w, clump) ? WORDS_IN(member_home(w, first), MEMBER_CLUMP) : (word)(0);
    lister list = {load_records(w->anchors, first),
                   first + LANE_NUMBERS,
                   (word)(0),
                   clump != 0u ? clump : (word)(NONE),
                   row,
                   last_row};
    const word traits = WORDS_IN(w->state + HOME(first), TRAITS);
    const word_lanes levels = {level_of(traits)};
    for (mask left = !has_trait(traits, REMOVED); any_lane(left);) {
        const uint leader = 31 - clz(lane_bits(left));
        const grid_level own = w->levels[levels.lane[leader]];
        const real3 offset =
            subtract3(cell_in(w, own, list.anchor.xyz), cell_in(w, own, spread(w->anchors[first + leader])));
        const mask group = left & (levels.all == levels.lane[leader]) & (offset.y == REAL(0.0)) &
                           (offset.z == REAL(0.0)) & (magnitude(offset.x) <= REAL(24.0));
        left &= !group;

        float4 low = INFINITY, high = -INFINITY;
        FOR_LANES (lane, lane_bits(group)) {
            const float4 anchor = w->anchors[first + lane];
            low = anchor - anchor.w < low ? anchor - anchor.w : low;
            high = anchor + anchor.w > high ? anchor + anchor.w : high;
        }
        for (uint level = 0; level < w->set.level_count; level++) {
            const bool wraps = crosses_period(w, low.xyz, high.xyz, w->levels[level].reach);
            for (runs r = runs_over(w, w->levels[level], low.xyz, high.xyz); next_run(&r);) {
                if (wraps)
                    scan_run(w, &list, group, r.from, r.until, true);
                else
                    scan_run(w, &list, group, r.from, r.until, false);
            }
        }
    }
    return list.found;
}

// Short lists are padded with the sphere itself, so that lanes can follow every entry of a row.
FORMULA void copy_lists(global const uint *from, global uint *row, uint first, word count) {
    for (uint slot = 0; slot < rows_for_lists(greatest_lane(count)); slot++)
        WORDS_IN(row, slot) = slot < count ? WORDS_IN(from, slot) : (first + LANE_NUMBERS) * LISTED;
}

// Every entry is written to the next free place, and stays there only if it is kept.
FORMULA word cut_by_predicted_paths(const world *w, uint first, global uint *row, word count) {
    const real4 anchor = load_records(w->anchors, first);
    const real3 velocity = load_records(w->predicted_velocities, first).xyz;
    word kept = 0;
    for (uint slot = 0; slot < greatest_lane(count); slot++) {
        const mask keeps = (slot < count) & predicted_paths_may_meet(w, anchor, velocity, row + slot * SLICE);
        scatter_entries(row, kept, WORDS_IN(row, slot));
        kept += one_if(keeps);
    }
    return kept;
}

// Both walks are made by the same call, so that they round alike and find the same spheres.
STAGE(list_neighbours) {
    if (phase == FILLING)
        clear_spare_rows(w, item);
    FOR_BLOCKS (first, w->set.count) {
        word count = phase == DRAFTING ? (word)(0) : WORDS_AT(counts_of(w, NEIGHBOUR_ROWS), first);
        const uint longest = greatest_lane(count);
        global uint *found = longest > DRAFT_ROWS ? list_of(w, first) : w->draft_lists + HOME(first);
        if (phase == DRAFTING || longest > DRAFT_ROWS)
            count = find_neighbours(w, first, found, max(longest, DRAFT_ROWS));
        if (phase == DRAFTING) {
            predict_paths(w, first);
        } else {
            prefetch_columns(w->draft_lists + HOME(first + 2 * LANES), DRAFT_ROWS);
            copy_lists(found, list_of(w, first), first, count);
            if (w->set.path_tolerance > 0)
                count = cut_by_predicted_paths(w, first, list_of(w, first), count);
        }
        WORDS_AT(counts_of(w, NEIGHBOUR_ROWS), first) = count;
    }
}
