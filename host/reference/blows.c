// Blows: passes over the lasting contacts that they reach, before the sub-steps.
#include "model/division.h"
#include "reference/stages.h"

static stricken partner_in_blow(const reference *self, const settler *own, uint32_t partner) {
    if (!is_wall(partner))
        return settler_of(self, partner)->struck;
    const wall_touch touch = answered_touch(self, partner);
    return (stricken){touch.velocity, split_of_wall(self, partner, own->next.radius),
                      scale3(touch.spin, rim_lever(own->next.radius, 0)), 0};
}

static onset onset_of(const reference *self, const settler *own, const contact *with) {
    body other = is_wall(with->partner) ? (body){0} : settler_of(self, with->partner)->next;
    if (is_wall(with->partner))
        other.inverse_mass = inverse_mass_along(yielder_of(self, with->partner)->step.seen.ease,
                                                touch_of(self, with->partner)->arm, with->shape.normal);
    return (onset){-dot3(pair_of(self, own->place, with->partner).relative.velocity, with->shape.normal),
                   with->between->restitution, other.radius, other.inverse_mass};
}

static double first_tolerance(const reference *self, const settler *own) {
    if (self->paths.items[own->place].next.time == NEVER)
        return 0;
    onsets all = {0, own->next.radius, false};
    for (uint32_t k = 0; k < own->contact_count; k++)
        all = with_onset(all, onset_of(self, own, &self->contacts.items[own->first_contact + k]),
                         own->next.inverse_mass, is_hurried(self));
    return tolerance_of(all, self->dt, self->part.count);
}

static prill_status stir(reference *self, settler *own, prill_error *error) {
    if (own->is_stirred)
        return PRILL_OK;
    own->is_stirred = true;
    return ARRAY_PUSH(self->stirred, (uint32_t)(own - self->settlers.items), error);
}

// Only a sphere that the blow has reached, or a partner of one, has work to do.
static prill_status stir_around(reference *self, settler *own, prill_error *error) {
    TRY(stir(self, own, error));
    for (uint32_t k = 0; k < own->contact_count; k++) {
        const uint32_t partner = self->contacts.items[own->first_contact + k].partner;
        if (!is_wall(partner))
            TRY(stir(self, settler_of(self, partner), error));
    }
    return PRILL_OK;
}

// Returns whether any contact is still off.
static bool strike_contacts(reference *self, settler *own, uint32_t pass) {
    blow_sum sum = {0};
    double tolerance = own->struck.tolerance;
    bool is_off = false;
    for (uint32_t k = 0; k < own->contact_count; k++) {
        contact *with = &self->contacts.items[own->first_contact + k];
        stricken struck = own->struck, other = partner_in_blow(self, own, with->partner);
        meet_moving_image(&struck, &other, image_velocity_of(self, own->place, with->partner));
        const solved_blow solved =
            solve_blow(struck, other, with->shape, with->blow, with->between->friction,
                       is_hurried(self) && !self->is_last_try ? rebound_of(onset_of(self, own, with)) : 0,
                       momentum_in(pass), self->dt);
        with->blow = solved.after;
        const real3 ahead = ahead_of(solved.after, momentum_in(pass + 1));
        sum = with_impulse(sum, ahead, with->shape.normal);
        if (is_wall(with->partner))
            load_yielder(self, with->partner, touch_of(self, with->partner)->arm, ahead,
                         scale3(turning(ahead, with->shape.normal), own->next.radius));
        tolerance = greatest(tolerance, solved.tolerance);
        is_off |= solved.is_off;
    }
    own->next_struck = stricken_by(own->self, own->next, sum, tolerance);
    return is_off;
}

static prill_status end_blow(reference *self, settler *own, prill_error *error) {
    const double radius = own->next.radius;
    blow_sum sum = {0};
    for (uint32_t k = 0; k < own->contact_count; k++) {
        const contact *with = &self->contacts.items[own->first_contact + k];
        const real3 impulse = with->blow.impulse, normal = with->shape.normal;
        sum = with_impulse(sum, impulse, normal);
        self->wall_work += work_of_image(image_velocity_of(self, own->place, with->partner), impulse);
        if (is_wall(with->partner))
            TRY(load_wall(self, with->partner, touch_of(self, with->partner)->arm, impulse,
                          scale3(turning(impulse, normal), radius), 0, error));
        else
            own->self.virial += radius * dot3(impulse, normal);
    }
    take_blow(&own->self, &own->next, sum);
    return PRILL_OK;
}

prill_status resolve_blows(reference *self, prill_error *error) {
    settler *settlers = self->settlers.items;
    self->stirred.count = 0;
    for (size_t s = 0; s < self->settlers.count; s++) {
        settler *own = &settlers[s];
        own->struck = stricken_by(own->self, own->next, (blow_sum){0}, first_tolerance(self, own));
        if (own->struck.tolerance > 0)
            TRY(stir_around(self, own, error));
    }
    bool is_off = self->stirred.count > 0;
    for (uint32_t pass = 0; is_off && pass < passes_for_blows(self->world, self->part); pass++) {
        const size_t count = self->stirred.count;
        is_off = false;
        for (size_t k = 0; k < count; k++)
            is_off |= strike_contacts(self, &settlers[self->stirred.items[k]], pass);
        for (size_t k = 0; k < count; k++) {
            settler *own = &settlers[self->stirred.items[k]];
            if (own->struck.tolerance == 0 && own->next_struck.tolerance > 0)
                TRY(stir_around(self, own, error));
            own->struck = own->next_struck;
        }
        answer_stage(self, AFTER_PASS);
    }
    for (size_t k = 0; k < self->stirred.count; k++)
        TRY(end_blow(self, &settlers[self->stirred.items[k]], error));
    answer_stage(self, AFTER_BLOW);
    return PRILL_OK;
}
