// Facets: the planes that stand for a wall of any shape, near one sphere and through one step.
//
// Lengths are measured from where the sphere's centre starts. A wall's facets are taken in order of rank, and one that
// an earlier one covers is left out. So a surface of many triangles acts once, and a corner once for each of its sides.
#ifndef PRILL_PHYSICS_FACET_H
#define PRILL_PHYSICS_FACET_H

#include "physics/encounter.h"

#define MOST_FACETS 16      // of one wall, for one sphere
#define MOST_NEAR_FACETS 12 // of those, that are near at the start; the rest is room for what the route comes to

// A facet knows its triangle only where the loads on triangles can be summed.
#if !defined(__OPENCL_VERSION__) || defined(MACHINES)
#define WITH_PATCH(code) code
#else
#define WITH_PATCH(code)
#endif

// A straight path. The wall matters where it comes within the margin of the sphere's surface.
typedef struct {
    real3 travel;
    real radius, margin;
} route;

typedef struct {
    real3 point, normal; // on the wall, and towards the sphere
    real rank;           // NEVER if there is no facet
    mask on_edge;
    WITH_PATCH(word patch;)
} facet;

FORMULA facet no_facet(void) {
    const facet none = {zero3(), zero3(), NEVER, 0, WITH_PATCH((word)(0))};
    return none;
}

FORMULA facet choose_facet(mask condition, facet one, facet other) {
    const facet made = {choose3(condition, one.point, other.point), choose3(condition, one.normal, other.normal),
                        condition ? one.rank : other.rank, condition ? one.on_edge : other.on_edge,
                        WITH_PATCH(condition ? one.patch : other.patch)};
    return made;
}

// The point of a wall that is nearest to the origin.
typedef struct {
    real3 point, normal;
    real distance;
    mask on_edge;
} footing;

#define MOST_ADVANCES 24

// These are in radii.
#define SNUG REAL(2e-6)  // a gap that counts as none
#define FLUSH REAL(1e-5) // surfaces this near are level with each other: well above the rounding of a float

// The share of the route at which the sphere, now at `share`, reaches the footing's tangent plane.
FORMULA real share_at_plane(route along, real share, footing under) {
    return share + ratio(greatest(under.distance - along.radius, REAL(0.0)), -dot3(along.travel, under.normal));
}

// Makes a facet and ranks it. Facets that are near at the start come first, deepest first; then those that the route
// touches, earliest first; then those that it only passes. An edge's rank is raised by FLUSH, so that rounding cannot
// put it before the face beside it.
FORMULA facet facet_at(route along, real share, footing under, real first_gap) {
    const real length = length3(along.travel);
    const real reached = share_at_plane(along, share, under);
    const real least_gap =
        under.distance - along.radius + least(dot3(along.travel, under.normal), REAL(0.0)) * (REAL(1.0) - share);
    const real rank = first_gap < along.margin ? first_gap - along.margin
                                               : (reached <= REAL(1.0) ? reached * length : length + first_gap);
    const facet made = {add_scaled3(under.point, along.travel, share), under.normal,
                        least_gap < along.margin ? rank + (under.on_edge ? FLUSH * along.radius : REAL(0.0)) : NEVER,
                        under.on_edge, WITH_PATCH((word)(0))};
    return made;
}

FORMULA mask is_near_at_start(facet met, real radius) {
    return met.rank <= FLUSH * radius;
}

// How far the point of `other` stands above the plane of `first`.
FORMULA real rise_over(facet first, facet other) {
    return dot3(subtract3(other.point, first.point), first.normal);
}

// Whether the two are one surface. A face is a contact of its own as soon as it rises from the plane, so that a sphere
// can rest in a shallow crease. Where that rise is lost in rounding, the normals still show a hollow. An edge must rise
// at a slope of 0.12: the triangles round a contact in a finely cut bowl all come nearest at an edge, and none of those
// is a place where the sphere can touch.
FORMULA mask covers(facet first, facet other, real radius) {
    const real3 apart = subtract3(other.point, first.point), aside = tangential3(apart, first.normal);
    const real rise = rise_over(first, other), height = rise - REAL(0.001) * radius;
    const real aside_squared = dot3(aside, aside), closing = dot3(subtract3(first.normal, other.normal), aside);
    const mask is_hollow = (closing > REAL(0.0)) & (closing * closing > REAL(1e-12) * aside_squared);
    const mask is_gentle =
        (height <= REAL(0.0)) | ((height < REAL(0.03) * radius) & (height * height < REAL(0.0144) * aside_squared));
    return other.on_edge ? is_gentle : rise <= (is_hollow ? -FLUSH : FLUSH) * radius;
}

// The facets of one mesh, as they are chosen one by one.
typedef struct {
    facet found[MOST_FACETS];
    int count;
    real fold; // near facets are one if the cosine between their normals is within this of 1
} facet_choice;

FORMULA mask is_new_facet(const facet_choice *choice, facet met, real radius) {
    mask is_new = met.rank < NEVER;
    for (int k = 0; k < choice->count && any_lane(is_new); k++) {
        const mask is_apart = dot3(choice->found[k].normal, met.normal) <= REAL(1.0) - choice->fold;
        const mask is_folded = (choice->fold > REAL(0.0)) & is_near_at_start(met, radius) & !is_apart;
        is_new &= !(covers(choice->found[k], met, radius) | is_folded);
    }
    return is_new;
}

// Adds the new facet of lowest rank, which every lane holds. If too many are near, as round a hole, dropping the last
// ones could leave one side open. So the choice starts again, and merges into the deepest those whose normals are
// within 31, then 44 and then 64 degrees. That is enough, since at most 12 directions can all be 64 degrees apart.
FORMULA void take_facet(facet_choice *choice, facet first, real radius) {
    if (choice->count == MOST_NEAR_FACETS && any_lane(is_near_at_start(first, radius))) {
        choice->fold = greatest(REAL(2.0) * choice->fold, REAL(0.14));
        choice->count = 0;
    } else {
        choice->found[choice->count++] = first;
    }
}

// All that is behind a plane is solid, and there the distance is negative. `height` is the centre's.
FORMULA footing footing_on_plane(real3 normal, real height) {
    const footing under = {scale3(normal, -height), normal, height, 0};
    return under;
}

FORMULA facet facet_of_plane(real3 normal, real height, route along) {
    return facet_at(along, REAL(0.0), footing_on_plane(normal, height), height - along.radius);
}

#endif
