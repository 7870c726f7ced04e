#include "viewer/drawing/caps.h"

#include "base/error.h"

#include <stdlib.h>

#define GAP 0.02             // between a drum and its cap, or beyond it for a sphere, as a share of the drum's radius
#define LEAST_BREADTH 0.5    // of the section, as a share of the whole drum's; a plane that only grazes it has less
#define FLOOR_COSINE 0.7     // between a floor's normal and straight up
#define FACING_COSINE (-0.9) // between the normals of a floor and its lid

// A drum's section, a little in front of a plane.
typedef struct section {
    real3 origin, normal, ways[TUBE_SIDES]; // the ways lie in the plane, and go once round
    double reach[TUBE_SIDES];               // of the section along each, from the origin
    double whole_reach[4];                  // of the drum, along every quarter turn
} section;

static void add_crossing(section *cut, real3 from, real3 to, double height) {
    const double start = dot3(from, cut->normal) - height, end = dot3(to, cut->normal) - height;
    if ((start < 0) == (end < 0))
        return;
    const real3 point = add_scaled3(from, subtract3(to, from), start / (start - end));
    for (int way = 0; way < TUBE_SIDES; way++)
        cut->reach[way] = greatest(cut->reach[way], dot3(point, cut->ways[way]));
}

static void cut_drum(const wall_moment *moment, const wall *plane, const triangle_array *drum, section *cut) {
    const placement at = moment_placement(moment, plane);
    const real3 across = out_of_wall(at.frame, wall_tube(plane).across);
    cut->origin = at.origin;
    cut->normal = out_of_wall(at.frame, plane->normal);
    for (int way = 0; way < TUBE_SIDES; way++) {
        cut->ways[way] = turned3(across, scale3(cut->normal, 2 * M_PI * way / TUBE_SIDES));
        cut->reach[way] = cut->whole_reach[way % 4] = -INFINITY;
    }
    const double height = GAP * box_radius(bounds_of_triangles(drum->items, drum->count));
    for (size_t i = 0; i < 3 * drum->count && at.is_there; i++) {
        const real3 *corners = drum->items[i / 3].corners, from = subtract3(corners[i % 3], cut->origin);
        add_crossing(cut, from, subtract3(corners[(i + 1) % 3], cut->origin), height);
        for (size_t way = 0; way < 4; way++)
            cut->whole_reach[way] = greatest(cut->whole_reach[way], dot3(from, cut->ways[way * TUBE_SIDES / 4]));
    }
}

static bool is_broad(const section *cut) {
    for (size_t way = 0; way < 2; way++) {
        const double breadth = cut->reach[way * TUBE_SIDES / 4] + cut->reach[(way + 2) * TUBE_SIDES / 4];
        if (!(breadth > LEAST_BREADTH * (cut->whole_reach[way] + cut->whole_reach[way + 2])))
            return false;
    }
    return true;
}

static bool holds(const triangle_array *drum, box3 spheres) {
    box3 room = bounds_of_triangles(drum->items, drum->count);
    room = widened(room, GAP * box_radius(room));
    return drum->count && box_radius(including(including(room, spheres.low), spheres.high)) <= box_radius(room);
}

static real3 normal_of(const wall_moment *moment, size_t index) {
    const wall *plane = &moment->world->walls.items[index];
    return out_of_wall(moment_placement(moment, plane).frame, plane->normal);
}

// `ends` are all the planes that cut across the drum.
static bool is_open_floor(const wall_moment *moment, size_t plane, const cap_array *ends) {
    const real3 normal = normal_of(moment, plane), gravity = moment->world->gravity;
    for (size_t i = 0; i < ends->count; i++)
        if (dot3(normal, normal_of(moment, ends->items[i].plane)) < FACING_COSINE)
            return false;
    return -dot3(normal, gravity) >= FLOOR_COSINE * length3(gravity);
}

static prill_status add_caps(const wall_moment *moment, size_t index, const triangle_array *drum, cap_array *ends,
                             cap_array *caps, prill_error *error) {
    ends->count = 0;
    for (size_t i = 0; i < moment->world->walls.count; i++) {
        const wall *plane = &moment->world->walls.items[i];
        section cut;
        if (plane->shape != PRILL_SHAPE_PLANE)
            continue;
        cut_drum(moment, plane, drum, &cut);
        if (is_broad(&cut))
            TRY(ARRAY_PUSH(*ends, ((cap){i, index}), error));
    }
    for (size_t i = 0; i < ends->count; i++)
        if (!is_open_floor(moment, ends->items[i].plane, ends))
            TRY(ARRAY_PUSH(*caps, ends->items[i], error));
    return PRILL_OK;
}

static prill_status drum_triangles(const wall_moment *moment, size_t index, box3 stage, triangle_array *drum,
                                   prill_error *error) {
    const wall *own = &moment->world->walls.items[index];
    const placement at = moment_placement(moment, own);
    drum->count = 0;
    return own->shape == PRILL_SHAPE_PLANE ? PRILL_OK : shape_triangles(own, &at, stage, drum, error);
}

prill_status find_caps(const wall_moment *moment, box3 spheres, box3 stage, cap_array *caps, prill_error *error) {
    triangle_array drum = {0};
    cap_array ends = {0};
    prill_status status = PRILL_OK;
    for (size_t i = 0; i < moment->world->walls.count && status == PRILL_OK; i++) {
        status = drum_triangles(moment, i, stage, &drum, error);
        if (status == PRILL_OK && holds(&drum, spheres))
            status = add_caps(moment, i, &drum, &ends, caps, error);
    }
    free(drum.items);
    free(ends.items);
    return status;
}

prill_status clip_to_drum(const wall_moment *moment, cap which, box3 stage, polygon *shape, prill_error *error) {
    triangle_array drum = {0};
    const prill_status status = drum_triangles(moment, which.drum, stage, &drum, error);
    section cut;
    cut_drum(moment, &moment->world->walls.items[which.plane], &drum, &cut);
    free(drum.items);
    for (int way = 0; way < TUBE_SIDES && is_broad(&cut); way++)
        polygon_clip(shape, add_scaled3(cut.origin, cut.ways[way], cut.reach[way]), scale3(cut.ways[way], -1), 0);
    return status;
}
