// How a block of spheres sees a shape, and which spheres are near one.
#ifndef PRILL_WALLS_SHAPES_H
#define PRILL_WALLS_SHAPES_H

#include "core/history.h"
#include "physics/touch.h"
#include "physics/tube.h"
#include "walls/mesh_search.h"
#include "walls/near_walls.h"
#include "walls/poses.h"

// A block of spheres, and one shape as it is in this step.
typedef struct {
    global const wall_shape *shape;
    global const wall_pose *posed;
    pose frame;
    twofold3 offset; // of the centres, from the frame's origin
} shape_view;

FORMULA shape_view view_of_shape(const world *w, uint number, twofold3 centre) {
    global const wall_pose *posed = pose_at(w, number);
    const twofold3 origin = {SPREAD(posed->origin), SPREAD(posed->remainder)};
    const shape_view view = {shape_at(w, number), posed, frame_of(posed), twofold_difference(centre, origin)};
    return view;
}

FORMULA tiling tiling_of(const world *w, shape_view view) {
    const tiling made = {SPREAD(w->set.inverse_period), SPREAD(view.posed->window_middle),
                         SPREAD(view.posed->window_half_size), SPREAD(view.posed->window_cut_size)};
    return made;
}

FORMULA image_walk no_other_image(void) {
    const image_walk only = {zero3(), zero3(), zero3(), zero3(), (word)(0) == 0u};
    return only;
}

FORMULA shape_view view_of_image(const world *w, shape_view view, real3 turns) {
    if (!view.shape->has_images)
        return view;
    const twofold3 period = {SPREAD(w->set.period), SPREAD(w->set.period_remainder)}, whole = {turns, zero3()};
    const twofold x = TWOFOLD_PRODUCT(period, x, whole, x), y = TWOFOLD_PRODUCT(period, y, whole, y),
                  z = TWOFOLD_PRODUCT(period, z, whole, z);
    const twofold3 shift = {make3(x.value, y.value, z.value), make3(x.remainder, y.remainder, z.remainder)};
    view.offset = twofold_difference(view.offset, shift);
    return view;
}

// The centres in the shape's frame.
FORMULA twofold3 centres_in_shape(shape_view view) {
    if (!view.posed->is_turned)
        return view.offset;
    const twofold3 x_axis = {view.frame.x, SPREAD(view.posed->x_remainder)};
    const twofold3 y_axis = {view.frame.y, SPREAD(view.posed->y_remainder)};
    const twofold3 z_axis = {view.frame.z, SPREAD(view.posed->z_remainder)};
    const twofold x = twofold_dot(view.offset, x_axis), y = twofold_dot(view.offset, y_axis),
                  z = twofold_dot(view.offset, z_axis);
    const twofold3 centre = {make3(x.value, y.value, z.value), make3(x.remainder, y.remainder, z.remainder)};
    return centre;
}

#define Z_AXIS make3(REAL(0.0), REAL(0.0), REAL(1.0))

FORMULA tube tube_seen_from(global const wall_shape *shape, twofold3 centre) {
    const real3 at = centre.value, rest = centre.remainder;
    const twofold3 plus = {make3(at.x, at.y, shape->radius), make3(rest.x, rest.y, shape->radius_remainder)};
    const twofold3 minus = {make3(at.x, at.y, -shape->radius), make3(rest.x, rest.y, -shape->radius_remainder)};
    const tube made = {Z_AXIS,
                       make3(REAL(1.0), REAL(0.0), REAL(0.0)),
                       (real)(shape->radius),
                       shape->low - at.z,
                       (shape->high - at.z) + (shape->high_remainder - rest.z),
                       make3(at.x, at.y, REAL(0.0)),
                       twofold_dot(plus, minus).value};
    return made;
}

FORMULA mask is_image_within(const world *w, shape_view view, mask wanted, real reach) {
    const twofold3 centre = centres_in_shape(view);
    if (view.shape->kind == PLANE_SHAPE)
        return wanted & (centre.value.z < reach);
    if (view.shape->kind == TUBE_SHAPE)
        return wanted & (footing_on_tube(tube_seen_from(view.shape, centre)).distance < reach);
    word near = 0;
    FOR_LANES (lane, lane_bits(wanted))
        if (mesh_may_be_within(w, view.shape, in_lane3(centre.value, lane), in_lane(reach, lane)))
            near = LANE_NUMBERS == lane ? (word)(1) : near;
    return near != 0u;
}

// Whether the shape can come within `reach` of the centre before the lists are rebuilt. The window that chooses a
// shape's periodic images does not turn with the shape, so the choice need not allow for spin.
FORMULA mask may_come_near(const world *w, shape_view whole, mask wanted, real reach) {
    reach = GENEROUS * (reach + whole.posed->drift) + 0x1p-19f * length3(whole.offset.value);
    mask is_near = 0;
    image_walk walk = whole.shape->has_images ? images_along(tiling_of(w, whole), whole.offset.value, zero3(), reach)
                                              : no_other_image();
    for (mask asks; any_lane(asks = wanted & walk.is_open & !is_near); walk = next_image(walk)) {
        const shape_view view = view_of_image(w, whole, turns_of(walk));
        const real3 arm = add3(view.offset.value, view.frame.lever);
        const real speed = length3(cross3(view.frame.spin, arm)) + length3(view.frame.spin) * reach;
        const real sway = view.posed->sway * (length3(arm) + reach);
        is_near |= is_image_within(w, view, asks, reach + GENEROUS * (view.posed->span * speed + sway));
    }
    return is_near;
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
        const twofold3 centre = {anchor.xyz, zero3()};
        word near = 0;
        for (uint number = 0; number < w->set.shape_count; number++) {
            const shape_view view = view_of_shape(w, number, centre);
            if (view.posed->is_there)
                near |= one_if(wraps |
                               may_come_near(w, view, moves, anchor.w + w->set.wall_reach + rounding_at(w, anchor.xyz)))
                        << number % 32;
        }
        WORDS_AT(near_plane(w, NEAR_SHAPES), first) = near;
    }
}

#endif
