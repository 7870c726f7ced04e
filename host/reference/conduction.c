#include "reference/conduction.h"

#include "base/error.h"
#include "model/bridges.h"
#include "model/clumps.h"
#include "model/columns.h"
#include "model/heat.h"
#include "model/walls/touches.h"
#include "physics/bridge.h"
#include "reference/near_pairs.h"

#include <stdlib.h>
#include <string.h>

typedef struct finder {
    heat_network *network;
    const model *world;
    bool bears_loads;
    conduction *conductions; // these two for each two materials
    coefficients *laws;      // null under the impulse solver, unless it has bridges
    placement *walls;
    near_pair_array near;
} finder;

static size_t pair_of(const finder *self, const prill_sphere *own, uint32_t other_material) {
    return own->material * self->world->materials.count + other_material;
}

static double by_overlap(const finder *self, const prill_sphere *own, double other_radius, uint32_t other_material,
                         double overlap) {
    const soft_pair pair = {.own.radius = own->radius, .other.radius = other_radius, .overlap = overlap};
    const size_t both = pair_of(self, own, other_material);
    if (!(overlap > 0))
        return 0;
    return conductance_of_circle(
        self->conductions[both],
        self->world->solver == PRILL_SOLVER_FORCE ? soft_contact_radius(&self->laws[both], pair) : hertz_radius(pair),
        own->radius, other_radius);
}

static prill_status add_conduit(const finder *self, bool is_to_wall, conduit found, prill_error *error) {
    if (!(found.conductance > 0))
        return PRILL_OK;
    return is_to_wall ? ARRAY_PUSH(self->network->walls, found, error) : ARRAY_PUSH(self->network->pairs, found, error);
}

static prill_status add_overlapping_pairs(finder *self, prill_error *error) {
    TRY(find_near_pairs(self->world, 0, 0, &self->near, error));
    for (const near_pair *pair = self->near.items; pair < self->near.items + self->near.count; pair++) {
        const prill_sphere *own = &self->world->spheres.items[pair->first];
        const prill_sphere *other = &self->world->spheres.items[pair->second];
        if (self->bears_loads && !(own->fixed && other->fixed))
            continue;
        const double found = by_overlap(self, own, other->radius, other->material, overlap_of(self->world, *pair));
        TRY(add_conduit(self, false, (conduit){pair->first, pair->second, found}, error));
    }
    return PRILL_OK;
}

static prill_status add_wall_overlaps(const finder *self, uint32_t index, prill_error *error) {
    const model *world = self->world;
    for (uint32_t place = 0; place < world->spheres.count; place++) {
        const prill_sphere *own = &world->spheres.items[place];
        if (self->bears_loads && !own->fixed)
            continue;
        wall_touch touches[MOST_FACETS];
        const size_t count =
            wall_touches(world, self->walls, index, own->position, standing_trip(own->radius, own->velocity), touches);
        double found = 0;
        for (size_t k = 0; k < count; k++)
            found += by_overlap(self, own, 0, touches[k].material, own->radius - touches[k].height);
        TRY(add_conduit(self, true, (conduit){place, index, found}, error));
    }
    return PRILL_OK;
}

// A rigid contact carries its bridge's pull as well, but conducts by the force that presses the solids together.
static double bridge_load(const finder *self, const prill_sphere *own, double other_radius, uint32_t other_material,
                          double gap) {
    const coefficients *with = &self->laws[pair_of(self, own, other_material)];
    return pull_on_solids(with->on_top->pull(&with->pull, own->radius, other_radius, 0), gap,
                          smaller_radius(own->radius, other_radius));
}

static prill_status add_wall_load(const finder *self, const prill_sphere *own, const contact_history *carried,
                                  prill_error *error) {
    const model *world = self->world;
    const uint32_t index = wall_of_key(carried->partner);
    const wall *under = &world->walls.items[index];
    if (!wall_conducts(world, under))
        return PRILL_OK;
    double pressing =
        dot3(carried->force, carried->partner < FIRST_FACET_KEY ? under->normal : normal_in_key(carried->partner));
    if (has_rigid_bridges(world)) {
        const wall_touch touch = loaded_touch(world, self->walls, own, (wall_touch){carried->partner, .height = NEVER});
        pressing += bridge_load(self, own, 0, under->material, touch.height - own->radius);
    }
    const double found =
        conductance_of_load(self->conductions[pair_of(self, own, under->material)], pressing, own->radius, 0);
    return add_conduit(self, true, (conduit){(uint32_t)(own - world->spheres.items), index, found}, error);
}

// A pair's load is taken from its sphere of lower id, unless that one is fixed.
static prill_status add_load(const finder *self, const contact_history *carried, prill_error *error) {
    const model *world = self->world;
    const prill_sphere *own = model_find_sphere(world, carried->id), *spheres = world->spheres.items;
    if (!own || own->fixed)
        return PRILL_OK;
    if (carried->partner >= FIRST_WALL_KEY)
        return add_wall_load(self, own, carried, error);
    const prill_sphere *other = model_find_sphere(world, carried->partner);
    if (!other || (other->id < own->id && !other->fixed))
        return PRILL_OK;
    const periods box = model_periods(world);
    const real3 apart = nearest_separation(own->position, other->position, &box);
    double pressing = ratio(dot3(carried->force, apart), length3(apart));
    if (has_rigid_bridges(world))
        pressing +=
            bridge_load(self, own, other->radius, other->material, length3(apart) - own->radius - other->radius);
    const double found = conductance_of_load(self->conductions[pair_of(self, own, other->material)], pressing,
                                             own->radius, other->radius);
    return add_conduit(self, false, (conduit){(uint32_t)(own - spheres), (uint32_t)(other - spheres), found}, error);
}

static prill_status prepare(finder *self, prill_error *error) {
    const model *world = self->world;
    const size_t materials = world->materials.count;
    TRY(ALLOCATE(self->conductions, materials * materials, error));
    if (world->solver == PRILL_SOLVER_FORCE || has_rigid_bridges(world))
        TRY(ALLOCATE(self->laws, materials * materials, error));
    for (size_t k = 0; k < materials * materials; k++) {
        self->conductions[k] = model_conduction(world, k / materials, k % materials, USER_UNITS);
        if (self->laws)
            self->laws[k] = model_coefficients(world, k / materials, k % materials, USER_UNITS);
    }
    TRY(ALLOCATE(self->walls, world->walls.count, error));
    for (size_t w = 0; w < world->walls.count; w++)
        self->walls[w] = wall_placed_now(world, &world->walls.items[w]);
    return ARRAY_RESERVE(self->network->sums, world->spheres.count + 1, error);
}

static prill_status find_conduits(finder *self, prill_error *error) {
    const model *world = self->world;
    TRY(prepare(self, error));
    TRY(add_overlapping_pairs(self, error));
    for (uint32_t w = 0; w < world->walls.count; w++)
        if (wall_conducts(world, &world->walls.items[w]))
            TRY(add_wall_overlaps(self, w, error));
    for (size_t k = 0; self->bears_loads && k < world->history.count; k++)
        TRY(add_load(self, &world->history.items[k], error));
    return PRILL_OK;
}

static double inverse_capacity(const model *world, size_t place) {
    const prill_sphere *sphere = &world->spheres.items[place];
    return inverse_heat_capacity(world, sphere->material) / sphere->mass;
}

static double stable_step(const heat_network *self, const model *world) {
    double *sums = memset(self->sums.items, 0, world->spheres.count * sizeof *sums), quickest = 0;
    for (size_t k = 0; k < self->pairs.count; k++) {
        sums[self->pairs.items[k].place] += self->pairs.items[k].conductance;
        sums[self->pairs.items[k].other] += self->pairs.items[k].conductance;
    }
    for (size_t k = 0; k < self->walls.count; k++)
        sums[self->walls.items[k].place] += self->walls.items[k].conductance;
    for (size_t i = 0; i < world->spheres.count; i++)
        quickest = greatest(quickest, sums[i] * inverse_capacity(world, i));
    return 1 / quickest;
}

prill_status network_find(heat_network *self, const model *world, double *stable, prill_error *error) {
    finder work = {.network = self, .world = world, .bears_loads = model_bears_loads(world)};
    self->pairs.count = self->walls.count = 0;
    const prill_status status = find_conduits(&work, error);
    free(work.conductions);
    free(work.laws);
    free(work.walls);
    free(work.near.items);
    if (status == PRILL_OK)
        *stable = stable_step(self, world);
    return status;
}

// A clump has one temperature, so its members share their heat by their capacities.
static void level_clump(const model *world, selection members, double *temperatures) {
    double heat = 0, capacity = 0;
    for (size_t i = members.first; i < members.first + members.count; i++) {
        const double share = inverse_capacity(world, i) > 0 ? 1 / inverse_capacity(world, i) : 0;
        heat += share * (temperatures[i] - temperatures[members.first]);
        capacity += share;
    }
    const double level = temperatures[members.first] + ratio(heat, capacity);
    for (size_t i = members.first; capacity > 0 && i < members.first + members.count; i++)
        temperatures[i] = level;
}

static void take_pass(heat_network *self, model *world, double span) {
    double *temperatures = optional_values(world, ROW_temperature, 0);
    double *flows = memset(self->sums.items, 0, world->spheres.count * sizeof *flows);
    for (size_t k = 0; k < self->pairs.count; k++) {
        const conduit pair = self->pairs.items[k];
        const double flow = pair.conductance * (temperatures[pair.other] - temperatures[pair.place]);
        flows[pair.place] += flow;
        flows[pair.other] -= flow;
    }
    for (size_t w = 0; w < world->walls.count; w++)
        world->walls.items[w].heat_flow = 0;
    for (size_t k = 0; k < self->walls.count; k++) {
        const conduit touch = self->walls.items[k];
        wall *own = &world->walls.items[touch.other];
        const double flow = touch.conductance * (own->temperature - temperatures[touch.place]);
        flows[touch.place] += flow;
        own->heat_flow += flow;
    }
    for (size_t w = 0; w < world->walls.count; w++)
        add_wall_heat(&world->walls.items[w], (long_sum){world->walls.items[w].heat_flow, 0}, span);
    for (size_t i = 0; i < world->spheres.count; i++)
        temperatures[i] += flows[i] * span * inverse_capacity(world, i);
    for (size_t c = 0; c < world->clumps.count; c++)
        level_clump(world, members_of(world, &world->clumps.items[c]), temperatures);
}

void network_conduct(heat_network *self, model *world, double span, uint32_t passes) {
    for (uint32_t pass = 0; pass < passes; pass++)
        take_pass(self, world, span);
}

void network_release(heat_network *self) {
    free(self->pairs.items);
    free(self->walls.items);
    free(self->sums.items);
}
