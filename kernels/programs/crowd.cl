// Screening a crowd, one slice of time after another: a counting sort puts the spheres' chords into a grid, and each
// chord is compared with those near it. host/meeting/device_screen.c queues the kernels, in the order of this file.
#include "core/records.h"
#include "meeting/chord.h"
#include "meeting/crowd_layout.h"

#define CHUNK CROWD_CHUNK(LANES)
#define AS_PARAMETER(type, name) , global type *name
#define CROWD_KERNEL(name) kernel void name(constant crowd_slice *slice CROWD_BUFFERS(AS_PARAMETER))

// Runs its statement for the work-item's share of `count` things, `step` at a time.
#define FOR_CHUNK(i, count, step)                                                                                      \
    for (uint i = get_global_id(0) * CHUNK, end_##i = min(i + CHUNK, (count)); i < end_##i; i += (step))

// Adjacent floats from any index of an array of words.
#if LANES == 1
#define REALS_FROM(array, first) as_real((array)[first])
#else
#define REALS_FROM(array, first) as_real(WIDE(vload)(0, (array) + (first)))
#endif

// A CPU's cores would fight over the count of pairs, so each work-item hands in many at once.
#define HELD_PAIRS (LANES == 1 ? 1 : 128)

// A search takes in all coarser levels as one run, once they hold no more chords than this.
#define FEW_CHORDS 32

// One chord, as the buffer `chords` holds it.
#define CENTRE_OF(record) (record).s024
#define THICKNESS_OF(record) (record).s6
#define RUN_OF(record) (record).s135

// As chord_extent. It has no product that could be fused, so every kernel finds the same level.
FORMULA float extent_of(float8 chord) {
    const float3 run = fabs(RUN_OF(chord));
    return max(max(run.x, run.y), run.z) + THICKNESS_OF(chord);
}

FORMULA uint level_of(constant crowd_slice *slice, float8 chord) {
    uint level = 0;
    while (level < CROWD_LEVELS - 1 && extent_of(chord) > slice->levels[level].extent)
        level++;
    return level;
}

// It never falls as the point rises, however it is rounded. A chord's margin for rounding keeps it under 2^22.
FORMULA uint3 cell_of(constant crowd_level *level, float3 point) {
    return as_uint3(convert_int3(floor(point * vload3(0, level->cells_per_length))));
}

FORMULA uint row_of(constant crowd_level *level, uint y, uint z) {
    const uint row = (z & (level->sides[2] - 1)) * level->sides[1] + (y & (level->sides[1] - 1));
    return level->first_bucket + row * level->sides[0];
}

CROWD_KERNEL(clear_buckets) {
    if (!is_work_item())
        return;
    FOR_CHUNK(bucket, slice->blocks * BLOCK_BUCKETS, LANES)
    WORDS_AT(starts, bucket) = 0;
    FOR_CHUNK(counter, (uint)CROWD_COUNTERS, 1)
    counters[counter] = 0;
}

FORMULA real3 vector_at(global const uint *columns, size_t plane, uint column, uint first) {
    global const uint *x = columns + column * plane;
    return make3(REALS_FROM(x, first), REALS_FROM(x + plane, first), REALS_FROM(x + 2 * plane, first));
}

// The buckets are fetched in one loop and counted in the next, because an atomic waits for its memory.
CROWD_KERNEL(count_chords) {
    if (!is_work_item())
        return;
    const size_t plane = slice->plane;
    FOR_CHUNK(first, slice->count, LANES) {
        const free_flight path = {
            vector_at(flights, plane, FLIGHT_POSITION, first), vector_at(flights, plane, FLIGHT_VELOCITY, first),
            vector_at(flights, plane, FLIGHT_ACCELERATION, first), REALS_FROM(flights + FLIGHT_RADIUS * plane, first)};
        const thick_chord chord = chord_through(&path, (real)(slice->middle), (real)(slice->half_time));
        store_pairs(chords, first, to_pairs(chord.centre, chord.thickness, chord.run, REAL(0.0)));
    }
    uint buckets[CHUNK];
    FOR_CHUNK(i, slice->count, 1) {
        constant crowd_level *level = &slice->levels[level_of(slice, chords[i])];
        const uint3 cell = cell_of(level, CENTRE_OF(chords[i]));
        buckets[i % CHUNK] = row_of(level, cell.y, cell.z) + (cell.x & (level->sides[0] - 1));
        prefetch(starts + buckets[i % CHUNK]);
    }
    FOR_CHUNK(i, slice->count, 1)
    homes[i] = (uint2)(buckets[i % CHUNK], atomic_inc(starts + buckets[i % CHUNK]));
}

CROWD_KERNEL(sum_blocks) {
    const uint block = get_global_id(0);
    if (!is_work_item() || block >= slice->blocks)
        return;
    word sum = 0;
    for (uint i = 0; i < BLOCK_BUCKETS; i += LANES)
        sum += WORDS_AT(starts, block * BLOCK_BUCKETS + i);
    block_starts[block] = sum_of_lanes(sum);
}

// The host has turned the blocks' sums into their starts.
CROWD_KERNEL(start_buckets) {
    const uint block = get_global_id(0);
    if (!is_work_item() || block >= slice->blocks)
        return;
    uint start = block_starts[block];
    for (uint bucket = block * BLOCK_BUCKETS; bucket < (block + 1) * BLOCK_BUCKETS; bucket++) {
        const uint count = starts[bucket];
        starts[bucket] = start;
        start += count;
    }
}

// A work-item's searches. Each pair is compared once, by the chord that has the earlier slot. Levels lie from fine to
// coarse, so a chord searches its own and the coarser ones.
typedef struct {
    constant crowd_slice *slice;
    global const uint *starts, *indices, *sorted;
    global uint2 *pairs;
    global uint *counters;
    bool only_counts;
    thick_chord own; // in every lane
    uint slot, first_partner;
    uint tests;
    uint2 *held;
    uint held_count;
} search;

#define NEW_SEARCH(only_counts)                                                                                        \
    { slice, starts, indices, sorted, pairs, counters, only_counts }

FORMULA void hand_in_pairs(search *work) {
    const uint first = atomic_add(work->counters + PAIRS_FOUND, work->held_count);
    if (first > work->slice->most_pairs - work->held_count)
        atomic_or(work->counters + PAIRS_OVERFLOWED, 1);
    else
        for (uint i = 0; i < work->held_count; i++) {
            const uint a = work->indices[work->held[i].x], b = work->indices[work->held[i].y];
            work->pairs[first + i] = (uint2)(min(a, b), max(a, b));
        }
    work->held_count = 0;
}

FORMULA void search_run(search *work, uint first, uint end) {
    const size_t plane = work->slice->plane;
    first = max(first, work->first_partner);
    work->tests += max(end, first) - first;
    for (; first < end && !work->only_counts; first += LANES) {
        const thick_chord other = {vector_at(work->sorted, plane, CHORD_CENTRE, first),
                                   vector_at(work->sorted, plane, CHORD_RUN, first),
                                   REALS_FROM(work->sorted + CHORD_THICKNESS * plane, first)};
        const mask touches = chords_touch(&work->own, &other) & (LANE_NUMBERS < end - first);
        if (!any_lane(touches))
            continue;
        FOR_LANES (lane, lane_bits(touches)) {
            work->held[work->held_count++] = (uint2)(work->slot, first + lane);
            if (work->held_count == HELD_PAIRS)
                hand_in_pairs(work);
        }
    }
}

// A row of cells is one run of slots, or two where it wraps round. The factor covers the rounding of the extents.
FORMULA void search_level(search *work, constant crowd_level *level, float8 chord) {
    const float reach = (extent_of(chord) + level->extent) * (1 + 0x1p-20f);
    const uint3 low = cell_of(level, CENTRE_OF(chord) - reach), sides = vload3(0, level->sides);
    const uint3 cells = min(cell_of(level, CENTRE_OF(chord) + reach) - low + 1, sides);
    const uint first = low.x & (sides.x - 1), end = first + cells.x;
    for (uint z = 0; z < cells.z; z++)
        for (uint y = 0; y < cells.y; y++) {
            global const uint *row = work->starts + row_of(level, low.y + y, low.z + z);
            search_run(work, row[first], row[min(end, sides.x)]);
            if (end > sides.x)
                search_run(work, row[0], row[end - sides.x]);
        }
}

FORMULA void search_levels(search *work, float8 chord) {
    constant crowd_slice *slice = work->slice;
    for (uint level = level_of(slice, chord); level < CROWD_LEVELS; level++) {
        const uint first = work->starts[slice->levels[level].first_bucket];
        if (slice->count - first <= FEW_CHORDS) {
            search_run(work, first, slice->count);
            return;
        }
        if (level == CROWD_LEVELS - 1 || work->starts[slice->levels[level + 1].first_bucket] > first)
            search_level(work, &slice->levels[level], chord);
    }
}

// Tells the host what the slice would cost. Steps of the golden ratio do not fall in with the rows of a lattice. A
// probe has no slot yet, so it counts the partners on both sides of it.
CROWD_KERNEL(probe_searches) {
    if (!is_work_item())
        return;
    FOR_CHUNK(probe, (uint)CROWD_PROBES, 1) {
        search work = NEW_SEARCH(true);
        search_levels(&work, chords[mul_hi(0x9e3779b9u * (probe + 1), slice->count)]);
        probe_tests[probe] = work.tests;
    }
}

CROWD_KERNEL(place_spheres) {
    if (!is_work_item())
        return;
    FOR_CHUNK(i, slice->count, 1)
    indices[starts[homes[i].x] + homes[i].y] = i;
}

FORMULA void store_vector(global uint *columns, size_t plane, uint column, uint first, real3 vector) {
    WORDS_AT(columns + column * plane, first) = as_word(vector.x);
    WORDS_AT(columns + (column + 1) * plane, first) = as_word(vector.y);
    WORDS_AT(columns + (column + 2) * plane, first) = as_word(vector.z);
}

// A search reads whole lanes past the end of a run, so the last sphere is followed by a block of copies.
CROWD_KERNEL(sort_chords) {
    if (!is_work_item())
        return;
    const size_t plane = slice->plane;
    FOR_CHUNK(slot, slice->count, 1)
    prefetch(chords + indices[slot]);
    FOR_CHUNK(first, slice->count + LANES - 1, LANES) {
        const real8 chord =
            gather_pairs(chords, gather_words(indices, min(first + LANE_NUMBERS, (word)(slice->count - 1))));
        store_vector(sorted, plane, CHORD_CENTRE, first, chord.first.xyz);
        store_vector(sorted, plane, CHORD_RUN, first, chord.second.xyz);
        WORDS_AT(sorted + CHORD_THICKNESS * plane, first) = as_word(chord.first.w);
    }
}

FORMULA float8 sorted_chord(global const uint *sorted, size_t plane, uint slot) {
#define COLUMN(column) as_float(sorted[(column)*plane + slot])
    return (float8)(COLUMN(CHORD_CENTRE), COLUMN(CHORD_RUN), COLUMN(CHORD_CENTRE + 1), COLUMN(CHORD_RUN + 1),
                    COLUMN(CHORD_CENTRE + 2), COLUMN(CHORD_RUN + 2), COLUMN(CHORD_THICKNESS), 0);
#undef COLUMN
}

FORMULA real3 in_every_lane(float3 vector) {
    return make3((real)(vector.x), (real)(vector.y), (real)(vector.z));
}

CROWD_KERNEL(find_pairs) {
    if (!is_work_item())
        return;
    uint2 held[HELD_PAIRS];
    search work = NEW_SEARCH(false);
    work.held = held;
    FOR_CHUNK(slot, slice->count, 1) {
        const float8 chord = sorted_chord(sorted, slice->plane, slot);
        work.own.centre = in_every_lane(CENTRE_OF(chord));
        work.own.run = in_every_lane(RUN_OF(chord));
        work.own.thickness = (real)(THICKNESS_OF(chord));
        work.slot = slot;
        work.first_partner = slot + 1;
        search_levels(&work, chord);
    }
    if (work.held_count)
        hand_in_pairs(&work);
    atomic_add(counters + FIRST_TEST_STRIPE + get_global_id(0) % TEST_STRIPES, work.tests);
}
