// Space and time are cut in two, again and again, until a cell holds few spheres. A cut in space is taken when few
// swept bounds straddle it; otherwise a cut in time makes the bounds smaller. No cell size is chosen, so clusters, a
// wide range of radii and a few fast spheres need no special case, and a cell's work is done while it is in the cache.
#include "meeting/crowd.h"

#include "base/error.h"
#include "meeting/sweep.h"
#include "model/model.h"

#include <stdlib.h>

enum {
    FEW_MEMBERS = 40,        // a cell with no more than these compares every pair
    GATHERED_MEMBERS = 4096, // a cell with no more than these works on a compact copy of its spheres
    SMALL_SAMPLE = 7,
    LARGE_SAMPLE = 31,
    RECENT_BITS = 12,
    MOST_CUTS = 600, // bounds the recursion, whatever the input
};

static const double FEW_STRADDLERS = 0.3, MANY_STRADDLERS = 0.5; // shares of a cell's members
static const double FEW_CROSSERS = 0.1;                          // likewise
static const double MOSTLY_MOTION = 0.5;                         // share of a swept bound

typedef struct member {
    bounds swept;
    uint32_t index;
} member;

typedef struct gathering {
    prill_mover movers[GATHERED_MEMBERS];
    uint32_t indices[GATHERED_MEMBERS]; // in the whole crowd
} gathering;

typedef struct screen {
    const prill_mover *crowd; // what a member's index refers to: the whole crowd, or the gathered movers
    gathering *gathered;
    ARRAY(member) stack; // the members of the cell in hand are on top
    encounter_array *candidates;
    uint64_t recent[1 << RECENT_BITS];
    uint64_t tests;
    prill_error *error;
} screen;

typedef struct cell {
    size_t first, count; // in the stack
    bounds region;       // every meeting in here, within the slice, is of two members
    time_slice slice;
    int cuts;
} cell;

typedef struct plane {
    int axis;
    double place;
    double spread; // of the members along the axis
} plane;

typedef struct sample {
    const member *members[LARGE_SAMPLE];
    int count;
} sample;

static prill_status search(screen *work, cell here);

static member *members_of(const screen *work, const cell *here) {
    return work->stack.items + here->first;
}

static bool is_gathered(const screen *work) {
    return work->crowd == work->gathered->movers;
}

static uint32_t index_in_crowd(const screen *work, uint32_t index) {
    return is_gathered(work) ? work->gathered->indices[index] : index;
}

// A pair may share several cells, which are mostly searched close together. Remembering recent pairs saves asking
// again.
static prill_status consider_pair(screen *work, uint32_t first, uint32_t second, const time_slice *slice) {
    if (!may_touch(&work->crowd[first], &work->crowd[second], slice))
        return PRILL_OK;
    const prill_encounter pair = {index_in_crowd(work, first), index_in_crowd(work, second), 0};
    const uint64_t key = (uint64_t)pair.first << 32 | pair.second;
    uint64_t *recent = &work->recent[key * 0x9e3779b97f4a7c15u >> (64 - RECENT_BITS)];
    if (*recent == key)
        return PRILL_OK;
    *recent = key;
    return ARRAY_PUSH(*work->candidates, pair, work->error);
}

static prill_status compare_all(screen *work, const cell *here) {
    const member *members = members_of(work, here), *end = members + here->count;
    work->tests += here->count * (here->count - 1) / 2;
    for (const member *a = members; a < end; a++)
        for (const member *b = a + 1; b < end; b++)
            if (bounds_overlap(&a->swept, &b->swept))
                TRY(consider_pair(work, a->index, b->index, &here->slice));
    return PRILL_OK;
}

static sample sample_of(const screen *work, const cell *here) {
    sample taken = {.count = here->count > 16 * LARGE_SAMPLE ? LARGE_SAMPLE : SMALL_SAMPLE};
    for (int i = 0; i < taken.count; i++)
        taken.members[i] = members_of(work, here) + sampled_index(i, here->count);
    return taken;
}

// Sorts the few values on the way.
static double median(double *values, int count) {
    for (int i = 1; i < count; i++)
        for (int j = i; j > 0; j--) {
            const double lower = least(values[j - 1], values[j]), upper = greatest(values[j], values[j - 1]);
            values[j - 1] = lower;
            values[j] = upper;
        }
    return values[count / 2];
}

static plane median_plane(const sample *taken, const bounds *region, int axis) {
    double centres[LARGE_SAMPLE] = {0};
    for (int i = 0; i < taken->count; i++) {
        const bounds *swept = &taken->members[i]->swept;
        const double centre = swept->low[axis] / 2 + swept->high[axis] / 2;
        centres[i] = clamped(isnan(centre) ? 0 : centre, region->low[axis], region->high[axis]);
    }
    const double place = median(centres, taken->count);
    return (plane){axis, place, centres[taken->count - 1 - taken->count / 4] - centres[taken->count / 4]};
}

static plane widest_plane(const sample *taken, const bounds *region) {
    plane widest = median_plane(taken, region, 0);
    for (int axis = 1; axis < 3; axis++) {
        const plane next = median_plane(taken, region, axis);
        widest = next.spread > widest.spread ? next : widest;
    }
    return widest;
}

static bool reaches_below(const member *each, plane cut) {
    return each->swept.low[cut.axis] < cut.place;
}

static bool reaches_above(const member *each, plane cut) {
    return each->swept.high[cut.axis] >= cut.place;
}

// The share of members that the cut puts on both sides; 1 if it leaves all of them on either.
static double straddling_share(const screen *work, const cell *here, plane cut) {
    const member *members = members_of(work, here);
    size_t below = 0, above = 0;
    for (size_t i = 0; i < here->count; i++) {
        below += reaches_below(&members[i], cut);
        above += reaches_above(&members[i], cut);
    }
    return below == here->count || above == here->count ? 1 : (double)(below + above) / (double)here->count - 1;
}

// An empty copy of the cell, on top of it in the stack and with room for all of its members.
static prill_status stack_cell(screen *work, const cell *here, cell *above) {
    *above = *here;
    above->first = here->first + here->count;
    above->count = 0;
    work->stack.count = above->first;
    return ARRAY_RESERVE(work->stack, above->first + here->count, work->error);
}

// Searches the upper side, and leaves the lower in `here`.
static prill_status cut_space(screen *work, cell *here, plane cut) {
    cell upper;
    TRY(stack_cell(work, here, &upper));
    member *members = members_of(work, here), *copies = members_of(work, &upper);
    size_t kept = 0;
    for (size_t i = 0; i < here->count; i++) {
        const member each = members[i];
        copies[upper.count] = members[kept] = each;
        upper.count += reaches_above(&each, cut);
        kept += reaches_below(&each, cut);
    }
    here->count = kept;
    upper.region.low[cut.axis] = here->region.high[cut.axis] = cut.place;
    return search(work, upper);
}

// Gives `to` those members of `from` that enter its region within its slice. The two may be one cell.
static void sweep_members(screen *work, const cell *from, cell *to) {
    const member *members = members_of(work, from);
    member *swept = members_of(work, to);
    size_t kept = 0;
    for (size_t i = 0; i < from->count; i++) {
        const uint32_t index = members[i].index;
        swept[kept] = (member){swept_bounds(&work->crowd[index], &to->slice), index};
        kept += bounds_overlap(&swept[kept].swept, &to->region);
    }
    to->count = kept;
}

// Searches the later half, and leaves the earlier in `here`.
static prill_status cut_time(screen *work, cell *here) {
    cell later;
    TRY(stack_cell(work, here, &later));
    later.slice.start = here->slice.end = here->slice.start / 2 + here->slice.end / 2;
    sweep_members(work, here, &later);
    sweep_members(work, here, here);
    return search(work, later);
}

static double typical_swept_share(const screen *work, const sample *taken, const time_slice *slice) {
    double shares[LARGE_SAMPLE] = {0};
    for (int i = 0; i < taken->count; i++)
        shares[i] = swept_share(&work->crowd[taken->members[i]->index], slice);
    return median(shares, taken->count);
}

// The slice as seen by an observer with the median motion, which no single fast sphere can sway.
static time_slice moving_along(const screen *work, const sample *taken, time_slice slice) {
    for (int axis = 0; axis < 3; axis++) {
        double velocities[LARGE_SAMPLE] = {0}, accelerations[LARGE_SAMPLE] = {0};
        for (int i = 0; i < taken->count; i++) {
            velocities[i] = along(work->crowd[taken->members[i]->index].velocity, axis);
            accelerations[i] = along(work->crowd[taken->members[i]->index].acceleration, axis);
        }
        *component(&slice.velocity, axis) = median(velocities, taken->count);
        *component(&slice.acceleration, axis) = median(accelerations, taken->count);
    }
    return slice;
}

// Takes up the members' shared motion, if that leaves under a quarter of their sweep. The region means nothing to
// the new observer, so it is dropped.
static bool follow_members(screen *work, cell *here, const sample *taken, double share) {
    const time_slice followed = moving_along(work, taken, here->slice);
    const double followed_share = typical_swept_share(work, taken, &followed);
    if (4 * followed_share * (1 - share) >= share * (1 - followed_share))
        return false;
    here->slice = followed;
    here->region = ALL_SPACE;
    sweep_members(work, here, here);
    return true;
}

static double fast_share(const screen *work, const cell *here) {
    size_t fast = 0;
    for (size_t i = 0; i < here->count; i++)
        fast += swept_share(&work->crowd[members_of(work, here)[i].index], &here->slice) >= MOSTLY_MOTION;
    return (double)fast / (double)here->count;
}

// A cut in time frees a plane only of members that straddle it because they move. A point's bound is all motion however
// short the slice, so without this test points among boulders would have their time cut without end.
static bool is_crossed(const screen *work, const cell *here, plane cut) {
    const member *members = members_of(work, here);
    const double enough = FEW_CROSSERS * (double)here->count;
    double crossers = 0;
    for (size_t i = 0; i < here->count && crossers < enough; i++)
        crossers += reaches_below(&members[i], cut) && reaches_above(&members[i], cut) &&
                    swept_share(&work->crowd[members[i].index], &here->slice) >= MOSTLY_MOTION;
    return crossers >= enough;
}

// Most members are large beside their cell. A poor cut on any axis still beats comparing all pairs, and so does a cut
// in time if it is a fast minority that straddles every plane.
static prill_status cut_crammed(screen *work, cell *here, const sample *taken, bool *stuck) {
    bool has_crossers = false;
    for (int axis = 0; axis < 3; axis++) {
        const plane cut = median_plane(taken, &here->region, axis);
        if (straddling_share(work, here, cut) < MANY_STRADDLERS)
            return cut_space(work, here, cut);
        has_crossers = has_crossers || is_crossed(work, here, cut);
    }
    *stuck = !has_crossers || fast_share(work, here) < FEW_STRADDLERS;
    return *stuck ? PRILL_OK : cut_time(work, here);
}

static prill_status cut_cell(screen *work, cell *here, bool *stuck) {
    const sample taken = sample_of(work, here);
    const plane cut = widest_plane(&taken, &here->region);
    if (straddling_share(work, here, cut) < FEW_STRADDLERS)
        return cut_space(work, here, cut);
    const double share = typical_swept_share(work, &taken, &here->slice);
    if (share < MOSTLY_MOTION)
        return cut_crammed(work, here, &taken, stuck);
    if (follow_members(work, here, &taken, share))
        return PRILL_OK;
    return is_crossed(work, here, cut) ? cut_time(work, here) : cut_crammed(work, here, &taken, stuck);
}

// Scattered through a large crowd, a cell's spheres would miss the cache at every cut in time.
static prill_status search_gathered(screen *work, const cell *here) {
    const prill_mover *whole = work->crowd;
    member *members = members_of(work, here);
    for (uint32_t i = 0; i < here->count; i++) {
        work->gathered->movers[i] = whole[members[i].index];
        work->gathered->indices[i] = members[i].index;
        members[i].index = i;
    }
    work->crowd = work->gathered->movers;
    const prill_status status = search(work, *here);
    work->crowd = whole;
    return status;
}

static prill_status search(screen *work, cell here) {
    for (bool stuck = false; here.count > FEW_MEMBERS && !stuck && here.cuts++ < MOST_CUTS;) {
        if (here.count <= GATHERED_MEMBERS && !is_gathered(work))
            return search_gathered(work, &here);
        TRY(cut_cell(work, &here, &stuck));
    }
    return compare_all(work, &here);
}

// Members stay in order of index through every cut, so each pair has its lower index first.
static prill_status search_whole(screen *work, uint32_t count, time_slice slice) {
    TRY(ALLOCATE(work->gathered, 1, work->error));
    TRY(ARRAY_RESERVE(work->stack, 3 * (size_t)count, work->error));
    for (uint32_t i = 0; i < count; i++)
        work->stack.items[i] = (member){.index = i};
    cell whole = {.count = count, .region = ALL_SPACE, .slice = slice};
    const sample taken = sample_of(work, &whole);
    whole.slice = moving_along(work, &taken, whole.slice);
    sweep_members(work, &whole, &whole);
    return search(work, whole);
}

prill_status crowd_screen(screening *job, prill_error *error) {
    if (job->is_done || job->count < 2)
        return PRILL_OK;
    screen work = {.crowd = job->crowd, .candidates = job->candidates, .error = error};
    const prill_status status = search_whole(&work, job->count, (time_slice){.start = job->start, job->until});
    free(work.gathered);
    free(work.stack.items);
    job->tests += work.tests;
    return status;
}
