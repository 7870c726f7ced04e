// The force solver's contacts with shapes, summed just before the step that takes them up. Compiled as force.cl is.
#include "core/entry.h"
#include "force/facet_history.h"
#include "force/wall_forces.h"
#include "laws/wall_contact.h"
#include "physics/audit.h"
#include "walls/patches.h"
#include "walls/shape_touches.h"
#include "walls/yielding.h"

// A contact with a facet, once the law has acted.
typedef struct {
    soft_pair pair;
    real3 arm, spin;            // from the pivot to the centre; of the wall's surface
    real3 stretch, new_stretch; // of friction's spring
    gathered term;
    word patch;
} facet_contact;

FORMULA real resistance_of(const world *w, coefficients with, soft_pair pair) {
    const real speed = probing_speed(pair, w->set.dt);
    real change = 0.0f;
#pragma nounroll
    for (uint pushes = 0; pushes < 2; pushes++) {
        soft_history none = no_history();
        change = law_force(&with, probed_pair(pair, speed * (float)pushes, w->set.dt), &none, false, w->set.dt)
                     .normal_force -
                 change;
    }
    return greatest(change / speed, REAL(0.0));
}

FORMULA void load_shape(const world *w, global const wall_shape *shape, coefficients with, facet_contact at) {
    const mask acts = has_acted(at.term);
    const bool has_patches = w->set.has_patches && shape->first_patch != NONE;
    const bool yields = w->set.yielding_count && shape->yielding;
    if (!(measures_walls(w) || has_patches || yields) || !any_lane(acts))
        return;
    const float dt = w->set.dt;
    const net_load net = net_load_of(at.term.sum, at.pair.own.radius);
    const screw taken = reaction_in_step(w, at.arm, at.pair.own.radius, at.term.sum);
    real wear = 0.0f;
    if (has_patches) {
        const wear_law law = {(real)(shape->archard), (real)(shape->finnie)};
        const real3 impulse = scale3(net.force, dt);
        wear = wear_of_soft_contact(law, at.pair, at.term.normal_force, at.stretch, at.new_stretch, dt);
        load_patches(w, acts, shape->first_patch + at.patch, impulse, at.pair.normal,
                     length3(tangential3(impulse, at.pair.normal)), wear);
    }
    if (yields)
        load_yielding(w, acts ? (word)(shape->yielding) : (word)(0), taken,
                      w->yielding[shape->yielding].is_servo ? resistance_of(w, with, at.pair) : REAL(0.0), REAL(0.0));
    if (measures_walls(w))
        tally_wall_loads(w, acts, (word)(shape->index), taken,
                         work_of_wall(at.pair.other.velocity, at.spin, net.force, net.torque) * dt, wear);
}

FORMULA gathered with_shape(const world *w, uint first, gathered all, wall_rows rows, uint first_slot, uint number,
                            half_step_state own, word near) {
    global const wall_shape *shape = shape_at(w, number);
    const word first_key = first_key_of_wall((word)(shape->index));
    const mask is_near = WORDS_IN(wall_row(rows, first_slot), KEY) != first_key;
    const coefficients with = coefficients_between(w, own.traits, (word)(shape->material));
    const travellers who = {{own.position, own.remainder}, trip_within_reach(with, own.radius, own.velocity), near};
    shape_touches touches;
    const uint count = touches_of(w, number, is_near & !has_trait(own.traits, IDLE), who, &touches);
    past_facets past;
    read_past(rows, first_slot, shape->most_facets, &past);

    const pose frame = frame_of(pose_at(w, number));
    const placed_facet none = {no_facet(), REAL(0.0), NEVER, REAL(0.0), zero3()};
    mask crossed = 0;
    for (uint k = 0; k < max(count, past.count); k++) {
        const placed_facet met = k < count ? touches.lists[0].slots[k] : none;
        const word key = k < count ? touches.keys[k] : (word)(NONE);
        soft_history history = recall_facet_history(&past, key);
        facet_contact at = {pair_with_facet(soft_body_of(own), met, frame), plane_of_facet(met, frame).arm,
                            spin_of_surface(frame), history.shear};
        WITH_PATCH(at.patch = met.on.patch;)
        at.pair = with_met_masses(w, key != NONE, with, at.pair, first + LANE_NUMBERS, (word)(0), false, &history);
        if (w->set.yielding_count && shape->yielding)
            at.pair.other.inverse_mass =
                inverse_mass_along(mobility_of(w, (word)(shape->yielding)), at.arm, at.pair.normal);
        at.term = contact_terms(key != NONE, with, at.pair, REAL(0.0), &history, w->set.dt);
        at.new_stretch = history.shear;
        write_soft_history(wall_springs(rows, first_slot + k), history);
        const word idle = key != NONE ? (word)(BARE_ENTRY) : k == 0 ? one_if(is_near) : (word)(FAR_ENTRY);
        WORDS_IN(wall_row(rows, first_slot + k), KEY) = is_remembered(history) ? key : first_key + idle;
        all = gathered_with(all, at.term);
        load_shape(w, shape, with, at);
        crossed |= has_crossed(met, frame, own.velocity, w->set.dt);
    }
    if (shape->kind != PLANE_SHAPE && any_lane(crossed))
        atomic_add(&w->control->crossings, sum_of_lanes(one_if(crossed)));
    return all;
}

STAGE(meet_shapes) {
    FOR_BLOCKS (first, w->set.count) {
        const word near = WORDS_AT(near_plane(w, NEAR_SHAPES), first);
        if (!any_lane(near != 0u))
            continue;
        const wall_rows rows = wall_rows_of(w, first);
        const half_step_state own = at_half_step(w, own_records(w, first));
        gathered all = nothing_gathered();
        for (uint slot = 0; slot < rows.count;) {
            const uint key = wall_row(rows, slot)[KEY];
            if (key < FIRST_FACET_KEY) {
                slot++;
                continue;
            }
            const uint number = shape_number(w, (key - FIRST_FACET_KEY) >> CODE_BITS) - 1;
            all = with_shape(w, first, all, rows, slot, number, own, near);
            slot += shape_at(w, number)->most_facets;
        }
        write_sum(sum_home(w, first), all);
    }
}

AS_KERNEL(mark_near_walls)
AS_NUMBERED_KERNEL(meet_shapes)
