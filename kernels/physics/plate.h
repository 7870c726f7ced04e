// One triangle of a mesh, as a sphere at the origin sees it.
#ifndef PRILL_PHYSICS_PLATE_H
#define PRILL_PHYSICS_PLATE_H

#include "physics/facet.h"

// The moment, start x way, places the side's line. It is small where the line is near, however far off the corners are.
typedef struct {
    real3 start, way, moment;
} plate_side;

// The depth and the moments are kept beside the corners because floats cannot find them from the corners: a triangle
// may be a million radii wide, and an overlap a hundred-thousandth of one.
typedef struct {
    plate_side a, b, c;
    real3 normal; // of unit length, along a.way x b.way
    real depth;   // of its plane, along the normal
} plate;

FORMULA plate_side side_from(plate_side whole, real3 origin) {
    const plate_side moved = {subtract3(whole.start, origin), whole.way, add3(whole.moment, cross3(whole.way, origin))};
    return moved;
}

FORMULA plate plate_from(plate whole, real3 origin) {
    const plate moved = {side_from(whole.a, origin), side_from(whole.b, origin), side_from(whole.c, origin),
                         whole.normal, whole.depth - dot3(origin, whole.normal)};
    return moved;
}

FORMULA real3 nearest_on_side(plate_side side, real3 end) {
    const real3 abreast = cross3(scale3(side.way, ratio(REAL(1.0), dot3(side.way, side.way))), side.moment);
    return choose3(dot3(side.start, side.way) >= REAL(0.0), side.start,
                   choose3(dot3(end, side.way) <= REAL(0.0), end, abreast));
}

FORMULA real3 nearer(real3 one, real3 other) {
    return choose3(dot3(other, other) < dot3(one, one), other, one);
}

FORMULA mask is_past_a_side(plate on) {
    const real a = dot3(on.a.moment, on.normal), b = dot3(on.b.moment, on.normal), c = dot3(on.c.moment, on.normal);
    return least(least(a, b), c) < REAL(0.0);
}

FORMULA real3 normal_to_origin(plate on) {
    return scale3(on.normal, on.depth > REAL(0.0) ? REAL(-1.0) : REAL(1.0));
}

FORMULA footing footing_on_plate(plate on) {
    const real3 rim = nearer(nearer(nearest_on_side(on.a, on.b.start), nearest_on_side(on.b, on.c.start)),
                             nearest_on_side(on.c, on.a.start));
    const real rim_distance = length3(rim);
    footing made;
    made.on_edge = is_past_a_side(on) & (rim_distance > REAL(0.0));
    made.point = choose3(made.on_edge, rim, scale3(on.normal, on.depth));
    made.distance = made.on_edge ? rim_distance : magnitude(on.depth);
    made.normal = choose3(made.on_edge, scale3(rim, ratio(REAL(-1.0), rim_distance)), normal_to_origin(on));
    return made;
}

// In two dimensions a mesh is the lines in which it cuts the plane z = 0. The other triangles round the tip of a cone
// would crowd out those.
FORMULA mask cuts_plane(plate on, real radius) {
    const real a = on.a.start.z, b = on.b.start.z, c = on.c.start.z, flush = FLUSH * radius;
    const real lowest = least(least(a, b), c), highest = greatest(greatest(a, b), c);
    const real middle = clamped(c, least(a, b), greatest(a, b));
    return ((lowest < -flush) & (highest > flush)) | (magnitude(middle) <= flush);
}

// A triangle lies wholly behind each of its tangent planes. So the sphere can go from one to the next until it touches
// or no longer reaches one: Newton's method on a convex distance.
FORMULA facet facet_of_plate(plate on, route along) {
    real share = REAL(0.0), first_gap = REAL(0.0);
    plate seen = on;
    for (int turn = 0;; turn++) {
        const footing under = footing_on_plate(seen);
        const real gap = under.distance - along.radius, next = share_at_plane(along, share, under);
        const mask goes_on = (gap > SNUG * along.radius) & (next <= REAL(1.0));
        if (turn == 0)
            first_gap = gap;
        if (!any_lane(goes_on) || turn == MOST_ADVANCES)
            return facet_at(along, share, under, first_gap);
        share = goes_on ? next : share;
        seen = plate_from(on, scale3(along.travel, share));
    }
}

// A sphere that rolls towards a shallow crease first touches the next triangle at their common edge, which is covered.
// So the face that the route ends on is offered too. Without it the sphere would run into that face, and be lifted out
// for nothing. `first` is what facet_of_plate gave.
FORMULA facet facet_at_end(plate on, route along, facet first) {
    const plate end = plate_from(on, along.travel);
    const real3 normal = normal_to_origin(on);
    const real height = magnitude(on.depth), end_height = height + dot3(along.travel, normal);
    const mask exists = first.on_edge & (first.rank < NEVER) & !is_past_a_side(end) &
                        (height > along.radius - along.margin) & (end_height < along.radius + along.margin);
    const facet made = {add_scaled3(along.travel, normal, -end_height), normal,
                        exists ? greatest(length3(along.travel), first.rank) + FLUSH * along.radius : NEVER, 0,
                        WITH_PATCH(first.patch)};
    return made;
}

#endif
