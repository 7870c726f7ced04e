// The spheres' paths through one step, and which of them may meet.
#include "model/cell.h"
#include "model/clumps.h"
#include "reference/crossings.h"
#include "reference/stages.h"

#include <stdlib.h>

enum { FEW = 32 };

real3 acceleration_of(const reference *self, const prill_sphere *sphere) {
    const real3 constant = model_acceleration(self->world, sphere);
    return self->pulls.count ? add3(constant, self->pulls.items[sphere - self->world->spheres.items]) : constant;
}

static double reach_for(const reference *self, const prill_sphere *sphere) {
    return reach_of(sphere->radius, length3(acceleration_of(self, sphere)), self->dt) + self->extra_reach;
}

// Suits every sphere but for a few that stand far out from the rest, and leaves room for impacts to add speed.
static double choose_cover(const reference *self) {
    const model *world = self->world;
    double largest[FEW] = {0};
    for (size_t i = 0; i < world->spheres.count; i++) {
        const prill_sphere *sphere = &world->spheres.items[i];
        double extent = reach_for(self, sphere) + length3(sphere->velocity) * self->dt;
        for (int k = 0; k < FEW && extent > largest[FEW - 1]; k++) {
            const double smaller = least(extent, largest[k]);
            largest[k] = greatest(extent, largest[k]);
            extent = smaller;
        }
    }
    int k = 0;
    while (largest[k] > 1.5 * largest[FEW - 1])
        k++;
    return 1.02 * largest[k];
}

static bool is_covered(const reference *self, uint32_t place) {
    const sweep *swept = &self->sweeps.items[place];
    const real3 start = subtract3(swept->position, self->paths.items[place].sphere->position);
    const real3 end = add_scaled3(start, swept->velocity, self->dt);
    return sqrt(greatest(dot3(start, start), dot3(end, end))) + swept->reach <= self->cover;
}

// Every search tests every outsized path, so when impacts speed up many spheres it is cheaper to search more cells.
// Doubling the volume searched, whenever the outsized have doubled, keeps the two costs alike.
static void widen_cover(reference *self) {
    self->cover *= cbrt(2);
    self->most_outsized *= 2;
    size_t kept = 0;
    for (size_t k = 0; k < self->outsized.count; k++) {
        const uint32_t place = self->outsized.items[k];
        self->sweeps.items[place].outsized = !is_covered(self, place);
        if (self->sweeps.items[place].outsized)
            self->outsized.items[kept++] = place;
    }
    self->outsized.count = kept;
}

prill_status note_sweep_change(reference *self, uint32_t place, prill_error *error) {
    if (self->sweeps.items[place].outsized || is_covered(self, place))
        return PRILL_OK;
    self->sweeps.items[place].outsized = true;
    TRY(ARRAY_PUSH(self->outsized, place, error));
    if (self->outsized.count > self->most_outsized)
        widen_cover(self);
    return PRILL_OK;
}

prill_status note_path_change(reference *self, uint32_t place, prill_error *error) {
    TRY(find_touches(self, place, error));
    return note_sweep_change(self, place, error);
}

static path path_of(const reference *self, prill_sphere *sphere) {
    size_t history_count;
    const contact_history *history = model_history_of(self->world, sphere->id, &history_count);
    return (path){.sphere = sphere,
                  .acceleration = history_count ? zero3() : acceleration_of(self, sphere),
                  .pulled = acceleration_of(self, sphere),
                  .spin = sphere->spin,
                  .radius = sphere->radius,
                  .inverse_mass = sphere_inverse_mass(sphere),
                  .pull = length3(acceleration_of(self, sphere)),
                  .next = {NEVER, 0, NOBODY},
                  .id = sphere->id,
                  .material = sphere->material,
                  .last_key = NOBODY,
                  .first_claim = NOBODY,
                  .settler = NOBODY,
                  .fixed = sphere->fixed,
                  .loaded = history_count > 0,
                  .piled = history_count > 0 && history->partner < FIRST_WALL_KEY};
}

static prill_status look_up_law(reference *self, prill_error *error) {
    const model *world = self->world;
    self->is_wet = has_rigid_bridges(world);
    const size_t count = world->solver == PRILL_SOLVER_FORCE || self->is_wet ? world->materials.count : 0;
    TRY(ARRAY_RESERVE(self->laws, count * count, error));
    for (size_t k = 0; k < count * count; k++)
        self->laws.items[k] = model_coefficients(world, k / count, k % count, USER_UNITS);
    self->law_reach = model_law_reach(world);
    self->extra_reach = extra_reach(world, self->law_reach);
    return PRILL_OK;
}

prill_status begin_paths(reference *self, prill_error *error) {
    const model *world = self->world;
    const size_t count = world->spheres.count;
    TRY(look_up_law(self, error));
    self->has_rolling = model_has_rolling(world);
    const triangular edges = model_edges_at(world, self->part, 0);
    self->box = model_periods_with(world, edges);
    self->image_travel = triangular_reach(self->box.rate) * self->dt;
    self->cover = self->all_pairs || count < FEW ? DBL_MAX / 4 : choose_cover(self);
    TRY(grid_build(&self->cells, world, edges, 2 * self->cover, error));
    TRY(ARRAY_RESERVE(self->sweeps, count, error));
    TRY(ARRAY_RESERVE(self->paths, count, error));
    TRY(ARRAY_RESERVE(self->neighbours, count + world->walls.count * MOST_FACETS, error));
    TRY(place_walls(self, error));
    self->paths.count = count;
    self->outsized.count = 0;
    self->most_outsized = FEW;
    for (uint32_t place = 0; place < count; place++) {
        prill_sphere *sphere = &world->spheres.items[self->cells.order.items[place]];
        self->paths.items[place] = path_of(self, sphere);
        const double reach = reach_for(self, sphere);
        self->sweeps.items[place] = (sweep){sphere->position, sphere->velocity, reach, false};
        TRY(note_path_change(self, place, error));
    }
    return PRILL_OK;
}

static inline real3 separation_of(const reference *self, const sweep *own, const sweep *other) {
    return nearest_separation(own->position, other->position, &self->box);
}

static inline real3 image_velocity_between(const reference *self, const sweep *own, const sweep *other) {
    return self->box.deforms ? image_velocity(subtract3(own->position, other->position), self->box) : zero3();
}

static inline real3 velocity_of(const reference *self, const sweep *own, const sweep *other) {
    const real3 plain = subtract3(own->velocity, other->velocity);
    return self->box.deforms ? subtract3(plain, image_velocity_between(self, own, other)) : plain;
}

real3 image_velocity_of(const reference *self, uint32_t place, uint32_t partner) {
    return is_wall(partner) ? zero3()
                            : image_velocity_between(self, &self->sweeps.items[place], &self->sweeps.items[partner]);
}

static inline bool sweeps_may_meet(const reference *self, const sweep *own, const sweep *other) {
    const real3 travel = scale3(velocity_of(self, own, other), self->dt);
    return self->all_pairs || may_meet(separation_of(self, own, other), travel, own->reach + other->reach, self->box);
}

// From the neighbours that have been found before `end`. Returns their new end.
static uint32_t *drop_fellow_members(const reference *self, uint32_t place, const uint32_t *end) {
    uint32_t *kept = self->neighbours.items;
    for (const uint32_t *other = kept; other < end; other++)
        if (!model_are_one_clump(self->world, model_place_of(self, place), model_place_of(self, *other)))
            *kept++ = *other;
    return kept;
}

// Its touches count as neighbours.
prill_status find_neighbours(reference *self, uint32_t place, prill_error *error) {
    const sweep *sweeps = self->sweeps.items;
    const sweep own = sweeps[place];
    const real3 end = add_scaled3(own.position, own.velocity, self->dt);
    const box3 bounds =
        widened(including((box3){end, end}, own.position), own.reach + self->cover + self->image_travel);
    TRY(grid_find(&self->cells, bounds, &self->runs, error));

    uint32_t *found = self->neighbours.items;
    for (size_t r = 0; r < self->runs.count; r++) {
        const run places = self->runs.items[r];
        self->pair_tests += places.until - places.from;
        for (uint32_t other = places.from; other < places.until; other++)
            if (sweeps_may_meet(self, &own, &sweeps[other]) && other != place && !sweeps[other].outsized)
                *found++ = other;
    }
    self->pair_tests += self->outsized.count;
    for (size_t k = 0; k < self->outsized.count; k++) {
        const uint32_t other = self->outsized.items[k];
        if (other != place && sweeps_may_meet(self, &own, &sweeps[other]))
            *found++ = other;
    }
    if (model_has_clumps(self->world))
        found = drop_fellow_members(self, place, found);
    for (uint32_t k = 0; k < self->paths.items[place].touch_count; k++)
        *found++ = FIRST_WALL_KEY + self->paths.items[place].first_touch + k;
    self->neighbours.count = (size_t)(found - self->neighbours.items);
    return PRILL_OK;
}

static int compare_partners(const void *a, const void *b, void *self) {
    return compare_words(key_of(self, *(const uint32_t *)a), key_of(self, *(const uint32_t *)b));
}

// Sums over partners run in this order, so that they do not depend on the grid.
prill_status find_neighbours_by_key(reference *self, uint32_t place, prill_error *error) {
    TRY(find_neighbours(self, place, error));
    qsort_r(self->neighbours.items, self->neighbours.count, sizeof(uint32_t), compare_partners, self);
    return PRILL_OK;
}

load recalled_load(const model *world, uint32_t id, uint32_t key) {
    const contact_history *past = model_recall(world, id, key);
    return past ? (load){past->force, past->rolling_torque} : (load){0};
}

void move_within_domain(const reference *self, prill_sphere *sphere, real3 position, real3 velocity) {
    const model *world = self->world;
    sphere->position = self->box.deforms ? position : model_wrapped(world, position);
    sphere->velocity = velocity;
    if (self->box.deforms)
        model_wrap_sphere(world, model_edges_at(world, self->part, 1), sphere);
}

void finish_move(const reference *self, prill_sphere *sphere, real3 position, real3 velocity) {
    model *world = self->world;
    if (world->probes.count)
        count_crossings(world, sphere, position);
    move_within_domain(self, sphere, position, velocity);
    world->virial += sphere->mass * dot3(velocity, velocity) * self->dt;
    model_advance_columns(world, (size_t)(sphere - world->spheres.items), self->dt);
}

const prill_surface *surface_of(const reference *self, uint32_t place, uint32_t partner) {
    const uint32_t other = is_wall(partner) ? touch_of(self, partner)->material : self->paths.items[partner].material;
    return &self->world->pairs[self->paths.items[place].material][other];
}

static inline pairing dry_pairing(const reference *self, uint32_t place, uint32_t partner) {
    const path *own = &self->paths.items[place];
    pairing pair = {.relative = motion_of(self, place),
                    .from = own->time,
                    .touch_distance = own->radius,
                    .smaller_radius = own->radius,
                    .pull = own->pull,
                    .acceleration = own->pulled,
                    .inelastic = surface_of(self, place, partner)->restitution < NEARLY_ELASTIC || is_hurried(self),
                    .loaded = own->loaded || own->crowded,
                    .piled = own->piled};
    if (is_wall(partner)) {
        const wall_touch touch = answered_touch(self, partner);
        pair.relative.position = scale3(touch.normal, touch.height);
        pair.relative.velocity = subtract3(pair.relative.velocity, touch.velocity);
        pair.other_acceleration = touch.acceleration;
        return pressed_by_wall(pair, yielder_of(self, partner)->step.seen.acceleration, touch.arm);
    }
    const path *other = &self->paths.items[partner];
    pair.relative.position = separation_of(self, &self->sweeps.items[place], &self->sweeps.items[partner]);
    pair.relative.velocity = velocity_of(self, &self->sweeps.items[place], &self->sweeps.items[partner]);
    pair.relative.acceleration = subtract3(own->acceleration, other->acceleration);
    pair.from = greatest(own->time, other->time);
    pair.touch_distance += other->radius;
    pair.smaller_radius = least(own->radius, other->radius);
    pair.pull = greatest(own->pull, other->pull);
    pair.other_acceleration = other->pulled;
    pair.loaded |= other->loaded || other->crowded;
    pair.piled |= other->piled;
    pair.held = (own->loaded || own->fixed) && (other->loaded || other->fixed);
    return pair;
}

pairing pair_of(const reference *self, uint32_t place, uint32_t partner) {
    if (self->is_wet)
        return wet_pairing(self, place, partner, dry_pairing(self, place, partner));
    return dry_pairing(self, place, partner);
}

contact_shape shape_of(const reference *self, uint32_t place, uint32_t partner, double time) {
    const pairing pair = pair_of(self, place, partner);
    if (is_wall(partner))
        return shape_along(pair, touch_of(self, partner)->normal);
    return shape_between(pair, time, self->box, key_of(self, place), key_of(self, partner),
                         self->world->dimensions - 2);
}

encounter encounter_of(const reference *self, uint32_t place, uint32_t partner) {
    const pairing pair = pair_of(self, place, partner);
    return is_wall(partner) ? meet_plane(pair, touch_of(self, partner)->normal, self->dt)
                            : meet_sphere(pair, self->box, self->dt);
}
