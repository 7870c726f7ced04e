// Spheres are dropped at random places, the largest first, where that can reach the density that is asked for.
// Otherwise they take a random choice of the sites of a lattice, each shaken as far as its neighbours allow. Unequal
// spheres that are too many for both start overlapping on a finer lattice, and are pushed apart.
#include "world/packing.h"

#include "base/error.h"
#include "base/random.h"
#include "world/packing_lattice.h"
#include "world/packing_relax.h"

#include <stdlib.h>

enum { FOR_RADII, FOR_PLACES, FOR_SHAKING, FOR_CHOOSING, FOR_VELOCITIES };

enum {
    TRIES_PER_SPHERE = 20000, // before its size is given up
    SIZES_GIVEN_UP = 40,      // in so many steps, from the largest to the smallest
    SPARE_TRIES = 1000000,    // on top of a fill's allowance per sphere
    MANY_SPHERES = 100000,
    LATTICE_ROUNDS = 8,
};

typedef struct filling {
    const model *world;
    const prill_fill_def *def;
    uint64_t stream;
    fill_box box;
    ARRAY(double) radii; // of the spheres that the box has any chance of holding
    double fraction;     // of the box that those would cover
} filling;

typedef ARRAY(real3) site_array;

static random_key key_for(const filling *fill, uint64_t purpose) {
    return (random_key){fill->world->seed, fill->stream, purpose};
}

static double box_measure(const filling *fill, real3 size) {
    return size.x * size.y * (fill->world->dimensions == 2 ? 1 : size.z);
}

static prill_status check_definition(const prill_fill_def *def, uint32_t dimensions, prill_error *error) {
    for (int axis = 0; axis < (int)dimensions; axis++) {
        const double size = along(def->max, axis) - along(def->min, axis);
        if (!(size > 0) || isinf(size))
            return FAIL(error, PRILL_BAD_INPUT, "a fill's box must be finite, with max above min along %c", 'x' + axis);
    }
    if (!(def->min_radius > 0 && def->min_radius <= def->max_radius) || isinf(def->max_radius))
        return FAIL(error, PRILL_BAD_INPUT, "a fill's radii must be positive and finite, with the smaller first");
    if (!(def->fraction >= 0 && def->fraction <= 1))
        return FAIL(error, PRILL_BAD_INPUT, "a fill's fraction must be from 0 to 1");
    if (def->count && def->fraction > 0)
        return FAIL(error, PRILL_BAD_INPUT, "a fill takes a count or a fraction, not both");
    if (!(def->random_speed >= 0) || isinf(def->random_speed))
        return FAIL(error, PRILL_BAD_INPUT, "a fill's random speed must be finite, and zero or more");
    prill_sphere sample = def->prototype;
    sample.position = zero3();
    sample.radius = def->max_radius;
    sample.id = 0;
    const char *fault = sphere_fault(&sample, dimensions);
    return fault ? FAIL(error, PRILL_BAD_INPUT, "in a fill, %s", fault) : PRILL_OK;
}

// The part of the definition's box that is inside the domain, in the model's frame.
static fill_box usable_box(const model *world, const prill_fill_def *def) {
    fill_box box = {0};
    for (int axis = 0; axis < (int)world->dimensions; axis++) {
        const prill_boundary *faces = world->domain.boundary[axis];
        const double lowest = along(world->domain.min, axis), highest = along(world->domain.max, axis);
        double low = along(def->min, axis) - along(world->origin, axis);
        double high = along(def->max, axis) - along(world->origin, axis);
        const bool is_periodic = faces[0] == PRILL_BOUNDARY_PERIODIC;
        box.wraps[axis] = is_periodic && high - low >= (highest - lowest) * (1 - 1e-6);
        if (box.wraps[axis] || (!is_periodic && faces[0] != PRILL_BOUNDARY_NONE && low < lowest))
            low = lowest;
        if (box.wraps[axis] || (!is_periodic && faces[1] != PRILL_BOUNDARY_NONE && high > highest))
            high = highest;
        box.min[axis] = low;
        box.size[axis] = greatest(high - low, 0);
    }
    return box;
}

static double radius_of(const filling *fill, uint64_t index) {
    const double spread = fill->def->max_radius - fill->def->min_radius;
    return fill->def->min_radius +
           (spread > 0 ? spread * random_uniform(key_for(fill, FOR_RADII), index).values[0] : 0);
}

// With a fraction, as many spheres as bring what they cover nearest to it.
static prill_status count_wanted(const filling *fill, uint64_t *wanted, prill_error *error) {
    const prill_fill_def *def = fill->def;
    double left = def->fraction * box_measure(fill, subtract3(def->max, def->min));
    double count =
        def->fraction > 0 ? round(left / covered_by(fill->world->dimensions, def->max_radius)) : (double)def->count;
    if (def->fraction > 0 && def->min_radius < def->max_radius && count <= PRILL_MAX_SPHERES)
        for (uint64_t drawn = 0; drawn <= PRILL_MAX_SPHERES + 1; drawn++) {
            const double covered = covered_by(fill->world->dimensions, radius_of(fill, drawn));
            count = (double)drawn;
            if (covered > 2 * left)
                break;
            left -= covered;
        }
    if (!(count <= PRILL_MAX_SPHERES))
        return FAIL(error, PRILL_BAD_INPUT, "the fill asks for more than the %u spheres that a world can hold",
                    PRILL_MAX_SPHERES);
    *wanted = (uint64_t)count;
    return PRILL_OK;
}

static prill_status draw_radii(filling *fill, uint64_t wanted, prill_error *error) {
    const double closest_packing = fill->world->dimensions == 2 ? 0.907 : 0.741;
    const double room = box_measure(fill, make3(fill->box.size[0], fill->box.size[1], fill->box.size[2]));
    double covered = 0;
    while (fill->radii.count < wanted && covered < closest_packing * room) {
        const double radius = radius_of(fill, fill->radii.count);
        TRY(ARRAY_PUSH(fill->radii, radius, error));
        covered += covered_by(fill->world->dimensions, radius);
    }
    fill->fraction = ratio(covered, room);
    return PRILL_OK;
}

static bool fits_in_box(const filling *fill, double radius) {
    for (int axis = 0; axis < (int)fill->world->dimensions; axis++)
        if (!fill->box.wraps[axis] && fill->box.size[axis] < 2 * radius * PACKING_SNUGNESS)
            return false;
    return true;
}

static prill_status append(const filling *fill, real3 position, double radius, sphere_array *placed,
                           prill_error *error) {
    prill_sphere sphere = fill->def->prototype;
    sphere.position = position;
    sphere.radius = radius;
    sphere.id = 0;
    return ARRAY_PUSH(*placed, sphere, error);
}

// `tries` is what is left of the fill's allowance, and also numbers the draws.
static bool find_place(const filling *fill, const packing_space *space, double radius, uint64_t *tries, real3 *place) {
    for (int i = 0; i < TRIES_PER_SPHERE && *tries && fits_in_box(fill, radius); i++) {
        const random_draw draw = random_uniform(key_for(fill, FOR_PLACES), (*tries)--);
        for (int axis = 0; axis < 3; axis++) {
            const double size = fill->box.size[axis], margin = fill->box.wraps[axis] ? 0 : least(radius, 0.5 * size);
            *component(place, axis) = fill->box.min[axis] + margin + (size - 2 * margin) * draw.values[axis];
        }
        if (space_is_free(space, *place, radius))
            return true;
    }
    return false;
}

static int larger_first(const void *first, const void *second) {
    const double a = *(const double *)first, b = *(const double *)second;
    return (a < b) - (a > b);
}

// Drops the spheres that `placed` does not yet hold.
static prill_status place_at_random(filling *fill, packing_space *space, uint64_t tries_each, sphere_array *placed,
                                    prill_error *error) {
    double *radii = fill->radii.items + placed->count;
    const size_t count = fill->radii.count - placed->count;
    qsort(radii, count, sizeof *radii, larger_first);
    const double size_step = (fill->def->max_radius - fill->def->min_radius) / SIZES_GIVEN_UP;
    double too_large = INFINITY;
    uint64_t tries = tries_each * count + SPARE_TRIES;
    for (size_t i = 0; i < count; i++) {
        real3 place;
        if (radii[i] >= too_large)
            continue;
        if (find_place(fill, space, radii[i], &tries, &place)) {
            TRY(space_occupy(space, place, radii[i], error));
            TRY(append(fill, place, radii[i], placed, error));
        } else {
            too_large = radii[i] - size_step;
        }
    }
    return PRILL_OK;
}

static prill_status scatter(filling *fill, packing_space *space, sphere_array *placed, prill_error *error) {
    return place_at_random(fill, space, fill->radii.count > MANY_SPHERES ? 10 : 60, placed, error);
}

static prill_status list_free_sites(const filling *fill, const packing_space *space, const lattice *grid, double radius,
                                    site_array *sites, prill_error *error) {
    const double play = (grid->pitch - 2 * radius * PACKING_CLEARANCE) / sqrt(fill->world->dimensions);
    sites->count = 0;
    for (uint64_t crossing = 0; crossing < lattice_crossings(grid); crossing++) {
        real3 site;
        if (!lattice_site(grid, &fill->box, crossing, &site))
            continue;
        const random_draw draw = random_uniform(key_for(fill, FOR_SHAKING), crossing);
        for (int axis = 0; axis < 3; axis++)
            *component(&site, axis) += clamped(fill->box.size[axis] - 2 * radius, 0, play) * (draw.values[axis] - 0.5);
        if (space_is_free(space, site, radius))
            TRY(ARRAY_PUSH(*sites, site, error));
    }
    return PRILL_OK;
}

// Walls and other spheres block some sites, so the lattice is made finer until enough are free.
static prill_status find_sites(const filling *fill, const packing_space *space, double radius, size_t count,
                               site_array *sites, prill_error *error) {
    const double needed = (double)count, most = 16 * needed + SPARE_TRIES;
    double asked = needed;
    for (int round = 0; round < LATTICE_ROUNDS && fits_in_box(fill, fill->def->max_radius); round++) {
        const lattice grid = lattice_fit(&fill->box, 2 * radius * PACKING_CLEARANCE, asked);
        TRY(list_free_sites(fill, space, &grid, radius, sites, error));
        if (sites->count >= count || grid.sites < asked || asked >= most)
            break;
        asked = least(most, 1.03 * grid.sites * needed / greatest((double)sites->count, 0.5));
    }
    return PRILL_OK;
}

// Puts up to `count` spheres on sites that have room for `radius`. Every choice of sites is equally likely, and they
// are taken in order, so that near ids are near in space.
static prill_status take_sites(const filling *fill, const packing_space *space, double radius, size_t count,
                               sphere_array *placed, prill_error *error) {
    site_array sites = {0};
    prill_status status = find_sites(fill, space, radius, count, &sites, error);
    for (size_t i = 0; i < sites.count && status == PRILL_OK; i++) {
        const double chance = random_uniform(key_for(fill, FOR_CHOOSING), i).values[0];
        const size_t open = sites.count - i, needed = count - placed->count;
        if (needed >= open || chance * (double)open < (double)needed)
            status = append(fill, sites.items[i], fill->radii.items[placed->count], placed, error);
    }
    free(sites.items);
    return status;
}

static prill_status arrange(filling *fill, packing_space *space, sphere_array *placed, prill_error *error) {
    TRY(take_sites(fill, space, fill->def->max_radius, fill->radii.count, placed, error));
    if (placed->count == fill->radii.count)
        return PRILL_OK;
    for (size_t i = 0; i < placed->count; i++)
        TRY(space_occupy(space, placed->items[i].position, placed->items[i].radius, error));
    return place_at_random(fill, space, 1, placed, error);
}

// Takes no more spheres than can be pushed clear of each other, which is somewhat short of a random close packing.
static prill_status place_by_relaxing(filling *fill, packing_space *space, sphere_array *placed, prill_error *error) {
    const double densest = fill->world->dimensions == 2 ? 0.78 : 0.57;
    const size_t count = (size_t)((double)fill->radii.count * least(1, densest / fill->fraction));
    TRY(take_sites(fill, space, fill->def->min_radius, count, placed, error));
    return relax_spheres(space, placed, error);
}

typedef prill_status placing_method(filling *fill, packing_space *space, sphere_array *placed, prill_error *error);

// Replaces `best` if the method places more.
static prill_status attempt(filling *fill, placing_method *method, sphere_array *best, prill_error *error) {
    if (best->count == fill->radii.count)
        return PRILL_OK;
    for (size_t i = 0; i < fill->radii.count; i++)
        fill->radii.items[i] = radius_of(fill, i);
    packing_space space;
    sphere_array placed = {0};
    prill_status status =
        space_create(&space, fill->world, &fill->box, fill->def->max_radius * RELAXING_SWELL, fill->radii.count, error);
    if (status == PRILL_OK)
        status = method(fill, &space, &placed, error);
    space_release(&space);
    free(placed.count > best->count ? best->items : placed.items);
    if (placed.count > best->count)
        *best = placed;
    return status;
}

// Random placement of equal spheres jams at 0.38, or 0.55 in two dimensions, and slows down long before.
static prill_status place(filling *fill, sphere_array *placed, prill_error *error) {
    const double jammed = fill->world->dimensions == 2 ? 0.55 : 0.38;
    if (fill->fraction <= jammed * (fill->radii.count > MANY_SPHERES ? 0.4 : 0.85))
        TRY(attempt(fill, scatter, placed, error));
    TRY(attempt(fill, arrange, placed, error));
    return fill->def->min_radius < fill->def->max_radius ? attempt(fill, place_by_relaxing, placed, error) : PRILL_OK;
}

// Normal velocities with no momentum between them, scaled to the exact root mean square.
static void stir(const filling *fill, sphere_array *spheres) {
    const prill_fill_def *def = fill->def;
    real3 momentum = zero3();
    double mass = 0, squares = 0;
    for (size_t i = 0; i < spheres->count; i++) {
        prill_sphere *sphere = &spheres->items[i];
        const random_draw draw = random_normal(key_for(fill, FOR_VELOCITIES), i);
        const double weight = sphere->mass > 0 ? 1 : sphere_volume(sphere->radius / def->max_radius);
        sphere->velocity = make3(draw.values[0], draw.values[1], fill->world->dimensions == 2 ? 0 : draw.values[2]);
        momentum = add_scaled3(momentum, sphere->velocity, weight);
        mass += weight;
    }
    const real3 drift = spheres->count > 1 ? divide3(momentum, mass) : zero3();
    for (size_t i = 0; i < spheres->count; i++) {
        real3 *velocity = &spheres->items[i].velocity;
        *velocity = subtract3(*velocity, drift);
        squares += dot3(*velocity, *velocity);
    }
    const double factor = def->random_speed * sqrt(ratio((double)spheres->count, squares));
    for (size_t i = 0; i < spheres->count; i++)
        spheres->items[i].velocity = add_scaled3(def->prototype.velocity, spheres->items[i].velocity, factor);
}

// Leaves `spheres` for the caller to release.
static prill_status hand_over(sphere_array *spheres, sphere_array *placed, prill_error *error) {
    if (!placed->items) {
        *placed = *spheres;
        *spheres = (sphere_array){0};
        return PRILL_OK;
    }
    for (size_t i = 0; i < spheres->count; i++)
        TRY(ARRAY_PUSH(*placed, spheres->items[i], error));
    return PRILL_OK;
}

prill_status pack_spheres(const model *world, const prill_fill_def *def, uint64_t stream, sphere_array *placed,
                          uint64_t *wanted, prill_error *error) {
    TRY(check_definition(def, world->dimensions, error));
    filling fill = {.world = world, .def = def, .stream = stream, .box = usable_box(world, def)};
    TRY(count_wanted(&fill, wanted, error));
    sphere_array spheres = {0};
    prill_status status = draw_radii(&fill, *wanted, error);
    if (status == PRILL_OK)
        status = place(&fill, &spheres, error);
    if (status == PRILL_OK && def->random_speed > 0)
        stir(&fill, &spheres);
    if (status == PRILL_OK)
        status = hand_over(&spheres, placed, error);
    free(spheres.items);
    free(fill.radii.items);
    return status;
}
