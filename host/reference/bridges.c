// Which pairs of rigid spheres and walls have a bridge in this step, and how hard it pulls.
#include "reference/stages.h"

prill_status begin_bridges(reference *self, prill_error *error) {
    const size_t count = self->paths.count * IMPACT_ROUNDS;
    TRY(ARRAY_RESERVE(self->struck, count, error));
    for (size_t k = 0; k < count; k++)
        self->struck.items[k] = NOBODY;
    for (size_t place = 0; place < self->paths.count; place++)
        self->paths.items[place].may_last = true;
    return PRILL_OK;
}

static uint32_t *struck_by(const reference *self, uint32_t place) {
    return self->struck.items + (size_t)place * IMPACT_ROUNDS;
}

void note_struck(reference *self, uint32_t place, uint32_t partner) {
    struck_by(self, place)[self->round] = key_of(self, partner);
}

static bool has_struck(const reference *self, uint32_t place, uint32_t partner) {
    const uint32_t key = key_of(self, partner), *own = struck_by(self, place);
    for (int round = 0; round < IMPACT_ROUNDS; round++)
        if (is_wall(partner) ? is_struck_wall(key, own[round])
                             : own[round] == key || struck_by(self, partner)[round] == key_of(self, place))
            return true;
    return false;
}

typedef struct wet_pair {
    const coefficients *with;
    double radius, other_radius, inverse_masses, reach;
} wet_pair;

static wet_pair wet_pair_of(const reference *self, uint32_t place, uint32_t partner) {
    const path *own = &self->paths.items[place], *other = is_wall(partner) ? NULL : &self->paths.items[partner];
    const coefficients *with =
        coefficients_between(self, own->material, other ? other->material : touch_of(self, partner)->material);
    const double other_radius = other ? other->radius : 0;
    return (wet_pair){with, own->radius, other_radius, own->inverse_mass + (other ? other->inverse_mass : 0),
                      with->on_top->reach(&with->pull, own->radius, other_radius)};
}

static double pull_across(wet_pair both, double gap) {
    return both.with->on_top->pull(&both.with->pull, both.radius, both.other_radius, -gap);
}

pairing wet_pairing(const reference *self, uint32_t place, uint32_t partner, pairing pair) {
    const wet_pair both = wet_pair_of(self, place, partner);
    return with_attraction(pair, pull_across(both, 0), both.inverse_masses, both.reach, self->dt);
}

bool is_within_bridge_reach(const reference *self, uint32_t place, uint32_t partner, pairing pair) {
    const double reach = wet_pair_of(self, place, partner).reach;
    return reach > 0 && present_gap(pair, is_wall(partner), wall_normal_of(self, partner), self->box) < reach;
}

bool find_bridge(const reference *self, uint32_t place, bool is_lasting, contact *with) {
    const uint32_t partner = with->partner;
    const pairing pair = pair_of(self, place, partner);
    const wet_pair both = wet_pair_of(self, place, partner);
    const double gap = present_gap(pair, is_wall(partner), wall_normal_of(self, partner), self->box);
    if (!is_lasting)
        with->shape = shape_of(self, place, partner, middle_of_rest(pair, self->dt));
    const bridge_span span =
        span_of_bridge(pair, with->shape, gap, both.reach, has_struck(self, place, partner), is_lasting, self->dt);
    const double share = dot3(with->carried.force, with->carried.force) > 0 ? 1 : span.new_share;
    with->pull = share * mean_pull(span, pull_across(both, span.early_gap), pull_across(both, span.late_gap));
    return share > 0;
}
