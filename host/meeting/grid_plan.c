#include "meeting/grid_plan.h"

#include "base/thread_pool.h"
#include "meeting/crowd.h"
#include "model/model.h"

#include <stdlib.h>

enum {
    ENOUGH_SAMPLED = 16, // a level with fewer in the sample is taken to be spread at least as the whole crowd is
    MOST_BLURRED = SAMPLED_SPHERES / 16,
    BUCKETS_PER_SPHERE = 2,
};

static const double BULK_EXTENT = 3; // the finest level takes chords of up to so many times the median extent
static const double HEADROOM = 1.13; // for the chords that the sample missed; not round, so that no lattice is in step
static const double ROW_CELL = 0.5;  // of an extent: along a row, small cells shorten the runs and add no more of them
static const double USABLE_UNIT = 0x1p200; // no product of three such overflows or underflows

static int by_value(const void *left, const void *right) {
    return compare_numbers(*(const double *)left, *(const double *)right);
}

static void sort_values(double *values, size_t count) {
    qsort(values, count, sizeof *values, by_value);
}

static double median_of_sample(double *values) {
    sort_values(values, SAMPLED_SPHERES);
    return values[SAMPLED_SPHERES / 2];
}

static prill_mover median_mover(const prill_mover *crowd, uint32_t count) {
    prill_mover median = {0};
    for (int axis = 0; axis < 3; axis++) {
        double positions[SAMPLED_SPHERES], velocities[SAMPLED_SPHERES], accelerations[SAMPLED_SPHERES];
        for (int i = 0; i < SAMPLED_SPHERES; i++) {
            const prill_mover *mover = &crowd[sampled_index(i, count)];
            positions[i] = along(mover->position, axis);
            velocities[i] = along(mover->velocity, axis);
            accelerations[i] = along(mover->acceleration, axis);
        }
        *component(&median.position, axis) = median_of_sample(positions);
        *component(&median.velocity, axis) = median_of_sample(velocities);
        *component(&median.acceleration, axis) = median_of_sample(accelerations);
    }
    return median;
}

static bool is_usable(double unit) {
    return unit < USABLE_UNIT && unit * USABLE_UNIT > 1;
}

static void take_sample(const prill_mover *crowd, uint32_t count, double length, double until, crowd_view *view) {
    view->length_scale = 1 / length;
    view->velocity_scale = until / length;
    view->acceleration_scale = until * until / length;
    for (int i = 0; i < SAMPLED_SPHERES; i++)
        view->sample[i] = flight_in_view(view, &crowd[sampled_index(i, count)]);
}

bool view_crowd(const prill_mover *crowd, uint32_t count, double until, crowd_view *view) {
    if (until != 0 && !is_usable(until))
        return false;
    view->observer = median_mover(crowd, count);
    take_sample(crowd, count, 1, until, view);
    double sizes[SAMPLED_SPHERES];
    for (int i = 0; i < SAMPLED_SPHERES; i++)
        sizes[i] = least(flight_size(&view->sample[i], 1), INFINITY); // a NaN, from overflow, would not sort
    const double length = median_of_sample(sizes);
    take_sample(crowd, count, length, until, view);
    return is_usable(length);
}

static double finest_extent(const thick_chord *chords) {
    double extents[SAMPLED_SPHERES];
    for (int i = 0; i < SAMPLED_SPHERES; i++)
        extents[i] = chord_extent(&chords[i]);
    const double limit = BULK_EXTENT * median_of_sample(extents);
    int last = SAMPLED_SPHERES - 1;
    while (extents[last] > limit)
        last--;
    return HEADROOM * extents[last];
}

// The chords of a sample whose extents are over `above` and up to `up_to`.
typedef struct size_class {
    size_t count;
    real3 spread; // of their centres, but for a few strays
} size_class;

static size_class class_between(const thick_chord *chords, double above, double up_to) {
    size_class found = {0};
    for (int axis = 0; axis < 3; axis++) {
        double centres[SAMPLED_SPHERES] = {0};
        found.count = 0;
        for (int i = 0; i < SAMPLED_SPHERES; i++)
            if (chord_extent(&chords[i]) > above && chord_extent(&chords[i]) <= up_to)
                centres[found.count++] = along(chords[i].centre, axis);
        sort_values(centres, found.count);
        const size_t strays = found.count / 20;
        *component(&found.spread, axis) = found.count ? 1.1 * (centres[found.count - 1 - strays] - centres[strays]) : 0;
    }
    return found;
}

static double count_buckets(const crowd_level *level) {
    return (double)level->sides[0] * level->sides[1] * level->sides[2];
}

// Cells are two extents wide, so a search spans two or three rows each way. If the table that covers the spread has too
// many buckets, the cells along a row grow to that width too, and then the longest side wraps round.
static crowd_level plan_level(double extent, real3 spread, double most_buckets) {
    crowd_level level = {.extent = (float)extent};
    double cells[3] = {ROW_CELL * extent, 2 * extent, 2 * extent};
    for (int axis = 0; axis < 3; axis++)
        for (level.sides[axis] = 1;
             level.sides[axis] < most_buckets && level.sides[axis] * cells[axis] < along(spread, axis);)
            level.sides[axis] *= 2;
    while (count_buckets(&level) > most_buckets) {
        int longest = level.sides[1] > level.sides[2] ? 1 : 2;
        if (cells[0] < 2 * extent && level.sides[0] > 1) {
            cells[longest = 0] *= 2;
        } else if (level.sides[0] > level.sides[longest]) {
            longest = 0;
        }
        level.sides[longest] /= 2;
    }
    for (int axis = 0; axis < 3; axis++)
        level.cells_per_length[axis] = (float)(1 / cells[axis]);
    return level;
}

// Where the sample cannot tell how a level is spread, it takes all the buckets that it may. Otherwise a few fast
// spheres that have long left the crowd would wrap round into it, and be compared with every slow one.
static void widen_level(crowd_level *level, double most_buckets) {
    while (2 * count_buckets(level) <= most_buckets) {
        double lengths[3];
        int shortest = 0;
        for (int axis = 0; axis < 3; axis++) {
            lengths[axis] = level->sides[axis] / (double)level->cells_per_length[axis];
            shortest = lengths[axis] < lengths[shortest] ? axis : shortest;
        }
        level->sides[shortest] *= 2;
    }
}

static void plan_levels(const thick_chord *chords, crowd_slice *slice) {
    const real3 whole_spread = class_between(chords, 0, INFINITY).spread;
    const double finest = finest_extent(chords);
    uint32_t buckets = 0;
    for (int i = 0; i < CROWD_LEVELS - 1; i++) {
        const double extent = ldexp(finest, i);
        const size_class members = class_between(chords, i ? extent / 2 : 0, extent);
        const double expected = (double)(members.count + 1) * slice->count / SAMPLED_SPHERES;
        const double most_buckets = 1 + BUCKETS_PER_SPHERE * expected;
        const bool is_known = members.count >= ENOUGH_SAMPLED;
        slice->levels[i] = plan_level(extent, is_known ? members.spread : whole_spread, most_buckets);
        if (!is_known)
            widen_level(&slice->levels[i], most_buckets);
        slice->levels[i].first_bucket = buckets;
        buckets += (uint32_t)count_buckets(&slice->levels[i]);
    }
    slice->levels[CROWD_LEVELS - 1] = (crowd_level){.sides = {1, 1, 1}, .first_bucket = buckets};
    slice->blocks = (uint32_t)count_pieces(buckets + 2, BLOCK_BUCKETS);
}

// Each level is planned for one more of the sample than it holds, and has a bucket to spare.
size_t most_grid_blocks(uint32_t count) {
    const size_t expected = count_pieces(count, SAMPLED_SPHERES) * (SAMPLED_SPHERES + CROWD_LEVELS);
    return count_pieces(BUCKETS_PER_SPHERE * expected + CROWD_LEVELS + 2, BLOCK_BUCKETS);
}

// The sums are of cubes, because a search costs the volume that it covers.
slice_kind plan_grid(const crowd_view *view, crowd_slice *slice) {
    thick_chord chords[SAMPLED_SPHERES];
    double swept_volume = 0, still_volume = 0;
    int blurred = 0, moving = 0;
    for (int i = 0; i < SAMPLED_SPHERES; i++) {
        const free_flight *path = &view->sample[i];
        chords[i] = chord_through(path, slice->middle, slice->half_time);
        const double extent = chord_extent(&chords[i]),
                     margin = rounding_margin(path, slice->middle + slice->half_time);
        const double swept = pow(extent, 3), still = pow(path->radius + margin, 3);
        swept_volume += swept;
        still_volume += still;
        moving += swept > 2 * still;
        blurred += 2 * margin > extent;
    }
    plan_levels(chords, slice);
    if (blurred > MOST_BLURRED)
        return BLURRED_SLICE;
    return swept_volume > 2 * still_volume ? MOVING_SLICE : moving > SAMPLED_SPHERES / 4 ? MIXED_SLICE : STILL_SLICE;
}
