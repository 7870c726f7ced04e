// The swept search of a sphere whose path has left its skin. It is linked, both ways, to whatever it may meet, so that
// lists and links together always hold every pair that can meet, however old the lists are.
#include "impulse/paths.h"
#include "impulse/rounds.h"

// On a GPU, so many adjacent work-items share each stray, and take the candidates in turn.
#define SHARERS (SLICE / LANES)

// Links the stray, both ways, to a sphere for each bit of `lanes`. That sphere is `first + lane`, or `names[first +
// lane]` if `names` is given.
FORMULA void add_links(const world *w, uint stray, uint lanes, uint first, global const uint *names) {
    uint place = atomic_add(&w->control->links, 2 * popcount(lanes));
    FOR_LANES (lane, lanes) {
        const uint other = names ? names[first + lane] : first + lane;
        if (place < w->set.link_capacity && other != stray) {
            w->links[place] = (uint2)(other, atomic_xchg(chain(w, FIRST_LINK) + stray, place));
            w->links[place + 1] = (uint2)(stray, atomic_xchg(chain(w, FIRST_LINK) + other, place + 1));
        }
        place += 2;
    }
}

// Links the stray to each sphere, from `from` up to `until`, whose bounding ball meets `ball`. If `names` is given,
// entry k is the sphere names[k]. Its ball is balls[k] or, if `scattered`, balls[names[k]].
FORMULA void link_to_balls(const world *w, uint stray, float4 ball, global const float4 *balls, uint from, uint until,
                           global const uint *names, bool scattered) {
    for (uint first = from / LANES * LANES + w->own_item % SHARERS; first < until; first += SLICE) {
        const real4 other = scattered ? gather_records(balls, WORDS_AT(names, first)) : load_records(balls, first);
        const real3 apart = nearest_in(w, subtract3(other.xyz, spread(ball)));
        const real reach = other.w + ball.w;
        const word index = first + LANE_NUMBERS;
        const mask near = (index >= from) & (index < until) & (dot3(apart, apart) < reach * reach);
        if (any_lane(near))
            add_links(w, stray, lane_bits(near), first, names);
    }
}

// Covers the path with balls about a cell long, or with one ball if the level has fewer cells than that would take.
FORMULA void link_to_anchors(const world *w, uint stray, float4 whole, grid_level level) {
    const float8 sweep = path_pairs(w, PATH_SWEEP)[stray];
    const float4 start = sweep.even;
    const float3 travel = sweep.s135 * w->set.dt;
    const float distance = sqrt(travel.x * travel.x + travel.y * travel.y + travel.z * travel.z);
    const float wanted = distance / (2.0f * level.reach + start.w);
    const uint pieces = wanted < (float)(level.cells[0] * level.cells[1] * level.cells[2]) ? (uint)wanted + 1 : 1;
    for (uint piece = 0; piece < pieces; piece++) {
        const float3 middle = start.xyz + travel * ((piece + 0.5f) / pieces);
        const float radius = whole.w + distance * (0.5f / pieces - 0.5f + 0x1p-20f);
        for (runs r = runs_over(w, level, middle - radius, middle + radius); next_run(&r);)
            if (r.from < r.until)
                link_to_balls(w, stray, (float4)(middle, radius), w->anchors, r.from, r.until,
                              w->set.is_regrouped ? w->places : 0, w->set.is_regrouped);
    }
}

STAGE(link_strays) {
    const uint until = strays_before(w, phase + 1), teams = w->items / SHARERS;
    if (!takes_round(w, phase) || until > w->set.stray_capacity || item >= teams * SHARERS)
        return;
    for (uint place = strays_before(w, phase) + item / SHARERS; place < until; place += teams) {
        const uint stray = w->strays[place];
        const float4 ball = w->stray_balls[place];
        link_to_balls(w, stray, ball, w->stray_balls, 0, place, w->strays, false);
        for (uint level = 0; level < w->set.level_count; level++)
            link_to_anchors(w, stray, ball, w->levels[level]);
    }
}
