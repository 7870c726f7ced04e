// A sphere's contacts under the force solver. The law is worked out anew, from the state at the end of the step and the
// packed history.
#ifndef PRILL_MEASURE_SOFT_CONTACTS_H
#define PRILL_MEASURE_SOFT_CONTACTS_H

#include "force/contact_forces.h"
#include "force/facet_history.h"
#include "measure/pairs.h"
#include "measure/shapes.h"

FORMULA soft_body soft_body_in(const world *w, word slots) {
    const real radius = as_real(gather_column(w, slots, RADIUS));
    const soft_body made = {gather_vectors(w, slots, VELOCITY), scale3(gather_vectors(w, slots, SPIN), radius), radius,
                            unless_fixed(gather_column(w, slots, TRAITS), gather_inverse_masses(w, slots))};
    return made;
}

FORMULA soft_body choose_body(mask condition, soft_body one, soft_body other) {
    const soft_body made = {choose3(condition, one.velocity, other.velocity), choose3(condition, one.rim, other.rim),
                            condition ? one.radius : other.radius, condition ? one.inverse_mass : other.inverse_mass};
    return made;
}

// The law's terms, given the contact's entry in the packed history where it `remembers` one.
FORMULA gathered law_terms(const world *w, mask may_act, coefficients with, soft_pair pair, const history_cursor *past,
                           mask remembers) {
    soft_history history = recall_soft_history(past, remembers);
    return contact_terms(may_act, with, pair, REAL(0.0), &history, w->measuring->since_springs);
}

FORMULA void add_pair(const world *w, load_sum *sum, const partners *each, placed_sphere own, soft_body own_body,
                      history_cursor *own_past) {
    const word slot = each->slot;
    const placed_sphere other = {gather_vectors(w, slot, POSITION),
                                 gather_vectors(w, slot, POSITION + 3),
                                 as_real(gather_column(w, slot, RADIUS)),
                                 gather_column(w, slot, TRAITS),
                                 gather_ids(w, slot),
                                 slot};
    placed_pair pair = pair_of(w, own, other, each->valid);
    count_pair(sum, pair);
    if (!w->measuring->wants_forces)
        return;
    const mask turned = pair.is_turned;
    const coefficients with =
        coefficients_between(w, turned ? other.traits : own.traits, turned ? own.traits : other.traits);
    pair.exists &=
        pair.overlap >= -law_reach(&with, turned ? other.radius : own.radius, turned ? own.radius : other.radius);
    if (!any_lane(pair.exists))
        return;
    soft_body other_body = soft_body_in(w, slot);
    if (w->set.deforms)
        other_body.velocity = add3(other_body.velocity, image_velocity_in(w, subtract3(own.position, other.position)));
    const real3 normal = normal_of_pair(w, pair, subtract3(own_body.velocity, other_body.velocity));
    const real sign = turned ? REAL(-1.0) : REAL(1.0);
    skip_to(own_past, other.id, pair.exists, HISTORY_STRIDE); // both it and the list are in order of id
    history_cursor past = *own_past;
    const mask remembers = find_pair_entry(w, pair, &past);
    const soft_pair held = {choose_body(turned, other_body, own_body), choose_body(turned, own_body, other_body),
                            scale3(normal, sign), pair.overlap};
    const gathered term =
        law_terms(w, pair.exists & !has_trait(own.traits & other.traits, FIXED), with, held, &past, remembers);
    const mask counts = pair_touches(pair) | is_nonzero(term.sum.force);
    add_force(sum, counts, counts, normal, arm_of_pair(pair), scale3(term.sum.force, sign));
}

FORMULA void add_wall(const world *w, load_sum *sum, mask is_near, coefficients with, soft_pair pair,
                      const history_cursor *past, mask remembers) {
    const gathered term = law_terms(w, is_near, with, pair, past, remembers);
    const mask counts = is_near & ((pair.overlap >= REAL(0.0)) | has_acted(term));
    add_force(sum, counts, counts, pair.normal, REAL(1.0) - pair.overlap / pair.own.radius, term.sum.force);
}

FORMULA void add_plain_walls(const world *w, load_sum *sum, placed_sphere own, soft_body own_body,
                             history_cursor past) {
    const soft_body ground = {zero3(), zero3(), REAL(0.0), REAL(0.0)};
    for (uint index = 0; index < w->set.wall_count; index++) {
        if (shape_number(w, index))
            continue;
        const plane wall = plane_at(w, index);
        const coefficients with = coefficients_between(w, own.traits, wall.traits);
        const soft_pair pair = {own_body, ground, wall.normal,
                                own.radius - height_above(own.position, own.remainder, wall)};
        const mask is_near = !has_trait(own.traits, FIXED) & (pair.overlap >= -law_reach(&with, own.radius, REAL(0.0)));
        if (any_lane(is_near))
            add_wall(w, sum, is_near, with, pair, &past, find_entry(w, &past, (word)(FIRST_WALL_KEY + index), is_near));
    }
}

FORMULA void add_shape(const world *w, load_sum *sum, uint first, uint number, placed_sphere own, soft_body own_body,
                       history_cursor history) {
    const coefficients with = coefficients_between(w, own.traits, (word)(shape_at(w, number)->material));
    const travellers who = standing_spheres(w, first, own, trip_within_reach(with, own.radius, own_body.velocity));
    shape_touches met;
    const uint facets = standing_touches(w, number, who, &met);
    for (uint k = 0; k < facets; k++) {
        const soft_pair pair = pair_with_facet(own_body, met.lists[0].slots[k], frame_of(pose_at(w, number)));
        const mask is_near = met.keys[k] != NONE;
        history_cursor past = history;
        add_wall(w, sum, is_near, with, pair, &past, find_facet_entry(w, &past, met.keys[k], is_near));
    }
}

FORMULA void sum_contacts_of(const world *w, uint first, load_sum *sum) {
    const placed_sphere own = placed_block(w, first);
    const soft_body own_body = soft_body_in(w, own.slot);
    history_cursor past =
        history_in(w, own.slot, w->measuring->wants_forces ? !has_trait(own.traits, FIXED) : (mask)(0));
    for (partners each = partners_of(w, first, !has_trait(own.traits, UNCOUNTED)); next_partner(w, &each);)
        add_pair(w, sum, &each, own, own_body, &past);
    if (!w->measuring->wants_forces)
        return;
    add_plain_walls(w, sum, own, own_body, past);
    for (uint number = 0; MEETS_SHAPES && number < w->set.shape_count; number++)
        add_shape(w, sum, first, number, own, own_body, past);
}

#endif
