// Finding the conductance of each contact, from the state between two steps.
#include "cohesion/cohesion.h" // a file is spliced in only once, and either branch below may need this one
#include "heat/network.h"
#include "measure/shapes.h"
#include "physics/heat.h"

#ifdef LAW_RADIUS
#include "force/chosen_law.h"
#endif
#ifdef WET
#include "heat/bridges.h"
#endif

FORMULA global float8 *heat_places(const world *w) {
    return (global float8 *)network_part(w, HEAT_PLACES);
}

STAGE(write_heat_records) {
    FOR_BLOCKS (first, w->set.count) {
        const placed_sphere own = placed_block(w, first);
        global const uint *temperature = OPTIONAL_HOME(w, w->optional, first, temperature);
        store_pairs(heat_places(w), first, to_pairs(own.position, own.radius, own.remainder, as_real(own.traits)));
        store_records(temperatures_of(w, 0), first,
                      make3(REALS_IN(temperature, 0), REALS_IN(temperature, 1), REAL(0.0)), REAL(0.0));
    }
}

// A rigid pair that carried a load may have left the lists.
STAGE(link_loaded) {
#if !SOFT
    if (phase == CLEARING_SLOTS)
        clear_slots_stage(w, item, 0);
    else if (phase == ENTERING_SLOTS)
        enter_slots_stage(w, item, 0);
    else
        link_parted_stage(w, item, 0);
#endif
}

FORMULA conduction conduction_between(const world *w, word traits, word other_traits) {
    global const float4 *table = (global const float4 *)heated_wall_at(w, request_of(w)->walls);
    const real3 found =
        w->set.materials == 1 ? spread(*table) : gather_records(table, pair_of_materials(w, traits, other_traits)).xyz;
    const conduction made = {found.x, found.y};
    return made;
}

FORMULA real by_overlap(const world *w, mask wanted, placed_sphere own, real other_radius, word other_traits,
                        real overlap) {
    const mask touches = wanted & (overlap > REAL(0.0));
    if (!any_lane(touches))
        return REAL(0.0);
    const soft_pair pair = {
        {zero3(), zero3(), own.radius, REAL(0.0)}, {zero3(), zero3(), other_radius, REAL(0.0)}, zero3(), overlap};
#ifdef LAW_RADIUS
    const coefficients with = coefficients_between(w, own.traits, other_traits);
    const real circle = law_contact_radius(&with, pair);
#else
    const real circle = hertz_radius(pair);
#endif
    return touches ? conductance_of_circle(conduction_between(w, own.traits, other_traits), circle, own.radius,
                                           other_radius)
                   : REAL(0.0);
}

// Whether a contact conducts by its load. `traits` are those that both its sides have.
FORMULA mask bears_load(const world *w, word traits) {
    return !SOFT && request_of(w)->bears_loads ? !has_trait(traits, FIXED) : (mask)(0);
}

// Both spheres read the load from the same history: that of the lower id, unless that sphere is fixed.
FORMULA real by_load(const world *w, mask wanted, placed_pair pair, history_cursor past) {
    pair.exists &= wanted;
    pair.is_turned |= !has_trait(pair.other.traits, FIXED) & (pair.other.id < pair.own.id);
    const mask remembers = find_pair_entry(w, pair, &past);
    if (!any_lane(remembers))
        return REAL(0.0);
    const real along = ratio(dot3(recall3(&past, FORCE, remembers), pair.separation), length3(pair.separation));
    real pressing = pair.is_turned ? -along : along;
#ifdef WET
    pressing += is_kept(&past, remembers)
                    ? bridge_load(w, pair.own, pair.other.radius, pair.other.traits, -pair.overlap)
                    : REAL(0.0);
#endif
    return conductance_of_load(conduction_between(w, pair.own.traits, pair.other.traits), pressing, pair.own.radius,
                               pair.other.radius);
}

FORMULA real conductance_with_partner(const world *w, const partners *each, placed_sphere own, history_cursor past) {
    const real8 place = gather_pairs(heat_places(w), each->slot);
    const placed_sphere other = {place.first.xyz,
                                 place.second.xyz,
                                 place.first.w,
                                 as_word(place.second.w),
                                 SOFT ? (word)(0) : gather_ids(w, each->slot),
                                 each->slot};
    const placed_pair pair = pair_of(w, own, other, each->valid);
    const mask bears = bears_load(w, own.traits & other.traits);
    real found = by_overlap(w, pair.exists & !bears, own, other.radius, other.traits, pair.overlap);
    if (SOFT)
        return found;
    found += by_load(w, bears, pair, past);
    return is_repeated(w, each, found > REAL(0.0)) ? REAL(0.0) : found;
}

FORMULA real by_loads_on_wall(const world *w, uint first, global const heated_wall *wall, placed_sphere own,
                              history_cursor past) {
    const conduction with = conduction_between(w, own.traits, (word)(wall->material));
    real sum = 0.0f;
    for (skip_to(&past, (word)(FIRST_WALL_KEY), (mask)(-1), HISTORY_STRIDE); any_lane(past.left > 0u);
         next_entry(w, &past)) {
        const mask carries = (past.left > 0u) & (wall_of_key(past.key) == wall->index);
        if (!any_lane(carries))
            continue;
        const real3 normal =
            choose3(past.key < FIRST_FACET_KEY, plane_at(w, wall->index).normal, normal_in_key(past.key));
        real pressing = carries ? dot3(recall3(&past, FORCE, carries), normal) : REAL(0.0);
#ifdef WET
        const real gap = gap_to_wall(w, first, wall->index, own, past.key);
        pressing += is_kept(&past, carries) ? bridge_load(w, own, REAL(0.0), (word)(wall->material), gap) : REAL(0.0);
#endif
        sum += conductance_of_load(with, pressing, own.radius, REAL(0.0));
    }
    return sum;
}

// No fixed sphere is marked with the shapes that are near it, so it looks at them all.
FORMULA real by_overlaps_with_shape(const world *w, uint first, global const heated_wall *wall, mask wanted,
                                    placed_sphere own) {
    travellers who =
        standing_spheres(w, first, own, standing_trip(own.radius, read3(w->state + HOME(first), VELOCITY)));
    who.near = !wanted ? (word)(0) : has_trait(own.traits, FIXED) ? (word)(NONE) : who.near;
    shape_touches met;
    const uint facets = standing_touches(w, shape_number(w, wall->index) - 1, who, &met);
    real sum = 0.0f;
    for (uint k = 0; k < facets; k++) {
        const placed_facet under = met.lists[0].slots[k];
        sum += by_overlap(w, met.keys[k] != NONE, own, REAL(0.0), (word)(wall->material),
                          own.radius - (SOFT ? pressed_height(under, own.radius) : under.height));
    }
    return sum;
}

FORMULA real conductance_with_wall(const world *w, uint first, global const heated_wall *wall, placed_sphere own,
                                   history_cursor past) {
    const mask overlaps = !has_trait(own.traits, REMOVED) & !bears_load(w, own.traits);
    real found = !SOFT && request_of(w)->bears_loads ? by_loads_on_wall(w, first, wall, own, past) : REAL(0.0);
    if (!shape_number(w, wall->index))
        found += by_overlap(w, overlaps, own, REAL(0.0), (word)(wall->material),
                            own.radius - height_above(own.position, own.remainder, plane_at(w, wall->index)));
    else if (MEETS_SHAPES && any_lane(overlaps))
        found += by_overlaps_with_shape(w, first, wall, overlaps, own);
    return has_trait(own.traits, GHOST) ? REAL(0.0) : found;
}

// It is the last stage of a try, so it also says whether the strays or the links had room.
STAGE(find_conductances) {
    real quickest = 0.0f;
    FOR_BLOCKS (first, w->set.count) {
        const placed_sphere own = placed_block(w, first);
        history_cursor past = {0};
        if (!SOFT)
            past = history_in(w, own.slot, bears_load(w, own.traits));
        partners each = partners_of(w, first, !has_trait(own.traits, UNCOUNTED));
        for (word link = each.link; next_partner(w, &each); link = each.link)
            write_conductance(w, &each, link, conductance_with_partner(w, &each, own, past));
        real total = sum_over_partners(w, first, false, (twofold){REAL(0.0), REAL(0.0)}, 0);
        for (uint number = 0; number < request_of(w)->walls; number++) {
            const real found = conductance_with_wall(w, first, heated_wall_at(w, number), own, past);
            WORDS_AT(wall_conductances(w, number), first) = as_word(found);
            total += found;
        }
        quickest = greatest(quickest, total * inverse_capacity(w, first));
    }
    tally_greatest(&w->control->quickest_heating, quickest, 0.0f);
    if (!SOFT && item == 0)
        w->control->overflow = overflow_of(w, 0);
}
