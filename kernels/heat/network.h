// The conductances of all contacts, and sums over them. They are kept beside the neighbour lists and the links, so they
// hold until either changes.
#ifndef PRILL_HEAT_NETWORK_H
#define PRILL_HEAT_NETWORK_H

#include "heat/records.h"
#include "measure/pairs.h"

FORMULA global const heat_request *request_of(const world *w) {
    return (global const heat_request *)w->heat_tables;
}

FORMULA global heated_wall *heated_wall_at(const world *w, uint number) {
    return (global heated_wall *)((global heat_request *)w->heat_tables + 1) + number;
}

FORMULA global uint *wall_conductances(const world *w, uint number) {
    return network_part(w, HEAT_WALLS + number);
}

FORMULA global uint *listed_conductances(const world *w, const partners *each) {
    return wall_conductances(w, request_of(w)->walls) + (each->entries - w->neighbours);
}

FORMULA global uint *linked_conductances(const world *w) {
    return wall_conductances(w, request_of(w)->walls) + (size_t)w->set.list_capacity * SLICE;
}

// `link` is the one that led to the present partner, if the lists are done.
FORMULA void write_conductance(const world *w, const partners *each, word link, real conductance) {
    if (SOFT || each->taken <= each->longest) {
        write1(listed_conductances(w, each), each->taken - 1, conductance);
        return;
    }
    const word_lanes at = {link}, value = {as_word(conductance)};
    FOR_LANES (lane, lane_bits(each->valid))
        linked_conductances(w)[at.lane[lane]] = value.lane[lane];
}

FORMULA real read_conductance(const world *w, const partners *each, word link) {
    if (SOFT || each->taken <= each->longest)
        return REALS_IN(listed_conductances(w, each), each->taken - 1);
    return each->valid ? as_real(gather_words(linked_conductances(w), each->valid ? link : (word)(0))) : REAL(0.0);
}

// One over the heat that warms a sphere by a degree.
FORMULA real inverse_capacity_of(const world *w, real inverse_mass, word traits) {
    return inverse_mass *
           as_real(gather_words((global const uint *)request_of(w)->inverse_capacities, material_of(traits)));
}

FORMULA real inverse_capacity(const world *w, uint first) {
    global const uint *home = w->state + HOME(first);
    return inverse_capacity_of(w, REALS_IN(home, INVERSE_MASS), WORDS_IN(home, TRAITS));
}

// Its bits change only in sign if the two change places, so what one sphere gains the other loses.
FORMULA real warmer_by(twofold one, twofold other) {
    return (one.value - other.value) + (one.remainder - other.remainder);
}

// Sums the conductances between a block and other spheres; or with `of_flows`, the heat that they bring. The impulse
// solver's partners come in no order, so there a first turn finds the greatest term, and a second adds integers that
// count small parts of it.
FORMULA real sum_over_partners(const world *w, uint first, bool of_flows, twofold own, uint parity) {
    const mask is_there = !has_trait(WORDS_IN(w->state + HOME(first), TRAITS), UNCOUNTED);
    real sum = 0.0f, greatest_term = 0.0f, scale = 0.0f;
    wide_integer parts = 0;
#pragma nounroll
    for (uint turn = 0; turn < (SOFT ? 1 : 2); turn++) {
        partners each = partners_of(w, first, is_there);
        for (word link = each.link; next_partner(w, &each); link = each.link) {
            real term = read_conductance(w, &each, link);
            if (!any_lane(term > REAL(0.0)))
                continue;
            if (of_flows) {
                const real3 other = gather_records(temperatures_of(w, parity), each.slot).xyz;
                term *= warmer_by((twofold){other.x, other.y}, own);
            }
            if (SOFT)
                sum += term;
            else if (turn == 0)
                greatest_term = greatest(greatest_term, magnitude(term));
            else
                parts += WIDE(convert_long)(term * scale);
        }
        scale = scale_of_integers(greatest_term);
    }
    return SOFT ? sum : WIDE(convert_float)(parts) / scale;
}

#endif
