#include "model/drawing/recorded.h"

#include "model/walls/outline.h"

#include <stdlib.h>

void recorded_walls_release(recorded_walls *self) {
    free(self->triangles.items);
    free(self->starts.items);
    free(self->numbers.items);
    for (size_t kind = 0; kind < COUNT_OF(self->loads); kind++)
        free(self->loads[kind].items);
    *self = (recorded_walls){0};
}

triangle_array recorded_triangles(const recorded_walls *self, size_t index) {
    if (index + 1 >= self->starts.count)
        return (triangle_array){0};
    const size_t *start = self->starts.items + index;
    return (triangle_array){self->triangles.items + start[0], .count = start[1] - start[0]};
}

// A point of a wall and two directions from it, which are not parallel.
typedef struct landmark {
    real3 point, first, second;
} landmark;

static pose axes_of(landmark mark) {
    const real3 x = unit3(mark.first), z = unit3(cross3(x, mark.second));
    return (pose){.x = x, .y = cross3(z, x), .z = z};
}

// The placement that takes the landmark from where it is in the wall's own frame to where it was seen.
static placement matching(landmark own, landmark seen) {
    const pose from = axes_of(own), to = axes_of(seen);
    placement at = {.is_there = true};
    real3 *axes[] = {&at.frame.x, &at.frame.y, &at.frame.z};
    for (int axis = 0; axis < 3; axis++)
        *axes[axis] = out_of_wall(to, into_wall(from, axis_vector(axis)));
    at.origin = subtract3(seen.point, out_of_wall(at.frame, own.point));
    return at;
}

static real3 corner_of(const triangle_array *triangles, size_t corner) {
    return triangles->items[corner / 3].corners[corner % 3];
}

static landmark landmark_at(const triangle_array *triangles, size_t first, size_t far, size_t wide) {
    const real3 point = corner_of(triangles, first);
    return (landmark){point, subtract3(corner_of(triangles, far), point), subtract3(corner_of(triangles, wide), point)};
}

static size_t corner_in_file(const mesh *held, const double *numbers, size_t corner) {
    for (size_t i = 0; numbers && i < held->triangles.count; i++)
        if (numbers[i] == (double)mesh_number_of(held, corner / 3))
            return 3 * i + corner % 3;
    return corner;
}

// By three corners that lie far apart, since one triangle may be a sliver.
static placement place_mesh(const mesh *held, const triangle_array *seen, const double *numbers) {
    const triangle_array *own = &held->triangles;
    size_t far = 0, wide = 0;
    for (size_t i = 0; i < 3 * own->count; i++) {
        const landmark both = landmark_at(own, 0, far, i);
        far = dot3(both.second, both.second) > dot3(both.first, both.first) ? i : far;
    }
    double widest = 0;
    for (size_t i = 0; i < 3 * own->count; i++) {
        const landmark each = landmark_at(own, 0, far, i);
        const double width = length3(cross3(each.first, each.second));
        wide = width > widest ? i : wide;
        widest = greatest(widest, width);
    }
    return matching(landmark_at(own, 0, far, wide),
                    landmark_at(seen, corner_in_file(held, numbers, 0), corner_in_file(held, numbers, far),
                                corner_in_file(held, numbers, wide)));
}

// Each side's first triangle starts on the lower rim, and ends straight above that. An endless cylinder was cut off
// anywhere, so along its axis it keeps the place that it has in the model.
static placement place_cylinder(const wall *own, real3 last_point, const triangle_array *seen) {
    const tube shape = wall_tube(own);
    const real3 start = corner_of(seen, 0), opposite = seen->items[TUBE_SIDES].corners[0];
    const real3 centre = scale3(add3(start, opposite), 0.5), axis = unit3(subtract3(corner_of(seen, 2), start));
    const double slide = isinf(own->length) ? dot3(subtract3(last_point, centre), axis) : 0;
    return matching((landmark){zero3(), shape.axis, shape.across},
                    (landmark){add_scaled3(centre, axis, slide), axis, subtract3(start, centre)});
}

static placement place_plane(const wall *own, const triangle_array *seen) {
    wall turned = {.normal = zero3()};
    for (size_t i = 0; i < seen->count; i++)
        turned.normal = add3(turned.normal, doubled_area(&seen->items[i]));
    turned.normal = unit3(turned.normal);
    return matching((landmark){zero3(), own->normal, wall_tube(own).across},
                    (landmark){corner_of(seen, 0), turned.normal, wall_tube(&turned).across});
}

placement recorded_placement(const recorded_walls *self, const model *world, size_t index, double time) {
    const wall *own = &world->walls.items[index];
    const triangle_array seen = recorded_triangles(self, index);
    placement modelled = moment_placement(&(wall_moment){world, .time = time}, own), found = modelled;
    if (own->shape == PRILL_SHAPE_PLANE && seen.count)
        found = place_plane(own, &seen);
    if (own->shape == PRILL_SHAPE_CYLINDER && seen.count == 2 * (size_t)TUBE_SIDES)
        found = place_cylinder(own, add3(own->point, world->origin), &seen);
    if (own->shape == PRILL_SHAPE_MESH && seen.count && seen.count == own->surface.triangles.count)
        found = place_mesh(&own->surface, &seen,
                           self->numbers.count ? self->numbers.items + self->starts.items[index] : NULL);
    found = is_finite3(found.origin) ? found : modelled;
    found.is_there = seen.count;
    return found;
}
