#include "model/walls/outline.h"

#include "base/error.h"
#include "geometry/box.h"

#define WALL_MARGIN 0.3 // how far an endless wall is drawn past the stage, in the stage's radii

static placement placed_for_user(const model *world, const wall *own, double time) {
    placement at = wall_placed_at(own, time);
    at.origin = add3(at.origin, world->origin);
    return at;
}

static real3 placed_point(const placement *at, real3 point) {
    return add3(at->origin, out_of_wall(at->frame, point));
}

// Puts the domain's faces, where it has them, in place of the box's.
static box3 within_domain(const model *world, box3 box) {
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

static box3 with_wall(const model *world, const wall *own, double time, box3 spheres, box3 stage) {
    const placement at = placed_for_user(world, own, greatest(time, wall_start(own)));
    if (own->shape == PRILL_SHAPE_PLANE)
        return including(stage, nearest_on_plane(own, &at, box_middle(spheres)));
    for (int corner = 0; own->shape == PRILL_SHAPE_CYLINDER && corner < 2 * TUBE_SIDES; corner++)
        stage = including(stage, placed_point(&at, tube_corner(world, own, time, spheres, corner / 2, corner % 2)));
    for (size_t i = 0; i < 3 * own->surface.triangles.count; i++)
        stage = including(stage, placed_point(&at, own->surface.triangles.items[i / 3].corners[i % 3]));
    return stage;
}

stage_bounds model_stage(const model *world, box3 spheres, double time) {
    box3 stage = spheres;
    for (size_t i = 0; i < world->walls.count; i++)
        stage = with_wall(world, &world->walls.items[i], time, spheres, stage);
    stage = within_domain(world, stage);
    return (stage_bounds){stage, within_domain(world, widened(stage, WALL_MARGIN * box_radius(stage)))};
}

box3 bounds_without_spheres(const model *world, double time) {
    box3 bounds = widened((box3){world->origin, world->origin}, 1);
    for (size_t i = 0, shapes = 0; i < world->walls.count; i++) {
        const wall *own = &world->walls.items[i];
        const placement at = placed_for_user(world, own, greatest(time, wall_start(own)));
        const triangle_array *faces = &own->surface.triangles;
        if (own->shape == PRILL_SHAPE_PLANE)
            continue;
        const real3 inside = faces->count ? placed_point(&at, faces->items[0].corners[0]) : at.origin;
        const box3 near = widened((box3){inside, inside}, faces->count ? 0 : wall_tube(own).radius);
        bounds = with_wall(world, own, time, near, shapes++ ? bounds : near);
    }
    return bounds;
}

// Keeps the part in front of a plane, and what lies in the plane itself.
static void clip(polygon *shape, real3 point, real3 normal, double tolerance) {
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

void plane_outline(const model *world, const wall *plane, double time, box3 bounds, polygon *shape) {
    const placement at = placed_for_user(world, plane, time);
    const double size = 2 * box_radius(bounds), tolerance = 1e-7 * size;
    const real3 middle = nearest_on_plane(plane, &at, box_middle(bounds));
    const real3 first = out_of_wall(at.frame, wall_tube(plane).across);
    const real3 second = cross3(out_of_wall(at.frame, plane->normal), first);
    for (shape->count = 0; shape->count < 4 && at.is_there; shape->count++)
        shape->corners[shape->count] =
            add_scaled3(middle, shape->count % 2 ? second : first, shape->count < 2 ? size : -size);
    for (int axis = 0; axis < 3; axis++) {
        const real3 inwards = axis_vector(axis);
        clip(shape, bounds.low, inwards, tolerance);
        clip(shape, bounds.high, scale3(inwards, -1), tolerance);
    }
    for (size_t i = 0; i < world->walls.count; i++) {
        const wall *other = &world->walls.items[i];
        const placement cutter = placed_for_user(world, other, time);
        if (other->shape == PRILL_SHAPE_PLANE && cutter.is_there)
            clip(shape, cutter.origin, out_of_wall(cutter.frame, other->normal), tolerance);
    }
}

real3 tube_corner(const model *world, const wall *cylinder, double time, box3 bounds, int side, int end) {
    const tube shape = wall_tube(cylinder);
    double height = end ? shape.high : shape.low;
    if (isinf(height)) {
        const placement at = placed_for_user(world, cylinder, time);
        const real3 axis = out_of_wall(at.frame, shape.axis);
        const int corner = (axis.x > 0) | (axis.y > 0) << 1 | (axis.z > 0) << 2;
        height = dot3(subtract3(box_corner(bounds, end ? corner : ~corner), at.origin), axis);
    }
    const real3 outward = turned3(shape.across, scale3(shape.axis, 2 * M_PI * (side % TUBE_SIDES) / TUBE_SIDES));
    return add_scaled3(scale3(outward, shape.radius), shape.axis, height);
}

static prill_status add_triangle(const placement *at, prill_triangle own, triangle_array *triangles,
                                 prill_error *error) {
    for (int k = 0; k < 3; k++)
        own.corners[k] = placed_point(at, own.corners[k]);
    return ARRAY_PUSH(*triangles, own, error);
}

static prill_status add_plane(const model *world, const wall *plane, double time, box3 bounds,
                              triangle_array *triangles, prill_error *error) {
    polygon shape;
    plane_outline(world, plane, time, bounds, &shape);
    for (size_t i = 2; i < shape.count; i++)
        TRY(ARRAY_PUSH(*triangles, ((prill_triangle){{shape.corners[0], shape.corners[i - 1], shape.corners[i]}}),
                       error));
    return PRILL_OK;
}

prill_status wall_triangles(const model *world, const wall *own, double time, box3 bounds, triangle_array *triangles,
                            prill_error *error) {
    const placement at = placed_for_user(world, own, time);
    if (!at.is_there)
        return PRILL_OK;
    if (own->shape == PRILL_SHAPE_PLANE)
        return add_plane(world, own, time, bounds, triangles, error);
    for (int half = 0; own->shape == PRILL_SHAPE_CYLINDER && half < 2 * TUBE_SIDES; half++) {
        const int side = half / 2, end = half % 2;
        const prill_triangle strip = {{tube_corner(world, own, time, bounds, side + end, end),
                                       tube_corner(world, own, time, bounds, side + !end, end),
                                       tube_corner(world, own, time, bounds, side + end, !end)}};
        TRY(add_triangle(&at, strip, triangles, error));
    }
    for (size_t i = 0; i < own->surface.triangles.count; i++)
        TRY(add_triangle(&at, own->surface.triangles.items[i], triangles, error));
    return PRILL_OK;
}
