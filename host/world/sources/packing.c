// Spheres are dropped at random places, the largest first, where that can reach the density that is asked for.
// Otherwise they take a random choice of the sites of a lattice, each shaken as far as its neighbours allow. Unequal
// spheres that are too many for both start overlapping on a finer lattice, and are pushed apart.
#include "world/sources/packing.h"

#include "base/error.h"
#include "model/ranks/homes.h"
#include "world/sources/packing_lattice.h"
#include "world/sources/packing_relax.h"

#include <stdlib.h>

enum {
    TRIES_PER_SPHERE = 20000, // before its size is given up
    SIZES_GIVEN_UP = 40,      // in so many steps, from the largest to the smallest
    SPARE_TRIES = 1000000,    // on top of a fill's allowance per sphere
    MANY_SPHERES = 100000,
    LATTICE_ROUNDS = 8,
};

typedef struct filling {
    const model *world;
    sphere_index *index;
    recipe makes;
    mesh surface;
    uint64_t stream;
    fill_box box;
    size_t count;    // of the spheres that the region has any chance of holding
    double fraction; // of the region that those would cover
    ARRAY(double) radii;
    fill_share share;
    bool is_shared; // this rank has placed only its share, and has no list of the radii or of the sites
} filling;

typedef ARRAY(real3) site_array;

static random_key key_for(const filling *fill, uint64_t purpose) {
    return (random_key){fill->world->seed, fill->stream, purpose};
}

prill_status read_recipe(const model *world, const prill_fill_def *def, recipe *makes, mesh *surface,
                         prill_error *error) {
    const uint32_t dimensions = world->dimensions;
    *makes = (recipe){.random_speed = def->random_speed, .prototype = def->prototype};
    TRY(read_region(&def->region, dimensions, &makes->where, surface, error));
    if (!def->has_clump && (def->min_size != 0 || def->max_size != 0))
        return FAIL(error, PRILL_BAD_INPUT, "sizes are for clumps; spheres take radii");
    TRY(def->has_clump ? read_clump_sizes(world, def, makes, error) : read_grading(def, &makes->sizes, error));
    if (!(def->random_speed >= 0) || isinf(def->random_speed))
        return FAIL(error, PRILL_BAD_INPUT, "a fill's random speed must be finite, and zero or more");
    makes->prototype.position = zero3();
    makes->prototype.radius = makes->sizes.max_radius;
    makes->prototype.id = 0;
    const char *fault = sphere_fault(&makes->prototype, dimensions);
    return fault ? FAIL(error, PRILL_BAD_INPUT, "in a fill, %s", fault) : PRILL_OK;
}

static double radius_of(const filling *fill, uint64_t index) {
    return draw_radius(&fill->makes.sizes, key_for(fill, FOR_RADII), index);
}

// With a fraction, as many spheres as bring what they cover nearest to it.
static prill_status count_wanted(const filling *fill, const prill_fill_def *def, uint64_t *wanted, prill_error *error) {
    if (!(def->fraction >= 0 && def->fraction <= 1))
        return FAIL(error, PRILL_BAD_INPUT, "a fill's fraction must be from 0 to 1");
    if (def->count && def->fraction > 0)
        return FAIL(error, PRILL_BAD_INPUT, "a fill takes a count or a fraction, not both");
    const grading *sizes = &fill->makes.sizes;
    double left = def->fraction * fill->makes.where.measure;
    double count = def->fraction > 0 ? round(left / mean_cover(sizes, fill->world->dimensions)) : (double)def->count;
    const uint32_t most = most_spheres(fill->share.ranks);
    if (def->fraction > 0 && sizes->min_radius < sizes->max_radius && count <= most)
        for (uint64_t drawn = 0; drawn <= most + 1; drawn++) {
            const double covered = covered_by(fill->world->dimensions, radius_of(fill, drawn));
            count = (double)drawn;
            if (covered > 2 * left)
                break;
            left -= covered;
        }
    if (!(count * (double)spheres_per_grain(fill->world, &fill->makes) <= most))
        return FAIL(error, PRILL_BAD_INPUT, "the fill asks for more than the %u spheres that a world can hold", most);
    *wanted = (uint64_t)count;
    return PRILL_OK;
}

static void count_possible(filling *fill, uint64_t wanted) {
    const double closest_packing = fill->world->dimensions == 2 ? 0.907 : 0.741;
    const double room = least(box_measure(&fill->box, fill->world->dimensions), fill->makes.where.measure);
    double covered = 0;
    while (fill->count < wanted && covered < closest_packing * room)
        covered += covered_by(fill->world->dimensions, radius_of(fill, fill->count++));
    fill->fraction = ratio(covered, room);
}

static prill_status append(const filling *fill, real3 position, double radius, sphere_array *placed,
                           prill_error *error) {
    prill_sphere sphere = fill->makes.prototype;
    sphere.position = position;
    sphere.radius = radius;
    return ARRAY_PUSH(*placed, sphere, error);
}

static int larger_first(const void *first, const void *second) {
    return compare_numbers(*(const double *)second, *(const double *)first);
}

// Drops the spheres that `placed` does not yet hold.
static prill_status place_at_random(filling *fill, packing_space *space, uint64_t tries_each, sphere_array *placed,
                                    prill_error *error) {
    double *radii = fill->radii.items + placed->count;
    const size_t count = fill->radii.count - placed->count;
    qsort(radii, count, sizeof *radii, larger_first);
    const double size_step = (fill->makes.sizes.max_radius - fill->makes.sizes.min_radius) / SIZES_GIVEN_UP;
    double too_large = INFINITY;
    uint64_t tries = tries_each * count + SPARE_TRIES;
    for (size_t i = 0; i < count; i++) {
        real3 place;
        if (radii[i] >= too_large)
            continue;
        if (space_find_place(space, key_for(fill, FOR_PLACES), radii[i], TRIES_PER_SPHERE, &tries, &place)) {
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

static bool is_free_site(const filling *fill, const packing_space *space, const lattice *grid, double radius,
                         uint64_t crossing, real3 *site) {
    if (!lattice_site(grid, &fill->box, crossing, site))
        return false;
    const double play = (grid->pitch - 2 * radius * PACKING_CLEARANCE) / sqrt(fill->world->dimensions);
    const random_draw draw = random_uniform(key_for(fill, FOR_SHAKING), crossing);
    for (int axis = 0; axis < 3; axis++)
        *component(site, axis) += clamped(fill->box.size[axis] - 2 * radius, 0, play) * (draw.values[axis] - 0.5);
    return space_is_free(space, *site, radius);
}

// A share only counts them.
static prill_status list_free_sites(const filling *fill, const packing_space *space, const lattice *grid, double radius,
                                    site_array *sites, prill_error *error) {
    sites->count = 0;
    for (uint64_t crossing = 0; crossing < lattice_crossings(grid); crossing++) {
        real3 site;
        if (!is_free_site(fill, space, grid, radius, crossing, &site))
            continue;
        if (fill->is_shared)
            sites->count++;
        else
            TRY(ARRAY_PUSH(*sites, site, error));
    }
    return PRILL_OK;
}

// Walls and other spheres block some sites, so the lattice is made finer until enough are free.
static prill_status find_sites(const filling *fill, const packing_space *space, double radius, size_t count,
                               lattice *grid, site_array *sites, prill_error *error) {
    const double needed = (double)count, most = 16 * needed + SPARE_TRIES;
    double asked = needed;
    for (int round = 0; round < LATTICE_ROUNDS && space_may_hold(space, fill->makes.sizes.max_radius); round++) {
        *grid = lattice_fit(&fill->box, 2 * radius * PACKING_CLEARANCE, asked);
        TRY(list_free_sites(fill, space, grid, radius, sites, error));
        if (sites->count >= count || grid->sites < asked || asked >= most)
            break;
        asked = least(most, 1.03 * grid->sites * needed / greatest((double)sites->count, 0.5));
    }
    return PRILL_OK;
}

// Every choice of sites is equally likely, and they are taken in order, so that near ids are near in space.
static bool is_taken(const filling *fill, size_t site, size_t sites, size_t needed) {
    const double chance = random_uniform(key_for(fill, FOR_CHOOSING), site).values[0];
    return needed >= sites - site || chance * (double)(sites - site) < (double)needed;
}

// Puts up to `count` spheres on sites that have room for `radius`.
static prill_status take_sites(const filling *fill, const packing_space *space, double radius, size_t count,
                               sphere_array *placed, prill_error *error) {
    site_array sites = {0};
    prill_status status = find_sites(fill, space, radius, count, &(lattice){0}, &sites, error);
    for (size_t i = 0; i < sites.count && status == PRILL_OK; i++)
        if (is_taken(fill, i, sites.count, count - placed->count))
            status = append(fill, sites.items[i], fill->radii.items[placed->count], placed, error);
    free(sites.items);
    return status;
}

// As `arrange`, if there are sites for all. The rank goes through them again, and keeps only its own spheres.
static prill_status arrange_share(filling *fill, const packing_space *space, sphere_array *placed, prill_error *error) {
    const double radius = fill->makes.sizes.max_radius;
    site_array sites = {0};
    lattice grid = {0};
    TRY(find_sites(fill, space, radius, fill->count, &grid, &sites, error));
    fill->is_shared = sites.count >= fill->count;
    for (size_t crossing = 0, passed = 0, taken = 0; fill->is_shared && taken < fill->count; crossing++) {
        real3 site;
        if (!is_free_site(fill, space, &grid, radius, crossing, &site) ||
            !is_taken(fill, passed++, sites.count, fill->count - taken))
            continue;
        const uint32_t id = fill->share.first_id + (uint32_t)taken++;
        if (!is_at_home(fill->share.ranks, id))
            continue;
        TRY(append(fill, site, radius_of(fill, taken - 1), placed, error));
        placed->items[placed->count - 1].id = id;
    }
    return PRILL_OK;
}

static prill_status arrange(filling *fill, packing_space *space, sphere_array *placed, prill_error *error) {
    TRY(take_sites(fill, space, fill->makes.sizes.max_radius, fill->radii.count, placed, error));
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
    TRY(take_sites(fill, space, fill->makes.sizes.min_radius, count, placed, error));
    return relax_spheres(space, placed, error);
}

// A sieve table's draws follow a pattern, which a lattice would show.
static void shuffle_radii(filling *fill) {
    double *radii = fill->radii.items;
    for (size_t left = fill->radii.count; left > 1; left--) {
        const size_t chosen =
            (size_t)(random_uniform(key_for(fill, FOR_SHUFFLING), left).values[0] * (double)left) % left;
        const double radius = radii[chosen];
        radii[chosen] = radii[left - 1];
        radii[left - 1] = radius;
    }
}

typedef prill_status placing_method(filling *fill, packing_space *space, sphere_array *placed, prill_error *error);

// Replaces `best` if the method places more.
static prill_status attempt(filling *fill, placing_method *method, sphere_array *best, prill_error *error) {
    if (best->count == fill->radii.count)
        return PRILL_OK;
    for (size_t i = 0; i < fill->radii.count; i++)
        fill->radii.items[i] = radius_of(fill, i);
    if (fill->makes.sizes.sieves)
        shuffle_radii(fill);
    packing_space space;
    sphere_array placed = {0};
    prill_status status = space_create(&space, fill->world, fill->index, &fill->makes.where,
                                       radii_of(&fill->makes.sizes), &fill->surface, fill->radii.count, error);
    if (status == PRILL_OK)
        status = method(fill, &space, &placed, error);
    space_release(&space);
    free(placed.count > best->count ? best->items : placed.items);
    if (placed.count > best->count)
        *best = placed;
    return status;
}

// Random placement of equal spheres jams at 0.38, or 0.55 in two dimensions, and slows down long before.
static bool is_loose(const filling *fill) {
    return fill->fraction <= (fill->world->dimensions == 2 ? 0.55 : 0.38) * (fill->count > MANY_SPHERES ? 0.4 : 0.85);
}

// Only on a lattice does a sphere's place owe nothing to the other new ones.
static prill_status place_share(filling *fill, sphere_array *placed, prill_error *error) {
    fill->is_shared = fill->share.ranks && !is_loose(fill) && !fill->makes.sizes.sieves;
    if (!fill->is_shared)
        return PRILL_OK;
    packing_space space;
    prill_status status = space_create(&space, fill->world, fill->index, &fill->makes.where,
                                       radii_of(&fill->makes.sizes), &fill->surface, 0, error);
    if (status == PRILL_OK)
        status = arrange_share(fill, &space, placed, error);
    space_release(&space);
    return status;
}

static prill_status place(filling *fill, sphere_array *placed, prill_error *error) {
    TRY(place_share(fill, placed, error));
    if (fill->is_shared)
        return PRILL_OK;
    if (fill->count > PRILL_MAX_SPHERES)
        return FAIL(error, PRILL_BAD_INPUT,
                    "every rank works out the whole of a fill that is not on a lattice, so it can have at most %u "
                    "spheres; divide it into several",
                    PRILL_MAX_SPHERES);
    TRY(ARRAY_RESERVE(fill->radii, fill->count, error));
    fill->radii.count = fill->count;
    if (is_loose(fill))
        TRY(attempt(fill, scatter, placed, error));
    TRY(attempt(fill, arrange, placed, error));
    return fill->makes.sizes.min_radius < fill->makes.sizes.max_radius ? attempt(fill, place_by_relaxing, placed, error)
                                                                       : PRILL_OK;
}

static real3 draw_velocity(const filling *fill, size_t index) {
    const random_draw draw = random_normal(key_for(fill, FOR_VELOCITIES), index);
    return make3(draw.values[0], draw.values[1], fill->world->dimensions == 2 ? 0 : draw.values[2]);
}

// Normal velocities with no momentum between them, scaled to the exact root mean square. A share has to draw the other
// ranks' too, each time that it needs them.
static void stir(const filling *fill, sphere_array *spheres, size_t count) {
    const recipe *makes = &fill->makes;
    prill_sphere *all = spheres->items;
    for (size_t i = 0; i < spheres->count; i++)
        all[i].velocity = draw_velocity(fill, fill->is_shared ? all[i].id - fill->share.first_id : i);
    real3 momentum = zero3();
    double mass = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        const double radius = fill->is_shared ? radius_of(fill, i) : all[i].radius;
        const double weight = makes->prototype.mass > 0 ? 1 : sphere_volume(radius / makes->sizes.max_radius);
        momentum = add_scaled3(momentum, fill->is_shared ? draw_velocity(fill, i) : all[i].velocity, weight);
        mass += weight;
    }
    const real3 drift = count > 1 ? divide3(momentum, mass) : zero3();
    for (size_t i = 0; i < count; i++) {
        const real3 own = subtract3(fill->is_shared ? draw_velocity(fill, i) : all[i].velocity, drift);
        squares += dot3(own, own);
    }
    const double factor = makes->random_speed * sqrt(ratio((double)count, squares));
    for (size_t i = 0; i < spheres->count; i++)
        all[i].velocity = add_scaled3(makes->prototype.velocity, subtract3(all[i].velocity, drift), factor);
}

static prill_status place_clumps(const filling *fill, packed_grains *found, prill_error *error) {
    for (size_t i = 0; i < fill->count; i++)
        TRY(append(fill, zero3(), radius_of(fill, i), &found->placed, error));
    const grain_order order = {fill->world,    fill->index,  &fill->makes, &fill->surface, key_for(fill, FOR_PLACES),
                               &found->placed, &found->turns};
    return pack_clumps(&order, fill->fraction, error);
}

static prill_status pack(filling *fill, const prill_fill_def *def, packed_grains *found, prill_error *error) {
    TRY(read_recipe(fill->world, def, &fill->makes, &fill->surface, error));
    found->makes = fill->makes;
    fill->box = usable_box(fill->world, &fill->makes.where);
    TRY(count_wanted(fill, def, &found->wanted, error));
    count_possible(fill, found->wanted);
    TRY(fill->makes.has_clump ? place_clumps(fill, found, error) : place(fill, &found->placed, error));
    found->count = fill->is_shared ? fill->count : found->placed.count;
    if (def->random_speed > 0)
        stir(fill, &found->placed, found->count);
    return PRILL_OK;
}

prill_status pack_grains(const model *world, sphere_index *index, const prill_fill_def *def, uint64_t stream,
                         fill_share share, packed_grains *found, prill_error *error) {
    filling fill = {.world = world, .index = index, .stream = stream, .share = share};
    *found = (packed_grains){0};
    const prill_status status = pack(&fill, def, found, error);
    mesh_release(&fill.surface);
    free(fill.radii.items);
    return status;
}
