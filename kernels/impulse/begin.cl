// The start of a step: from the state to paths.
#include "impulse/contacts.h"

// Walls, and empty slots, read the record after the last sphere's.
FORMULA void clear_ground(const world *w) {
    const uint ground = w->set.stored;
    path_pairs(w, PATH_SWEEP)[ground] = path_pairs(w, PATH_DETAIL)[ground] = 0.0f;
    body_pairs(w, 0)[ground] = body_pairs(w, 1)[ground] = 0.0f;
    path_plane(w, PATH_SPIN)[ground] = body_plane(w, 0, BODY_TRAVEL)[ground] = body_plane(w, 1, BODY_TRAVEL)[ground] =
        0.0f;
}

FORMULA void begin_block(const world *w, uint first) {
    global const uint *home = w->state + HOME(first);
    path own = {read3(home, POSITION),
                read3(home, POSITION + 3),
                read3(home, VELOCITY),
                acceleration_of(w, first),
                REAL(0.0),
                REAL(0.0),
                REALS_IN(home, RADIUS),
                WORDS_IN(home, TRAITS)};
    own.reach = reach_along(w, own);
    store_pairs(path_pairs(w, PATH_SWEEP), first, sweep_of(own));
    store_pairs(path_pairs(w, PATH_DETAIL), first, detail_of(own));
    store_records(path_plane(w, PATH_SPIN), first, read3(home, SPIN), REAL(0.0));
    for (uint which = FIRST_CLAIM; which <= LAST_PARTNER; which++)
        WORDS_AT(chain(w, which), first) = NONE;
    for (uint round = 0; w->set.is_wet && round < IMPACT_ROUNDS; round++)
        WORDS_AT(chain(w, STRUCK_PARTNERS + round), first) = NONE;
    // Loaded and fixed spheres are flagged in advance as having lasting contacts. A needless flag costs only time,
    // and these let the search skip most of the pairs in a pile. In a wet world all are, since any impact leaves a
    // bridge.
    const mask is_held = w->set.is_wet ? (mask)(-1) : has_trait(own.traits, LOADED | FIXED);
    const mask may_last = is_held & !has_trait(own.traits, REMOVED);
    BYTES_AT(flags(w, MAY_LAST), first) = WIDE(convert_uchar)(one_if(may_last));
    for (uint which = CHANGED; which <= STIRRED + 1; which++)
        BYTES_AT(flags(w, which), first) = 0;
    if (is_worked_on(w))
        write1(movers_of(w, first), MOVER_WALL_WORK, 0.0f);
    queue_strays(w, 0, !has_trait(own.traits, REMOVED), first + LANE_NUMBERS, own, load_records(w->anchors, first));
}

STAGE(begin_paths) {
    if (item == 0)
        clear_ground(w);
    FOR_BLOCKS (first, w->set.count)
        begin_block(w, first);
}
