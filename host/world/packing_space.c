#include "world/packing_space.h"

#include "base/error.h"
#include "model/wall_touches.h"

#include <stdlib.h>
#include <string.h>

#define FARTHEST_CELL 0x1p60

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

// A level's cells along one axis. On a periodic axis a whole number of them spans the period.
typedef struct cell_row {
    double start, width;
    int64_t count; // zero where the axis is not periodic
} cell_row;

static cell_row cells_along(const packing_space *space, int level, int axis) {
    const double width = 2 * PACKING_CLEARANCE * space->base_radius * (double)(UINT64_C(1) << level);
    const double period = along(space->periodic.length, axis);
    if (period == 0)
        return (cell_row){space->box.min[axis], width, 0};
    const int64_t count = (int64_t)clamped(period / width, 1, FARTHEST_CELL);
    return (cell_row){space->box.min[axis], period / (double)count, count};
}

static int64_t cell_at(cell_row row, double coordinate) {
    return (int64_t)floor(clamped((coordinate - row.start) / row.width, -FARTHEST_CELL, FARTHEST_CELL));
}

static uint64_t wrapped(cell_row row, int64_t cell) {
    if (row.count && (cell < 0 || cell >= row.count))
        cell = (cell % row.count + row.count) % row.count;
    return (uint64_t)cell;
}

// Cells that are neighbours along x have neighbouring buckets.
static uint32_t *bucket_of(const packing_space *space, int level, const cell_row rows[3], const int64_t cell[3]) {
    const uint64_t line = wrapped(rows[1], cell[1]) * UINT64_C(0x9E3779B97F4A7C15) +
                          wrapped(rows[2], cell[2]) * UINT64_C(0xC2B2AE3D27D4EB4F) +
                          (uint64_t)level * UINT64_C(0x165667B19E3779F9);
    return &space->buckets[((line >> 32) + wrapped(rows[0], cell[0])) & space->bucket_mask];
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

prill_status space_occupy(packing_space *space, real3 position, double radius, prill_error *error) {
    TRY(ARRAY_PUSH(space->occupants, ((occupant){.position = position, .radius = radius}), error));
    link_occupant(space, space->occupants.count - 1);
    return PRILL_OK;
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
            axis < (int)space->world->dimensions ? least(reach, rows[axis].width * (1 << FINER_LEVELS)) : 0;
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

bool space_find_place(const packing_space *space, random_key key, double radius, int tries, uint64_t *allowance,
                      real3 *place) {
    const fill_box *box = &space->box;
    const double draws = tries * clamped(box_measure(box, space->world->dimensions) / space->where->measure, 1, 30);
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

static bool reaches_box(const packing_space *space, const prill_sphere *sphere) {
    const fill_box *box = &space->box;
    const real3 middle =
        add_scaled3(make3(box->min[0], box->min[1], box->min[2]), make3(box->size[0], box->size[1], box->size[2]), 0.5);
    for (int axis = 0; axis < 3; axis++)
        if (fabs(along(nearest_separation(sphere->position, middle, &space->periodic), axis)) >
            0.5 * box->size[axis] + (sphere->radius + space->max_radius) * PACKING_CLEARANCE)
            return false;
    return true;
}

prill_status space_create(packing_space *space, const model *world, const recipe *makes, const mesh *surface,
                          size_t count, prill_error *error) {
    const double largest = makes->sizes.max_radius * RELAXING_SWELL;
    const int halvings = ilogb(makes->sizes.max_radius / makes->sizes.min_radius);
    *space = (packing_space){.world = world,
                             .where = &makes->where,
                             .surface = surface,
                             .box = usable_box(world, &makes->where),
                             .periodic = model_periods(world),
                             .max_radius = largest,
                             .base_radius = ldexp(largest, halvings < FINER_LEVELS ? -halvings : -FINER_LEVELS)};
    TRY(ALLOCATE(space->walls, world->walls.count, error));
    for (size_t i = 0; i < world->walls.count; i++)
        space->walls[i] = wall_repeated(world, &world->walls.items[i],
                                        wall_placed_at(&world->walls.items[i], (double)world->steps * world->dt));
    size_t buckets = 16;
    while (buckets < 2 * (count + world->spheres.count))
        buckets *= 2;
    space->bucket_mask = buckets - 1;
    TRY(ALLOCATE(space->buckets, buckets, error));
    for (size_t i = 0; i < world->spheres.count; i++) {
        const prill_sphere *sphere = &world->spheres.items[i];
        if (reaches_box(space, sphere))
            TRY(space_occupy(space, sphere->position, sphere->radius, error));
    }
    return PRILL_OK;
}

void space_release(packing_space *space) {
    free(space->walls);
    free(space->buckets);
    free(space->occupants.items);
}
