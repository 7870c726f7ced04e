// The facets of one shape that a block of spheres meets, as wall_touches has them on the host.
#ifndef PRILL_WALLS_SHAPE_TOUCHES_H
#define PRILL_WALLS_SHAPE_TOUCHES_H

#include "walls/shapes.h"

typedef struct {
    twofold3 centre; // at the time `going.from`
    trip going;
    word near; // as in the plane NEAR_SHAPES
} travellers;

// Each lane has its own. A slot whose rank is NEVER is empty.
typedef struct {
    placed_facet slots[MOST_FACETS];
    int count;
} facet_list;

FORMULA int facets_of_mesh(const world *w, global const wall_shape *shape, mask wanted, twofold3 centre, route along,
                           facet found[MOST_FACETS]) {
    int most = 0;
    centre = on_grid(shape, centre);
    FOR_LANES (lane, lane_bits(wanted)) {
        const route own = {in_lane3(along.travel, lane), in_lane(along.radius, lane), in_lane(along.margin, lane)};
        const twofold3 own_centre = {in_lane3(centre.value, lane), in_lane3(centre.remainder, lane)};
        facet_choice choice;
        choose_mesh_facets(w, shape, own_centre, own, &choice);
        for (; most < choice.count; most++)
            found[most] = no_facet();
        for (int k = 0; k < choice.count; k++)
            found[k] = choose_facet(LANE_NUMBERS == lane, choice.found[k], found[k]);
    }
    return most;
}

// In the shape's own frame. Returns the most of any lane.
FORMULA int facets_of_shape(const world *w, global const wall_shape *shape, mask wanted, twofold3 centre, route along,
                            facet found[MOST_FACETS], real *curvature) {
    *curvature = REAL(0.0);
    if (shape->kind == MESH_SHAPE)
        return facets_of_mesh(w, shape, wanted, centre, along, found);
    if (shape->kind == PLANE_SHAPE) {
        found[0] = facet_of_plane(Z_AXIS, centre.value.z, along);
        return 1;
    }
    const tube seen = tube_seen_from(shape, centre);
    *curvature = curvature_in_tube(seen, along.radius);
    found[0] = facet_of_tube(seen, along);
    if (w->set.is_soft)
        return 1;
    found[1] = second_facet_of_tube(seen, along, found[0]);
    return TUBE_FACETS;
}

// Of all its images, as if there were no other wall.
FORMULA void list_facets(const world *w, uint number, mask wanted, travellers who, facet_list *list) {
    const shape_view whole = view_of_shape(w, number, who.centre);
    const bool has_images = whole.shape->has_images;
    list->count = 0;
    image_walk walk =
        has_images ? images_on_trip(tiling_of(w, whole), whole.frame, whole.offset.value, who.going) : no_other_image();
    for (mask asks; any_lane(asks = wanted & walk.is_open); walk = next_image(walk)) {
        shape_view view = view_of_image(w, whole, turns_of(walk));
        const real3 offset = view.offset.value, velocity = velocity_of_frame(view.frame, offset);
        if (!w->set.is_soft)
            accumulate3(&view.offset.value, &view.offset.remainder, scale3(velocity, -who.going.from));
        route along = route_past(who.going, velocity);
        along.travel = choose3(asks, into_wall(view.frame, along.travel), zero3());
        facet found[MOST_FACETS];
        real curvature;
        const int met = facets_of_shape(w, view.shape, asks, centres_in_shape(view), along, found, &curvature);
        for (int k = 0; k < met; k++) {
            placed_facet placed = facet_in_world(view.frame, offset, found[k], curvature, w->set.depth_axis);
            mask counts = asks;
            if (has_images)
                counts &= !is_cut_off(tiling_of(w, whole), turns_of(walk), add3(view.offset.value, placed.on.point),
                                      along.radius);
            placed.on.rank = counts ? placed.on.rank : NEVER;
            list->count = with_facet(list->slots, list->count, view.shape->most_facets, placed, along.radius);
        }
    }
}

FORMULA void yield_to(const world *w, uint number, facet_list *own, rival other, trip going) {
    for (int k = 0; k < own->count; k++)
        own->slots[k] = yielded_to_wall(own->slots[k], frame_of(pose_at(w, number)), (word)(shape_at(w, number)->index),
                                        other, going);
}

FORMULA void yield_to_plain_walls(const world *w, uint number, facet_list *own, travellers who) {
    for (uint index = 0; index < w->set.wall_count; index++) {
        if (shape_number(w, index))
            continue;
        const plane wall = plane_at(w, index);
        const real height = height_above(who.centre.value, who.centre.remainder, wall);
        const rival other = {facet_of_plane(wall.normal, height, who.going.along), zero3(), (word)(index), 0};
        if (any_lane(other.on.rank < NEVER))
            yield_to(w, number, own, other, who.going);
    }
}

// The shape's facets, less those that other walls hide. The first turn lists its own and the later ones its rivals',
// in one loop so that the search is compiled once.
FORMULA void list_bare_facets(const world *w, uint number, mask wanted, travellers who, facet_list lists[2]) {
    mask has_any = 0, has_edge = 0;
    for (uint turn = 0; turn < w->set.shape_count; turn++) {
        const uint listed = turn == 0 ? number : turn - (turn <= number);
        const mask is_alike = (word)(shape_at(w, listed)->family) == shape_at(w, number)->family;
        const mask asks =
            turn == 0 ? wanted : ((who.near >> listed % 32 & 1u) != 0u) & (has_edge | (has_any & is_alike));
        if (turn > 0 && (!any_lane(asks) || !pose_at(w, listed)->is_there))
            continue;
        list_facets(w, listed, asks, who, &lists[turn > 0]);
        if (!lists[0].count)
            return;
        for (int k = 0; k < lists[turn > 0].count; k++) {
            const placed_facet met = lists[turn > 0].slots[k];
            if (turn == 0) {
                has_any |= met.on.rank < NEVER;
                has_edge |= (met.on.rank < NEVER) & met.on.on_edge;
                continue;
            }
            const rival other = {met.on, velocity_of_frame(frame_of(pose_at(w, listed)), met.offset),
                                 (word)(shape_at(w, listed)->index), is_alike};
            yield_to(w, number, &lists[0], other, who.going);
        }
    }
    if (any_lane(has_edge))
        yield_to_plain_walls(w, number, &lists[0], who);
}

typedef struct {
    facet_list lists[2];    // the first has the facets, and the second is room to work in
    word keys[MOST_FACETS]; // NONE for an empty slot
} shape_touches;

// In order of key, and no two with the same. Returns the most of any lane.
FORMULA uint touches_of(const world *w, uint number, mask wanted, travellers who, shape_touches *touches) {
    if (!pose_at(w, number)->is_there || !any_lane(wanted))
        return 0;
    list_bare_facets(w, number, wanted, who, touches->lists);
    placed_facet *slots = touches->lists[0].slots;
    word *keys = touches->keys;
    const uint count = touches->lists[0].count;
    if (!w->set.is_soft)
        join_gentle_faces(slots, count, frame_of(pose_at(w, number)), who.going);
    const word first_key = first_key_of_wall((word)(shape_at(w, number)->index));
    for (uint k = 0; k < count; k++) {
        const mask exists = slots[k].on.rank < NEVER;
        slots[k].on.normal = choose3(exists, slots[k].on.normal, zero3());
        keys[k] = exists ? first_key + normal_code(slots[k].on.normal) : (word)(NONE);
    }
    FOR_EXCHANGES (low, high, count) {
        const placed_facet one = slots[low], other = slots[high];
        const word key = keys[low], other_key = keys[high];
        const mask swap = (other_key < key) | ((other_key == key) & (other.height < one.height));
        slots[low] = choose_placed(swap, other, one);
        slots[high] = choose_placed(swap, one, other);
        keys[low] = min(key, other_key);
        keys[high] = max(key, other_key);
    }
    for (uint k = 1; k < count; k++)
        keys[k] = keys[k] == NONE ? keys[k] : max(keys[k], keys[k - 1] + 1u);
    return count;
}

#endif
