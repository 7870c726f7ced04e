// Gathering bridges. A block's contacts are written before their history is looked up. So each pair that a bridge could
// span is first given a slot with two pulls, and its history then chooses between them.
#ifndef PRILL_IMPULSE_BRIDGES_H
#define PRILL_IMPULSE_BRIDGES_H

#include "impulse/candidates.h"
#include "impulse/contacts.h"

#define NO_CONTACT REAL(-1.0) // in place of a new bridge's pull, where the pair neither touches nor is about to

typedef struct {
    contact_shape shape;
    real pull, new_pull; // if there was a bridge in the last step, and if there was none
} possible_bridge;

FORMULA contact_shape choose_shape(mask condition, contact_shape one, contact_shape other) {
    const contact_shape chosen = {choose3(condition, one.normal, other.normal), condition ? one.gap : other.gap};
    return chosen;
}

// Only one sphere of the pair has noted their impact.
FORMULA mask has_struck(const world *w, const candidates *c, meeting with, mask asks) {
    mask found = 0;
    if (!any_lane(asks & (gather_words(chain(w, LAST_PARTNER), c->self) != NONE)))
        return found;
    for (uint round = 0; round < IMPACT_ROUNDS; round++) {
        global const uint *struck = chain(w, STRUCK_PARTNERS + round);
        const word own = gather_words(struck, c->self);
        found |= c->is_wall ? is_struck_wall(with.known_as, own)
                            : (own == c->name) | (gather_words(struck, c->name) == c->self);
    }
    return found;
}

// `shape` is that of the lasting contact with the current candidate. Where there is none, its gap is NEVER.
FORMULA possible_bridge bridge_with(const world *w, const candidates *c, meeting with, contact_shape shape, word id,
                                    word key) {
    possible_bridge made = {shape, REAL(0.0), REAL(0.0)};
    const attraction liquid = attraction_between(w, c->own.traits, with.traits);
    const real reach = cohesion_reach(&liquid, c->own.radius, with.radius);
    const real gap = present_gap(with.pair, c->is_wall, with.wall_normal, periods_of(w));
    const mask spans = c->valid & (reach > REAL(0.0)) & (gap < reach), lasting = shape.gap < NEVER;
    if (!any_lane(spans))
        return made;
    if (c->is_wall)
        made.shape = choose_shape(spans & !lasting, shape_along(with.pair, with.wall_normal), shape);
    else if (any_lane(spans & !lasting))
        made.shape = choose_shape(
            spans & !lasting,
            shape_between(with.pair, middle_of_rest(with.pair, w->set.dt), periods_of(w), id, key, w->set.depth_axis),
            shape);
    const bridge_span span =
        span_of_bridge(with.pair, made.shape, gap, reach, has_struck(w, c, with, spans), lasting, w->set.dt);
    const real pull = mean_pull(span, cohesion_pull(&liquid, c->own.radius, with.radius, -span.early_gap),
                                cohesion_pull(&liquid, c->own.radius, with.radius, -span.late_gap));
    made.pull = spans ? pull : REAL(0.0);
    made.new_pull = spans ? ((lasting | (span.new_share > REAL(0.0))) ? pull * span.new_share : NO_CONTACT) : REAL(0.0);
    return made;
}

FORMULA void write_bridge(const world *w, global uint *contact, possible_bridge bridge) {
    write1(contact, BRIDGE_COLUMN(w->set) + BRIDGE_PULL, bridge.pull);
    write1(contact, BRIDGE_COLUMN(w->set) + NEW_BRIDGE_PULL, bridge.new_pull);
}

// Returns which of the valid slots are contacts. `force` is what each carried in the last step.
FORMULA mask choose_pulls(const world *w, global uint *contact, mask valid, real3 force) {
    const real new_pull = REALS_IN(contact, BRIDGE_COLUMN(w->set) + NEW_BRIDGE_PULL);
    const real pull = dot3(force, force) > REAL(0.0) ? pull_in(w, contact) : new_pull;
    valid &= pull != NO_CONTACT;
    write1(contact, BRIDGE_COLUMN(w->set) + BRIDGE_PULL, valid ? pull : REAL(0.0));
    return valid;
}

#endif
