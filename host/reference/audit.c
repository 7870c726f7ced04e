// Where a step of the impulse solver would leave the spheres, and what is wrong with that.
#include "reference/stages.h"

static real3 held_by_walls(const reference *self, uint32_t place, ending end) {
    const path *own = &self->paths.items[place];
    if (self->has_shapes)
        end.travel = kept_near_path(end);
    for (uint32_t k = 0; k < own->touch_count; k++) {
        const uint32_t partner = FIRST_WALL_KEY + own->first_touch + k;
        const wall_touch touch = answered_touch(self, partner);
        end.travel = add_scaled3(end.travel, touch.normal,
                                 lift_to_hold(end, pair_of(self, place, partner).relative, touch.velocity, touch.normal,
                                              own->time, self->dt));
    }
    return end.travel;
}

static bool has_facets(const reference *self, const path *own) {
    for (uint32_t k = 0; k < own->touch_count; k++)
        if (self->touches.items[own->first_touch + k].key >= FIRST_FACET_KEY)
            return true;
    return false;
}

static void finish_path(reference *self, uint32_t place, step_findings *found) {
    path *own = &self->paths.items[place];
    const prill_sphere *sphere = own->sphere;
    const motion searched = motion_of(self, place);
    const motion flight = {searched.position, searched.velocity, own->pulled};
    const double time = flight_time(flight.velocity, own->radius, own->next.time, self->dt);
    ending end = {travel_by(flight, time), travel_by(searched, self->dt), own->radius};
    real3 gained = scale3(flight.acceleration, time);
    const real3 torque = model_external(self->world, OPTIONAL_external_torque, sphere);
    const settler *settled = own->settler == NOBODY ? NULL : settler_of(self, place);
    if (settled && settled->contact_count) {
        // It stops at a facet whatever its contacts make of it: that plane stands for the wall only nearby.
        const bool stops =
            time < self->dt && is_wall(own->next.partner) && key_of(self, own->next.partner) >= FIRST_FACET_KEY;
        end.travel = stops ? end.travel : settled->next.travel;
        gained = settled->self.gained;
        own->spin = settled->self.spin;
        found->energy_lifted += settled->self.lifted;
        found->energy_made -= settled->bridge_work;
        found->energy_scale += settled->bridge_pull * own->radius;
        self->world->virial += settled->self.virial;
    } else {
        own->spin = add_scaled3(own->spin, torque, inverse_inertia(own->inverse_mass, own->radius) * self->dt);
    }
    const bool waits = own->next.time < NEVER;
    own->is_suspect = waits || (has_facets(self, own) && outruns_facets(end)) || own->ends_inside ||
                      (settled && settled->is_deep) ||
                      is_off_path(end, self->world->radii.least, notable_overlap(self->world->audit.worst_overlap));
    if (own->is_suspect) {
        found->deviation = greatest(found->deviation, deviation_of(end) / own->radius);
        end.travel = held_by_walls(self, place, end);
    }
    own->end = (motion){add3(flight.position, end.travel), add3(flight.velocity, gained), zero3()};

    const movement before = {sphere->velocity, sphere->spin};
    const movement change = {add3(subtract3(flight.velocity, sphere->velocity), gained),
                             subtract3(own->spin, sphere->spin)};
    const real3 travel = add3(subtract3(flight.position, sphere->position), end.travel);
    if (own->last_key != NOBODY || (settled && settled->contact_count))
        found->energy_made += sphere->mass * energy_gained(before, change, flight.acceleration, travel, own->radius) -
                              work_of_torque(torque, before, change, self->dt);
    if (self->contacts.count)
        found->energy_scale += sphere->mass * energy_at_stake(before, flight.acceleration, own->radius);
}

// The path becomes a point at the end of the step, so that the search for neighbours finds what overlaps there.
static prill_status stand_at_end(reference *self, uint32_t place, prill_error *error) {
    path *own = &self->paths.items[place];
    sweep *swept = &self->sweeps.items[place];
    *swept = (sweep){own->end.position, zero3(), own->radius, swept->outsized};
    own->acceleration = zero3();
    own->time = self->dt;
    return own->is_suspect ? note_path_change(self, place, error) : note_sweep_change(self, place, error);
}

static prill_status measure_overlaps(reference *self, uint32_t place, step_findings *found, prill_error *error) {
    TRY(find_neighbours(self, place, error));
    double late = 0;
    for (size_t k = 0; k < self->neighbours.count; k++) {
        const uint32_t partner = self->neighbours.items[k];
        const pairing pair = pair_of(self, place, partner);
        const double overlap = overlap_share(pair, is_wall(partner), wall_normal_of(self, partner));
        found->end_overlap = greatest(found->end_overlap, overlap);
        if (self->paths.items[place].next.partner == partner && !pair.inelastic)
            late = greatest(late, overlap);
    }
    found->lateness += late;
    return PRILL_OK;
}

prill_status audit_step(reference *self, step_findings *found, prill_error *error) {
    const audit_record *past = &self->world->audit;
    *found = (step_findings){.start_overlap = greatest(self->start_overlap, past->last_overlap),
                             .energy_made = -self->wall_work};
    audit_yielding(self, found);
    for (uint32_t place = 0; place < self->paths.count; place++) {
        path *own = &self->paths.items[place];
        own->end = (motion){own->sphere->position, own->sphere->velocity, zero3()};
        if (!own->fixed)
            finish_path(self, place, found);
    }
    found->energy_scale = greatest(found->energy_scale, past->energy_scale);
    for (uint32_t place = 0; place < self->paths.count; place++)
        TRY(stand_at_end(self, place, error));
    for (uint32_t place = 0; place < self->paths.count; place++)
        if (self->paths.items[place].is_suspect)
            TRY(measure_overlaps(self, place, found, error));
    return PRILL_OK;
}
