#include "model/member_shares.h"

#include "geometry/box.h"
#include "geometry/principal.h"
#include "physics/mobility.h"

#define LEAST_SHARE 1e-3 // of an even one, for a member that others hide. A tilt may halve it.

enum { MOST_TILTS = 60 };

static void make_sum_one(member_place *places, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += places[i].share;
    for (size_t i = 0; i < count; i++)
        places[i].share /= sum;
}

static void share_by_parts(member_place *places, const double *parts, size_t count) {
    double whole = 0;
    for (size_t i = 0; i < count; i++)
        whole += parts[i];
    for (size_t i = 0; i < count; i++)
        places[i].share = greatest(parts[i] / whole, LEAST_SHARE / (double)count);
    make_sum_one(places, count);
}

// Multiplies the shares by the linear function that takes their centroid to zero, along so many of the directions in
// which the members spread most. Returns how far off it was along those, in units of their spread.
static double tilt(member_place *places, size_t count, int directions) {
    real3 centroid = zero3(), slope = zero3();
    symmetric3 spread = {0};
    for (size_t i = 0; i < count; i++)
        centroid = add_scaled3(centroid, places[i].offset, places[i].share);
    for (size_t i = 0; i < count; i++)
        spread = with_dyad(spread, subtract3(places[i].offset, centroid), places[i].share);
    const principal found = principal_of(spread);
    double miss = 0;
    for (int axis = 3 - directions; axis < 3; axis++) {
        const real3 direction = rotated_by(found.axes, axis_vector(axis));
        if (!(along(found.values, axis) > 1e-12 * found.values.z))
            return INFINITY;
        slope = add_scaled3(slope, direction, -dot3(centroid, direction) / along(found.values, axis));
        miss += fabs(dot3(centroid, direction)) / sqrt(found.values.z);
    }
    for (size_t i = 0; i < count; i++)
        places[i].share =
            greatest(places[i].share * greatest(1 + dot3(slope, subtract3(places[i].offset, centroid)), 0.25),
                     0.5 * LEAST_SHARE / (double)count);
    make_sum_one(places, count);
    return miss;
}

void share_among_members(member_place *places, const double *parts, size_t count) {
    for (int directions = 3; directions > 0; directions--) {
        share_by_parts(places, parts, count);
        double miss = 1;
        for (int k = 0; k < MOST_TILTS && miss > 1e-13 && isfinite(miss); k++)
            miss = tilt(places, count, directions);
        if (miss < 1e-9)
            return;
    }
    share_by_parts(places, parts, count);
}
