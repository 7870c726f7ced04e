// What the two solvers share of their programs for shapes: which spheres are near one, and the facets that they meet.
#ifndef PRILL_SHAPES_H
#define PRILL_SHAPES_H

#include "history.h"
#include "mesh_search.h"
#include "near_walls.h"

// A block of spheres, and one shape as it is in this step.
typedef struct {
    global const wall_shape *shape;
    global const wall_pose *posed;
    pose frame;
    real3 offset, remainder; // of the centres, from the frame's origin
} shape_view;

FORMULA shape_view view_of_shape(const world *w, uint number, real3 position, real3 remainder) {
    global const wall_pose *posed = w->poses + w->control->steps_done * w->set.shape_count + number;
    shape_view view = {shape_at(w, number),
                       posed,
                       {SPREAD(posed->x), SPREAD(posed->y), SPREAD(posed->z), SPREAD(posed->lever),
                        SPREAD(posed->velocity), SPREAD(posed->spin), SPREAD(posed->acceleration)},
                       position,
                       subtract3(remainder, SPREAD(posed->remainder))};
    accumulate3(&view.offset, &view.remainder, scale3(SPREAD(posed->origin), REAL(-1.0)));
    return view;
}

FORMULA tube tube_of(global const wall_shape *shape) {
    const tube made = {SPREAD(shape->normal), SPREAD(shape->across), (real)(shape->radius), (real)(shape->low),
                       (real)(shape->high)};
    return made;
}

// Whether a point within `reach` of the centre comes to the shape while the lists last.
FORMULA mask may_come_near(const world *w, shape_view view, mask wanted, real reach) {
    const real3 arm = add3(view.offset, view.frame.lever);
    const real drift = view.posed->drift;
    reach +=
        drift + view.posed->span * (length3(cross3(view.frame.spin, arm)) + length3(view.frame.spin) * (reach + drift));
    reach = GENEROUS * reach + 0x1p-19f * length3(view.offset);
    const real3 centre = into_wall(view.frame, view.offset);
    if (view.shape->kind == PLANE_SHAPE)
        return wanted & (footing_on_plane(SPREAD(view.shape->normal), centre).distance < reach);
    const tube wall = tube_of(view.shape);
    if (view.shape->kind == TUBE_SHAPE)
        return wanted & (footing_on_tube(wall, place_in_tube(wall, centre)).distance < reach);
    word near = 0;
    FOR_LANES (lane, lane_bits(wanted))
        if (mesh_may_be_within(w, view.shape, in_lane3(centre, lane), in_lane(reach, lane)))
            near = LANE_NUMBERS == lane ? (word)(1) : near;
    return near != 0u;
}

// A sphere that wraps round a periodic axis may land next to any shape.
FORMULA mask may_wrap(const world *w, real3 anchor) {
    const box3 inside = {zero3(), SPREAD(w->set.period)};
    const box3 safe = widened(inside, -GENEROUS * w->set.skin - rounding_at(w, anchor));
#define NEAR_END(axis)                                                                                                 \
    ((inside.high.axis > REAL(0.0)) & ((anchor.axis < safe.low.axis) | (anchor.axis > safe.high.axis)))
    return NEAR_END(x) | NEAR_END(y) | NEAR_END(z);
#undef NEAR_END
}

// After a sort.
STAGE(mark_near_walls) {
    FOR_BLOCKS (first, w->set.count) {
        const real4 anchor = load_records(w->anchors, first);
        const mask moves = !has_trait(WORDS_IN(w->state + HOME(first), TRAITS), FIXED);
        const mask wraps = w->set.is_soft ? moves & may_wrap(w, anchor.xyz) : (mask)(0);
        word near = 0;
        for (uint number = 0; number < w->set.shape_count; number++) {
            const shape_view view = view_of_shape(w, number, anchor.xyz, zero3());
            if (view.posed->is_there)
                near |= one_if(wraps | may_come_near(w, view, moves, anchor.w + rounding_at(w, anchor.xyz)))
                        << number % 32;
        }
        WORDS_AT(near_plane(w, NEAR_SHAPES), first) = near;
    }
}

typedef struct {
    real3 normal;
    real height;
    word key; // NONE in a lane that has no such facet
} touch;

FORMULA touch choose_touch(mask condition, touch one, touch other) {
    const touch made = {choose3(condition, one.normal, other.normal), condition ? one.height : other.height,
                        condition ? one.key : other.key};
    return made;
}

FORMULA touch no_touch(void) {
    const touch none = {zero3(), REAL(0.0), (word)(NONE)};
    return none;
}

FORMULA touch touch_on(const world *w, shape_view view, mask wanted, facet on) {
    const stance stood = stance_on(view.frame, on, w->set.depth_axis);
    const touch made = {stood.normal, stood.height,
                        first_key_of_wall((word)(view.shape->index)) + normal_code(stood.normal)};
    return choose_touch(wanted & stood.exists, made, no_touch());
}

FORMULA uint touches_of_mesh(const world *w, shape_view view, mask wanted, real3 centre, real3 remainder, route along,
                             touch touches[MOST_FACETS]) {
    uint most = 0;
    FOR_LANES (lane, lane_bits(wanted)) {
        const route own = {in_lane3(along.travel, lane), in_lane(along.radius, lane), in_lane(along.margin, lane)};
        facet found[MOST_FACETS];
        const uint count = mesh_facets(w, view.shape, in_lane3(centre, lane), in_lane3(remainder, lane), own, found);
        if (count == MOST_FACETS)
            atomic_or(&w->control->fills_facets, 1);
        for (; most < count; most++)
            touches[most] = no_touch();
        for (uint k = 0; k < count; k++)
            touches[k] = choose_touch(LANE_NUMBERS == lane, touch_on(w, view, wanted, found[k]), touches[k]);
    }
    return most;
}

// As wall_touches has them on the host: in order of key, and no two with the same. Returns the most of any lane.
FORMULA uint touches_of(const world *w, shape_view view, mask wanted, route along, touch touches[MOST_FACETS]) {
    const real3 centre = into_wall(view.frame, view.offset), remainder = into_wall(view.frame, view.remainder);
    along.travel = choose3(wanted, into_wall(view.frame, along.travel), zero3());
    uint count = 1;
    if (view.shape->kind == MESH_SHAPE) {
        count = touches_of_mesh(w, view, wanted, centre, remainder, along, touches);
    } else if (view.shape->kind == PLANE_SHAPE) {
        touches[0] =
            touch_on(w, view, wanted, facet_of_plane(SPREAD(view.shape->normal), add3(centre, remainder), along));
    } else {
        const facet first = facet_of_tube(tube_of(view.shape), add3(centre, remainder), along);
        touches[0] = touch_on(w, view, wanted, first);
        if (!w->set.is_soft)
            touches[count++] = touch_on(
                w, view, wanted, second_facet_of_tube(tube_of(view.shape), add3(centre, remainder), along, first));
    }
    FOR_EXCHANGES (low, high, count) {
        const touch one = touches[low], other = touches[high];
        const mask swap = (other.key < one.key) | ((other.key == one.key) & (other.height < one.height));
        touches[low] = choose_touch(swap, other, one);
        touches[high] = choose_touch(swap, one, other);
    }
    for (uint k = 1; k < count; k++)
        touches[k].key = touches[k].key == NONE ? touches[k].key : max(touches[k].key, touches[k - 1].key + 1u);
    return count;
}

#endif
