// Neighbour lists: two spheres are neighbours if the balls round their anchors intersect. A first pass only counts, so
// that no row ever overflows. It uses a slightly longer reach than the pass that fills the lists, in case a compiler
// rounds the two differently.
#include "neighbours/predicted_paths.h"
#include "walls/near_walls.h"

typedef struct {
    real4 anchor;
    word self, found;
    global uint *row; // null while counting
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
        scatter_entries(list->row, list->found, (first_candidate + lowest_bit(bits)) * LISTED);
        list->found += one_if(bits != 0u);
        bits &= bits - 1u;
    }
}

FORMULA void scan_run(const world *w, lister *list, mask group, uint from, uint until, bool wraps, bool counting) {
    for (uint first = from; first < until; first += 32) {
        word bits = 0;
        for (uint other = first; other < min(first + 32, until); other++) {
            const float4 anchor = w->anchors[other];
            real3 apart = subtract3(list->anchor.xyz, spread(anchor));
            if (wraps)
                apart = nearest_image(apart, periods_of(w));
            const real reach = list->anchor.w + anchor.w * (counting ? GENEROUS : 1.0f);
            const mask near = group & (dot3(apart, apart) < reach * reach) & (list->self != other);
            if (counting)
                list->found = near ? list->found + 1u : list->found;
            else
                bits = near ? bits | (1u << (other - first)) : bits;
        }
        if (!counting)
            append_neighbours(list, bits, first);
    }
}

FORMULA bool crosses_period(const world *w, float3 low, float3 high, float margin) {
    const float3 period = (float3)(w->set.period[0], w->set.period[1], w->set.period[2]);
    const int3 crosses = (period > 0.0f) & ((low - margin < 0.0f) | (high + margin > period));
    return crosses.x | crosses.y | crosses.z;
}

// Lanes in one row of cells share one walk of the grid, each candidate being tested against all of them at once.
FORMULA word find_neighbours(const world *w, uint first, global uint *row, bool counting) {
    lister list = {load_records(w->anchors, first), first + LANE_NUMBERS, (word)(0), row};
    const word traits = WORDS_IN(w->state + HOME(first), TRAITS);
    const word_lanes levels = {level_of(traits)};
    for (mask left = !has_trait(traits, REMOVED); any_lane(left);) {
        const uint leader = 31 - clz(lane_bits(left));
        const grid_level own = w->levels[levels.lane[leader]];
        const real3 offset = subtract3(cell_in(own, list.anchor.xyz), cell_in(own, spread(w->anchors[first + leader])));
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
                    scan_run(w, &list, group, r.from, r.until, true, counting);
                else
                    scan_run(w, &list, group, r.from, r.until, false, counting);
            }
        }
    }
    return list.found;
}

STAGE(count_neighbours) {
    FOR_BLOCKS (first, w->set.count) {
        WORDS_AT(counts_of(w, NEIGHBOUR_ROWS), first) = find_neighbours(w, first, 0, true);
        WORDS_AT(counts_of(w, WALL_COUNTS), first) = (uint)(LANES > 1); // the row that append_neighbours needs
        predict_paths(w, first);
    }
}

FORMULA uint rows_needed(const world *w, uint kind, uint slice) {
    uint most = 0;
    for (uint first = slice * SLICE; first < (slice + 1) * SLICE; first += LANES) {
        const uint extra = kind == NEIGHBOUR_ROWS ? counts_of(w, WALL_COUNTS)[first] : 0;
        most = max(most, greatest_lane(WORDS_AT(counts_of(w, kind), first)) + extra);
    }
    return most;
}

// Gives each slice as many rows as its longest list, so a crowded sphere costs only its own slice.
STAGE(allot_rows) {
    const uint from = (item * CHUNK + SLICE - 1) / SLICE;
    const uint until = (min((item + 1) * CHUNK, w->set.count) + SLICE - 1) / SLICE;
    uint total = 0;
    for (uint slice = from; slice < until; slice++) {
        rows_of(w, phase)[slice] = total;
        total += rows_needed(w, phase, slice);
    }
    const uint start = total ? atomic_add(&w->control->rows[phase], total) : 0;
    if (start + total < start)
        w->control->too_many_rows = 1;
    for (uint slice = from; slice < until; slice++)
        rows_of(w, phase)[slice] += start;
}

// Short lists are padded with the sphere itself, so that lanes can follow every entry of a row.
FORMULA void pad_rows(global uint *row, uint first, word count) {
    for (uint slot = 0; LANES > 1 && slot <= greatest_lane(count); slot++)
        WORDS_IN(row, slot) = slot < count ? WORDS_IN(row, slot) : (first + LANE_NUMBERS) * LISTED;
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

STAGE(list_neighbours) {
    FOR_BLOCKS (first, w->set.count) {
        global uint *row = w->neighbours + ROW_HOME(rows_of(w, NEIGHBOUR_ROWS)[first / SLICE], first, 1);
        word count = find_neighbours(w, first, row, false);
        pad_rows(row, first, count);
        if (w->set.path_tolerance > 0)
            count = cut_by_predicted_paths(w, first, row, count);
        WORDS_AT(counts_of(w, NEIGHBOUR_ROWS), first) = count;
    }
}
