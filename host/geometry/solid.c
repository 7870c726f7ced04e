// A point is inside a mesh if a ray from it passes through an odd number of triangles, so winding does not matter.
#include "geometry/solid.h"

#include "geometry/box.h"

#define LEAKAGE 1e-3 // the share of a mesh that may be open, as rounding in a file leaves cracks

// A line along an axis, and the triangles that it passes through on either side of a point.
typedef struct ray {
    real3 point;
    int axis;
    const prill_triangle *ignored;
    uint32_t above, below;
} ray;

// Two triangles that share an edge give it the same verdict, so a ray through the edge meets exactly one.
static bool passes_left_of(const ray *line, real3 a, real3 b) {
    const int v = (line->axis + 2) % 3;
    const real3 low = along(a, v) < along(b, v) ? a : b, high = along(a, v) < along(b, v) ? b : a;
    return along(low, v) <= along(line->point, v) && along(line->point, v) < along(high, v) &&
           along(cross3(subtract3(high, low), subtract3(line->point, low)), line->axis) > 0;
}

static void count_crossing(const prill_triangle *triangle, void *context) {
    ray *line = context;
    const real3 *corners = triangle->corners;
    bool is_pierced = false;
    for (int k = 0; k < 3; k++)
        is_pierced ^= passes_left_of(line, corners[k], corners[(k + 1) % 3]);
    if (!is_pierced || triangle == line->ignored)
        return;
    const real3 normal = doubled_area(triangle);
    const bool is_above = (dot3(subtract3(corners[0], line->point), normal) > 0) == (along(normal, line->axis) > 0);
    line->above += is_above;
    line->below += !is_above;
}

static ray cast(const mesh *surface, real3 point, int axis, const prill_triangle *ignored) {
    ray line = {point, axis, ignored, 0, 0};
    box3 within = {point, point};
    *component(&within.low, axis) = -INFINITY;
    *component(&within.high, axis) = INFINITY;
    mesh_visit(surface, within, count_crossing, &line);
    return line;
}

// Two rays of three decide, so that one may slip through a crack.
bool mesh_encloses(const mesh *surface, real3 point) {
    const bool first = cast(surface, point, 0, NULL).above % 2, second = cast(surface, point, 1, NULL).above % 2;
    return first == second ? first : cast(surface, point, 2, NULL).above % 2;
}

static real3 sum_of_corners(const prill_triangle *own) {
    return add3(add3(own->corners[0], own->corners[1]), own->corners[2]);
}

// The sum of the prisms under the triangles, each signed by the side that is inside. NaN if lines along the axis go in
// and do not come out.
static double volume_along(const mesh *surface, int axis) {
    const double base = along(mesh_bounds(surface).low, axis);
    double volume = 0, shadow = 0, open = 0;
    for (size_t i = 0; i < surface->triangles.count; i++) {
        const prill_triangle *triangle = &surface->triangles.items[i];
        const real3 middle = divide3(sum_of_corners(triangle), 3);
        const double area = fabs(along(doubled_area(triangle), axis)) / 2;
        if (area == 0)
            continue;
        const ray line = cast(surface, middle, axis, triangle);
        volume += (line.above % 2 ? -area : area) * (along(middle, axis) - base);
        shadow += area;
        open += (line.above + line.below) % 2 ? 0 : area;
    }
    return open > LEAKAGE * shadow ? NAN : volume;
}

double mesh_volume(const mesh *surface) {
    const double first = surface->triangles.count ? volume_along(surface, 0) : 0;
    for (int axis = 1; axis < 3 && first > 0; axis++) {
        const double volume = volume_along(surface, axis);
        if (!(fabs(volume - first) < 10 * LEAKAGE * volume))
            return NAN;
    }
    return first > 0 ? first : NAN;
}

// Of the tetrahedron between a triangle and a point. It is negative if the triangle's outer side faces the point.
static double signed_volume(const mesh *surface, const prill_triangle *own, real3 apex) {
    const real3 area = doubled_area(own), middle = divide3(sum_of_corners(own), 3);
    const int axis = longest_axis(area);
    const bool faces_out = (cast(surface, middle, axis, own).above % 2 == 0) == (along(area, axis) > 0);
    return dot3(subtract3(middle, apex), area) / (faces_out ? 6 : -6);
}

real3 solid_centre(const mesh *surface) {
    real3 moment = zero3();
    double volume = 0;
    for (size_t i = 0; i < surface->triangles.count; i++) {
        const double part = signed_volume(surface, &surface->triangles.items[i], zero3());
        moment = add_scaled3(moment, sum_of_corners(&surface->triangles.items[i]), part / 4);
        volume += part;
    }
    return divide3(moment, volume);
}

static symmetric3 with_point_mass(symmetric3 sum, real3 at, double mass) {
    sum.diagonal = add_scaled3(
        sum.diagonal, make3(at.y * at.y + at.z * at.z, at.z * at.z + at.x * at.x, at.x * at.x + at.y * at.y), mass);
    sum.mixed = add_scaled3(sum.mixed, make3(at.y * at.z, at.z * at.x, at.x * at.y), -mass);
    return sum;
}

// A tetrahedron has the second moments of a twentieth of its mass at each corner, and as much at their sum.
symmetric3 solid_inertia(const mesh *surface, real3 pivot) {
    symmetric3 sum = {0};
    for (size_t i = 0; i < surface->triangles.count; i++) {
        const prill_triangle *own = &surface->triangles.items[i];
        const double mass = signed_volume(surface, own, pivot) / 20;
        for (int k = 0; k < 3; k++)
            sum = with_point_mass(sum, subtract3(own->corners[k], pivot), mass);
        sum = with_point_mass(sum, add_scaled3(sum_of_corners(own), pivot, -3), mass);
    }
    return sum;
}

real3 sheet_centre(const mesh *surface) {
    real3 moment = zero3();
    double area = 0;
    for (size_t i = 0; i < surface->triangles.count; i++) {
        const double part = length3(doubled_area(&surface->triangles.items[i]));
        moment = add_scaled3(moment, sum_of_corners(&surface->triangles.items[i]), part / 3);
        area += part;
    }
    return divide3(moment, area);
}
