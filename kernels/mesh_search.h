// Searching a mesh for one sphere. Here the lanes hold boxes or triangles, and all have the same sphere.
#ifndef PRILL_MESH_SEARCH_H
#define PRILL_MESH_SEARCH_H

#include "world.h"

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

FORMULA plate plates_at(global const uint *plates, real3 centre) {
    const plate whole = {column3(plates, 0), column3(plates, 3), column3(plates, 6), column3(plates, 9)};
    return plate_from(whole, centre);
}

FORMULA mask is_far_past_edge(real3 from, real3 to, real3 normal, real room_squared) {
    const real3 edge = subtract3(to, from);
    const real inside = dot3(cross3(from, edge), normal);
    return (inside < REAL(0.0)) & (inside * inside > room_squared * dot3(edge, edge));
}

// The quick test, which divides nothing: a ball at the origin cuts the triangle's plane in a disc, and no edge has all
// of that disc on its outer side.
FORMULA mask may_be_within(plate on, real reach) {
    const real depth = dot3(on.a, on.normal), room_squared = reach * reach - depth * depth;
    const mask cuts = room_squared >= REAL(0.0);
    if (!any_lane(cuts))
        return cuts;
    return cuts & !(is_far_past_edge(on.a, on.b, on.normal, room_squared) |
                    is_far_past_edge(on.b, on.c, on.normal, room_squared) |
                    is_far_past_edge(on.c, on.a, on.normal, room_squared));
}

FORMULA bool mesh_may_be_within(const world *w, global const wall_shape *shape, real3 centre, real reach) {
    tree_walk walk = walk_around(w, shape, centre, reach);
    for (global const uint *group; (group = next_plates(&walk));)
        for (uint first = 0; first < TREE_WIDTH; first += LANES)
            if (any_lane(may_be_within(plates_at(group + first, centre), reach)))
                return true;
    return false;
}

FORMULA real in_lane(real value, uint lane) {
    const real_lanes each = {value};
    return each.lane[lane];
}

FORMULA real3 in_lane3(real3 value, uint lane) {
    return make3(in_lane(value.x, lane), in_lane(value.y, lane), in_lane(value.z, lane));
}

FORMULA facet choose_facet(mask condition, facet one, facet other) {
    const facet made = {choose3(condition, one.point, other.point), choose3(condition, one.normal, other.normal),
                        condition ? one.rank : other.rank};
    return made;
}

// The first by rank of any lane, in all lanes.
FORMULA facet first_of_lanes(facet each) {
    const real_lanes rank = {each.rank};
    uint first = 0;
    FOR_LANES (lane, lane_bits(each.rank < NEVER))
        first = rank.lane[lane] < rank.lane[first] ? lane : first;
    const facet made = {in_lane3(each.point, first), in_lane3(each.normal, first), (real)(rank.lane[first])};
    return made;
}

// Each walk finds the first facet that the earlier ones leave uncovered. Returns how many there are.
FORMULA uint mesh_facets(const world *w, global const wall_shape *shape, real3 centre, real3 remainder, route along,
                         facet found[MOST_FACETS]) {
    const real3 middle = add_scaled3(add3(centre, remainder), along.travel, REAL(0.5));
    const real reach = 1.0001f * (along.radius + along.margin + 0.5f * length3(along.travel));
    uint count = 0;
    for (uint left = 2; left > 1 && count<MOST_FACETS; count += left> 0) {
        facet first = {zero3(), zero3(), NEVER};
        left = 0;
        tree_walk walk = walk_around(w, shape, middle, reach);
        for (global const uint *group; (group = next_plates(&walk));) {
            for (uint part = 0; part < TREE_WIDTH; part += LANES) {
                const plate on = plate_from(plates_at(group + part, centre), remainder);
                mask counts = may_be_within(plate_from(on, scale3(along.travel, REAL(0.5))), reach);
                if (!any_lane(counts))
                    continue;
                const facet met = facet_of_plate(on, along);
                counts &= met.rank < NEVER;
                for (uint k = 0; k < count; k++)
                    counts &= !covers(found[k], met, along.radius);
                left += popcount(lane_bits(counts));
                first = choose_facet(counts & (met.rank < first.rank), met, first);
            }
        }
        if (left)
            found[count] = first_of_lanes(first);
    }
    return count;
}

#endif
