// Forces at the middle of the step: those of rules, and the force solver's contacts.
#include "laws/wall_contact.h"
#include "model/bonds.h"
#include "model/clumps.h"
#include "model/fluid.h"
#include "model/laws.h"
#include "model/rule.h"
#include "reference/stages.h"

static prill_pair pair_at_half_step(const reference *self, uint32_t place, uint32_t partner) {
    const double half = self->dt / 2;
    motion relative = pair_of(self, place, partner).relative;
    relative.acceleration = zero3();
    prill_sphere image = *self->paths.items[partner].sphere;
    image.velocity = add3(image.velocity, image_velocity_of(self, place, partner));
    return pair_between(self->paths.items[place].sphere, &image, position_at(image_at(relative, half, self->box), half),
                        self->world->dimensions - 2);
}

static real3 force_of_rules(const reference *self, uint32_t place, uint32_t partner, double *virial) {
    const model *world = self->world;
    const prill_pair pair = pair_at_half_step(self, place, partner);
    real3 force = zero3();
    for (size_t r = 0; r < world->rules.count; r++) {
        const prill_rule *rule = world->rules.items[r];
        if (!rule_reaches(rule, &pair))
            continue;
        prill_pair seen = pair;
        const double sign =
            orient_pair(rule, self->paths.items[place].sphere, self->paths.items[partner].sphere, &seen);
        force = add_scaled3(force, rule->def.function(&seen, half_step_time(world, self->part, 0), rule->def.context),
                            sign);
    }
    if (world->dimensions == 2)
        force.z = 0;
    *virial += 0.5 * pair.distance * dot3(force, pair.normal) * self->dt;
    return force;
}

prill_status apply_rules(reference *self, prill_error *error) {
    if (!model_has_pair_rules(self->world))
        return PRILL_OK;
    TRY(begin_paths(self, error));
    TRY(ARRAY_RESERVE(self->pulls, self->paths.count, error));
    for (uint32_t place = 0; place < self->paths.count; place++) {
        const path *own = &self->paths.items[place];
        real3 force = zero3();
        TRY(find_neighbours_by_key(self, place, error));
        for (size_t k = 0; k < self->neighbours.count && !own->fixed; k++)
            if (!is_wall(self->neighbours.items[k]))
                force = add3(force, force_of_rules(self, place, self->neighbours.items[k], &self->world->virial));
        self->pulls.items[own->sphere - self->world->spheres.items] = scale3(force, own->inverse_mass);
    }
    self->pulls.count = self->paths.count;
    return PRILL_OK;
}

typedef struct touch {
    soft_pair pair;
    double distance; // of the centres; zero for a wall
    uint32_t material;
} touch;

static touch touch_at_half_step(const reference *self, uint32_t place, uint32_t partner) {
    const soft_body own = soft_body_of(self->paths.items[place].sphere);
    if (is_wall(partner)) {
        const wall_touch *met = touch_of(self, partner);
        soft_body other = soft_body_of_wall(met, own.radius);
        other.inverse_mass = inverse_mass_along(yielder_of(self, partner)->step.seen.ease, met->arm, met->normal);
        return (touch){{own, other, met->normal, own.radius - met->height}, 0, met->material};
    }
    const prill_pair pair = pair_at_half_step(self, place, partner);
    soft_body other = soft_body_of(self->paths.items[partner].sphere);
    other.velocity = add3(other.velocity, image_velocity_of(self, place, partner));
    const bond *joint = model_find_bond(self->world, key_of(self, place), key_of(self, partner));
    return (touch){
        {own, other, pair.normal, pair.overlap - allowance_of(self->world, joint)}, pair.distance, pair.material_by};
}

static prill_status remember(reference *self, uint32_t id, uint32_t key, const soft_history *history,
                             prill_error *error) {
    const uint32_t width = model_own_history_width(self->world);
    if (!is_remembered(history, width))
        return PRILL_OK;
    for (uint32_t k = 0; k < width; k++) {
        const own_number number = {id, key, k, history->own[k]};
        TRY(ARRAY_PUSH(self->new_own_history, number, error));
    }
    const contact_history kept = {id, key, history->shear, history->roll};
    return ARRAY_PUSH(self->new_history, kept, error);
}

static double resistance_of(const model *world, const coefficients *with, soft_pair pair) {
    const double speed = probing_speed(pair, world->dt);
    soft_history still = {0}, pushed = {0};
    const double change =
        soft_contact_of(with, probed_pair(pair, speed, world->dt), &pushed, false, world->dt).normal_force -
        soft_contact_of(with, probed_pair(pair, 0, world->dt), &still, false, world->dt).normal_force;
    return greatest(change / speed, 0);
}

static prill_status press_wall(reference *self, uint32_t partner, const coefficients *with, soft_pair pair,
                               soft_sum terms, double wear, prill_error *error) {
    const double dt = self->world->dt;
    yielder *moving = yielder_of(self, partner);
    if (moving->drive.max_speed > 0)
        moving->weight += resistance_of(self->world, with, pair);
    return load_wall(self, partner, touch_of(self, partner)->arm, scale3(terms.force, dt),
                     scale3(net_load_of(terms, pair.own.radius).torque, dt), wear, error);
}

static prill_status sum_contacts(reference *self, uint32_t place, soft_sum *sum, normal_load *pressed,
                                 prill_error *error) {
    model *world = self->world;
    const prill_sphere *own = self->paths.items[place].sphere;
    TRY(find_neighbours_by_key(self, place, error));
    for (size_t k = 0; k < self->neighbours.count; k++) {
        const uint32_t partner = self->neighbours.items[k];
        touch at = touch_at_half_step(self, place, partner);
        const coefficients *with = coefficients_between(self, own->material, at.material);
        if (-at.pair.overlap >= self->law_reach) // spares looking up the history
            continue;
        soft_history history = model_soft_history(world, model_recall(world, own->id, key_of(self, partner)));
        if (!law_acts_on(with, at.pair, &history))
            continue;
        at.pair = model_with_met_masses(world, model_place_of(self, place),
                                        is_wall(partner) ? 0 : model_place_of(self, partner), at.pair, &history);
        const real3 stretch = history.shear;
        const soft_contact made = soft_contact_of(with, at.pair, &history, self->has_rolling, world->dt);
        world->audit.worst_overlap = greatest(
            world->audit.worst_overlap, at.pair.overlap / (2 * smaller_radius(own->radius, at.pair.other.radius)));
        pressed->touching++;
        pressed->normal_force += made.normal_force;
        const soft_sum terms = terms_of(made, at.pair.normal, at.distance);
        *sum = summed(*sum, terms);
        if (is_wall(partner))
            TRY(press_wall(self, partner, with, at.pair, terms,
                           wear_of_soft_contact(wear_law_of(self, partner), at.pair, made.normal_force, stretch,
                                                history.shear, world->dt),
                           error));
        TRY(remember(self, own->id, key_of(self, partner), &history, error));
    }
    add_bond_sums(self, own, sum, pressed);
    return PRILL_OK;
}

// A centre that crosses a wall at a crease is behind several of its facets at once.
static void count_wall_crossings(reference *self, const path *own) {
    uint32_t last_wall = NOBODY;
    for (uint32_t k = 0; k < own->touch_count; k++) {
        const wall_touch *met = &self->touches.items[own->first_touch + k];
        self->world->crossings += met->is_crossed && wall_of_key(met->key) != last_wall;
        last_wall = met->is_crossed ? wall_of_key(met->key) : last_wall;
    }
}

motion dragged_flight(const model *world, const prill_sphere *sphere, real3 acceleration) {
    if (model_drags(world))
        acceleration = dragged(model_drag_on(world, sphere), model_slip(world, sphere), acceleration, world->dt);
    return (motion){sphere->position, sphere->velocity, acceleration};
}

// Half a step's drift, a whole step's kick, and the other half of the drift.
static void kick_and_drift(reference *self, prill_sphere *sphere, soft_sum sum) {
    model *world = self->world;
    const soft_body own = soft_body_of(sphere);
    const motion flight =
        dragged_flight(world, sphere, add_scaled3(acceleration_of(self, sphere), sum.force, own.inverse_mass));
    sum.rolling_torque = add3(sum.rolling_torque, model_external(world, OPTIONAL_external_torque, sphere));
    const real3 spin = sphere->spin;
    sphere->spin = add3(spin, spin_gained(net_load_of(sum, own.radius).torque, own, world->dt));
    turn_bonded_sphere(world, sphere, spin);
    world->virial += sum.virial * world->dt;
    finish_move(self, sphere, position_at(flight, world->dt), velocity_at(flight, world->dt));
}

prill_status take_force_step(reference *self, prill_error *error) {
    model *world = self->world;
    TRY(ARRAY_RESERVE(self->sums, self->paths.count, error));
    TRY(ARRAY_RESERVE(world->normal_loads, self->paths.count, error));
    world->normal_loads.count = self->paths.count;
    self->new_history.count = self->new_own_history.count = 0;
    for (uint32_t place = 0; place < self->paths.count; place++) {
        const prill_sphere *sphere = self->paths.items[place].sphere;
        const size_t own = model_place_of(self, place);
        self->sums.items[own] = (soft_sum){0};
        normal_load *pressed = &world->normal_loads.items[own];
        *pressed = (normal_load){.id = sphere->id};
        if (!sphere->fixed)
            TRY(sum_contacts(self, place, &self->sums.items[own], pressed, error));
        count_wall_crossings(self, &self->paths.items[place]);
        if (!model_clump_id(world, own) && is_unstable(self->sums.items[own].force, soft_body_of(sphere), world->dt))
            return world->steps++, diverged(world, sphere->id, error);
    }
    for (uint32_t place = 0; place < self->paths.count; place++)
        if (!model_clump_id(world, model_place_of(self, place)))
            kick_and_drift(self, self->paths.items[place].sphere, self->sums.items[model_place_of(self, place)]);
    for (size_t c = 0; c < world->clumps.count; c++)
        if (!world->clumps.items[c].fixed)
            TRY(move_clump(self, &world->clumps.items[c], error));
    end_yielding(self);
    keep_patch_loads(self);
    const history_array old = world->history;
    world->history = self->new_history;
    self->new_history = old;
    const own_number_array old_own = world->own_history;
    world->own_history = self->new_own_history;
    self->new_own_history = old_own;
    model_sort_history(world);
    return PRILL_OK;
}
