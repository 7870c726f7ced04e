// From facets to what a sphere feels: one surface across images and walls, and planes that follow a curve.
#ifndef PRILL_PHYSICS_TOUCH_H
#define PRILL_PHYSICS_TOUCH_H

#include "physics/pose.h"
#include "physics/tiling.h"

// What is left of a sphere's step. Under the force solver it stands still, and both times are zero.
typedef struct {
    route along;
    real from, until; // counted from the time of the walls' poses
    real3 velocity;
    real3 acceleration; // of gravity and rules, even if it carries a load
    real substep;       // the length of one
} trip;

FORMULA trip standing_trip(real radius, real3 velocity) {
    const trip made = {{zero3(), radius, REAL(0.0)}, REAL(0.0), REAL(0.0), velocity, zero3(), REAL(0.0)};
    return made;
}

// For a contact law that can act across a gap this wide.
FORMULA trip reaching_trip(real radius, real reach, real3 velocity) {
    trip made = standing_trip(radius, velocity);
    made.along.margin = reach;
    return made;
}

// The route as a wall with this velocity sees it.
FORMULA route route_past(trip going, real3 velocity) {
    going.along.travel = add_scaled3(going.along.travel, velocity, going.from - going.until);
    return going.along;
}

FORMULA image_walk images_on_trip(tiling tiles, pose at, real3 offset, trip going) {
    return images_along(tiles, add_scaled3(offset, at.velocity, -going.from), route_past(going, at.velocity).travel,
                        going.along.radius + going.along.margin);
}

// A facet in the world's axes.
typedef struct {
    facet on;
    real height;    // of the sphere's centre above it
    real rise;      // the least by which it stands above the plane of an earlier facet
    real curvature; // as curvature_in_tube has it
    real3 offset;   // of the centre, from the origin of the wall's image
} placed_facet;

FORMULA placed_facet choose_placed(mask condition, placed_facet one, placed_facet other) {
    const placed_facet made = {choose_facet(condition, one.on, other.on), condition ? one.height : other.height,
                               condition ? one.rise : other.rise, condition ? one.curvature : other.curvature,
                               choose3(condition, one.offset, other.offset)};
    return made;
}

// In two dimensions a facet is the line in which it cuts z = 0. `depth_axis` is 1 in three dimensions and 0 in two.
FORMULA placed_facet facet_in_world(pose at, real3 offset, facet on, real curvature, scalar depth_axis) {
    placed_facet made = {
        {out_of_wall(at, on.point), out_of_wall(at, on.normal), on.rank, on.on_edge, WITH_PATCH(on.patch)},
        -dot3(on.point, on.normal),
        NEVER,
        curvature,
        offset};
    if (depth_axis == 0) {
        made.on.normal.z = REAL(0.0);
        const real share = length3(made.on.normal);
        made.on.normal = scale3(made.on.normal, ratio(REAL(1.0), share));
        made.height = ratio(made.height, share);
        made.on.rank = share > REAL(0.01) ? on.rank : NEVER;
    }
    return made;
}

FORMULA placed_facet yielded(placed_facet later, facet first, mask applies, real radius) {
    applies &= first.rank < NEVER;
    later.on.rank = (applies & covers(first, later.on, radius)) ? NEVER : later.on.rank;
    later.rise = applies ? least(later.rise, rise_over(first, later.on)) : later.rise;
    return later;
}

// Adds a facet to those of the same wall, which may be of other images. Returns their number, gaps included. In a full
// list the one of the highest rank is lost.
FORMULA int with_facet(placed_facet *kept, int count, int most, placed_facet added, real radius) {
    for (int k = 0; k < count; k++)
        added = yielded(added, kept[k].on, kept[k].on.rank <= added.on.rank, radius);
    if (!any_lane(added.on.rank < NEVER))
        return count;
    for (int k = 0; k < count; k++)
        kept[k] = yielded(kept[k], added.on, added.on.rank < kept[k].on.rank, radius);
    for (int k = 0; k < count; k++) {
        const mask goes_before = added.on.rank < kept[k].on.rank;
        const placed_facet displaced = choose_placed(goes_before, kept[k], added);
        kept[k] = choose_placed(goes_before, added, kept[k]);
        added = displaced;
    }
    if (count == most || !any_lane(added.on.rank < NEVER))
        return count;
    kept[count] = added;
    return count + 1;
}

// A facet of another wall, which may hide one of this wall's.
typedef struct {
    facet on;
    real3 velocity;
    word index;    // its wall's
    mask is_alike; // the two walls have one material and one motion, so either may stand for both
} rival;

// Of two walls that are level with each other, the same one must serve in every step, or friction would lose its
// history whenever rounding chose the other. The steps stay below FLUSH, so a face still comes before an edge.
FORMULA real rank_among_walls(facet on, word index, real radius) {
    return on.rank + REAL(0.1) * FLUSH * radius * real_from_word(index & 7u);
}

// An edge that lies in another wall's surface is no contact, unless it rises out of it in the time that is left.
FORMULA placed_facet yielded_to_wall(placed_facet own, pose at, word index, rival other, trip going) {
    const real radius = going.along.radius;
    const real rank = rank_among_walls(own.on, index, radius),
               other_rank = rank_among_walls(other.on, other.index, radius);
    const mask precedes = (other_rank < rank) | ((other_rank == rank) & (other.index < index));
    const real sinking = dot3(subtract3(velocity_of_frame(at, own.offset), other.velocity), other.on.normal);
    const real fall = other.is_alike ? REAL(0.0) : greatest(sinking, REAL(0.0)) * going.until;
    other.on.point = add_scaled3(other.on.point, other.on.normal, -fall);
    return yielded(own, other.on, precedes & (own.on.on_edge | other.is_alike), radius);
}

// The height from which the force solver takes a facet's overlap. When the second side of a crease stops being covered
// by the first, the sphere already overlaps it. So that its force does not jump, its overlap is limited to twice its
// rise above the first.
FORMULA real pressed_height(placed_facet met, real radius) {
    return greatest(met.height, radius - REAL(2.0) * met.rise);
}

// Whether the centre was on the other side in the middle of the last step. It has come from there at this velocity.
FORMULA mask has_crossed(placed_facet met, pose at, real3 velocity, real dt) {
    const real3 relative = subtract3(velocity, velocity_of_frame(at, met.offset));
    return (met.on.rank < NEVER) & (met.height < dot3(relative, met.on.normal) * dt);
}

// Under the impulse solver, faces that differ by less than 1.5 degrees become one plane, which takes the centre from
// its true height at the start to its true height at the end. As two, the second would take over the load while already
// overlapped, sink further, and be lifted out for nothing: a finely cut bowl would make energy at every crease.
FORMULA void join_gentle_faces(placed_facet *kept, int count, pose at, trip going) {
    for (int first = 0; first + 1 < count; first++) {
        for (int k = first + 1; k < count; k++) {
            const placed_facet one = kept[first], other = kept[k];
            const real3 turn = subtract3(other.on.normal, one.on.normal);
            const real step = other.height - one.height;
            const mask are_faces =
                (one.on.rank < NEVER) & (other.on.rank < NEVER) & !(one.on.on_edge | other.on.on_edge);
            const mask is_gentle = dot3(turn, turn) < REAL(6.9e-4), is_level = magnitude(step) < going.along.margin;
            const mask joins = are_faces & is_gentle & is_level;
            if (!any_lane(joins))
                continue;
            // The other's share of the normal is that of the route over which it is the higher.
            const real end_step = step + dot3(route_past(going, velocity_of_frame(at, one.offset)).travel, turn);
            const real share = ratio(greatest(-step, REAL(0.0)) + greatest(-end_step, REAL(0.0)),
                                     magnitude(step) + magnitude(end_step));
            const real3 way = add_scaled3(one.on.normal, turn, share);
            kept[first].on.normal = choose3(joins, scale3(way, ratio(REAL(1.0), length3(way))), one.on.normal);
            kept[first].height = joins ? least(one.height, other.height) : one.height;
            kept[k].on.rank = joins ? NEVER : other.on.rank;
        }
    }
}

// A facet as the impulse solver takes it. The velocity is that of the wall's material.
typedef struct {
    real3 normal;
    real height;
    real3 velocity, acceleration;
    real3 arm; // from the pivot to the centre
} moving_plane;

FORMULA moving_plane plane_of_facet(placed_facet met, pose at) {
    const moving_plane made = {met.on.normal, met.height, velocity_of_frame(at, met.offset), at.acceleration,
                               add3(met.offset, at.lever)};
    return made;
}

// With the motion that the surface has and the shape has not. It lies along the facet, so it changes only the slip. A
// surface that spins is followed along the sphere's way: a grain that it carried straight on would spiral outwards.
FORMULA moving_plane with_surface_motion(moving_plane felt, placed_facet met, pose at, trip going) {
    if (!at.slides)
        return felt;
    const real3 swerve = cross3(at.surface_spin, subtract3(going.velocity, at.velocity));
    const real3 now = add3(at.surface_velocity, cross3(at.surface_spin, add3(met.offset, at.lever)));
    const real lead = going.from == REAL(0.0) ? REAL(0.5) * going.until : REAL(0.0);
    felt.velocity = add3(felt.velocity, tangential3(add_scaled3(now, swerve, lead), felt.normal));
    felt.acceleration = add3(felt.acceleration, choose3(lead > REAL(0.0), tangential3(swerve, felt.normal), zero3()));
    return felt;
}

FORMULA real3 spin_of_surface(pose at) {
    return at.slides ? add3(at.spin, at.surface_spin) : at.spin;
}

// The part of a vector that goes round a tube.
FORMULA real3 round_part(real3 vector, real3 normal, real3 axis) {
    return tangential3(tangential3(vector, axis), normal);
}

// A sphere that slid straight along a facet would sink into a wall that is concave or that turns, and lifting it out
// would make energy. So a sliding sphere is given the normal that it will have at the mean time of the sub-steps'
// kicks, and the plane accelerates as the surface under the sphere does. The sphere then approaches that plane at a
// slight angle. If it is so fast that this would count as an impact, the impact would lose more energy than lifting
// makes, so it keeps the unchanged facet.
FORMULA moving_plane glided_plane(placed_facet met, pose at, real3 axis, trip going) {
    const moving_plane flat = plane_of_facet(met, at);
    const real3 past_pivot = subtract3(going.velocity, at.velocity),
                past_wall = subtract3(going.velocity, flat.velocity);
    const real3 circling = round_part(past_wall, flat.normal, axis),
                aside = round_part(met.on.point, flat.normal, axis);
    const real3 swerve = cross3(at.spin, past_pivot);
    const real lift = dot3(cross3(at.spin, past_wall), flat.normal) + met.curvature * dot3(circling, circling);
    const real lead = REAL(0.5) * (going.until - going.substep);
    const real3 turn =
        add_scaled3(scale3(cross3(at.spin, flat.normal), lead), add_scaled3(aside, circling, -lead), met.curvature);
    const real3 way = add3(flat.normal, turn);

    moving_plane bent;
    bent.normal = scale3(way, ratio(REAL(1.0), length3(way)));
    bent.height = flat.height - REAL(0.5) * met.curvature * dot3(aside, aside);
    bent.velocity = add_scaled3(flat.velocity, swerve, lead);
    bent.acceleration = add_scaled3(add3(flat.acceleration, swerve), bent.normal, lift);
    bent.arm = add_scaled3(flat.arm, past_pivot, lead);

    const real approach = magnitude(dot3(subtract3(going.velocity, bent.velocity), bent.normal));
    const mask is_slight = dot3(turn, turn) < REAL(0.01),
               is_near = bent.height < going.along.radius + going.along.margin;
    const mask lasts = approach < REAL(-0.9) * impact_threshold(dot3(going.acceleration, bent.normal), going.until);
    const mask glides = (going.from == REAL(0.0)) & !met.on.on_edge & is_slight & is_near & lasts;
    const moving_plane made = {choose3(glides, bent.normal, flat.normal), glides ? bent.height : flat.height,
                               choose3(glides, bent.velocity, flat.velocity),
                               choose3(glides, bent.acceleration, flat.acceleration),
                               choose3(glides, bent.arm, flat.arm)};
    return made;
}

#endif
