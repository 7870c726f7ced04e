#include "model/walls/touches.h"

#include "geometry/box.h"

static bool is_along(real3 vector, real3 direction) {
    return length3(cross3(vector, direction)) <= 1e-9 * length3(vector);
}

// Bounds that hold the wall however far it turns, so that its window does not change with time. They are measured from
// its origin.
static box3 swept_bounds(const wall *own, const placement *at) {
    box3 bounds;
    wall_bounds(own, &bounds);
    const real3 arm = subtract3(own->point, own->pivot);
    const bool is_tube = own->shape == PRILL_SHAPE_CYLINDER, is_endless = is_tube && isinf(own->length);
    if (own->body.free & PRILL_FREE_TO_TURN) {
        const double reach = is_endless ? INFINITY : wall_extent(own);
        const real3 pivot = scale3(at->frame.lever, -1);
        return widened((box3){pivot, pivot}, reach);
    }
    if (length3(own->spin) == 0 || (is_tube && is_along(own->spin, own->normal) && is_along(arm, own->normal))) {
        for (int axis = 0; axis < 3; axis++)
            if (is_endless && along(own->normal, axis) != 0)
                *component(&bounds.high, axis) = INFINITY;
        return bounds;
    }
    const real3 pole = unit3(own->spin);
    double low = INFINITY, high = -INFINITY, radius = 0;
    for (int corner = 0; corner < 8; corner++) {
        const real3 point = add3(arm, box_corner(bounds, corner));
        low = least(low, dot3(point, pole));
        high = greatest(high, dot3(point, pole));
        radius = greatest(radius, length3(tangential3(point, pole)));
    }
    const real3 rim = disc_reach(pole, radius);
    bounds = including((box3){scale3(pole, low), scale3(pole, low)}, scale3(pole, high));
    bounds = (box3){subtract3(subtract3(bounds.low, rim), at->frame.lever),
                    subtract3(add3(bounds.high, rim), at->frame.lever)};
    for (int axis = 0; axis < 3; axis++)
        if (is_endless && (along(own->normal, axis) != 0 || !is_along(own->normal, pole)))
            *component(&bounds.high, axis) = INFINITY;
    return bounds;
}

// An endless drum along the one periodic axis is its own image.
bool wall_has_images(const model *world, const wall *own) {
    const real3 period = model_period(world);
    if (own->shape == PRILL_SHAPE_PLANE || length3(period) == 0)
        return false;
    const bool has_one_axis = (period.x > 0) + (period.y > 0) + (period.z > 0) == 1;
    return !(own->shape == PRILL_SHAPE_CYLINDER && isinf(own->length) && has_one_axis &&
             is_along(own->normal, unit3(period)) && is_along(own->spin, own->normal) &&
             !(own->body.free & PRILL_FREE_TO_TURN));
}

// A mesh that was drawn one period long may be a little longer, once its corners have been rounded to floats.
placement wall_repeated(const model *world, const wall *own, placement at) {
    if (!wall_has_images(world, own))
        return at;
    at.period = model_period(world);
    at.tiles.cut_size = make3(NEVER, NEVER, NEVER);
    const box3 bounds = swept_bounds(own, &at);
    const real3 domain_middle = subtract3(box_middle((box3){world->domain.min, world->domain.max}), at.origin);
    for (int axis = 0; axis < 3; axis++) {
        const double period = along(at.period, axis), size = along(bounds.high, axis) - along(bounds.low, axis);
        if (period == 0)
            continue;
        const bool fits = size <= (1 + 1e-5) * period;
        *component(&at.tiles.inverse_period, axis) = 1 / period;
        *component(&at.tiles.middle, axis) = along(fits ? box_middle(bounds) : domain_middle, axis);
        *component(&at.tiles.half_size, axis) = (fits ? size : period) / 2;
        *component(&at.tiles.cut_size, axis) = fits ? NEVER : period / 2;
    }
    return at;
}

int wall_most_facets(const model *world, const wall *own) {
    const bool is_soft = world->solver == PRILL_SOLVER_FORCE;
    if (own->shape == PRILL_SHAPE_MESH || wall_has_images(world, own))
        return is_soft ? MOST_NEAR_FACETS : MOST_FACETS;
    return is_soft || own->shape == PRILL_SHAPE_PLANE ? 1 : TUBE_FACETS;
}

// In the wall's own frame.
static int facets_of_shape(const wall *own, real3 centre, route along, uint32_t dimensions, facet found[MOST_FACETS],
                           double *curvature) {
    *curvature = 0;
    if (own->shape == PRILL_SHAPE_MESH)
        return mesh_facets(&own->surface, centre, along, dimensions, found);
    if (own->shape == PRILL_SHAPE_PLANE) {
        found[0] = facet_of_plane(own->normal, dot3(centre, own->normal), along);
        return 1;
    }
    const tube seen = tube_from(wall_tube(own), centre);
    *curvature = curvature_in_tube(seen, along.radius);
    found[0] = facet_of_tube(seen, along);
    found[1] = second_facet_of_tube(seen, along, found[0]);
    return TUBE_FACETS;
}

// Of all its images, as if there were no other wall. Some may be gaps.
static int facets_of_wall(const model *world, const wall *own, const placement *at, real3 centre, trip going,
                          placed_facet kept[MOST_FACETS]) {
    const real3 first_offset = subtract3(centre, at->origin);
    int count = 0;
    for (image_walk walk = images_on_trip(at->tiles, at->frame, first_offset, going); at->is_there && walk.is_open;
         walk = next_image(walk)) {
        const real3 offset = subtract3(first_offset, product3(turns_of(walk), at->period));
        const real3 velocity = velocity_of_frame(at->frame, offset),
                    carried = add_scaled3(offset, velocity, -going.from);
        route along = route_past(going, velocity);
        along.travel = into_wall(at->frame, along.travel);
        facet found[MOST_FACETS];
        double curvature;
        const int met =
            facets_of_shape(own, into_wall(at->frame, carried), along, world->dimensions, found, &curvature);
        for (int k = 0; k < met; k++) {
            const placed_facet placed = facet_in_world(at->frame, offset, found[k], curvature, world->dimensions - 2);
            if (!is_cut_off(at->tiles, turns_of(walk), add3(carried, placed.on.point), along.radius))
                count = with_facet(kept, count, wall_most_facets(world, own), placed, along.radius);
        }
    }
    return count;
}

static void yield_to_other_walls(const model *world, const placement *places, uint32_t index, real3 centre, trip going,
                                 placed_facet *kept, int count) {
    bool has_edge = false;
    for (int k = 0; k < count; k++)
        has_edge |= kept[k].on.on_edge;
    for (uint32_t w = 0; w < world->walls.count && count; w++) {
        const bool is_alike = walls_are_alike(&world->walls.items[index], &world->walls.items[w]);
        if (w == index || !(has_edge || is_alike))
            continue;
        placed_facet others[MOST_FACETS];
        const int other_count = facets_of_wall(world, &world->walls.items[w], &places[w], centre, going, others);
        for (int j = 0; j < other_count; j++) {
            const rival other = {others[j].on, velocity_of_frame(places[w].frame, others[j].offset), w, is_alike};
            for (int k = 0; k < count; k++)
                kept[k] = yielded_to_wall(kept[k], places[index].frame, index, other, going);
        }
    }
}

// Two facets that face the same way are given keys that differ.
static void order_by_key(wall_touch *touches, size_t count) {
    for (size_t k = 1; k < count; k++) {
        const wall_touch moved = touches[k];
        size_t place = k;
        for (; place && (touches[place - 1].key > moved.key ||
                         (touches[place - 1].key == moved.key && touches[place - 1].height > moved.height));
             place--)
            touches[place] = touches[place - 1];
        touches[place] = moved;
    }
    for (size_t k = 1; k < count; k++)
        touches[k].key = touches[k].key > touches[k - 1].key ? touches[k].key : touches[k - 1].key + 1;
}

static wall_touch touch_on(const model *world, const placement *at, uint32_t index, placed_facet met, trip going) {
    const wall *own = &world->walls.items[index];
    const bool is_soft = world->solver == PRILL_SOLVER_FORCE;
    const moving_plane felt = with_surface_motion(
        !is_soft && wall_bends(own) ? glided_plane(met, at->frame, out_of_wall(at->frame, own->normal), going)
                                    : plane_of_facet(met, at->frame),
        met, at->frame, going);
    return (wall_touch){.key = first_key_of_wall(index) + normal_code(met.on.normal),
                        .material = own->material,
                        .normal = felt.normal,
                        .height = is_soft ? pressed_height(met, going.along.radius) : felt.height,
                        .velocity = felt.velocity,
                        .spin = spin_of_surface(at->frame),
                        .patch = met.on.patch,
                        .acceleration = felt.acceleration,
                        .arm = felt.arm,
                        .is_crossed = is_soft && own->shape != PRILL_SHAPE_PLANE &&
                                      has_crossed(met, at->frame, going.velocity, world->dt)};
}

size_t wall_touches(const model *world, const placement *places, uint32_t index, real3 centre, trip going,
                    wall_touch found[MOST_FACETS]) {
    const wall *own = &world->walls.items[index];
    const placement *at = &places[index];
    if (wall_is_plain(own)) {
        const real3 offset = subtract3(centre, at->origin);
        found[0] = (wall_touch){.key = FIRST_WALL_KEY + index,
                                .material = own->material,
                                .normal = own->normal,
                                .height = dot3(offset, own->normal),
                                .arm = add3(offset, at->frame.lever)};
        return 1;
    }
    placed_facet kept[MOST_FACETS];
    const int met = facets_of_wall(world, own, at, centre, going, kept);
    yield_to_other_walls(world, places, index, centre, going, kept, met);
    if (world->solver == PRILL_SOLVER_IMPULSE)
        join_gentle_faces(kept, met, at->frame, going);
    size_t count = 0;
    for (int k = 0; k < met; k++)
        if (kept[k].on.rank < NEVER)
            found[count++] = touch_on(world, at, index, kept[k], going);
    order_by_key(found, count);
    return count;
}

wall_touch loaded_touch(const model *world, const placement *places, const prill_sphere *own, wall_touch rough) {
    wall_touch touches[MOST_FACETS], best = rough;
    const size_t count = wall_touches(world, places, wall_of_key(rough.key), own->position,
                                      reaching_trip(own->radius, own->radius, own->velocity), touches);
    double nearest = FAR_KEY;
    for (const wall_touch *touch = touches; touch < touches + count; touch++) {
        const double distance = touch->key == rough.key ? 0 : distance_of_keys(touch->key, rough.key);
        best = distance < nearest ? *touch : best;
        nearest = least(nearest, distance);
    }
    return best;
}
