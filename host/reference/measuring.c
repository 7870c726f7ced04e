// Sums run in double and in id order, so that they repeat.
#include "reference/measuring.h"

#include "base/compiler.h"
#include "base/error.h"
#include "model/bonds.h"
#include "model/bridges.h"
#include "model/clumps.h"
#include "model/probes.h"
#include "model/ranks/homes.h"
#include "model/ranks/neighbourhood.h"
#include "model/walls/touches.h"
#include "physics/impact.h"
#include "reference/near_pairs.h"
#include "reference/regions.h"

#include <stdlib.h>
#include <string.h>

enum { FETCHED_AHEAD = 12 };

typedef struct measurer {
    const model *contents;
    measurements *found;
    pair_force_array *pairs;           // null unless they are wanted
    wall_contact_array *wall_contacts; // likewise
    periods box;
    double ahead;
    near_pair_array near;
    coefficients *laws;
    placement *walls;        // at the end of the last step
    size_t *first_histories; // of each sphere, and one more for the end
    bool wants_moments;
    force_moment *moments;     // null unless they are wanted
    const neighbourhood *part; // null unless the contents are its local model
    long_sum overlaps;
    uint64_t overlapping;
} measurer;

// The motion of whole bodies, summed so that their order does not show.
enum { KINETIC, ROTATIONAL, POTENTIAL, MOMENTUM, MOTION_SUMS = MOMENTUM + 3 };

static void add_potential(const model *contents, const prill_sphere *sphere, real3 acceleration, long_sum *sums) {
    sums[POTENTIAL] =
        long_plus(sums[POTENTIAL], -sphere->mass * dot3(acceleration, add3(sphere->position, contents->origin)));
}

static void add_body(const model *contents, const prill_sphere *whole, double rotational_energy, long_sum *sums) {
    sums[KINETIC] = long_plus(sums[KINETIC], 0.5 * whole->mass * dot3(whole->velocity, whole->velocity));
    sums[ROTATIONAL] = long_plus(sums[ROTATIONAL], rotational_energy);
    add_potential(contents, whole, model_acceleration(contents, whole), sums);
    for (int axis = 0; axis < 3; axis++)
        sums[MOMENTUM + axis] = long_plus(sums[MOMENTUM + axis], whole->mass * along(whole->velocity, axis));
}

void measure_motion(const model *contents, measurements *found) {
    long_sum sums[MOTION_SUMS] = {0};
    for (size_t i = 0; i < contents->spheres.count; i++) {
        const prill_sphere *sphere = &contents->spheres.items[i];
        if (model_clump_id(contents, i))
            add_potential(contents, sphere, sphere->fixed ? zero3() : model_own_acceleration(contents, sphere), sums);
        else
            add_body(contents, sphere,
                     0.5 * dot3(sphere->spin, sphere->spin) / inverse_inertia(1 / sphere->mass, sphere->radius), sums);
    }
    for (const clump *grain = contents->clumps.items; grain < contents->clumps.items + contents->clumps.count;
         grain++) {
        const prill_sphere whole = clump_as_sphere(contents, grain);
        add_body(contents, &whole, 0.5 * dot3(clump_spin(contents, grain), grain->angular_momentum), sums);
    }
    ranks_add_long(contents->ranks, sums, MOTION_SUMS);
    found->kinetic_energy = sums[KINETIC].value;
    found->rotational_energy = sums[ROTATIONAL].value;
    found->potential_energy = sums[POTENTIAL].value;
    found->momentum = make3(sums[MOMENTUM].value, sums[MOMENTUM + 1].value, sums[MOMENTUM + 2].value);
}

static const contact_history *history_between(const measurer *self, size_t place, uint32_t partner) {
    for (size_t k = self->first_histories[place]; k < self->first_histories[place + 1]; k++)
        if (self->contents->history.items[k].partner == partner)
            return &self->contents->history.items[k];
    return NULL;
}

static const coefficients *coefficients_for(const measurer *self, size_t place, uint32_t other_material) {
    const model *contents = self->contents;
    return &self->laws[contents->spheres.items[place].material * contents->materials.count + other_material];
}

// Returns whether the law acts. The springs were last stretched in the middle of the step.
static inline bool soft_force(const measurer *self, size_t place, size_t other, const contact_history *past,
                              uint32_t other_material, soft_pair pair, real3 *force) {
    const model *contents = self->contents;
    const coefficients *with = coefficients_for(self, place, other_material);
    soft_history history = model_soft_history(contents, past);
    const bool acts = law_acts_on(with, pair, &history);
    pair = acts ? model_with_met_masses(contents, place, other, pair, &history) : pair;
    *force = acts ? soft_contact_of(with, pair, &history, false, contents->steps ? contents->dt / 2 : 0).applied.force
                  : zero3();
    return acts;
}

// The contact lies `arm` from the centre, against `normal`.
static void add_moment(const measurer *self, size_t place, real3 normal, double arm, real3 force) {
    if (self->moments)
        add_outer_product(self->moments[place].parts, normal, force, arm);
}

static inline void add_load(const measurer *self, size_t place, real3 normal, real3 force) {
    prill_sphere_load *own = &self->found->spheres.items[place];
    *own = (prill_sphere_load){add3(own->force, force), own->pressing + dot3(force, normal), own->contacts + 1};
}

static void share_moment(const measurer *self, pair_force pair) {
    const double first = self->contents->spheres.items[pair.first].radius;
    const double second = self->contents->spheres.items[pair.second].radius;
    add_moment(self, pair.first, pair.normal, contact_arm(first, second, pair.overlap), pair.force);
    add_moment(self, pair.second, pair.normal, contact_arm(second, first, pair.overlap), pair.force);
}

static inline prill_status add_pair(const measurer *self, pair_force pair, prill_error *error) {
    add_load(self, pair.first, pair.normal, pair.force);
    add_load(self, pair.second, scale3(pair.normal, -1), scale3(pair.force, -1));
    if (self->moments)
        share_moment(self, pair);
    return self->pairs ? ARRAY_PUSH(*self->pairs, pair, error) : PRILL_OK;
}

static inline pair_force pair_shape(const measurer *self, uint32_t first, uint32_t second) {
    const prill_sphere *own = &self->contents->spheres.items[first], *other = &self->contents->spheres.items[second];
    const real3 apart = nearest_separation(own->position, other->position, &self->box);
    const double touch_distance = own->radius + other->radius;
    return (pair_force){first, second,
                        normal_along(apart, relative_velocity(own, other, &self->box), touch_distance, own->id,
                                     other->id, self->contents->dimensions - 2),
                        zero3(), touch_distance - length3(apart)};
}

// Only a sphere that moves remembers its contacts.
static inline real3 force_between(const measurer *self, pair_force pair) {
    const prill_sphere *spheres = self->contents->spheres.items;
    const bool is_turned = spheres[pair.first].fixed;
    const uint32_t place = is_turned ? pair.second : pair.first;
    const prill_sphere *other = &spheres[is_turned ? pair.first : pair.second];
    const double sign = is_turned ? -1 : 1;
    const contact_history *past = history_between(self, place, other->id);
    if (self->contents->solver == PRILL_SOLVER_IMPULSE)
        return past ? scale3(past->force, sign) : zero3();
    soft_body image = soft_body_of(other);
    if (self->box.deforms)
        image.velocity =
            add3(image.velocity, image_velocity(subtract3(spheres[place].position, other->position), self->box));
    const soft_pair met = {soft_body_of(&spheres[place]), image, scale3(pair.normal, sign), pair.overlap};
    real3 force;
    return !spheres[place].fixed &&
                   soft_force(self, place, (size_t)(other - spheres), past, other->material, met, &force)
               ? scale3(force, sign)
               : zero3();
}

static real3 force_with_bond(const measurer *self, pair_force pair) {
    const model *contents = self->contents;
    const bond *own =
        model_find_bond(contents, contents->spheres.items[pair.first].id, contents->spheres.items[pair.second].id);
    pair.overlap -= allowance_of(contents, own);
    const real3 force = isfinite(pair.overlap) ? force_between(self, pair) : zero3();
    prill_sphere *spheres[2];
    return own && bond_holds(contents, own, spheres)
               ? add3(force, read_bond(contents, &self->box, own, spheres, 0).carried.force)
               : force;
}

static striker striker_of(const prill_sphere *sphere) {
    return (striker){sphere->spin, sphere->radius, sphere_inverse_mass(sphere)};
}

// A pair that has a force is on a stretched bridge, which raises its threshold.
static void foresee_impact(const measurer *self, pair_force pair) {
    const model *contents = self->contents;
    const prill_sphere *own = &contents->spheres.items[pair.first], *other = &contents->spheres.items[pair.second];
    const double touch_distance = own->radius + other->radius;
    const real3 apart = scale3(pair.normal, touch_distance - pair.overlap);
    const real3 velocity = relative_velocity(own, other, &self->box);
    const double pull =
        greatest(length3(model_acceleration(contents, own)), length3(model_acceleration(contents, other))) +
        length3(pair.force) * (sphere_inverse_mass(own) + sphere_inverse_mass(other));
    const coming_impact coming =
        foreseen_impact(apart, velocity, touch_distance, impact_threshold(pull, contents->dt), self->ahead);
    if (!coming.happens)
        return;
    const real3 separation = coming.separation;
    const prill_surface *with = &contents->pairs[own->material][other->material];
    const impact hit = collide(striker_of(own), striker_of(other), separation, velocity,
                               (surface){with->restitution, with->friction, with->rolling_friction});
    share_moment(self, (pair_force){pair.first, pair.second, divide3(separation, touch_distance),
                                    divide3(hit.impulse, self->ahead), 0});
}

static prill_status measure_pair(measurer *self, near_pair near, prill_error *error) {
    pair_force pair = pair_shape(self, near.first, near.second);
    pair.force = model_has_bonds(self->contents) ? force_with_bond(self, pair) : force_between(self, pair);
    if (pair.overlap < 0 && self->contents->solver == PRILL_SOLVER_FORCE)
        return dot3(pair.force, pair.force) > 0 ? add_pair(self, pair, error) : PRILL_OK;
    if (pair.overlap < 0) {
        const bool is_stretched = has_rigid_bridges(self->contents) && dot3(pair.force, pair.normal) < 0;
        if (self->ahead > 0 && (dot3(pair.force, pair.force) == 0 || is_stretched))
            foresee_impact(self, pair);
        return PRILL_OK;
    }
    if (self->part && !neighbourhood_owns(self->part, near.first))
        return add_pair(self, pair, error);
    const prill_sphere *spheres = self->contents->spheres.items;
    const double fraction = pair.overlap / (2 * least(spheres[near.first].radius, spheres[near.second].radius));
    self->found->contacts++;
    self->found->max_overlap = greatest(self->found->max_overlap, fraction);
    self->overlaps = long_plus(self->overlaps, fraction);
    self->overlapping += fraction > 0;
    return add_pair(self, pair, error);
}

// Rigid spheres may have pressed on each other in the last step, and be just apart at its end.
static prill_status measure_parted(const measurer *self, uint32_t place, prill_error *error) {
    const model *contents = self->contents;
    for (size_t k = self->first_histories[place]; k < self->first_histories[place + 1]; k++) {
        const contact_history *carried = &contents->history.items[k];
        const prill_sphere *other = model_find_sphere(contents, carried->partner);
        if (!other || (other->id < carried->id && !other->fixed))
            continue;
        const uint32_t partner = (uint32_t)(other - contents->spheres.items);
        pair_force pair = place < partner ? pair_shape(self, place, partner) : pair_shape(self, partner, place);
        pair.force = scale3(carried->force, place < partner ? 1 : -1);
        if (pair.overlap < 0)
            TRY(add_pair(self, pair, error));
    }
    return PRILL_OK;
}

static prill_status list_wall_contact(const measurer *self, uint32_t place, const wall_touch *touch, real3 force,
                                      prill_error *error) {
    if (!self->wall_contacts)
        return PRILL_OK;
    const prill_sphere *own = &self->contents->spheres.items[place];
    const prill_wall_contact made = {
        .id = own->id,
        .wall = wall_of_key(touch->key),
        .overlap = own->radius - touch->height,
        .point = add3(add_scaled3(own->position, touch->normal, -touch->height), self->contents->origin),
        .normal = touch->normal,
        .force = force,
        .normal_force = dot3(force, touch->normal),
        .tangential_force = tangential3(force, touch->normal)};
    return ARRAY_PUSH(*self->wall_contacts, made, error);
}

static void add_wall_load(const measurer *self, uint32_t place, real3 normal, double height, real3 force) {
    add_load(self, place, normal, force);
    add_moment(self, place, normal, height, force);
}

// A rigid sphere's loads on walls. A facet's key holds its normal to about a degree.
static prill_status measure_wall_loads(const measurer *self, uint32_t place, prill_error *error) {
    const model *contents = self->contents;
    for (size_t k = self->first_histories[place]; k < self->first_histories[place + 1]; k++) {
        const contact_history *carried = &contents->history.items[k];
        if (carried->partner < FIRST_WALL_KEY)
            continue;
        const real3 normal = carried->partner < FIRST_FACET_KEY
                                 ? contents->walls.items[wall_of_key(carried->partner)].normal
                                 : normal_in_key(carried->partner);
        wall_touch touch = {carried->partner, .normal = normal, .height = contents->spheres.items[place].radius};
        add_wall_load(self, place, normal, touch.height, carried->force);
        touch =
            self->wall_contacts ? loaded_touch(contents, self->walls, &contents->spheres.items[place], touch) : touch;
        TRY(list_wall_contact(self, place, &touch, carried->force, error));
    }
    return PRILL_OK;
}

static prill_status measure_wall_touches(const measurer *self, uint32_t place, uint32_t index, prill_error *error) {
    const model *contents = self->contents;
    const prill_sphere *own = &contents->spheres.items[place];
    wall_touch touches[MOST_FACETS];
    const bool is_soft = contents->solver == PRILL_SOLVER_FORCE;
    const coefficients *with = coefficients_for(self, place, contents->walls.items[index].material);
    const double reach = is_soft ? soft_reach(with, own->radius, 0) : 0;
    const size_t count = wall_touches(contents, self->walls, index, own->position,
                                      reaching_trip(own->radius, reach, own->velocity), touches);
    for (const wall_touch *touch = touches; touch < touches + count; touch++) {
        if (touch->height > own->radius + reach)
            continue;
        const contact_history *past = model_recall(contents, own->id, touch->key);
        const soft_pair met = {soft_body_of(own), soft_body_of_wall(touch, own->radius), touch->normal,
                               own->radius - touch->height};
        real3 force = zero3();
        if (is_soft ? !soft_force(self, place, 0, past, touch->material, met, &force) && met.overlap < 0 : past != NULL)
            continue;
        add_wall_load(self, place, touch->normal, touch->height, force);
        TRY(list_wall_contact(self, place, touch, force, error));
    }
    return PRILL_OK;
}

static double impact_window_of(const model *contents) {
    if (contents->solver != PRILL_SOLVER_IMPULSE)
        return 0;
    const triangular gradient = model_velocity_gradient(contents);
    enum { RADII, SQUARES };
    long_sum sums[2] = {0};
    for (size_t i = 0; i < contents->spheres.count; i++) {
        const prill_sphere *sphere = &contents->spheres.items[i];
        const real3 own =
            peculiar_velocity(sphere->velocity, subtract3(sphere->position, contents->domain.min), gradient);
        sums[RADII] = long_plus(sums[RADII], sphere->radius);
        sums[SQUARES] = long_plus(sums[SQUARES], dot3(own, own));
    }
    ranks_add_long(contents->ranks, sums, COUNT_OF(sums));
    return impact_window(contents->dt, sums[RADII].value, sums[SQUARES].value, model_count(contents));
}

static prill_status prepare(measurer *self, prill_error *error) {
    const model *contents = self->contents;
    const size_t count = contents->spheres.count, materials = contents->materials.count;
    self->box = model_periods(contents);
    TRY(ARRAY_RESERVE(self->found->spheres, count + 1, error));
    memset(self->found->spheres.items, 0, count * sizeof(prill_sphere_load));
    self->found->spheres.count = count;
    TRY(ALLOCATE(self->laws, materials * materials, error));
    for (size_t k = 0; k < materials * materials; k++)
        self->laws[k] = model_coefficients(contents, k / materials, k % materials, USER_UNITS);
    TRY(ALLOCATE(self->walls, contents->walls.count, error));
    for (size_t w = 0; w < contents->walls.count; w++)
        self->walls[w] = wall_placed_now(contents, &contents->walls.items[w]);
    TRY(ALLOCATE(self->first_histories, count + 1, error));
    for (size_t i = 0, k = 0; i <= count; self->first_histories[i++] = k)
        while (k < contents->history.count &&
               (i == count || contents->history.items[k].id < contents->spheres.items[i].id))
            k++;
    return self->wants_moments ? ALLOCATE(self->moments, count, error) : PRILL_OK;
}

static int compare_pairs(const void *a, const void *b) {
    const pair_force *one = a, *other = b;
    return one->first != other->first ? compare_words(one->first, other->first)
                                      : compare_words(one->second, other->second);
}

// The normal tells a sphere's contacts with one wall apart.
static int compare_wall_contacts(const void *a, const void *b) {
    const prill_wall_contact *one = a, *other = b;
    return one->id != other->id       ? compare_words(one->id, other->id)
           : one->wall != other->wall ? compare_words(one->wall, other->wall)
                                      : compare_points(&one->normal, &other->normal);
}

// The second sphere of a pair may be anywhere in memory.
static void fetch_ahead(const measurer *self, uint32_t place) {
    const prill_sphere *sphere = &self->contents->spheres.items[place];
    PREFETCH(&sphere->position);
    PREFETCH(&sphere->spin);
    PREFETCH(&sphere->fixed);
    PREFETCH(&self->found->spheres.items[place]);
}

static prill_status measure_contacts(measurer *self, prill_error *error) {
    const model *contents = self->contents;
    measurements *found = self->found;
    found->contacts = 0;
    found->max_overlap = 0;
    TRY(prepare(self, error));
    TRY(find_near_pairs(contents, self->ahead, model_law_reach(contents), &self->near, error));
    TRY(add_bonded_pairs(contents, &self->near, error));
    for (size_t k = 0; k < self->near.count; k++) {
        if (k + FETCHED_AHEAD < self->near.count)
            fetch_ahead(self, self->near.items[k + FETCHED_AHEAD].second);
        TRY(measure_pair(self, self->near.items[k], error));
    }
    const size_t touching = self->pairs ? self->pairs->count : 0;
    for (uint32_t place = 0; place < contents->spheres.count; place++) {
        if (contents->solver == PRILL_SOLVER_IMPULSE) {
            TRY(measure_parted(self, place, error));
            TRY(measure_wall_loads(self, place, error));
        }
        for (uint32_t w = 0; w < contents->walls.count && !contents->spheres.items[place].fixed; w++)
            TRY(measure_wall_touches(self, place, w, error));
        if (model_clump_id(contents, place)) // a clump's lever arms begin at its centre of mass
            add_moment(self, place, model_arm(contents, place), -1, found->spheres.items[place].force);
    }
    if (self->pairs && self->pairs->count > touching)
        qsort(self->pairs->items, self->pairs->count, sizeof(pair_force), compare_pairs);
    if (self->wall_contacts && self->wall_contacts->count)
        qsort(self->wall_contacts->items, self->wall_contacts->count, sizeof(prill_wall_contact),
              compare_wall_contacts);
    return PRILL_OK;
}

static prill_status read_probes(const measurer *self, prill_error *error) {
    const model *contents = self->contents;
    measurements *found = self->found;
    TRY(ARRAY_RESERVE(found->probes, contents->probes.count, error));
    found->probes.count = contents->probes.count;
    for (size_t p = 0; p < contents->probes.count; p++) {
        const probe *which = &contents->probes.items[p];
        found->probes.items[p] = first_reading(which);
        if (is_region(which) && !model_deforms(contents))
            TRY(read_region_probe(contents, which, self->moments, &found->probes.items[p], error));
    }
    memset(found->domain_stress, 0, sizeof found->domain_stress);
    if (model_deforms(contents))
        find_domain_stress(contents, self->moments, found->domain_stress);
    return PRILL_OK;
}

// All but the moments.
static void release(measurer *self) {
    free(self->near.items);
    free(self->laws);
    free(self->walls);
    free(self->first_histories);
}

static prill_status measure_part(measurer *self, const neighbourhood *part, prill_error *error) {
    const model *whole = self->contents;
    measurements *found = self->found;
    self->part = part;
    self->contents = &part->local;
    const prill_status status = measure_contacts(self, error);
    self->part = NULL;
    self->contents = whole;
    TRY(status);
    TRY(neighbourhood_send_home(part, (void **)&found->spheres.items, sizeof(prill_sphere_load), error));
    found->spheres.count = found->spheres.capacity = whole->spheres.count;
    found->contacts = ranks_total(whole->ranks, found->contacts);
    found->max_overlap = ranks_greatest(whole->ranks, found->max_overlap);
    self->overlapping = ranks_total(whole->ranks, self->overlapping);
    ranks_add_long(whole->ranks, &self->overlaps, 1);
    return self->moments ? neighbourhood_send_home(part, (void **)&self->moments, sizeof(force_moment), error)
                         : PRILL_OK;
}

static prill_status measure_with_ranks(measurer *self, prill_error *error) {
    neighbourhood *part;
    prill_status status = neighbourhood_gather(self->contents, &part, error);
    if (status == PRILL_OK)
        status = measure_part(self, part, error);
    neighbourhood_release(part);
    return status;
}

prill_status measure_model(const model *contents, measurements *found, pair_force_array *pairs, prill_error *error) {
    if (pairs)
        pairs->count = 0;
    measure_motion(contents, found);
    measurer self = {.contents = contents,
                     .found = found,
                     .pairs = pairs,
                     .wants_moments = backend_regions(contents) || model_deforms(contents)};
    self.ahead = self.wants_moments ? impact_window_of(contents) : 0;
    prill_status status = (contents->ranks ? measure_with_ranks : measure_contacts)(&self, error);
    found->mean_overlap = ratio(self.overlaps.value, (double)self.overlapping);
    if (status == PRILL_OK)
        status = read_probes(&self, error);
    release(&self);
    free(self.moments);
    return status;
}

// For those who want only what the measurer lists.
static prill_status measure_for_lists(measurer *self, prill_error *error) {
    measurements found = {0};
    self->found = &found;
    const prill_status status = measure_contacts(self, error);
    self->found = NULL;
    measurements_release(&found);
    release(self);
    return status;
}

prill_status list_contact_forces(const model *contents, pair_force_array *pairs, wall_contact_array *wall_contacts,
                                 prill_error *error) {
    if (pairs)
        pairs->count = 0;
    if (wall_contacts)
        wall_contacts->count = 0;
    return measure_for_lists(&(measurer){.contents = contents, .pairs = pairs, .wall_contacts = wall_contacts}, error);
}

static prill_status find_moments_here(const model *contents, const void *ahead, void **moments, prill_error *error) {
    measurer self = {.contents = contents, .ahead = *(const double *)ahead, .wants_moments = true};
    const prill_status status = measure_for_lists(&self, error);
    *moments = self.moments;
    return status;
}

prill_status find_force_moments(const model *contents, force_moment **moments, prill_error *error) {
    const double ahead = impact_window_of(contents);
    return find_with_neighbours(contents, find_moments_here, &ahead, sizeof **moments, (void **)moments, error);
}
