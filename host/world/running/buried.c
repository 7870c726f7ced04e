// A rigid sphere is buried if it is deeper than any load would press it. A soft one may rest at any depth, so it is
// buried only if the wall pushes it far harder than its weight and its neighbours push back.
#include "world/running/buried.h"

#include "model/laws.h"
#include "model/ranks/neighbourhood.h"
#include "model/time_step.h"
#include "model/walls/touches.h"
#include "reference/near_pairs.h"

#include <stdlib.h>

// In diameters.
#define SLIGHT_DEPTH 0.001 // rounding in a file, or in a mesh's facets
#define CLEAR_DEPTH 0.04   // more than the impulse solver lets a step leave
#define GREAT_DEPTH 0.25   // too deep for any contact law, whatever the load

typedef struct inspection {
    const model *contents;
    double speed;  // the greatest at which the scene's spheres would meet anyway
    double *loads; // of each sphere: the sum of its neighbours' pushes. Null until a sphere needs it.
    bool lacks_loads;
} inspection;

// With both sides still. A wall has a radius of zero.
static double elastic_force(const model *contents, const prill_sphere *own, uint32_t other_material,
                            double other_radius, double overlap) {
    const coefficients with = model_coefficients(contents, own->material, other_material, USER_UNITS);
    const soft_pair pair = {
        {.radius = own->radius, .inverse_mass = 1 / own->mass}, {.radius = other_radius}, make3(1, 0, 0), overlap};
    soft_history fresh = {0};
    return law_acts_on(&with, pair, &fresh) ? soft_contact_of(&with, pair, &fresh, false, 0).normal_force : 0;
}

static prill_status sum_loads(const model *contents, const void *unused, void **found, prill_error *error) {
    (void)unused;
    double *loads;
    TRY(ALLOCATE(loads, contents->spheres.count, error));
    *found = loads;
    near_pair_array near = {0};
    const prill_status status = find_near_pairs(contents, 0, 0, &near, error);
    for (size_t k = 0; k < near.count; k++) {
        const near_pair pair = near.items[k];
        const prill_sphere *other = &contents->spheres.items[pair.second];
        const double force = elastic_force(contents, &contents->spheres.items[pair.first], other->material,
                                           other->radius, overlap_of(contents, pair));
        loads[pair.first] += force;
        loads[pair.second] += force;
    }
    free(near.items);
    return status;
}

// A shallow overlap that would throw the sphere no faster than the scene's own speeds may be a bounce that a
// checkpoint caught halfway.
static bool is_buried(inspection *self, const wall *own, size_t place, double depth) {
    const model *contents = self->contents;
    const prill_sphere *sphere = &contents->spheres.items[place];
    if (contents->solver != PRILL_SOLVER_FORCE || depth > GREAT_DEPTH)
        return depth > CLEAR_DEPTH;
    const double overlap = depth * 2 * sphere->radius;
    const double force = elastic_force(contents, sphere, own->material, 0, overlap);
    if (depth <= CLEAR_DEPTH && force * overlap <= sphere->mass * self->speed * self->speed)
        return false;
    self->lacks_loads = !self->loads;
    return self->loads &&
           force > 2 * (sphere->mass * length3(model_acceleration(contents, sphere)) + self->loads[place]);
}

typedef struct burial {
    size_t count;
    double deepest;
    uint32_t deepest_id;
} burial;

static void merge_burials(void *into, const void *other) {
    burial *all = into;
    const burial *more = other;
    const bool is_deeper =
        more->deepest > all->deepest || (more->deepest == all->deepest && more->deepest_id < all->deepest_id);
    *all = (burial){all->count + more->count, (is_deeper ? more : all)->deepest, (is_deeper ? more : all)->deepest_id};
}

static burial find_burial(inspection *self, const wall *own) {
    const model *contents = self->contents;
    const placement at = wall_repeated(contents, own, wall_placed_at(own, model_time(contents)));
    burial found = {0};
    for (size_t i = 0; i < contents->spheres.count; i++) {
        const prill_sphere *sphere = &contents->spheres.items[i];
        const double depth =
            0.5 - wall_nearest(own, &at, sphere->position, sphere->radius).distance / (2 * sphere->radius);
        if (!sphere->fixed && depth > SLIGHT_DEPTH && is_buried(self, own, i, depth))
            merge_burials(&found, &(burial){1, depth, sphere->id});
    }
    ranks_merge(contents->ranks, &found, sizeof found, merge_burials);
    return found;
}

static prill_status inspect_wall(prill_world *world, inspection *self, const wall *own, prill_error *error) {
    burial found = find_burial(self, own);
    if (ranks_any(self->contents->ranks, self->lacks_loads)) {
        self->lacks_loads = false;
        TRY(find_with_neighbours(self->contents, sum_loads, NULL, sizeof(double), (void **)&self->loads, error));
        found = find_burial(self, own);
    }
    if (!found.count)
        return PRILL_OK;
    return world_warn(
        world, error,
        "%zu sphere%s %s the wall \"%s\", and will be pushed out %s; sphere %u is %.3g%% of its diameter deep",
        found.count, found.count == 1 ? " starts" : "s start", found.deepest > 0.5 ? "behind" : "inside", own->name,
        own->shape == PRILL_SHAPE_PLANE ? "along its normal" : "on the nearer side", found.deepest_id,
        100 * found.deepest);
}

prill_status warn_of_buried_spheres(prill_world *world, prill_error *error) {
    const model *contents = &world->model;
    const bool needs_speed = contents->solver == PRILL_SOLVER_FORCE && contents->walls.count;
    inspection self = {.contents = contents, .speed = needs_speed ? closing_speed(contents) : 0};
    prill_status status = PRILL_OK;
    for (size_t w = 0; status == PRILL_OK && w < contents->walls.count; w++)
        status = inspect_wall(world, &self, &contents->walls.items[w], error);
    free(self.loads);
    return status;
}
