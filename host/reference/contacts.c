// Lasting contacts: finding them, and carrying their forces through the sub-steps.
#include "model/division.h"
#include "model/firmness.h"
#include "reference/stages.h"

static prill_status gather_contacts(reference *self, uint32_t place, prill_error *error) {
    TRY(find_neighbours_by_key(self, place, error));
    for (size_t k = 0; k < self->neighbours.count; k++) {
        const uint32_t partner = self->neighbours.items[k];
        const pairing pair = pair_of(self, place, partner);
        const encounter met = is_at_rest(pair, self->dt)
                                  ? (encounter){.lasting_if_last = is_near_at_rest(pair, self->dt)}
                                  : encounter_of(self, place, partner);
        const bool is_lasting = met.lasting_if_last && (is_wall(partner) || self->paths.items[partner].may_last);
        const bool may_bridge = self->is_wet && is_within_bridge_reach(self, place, partner, pair);
        if (!is_lasting && !may_bridge)
            continue;
        contact found = {.key = key_of(self, partner),
                         .partner = partner,
                         .shape = shape_of(self, place, partner, met.contact_time),
                         .carried = recalled_load(self->world, key_of(self, place), key_of(self, partner)),
                         .between = surface_of(self, place, partner)};
        const bool is_bridged = may_bridge && find_bridge(self, place, is_lasting, &found);
        if (!is_lasting && !is_bridged)
            continue;
        if (pair.from == 0)
            self->start_overlap =
                greatest(self->start_overlap, overlap_share(pair, is_wall(partner), wall_normal_of(self, partner)));
        TRY(ARRAY_PUSH(self->contacts, found, error));
    }
    return PRILL_OK;
}

// A wall that yields must know its lasting contacts, and what they carry, before the first sub-step.
static void count_on_wall(reference *self, const contact *with, double radius) {
    yielder_of(self, with->partner)->weight++;
    load_yielder(self, with->partner, touch_of(self, with->partner)->arm, with->carried.force,
                 torque_of(with->carried, with->shape.normal, radius));
}

static prill_status add_settler(reference *self, uint32_t place, substep step, prill_error *error) {
    path *own = &self->paths.items[place];
    const size_t first = self->contacts.count;
    if (!own->fixed)
        TRY(gather_contacts(self, place, error));
    contact *contacts = self->contacts.items + first;
    const size_t count = self->contacts.count - first;

    resultant sum = no_resultant();
    fabric normals = {0};
    for (size_t k = 0; k < count; k++) {
        sum = with_load(sum, contacts[k].carried, contacts[k].shape.normal);
        normals = with_normal(normals, contacts[k].shape.normal);
        if (is_wall(contacts[k].partner))
            count_on_wall(self, &contacts[k], own->radius);
    }
    sum.rolling_torque = add3(sum.rolling_torque, model_external(self->world, OPTIONAL_external_torque, own->sphere));
    settler added = {.place = place, .first_contact = (uint32_t)first, .contact_count = (uint32_t)count};
    added.self = (mover){.start_velocity = self->sweeps.items[place].velocity,
                         .acceleration = acceleration_of(self, own->sphere),
                         .spin = own->spin};
    added.next =
        foreseen(body_at_start(own->radius, own->inverse_mass, normals, self->has_rolling), added.self, sum, step);
    own->settler = (uint32_t)self->settlers.count;
    return ARRAY_PUSH(self->settlers, added, error);
}

typedef struct strain_sum {
    double total, count, greatest, stored, weight;
} strain_sum;

static body body_of_partner(const reference *self, uint32_t partner, double radius, substep step) {
    if (!is_wall(partner))
        return settler_of(self, partner)->shown;
    const wall_touch *touch = touch_of(self, partner);
    const wall_answer *seen = &yielder_of(self, partner)->step.seen;
    return answering_body(wall_body(touch->velocity, touch->acceleration, touch->spin, radius, step, self->dt),
                          seen->shown, seen->travel, touch->arm, radius);
}

static prill_status press_wall(reference *self, const contact *with, double radius, real3 slip, substep step,
                               prill_error *error) {
    const real3 impulse = scale3(with->carried.force, step.length), normal = with->shape.normal;
    const double wear =
        wear_of_substep(wear_law_of(self, with->partner), without_pull(impulse, normal, with->pull * step.length),
                        normal, slip, with->between->friction);
    return load_wall(self, with->partner, touch_of(self, with->partner)->arm, impulse,
                     scale3(torque_of(with->carried, normal, radius), step.length), wear, error);
}

// Returns what presses, which is more than the contact carries if it has a bridge.
static solved_contact update_load(contact *with, contact_motion pair, body own, body other, substep step) {
    const real3 normal = with->shape.normal;
    load *carried = &with->carried;
    const solved_contact solved = with->pull > 0 ? solve_bridge(pair, normal, carried->force, with->pull, step)
                                                 : solve_contact(pair, normal, carried->force, step);
    carried->force = gripping(solved.grip, solved.normal_force, normal, with->between->friction);
    if (with->pull > 0)
        carried->force = with_pull(carried->force, normal, with->pull);
    carried->rolling_torque =
        with->between->rolling_friction > 0
            ? capped_rolling(corrected_rolling(own, other, carried->rolling_torque, step), own.radius, other.radius,
                             solved.normal_force, with->between->rolling_friction)
            : zero3();
    return solved;
}

static prill_status settle(reference *self, settler *own, substep step, strain_sum *strains, prill_error *error) {
    resultant sum = no_resultant();
    bridge_sum bridges = no_bridges();
    own->is_deep = false;
    for (uint32_t k = 0; k < own->contact_count; k++) {
        contact *with = &self->contacts.items[own->first_contact + k];
        const bool on_wall = is_wall(with->partner);
        const body other = body_of_partner(self, with->partner, own->shown.radius, step);
        const real3 normal = with->shape.normal;
        const load *carried = &with->carried;
        const real3 image = image_velocity_of(self, own->place, with->partner);
        contact_motion pair =
            with_moving_image(motion_at_contact(own->shown, other, with->shape), normal, image, step, self->dt);
        pair.split += on_wall ? split_of_wall(self, with->partner, own->shown.radius) : 0;
        const solved_contact solved = update_load(with, pair, own->shown, other, step);
        if (with->pull > 0)
            bridges = with_bridge(bridges, with->pull, pair, with->shape, own->shown.radius, step);
        own->is_deep |= is_deep(pair, step, notable_overlap(self->world->audit.worst_overlap));
        sum = with_load(with_normal_force(sum, solved, normal, other.radius), *carried, normal);
        self->wall_work += work_of_image(image, carried->force) * step.length;
        if (on_wall)
            TRY(press_wall(self, with, own->shown.radius, pair.slip, step, error));
        strains->total += solved.strain;
        strains->count += solved.normal_force > 0;
        strains->greatest = greatest(strains->greatest, solved.strain);
        strains->stored += solved.stored;
    }
    strains->weight += sway_weight(sum, own->self.acceleration, own->shown.inverse_mass);
    sum.rolling_torque = add3(sum.rolling_torque, model_external(self->world, OPTIONAL_external_torque,
                                                                 self->paths.items[own->place].sphere));
    own->bridge_pull = bridges.pull;
    own->bridge_work = bridges.work;
    own->self = with_bridges_counted(kicked(own->self, own->shown, sum, step), own->shown, sum, bridges, step);
    own->next = foreseen(moved(own->shown, pulled_by(own->self, own->shown, bridges), sum, step), own->self, sum, step);
    return PRILL_OK;
}

prill_status keep_history(reference *self, prill_error *error) {
    history_array *history = &self->world->history;
    TRY(ARRAY_RESERVE(*history, self->contacts.count, error));
    history->count = 0;
    for (size_t s = 0; s < self->settlers.count; s++) {
        const settler *own = &self->settlers.items[s];
        for (uint32_t k = 0; k < own->contact_count; k++) {
            const contact *with = &self->contacts.items[own->first_contact + k];
            const contact_history kept = {key_of(self, own->place), with->key, with->carried.force,
                                          with->carried.rolling_torque};
            if (is_kept(&kept))
                history->items[history->count++] = kept;
        }
    }
    model_sort_history(self->world);
    return PRILL_OK;
}

static substep substep_in(const reference *self, uint32_t index) {
    const model *world = self->world;
    const tempo whole = {world->dt, world->stiffness.now, relaxation_time(world->stiffness), self->part.count > 1,
                         world->audit.is_gaining};
    return substep_of(whole, self->dt, substeps_in_part(world, self->part), index);
}

prill_status find_contacts(reference *self, prill_error *error) {
    TRY(ARRAY_RESERVE(self->contacts, 1, error));
    self->contacts.count = self->settlers.count = 0;
    for (uint32_t place = 0; place < self->paths.count; place++)
        if (self->paths.items[place].may_last)
            TRY(add_settler(self, place, substep_in(self, 0), error));
    answer_stage(self, AFTER_GATHERING);
    return PRILL_OK;
}

prill_status settle_contacts(reference *self, strain *strained, prill_error *error) {
    strain_sum strains = {0};
    for (uint32_t index = 0; index < substeps_in_part(self->world, self->part); index++) {
        strains = (strain_sum){0};
        for (size_t s = 0; s < self->settlers.count; s++)
            self->settlers.items[s].shown = self->settlers.items[s].next;
        for (size_t s = 0; s < self->settlers.count; s++)
            TRY(settle(self, &self->settlers.items[s], substep_in(self, index), &strains, error));
        answer_stage(self, AFTER_SUBSTEP);
    }
    *strained =
        (strain){ratio(strains.total, strains.count), strains.greatest, sway_time(strains.stored, strains.weight)};
    return PRILL_OK;
}
