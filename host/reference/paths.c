// The spheres' paths through one step, and which of them may meet.
#include "reference/stages.h"

enum { FEW = 32 };

static double pull_on(const model *world, const prill_sphere *sphere) {
    return length3(model_acceleration(world, sphere));
}

static double extent_of(const model *world, const prill_sphere *sphere) {
    return reach_of(sphere->radius, pull_on(world, sphere), world->dt) + length3(sphere->velocity) * world->dt;
}

// Suits every sphere but for a few that stand far out from the rest, and leaves room for impacts to add speed.
static double choose_cover(const model *world) {
    double largest[FEW] = {0};
    for (size_t i = 0; i < world->spheres.count; i++) {
        double extent = extent_of(world, &world->spheres.items[i]);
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

prill_status note_path_change(reference *self, uint32_t place, prill_error *error) {
    sweep *swept = &self->sweeps.items[place];
    const real3 start = subtract3(swept->position, self->paths.items[place].sphere->position);
    const real3 end = add_scaled3(start, swept->velocity, self->world->dt);
    if (swept->outsized || sqrt(greatest(dot3(start, start), dot3(end, end))) + swept->reach <= self->cover)
        return PRILL_OK;
    swept->outsized = true;
    return ARRAY_PUSH(self->outsized, place, error);
}

static path path_of(const model *world, prill_sphere *sphere) {
    size_t load_count;
    model_loads_of(world, sphere->id, &load_count);
    return (path){.sphere = sphere,
                  .acceleration = load_count ? zero3() : model_acceleration(world, sphere),
                  .spin = sphere->spin,
                  .radius = sphere->radius,
                  .inverse_mass = sphere->fixed ? 0 : 1 / sphere->mass,
                  .pull = pull_on(world, sphere),
                  .next = {NEVER, 0, NOBODY},
                  .id = sphere->id,
                  .material = sphere->material,
                  .last_partner = NOBODY,
                  .first_claim = NOBODY,
                  .settler = NOBODY,
                  .fixed = sphere->fixed,
                  .loaded = load_count > 0};
}

prill_status begin_paths(reference *self, prill_error *error) {
    const model *world = self->world;
    const size_t count = world->spheres.count;
    self->box = model_periods(world);
    self->cover = self->all_pairs || count < FEW ? DBL_MAX / 4 : choose_cover(world);
    TRY(grid_build(&self->cells, world, 2 * self->cover, error));
    TRY(ARRAY_RESERVE(self->sweeps, count, error));
    TRY(ARRAY_RESERVE(self->paths, count, error));
    TRY(ARRAY_RESERVE(self->neighbours, count + world->walls.count, error));
    self->paths.count = count;
    self->outsized.count = 0;
    for (uint32_t place = 0; place < count; place++) {
        prill_sphere *sphere = &world->spheres.items[self->cells.order.items[place]];
        self->paths.items[place] = path_of(world, sphere);
        const double reach = reach_of(sphere->radius, self->paths.items[place].pull, world->dt);
        self->sweeps.items[place] = (sweep){sphere->position, sphere->velocity, reach, false};
        TRY(note_path_change(self, place, error));
    }
    return PRILL_OK;
}

static inline real3 separation_of(const reference *self, const sweep *own, const sweep *other) {
    const real3 apart = subtract3(own->position, other->position);
    return 4 * dot3(apart, apart) < self->box.shortest_squared ? apart : nearest_image(apart, self->box);
}

static inline bool sweeps_may_meet(const reference *self, const sweep *own, const sweep *other) {
    const real3 travel = scale3(subtract3(own->velocity, other->velocity), self->world->dt);
    return self->all_pairs || may_meet(separation_of(self, own, other), travel, own->reach + other->reach, self->box);
}

// Every wall counts as a neighbour.
prill_status find_neighbours(reference *self, uint32_t place, prill_error *error) {
    const sweep *sweeps = self->sweeps.items;
    const sweep own = sweeps[place];
    const real3 end = add_scaled3(own.position, own.velocity, self->world->dt);
    const box3 bounds = widened(including((box3){end, end}, own.position), own.reach + self->cover);
    TRY(grid_find(&self->cells, bounds.low, bounds.high, &self->runs, error));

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
    for (uint32_t w = 0; w < self->world->walls.count; w++)
        *found++ = FIRST_WALL_KEY + w;
    self->neighbours.count = (size_t)(found - self->neighbours.items);
    return PRILL_OK;
}

motion motion_of(const reference *self, uint32_t place) {
    const sweep *swept = &self->sweeps.items[place];
    return (motion){swept->position, swept->velocity, self->paths.items[place].acceleration};
}

const prill_surface *surface_of(const reference *self, uint32_t place, uint32_t partner) {
    const uint32_t other = is_wall(partner) ? wall_of(self, partner)->material : self->paths.items[partner].material;
    return &self->world->pairs[self->paths.items[place].material][other];
}

pairing pair_of(const reference *self, uint32_t place, uint32_t partner) {
    const path *own = &self->paths.items[place];
    pairing pair = {.relative = motion_of(self, place),
                    .from = own->time,
                    .touch_distance = own->radius,
                    .smaller_radius = own->radius,
                    .pull = own->pull,
                    .inelastic = surface_of(self, place, partner)->restitution < 1,
                    .loaded = own->loaded};
    if (is_wall(partner)) {
        pair.relative.position = subtract3(pair.relative.position, wall_of(self, partner)->point);
        return pair;
    }
    const path *other = &self->paths.items[partner];
    pair.relative.position = separation_of(self, &self->sweeps.items[place], &self->sweeps.items[partner]);
    pair.relative.velocity = subtract3(pair.relative.velocity, self->sweeps.items[partner].velocity);
    pair.relative.acceleration = subtract3(own->acceleration, other->acceleration);
    pair.from = greatest(own->time, other->time);
    pair.touch_distance += other->radius;
    pair.smaller_radius = least(own->radius, other->radius);
    pair.pull = greatest(own->pull, other->pull);
    pair.loaded |= other->loaded;
    return pair;
}

encounter encounter_of(const reference *self, uint32_t place, uint32_t partner) {
    const pairing pair = pair_of(self, place, partner);
    return is_wall(partner) ? meet_plane(pair, wall_of(self, partner)->normal, self->world->dt)
                            : meet_sphere(pair, self->box, self->world->dt);
}
