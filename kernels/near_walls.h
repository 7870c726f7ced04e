// The walls in the force solver's lists.
#ifndef PRILL_NEAR_WALLS_H
#define PRILL_NEAR_WALLS_H

#include "state.h"

#define GENEROUS 1.0001f

// What the springs of a listed wall are remembered by. Keys rise along a list.
FORMULA word wall_key(const world *w, word entry) {
    return FIRST_WALL_KEY + entry;
}

// A sphere that wraps round a periodic axis may land next to such a wall, wherever its anchor is.
FORMULA bool wraps_across(const world *w, plane wall) {
    const real3 along =
        make3(wall.normal.x * w->set.period[0], wall.normal.y * w->set.period[1], wall.normal.z * w->set.period[2]);
    return any_lane(dot3(along, along) > REAL(0.0));
}

// For the force solver, the walls that any sphere of the block may touch. `row` is null while counting.
FORMULA void find_walls(const world *w, uint first, global uint *row) {
    const real4 anchor = load_records(w->anchors, first);
    uint count = 0;
    for (uint index = 0; w->set.is_soft && index < w->set.wall_count; index++) {
        const plane wall = plane_at(w, index);
        const real3 offset = offset_from(anchor.xyz, zero3(), wall);
        const real slack = 0x1p-20f * length3(offset) * (row ? 1.0f : 2.0f);
        if (!any_lane(dot3(offset, wall.normal) < anchor.w * (row ? 1.0f : GENEROUS) + slack) && !wraps_across(w, wall))
            continue;
        if (row)
            WORDS_IN(row, count) = index;
        count++;
    }
    WORDS_AT(counts_of(w, WALL_COUNTS), first) = count;
}

#endif
