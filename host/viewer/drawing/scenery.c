#include "viewer/drawing/scenery.h"

#include "base/hash.h"
#include "geometry/box.h"

#include <stdlib.h>

enum { TUBE_STRIPES = 6 }; // lines along a cylinder, to show that it spins

// How far a side of the stage may be from the subject and still be framed, in lengths of the subject.
#define NEAR_SIDE 0.4
#define NEAR_SIDE_WITHOUT_GRAVITY 1.0 // nothing keeps the spheres from that side
#define NEAR_OPEN_FACE 0.15           // which is only a few lines
#define SIDE_WITHIN_REACH 2.0
#define FLOOR_WITHIN_REACH 20.0

static prill_status plane_shape(const scenery *self, const wall_moment *moment, size_t index, polygon *shape,
                                prill_error *error) {
    plane_outline(moment, &moment->world->walls.items[index], self->bounds, shape);
    for (size_t i = 0; i < self->caps.count; i++)
        if (self->caps.items[i].plane == index)
            return clip_to_drum(moment, self->caps.items[i], self->stage, shape, error);
    return PRILL_OK;
}

prill_status scenery_triangles(const scenery *self, const wall_moment *moment, size_t index, triangle_array *triangles,
                               prill_error *error) {
    const wall *own = &moment->world->walls.items[index];
    const placement at = moment_placement(moment, own);
    if (own->shape != PRILL_SHAPE_PLANE)
        return shape_triangles(own, &at, self->stage, triangles, error);
    polygon shape;
    TRY(plane_shape(self, moment, index, &shape, error));
    return polygon_triangles(&shape, triangles, error);
}

static prill_status add_plane(sketch *lines, const scenery *self, const wall_moment *moment, size_t index, bool as_rim,
                              prill_error *error) {
    const wall *plane = &moment->world->walls.items[index];
    polygon shape;
    TRY(plane_shape(self, moment, index, &shape, error));
    const real3 normal = out_of_wall(moment_placement(moment, plane).frame, plane->normal), *corners = shape.corners;
    for (size_t i = 2; i < shape.count && !as_rim; i++)
        TRY(sketch_face(lines, &(prill_triangle){{corners[0], corners[i - 1], corners[i]}}, normal, error));
    for (size_t i = 0; i < shape.count && as_rim; i++)
        TRY(sketch_edge(lines, corners[i], corners[(i + 1) % shape.count], error));
    return PRILL_OK;
}

// Whether the face that a corner lies on, across an axis, has this kind of boundary.
static bool face_is(const model *world, int corner, int axis, prill_boundary kind) {
    return world->domain.boundary[axis % 3][corner >> axis % 3 & 1] == kind;
}

static real3 tilted_corner(box3 box, real3 tilt, int corner) {
    const real3 edges = make3(corner & 1, corner >> 1 & 1, corner >> 2);
    return add3(box_corner(box, corner), times_vector((triangular){.tilt = tilt}, edges));
}

static box3 with_tilted(box3 all, box3 box, real3 tilt) {
    for (int corner = 0; corner < 8; corner++)
        all = including(all, tilted_corner(box, tilt, corner));
    return all;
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
                TRY(sketch_edge(self, tilted_corner(stage, world->cell.tilt, corner),
                                tilted_corner(stage, world->cell.tilt, corner | 1 << axis), error));
        }
    }
    return PRILL_OK;
}

static prill_status sketch_planes(sketch *lines, scenery *self, const wall_moment *moment, prill_error *error) {
    const model *world = moment->world;
    for (int as_rim = 0; as_rim < 2; as_rim++)
        for (size_t i = 0; i < world->walls.count; i++)
            if (world->walls.items[i].shape == PRILL_SHAPE_PLANE)
                TRY(add_plane(lines, self, moment, i, as_rim, error));
    self->plane_faces.count = 0;
    for (size_t i = 0; i < lines->face_vertices; i++)
        TRY(ARRAY_PUSH(self->plane_faces, lines->vertices.items[i], error));
    return add_domain_edges(lines, world, self->stage, error);
}

static uint64_t hash_placement(const wall_moment *moment, const wall *own, uint64_t seed) {
    const placement at = moment_placement(moment, own);
    const real3 parts[] = {at.origin, at.frame.x, at.frame.y, scale3(own->normal, at.is_there)};
    return hash_bytes(parts, sizeof parts, seed);
}

static uint64_t hash_planes(const scenery *self, const wall_moment *moment) {
    const model *world = moment->world;
    const real3 box[] = {world->domain.min, world->domain.max, world->cell.tilt};
    uint64_t hash = hash_bytes(box, sizeof box, 0);
    for (const wall *own = world->walls.items; own < world->walls.items + world->walls.count; own++)
        hash = own->shape == PRILL_SHAPE_PLANE ? hash_placement(moment, own, hash) : hash;
    for (size_t i = 0; i < self->caps.count; i++)
        hash = hash_placement(moment, &world->walls.items[self->caps.items[i].drum], hash);
    return hash;
}

static prill_status place_planes(scenery *self, const wall_moment *moment, const snapshot_frame *frame,
                                 prill_error *error) {
    const uint64_t hash = hash_planes(self, moment);
    if (self->planes.array && hash == self->planes_hash)
        return PRILL_OK;
    self->planes_hash = hash;
    const box3 now = moment_stage(moment, self->spheres).stage;
    self->stage = within_domain(moment->world, self->stage);
    self->bounds = within_domain(moment->world, including(including(self->bounds, now.low), now.high));
    self->bounds = with_tilted(self->bounds, self->stage, moment->world->cell.tilt);
    sketch lines = {.frame = frame};
    return sketch_finish(&lines, &self->planes, sketch_planes(&lines, self, moment, error), error);
}

static bool is_striped(const wall *own) {
    return own->shape == PRILL_SHAPE_CYLINDER && length3(own->spin) + length3(own->spin_axis) > 0;
}

static prill_status sketch_glass(sketch *lines, const wall *own, const placement *at, box3 bounds,
                                 triangle_array *triangles, prill_error *error) {
    TRY(shape_triangles(own, at, bounds, triangles, error));
    for (size_t i = 0; i < triangles->count; i++)
        TRY(sketch_face(lines, &triangles->items[i], triangle_normal(&triangles->items[i]), error));
    for (int side = 0; side < TUBE_SIDES && is_striped(own); side += TUBE_SIDES / TUBE_STRIPES)
        TRY(sketch_edge(lines, tube_corner(own, at, bounds, side, 0), tube_corner(own, at, bounds, side, 1), error));
    return sketch_creases(lines, triangles, error);
}

// An endless cylinder is drawn only as long as the stage, where its ends frame the spheres.
static prill_status draw_glass(glass_wall *glass, const wall *own, real3 origin, box3 stage,
                               const snapshot_frame *frame, prill_error *error) {
    const bool has_endless_axis = own->shape == PRILL_SHAPE_CYLINDER && isinf(own->length);
    const real3 parts[] = {own->normal, make3((double)own->turns, is_striped(own), 0),
                           scale3(subtract3(stage.high, stage.low), has_endless_axis)};
    const uint64_t hash = hash_bytes(parts, sizeof parts, 0);
    if (glass->drawn.array && hash == glass->shape_hash)
        return PRILL_OK;
    glass->shape_hash = hash;
    glass->origin = origin;
    const placement unturned = {
        origin, {axis_vector(0), axis_vector(1), axis_vector(2), .lever = zero3()}, .is_there = true};
    sketch lines = {.frame = frame};
    triangle_array triangles = {0};
    const prill_status status = sketch_glass(&lines, own, &unturned, stage, &triangles, error);
    free(triangles.items);
    return sketch_finish(&lines, &glass->drawn, status, error);
}

static prill_status place_glass(glass_wall *glass, const wall_moment *moment, box3 stage, const snapshot_frame *frame,
                                prill_error *error) {
    const wall *own = &moment->world->walls.items[glass->index];
    const placement at = moment_placement(moment, own);
    glass->is_there = at.is_there;
    if (!at.is_there)
        return PRILL_OK;
    TRY(draw_glass(glass, own, at.origin, stage, frame, error));
    const real3 was = into_frame(frame, glass->origin), is = into_frame(frame, at.origin);
    const real3 columns[] = {at.frame.x, at.frame.y, at.frame.z, subtract3(is, out_of_wall(at.frame, was))};
    for (size_t k = 0; k < COUNT_OF(columns); k++)
        to_floats(columns[k], glass->placing + 4 * k);
    glass->placing[15] = 1;
    return PRILL_OK;
}

prill_status scenery_place(scenery *self, const wall_moment *moment, const snapshot_frame *frame, prill_error *error) {
    TRY(place_planes(self, moment, frame, error));
    for (size_t i = 0; i < self->glasses.count; i++)
        TRY(place_glass(&self->glasses.items[i], moment, self->stage, frame, error));
    return PRILL_OK;
}

prill_status scenery_create(scenery *self, const wall_moment *moment, const snapshot_frame *frame, box3 spheres,
                            prill_error *error) {
    const stage_bounds extent = moment_stage(moment, spheres);
    *self = (scenery){.spheres = spheres, .stage = extent.stage, .bounds = extent.bounds};
    for (size_t i = 0; i < moment->world->walls.count; i++)
        if (moment->world->walls.items[i].shape != PRILL_SHAPE_PLANE)
            TRY(ARRAY_PUSH(self->glasses, (glass_wall){.index = i}, error));
    TRY(find_caps(moment, spheres, self->stage, &self->caps, error));
    return scenery_place(self, moment, frame, error);
}

void scenery_release(scenery *self) {
    free(self->plane_faces.items);
    free(self->caps.items);
    free(self->glasses.items);
}

static double longest_side(box3 box) {
    const real3 sides = subtract3(box.high, box.low);
    return along(sides, longest_axis(sides));
}

static box3 out_to_side(box3 subject, box3 stage, int axis, bool is_high, double reach) {
    double *own = component(is_high ? &subject.high : &subject.low, axis);
    const double side = along(is_high ? stage.high : stage.low, axis), gap = is_high ? side - *own : *own - side;
    *own = gap > 0 && gap <= reach ? side : *own;
    return subject;
}

// Under shear, a tilt swings between plus and minus half a length.
static box3 with_cell(box3 subject, const model *world, box3 stage, bool will_move) {
    const double *rates = world->cell.wanted.rate;
    const real3 half = scale3(model_period(world), will_move ? 0.5 : 0);
    const real3 swing = make3(rates[3] != 0 ? half.x : 0, rates[4] != 0 ? half.x : 0, rates[5] != 0 ? half.y : 0);
    subject = with_tilted(with_tilted(subject, stage, swing), stage, scale3(swing, -1));
    return with_tilted(subject, stage, world->cell.tilt);
}

box3 scenery_subject(const scenery *self, const wall_moment *moment, box3 spheres, bool will_move) {
    if (moment->world->cell.deforms || length3(moment->world->cell.tilt) > 0)
        return with_cell(spheres, moment->world, self->stage, will_move);
    const real3 gravity = moment->world->gravity;
    const int down = longest_axis(gravity);
    box3 subject = with_shapes(moment, spheres);
    if (will_move && length3(gravity) > 0)
        subject = out_to_side(subject, self->stage, down, along(gravity, down) > 0,
                              FLOOR_WITHIN_REACH * longest_side(subject));
    const double near = length3(gravity) > 0 ? NEAR_SIDE : NEAR_SIDE_WITHOUT_GRAVITY;
    const double length = longest_side(subject);
    for (int face = 0; face < 6; face++) {
        const bool is_open = moment->world->domain.boundary[face / 2][face % 2] == PRILL_BOUNDARY_OPEN;
        const double reach = will_move ? SIDE_WITHIN_REACH : is_open ? NEAR_OPEN_FACE : near;
        subject = out_to_side(subject, self->stage, face / 2, face % 2, reach * length);
    }
    return subject;
}
