// The cells of a VTK file as triangles.
#include "io/formats/vtk/data.h"
#include "io/text/number.h"

// VTK's numbers for the types of cell. Those below a triangle are vertices and lines.
enum { POLY_VERTEX = 2, TRIANGLE = 5, STRIP = 6, POLYGON = 7, QUAD = 9 };

typedef struct cell {
    const vtk_array *points, *corners;
    size_t start, end; // among the corners
    double type;
} cell;

bool vtk_has_only_vertices(const vtk_data *data) {
    for (vtk_section section = VTK_LINES; section <= VTK_STRIPS; section++)
        if (vtk_count(vtk_find(data, section, "connectivity")))
            return false;
    const vtk_array *types = vtk_find(data, VTK_MIXED_CELLS, "types");
    for (size_t i = 0; i < vtk_count(types); i++)
        if (vtk_value(types, i) > POLY_VERTEX)
            return false;
    return true;
}

static prill_status corner_of(const cell *whole, size_t corner, real3 *place, prill_error *error) {
    const double point = vtk_value(whole->corners, corner);
    const size_t points = vtk_count(whole->points) / 3;
    if (!is_whole_between(point, 0, (double)points - 1))
        return FAIL(error, PRILL_BAD_INPUT, "it names the point %s, but there are %zu, counted from 0",
                    number_format(point).text, points);
    for (int axis = 0; axis < 3; axis++) {
        *component(place, axis) = vtk_value(whole->points, 3 * (size_t)point + (size_t)axis);
        if (!(fabs(along(*place, axis)) <= FLT_MAX))
            return FAIL(error, PRILL_BAD_INPUT, "it has a corner that is not finite");
    }
    return PRILL_OK;
}

// A fan covers its polygon exactly if all its triangles face one way. One of no area may face either, by rounding.
static bool is_sound_fan(const prill_triangle *fan, size_t count) {
    real3 whole = zero3();
    for (size_t i = 0; i < count; i++)
        whole = add3(whole, doubled_area(&fan[i]));
    for (size_t i = 0; i < count; i++)
        if (dot3(doubled_area(&fan[i]), whole) < -1e-6 * dot3(whole, whole))
            return false;
    return true;
}

static prill_status cut_cell(const cell *whole, triangle_array *triangles, prill_error *error) {
    if (whole->type < TRIANGLE)
        return PRILL_OK;
    if (whole->type != TRIANGLE && whole->type != STRIP && whole->type != POLYGON && whole->type != QUAD)
        return FAIL(error, PRILL_BAD_INPUT, "its type, %s, is no polygon; extract the surface, and save that",
                    number_format(whole->type).text);
    const size_t first = triangles->count;
    for (size_t last = whole->start + 2; last < whole->end; last++) {
        prill_triangle added;
        TRY(corner_of(whole, whole->type == STRIP ? last - 2 : whole->start, &added.corners[0], error));
        TRY(corner_of(whole, last - 1, &added.corners[1], error));
        TRY(corner_of(whole, last, &added.corners[2], error));
        if (triangles->count == PRILL_MAX_TRIANGLES)
            return FAIL(error, PRILL_BAD_INPUT, "that makes more than %u triangles, the most that a world holds",
                        PRILL_MAX_TRIANGLES);
        TRY(ARRAY_PUSH(*triangles, added, error));
    }
    if (whole->type != STRIP && triangles->count > first &&
        !is_sound_fan(triangles->items + first, triangles->count - first))
        return FAIL(error, PRILL_BAD_INPUT, "it is a concave polygon; triangulate the mesh, and save that");
    return PRILL_OK;
}

static prill_status cut_cells(const input *file, const vtk_data *data, vtk_section section, triangle_array *triangles,
                              prill_error *error) {
    const vtk_array *ends = vtk_find(data, section, "offsets"), *types = vtk_find(data, section, "types");
    cell each = {vtk_find(data, VTK_POINTS, NULL), .corners = vtk_find(data, section, "connectivity")};
    if (section == VTK_MIXED_CELLS ? vtk_count(types) != vtk_count(ends) : types != NULL)
        return INPUT_FAIL(file, error, "CELL_TYPES needs a type for each of the CELLS");
    for (size_t i = 0; i < vtk_count(ends); i++, each.start = each.end) {
        const double end = vtk_value(ends, i);
        if (!is_whole_between(end, (double)each.start, (double)vtk_count(each.corners)))
            return FAIL_AT(file->name, ends->line, error, "the offsets of the cells are damaged");
        each.end = (size_t)end;
        each.type = types ? vtk_value(types, i) : section == VTK_STRIPS ? STRIP : POLYGON;
        const prill_status status = cut_cell(&each, triangles, error);
        if (status != PRILL_OK)
            return error_prefix(error, "%s:%zu: cell %zu: ", file->name, ends->line, i), status;
    }
    return each.corners ? vtk_check_count(file, each.corners, (double)each.end, error) : PRILL_OK;
}

prill_status vtk_take_triangles(const input *file, const vtk_data *data, triangle_array *triangles,
                                prill_error *error) {
    const vtk_array *points = vtk_find(data, VTK_POINTS, NULL);
    if (points)
        TRY(vtk_check_count(file, points, 3 * (double)data->points, error));
    for (vtk_section section = VTK_POLYGONS; section <= VTK_MIXED_CELLS; section++)
        TRY(cut_cells(file, data, section, triangles, error));
    return triangles->count ? PRILL_OK : FAIL(error, PRILL_BAD_INPUT, "%s: it has no triangles", file->name);
}
