#include "world/sources/region.h"

#include "base/error.h"
#include "geometry/box.h"
#include "geometry/solid.h"

static prill_status read_mesh(const prill_region *def, fill_region *where, mesh *surface, prill_error *error) {
    if (def->triangle_count > PRILL_MAX_TRIANGLES)
        return FAIL(error, PRILL_BAD_INPUT, "a mesh has at most %u triangles", PRILL_MAX_TRIANGLES);
    for (size_t i = 0; i < 3 * def->triangle_count; i++)
        if (!is_finite3(def->triangles[i / 3].corners[i % 3]))
            return FAIL(error, PRILL_BAD_INPUT, "triangle %zu of the mesh to fill is not finite", i / 3 + 1);
    TRY(mesh_create(surface, def->triangles, def->triangle_count, error));
    *where = (fill_region){.shape = PRILL_REGION_MESH, .triangle_count = surface->triangles.count};
    where->measure = mesh_volume(surface);
    if (isnan(where->measure))
        return FAIL(error, PRILL_BAD_INPUT,
                    "the mesh is not closed, or passes through itself, so it has no inside to fill; close it, or "
                    "fill a cylinder or a box");
    where->bounds = mesh_bounds(surface);
    return PRILL_OK;
}

static prill_status read_cylinder(const prill_region *def, uint32_t dimensions, fill_region *where,
                                  prill_error *error) {
    const bool is_flat = dimensions == 2;
    const double radius = def->radius, length = is_flat ? 1 : def->length;
    if (!is_finite3(def->point) || !isnormal(length3(def->axis)) || !(radius > 0 && length > 0) ||
        isinf(radius * length))
        return FAIL(error, PRILL_BAD_INPUT,
                    "a cylinder to fill needs a finite point, an axis that is not zero, and a positive, finite radius "
                    "and length");
    const real3 axis = unit3(def->axis);
    if (is_flat && (axis.x != 0 || axis.y != 0))
        return FAIL(error, PRILL_BAD_INPUT, "in two dimensions the axis of a cylinder to fill must be along z");
    *where = (fill_region){.shape = PRILL_REGION_CYLINDER,
                           .measure = M_PI * radius * radius * length,
                           .centre = add_scaled3(def->point, axis, length / 2),
                           .axis = axis,
                           .radius = radius,
                           .length = length};
    for (int k = 0; k < 3; k++) {
        const double part = fabs(along(axis, k));
        const double half = part * length / 2 + radius * sqrt(greatest(1 - part * part, 0));
        *component(&where->bounds.low, k) = along(where->centre, k) - half;
        *component(&where->bounds.high, k) = along(where->centre, k) + half;
    }
    return PRILL_OK;
}

prill_status read_region(const prill_region *def, uint32_t dimensions, fill_region *where, mesh *surface,
                         prill_error *error) {
    *surface = (mesh){0};
    if (def->shape > PRILL_REGION_MESH)
        return FAIL(error, PRILL_BAD_INPUT, "there is no shape %d of a region", def->shape);
    if (def->shape == PRILL_REGION_MESH && dimensions == 2)
        return FAIL(error, PRILL_BAD_INPUT, "in two dimensions the region to fill is a box or a cylinder, not a mesh");
    if (def->shape == PRILL_REGION_MESH)
        return read_mesh(def, where, surface, error);
    if (def->shape == PRILL_REGION_CYLINDER)
        return read_cylinder(def, dimensions, where, error);
    *where = (fill_region){.shape = PRILL_REGION_BOX, .bounds = {def->min, def->max}, .measure = 1};
    for (int axis = 0; axis < (int)dimensions; axis++) {
        const double size = along(def->max, axis) - along(def->min, axis);
        if (!(size > 0) || isinf(size))
            return FAIL(error, PRILL_BAD_INPUT, "a fill's box must be finite, with max above min along %c", 'x' + axis);
        where->measure *= size;
    }
    return PRILL_OK;
}

bool region_is_prism(const fill_region *where, int axis) {
    return where->shape == PRILL_REGION_BOX ||
           (where->shape == PRILL_REGION_CYLINDER && fabs(along(where->axis, axis)) == 1);
}

footing region_depth(const fill_region *where, const mesh *surface, real3 point, double reach, bool has_ends) {
    if (where->shape == PRILL_REGION_MESH) {
        const footing nearest = mesh_nearest(surface, point, reach);
        const double side = mesh_encloses(surface, point) ? 1 : -1;
        return (footing){.normal = nearest.distance < reach ? scale3(nearest.normal, side) : zero3(),
                         .distance = side * least(nearest.distance, reach)};
    }
    const real3 offset = subtract3(point, where->centre), outward = tangential3(offset, where->axis);
    const double lengthwise = dot3(offset, where->axis);
    const double from_side = where->radius - length3(outward), from_end = where->length / 2 - fabs(lengthwise);
    if (has_ends && from_end < from_side)
        return (footing){.normal = scale3(where->axis, lengthwise > 0 ? -1 : 1),
                         .distance = clamped(from_end, -reach, reach)};
    return (footing){.normal = divide3(outward, -greatest(length3(outward), REAL_TINY)),
                     .distance = clamped(from_side, -reach, reach)};
}
