// The force solver's contacts with shapes, summed just before the step that takes them up. Compiled as soft.cl is.
#include "entry.h"
#include "pressing_walls.h"
#include "shapes.h"

// What a shape's rows held in the last step. Those in use come first.
typedef struct {
    word keys[MOST_FACETS];
    springs stretches[MOST_FACETS];
    uint count;
} past_facets;

FORMULA void read_past(const world *w, soft_rows rows, uint first_slot, uint slots, past_facets *past) {
    for (past->count = 0; past->count < slots; past->count++) {
        const word key = WORDS_IN(rows.entries, first_slot + past->count);
        if (!any_lane((key & CODE_MASK) > (uint)NEAR_ENTRY))
            return;
        past->keys[past->count] = key;
        past->stretches[past->count] = read_springs(springs_at(w, rows, first_slot + past->count), ROLLS);
    }
}

FORMULA springs recall_springs(const past_facets *past, word key) {
    springs stretch = {zero3(), zero3()};
    real nearest = FAR_KEY;
    for (uint k = 0; k < past->count; k++) {
        const real distance = distance_of_keys(key, past->keys[k]);
        const mask is_nearer = distance < nearest;
        nearest = is_nearer ? distance : nearest;
        stretch.shear = choose3(is_nearer, past->stretches[k].shear, stretch.shear);
        stretch.roll = choose3(is_nearer, past->stretches[k].roll, stretch.roll);
    }
    return stretch;
}

FORMULA gathered with_shape(const world *w, gathered all, soft_rows rows, uint first_slot, uint number, midway own) {
    const shape_view view = view_of_shape(w, number, own.position, own.remainder);
    const word first_key = first_key_of_wall((word)(view.shape->index));
    const mask is_near = WORDS_IN(rows.entries, first_slot) != first_key;
    const route standing = {zero3(), own.radius, REAL(0.0)};
    touch touches[MOST_FACETS];
    const uint count =
        view.posed->is_there ? touches_of(w, view, is_near & !has_trait(own.traits, FIXED), standing, touches) : 0;
    past_facets past;
    read_past(w, rows, first_slot, view.shape->most_facets, &past);

    const soft_body other = {velocity_of_frame(view.frame, view.offset),
                             scale3(view.frame.spin, rim_lever(own.radius, REAL(0.0))), REAL(0.0), REAL(0.0)};
    const coefficients with = coefficients_between(w, own.traits, (word)(view.shape->material));
    for (uint k = 0; k < max(count, past.count); k++) {
        const touch on = k < count ? touches[k] : no_touch();
        const mask presses = (on.key != NONE) & (on.height < own.radius);
        springs stretch = recall_springs(&past, on.key);
        const gathered term = contact_terms(presses, with, soft_body_of(own), other, on.normal, own.radius - on.height,
                                            REAL(0.0), &stretch, w->set.dt);
        write_springs(springs_at(w, rows, first_slot + k), ROLLS, stretch);
        const word idle = on.key != NONE ? (word)(BARE_ENTRY) : k == 0 ? one_if(is_near) : (word)(FAR_ENTRY);
        WORDS_IN(rows.entries, first_slot + k) = is_stretched(stretch) ? on.key : first_key + idle;
        all = gathered_with(all, term);
        tally_pressing(w, presses, view.shape->index, add3(view.offset, view.frame.lever), own.radius, term.sum);
    }
    return all;
}

STAGE(meet_shapes) {
    FOR_BLOCKS (first, w->set.count) {
        if (!any_lane(WORDS_AT(near_plane(w, NEAR_SHAPES), first) != 0u))
            continue;
        const soft_rows rows = soft_rows_of(w, first);
        const midway own = own_midway(rows, first);
        gathered all = nothing_gathered();
        for (uint slot = rows.first_wall; slot < rows.first_wall + rows.walls;) {
            const uint key = rows.entries[slot * SLICE];
            if (key < FIRST_FACET_KEY) {
                slot++;
                continue;
            }
            const uint number = shape_number(w, (key - FIRST_FACET_KEY) >> CODE_BITS) - 1;
            all = with_shape(w, all, rows, slot, number, own);
            slot += shape_at(w, number)->most_facets;
        }
        write_sum(sum_home(w, first), all);
    }
}

SHAPE_STAGES(AS_KERNEL)
