// The force solver's contacts with shapes, summed just before the step that takes them up. Compiled as force.cl is.
#include "core/entry.h"
#include "force/facet_history.h"
#include "force/wall_forces.h"
#include "walls/shape_touches.h"

FORMULA gathered with_shape(const world *w, gathered all, wall_rows rows, uint first_slot, uint number,
                            half_step_state own, word near) {
    global const wall_shape *shape = shape_at(w, number);
    const word first_key = first_key_of_wall((word)(shape->index));
    const mask is_near = WORDS_IN(wall_row(rows, first_slot), KEY) != first_key;
    const coefficients with = coefficients_between(w, own.traits, (word)(shape->material));
    const travellers who = {{own.position, own.remainder}, trip_within_reach(with, own.radius, own.velocity), near};
    shape_touches touches;
    const uint count = touches_of(w, number, is_near & !has_trait(own.traits, FIXED), who, &touches);
    past_facets past;
    read_past(rows, first_slot, shape->most_facets, &past);

    const pose frame = frame_of(pose_at(w, number));
    const placed_facet none = {no_facet(), REAL(0.0), NEVER, REAL(0.0), zero3()};
    mask crossed = 0;
    for (uint k = 0; k < max(count, past.count); k++) {
        const placed_facet met = k < count ? touches.lists[0].slots[k] : none;
        const word key = k < count ? touches.keys[k] : (word)(NONE);
        const moving_plane felt = plane_of_facet(met, frame);
        const soft_pair pair = pair_with_facet(soft_body_of(own), met, frame);
        soft_history history = recall_facet_history(&past, key);
        const gathered term = contact_terms(key != NONE, with, pair, REAL(0.0), &history, w->set.dt);
        write_soft_history(wall_springs(rows, first_slot + k), history);
        const word idle = key != NONE ? (word)(BARE_ENTRY) : k == 0 ? one_if(is_near) : (word)(FAR_ENTRY);
        WORDS_IN(wall_row(rows, first_slot + k), KEY) = is_remembered(history) ? key : first_key + idle;
        all = gathered_with(all, term);
        tally_wall_contact(w, has_acted(term), shape->index, felt.arm, own.radius, term.sum);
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
            all = with_shape(w, all, rows, slot, number, own, near);
            slot += shape_at(w, number)->most_facets;
        }
        write_sum(sum_home(w, first), all);
    }
}

AS_KERNEL(mark_near_walls)
AS_NUMBERED_KERNEL(meet_shapes)
