// The impulse solver's facets. Before each search, every sphere whose path has changed gets a new chain of them.
#include "core/entry.h"
#include "impulse/paths.h"
#include "walls/shape_touches.h"

// Finds the last step's facet whose normal is nearest, returns its load, and sets `past_key` to its key. Entries with
// no load are ignored, because a checkpoint drops them and a restart must give the same result.
FORMULA load recall_facet(const world *w, uint first, word key, word *past_key) {
    history_cursor past = history_of(w->control->parity ? w->even_history : w->odd_history, w->state + HOME(first));
    past.left = key != NONE ? past.left : (word)(0);
    load carried = {zero3(), zero3()};
    real nearest = FAR_KEY;
    for (; any_lane(past.left > 0u); past.left -= one_if(past.left > 0u), past.at += HISTORY_COLUMNS(w->set) * SLICE) {
        read_key(&past);
        const real distance = distance_of_keys(key, past.key);
        mask is_nearer = (past.left > 0u) & (distance < nearest);
        if (!any_lane(is_nearer))
            continue;
        const load old = {recall3(&past, FORCE, is_nearer),
                          w->set.has_rolling ? recall3(&past, ROLLING_TORQUE, is_nearer) : zero3()};
        is_nearer &= dot3(old.force, old.force) + dot3(old.rolling_torque, old.rolling_torque) > REAL(0.0);
        nearest = is_nearer ? distance : nearest;
        *past_key = is_nearer ? past.key : *past_key;
        carried.force = choose3(is_nearer, old.force, carried.force);
        carried.rolling_torque = choose3(is_nearer, old.rolling_torque, carried.rolling_torque);
    }
    return carried;
}

// As mark_fresh_facets does on the host. Returns the load that the facet k inherits, and sets its key.
FORMULA load inherit_load(const world *w, uint first, const word *keys, uint count, uint k, word *key) {
    word past_key = NONE;
    const load old = recall_facet(w, first, keys[k], &past_key);
    mask is_fresh = 0;
    for (uint j = 0; j < count && count > 1; j++)
        is_fresh |= (past_key != NONE) & is_nearer_heir(keys[j], keys[k], past_key);
    *key = is_fresh ? keys[k] | FRESH_FACET : keys[k];
    const load carried = {choose3(is_fresh, zero3(), old.force), choose3(is_fresh, zero3(), old.rolling_torque)};
    return carried;
}

// `so_far` is the sphere's travel, relative to the wall, before its path last changed. Returns the new first of the
// chain.
FORMULA word add_facets(const world *w, word next, uint number, moving_plane felt, word key, load carried, real3 so_far,
                        word patch) {
    const pose frame = frame_of(pose_at(w, number));
    const uint lanes = lane_bits(key != NONE);
    const record_lanes records[FACET_RECORDS] = {
        to_records(felt.normal, felt.height - dot3(so_far, felt.normal)),
        to_records(felt.velocity, as_real(key)),
        to_records(spin_of_surface(frame), as_real((word)(shape_at(w, number)->material))),
        to_records(subtract3(felt.arm, so_far), as_real(next)),
        to_records(carried.force, as_real((word)(number))),
        to_records(carried.rolling_torque, as_real(patch)),
        to_records(felt.acceleration, REAL(0.0)),
        to_records(zero3(), REAL(0.0))};
    word_lanes head = {next};
    uint place = atomic_add(&w->control->facets, popcount(lanes));
    FOR_LANES (lane, lanes) {
        if (place < w->set.facet_capacity) {
            for (uint part = 0; part < (w->set.has_patches ? FACET_RECORDS : FACET_IMPULSE); part++)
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
    return reach < anchor.w + w->set.wall_reach ? WORDS_AT(near_plane(w, NEAR_SHAPES), first) : (word)(NONE);
}

FORMULA word chain_facets(const world *w, uint first, mask due) {
    const path own = load_paths(w, first);
    const float dt = w->set.dt;
    const motion flight = {zero3(), own.velocity, free_acceleration(own)};
    const route rest = rest_of_route(flight, own.time, own.radius, length3(own.acceleration), w->set.bridge_reach, dt);
    const real3 travelled = travel_by(flight, own.time);
    const word near = (due & !has_trait(own.traits, IDLE))
                          ? shapes_to_search(w, first, add3(own.position, travelled), rest)
                          : (word)(0);
    const travellers who = {{own.position, add3(own.remainder, travelled)},
                            {rest, own.time, (real)(dt), own.velocity, own.acceleration, (real)(dt / w->set.substeps)},
                            near};
    word head = NONE;
    for (uint number = 0; any_lane(near != 0u) && number < w->set.shape_count; number++) {
        shape_touches touches;
        const uint count = touches_of(w, number, (near >> number % 32 & 1u) != 0u, who, &touches);
        for (uint k = 0; k < count && any_lane(touches.keys[k] != NONE); k++) {
            const placed_facet met = touches.lists[0].slots[k];
            const pose frame = frame_of(pose_at(w, number));
            const moving_plane felt =
                shape_at(w, number)->bends ? glided_plane(met, frame, frame.z, who.going) : plane_of_facet(met, frame);
            word key;
            const load carried = inherit_load(w, first, touches.keys, count, k, &key);
            word patch = shape_at(w, number)->first_patch;
            WITH_PATCH(patch += patch != NONE ? met.on.patch : (word)(0);)
            head = add_facets(w, head, number, with_surface_motion(felt, met, frame, who.going), key, carried,
                              add_scaled3(travelled, felt.velocity, -own.time), patch);
        }
    }
    return head;
}

STAGE(meet_shapes) {
    if (!takes_round(w, phase))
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
