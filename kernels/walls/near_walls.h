// The walls that a block of soft spheres may touch. Each row has a key and a history, and keys rise from row to row. A
// plain wall has one row, and a shape a row for each facet that it can have.
#ifndef PRILL_WALLS_NEAR_WALLS_H
#define PRILL_WALLS_NEAR_WALLS_H

#include "core/history.h"
#include "core/state.h"

#define GENEROUS 1.0001f

// A shape's row that holds no history has one of these codes in its key, in place of a normal's. FAR_ENTRY is an unused
// row. NEAR_ENTRY is an unused first row of a sphere that is near the shape. BARE_ENTRY is a facet whose contact
// remembers nothing.
enum idle_entry { FAR_ENTRY, NEAR_ENTRY, BARE_ENTRY };

// A sphere that wraps round a periodic axis may land next to such a wall, wherever its anchor is.
FORMULA bool wraps_across(const world *w, plane wall) {
    const real3 along =
        make3(wall.normal.x * w->set.period[0], wall.normal.y * w->set.period[1], wall.normal.z * w->set.period[2]);
    return any_lane(dot3(along, along) > REAL(0.0));
}

FORMULA uint list_plain_walls(const world *w, uint first, global uint *row) {
    const real4 anchor = load_records(w->anchors, first);
    const real reach = anchor.w + w->set.wall_reach;
    uint count = 0;
    for (uint index = 0; index < w->set.wall_count; index++) {
        if (shape_number(w, index))
            continue;
        const plane wall = plane_at(w, index);
        const real3 offset = offset_from(anchor.xyz, zero3(), wall);
        const real slack = 0x1p-20f * length3(offset) * (row ? 1.0f : 2.0f);
        if (!any_lane(dot3(offset, wall.normal) < reach * (row ? 1.0f : GENEROUS) + slack) && !wraps_across(w, wall))
            continue;
        if (row)
            WORDS_IN(row, count * HISTORY_COLUMNS(w->set)) = FIRST_WALL_KEY + index;
        count++;
    }
    return count;
}

// A shape's rows take the keys of the springs that were packed, so that those are looked up as any others are.
FORMULA uint list_shapes(const world *w, uint first, global uint *row, uint count) {
    const word near = WORDS_AT(near_plane(w, NEAR_SHAPES), first);
    history_cursor past = history_of(w->even_history, w->state + HOME(first));
    for (uint number = 0; number < w->set.shape_count; number++) {
        const word is_near = near >> number % 32 & 1u;
        if (!any_lane(is_near != 0u))
            continue;
        const uint slots = shape_at(w, number)->most_facets;
        word from = first_key_of_wall((word)(shape_at(w, number)->index));
        const word first_key = from;
        for (uint slot = 0; row && slot < slots; slot++) {
            if (slot == 0)
                read_key(&past);
            skip_to(&past, from, (mask)(-1), HISTORY_COLUMNS(w->set) * SLICE);
            const mask is_kept = past.key <= first_key + CODE_MASK;
            WORDS_IN(row, (count + slot) * HISTORY_COLUMNS(w->set)) =
                is_kept ? past.key : first_key + (slot == 0 ? is_near : (word)(FAR_ENTRY));
            from = is_kept ? past.key + 1u : from;
        }
        count += slots;
    }
    return count;
}

// Returns how many rows there are. `row` is null while counting.
FORMULA uint find_walls(const world *w, uint first, global uint *row) {
    const uint count = list_plain_walls(w, first, row);
    return w->set.shape_count ? list_shapes(w, first, row, count) : count;
}

#endif
