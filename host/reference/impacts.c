// Impacts, in rounds: spheres propose their next one, and those that come first for both partners happen.
#include "physics/impact.h"
#include "reference/stages.h"

#include <stdlib.h>

static bool is_moving(const reference *self, uint32_t partner) {
    return !is_wall(partner) && !self->paths.items[partner].fixed;
}

static prill_status propose(reference *self, uint32_t place, bool is_last, prill_error *error) {
    path *own = &self->paths.items[place];
    TRY(find_neighbours(self, place, error));
    own->next = (proposal){NEVER, 0, NOBODY};
    for (size_t k = 0; k < self->neighbours.count; k++) {
        const uint32_t partner = self->neighbours.items[k];
        const encounter met = encounter_of(self, place, partner);
        if (is_last ? met.lasting_if_last : met.lasting) {
            own->may_last = true;
            if (!is_wall(partner))
                self->paths.items[partner].may_last = true;
        }
        if (met.impact_time == NEVER ||
            repeats_impact(key_of(self, partner), own->last_key, met.impact_time, own->time)) {
            own->ends_inside |= met.ends_inside && !met.lasting;
            continue;
        }
        const uint32_t hash = pair_hash(own->id, key_of(self, partner));
        if (comes_first(met.impact_time, hash, own->next.time, own->next.hash))
            own->next = (proposal){met.impact_time, hash, partner};
    }
    return PRILL_OK;
}

// Keeps as searchers those that have an impact to propose.
static prill_status search(reference *self, bool is_last, prill_error *error) {
    size_t kept = 0;
    for (size_t k = 0; k < self->searchers.count; k++) {
        const uint32_t place = self->searchers.items[k];
        path *own = &self->paths.items[place];
        TRY(propose(self, place, is_last, error));
        own->searching = own->next.time != NEVER;
        if (own->searching && is_wall(own->next.partner))
            yielder_of(self, own->next.partner)->proposals++;
        if (own->searching)
            self->searchers.items[kept++] = place;
    }
    self->searchers.count = kept;
    return PRILL_OK;
}

static void claim(reference *self, uint32_t claimed, uint32_t place) {
    path *paths = self->paths.items;
    const path *own = &paths[place];
    if (paths[claimed].first_claim != NOBODY) {
        const path *rival = &paths[paths[claimed].first_claim];
        if (comes_first(rival->next.time, rival->next.hash, own->next.time, own->next.hash) ||
            (rival->next.time == own->next.time && rival->next.hash == own->next.hash && rival->id < own->id))
            return;
    }
    paths[claimed].first_claim = place;
}

static prill_status deflect(reference *self, uint32_t place, uint32_t partner, real3 impulse, real3 spin, double time,
                            prill_error *error) {
    path *own = &self->paths.items[place];
    sweep *swept = &self->sweeps.items[place];
    const real3 change = scale3(impulse, own->inverse_mass);
    swept->velocity = add3(swept->velocity, change);
    swept->position = add_scaled3(swept->position, change, -time);
    own->spin = spin;
    own->time = time;
    own->crowded = self->round >= FIRST_LATE_ROUND;
    own->last_key = key_of(self, partner);
    if (!own->searching)
        self->searchers.items[self->searchers.count++] = place;
    own->searching = true;
    return note_path_change(self, place, error);
}

static striker striker_of(const reference *self, uint32_t partner) {
    if (is_wall(partner))
        return (striker){answered_touch(self, partner).spin, 0, 0};
    const path *own = &self->paths.items[partner];
    return (striker){own->spin, own->radius, own->inverse_mass};
}

static surface surface_between(const reference *self, uint32_t place, uint32_t partner) {
    const prill_surface *between = surface_of(self, place, partner);
    return (surface){between->restitution, between->friction, between->rolling_friction};
}

static prill_status strike_wall(reference *self, uint32_t place, uint32_t partner, double time, prill_error *error) {
    const motion relative = pair_of(self, place, partner).relative;
    const wall_touch *touch = touch_of(self, partner);
    const real3 arm = add3(touch->arm, travel_by(relative, time)), velocity = velocity_at(relative, time);
    const striker own = striker_of(self, place), other = striker_of(self, partner);
    const surface between = surface_between(self, place, partner);
    yielder *moving = yielder_of(self, partner);
    const impact hit = moving->drive.mass > 0
                           ? collide_with_yielding(between, own, other, touch->normal, velocity, moving->step.seen.ease,
                                                   arm, moving->proposals)
                           : collide(own, other, scale3(touch->normal, own.radius), velocity, between);
    moving->weight += dot3(hit.impulse, touch->normal);
    moving->timed += dot3(hit.impulse, touch->normal) * time;
    const double wear =
        wear_of_impact(wear_law_of(self, partner), own, other.spin, touch->normal, velocity, hit, between.friction);
    TRY(load_wall(self, partner, arm, hit.impulse, twist_of(own, hit), wear, error));
    return deflect(self, place, partner, hit.impulse, hit.spin, time, error);
}

static prill_status strike(reference *self, uint32_t place, prill_error *error) {
    model *world = self->world;
    const proposal next = self->paths.items[place].next;
    if (self->is_wet)
        note_struck(self, place, next.partner);
    if (is_wall(next.partner))
        return strike_wall(self, place, next.partner, next.time, error);
    const pairing pair = pair_of(self, place, next.partner);
    const motion relative = image_at(pair.relative, next.time, self->box);
    const double time = refined_impact_time(relative, pair.touch_distance, next.time, pair.from, self->dt);
    const impact hit = collide(striker_of(self, place), striker_of(self, next.partner), position_at(relative, time),
                               velocity_at(relative, time), surface_between(self, place, next.partner));
    world->collisions++;
    world->virial += hit.virial;
    self->wall_work += 2 * work_of_image(image_velocity_of(self, place, next.partner), hit.impulse);
    if (is_moving(self, next.partner))
        TRY(deflect(self, next.partner, place, scale3(hit.impulse, -1), hit.other_spin, time, error));
    return deflect(self, place, next.partner, hit.impulse, hit.spin, time, error);
}

static bool wins(const reference *self, uint32_t place) {
    const path *paths = self->paths.items;
    const uint32_t partner = paths[place].next.partner;
    return paths[place].first_claim == place && (!is_moving(self, partner) || paths[partner].first_claim == place);
}

// Whether the sphere waits only for a much heavier partner, which has an impact in this round.
static bool follows(const reference *self, uint32_t place) {
    const path *own = &self->paths.items[place];
    if (own->first_claim != place || !is_moving(self, own->next.partner))
        return false;
    const path *partner = &self->paths.items[own->next.partner];
    return own->inverse_mass > HEAVY_RATIO * partner->inverse_mass && partner->first_claim != place &&
           wins(self, partner->first_claim);
}

static int compare_proposals(const void *a, const void *b, void *paths) {
    const proposal one = ((const path *)paths)[*(const uint32_t *)a].next;
    const proposal other = ((const path *)paths)[*(const uint32_t *)b].next;
    return comes_first(other.time, other.hash, one.time, one.hash) -
           comes_first(one.time, one.hash, other.time, other.hash);
}

static prill_status strike_in_turn(reference *self, size_t proposers, prill_error *error) {
    place_array *followers = &self->neighbours;
    followers->count = 0;
    for (size_t k = 0; k < proposers; k++) {
        const uint32_t place = self->searchers.items[k];
        if (wins(self, place))
            TRY(strike(self, place, error));
        else if (follows(self, place))
            followers->items[followers->count++] = place;
    }
    qsort_r(followers->items, followers->count, sizeof(uint32_t), compare_proposals, self->paths.items);
    for (size_t k = 0; k < followers->count; k++)
        TRY(strike(self, followers->items[k], error));
    return PRILL_OK;
}

static prill_status collide_first_claims(reference *self, prill_error *error) {
    path *paths = self->paths.items;
    const uint32_t *proposers = self->searchers.items;
    const size_t count = self->searchers.count;
    for (size_t k = 0; k < count; k++) {
        const uint32_t partner = paths[proposers[k]].next.partner;
        claim(self, proposers[k], proposers[k]);
        if (is_moving(self, partner))
            claim(self, partner, proposers[k]);
    }
    TRY(strike_in_turn(self, count, error));
    for (size_t k = 0; k < count; k++) {
        const uint32_t partner = paths[proposers[k]].next.partner;
        paths[proposers[k]].first_claim = NOBODY;
        if (is_moving(self, partner))
            paths[partner].first_claim = NOBODY;
    }
    return PRILL_OK;
}

prill_status resolve_impacts(reference *self, prill_error *error) {
    TRY(ARRAY_RESERVE(self->searchers, self->paths.count, error));
    self->searchers.count = 0;
    for (uint32_t place = 0; place < self->paths.count; place++)
        if (is_moving(self, place))
            self->searchers.items[self->searchers.count++] = place;
    for (self->round = 0; self->round < IMPACT_ROUNDS; self->round++) {
        TRY(search(self, false, error));
        TRY(collide_first_claims(self, error));
        answer_stage(self, AFTER_ROUND);
    }
    return search(self, true, error);
}
