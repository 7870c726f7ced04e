#include "world/sources/packing_space.h"

#include "base/error.h"
#include "model/cells.h"
#include "model/walls/touches.h"

#include <stdlib.h>
#include <string.h>

enum { FINER_LEVELS = 3 }; // below that of the largest new sphere, which must search them all

fill_box usable_box(const model *world, const fill_region *where) {
    fill_box box = {0};
    for (int axis = 0; axis < (int)world->dimensions; axis++) {
        const prill_boundary *faces = world->domain.boundary[axis];
        const double lowest = along(world->domain.min, axis), highest = along(world->domain.max, axis);
        double low = along(where->bounds.low, axis) - along(world->origin, axis);
        double high = along(where->bounds.high, axis) - along(world->origin, axis);
        const bool is_periodic = faces[0] == PRILL_BOUNDARY_PERIODIC;
        box.wraps[axis] = is_periodic && high - low >= (highest - lowest) * (1 - 1e-6) && region_is_prism(where, axis);
        if (box.wraps[axis] || (!is_periodic && faces[0] != PRILL_BOUNDARY_NONE && low < lowest))
            low = lowest;
        if (box.wraps[axis] || (!is_periodic && faces[1] != PRILL_BOUNDARY_NONE && high > highest))
            high = highest;
        box.min[axis] = low;
        box.size[axis] = greatest(high - low, 0);
    }
    return box;
}

static cell_row cells_along(const packing_space *space, int level, int axis) {
    const double width = 2 * PACKING_CLEARANCE * space->base_radius * (double)(UINT64_C(1) << level);
    return cells_of_width(space->box.min[axis], width, along(space->periodic.length, axis));
}

static uint32_t *bucket_of(const packing_space *space, int level, const cell_row rows[3], const int64_t cell[3]) {
    return &space->buckets[hash_of_cell(rows, level, cell[0], cell[1], cell[2]) & space->bucket_mask];
}

static int level_for(const packing_space *space, double radius) {
    const double size = radius / space->base_radius;
    return size <= 1 ? 0 : (int)least(ceil(log2(size)), SPACE_LEVELS - 1);
}

static uint32_t *bucket_for(const packing_space *space, const occupant *own) {
    const int level = level_for(space, own->radius);
    cell_row rows[3];
    int64_t cell[3];
    for (int axis = 0; axis < 3; axis++) {
        rows[axis] = cells_along(space, level, axis);
        cell[axis] = cell_at(rows[axis], along(own->position, axis));
    }
    return bucket_of(space, level, rows, cell);
}

static void link_occupant(packing_space *space, size_t index) {
    occupant *own = &space->occupants.items[index];
    const int level = level_for(space, own->radius);
    uint32_t *bucket = bucket_for(space, own);
    own->next = *bucket;
    *bucket = (uint32_t)index + 1;
    space->level_radii[level] = greatest(space->level_radii[level], own->radius);
    space->levels = level < space->levels ? space->levels : level + 1;
}

prill_status space_occupy_as(packing_space *space, occupant own, prill_error *error) {
    TRY(ARRAY_PUSH(space->occupants, own, error));
    link_occupant(space, space->occupants.count - 1);
    return PRILL_OK;
}

prill_status space_occupy(packing_space *space, real3 position, double radius, prill_error *error) {
    return space_occupy_as(space, (occupant){.position = position, .radius = radius}, error);
}

// The latest is always the first in its bucket.
void space_vacate(packing_space *space, size_t count) {
    while (space->occupants.count > count) {
        const occupant *latest = &space->occupants.items[--space->occupants.count];
        *bucket_for(space, latest) = latest->next;
    }
}

void space_rehash(packing_space *space) {
    memset(space->buckets, 0, (space->bucket_mask + 1) * sizeof *space->buckets);
    for (size_t i = 0; i < space->occupants.count; i++)
        link_occupant(space, i);
}

// Each of these searches adds what `own` overlaps to `felt` and returns true or, where `felt` is null, returns false at
// the first overlap.
static bool feel(crowding *felt, real3 way_out, double depth) {
    if (felt)
        *felt = (crowding){add_scaled3(felt->push, way_out, depth), greatest(felt->deepest, depth)};
    return felt != NULL;
}

static bool search_bucket(const packing_space *space, uint32_t link, const occupant *own, crowding *felt) {
    for (const occupant *other; link; link = other->next) {
        other = &space->occupants.items[link - 1];
        if (own->grain && own->grain == other->grain)
            continue;
        const real3 apart = nearest_separation(own->position, other->position, &space->periodic);
        const double reach = (own->radius + other->radius) * PACKING_CLEARANCE;
        if (dot3(apart, apart) < reach * reach && other != own &&
            !feel(felt, scale3(apart, ratio(1, length3(apart))), reach - length3(apart)))
            return false;
    }
    return true;
}

static bool search_level(const packing_space *space, int level, const occupant *own, crowding *felt) {
    const double reach = (own->radius + space->level_radii[level]) * PACKING_CLEARANCE;
    cell_row rows[3];
    int64_t first[3], last[3], cell[3];
    for (int axis = 0; axis < 3; axis++) {
        rows[axis] = cells_along(space, level, axis);
        const double searched =
            axis < (int)space->world->dimensions ? least(reach, (1 << FINER_LEVELS) / rows[axis].cells_per_length) : 0;
        first[axis] = cell_at(rows[axis], along(own->position, axis) - searched);
        last[axis] = cell_at(rows[axis], along(own->position, axis) + searched);
        if (rows[axis].count && last[axis] - first[axis] >= rows[axis].count)
            last[axis] = first[axis] + rows[axis].count - 1;
    }
    for (cell[2] = first[2]; cell[2] <= last[2]; cell[2]++)
        for (cell[1] = first[1]; cell[1] <= last[1]; cell[1]++)
            for (cell[0] = first[0]; cell[0] <= last[0]; cell[0]++)
                if (!search_bucket(space, *bucket_of(space, level, rows, cell), own, felt))
                    return false;
    return true;
}

static bool keep_off(footing nearest, const occupant *own, crowding *felt) {
    return nearest.distance >= own->radius * PACKING_SNUGNESS * PACKING_SNUGNESS ||
           feel(felt, nearest.normal, own->radius - nearest.distance);
}

static bool search_region(const packing_space *space, const occupant *own, crowding *felt) {
    const bool *wraps = space->box.wraps;
    const bool has_ends = space->world->dimensions == 3 && !(wraps[0] || wraps[1] || wraps[2]);
    const real3 point = add3(own->position, space->world->origin);
    return keep_off(region_depth(space->where, space->surface, point, own->radius, has_ends), own, felt);
}

// The cheaper searches come first.
static bool search(const packing_space *space, const occupant *own, crowding *felt) {
    const model *world = space->world;
    if (space->where->shape == PRILL_REGION_CYLINDER && !search_region(space, own, felt))
        return false;
    for (int level = space->levels - 1; level >= 0; level--)
        if (space->level_radii[level] > 0 && !search_level(space, level, own, felt))
            return false;
    const real3 centre = model_wrapped(world, own->position);
    for (size_t i = 0; i < world->walls.count; i++)
        if (!keep_off(wall_nearest(&world->walls.items[i], &space->walls[i], centre, own->radius), own, felt))
            return false;
    return space->where->shape != PRILL_REGION_MESH || search_region(space, own, felt);
}

bool space_is_free(const packing_space *space, real3 position, double radius) {
    return search(space, &(occupant){.position = position, .radius = radius}, NULL);
}

bool space_may_hold(const packing_space *space, double radius) {
    for (int axis = 0; axis < (int)space->world->dimensions; axis++)
        if (!space->box.wraps[axis] && space->box.size[axis] < 2 * radius * PACKING_SNUGNESS)
            return false;
    return true;
}

double space_draws_for(const packing_space *space, int tries) {
    return tries * clamped(box_measure(&space->box, space->world->dimensions) / space->where->measure, 1, 30);
}

bool space_find_place(const packing_space *space, random_key key, double radius, int tries, uint64_t *allowance,
                      real3 *place) {
    const fill_box *box = &space->box;
    const double draws = space_draws_for(space, tries);
    for (int i = 0; i < draws && *allowance && space_may_hold(space, radius); i++) {
        const random_draw draw = random_uniform(key, (*allowance)--);
        for (int axis = 0; axis < 3; axis++) {
            const double size = box->size[axis], margin = box->wraps[axis] ? 0 : least(radius, 0.5 * size);
            *component(place, axis) = box->min[axis] + margin + (size - 2 * margin) * draw.values[axis];
        }
        if (space_is_free(space, *place, radius))
            return true;
    }
    return false;
}

crowding space_crowding(const packing_space *space, const occupant *own) {
    crowding felt = {0};
    search(space, own, &felt);
    return felt;
}

// Takes in the world's spheres that a new one could touch, and leaves room for `count` more.
static prill_status take_in_spheres(packing_space *space, sphere_index *index, size_t count, prill_error *error) {
    const fill_box *box = &space->box;
    const real3 low = make3(box->min[0], box->min[1], box->min[2]);
    const box3 bounds = {low, add3(low, make3(box->size[0], box->size[1], box->size[2]))};
    TRY(index_search(index, space->world, widened(bounds, space->max_radius * PACKING_CLEARANCE), error));
    size_t buckets = 16;
    while (buckets < 2 * (count + index->found.count))
        buckets *= 2;
    space->bucket_mask = buckets - 1;
    TRY(ALLOCATE(space->buckets, buckets, error));
    for (size_t k = 0; k < index->found.count; k++) {
        const prill_sphere *sphere = &space->world->spheres.items[index->found.items[k]];
        TRY(space_occupy(space, sphere->position, sphere->radius, error));
    }
    return PRILL_OK;
}

prill_status space_create(packing_space *space, const model *world, sphere_index *index, const fill_region *where,
                          range radii, const mesh *surface, size_t count, prill_error *error) {
    const double largest = radii.greatest * RELAXING_SWELL;
    const int halvings = ilogb(radii.greatest / radii.least);
    *space = (packing_space){.world = world,
                             .where = where,
                             .surface = surface,
                             .box = usable_box(world, where),
                             .periodic = model_periods(world),
                             .max_radius = largest,
                             .base_radius = ldexp(largest, halvings < FINER_LEVELS ? -halvings : -FINER_LEVELS)};
    TRY(ALLOCATE(space->walls, world->walls.count, error));
    for (size_t i = 0; i < world->walls.count; i++)
        space->walls[i] = wall_repeated(world, &world->walls.items[i],
                                        wall_placed_at(&world->walls.items[i], (double)world->steps * world->dt));
    return take_in_spheres(space, index, count, error);
}

void space_release(packing_space *space) {
    free(space->walls);
    free(space->buckets);
    free(space->occupants.items);
}
