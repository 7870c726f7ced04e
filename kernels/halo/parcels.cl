// Finding the spheres that other ranks need, and moving whole spheres to and from the host.
#include "core/state.h"
#include "neighbours/sort.cl"

FORMULA global border_request *border_request_of(const world *w) {
    return (global border_request *)w->parcels;
}

// The host decides, and this only spares it the rest. So it errs well on the side of the border.
FORMULA mask is_on_border(const world *w, global const uint *home) {
    global const border_request *request = border_request_of(w);
    const real3 position = read3(home, POSITION), ones = make3(REAL(1.0), REAL(1.0), REAL(1.0));
    const real3 centre =
        w->set.deforms ? times_vector((triangular){ones, SPREAD(w->set.cell.upright)}, position) : position;
    const real radius =
        request->stretch * (1.001f * (REALS_IN(home, RADIUS) + request->padding) + 64.0f * rounding_at(w, position));
    const box3 inside = {add_scaled3(SPREAD(request->low), ones, radius),
                         add_scaled3(SPREAD(request->high), ones, -radius)};
    mask is_near =
        is_outside(centre, inside) | has_trait((word)(request->boulder_levels) >> level_of(WORDS_IN(home, TRAITS)), 1);
    periods upright = periods_of(w);
    upright.deforms = false;
    for (uint k = 0; k < request->outposts; k++) {
        const float4 ball = vload4(k, (global const float *)(request + 1));
        const real3 apart = nearest_image(subtract3(centre, spread(ball)), upright);
        is_near |= dot3(apart, apart) <= (radius + 1.001f * ball.w) * (radius + 1.001f * ball.w);
    }
    return is_near;
}

FORMULA void enter_border(const world *w, uint first, uint lanes) {
    global border_request *request = border_request_of(w);
    global border_entry *entries = (global border_entry *)((global float *)(request + 1) + 4 * request->outposts);
    uint place = atomic_add(&request->count, popcount(lanes));
    FOR_LANES (lane, lanes) {
        global const uint *home = w->state + HOME(first + lane);
        global const float *numbers = (global const float *)home;
        const border_entry made = {
            first + lane,
            home[ID * SLICE],
            home[TRAITS * SLICE],
            home[HISTORY_COUNT * SLICE],
            {numbers[POSITION * SLICE], numbers[(POSITION + 1) * SLICE], numbers[(POSITION + 2) * SLICE]},
            numbers[RADIUS * SLICE]};
        if (place < request->capacity)
            entries[place] = made;
        place++;
    }
}

// With the border come the ghosts, and the slots that hold no sphere.
STAGE(list_border) {
    global border_request *request = border_request_of(w);
    word history_end = 0;
    FOR_BLOCKS (first, w->set.stored) {
        global const uint *home = w->state + HOME(first);
        const mask is_own = !has_trait(WORDS_IN(home, TRAITS), UNCOUNTED);
        const word length = WORDS_IN(home, HISTORY_COUNT) * (HISTORY_COLUMNS(w->set) * SLICE);
        history_end = max(history_end, (is_own & (length > 0u)) ? WORDS_IN(home, HISTORY_ROW) + length : (word)(0));
        const mask wanted = request->stride ? is_own & ((first + LANE_NUMBERS) % request->stride == 0u)
                                            : !is_own | is_on_border(w, home);
        if (any_lane(wanted))
            enter_border(w, first, lane_bits(wanted));
    }
    if (any_lane(history_end > 0u))
        atomic_max(&request->history_end, greatest_lane(history_end));
}

FORMULA void copy_words(global uint *parcel, global uint *home, uint count, bool packs) {
    for (uint k = 0; k < count; k++) {
        if (packs)
            parcel[k] = home[k * SLICE];
        else
            home[k * SLICE] = parcel[k];
    }
}

FORMULA void copy_parcel(const world *w, parcel_label label, bool with_history, bool packs) {
    global uint *parcel = w->parcels + label.start, *home = w->state + HOME(label.slot);
    global uint *history = w->set.is_soft || w->control->parity ? w->even_history : w->odd_history;
    const uint width = w->set.optional_width;
    copy_words(parcel, home, COLUMNS, packs);
    copy_words(parcel + COLUMNS, w->optional + HOME_AMONG(label.slot, SLICE, width), width, packs);
    if (!with_history)
        parcel[HISTORY_COUNT] = 0;
    copy_words(parcel + COLUMNS + width, history + parcel[HISTORY_ROW], parcel[HISTORY_COUNT] * HISTORY_COLUMNS(w->set),
               packs);
}

FORMULA parcel_label label_at(const world *w, uint index) {
    return ((global const parcel_label *)(w->parcels + 1))[index];
}

// The phase says whether the history goes too.
STAGE(pack_parcels) {
    FOR_SPHERES (index, w->parcels[0])
        copy_parcel(w, label_at(w, index), phase, true);
}

// The host has given each parcel the row for its history.
STAGE(place_parcels) {
    FOR_SPHERES (index, w->parcels[0]) {
        const parcel_label label = label_at(w, index);
        if (label.start != NONE)
            copy_parcel(w, label, true, false);
        for (uint column = 0; label.start == NONE && column < COLUMNS; column++)
            w->state[HOME(label.slot) + column * SLICE] = column == TRAITS ? REMOVED | FIXED : 0;
    }
}

// How many of the listed slots, which rise, are below this one.
FORMULA uint count_below(global const uint *slots, uint count, uint slot) {
    uint low = 0;
    for (uint high = count; low < high;) {
        const uint middle = (low + high) / 2;
        if (slots[middle] < slot)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// As rank_by_weight, but the listed slots go to the front. The array `parcels` has their number, and then them.
STAGE(lead_with_border) {
    global const uint *slots = w->parcels + 1;
    const uint count = w->parcels[0];
    uint passed = count_below(slots, count, item * CHUNK);
    FOR_SPHERES (sphere, w->set.stored) {
        const bool leads = passed < count && slots[passed] == sphere, is_live = sphere < w->set.count;
        const uint place = leads ? passed++ : count + sphere - passed;
        if (is_live)
            sort_array(w, SORT_KEY)[sphere] = ROW_HOME(rows_of(w, NEIGHBOUR_ROWS)[sphere / SLICE], sphere, 1);
        sort_array(w, SORT_RANK)[sphere] = place;
        sort_array(w, SORT_ORDER)[place] = sphere;
        counts_of(w, CONTACT_ROWS)[place] = is_live ? counts_of(w, NEIGHBOUR_ROWS)[sphere] : 0;
    }
}

// Strays find the spheres through the grid. The phase says whether they had left its order before.
STAGE(follow_border) {
    FOR_SPHERES (sphere, w->set.stored)
        w->places[sphere] = sort_array(w, SORT_RANK)[phase ? w->places[sphere] : sphere];
}
