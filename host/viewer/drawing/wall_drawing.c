#include "viewer/drawing/wall_drawing.h"

#include <stdlib.h>

#define SHARP_BEND 0.9 // a cosine

static prill_status add_vertex(sketch *self, real3 position, real3 direction, prill_error *error) {
    wall_vertex vertex;
    to_floats(into_frame(self->frame, position), vertex.position);
    to_floats(direction, vertex.direction);
    return ARRAY_PUSH(self->vertices, vertex, error);
}

prill_status sketch_face(sketch *self, const prill_triangle *corners, real3 normal, prill_error *error) {
    for (int k = 0; k < 3; k++)
        TRY(add_vertex(self, corners->corners[k], normal, error));
    self->face_vertices = self->vertices.count;
    return PRILL_OK;
}

// Two triangles, which the shader widens.
prill_status sketch_edge(sketch *self, real3 from, real3 to, prill_error *error) {
    static const int corners[] = {0, 1, 2, 2, 1, 3};
    const real3 forwards = divide3(subtract3(to, from), self->frame->length);
    for (size_t i = 0; i < COUNT_OF(corners); i++)
        TRY(add_vertex(self, corners[i] & 2 ? to : from, scale3(forwards, corners[i] & 1 ? -1 : 1), error));
    return PRILL_OK;
}

typedef struct side {
    const real3 *from, *to; // the lesser first
    const prill_triangle *owner;
} side;

static int compare_sides(const void *a, const void *b) {
    const side *one = a, *other = b;
    const int order = compare_points(one->from, other->from);
    return order ? order : compare_points(one->to, other->to);
}

static bool is_crease(const side *shared, size_t count) {
    return count != 2 || fabs(dot3(triangle_normal(shared[0].owner), triangle_normal(shared[1].owner))) < SHARP_BEND;
}

prill_status sketch_creases(sketch *self, const triangle_array *triangles, prill_error *error) {
    const size_t count = 3 * triangles->count;
    side *sides;
    TRY(ALLOCATE(sides, count + 1, error));
    for (size_t i = 0; i < count; i++) {
        const prill_triangle *owner = &triangles->items[i / 3];
        const real3 *one = &owner->corners[i % 3], *other = &owner->corners[(i + 1) % 3];
        sides[i] = compare_points(one, other) < 0 ? (side){one, other, owner} : (side){other, one, owner};
    }
    qsort(sides, count, sizeof *sides, compare_sides);
    prill_status status = PRILL_OK;
    for (size_t first = 0, end = 0; first < count && status == PRILL_OK; first = end) {
        while (end < count && compare_sides(&sides[first], &sides[end]) == 0)
            end++;
        if (is_crease(sides + first, end - first))
            status = sketch_edge(self, *sides[first].from, *sides[first].to, error);
    }
    free(sides);
    return status;
}

prill_status sketch_finish(sketch *self, wall_drawing *drawn, prill_status status, prill_error *error) {
    if (status == PRILL_OK) {
        if (!drawn->array) {
            graphics_vertex_buffer(&drawn->array, &drawn->buffer);
            graphics_attribute(0, 3, GL_FLOAT, sizeof(wall_vertex), offsetof(wall_vertex, position));
            graphics_attribute(1, 3, GL_FLOAT, sizeof(wall_vertex), offsetof(wall_vertex, direction));
        }
        glBindBuffer(GL_ARRAY_BUFFER, drawn->buffer);
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(self->vertices.count * sizeof(wall_vertex)), self->vertices.items,
                     GL_STATIC_DRAW);
        drawn->face_vertices = (GLsizei)self->face_vertices;
        drawn->edge_vertices = (GLsizei)(self->vertices.count - self->face_vertices);
        status = graphics_check("taking up the walls", error);
    }
    free(self->vertices.items);
    return status;
}
