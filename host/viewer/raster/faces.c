#include "viewer/raster/faces.h"

static real3 from_triple(triple parts) {
    return make3(parts.x, parts.y, parts.z);
}

// In double, since a wall may be a million times as wide as what the picture shows of it.
static real3 seen_direction(const lens_block *lens, real3 direction) {
    return make3(dot3(direction, from_triple(lens->right)), dot3(direction, from_triple(lens->up)),
                 -dot3(direction, from_triple(lens->back)));
}

// Each edge is the cross product of its ends in homogeneous coordinates, which needs no clipping for corners behind the
// eye. Two triangles get opposite coefficients for the edge that they share, so no sample falls between them.
static bool make_face(const lens_block *lens, const wall_vertex *corners, wall_face *face) {
    const real3 normal = seen_direction(lens, from_floats(corners[0].direction));
    real3 seen[3];
    for (int k = 0; k < 3; k++)
        seen[k] = seen_direction(lens, subtract3(from_floats(corners[k].position), from_triple(lens->eye)));
    to_floats(normal, face->normal);
    face->offset = (float)dot3(normal, seen[0]);
    for (int k = 0; k < 3 && lens->is_parallel; k++)
        seen[k].z = 1;
    const double winding = dot3(seen[0], cross3(seen[1], seen[2]));
    for (int k = 0; k < 3; k++)
        to_floats(scale3(cross3(seen[k], seen[(k + 1) % 3]), copysign(1, winding)), face->edges[k]);
    return winding != 0 && (lens->is_parallel ? normal.z : face->offset) < 0;
}

prill_status faces_towards(const lens_block *lens, const wall_vertex_array *corners, face_array *faces,
                           prill_error *error) {
    faces->count = 0;
    for (size_t first = 0; first < corners->count; first += 3) {
        wall_face face = {0};
        if (make_face(lens, corners->items + first, &face))
            TRY(ARRAY_PUSH(*faces, face, error));
    }
    return PRILL_OK;
}
