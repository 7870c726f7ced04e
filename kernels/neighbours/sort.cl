// The spatial hash, and a counting sort of the spheres by bucket. The order within a bucket is left to chance, because
// no result depends on a sphere's place in memory.
#include "core/state.h"

enum sort_array { SORT_KEY, SORT_RANK, SORT_ORDER, SORT_WEIGHT };
FORMULA global uint *sort_array(const world *w, uint which) {
    return w->sort_arrays + which * w->set.plane;
}

// Marks the slabs, along each axis, that hold a sphere. The host shapes the table by their number, which unlike a
// bounding box takes no notice of empty space between clusters.
STAGE(mark_extent) {
    FOR_SPHERES (sphere, w->set.count) {
        global const uint *home = w->state + HOME(sphere);
        if (home[TRAITS * SLICE] & REMOVED)
            continue;
        for (uint axis = 0; axis < 3; axis++) {
            const int slab = (int)CELL(as_float(home[(POSITION + axis) * SLICE]), w->set.marks_per_length);
            w->marks[axis * EXTENT_MARKS + (slab & (EXTENT_MARKS - 1))] = 1;
        }
    }
}

STAGE(clear_buckets) {
    FOR_SPHERES (bucket, w->set.bucket_count)
        w->buckets[bucket] = 0;
}

// Removed spheres go to the last bucket.
STAGE(hash_spheres) {
    FOR_BLOCKS (first, w->set.stored) {
        global const uint *home = w->state + HOME(first);
        const word traits = WORDS_IN(home, TRAITS);
        word_lanes key = {(word)(w->set.bucket_count - 1)};
        for (uint level = 0; level < w->set.level_count; level++) {
            const mask here = (level_of(traits) == level) & !has_trait(traits, REMOVED);
            if (any_lane(here))
                key.all = here ? bucket_in(w, w->levels[level], read3(home, POSITION)) : key.all;
        }
        WORDS_AT(sort_array(w, SORT_KEY), first) = key.all;
        for (uint lane = 0; lane < LANES; lane++)
            sort_array(w, SORT_RANK)[first + lane] = atomic_inc(w->buckets + key.lane[lane]);
    }
}

// Turns each group of counts into running sums, and hands its total to the next depth.
STAGE(sum_buckets) {
    global uint *sums = w->buckets + first_sum_at(w->set.bucket_count, phase);
    const uint count = sums_at(w->set.bucket_count, phase);
    if (item * SCAN_GROUP >= count)
        return;
    uint total = 0;
    for (uint k = item * SCAN_GROUP; k < min((item + 1) * SCAN_GROUP, count); k++) {
        const uint amount = sums[k];
        sums[k] = total;
        total += amount;
    }
    sums[count + item] = total;
}

STAGE(spread_sums) {
    global uint *sums = w->buckets + first_sum_at(w->set.bucket_count, phase);
    const uint count = sums_at(w->set.bucket_count, phase);
    FOR_SPHERES (k, count)
        sums[k] += sums[count + k / SCAN_GROUP];
}

STAGE(order_spheres) {
    FOR_SPHERES (sphere, w->set.stored) {
        const uint place = w->buckets[sort_array(w, SORT_KEY)[sphere]] + sort_array(w, SORT_RANK)[sphere];
        sort_array(w, SORT_ORDER)[place] = sphere;
    }
}

FORMULA void move_optional_columns(const world *w, uint first) {
    const uint width = w->set.optional_width;
    const word from = HOME_AMONG(WORDS_AT(sort_array(w, SORT_ORDER), first), SLICE, width);
    for (uint column = 0; column < width; column++)
        WORDS_IN(w->sorted_optional + HOME_AMONG(first, SLICE, width), column) =
            gather_words(w->optional + column * SLICE, from);
}

// Copies the state in its new order, and drops each sphere's anchor where it is.
STAGE(move_spheres) {
    FOR_BLOCKS (first, w->set.stored) {
        global uint *home = w->sorted_state + HOME(first);
        for (uint lane = 0; lane < LANES; lane++) {
            global const uint *from = w->state + HOME(sort_array(w, SORT_ORDER)[first + lane]);
#pragma unroll
            for (uint column = 0; column < COLUMNS; column++)
                home[column * SLICE + lane] = from[column * SLICE];
        }
        if (w->set.optional_width)
            move_optional_columns(w, first);
        WORDS_AT(w->identities, first) = WORDS_IN(home, ID);
        WORDS_AT(w->identities + w->set.plane, first) = WORDS_IN(home, INVERSE_MASS);
        const real pull =
            length3(constant_acceleration(w, w->sorted_state, w->sorted_optional, first, WORDS_IN(home, TRAITS)));
        const real reach = listed_reach(w->set.is_soft, REALS_IN(home, RADIUS), pull, w->set.dt);
        store_records(w->anchors, first, read3(home, POSITION), reach + w->set.extra_reach + w->set.skin);
    }
}
