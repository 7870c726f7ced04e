// The facets of the walls that a sphere's path comes near, and the loads on the walls.
#include "model/clumps.h"
#include "model/division.h"
#include "model/walls/machines.h"
#include "model/walls/touches.h"
#include "reference/stages.h"

prill_status place_walls(reference *self, prill_error *error) {
    const model *world = self->world;
    TRY(ARRAY_RESERVE(self->placements, world->walls.count, error));
    TRY(ARRAY_RESERVE(self->yielders, world->walls.count, error));
    for (size_t w = 0; w < world->walls.count; w++)
        self->placements.items[w] = wall_repeated(world, &world->walls.items[w], begin_yielding(self, w));
    self->touches.count = self->patch_entries.count = 0;
    return PRILL_OK;
}

static void mark_fresh_facets(const model *world, uint32_t id, wall_touch *found, size_t count) {
    uint32_t fresh[MOST_FACETS] = {0};
    for (size_t k = 0; k < count && count > 1; k++) {
        const contact_history *past = model_recall(world, id, found[k].key);
        for (size_t j = 0; j < count && past; j++)
            fresh[k] |= is_nearer_heir(found[j].key, found[k].key, past->partner) ? FRESH_FACET : 0;
    }
    for (size_t k = 0; k < count; k++)
        found[k].key |= fresh[k];
}

static size_t touches_of(const reference *self, uint32_t place, uint32_t index, wall_touch *found) {
    const model *world = self->world;
    const path *own = &self->paths.items[place];
    const motion flight = motion_of(self, place);
    if (world->solver == PRILL_SOLVER_FORCE) {
        const coefficients *with = coefficients_between(self, own->material, world->walls.items[index].material);
        const trip going = reaching_trip(own->radius, soft_reach(with, own->radius, 0), flight.velocity);
        return wall_touches(world, self->placements.items, index,
                            add_scaled3(flight.position, flight.velocity, self->dt / 2), going, found);
    }
    const route rest = rest_of_route(flight, own->time, own->radius, own->pull, self->law_reach, self->dt);
    const trip going = {
        rest, own->time, self->dt, flight.velocity, own->pulled, self->dt / substeps_in_part(world, self->part)};
    const size_t count =
        wall_touches(world, self->placements.items, index, position_at(flight, own->time), going, found);
    mark_fresh_facets(world, own->id, found, count);
    for (size_t k = 0; k < count; k++) {
        const real3 so_far = add_scaled3(travel_by(flight, own->time), found[k].velocity, -own->time);
        const double lowest = found[k].height + least(dot3(rest.travel, found[k].normal), 0);
        if (found[k].key < FIRST_FACET_KEY && lowest > own->radius + rest.margin)
            return 0;
        found[k].height -= dot3(so_far, found[k].normal);
        found[k].arm = subtract3(found[k].arm, so_far);
    }
    return count;
}

prill_status find_touches(reference *self, uint32_t place, prill_error *error) {
    path *own = &self->paths.items[place];
    own->first_touch = (uint32_t)self->touches.count;
    for (uint32_t w = 0; w < self->world->walls.count && !own->fixed; w++) {
        TRY(ARRAY_RESERVE(self->touches, self->touches.count + MOST_FACETS, error));
        self->touches.count += touches_of(self, place, w, self->touches.items + self->touches.count);
    }
    own->touch_count = (uint32_t)self->touches.count - own->first_touch;
    return PRILL_OK;
}

prill_status load_wall(reference *self, uint32_t partner, real3 arm, real3 impulse, real3 twist, double wear,
                       prill_error *error) {
    const wall_touch *touch = touch_of(self, partner);
    wall *pressed = &self->world->walls.items[wall_of_key(touch->key)];
    const screw taken = reaction_to(arm, impulse, twist);
    const double work = work_of_wall(touch->velocity, touch->spin, impulse, twist), rate = 1 / self->world->dt;
    pressed->force = add_scaled3(pressed->force, taken.linear, rate);
    pressed->torque = add_scaled3(pressed->torque, taken.angular, rate);
    pressed->power += work * rate;
    pressed->wear_rate += wear * rate;
    self->wall_work += work;
    load_yielder(self, partner, arm, impulse, twist);
    const patch_entry entry = {pressed->first_patch + touch->patch, impulse, touch->normal, wear};
    return has_patch_loads(self->world, pressed) ? ARRAY_PUSH(self->patch_entries, entry, error) : PRILL_OK;
}

wear_law wear_law_of(const reference *self, uint32_t partner) {
    const wall *own = &self->world->walls.items[wall_of_key(touch_of(self, partner)->key)];
    return (wear_law){own->archard, own->finnie};
}

void keep_patch_loads(reference *self) {
    for (size_t k = 0; k < self->patch_entries.count; k++) {
        const patch_entry *entry = &self->patch_entries.items[k];
        patch_load *sums = &self->world->patches.items[entry->patch];
        sums->wear = long_plus(sums->wear, entry->wear);
        if (!self->world->sums_patches)
            continue;
        for (int axis = 0; axis < 3; axis++)
            sums->impulse[axis] = long_plus(sums->impulse[axis], -along(entry->impulse, axis));
        sums->normal_impulse = long_plus(sums->normal_impulse, dot3(entry->impulse, entry->normal));
        sums->shear_impulse = long_plus(sums->shear_impulse, length3(tangential3(entry->impulse, entry->normal)));
    }
}

void clear_wall_loads(model *world) {
    for (wall *own = world->walls.items; own < world->walls.items + world->walls.count; own++) {
        own->force = own->torque = zero3();
        own->power = own->wear_rate = 0;
    }
}

void total_wall_loads(model *world) {
    const size_t count = model_totals_walls(world) ? world->walls.count : 0;
    for (size_t w = 0; w < count; w++) {
        wall *own = &world->walls.items[w];
        own->impulse = add_scaled3(own->impulse, own->force, world->dt);
        own->angular_impulse = add_scaled3(own->angular_impulse, own->torque, world->dt);
        own->work = long_plus(own->work, own->power * world->dt);
        own->wear = long_plus(own->wear, own->wear_rate * world->dt);
    }
}

// The open faces of the domain take the spheres that have passed them.
prill_status remove_leavers(reference *self, prill_error *error) {
    model *world = self->world;
    const box3 inside = model_open_bounds(world);
    prill_sphere *spheres = world->spheres.items;
    for (size_t i = 0; i < world->spheres.count; i++)
        if (!sphere_is_in_range(world, &spheres[i]))
            return diverged(world, spheres[i].id, error);
    place_array *gone = &self->searchers;
    gone->count = 0;
    for (uint32_t i = 0; i < world->spheres.count; i++) {
        const clump *grain = model_clump_at(world, i);
        if (spheres[i].fixed || !is_outside(grain ? grain->position : spheres[i].position, inside))
            continue;
        TRY(ARRAY_PUSH(world->leavers, spheres[i], error));
        TRY(ARRAY_PUSH(*gone, i, error));
    }
    world->removed += gone->count;
    model_remove_spheres(world, (selection){.places = gone->items, .count = gone->count});
    if (gone->count)
        model_drop_orphans(world);
    return PRILL_OK;
}
