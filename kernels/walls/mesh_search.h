// Searching a mesh for one sphere. Here the lanes hold boxes or triangles, and all have the same sphere.
#ifndef PRILL_WALLS_MESH_SEARCH_H
#define PRILL_WALLS_MESH_SEARCH_H

#include "core/compensated.h"
#include "core/world.h"
#include "physics/plate.h"

#define TREE_WIDTH TREE_WIDTH_FOR(LANES)

// A depth-first walk over the groups of triangles whose boxes meet a ball.
typedef struct {
    global const uint *words;
    global const wall_shape *shape;
    real3 centre;
    real radius;
    uint level, group;
    uint pending; // a bit for each box of the group that is still to be entered
    ulong above;  // the same for the levels above
} tree_walk;

FORMULA real3 column3(global const uint *group, uint column) {
    return make3(REALS_AT(group, column * TREE_WIDTH), REALS_AT(group, (column + 1) * TREE_WIDTH),
                 REALS_AT(group, (column + 2) * TREE_WIDTH));
}

// A box is its middle and its half size.
FORMULA uint boxes_met(const tree_walk *walk) {
    global const uint *group =
        walk->words + walk->shape->first_box[walk->level] + walk->group * BOX_COLUMNS * TREE_WIDTH;
    uint met = 0;
    for (uint first = 0; first < TREE_WIDTH; first += LANES) {
        const real3 apart = subtract3(walk->centre, column3(group + first, 0)), size = column3(group + first, 3);
        const real3 outside =
            make3(greatest(magnitude(apart.x) - size.x, REAL(0.0)), greatest(magnitude(apart.y) - size.y, REAL(0.0)),
                  greatest(magnitude(apart.z) - size.z, REAL(0.0)));
        met |= lane_bits(dot3(outside, outside) <= walk->radius * walk->radius) << first;
    }
    return met;
}

FORMULA tree_walk walk_around(const world *w, global const wall_shape *shape, real3 centre, real radius) {
    tree_walk walk = {(global const uint *)w->walls, shape, centre, radius, shape->levels - 1, 0, 0, 0};
    walk.pending = boxes_met(&walk);
    return walk;
}

// Null after the last.
FORMULA global const uint *next_plates(tree_walk *walk) {
    for (;;) {
        if (walk->pending) {
            const uint child = walk->group * TREE_WIDTH + 31 - clz(walk->pending & -walk->pending);
            walk->pending &= walk->pending - 1;
            if (walk->level == 0)
                return walk->words + walk->shape->first_plate + child * PLATE_COLUMNS * TREE_WIDTH;
            walk->above = walk->above << TREE_WIDTH | walk->pending;
            walk->level--;
            walk->group = child;
            walk->pending = boxes_met(walk);
        } else if (walk->above) {
            walk->pending = (uint)walk->above & ((1u << TREE_WIDTH) - 1);
            walk->above >>= TREE_WIDTH;
            walk->level++;
            walk->group /= TREE_WIDTH;
        } else {
            return 0;
        }
    }
}

FORMULA mask is_far_past_edge(real3 from, real3 to, real3 normal, real room_squared) {
    const real3 edge = subtract3(to, from);
    const real inside = dot3(cross3(from, edge), normal);
    return (inside < REAL(0.0)) & (inside * inside > room_squared * dot3(edge, edge));
}

// The quick test's margin, in steps of the mesh's grid. It covers both the snapping of corners to that grid and the
// test's own rounding.
#define GRID_SLACK 4.0f

// The quick test, which divides nothing and reads no remainders: the ball cuts the triangle's plane in a disc, and no
// edge has all of that disc on its outer side.
FORMULA mask may_be_within(global const uint *plates, real3 centre, real reach) {
    const real3 a = subtract3(column3(plates, 0), centre), normal = column3(plates, PLATE_NORMAL);
    const real depth = dot3(a, normal), room_squared = reach * reach - depth * depth;
    const mask cuts = room_squared >= REAL(0.0);
    if (!any_lane(cuts))
        return cuts;
    const real3 b = subtract3(column3(plates, 3), centre), c = subtract3(column3(plates, 6), centre);
    return cuts & !(is_far_past_edge(a, b, normal, room_squared) | is_far_past_edge(b, c, normal, room_squared) |
                    is_far_past_edge(c, a, normal, room_squared));
}

FORMULA bool mesh_may_be_within(const world *w, global const wall_shape *shape, real3 centre, real reach) {
    tree_walk walk = walk_around(w, shape, centre, reach);
    for (global const uint *group; (group = next_plates(&walk));)
        for (uint first = 0; first < TREE_WIDTH; first += LANES)
            if (any_lane(may_be_within(group + first, centre, reach + GRID_SLACK * shape->grid)))
                return true;
    return false;
}

FORMULA twofold3 twofold_column(global const uint *plates, uint column) {
    const twofold3 made = {column3(plates, column), column3(plates, PLATE_REMAINDERS + column)};
    return made;
}

// The same point, with its value on the mesh's grid. Its difference from a corner is then exact.
FORMULA twofold3 on_grid(global const wall_shape *shape, twofold3 point) {
    const real3 steps = scale3(point.value, 1.0f / shape->grid);
    const real3 value =
        scale3(make3(nearest_whole(steps.x), nearest_whole(steps.y), nearest_whole(steps.z)), shape->grid);
    const twofold3 made = {value, add3(subtract3(point.value, value), point.remainder)};
    return made;
}

FORMULA twofold3 grid_difference(twofold3 a, twofold3 b) {
    const twofold3 made = {subtract3(a.value, b.value), subtract3(a.remainder, b.remainder)};
    return made;
}

FORMULA plate_side side_between(twofold3 start, twofold3 end) {
    const plate_side made = {rounded3(start), rounded3(grid_difference(end, start)), rounded_cross(start, end)};
    return made;
}

// The centre is on the grid.
FORMULA plate plates_at(global const uint *plates, twofold3 centre) {
    const twofold3 a = grid_difference(twofold_column(plates, 0), centre);
    const twofold3 b = grid_difference(twofold_column(plates, 3), centre);
    const twofold3 c = grid_difference(twofold_column(plates, 6), centre);
    const twofold3 normal = twofold_column(plates, PLATE_NORMAL);
    const plate made = {side_between(a, b), side_between(b, c), side_between(c, a), normal.value,
                        twofold_dot(a, normal).value};
    return made;
}

FORMULA real in_lane(real value, uint lane) {
    const real_lanes each = {value};
    return each.lane[lane];
}

FORMULA real3 in_lane3(real3 value, uint lane) {
    return make3(in_lane(value.x, lane), in_lane(value.y, lane), in_lane(value.z, lane));
}

// The first by rank of any lane, in all lanes.
FORMULA facet first_of_lanes(facet each) {
    const real_lanes rank = {each.rank};
    uint first = 0;
    FOR_LANES (lane, lane_bits(each.rank < NEVER))
        first = rank.lane[lane] < rank.lane[first] ? lane : first;
    const facet made = {in_lane3(each.point, first), in_lane3(each.normal, first), (real)(rank.lane[first]),
                        (word)(lane_bits(each.on_edge) >> first & 1u) != 0u,
                        WITH_PATCH(as_word(in_lane(as_real(each.patch), first)))};
    return made;
}

// The triangles near a sphere mostly fill a few groups of lanes. If they do, their facets are kept, and the tree is
// walked only once.
#define KEPT_OFFERS 6

typedef struct {
    facet kept[KEPT_OFFERS];
    uint count;  // also of those that there was no room for
    facet first; // of the new ones, in each lane
    uint left;   // how many are new
} facet_offers;

FORMULA void weigh_offer(facet_offers *offers, const facet_choice *choice, facet met, real radius) {
    const mask is_new = is_new_facet(choice, met, radius);
    offers->left += popcount(lane_bits(is_new));
    offers->first = choose_facet(is_new & (met.rank < offers->first.rank), met, offers->first);
}

FORMULA void offer(facet_offers *offers, const facet_choice *choice, facet met, real radius) {
    if (!any_lane(met.rank < NEVER))
        return;
    if (offers->count < KEPT_OFFERS)
        offers->kept[offers->count] = met;
    offers->count++;
    weigh_offer(offers, choice, met, radius);
}

FORMULA void offer_triangles(const world *w, global const wall_shape *shape, twofold3 centre, route along,
                             const facet_choice *choice, facet_offers *offers) {
    const real3 middle = add_scaled3(rounded3(centre), along.travel, REAL(0.5));
    const real length = length3(along.travel), reach = 1.0001f * (along.radius + along.margin + 0.5f * length);
    offers->count = 0;
    tree_walk walk = walk_around(w, shape, middle, reach);
    for (global const uint *group; (group = next_plates(&walk));) {
        for (uint part = 0; part < TREE_WIDTH; part += LANES) {
            mask counts = may_be_within(group + part, middle, reach + GRID_SLACK * shape->grid);
            if (!any_lane(counts))
                continue;
            const plate on = plates_at(group + part, centre);
            if (w->set.depth_axis == 0)
                counts &= cuts_plane(on, along.radius);
            facet met = facet_of_plate(on, along);
            met.rank = counts ? met.rank : NEVER;
            WITH_PATCH(met.patch =
                           (uint)(group - walk.words - shape->first_plate) / PLATE_COLUMNS + part + LANE_NUMBERS;)
            offer(offers, choice, met, along.radius);
            if (any_lane(met.on_edge & (met.rank < NEVER) & (length > REAL(0.0))))
                offer(offers, choice, facet_at_end(on, along, met), along.radius);
        }
    }
}

// Each turn finds the first facet that the earlier ones leave uncovered. The centre is on the grid.
FORMULA void choose_mesh_facets(const world *w, global const wall_shape *shape, twofold3 centre, route along,
                                facet_choice *choice) {
    facet_offers offers;
    offers.count = NONE;
    choice->count = 0;
    choice->fold = REAL(0.0);
    do {
        offers.first = no_facet();
        offers.left = 0;
        if (offers.count > KEPT_OFFERS)
            offer_triangles(w, shape, centre, along, choice, &offers);
        else
            for (uint k = 0; k < offers.count; k++)
                weigh_offer(&offers, choice, offers.kept[k], along.radius);
        if (!offers.left)
            return;
        take_facet(choice, first_of_lanes(offers.first), along.radius);
    } while ((offers.left > 1 || !choice->count) && choice->count < MOST_FACETS);
}

#endif
