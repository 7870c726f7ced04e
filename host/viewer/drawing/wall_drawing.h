// Triangles and edges in a vertex buffer.
#ifndef PRILL_VIEWER_DRAWING_WALL_DRAWING_H
#define PRILL_VIEWER_DRAWING_WALL_DRAWING_H

#include "model/drawing/snapshot.h"
#include "viewer/drawing/graphics.h"

typedef struct wall_drawing {
    GLuint array, buffer;
    GLsizei face_vertices, edge_vertices; // in this order in the buffer
} wall_drawing;

typedef struct wall_vertex {
    float position[3], direction[3];
} wall_vertex;

typedef ARRAY(wall_vertex) wall_vertex_array;

// A drawing in the making, which is given its faces before its edges, in the user's coordinates.
typedef struct sketch {
    const snapshot_frame *frame;
    wall_vertex_array vertices;
    size_t face_vertices;
} sketch;

prill_status sketch_face(sketch *self, const prill_triangle *corners, real3 normal, prill_error *error);
prill_status sketch_edge(sketch *self, real3 from, real3 to, prill_error *error);

// The edges at which a surface ends, branches or bends sharply.
prill_status sketch_creases(sketch *self, const triangle_array *triangles, prill_error *error);

// Frees the sketch and, if `status` is PRILL_OK, makes the drawing show it. Returns the first failure.
prill_status sketch_finish(sketch *self, wall_drawing *drawn, prill_status status, prill_error *error);

#endif
