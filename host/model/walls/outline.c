#include "model/walls/outline.h"

#include "base/error.h"
#include "geometry/box.h"

#define WALL_MARGIN 0.3 // how far an endless wall is drawn past the stage, in the stage's radii

placement moment_placement(const wall_moment *moment, const wall *own) {
    if (moment->recorded)
        return moment->recorded[own - moment->world->walls.items];
    placement at = wall_placed_at(own, moment->time);
    at.origin = add3(at.origin, moment->world->origin);
    return at;
}

// A wall that is yet to come has its place kept for it.
static placement expected_placement(wall_moment moment, const wall *own) {
    if (moment.recorded && !moment_placement(&moment, own).is_there)
        moment.recorded = NULL;
    moment.time = greatest(moment.time, wall_start(own));
    return moment_placement(&moment, own);
}

static real3 placed_point(const placement *at, real3 point) {
    return add3(at->origin, out_of_wall(at->frame, point));
}

box3 within_domain(const model *world, box3 box) {
    for (int axis = 0; axis < 3; axis++) {
        if (world->domain.boundary[axis][0])
            *component(&box.low, axis) = along(add3(world->domain.min, world->origin), axis);
        if (world->domain.boundary[axis][1])
            *component(&box.high, axis) = along(add3(world->domain.max, world->origin), axis);
    }
    return box;
}

static real3 nearest_on_plane(const wall *plane, const placement *at, real3 point) {
    const real3 normal = out_of_wall(at->frame, plane->normal);
    return add_scaled3(point, normal, dot3(subtract3(at->origin, point), normal));
}

static box3 with_wall(const wall_moment *moment, const wall *own, box3 spheres, box3 stage) {
    const placement at = expected_placement(*moment, own);
    if (own->shape == PRILL_SHAPE_PLANE)
        return including(stage, nearest_on_plane(own, &at, box_middle(spheres)));
    for (int corner = 0; own->shape == PRILL_SHAPE_CYLINDER && corner < 2 * TUBE_SIDES; corner++)
        stage = including(stage, tube_corner(own, &at, spheres, corner / 2, corner % 2));
    for (size_t i = 0; i < 3 * own->surface.triangles.count; i++)
        stage = including(stage, placed_point(&at, own->surface.triangles.items[i / 3].corners[i % 3]));
    return stage;
}

box3 with_shapes(const wall_moment *moment, box3 spheres) {
    box3 all = spheres;
    for (const wall *own = moment->world->walls.items; own < moment->world->walls.items + moment->world->walls.count;
         own++)
        all = own->shape == PRILL_SHAPE_PLANE ? all : with_wall(moment, own, spheres, all);
    return all;
}

stage_bounds model_stage(const model *world, box3 spheres, double time) {
    return moment_stage(&(wall_moment){world, .time = time}, spheres);
}

stage_bounds moment_stage(const wall_moment *moment, box3 spheres) {
    const model *world = moment->world;
    box3 stage = spheres;
    for (size_t i = 0; i < world->walls.count; i++)
        stage = with_wall(moment, &world->walls.items[i], spheres, stage);
    stage = within_domain(world, stage);
    return (stage_bounds){stage, within_domain(world, widened(stage, WALL_MARGIN * box_radius(stage)))};
}

box3 bounds_without_spheres(const model *world, double time) {
    const wall_moment moment = {world, .time = time};
    box3 bounds = widened((box3){world->origin, world->origin}, 1);
    for (size_t i = 0, shapes = 0; i < world->walls.count; i++) {
        const wall *own = &world->walls.items[i];
        const placement at = expected_placement(moment, own);
        const triangle_array *faces = &own->surface.triangles;
        if (own->shape == PRILL_SHAPE_PLANE)
            continue;
        const real3 inside = faces->count ? placed_point(&at, faces->items[0].corners[0]) : at.origin;
        const box3 near = widened((box3){inside, inside}, faces->count ? 0 : wall_tube(own).radius);
        bounds = with_wall(&moment, own, near, shapes++ ? bounds : near);
    }
    return bounds;
}

void polygon_clip(polygon *shape, real3 point, real3 normal, double tolerance) {
    polygon kept;
    kept.count = 0;
    for (size_t i = 0; i < shape->count && kept.count + 2 <= MAX_CORNERS; i++) {
        const real3 from = shape->corners[i], to = shape->corners[(i + 1) % shape->count];
        const double start = dot3(subtract3(from, point), normal) + tolerance;
        const double end = dot3(subtract3(to, point), normal) + tolerance;
        if (start >= 0)
            kept.corners[kept.count++] = from;
        if ((start >= 0) != (end >= 0))
            kept.corners[kept.count++] = add_scaled3(from, subtract3(to, from), start / (start - end));
    }
    for (shape->count = 0; shape->count < kept.count; shape->count++)
        shape->corners[shape->count] = kept.corners[shape->count];
}

void plane_outline(const wall_moment *moment, const wall *plane, box3 bounds, polygon *shape) {
    const model *world = moment->world;
    const placement at = moment_placement(moment, plane);
    const double size = 2 * box_radius(bounds), tolerance = 1e-7 * size;
    const real3 middle = nearest_on_plane(plane, &at, box_middle(bounds));
    const real3 first = out_of_wall(at.frame, wall_tube(plane).across);
    const real3 second = cross3(out_of_wall(at.frame, plane->normal), first);
    for (shape->count = 0; shape->count < 4 && at.is_there; shape->count++)
        shape->corners[shape->count] =
            add_scaled3(middle, shape->count % 2 ? second : first, shape->count < 2 ? size : -size);
    for (int axis = 0; axis < 3; axis++) {
        const real3 inwards = axis_vector(axis);
        polygon_clip(shape, bounds.low, inwards, tolerance);
        polygon_clip(shape, bounds.high, scale3(inwards, -1), tolerance);
    }
    for (size_t i = 0; i < world->walls.count; i++) {
        const wall *other = &world->walls.items[i];
        const placement cutter = moment_placement(moment, other);
        if (other->shape == PRILL_SHAPE_PLANE && cutter.is_there)
            polygon_clip(shape, cutter.origin, out_of_wall(cutter.frame, other->normal), tolerance);
    }
}

real3 tube_corner(const wall *cylinder, const placement *at, box3 bounds, int side, int end) {
    const tube shape = wall_tube(cylinder);
    double height = end ? shape.high : shape.low;
    if (isinf(height)) {
        const real3 axis = out_of_wall(at->frame, shape.axis);
        const int corner = (axis.x > 0) | (axis.y > 0) << 1 | (axis.z > 0) << 2;
        height = dot3(subtract3(box_corner(bounds, end ? corner : ~corner), at->origin), axis);
    }
    const real3 outward = turned3(shape.across, scale3(shape.axis, 2 * M_PI * (side % TUBE_SIDES) / TUBE_SIDES));
    return placed_point(at, add_scaled3(scale3(outward, shape.radius), shape.axis, height));
}

prill_status polygon_triangles(const polygon *shape, triangle_array *triangles, prill_error *error) {
    const real3 *corners = shape->corners;
    for (size_t i = 2; i < shape->count; i++)
        TRY(ARRAY_PUSH(*triangles, ((prill_triangle){{corners[0], corners[i - 1], corners[i]}}), error));
    return PRILL_OK;
}

// recorded_placement counts on this order of the triangles and of their corners.
prill_status shape_triangles(const wall *own, const placement *at, box3 bounds, triangle_array *triangles,
                             prill_error *error) {
    for (int half = 0; at->is_there && own->shape == PRILL_SHAPE_CYLINDER && half < 2 * TUBE_SIDES; half++) {
        const int side = half / 2, end = half % 2;
        const prill_triangle strip = {{tube_corner(own, at, bounds, side + end, end),
                                       tube_corner(own, at, bounds, side + !end, end),
                                       tube_corner(own, at, bounds, side + end, !end)}};
        TRY(ARRAY_PUSH(*triangles, strip, error));
    }
    for (size_t i = 0; at->is_there && i < own->surface.triangles.count; i++) {
        prill_triangle placed = own->surface.triangles.items[i];
        for (int k = 0; k < 3; k++)
            placed.corners[k] = placed_point(at, placed.corners[k]);
        TRY(ARRAY_PUSH(*triangles, placed, error));
    }
    return PRILL_OK;
}

prill_status wall_triangles(const model *world, const wall *own, double time, box3 bounds, triangle_array *triangles,
                            prill_error *error) {
    const wall_moment moment = {world, .time = time};
    const placement at = moment_placement(&moment, own);
    if (own->shape != PRILL_SHAPE_PLANE)
        return shape_triangles(own, &at, bounds, triangles, error);
    polygon shape;
    plane_outline(&moment, own, bounds, &shape);
    return polygon_triangles(&shape, triangles, error);
}
