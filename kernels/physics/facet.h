// Facets: the planes that stand for a wall of any shape, near one sphere and through one step.
//
// Lengths are measured from where the sphere's centre starts, in the wall's frame. A wall's facets are taken in order
// of rank, and one that an earlier one covers is left out. So a surface of many triangles acts once, and a corner once
// for each of its sides.
#ifndef PRILL_PHYSICS_FACET_H
#define PRILL_PHYSICS_FACET_H

#include "physics/encounter.h"

#define MOST_FACETS 8 // of one wall, for one sphere
#define TUBE_FACETS 2

// A straight path. The wall matters where it comes within the margin of the sphere's surface.
typedef struct {
    real3 travel;
    real radius, margin;
} route;

typedef struct {
    real3 point, normal; // on the wall, and towards the sphere
    real rank;           // NEVER if there is no facet
} facet;

// The point of a wall that is nearest to the origin.
typedef struct {
    real3 point, normal;
    real distance;
    mask on_edge;
} footing;

typedef struct {
    real3 a, b, c;
    real3 normal; // of unit length, along (b - a) x (c - a)
} plate;

FORMULA plate plate_from(plate whole, real3 origin) {
    const plate moved = {subtract3(whole.a, origin), subtract3(whole.b, origin), subtract3(whole.c, origin),
                         whole.normal};
    return moved;
}

FORMULA real3 nearest_on_edge(real3 from, real3 to) {
    const real3 edge = subtract3(to, from);
    return add_scaled3(from, edge, clamped(ratio(-dot3(from, edge), dot3(edge, edge)), REAL(0.0), REAL(1.0)));
}

FORMULA real3 nearer(real3 one, real3 other) {
    return choose3(dot3(other, other) < dot3(one, one), other, one);
}

FORMULA mask is_past_edge(real3 from, real3 to, real3 normal) {
    return dot3(cross3(from, subtract3(to, from)), normal) < REAL(0.0);
}

FORMULA footing footing_on_plate(plate on) {
    const real depth = dot3(on.a, on.normal);
    const real3 rim =
        nearer(nearer(nearest_on_edge(on.a, on.b), nearest_on_edge(on.b, on.c)), nearest_on_edge(on.c, on.a));
    const real rim_distance = length3(rim);
    footing made;
    made.on_edge = (is_past_edge(on.a, on.b, on.normal) | is_past_edge(on.b, on.c, on.normal) |
                    is_past_edge(on.c, on.a, on.normal)) &
                   (rim_distance > REAL(0.0));
    made.point = choose3(made.on_edge, rim, scale3(on.normal, depth));
    made.distance = made.on_edge ? rim_distance : magnitude(depth);
    made.normal = choose3(made.on_edge, scale3(rim, ratio(REAL(-1.0), rim_distance)),
                          scale3(on.normal, depth > REAL(0.0) ? REAL(-1.0) : REAL(1.0)));
    return made;
}

#define MOST_ADVANCES 24
#define SNUG REAL(2e-6) // in radii: a gap that counts as none

// The share of the route at which the sphere, now at `share`, reaches the footing's tangent plane.
FORMULA real share_at_plane(route along, real share, footing under) {
    return share + ratio(greatest(under.distance - along.radius, REAL(0.0)), -dot3(along.travel, under.normal));
}

// First comes what is near at the start, by depth; then what is touched, by when; then what is passed. An edge yields
// to the face beside it where rounding could put either first.
FORMULA facet facet_at(route along, real share, footing under, real first_gap) {
    const real length = length3(along.travel);
    const real reached = share_at_plane(along, share, under);
    const real least_gap =
        under.distance - along.radius + least(dot3(along.travel, under.normal), REAL(0.0)) * (REAL(1.0) - share);
    const real rank = first_gap < along.margin ? first_gap - along.margin
                                               : (reached <= REAL(1.0) ? reached * length : length + first_gap);
    const facet made = {add_scaled3(under.point, along.travel, share), under.normal,
                        least_gap < along.margin ? rank + (under.on_edge ? REAL(1e-5) * along.radius : REAL(0.0))
                                                 : NEVER};
    return made;
}

// A triangle lies wholly behind each of its tangent planes. So the sphere can go from one to the next until it touches
// or no longer reaches one: Newton's method on a convex distance.
FORMULA facet facet_of_plate(plate on, route along) {
    real share = REAL(0.0), first_gap = REAL(0.0);
    for (int turn = 0;; turn++) {
        const footing under = footing_on_plate(plate_from(on, scale3(along.travel, share)));
        const real gap = under.distance - along.radius, next = share_at_plane(along, share, under);
        const mask goes_on = (gap > SNUG * along.radius) & (next <= REAL(1.0));
        if (turn == 0)
            first_gap = gap;
        if (!any_lane(goes_on) || turn == MOST_ADVANCES)
            return facet_at(along, share, under, first_gap);
        share = goes_on ? next : share;
    }
}

// Whether `other` lies behind the plane of `first`, or rises from it so gently that the two are one surface. That
// merges the sides of a crease that turns by less than 14 degrees.
FORMULA mask covers(facet first, facet other, real radius) {
    const real3 apart = subtract3(other.point, first.point);
    const real height = dot3(apart, first.normal) - REAL(0.001) * radius;
    const real3 aside = tangential3(apart, first.normal);
    return (height <= REAL(0.0)) |
           ((height < REAL(0.03) * radius) & (height * height < REAL(0.0144) * dot3(aside, aside)));
}

// A cylinder with no thickness and open ends, which run from `low` to `high` along the axis.
typedef struct {
    real3 axis, across; // unit vectors at right angles
    real radius, low, high;
} tube;

typedef struct {
    real3 radial;
    real span;   // the radial part's length
    real beyond; // the ends
} tube_place;

FORMULA tube_place place_in_tube(tube wall, real3 centre) {
    const real height = dot3(centre, wall.axis);
    const real3 radial = tangential3(centre, wall.axis);
    const tube_place made = {radial, length3(radial), height - clamped(height, wall.low, wall.high)};
    return made;
}

FORMULA footing footing_on_tube(tube wall, tube_place at) {
    const real3 outward = choose3(at.span > REAL(0.0), scale3(at.radial, ratio(REAL(1.0), at.span)), wall.across);
    const real3 away = add_scaled3(scale3(outward, at.span - wall.radius), wall.axis, at.beyond);
    footing made;
    made.on_edge = at.beyond != REAL(0.0);
    made.point = scale3(away, REAL(-1.0));
    made.distance = made.on_edge ? length3(away) : magnitude(at.span - wall.radius);
    made.normal = choose3(made.on_edge, scale3(away, ratio(REAL(1.0), made.distance)),
                          scale3(outward, at.span > wall.radius ? REAL(1.0) : REAL(-1.0)));
    return made;
}

// The share of the travel after which a centre that is within `limit` of the axis goes past it.
FORMULA real share_to_leave(tube wall, tube_place at, real3 travel, real limit) {
    const real3 across = tangential3(travel, wall.axis);
    const real outward = dot3(at.radial, across), speed_squared = dot3(across, across);
    const real room = greatest((limit - at.span) * (limit + at.span), REAL(0.0));
    const real root = sqrt(outward * outward + speed_squared * room);
    return speed_squared > REAL(0.0)
               ? (outward > REAL(0.0) ? ratio(room, root + outward) : ratio(root - outward, speed_squared))
               : NEVER;
}

// From outside, a tube is convex, like a triangle. Inside, the sphere goes straight to where it meets the side, and in
// short advances where a rim is the nearest part.
FORMULA facet facet_of_tube(tube wall, real3 centre, route along) {
    const real stride = ratio(along.radius, length3(along.travel));
    real share = REAL(0.0), first_gap = REAL(0.0);
    for (int turn = 0;; turn++) {
        const tube_place at = place_in_tube(wall, add_scaled3(centre, along.travel, share));
        const footing under = footing_on_tube(wall, at);
        const real gap = under.distance - along.radius, at_plane = share_at_plane(along, share, under);
        const real clear = at.span < wall.radius - along.radius
                               ? share_to_leave(wall, at, along.travel, wall.radius - along.radius)
                               : REAL(0.0);
        const real near_rim = least(at_plane, share + greatest(gap / along.radius, REAL(0.25)) * stride);
        const real next =
            at.span > wall.radius ? at_plane : greatest(share + clear, under.on_edge ? near_rim : REAL(0.0));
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
    }
}

// A sphere that starts against the inside meets it again: across the tube or, if it slides, where the side has risen
// from the first facet by more than that covers.
FORMULA facet second_facet_of_tube(tube wall, real3 centre, route along, facet first) {
    const tube_place start = place_in_tube(wall, centre);
    facet second = {zero3(), zero3(), NEVER};
    for (int depth = 0; depth < 2; depth++) {
        const real limit = greatest(wall.radius - along.radius, start.span) + REAL(0.04) * (scalar)depth * along.radius;
        const real share = share_to_leave(wall, start, along.travel, limit);
        const mask meets = (first.rank < NEVER) & (second.rank == NEVER) & (limit < wall.radius) & (share <= REAL(1.0));
        if (!any_lane(meets))
            break;
        const tube_place at = place_in_tube(wall, add_scaled3(centre, along.travel, least(share, REAL(1.0))));
        const footing under = footing_on_tube(wall, at);
        const facet met = {add_scaled3(under.point, along.travel, least(share, REAL(1.0))), under.normal, share};
        const mask counts = meets & !under.on_edge & !covers(first, met, along.radius);
        second.point = choose3(counts, met.point, second.point);
        second.normal = choose3(counts, met.normal, second.normal);
        second.rank = counts ? met.rank : second.rank;
    }
    return second;
}

// All that is behind a plane is solid, and there the distance is negative. `centre` is measured from a point of it.
FORMULA footing footing_on_plane(real3 normal, real3 centre) {
    const real height = dot3(centre, normal);
    const footing under = {scale3(normal, -height), normal, height, 0};
    return under;
}

FORMULA facet facet_of_plane(real3 normal, real3 centre, route along) {
    const footing under = footing_on_plane(normal, centre);
    return facet_at(along, REAL(0.0), under, under.distance - along.radius);
}

#endif
