// Each face is a polygon of its own, so rounding cannot tangle the polyhedron.
#include "geometry/power_cell.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

#define THINNEST 1e-10 // slice that a plane takes or leaves. Planes that are closer than this count as one.

static double height_above(const cell_face *plane, real3 point) {
    return dot3(plane->normal, point) - plane->distance;
}

// Writes what is left of a polygon behind a plane, and returns its corners, which are at most twice as many.
static size_t clip(const real3 *corners, size_t count, const cell_face *plane, real3 *left) {
    size_t kept = 0;
    for (size_t k = 0; k < count; k++) {
        const real3 from = corners[k], to = corners[k + 1 < count ? k + 1 : 0];
        const double start = height_above(plane, from), end = height_above(plane, to);
        if (start <= 0)
            left[kept++] = from;
        if (start * end < 0)
            left[kept++] = add_scaled3(from, subtract3(to, from), start / (start - end));
    }
    return kept < 3 ? 0 : kept;
}

// Adds a square in the plane, less what lies past the other faces.
static prill_status add_face(power_cell *cell, cell_face face, double half_side, prill_error *error) {
    const real3 across = unit3(tangential3(axis_vector((longest_axis(face.normal) + 1) % 3), face.normal));
    const real3 up = cross3(face.normal, across), foot = scale3(face.normal, face.distance);
    const real3 diagonals[2] = {add3(across, up), subtract3(up, across)};
    face.first = cell->corners.count;
    for (face.count = 0; face.count < 4; face.count++)
        TRY(ARRAY_PUSH(cell->corners,
                       add_scaled3(foot, diagonals[face.count % 2], face.count < 2 ? half_side : -half_side), error));
    for (size_t f = 0; f < cell->faces.count; f++) {
        TRY(ARRAY_RESERVE(cell->spare, 2 * face.count, error));
        TRY(ARRAY_RESERVE(cell->corners, face.first + 2 * face.count, error));
        face.count = clip(cell->corners.items + face.first, face.count, &cell->faces.items[f], cell->spare.items);
        memcpy(cell->corners.items + face.first, cell->spare.items, face.count * sizeof(real3));
    }
    cell->corners.count = face.first + face.count;
    return face.count ? ARRAY_PUSH(cell->faces, face, error) : PRILL_OK;
}

static prill_status clip_faces(power_cell *cell, const cell_face *plane, prill_error *error) {
    TRY(ARRAY_RESERVE(cell->spare, 2 * cell->corners.count, error));
    size_t kept = 0;
    cell->spare.count = 0;
    for (size_t f = 0; f < cell->faces.count; f++) {
        cell_face face = cell->faces.items[f];
        face.count = clip(cell->corners.items + face.first, face.count, plane, cell->spare.items + cell->spare.count);
        face.first = cell->spare.count;
        cell->spare.count += face.count;
        if (face.count)
            cell->faces.items[kept++] = face;
    }
    cell->faces.count = kept;
    const corner_array former = cell->corners;
    cell->corners = cell->spare;
    cell->spare = former;
    return PRILL_OK;
}

static prill_status cut(power_cell *cell, cell_face plane, prill_error *error) {
    double lowest = INFINITY, highest = -INFINITY;
    for (size_t k = 0; k < cell->corners.count; k++) {
        const double height = height_above(&plane, cell->corners.items[k]);
        lowest = least(lowest, height);
        highest = greatest(highest, height);
    }
    if (highest <= THINNEST)
        return PRILL_OK;
    if (lowest >= -THINNEST) {
        cell->faces.count = 0;
        return PRILL_OK;
    }
    TRY(clip_faces(cell, &plane, error));
    TRY(add_face(cell, plane, 2, error));
    cell->bounds = (box3){cell->bounds.high, cell->bounds.low};
    for (size_t k = 0; k < cell->corners.count; k++)
        cell->bounds = including(cell->bounds, cell->corners.items[k]);
    return PRILL_OK;
}

static prill_status start_as_cube(power_cell *cell, prill_error *error) {
    cell->faces.count = cell->corners.count = 0;
    cell->bounds = widened((box3){0}, 1);
    for (int side = 0; side < 6; side++)
        TRY(add_face(cell, (cell_face){.normal = scale3(axis_vector(side / 2), side % 2 ? 1 : -1), .distance = 1}, 1,
                     error));
    return PRILL_OK;
}

// A step that visits all of so many places in a scattered order. Of planes in such an order, few cut the cell.
static size_t scattering_step(size_t count) {
    for (size_t step = (size_t)(0.618 * (double)count);; step++) {
        size_t divisor = count;
        for (size_t rest = step; rest;) {
            const size_t next = divisor % rest;
            divisor = rest;
            rest = next;
        }
        if (divisor == 1)
            return step;
    }
}

static inline double furthest_along(const box3 *box, real3 direction) {
    return greatest(box->low.x * direction.x, box->high.x * direction.x) +
           greatest(box->low.y * direction.y, box->high.y * direction.y) +
           greatest(box->low.z * direction.z, box->high.z * direction.z);
}

prill_status find_power_cell(const prill_member *members, size_t count, size_t own, power_cell *cell,
                             prill_error *error) {
    TRY(start_as_cube(cell, error));
    const double radius = members[own].radius;
    const size_t step = scattering_step(count);
    for (size_t k = 1, other = own; k < count && cell->faces.count; k++) {
        other = other + step < count ? other + step : other + step - count;
        const real3 apart = subtract3(members[other].centre, members[own].centre);
        const double square = dot3(apart, apart), sum = radius + members[other].radius;
        const double excess = (radius - members[other].radius) * sum;
        if (square >= sum * sum || 2 * radius * furthest_along(&cell->bounds, apart) < square + excess)
            continue;
        const double inverse = 1 / sqrt(square);
        const double distance =
            square == 0 && excess == 0 ? (own < other ? 1 : -1) : (square + excess) * inverse / (2 * radius);
        if (distance <= -1)
            cell->faces.count = 0;
        else if (distance < 1)
            TRY(cut(cell, (cell_face){.normal = scale3(apart, inverse), .distance = distance}, error));
    }
    return PRILL_OK;
}

void power_cell_release(power_cell *cell) {
    free(cell->faces.items);
    free(cell->corners.items);
    free(cell->spare.items);
}
