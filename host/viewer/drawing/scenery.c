#include "viewer/drawing/scenery.h"

#include "geometry/box.h"
#include "model/walls/outline.h"

#include <stdlib.h>

enum { TUBE_STRIPES = 6 }; // lines along a cylinder, to show that it spins

static prill_status add_plane(sketch *self, const model *world, const wall *plane, double time, box3 bounds,
                              bool as_rim, prill_error *error) {
    polygon shape;
    plane_outline(world, plane, time, bounds, &shape);
    const real3 normal = out_of_wall(wall_placed_at(plane, time).frame, plane->normal), *corners = shape.corners;
    for (size_t i = 2; i < shape.count && !as_rim; i++)
        TRY(sketch_face(self, &(prill_triangle){{corners[0], corners[i - 1], corners[i]}}, normal, error));
    for (size_t i = 0; i < shape.count && as_rim; i++)
        TRY(sketch_edge(self, corners[i], corners[(i + 1) % shape.count], error));
    return PRILL_OK;
}

// Whether the face that a corner lies on, across an axis, has this kind of boundary.
static bool face_is(const model *world, int corner, int axis, prill_boundary kind) {
    return world->domain.boundary[axis % 3][corner >> axis % 3 & 1] == kind;
}

// The edges of periodic and open faces. Those of walls are their rims.
static prill_status add_domain_edges(sketch *self, const model *world, box3 stage, prill_error *error) {
    for (int corner = 0; corner < 8; corner++) {
        for (int axis = 0; axis < 3; axis++) {
            const int unbounded = face_is(world, corner, axis + 1, PRILL_BOUNDARY_NONE) +
                                  face_is(world, corner, axis + 2, PRILL_BOUNDARY_NONE);
            const bool is_rim = face_is(world, corner, axis + 1, PRILL_BOUNDARY_WALL) ||
                                face_is(world, corner, axis + 2, PRILL_BOUNDARY_WALL);
            if (!(corner >> axis & 1) && !is_rim && unbounded <= (world->dimensions == 2))
                TRY(sketch_edge(self, box_corner(stage, corner), box_corner(stage, corner | 1 << axis), error));
        }
    }
    return PRILL_OK;
}

static prill_status sketch_planes(sketch *lines, scenery *self, const model *world, double time, prill_error *error) {
    for (int as_rim = 0; as_rim < 2; as_rim++)
        for (size_t i = 0; i < world->walls.count; i++)
            if (world->walls.items[i].shape == PRILL_SHAPE_PLANE)
                TRY(add_plane(lines, world, &world->walls.items[i], time, self->bounds, as_rim, error));
    self->plane_faces.count = 0;
    for (size_t i = 0; i < lines->face_vertices; i++)
        TRY(ARRAY_PUSH(self->plane_faces, lines->vertices.items[i], error));
    return add_domain_edges(lines, world, self->stage, error);
}

static prill_status draw_planes(scenery *self, const model *world, const snapshot_frame *frame, double time,
                                prill_error *error) {
    sketch lines = {.frame = frame};
    return sketch_finish(&lines, &self->planes, sketch_planes(&lines, self, world, time, error), error);
}

static prill_status sketch_glass(sketch *lines, const model *world, const wall *own, box3 bounds,
                                 triangle_array *triangles, prill_error *error) {
    TRY(wall_triangles(world, own, wall_start(own), bounds, triangles, error));
    for (size_t i = 0; i < triangles->count; i++)
        TRY(sketch_face(lines, &triangles->items[i], triangle_normal(&triangles->items[i]), error));
    const real3 origin = add3(own->point, world->origin);
    const bool is_striped = own->shape == PRILL_SHAPE_CYLINDER && length3(own->spin) > 0;
    for (int side = 0; side < TUBE_SIDES && is_striped; side += TUBE_SIDES / TUBE_STRIPES)
        TRY(sketch_edge(lines, add3(origin, tube_corner(world, own, wall_start(own), bounds, side, 0)),
                        add3(origin, tube_corner(world, own, wall_start(own), bounds, side, 1)), error));
    return sketch_creases(lines, triangles, error);
}

// An endless cylinder is drawn only as long as the stage, where its ends frame the spheres.
static prill_status add_glass(scenery *self, const model *world, const snapshot_frame *frame, size_t index,
                              prill_error *error) {
    glass_wall added = {.index = index};
    sketch lines = {.frame = frame};
    triangle_array triangles = {0};
    const prill_status status = sketch_glass(&lines, world, &world->walls.items[index], self->stage, &triangles, error);
    free(triangles.items);
    TRY(sketch_finish(&lines, &added.drawn, status, error));
    return ARRAY_PUSH(self->glasses, added, error);
}

prill_status scenery_create(scenery *self, const model *world, const snapshot_frame *frame, box3 spheres, double time,
                            prill_error *error) {
    const stage_bounds extent = model_stage(world, spheres, time);
    *self = (scenery){.spheres = spheres, .stage = extent.stage, .bounds = extent.bounds};
    for (size_t i = 0; i < world->walls.count; i++)
        if (world->walls.items[i].shape != PRILL_SHAPE_PLANE)
            TRY(add_glass(self, world, frame, i, error));
    return draw_planes(self, world, frame, time, error);
}

void scenery_release(scenery *self) {
    free(self->plane_faces.items);
    free(self->glasses.items);
}

static void place_glass(glass_wall *glass, const model *world, const snapshot_frame *frame, double time) {
    const wall *own = &world->walls.items[glass->index];
    const placement at = wall_placed_at(own, time);
    const real3 was = into_frame(frame, add3(own->point, world->origin));
    const real3 is = into_frame(frame, add3(at.origin, world->origin));
    const real3 columns[] = {at.frame.x, at.frame.y, at.frame.z, subtract3(is, out_of_wall(at.frame, was))};
    for (size_t k = 0; k < COUNT_OF(columns); k++)
        to_floats(columns[k], glass->placing + 4 * k);
    glass->placing[15] = 1;
    glass->is_there = at.is_there;
}

prill_status scenery_place(scenery *self, const model *world, const snapshot_frame *frame, double time,
                           prill_error *error) {
    for (size_t i = 0; i < self->glasses.count; i++)
        place_glass(&self->glasses.items[i], world, frame, time);
    bool planes_change = false;
    for (size_t i = 0; i < world->walls.count; i++)
        planes_change |= world->walls.items[i].shape == PRILL_SHAPE_PLANE && !wall_is_plain(&world->walls.items[i]);
    if (!planes_change)
        return PRILL_OK;
    const box3 now = model_stage(world, self->spheres, time).stage;
    self->bounds = including(including(self->bounds, now.low), now.high);
    return draw_planes(self, world, frame, time, error);
}
