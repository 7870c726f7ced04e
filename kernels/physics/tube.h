// A cylinder with no thickness and open ends, as a sphere at the origin sees it.
#ifndef PRILL_PHYSICS_TUBE_H
#define PRILL_PHYSICS_TUBE_H

#include "physics/facet.h"

#define TUBE_FACETS 2

// `excess` is stored, and not derived from `radial`, because in float that would lose a fine grain's gap in a wide
// tube.
typedef struct {
    real3 axis, across;     // unit vectors at right angles
    real radius, low, high; // the ends are measured along the axis
    real3 radial;           // from the axis to the origin
    real excess;            // the square of that, less the square of the radius
} tube;

// The tube as seen from a new origin. After a short move, updating `excess` keeps its digits. After a move longer than
// the tube's radius, it is more accurate to compute it again from `radial`.
FORMULA tube tube_from(tube wall, real3 origin) {
    const real3 aside = tangential3(origin, wall.axis), radial = add3(wall.radial, aside);
    const real height = dot3(origin, wall.axis), square = wall.radius * wall.radius;
    wall.excess = dot3(aside, aside) < square ? wall.excess + dot3(aside, add3(wall.radial, radial))
                                              : dot3(radial, radial) - square;
    wall.radial = radial;
    wall.low -= height;
    wall.high -= height;
    return wall;
}

// How far the origin is outside the side; negative within.
FORMULA real past_side(tube wall) {
    return ratio(wall.excess, length3(wall.radial) + wall.radius);
}

FORMULA footing footing_on_tube(tube wall) {
    const real span = length3(wall.radial), outside = past_side(wall);
    const real beyond = -clamped(REAL(0.0), wall.low, wall.high);
    const real3 outward = choose3(span > REAL(0.0), scale3(wall.radial, ratio(REAL(1.0), span)), wall.across);
    const real3 away = add_scaled3(scale3(outward, outside), wall.axis, beyond);
    footing made;
    made.on_edge = beyond != REAL(0.0);
    made.point = scale3(away, REAL(-1.0));
    made.distance = made.on_edge ? length3(away) : magnitude(outside);
    made.normal = choose3(made.on_edge, scale3(away, ratio(REAL(1.0), made.distance)),
                          scale3(outward, outside > REAL(0.0) ? REAL(1.0) : REAL(-1.0)));
    return made;
}

// The curvature of the circle that a sphere's centre follows as it rolls round the side. It is positive inside the
// tube, where the side is concave.
FORMULA real curvature_in_tube(tube wall, real radius) {
    return wall.excess < REAL(0.0) ? REAL(1.0) / greatest(wall.radius - radius, REAL(0.001) * radius)
                                   : REAL(-1.0) / (wall.radius + radius);
}

// The share of the travel after which a centre goes further out than `limit`, which is measured as past_side is.
FORMULA real share_to_leave(tube wall, real3 travel, real limit) {
    const real3 across = tangential3(travel, wall.axis);
    const real outward = dot3(wall.radial, across), speed_squared = dot3(across, across);
    const real room = greatest((limit - past_side(wall)) * (wall.radius + limit + length3(wall.radial)), REAL(0.0));
    const real root = sqrt(outward * outward + speed_squared * room);
    return speed_squared > REAL(0.0)
               ? (outward > REAL(0.0) ? ratio(room, root + outward) : ratio(root - outward, speed_squared))
               : NEVER;
}

// From outside, a tube is convex, like a triangle. Inside, the sphere goes straight to where it meets the side, and in
// short advances where a rim is the nearest part.
FORMULA facet facet_of_tube(tube wall, route along) {
    const real stride = ratio(along.radius, length3(along.travel));
    real share = REAL(0.0), first_gap = REAL(0.0);
    tube seen = wall;
    for (int turn = 0;; turn++) {
        const footing under = footing_on_tube(seen);
        const real outside = past_side(seen);
        const real gap = under.distance - along.radius, at_plane = share_at_plane(along, share, under);
        const real clear = outside < -along.radius ? share_to_leave(seen, along.travel, -along.radius) : REAL(0.0);
        const real near_rim = least(at_plane, share + greatest(gap / along.radius, REAL(0.25)) * stride);
        const real next =
            outside > REAL(0.0) ? at_plane : greatest(share + clear, under.on_edge ? near_rim : REAL(0.0));
        const mask is_apart = gap > SNUG * along.radius;
        const mask goes_on = is_apart & (next <= REAL(1.0));
        if (turn == 0)
            first_gap = gap;
        if (!any_lane(goes_on) || turn == MOST_ADVANCES) {
            facet made = facet_at(along, share, under, first_gap);
            made.rank = (is_apart & !goes_on & (at_plane <= REAL(1.0))) ? NEVER : made.rank;
            return made;
        }
        share = goes_on ? next : share;
        seen = tube_from(wall, scale3(along.travel, share));
    }
}

// A sphere that starts against the inside of a tube may meet it again within the step, and then needs a second facet.
// It may fly across the tube. Or it may slide until the side has risen 0.04 radii, which is more than `covers` lets the
// first facet stand for.
FORMULA facet second_facet_of_tube(tube wall, route along, facet first) {
    facet second = no_facet();
    for (int depth = 0; depth < 2; depth++) {
        const real limit = greatest(-along.radius, past_side(wall)) + REAL(0.04) * (scalar)depth * along.radius;
        const real share = share_to_leave(wall, along.travel, limit);
        const mask meets = (first.rank < NEVER) & (second.rank == NEVER) & (limit < REAL(0.0)) & (share <= REAL(1.0));
        if (!any_lane(meets))
            break;
        const real3 travel = scale3(along.travel, least(share, REAL(1.0)));
        const footing under = footing_on_tube(tube_from(wall, travel));
        facet met = {add3(under.point, travel), under.normal, greatest(length3(travel), first.rank), meets,
                     WITH_PATCH((word)(0))};
        const mask counts = meets & !under.on_edge & !covers(first, met, along.radius);
        met.on_edge = under.on_edge;
        second = choose_facet(counts, met, second);
    }
    return second;
}

#endif
