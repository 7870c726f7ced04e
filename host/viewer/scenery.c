#include "viewer/scenery.h"

#include "viewer/camera.h"

#include <stdlib.h>

#define WALL_MARGIN 0.3 // how far an endless wall is drawn past the stage, in the stage's radii

enum { MAX_CORNERS = 2 * (4 + 6 + PRILL_MAX_WALLS) };

typedef struct scenery_vertex {
    float position[3], direction[3];
} scenery_vertex;

typedef struct polygon {
    real3 corners[MAX_CORNERS];
    size_t count;
} polygon;

typedef struct builder {
    const model *world;
    const snapshot_frame *frame;
    box3 bounds;
    ARRAY(scenery_vertex) vertices;
} builder;

static real3 point_of(const model *world, const wall *plane) {
    return add3(plane->point, world->origin);
}

static real3 nearest_on(const model *world, const wall *plane, real3 point) {
    return add_scaled3(point, plane->normal, dot3(subtract3(point_of(world, plane), point), plane->normal));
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

// The part of a wall that is within the bounds and behind no other wall.
static void outline(const builder *self, const wall *plane, polygon *shape) {
    const double size = 2 * box_radius(self->bounds), tolerance = 1e-7 * size;
    const real3 middle = nearest_on(self->world, plane, box_middle(self->bounds));
    const real3 first = unit3(cross3(plane->normal, fabs(plane->normal.x) < 0.5 ? make3(1, 0, 0) : make3(0, 1, 0)));
    const real3 second = cross3(plane->normal, first);
    for (shape->count = 0; shape->count < 4; shape->count++)
        shape->corners[shape->count] =
            add_scaled3(middle, shape->count % 2 ? second : first, shape->count < 2 ? size : -size);
    for (int axis = 0; axis < 3; axis++) {
        const real3 inwards = axis_vector(axis);
        clip(shape, self->bounds.low, inwards, tolerance);
        clip(shape, self->bounds.high, scale3(inwards, -1), tolerance);
    }
    for (size_t i = 0; i < self->world->walls.count; i++) {
        const wall *other = &self->world->walls.items[i];
        clip(shape, point_of(self->world, other), other->normal, tolerance);
    }
}

static prill_status add_vertex(builder *self, real3 position, real3 direction, prill_error *error) {
    scenery_vertex vertex;
    to_floats(into_frame(self->frame, position), vertex.position);
    to_floats(direction, vertex.direction);
    return ARRAY_PUSH(self->vertices, vertex, error);
}

static prill_status add_face(builder *self, const wall *plane, prill_error *error) {
    polygon shape;
    outline(self, plane, &shape);
    for (size_t i = 2; i < shape.count; i++) {
        TRY(add_vertex(self, shape.corners[0], plane->normal, error));
        TRY(add_vertex(self, shape.corners[i - 1], plane->normal, error));
        TRY(add_vertex(self, shape.corners[i], plane->normal, error));
    }
    return PRILL_OK;
}

// Two triangles, which the shader widens.
static prill_status add_edge(builder *self, real3 from, real3 to, prill_error *error) {
    static const int corners[] = {0, 1, 2, 2, 1, 3};
    const real3 forwards = divide3(subtract3(to, from), self->frame->length);
    for (size_t i = 0; i < COUNT_OF(corners); i++)
        TRY(add_vertex(self, corners[i] & 2 ? to : from, scale3(forwards, corners[i] & 1 ? -1 : 1), error));
    return PRILL_OK;
}

static prill_status add_rim(builder *self, const wall *plane, prill_error *error) {
    polygon shape;
    outline(self, plane, &shape);
    for (size_t i = 0; i < shape.count; i++)
        TRY(add_edge(self, shape.corners[i], shape.corners[(i + 1) % shape.count], error));
    return PRILL_OK;
}

// Whether the face that a corner lies on, across an axis, has this kind of boundary.
static bool face_is(const model *world, int corner, int axis, prill_boundary kind) {
    return world->domain.boundary[axis % 3][corner >> axis % 3 & 1] == kind;
}

// The edges of periodic and open faces. Those of walls are their rims.
static prill_status add_domain_edges(builder *self, box3 stage, prill_error *error) {
    const model *world = self->world;
    for (int corner = 0; corner < 8; corner++) {
        for (int axis = 0; axis < 3; axis++) {
            const int unbounded = face_is(world, corner, axis + 1, PRILL_BOUNDARY_NONE) +
                                  face_is(world, corner, axis + 2, PRILL_BOUNDARY_NONE);
            const bool is_rim = face_is(world, corner, axis + 1, PRILL_BOUNDARY_WALL) ||
                                face_is(world, corner, axis + 2, PRILL_BOUNDARY_WALL);
            if (!(corner >> axis & 1) && !is_rim && unbounded <= (world->dimensions == 2))
                TRY(add_edge(self, box_corner(stage, corner), box_corner(stage, corner | 1 << axis), error));
        }
    }
    return PRILL_OK;
}

static prill_status build(scenery *made, builder *self, prill_error *error) {
    for (size_t i = 0; i < self->world->walls.count; i++)
        TRY(add_face(self, &self->world->walls.items[i], error));
    made->wall_vertices = (GLsizei)self->vertices.count;
    for (size_t i = 0; i < self->world->walls.count; i++)
        TRY(add_rim(self, &self->world->walls.items[i], error));
    TRY(add_domain_edges(self, made->stage, error));
    made->edge_vertices = (GLsizei)self->vertices.count - made->wall_vertices;

    graphics_vertex_buffer(&made->array, &made->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(self->vertices.count * sizeof(scenery_vertex)), self->vertices.items,
                 GL_STATIC_DRAW);
    graphics_attribute(0, 3, GL_FLOAT, sizeof(scenery_vertex), offsetof(scenery_vertex, position));
    graphics_attribute(1, 3, GL_FLOAT, sizeof(scenery_vertex), offsetof(scenery_vertex, direction));
    return graphics_check("taking up the walls", error);
}

prill_status scenery_create(scenery *self, const model *world, const snapshot_frame *frame, box3 spheres,
                            prill_error *error) {
    box3 stage = spheres;
    for (size_t i = 0; i < world->walls.count; i++)
        stage = including(stage, nearest_on(world, &world->walls.items[i], box_middle(spheres)));
    self->stage = within_domain(world, stage);
    self->bounds = within_domain(world, widened(self->stage, WALL_MARGIN * box_radius(self->stage)));
    builder parts = {world, frame, self->bounds, {0}};
    const prill_status status = build(self, &parts, error);
    free(parts.vertices.items);
    return status;
}
