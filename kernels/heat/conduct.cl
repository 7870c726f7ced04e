// One explicit step of the temperatures, through the conductances that have been found.
#include "clumps/storage.h"
#include "core/exact_sum.h"
#include "heat/network.h"

// The host holds a temperature as one double, and must be able to split that into the same two floats again. So the
// remainder is rounded to the 46th bit of the whole, and the two are then added once more, which breaks a tie as the
// host does.
FORMULA twofold fit_for_a_double(twofold number) {
    const real rounder = as_real(as_word(number.value) & 0x7f800000u) * 0x1.8p-22f;
    const real remainder = (number.remainder + rounder) - rounder, value = number.value + remainder;
    const twofold made = {value, remainder - (value - number.value)};
    return made;
}

FORMULA real flow_from_walls(const world *w, uint first, twofold own, bool is_last) {
    real sum = 0.0f;
    for (uint number = 0; number < request_of(w)->walls; number++) {
        const real conductance = REALS_AT(wall_conductances(w, number), first);
        if (!any_lane(conductance > REAL(0.0)))
            continue;
        global heated_wall *wall = heated_wall_at(w, number);
        const real flow = conductance * warmer_by((twofold){(real)(wall->temperature), (real)(wall->remainder)}, own);
        add_exactly(is_last ? wall->last.words : wall->earlier.words, conductance > REAL(0.0), flow);
        sum += flow;
    }
    return sum;
}

STAGE(conduct_heat) {
    const uint parity = phase % 2;
    const bool is_last = phase / 2;
    FOR_BLOCKS (first, w->set.count) {
        const real3 record = load_records(temperatures_of(w, parity), first).xyz;
        twofold own = {record.x, record.y};
        const real flow = sum_over_partners(w, first, true, own, parity) + flow_from_walls(w, first, own, is_last);
        accumulate(&own.value, &own.remainder, flow * (request_of(w)->span * inverse_capacity(w, first)));
        own = fit_for_a_double(own);
        store_records(temperatures_of(w, !parity), first, make3(own.value, own.remainder, REAL(0.0)), REAL(0.0));
        if (is_last) {
            global uint *home = OPTIONAL_HOME(w, w->optional, first, temperature);
            write1(home, 0, own.value);
            write1(home, 1, own.remainder);
        }
    }
}

// A clump has one temperature. After each pass its members share their heat, by their capacities. The phase is that of
// the pass.
STAGE(level_clumps) {
    global float4 *records = temperatures_of(w, !(phase % 2));
    FOR_BLOCKS (first, w->set.clump_count) {
        const word count = members_in(w, first);
        const real3 leading = gather_records(records, enrolled_member(w, first, count, 0).slot).xyz;
        twofold level = {leading.x, leading.y};
        real heat = 0.0f, capacity = 0.0f;
        for (uint number = 0; number < greatest_lane(count); number++) {
            const enrolled member = enrolled_member(w, first, count, number);
            const real3 own = gather_records(records, member.slot).xyz;
            const real inverse = inverse_capacity_of(w, as_real(gather_column(w, member.slot, INVERSE_MASS)),
                                                     gather_column(w, member.slot, TRAITS));
            const real share = member.is_there & (inverse > REAL(0.0)) ? 1.0f / inverse : REAL(0.0);
            heat += share * (member.is_there ? warmer_by((twofold){own.x, own.y}, level) : REAL(0.0));
            capacity += share;
        }
        accumulate(&level.value, &level.remainder, ratio(heat, capacity));
        level = fit_for_a_double(level);
        const real_lanes values = {level.value}, remainders = {level.remainder};
        for (uint number = 0; number < greatest_lane(count); number++) {
            const enrolled member = enrolled_member(w, first, count, number);
            const word_lanes slots = {member.slot};
            FOR_LANES (lane, lane_bits(member.is_there & (capacity > REAL(0.0)))) {
                global uint *home = OPTIONAL_HOME(w, w->optional, slots.lane[lane], temperature);
                records[slots.lane[lane]] = (float4)(values.lane[lane], remainders.lane[lane], 0.0f, 0.0f);
                home[0] = as_uint(values.lane[lane]);
                home[SLICE] = as_uint(remainders.lane[lane]);
            }
        }
    }
}
