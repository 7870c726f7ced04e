// The impulse solver's facets. Before each search, every sphere whose path has changed gets a new chain of them.
#include "entry.h"
#include "paths.h"
#include "shapes.h"

// Only a load that a checkpoint would keep is recalled.
FORMULA load recall_facet(const world *w, uint first, word key) {
    history past = history_of(w->control->parity ? w->even_loads : w->odd_loads, w->state + HOME(first));
    past.left = key != NONE ? past.left : (word)(0);
    load carried = {zero3(), zero3()};
    real nearest = FAR_KEY;
    for (; any_lane(past.left > 0u); past.left -= one_if(past.left > 0u), past.at += LOAD_COLUMNS(w->set) * SLICE) {
        read_key(&past);
        const real distance = distance_of_keys(key, past.key);
        mask is_nearer = (past.left > 0u) & (distance < nearest);
        if (!any_lane(is_nearer))
            continue;
        const load old = {recall3(&past, FORCE, is_nearer),
                          w->set.has_rolling ? recall3(&past, ROLLING_TORQUE, is_nearer) : zero3()};
        is_nearer &= dot3(old.force, old.force) + dot3(old.rolling_torque, old.rolling_torque) > REAL(0.0);
        nearest = is_nearer ? distance : nearest;
        carried.force = choose3(is_nearer, old.force, carried.force);
        carried.rolling_torque = choose3(is_nearer, old.rolling_torque, carried.rolling_torque);
    }
    return carried;
}

// `so_far` is the sphere's travel, relative to the wall, before its path last changed. Returns the new first of the
// chain.
FORMULA word add_facets(const world *w, uint first, word next, shape_view view, touch on, real3 velocity,
                        real3 so_far) {
    const uint lanes = lane_bits(on.key != NONE);
    if (!lanes)
        return next;
    const load carried = recall_facet(w, first, on.key);
    const record_lanes records[FACET_RECORDS] = {
        to_records(on.normal, on.height - dot3(so_far, on.normal)),
        to_records(velocity, as_real(on.key)),
        to_records(view.frame.spin, as_real((word)(view.shape->material))),
        to_records(subtract3(add3(view.offset, view.frame.lever), so_far), as_real(next)),
        to_records(carried.force, REAL(0.0)),
        to_records(carried.rolling_torque, REAL(0.0)),
        to_records(view.frame.acceleration, REAL(0.0))};
    word_lanes head = {next};
    uint place = atomic_add(&w->control->facets, popcount(lanes));
    FOR_LANES (lane, lanes) {
        if (place < w->set.facet_capacity) {
            for (uint part = 0; part < FACET_RECORDS; part++)
                w->facets[place * FACET_RECORDS + part] = records[part].lane[lane];
            head.lane[lane] = place;
        }
        place++;
    }
    return head.all;
}

// A sphere was marked by what is near its anchor. One whose route can feel beyond that looks at every shape.
FORMULA word shapes_to_search(const world *w, uint first, real3 start, route rest) {
    const real4 anchor = load_records(w->anchors, first);
    const real reach = length3(subtract3(start, anchor.xyz)) + length3(rest.travel) + rest.radius + rest.margin;
    return reach < anchor.w ? WORDS_AT(near_plane(w, NEAR_SHAPES), first) : (word)(NONE);
}

FORMULA word chain_facets(const world *w, uint first, mask due) {
    const path own = load_paths(w, first);
    const float dt = w->set.dt;
    const motion flight = {zero3(), own.velocity, free_acceleration(own)};
    const route rest = rest_of_route(flight, own.time, own.radius, length3(own.acceleration), dt);
    const real3 travelled = travel_by(flight, own.time);
    const word near = (due & !has_trait(own.traits, FIXED))
                          ? shapes_to_search(w, first, add3(own.position, travelled), rest)
                          : (word)(0);
    word head = NONE;
    for (uint number = 0; any_lane(near != 0u) && number < w->set.shape_count; number++) {
        const mask wanted = (near >> number % 32 & 1u) != 0u;
        const shape_view view = view_of_shape(w, number, own.position, add3(own.remainder, travelled));
        if (!view.posed->is_there || !any_lane(wanted))
            continue;
        const real3 velocity = velocity_of_frame(view.frame, view.offset);
        shape_view carried = view;
        accumulate3(&carried.offset, &carried.remainder, scale3(velocity, -own.time));
        const route relative = {add_scaled3(rest.travel, velocity, own.time - dt), rest.radius, rest.margin};
        touch touches[MOST_FACETS];
        const uint count = touches_of(w, carried, wanted, relative, touches);
        for (uint k = 0; k < count; k++)
            head = add_facets(w, first, head, view, touches[k], velocity, add_scaled3(travelled, velocity, -own.time));
    }
    return head;
}

STAGE(meet_shapes) {
    if (phase > 0 && !w->control->any_pending[phase - 1])
        return;
    FOR_BLOCKS (first, w->set.count) {
        const mask due = phase == 0 ? (mask)(-1) : is_flagged(w, CHANGED, first);
        if (!any_lane(due))
            continue;
        global uint *heads = near_plane(w, FIRST_FACET);
        const word head = chain_facets(w, first, due);
        WORDS_AT(heads, first) = phase == 0 ? head : due ? head : WORDS_AT(heads, first);
    }
}

SHAPE_STAGES(AS_KERNEL)
