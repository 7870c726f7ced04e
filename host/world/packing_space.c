#include "world/packing_space.h"

#include "base/error.h"

#include <stdlib.h>

#define FARTHEST_CELL 0x1p60

// A level's cells along one axis. On a periodic axis a whole number of them spans the period.
typedef struct cell_row {
    double start, width;
    int64_t count; // zero where the axis is not periodic
} cell_row;

static cell_row cells_along(const packing_space *space, int level, int axis) {
    const double width = 2 * PACKING_CLEARANCE * space->base_radius * (double)(UINT64_C(1) << level);
    const double period = along(space->period, axis);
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

prill_status space_occupy(packing_space *space, real3 position, double radius, prill_error *error) {
    const int level = (int)clamped(ceil(log2(radius / space->base_radius)), 0, SPACE_LEVELS - 1);
    cell_row rows[3];
    int64_t cell[3];
    for (int axis = 0; axis < 3; axis++) {
        rows[axis] = cells_along(space, level, axis);
        cell[axis] = cell_at(rows[axis], along(position, axis));
    }
    uint32_t *bucket = bucket_of(space, level, rows, cell);
    TRY(ARRAY_PUSH(space->occupants, ((occupant){position, radius, *bucket}), error));
    *bucket = (uint32_t)space->occupants.count;
    space->level_radii[level] = greatest(space->level_radii[level], radius);
    space->levels = level < space->levels ? space->levels : level + 1;
    return PRILL_OK;
}

// Between nearest images.
static double separation(const packing_space *space, real3 first, real3 second, int axis) {
    const double difference = fabs(along(first, axis) - along(second, axis)), period = along(space->period, axis);
    return period > 0 && 2 * difference > period ? fabs(difference - period * rint(difference / period)) : difference;
}

static bool bucket_is_clear(const packing_space *space, uint32_t link, real3 position, double radius) {
    while (link) {
        const occupant *other = &space->occupants.items[link - 1];
        const real3 apart =
            make3(separation(space, position, other->position, 0), separation(space, position, other->position, 1),
                  separation(space, position, other->position, 2));
        const double reach = (radius + other->radius) * PACKING_CLEARANCE;
        if (dot3(apart, apart) < reach * reach)
            return false;
        link = other->next;
    }
    return true;
}

static bool level_is_clear(const packing_space *space, int level, real3 position, double radius) {
    const double reach = (radius + space->level_radii[level]) * PACKING_CLEARANCE;
    cell_row rows[3];
    int64_t first[3], last[3], cell[3];
    for (int axis = 0; axis < 3; axis++) {
        rows[axis] = cells_along(space, level, axis);
        const double searched = axis < (int)space->world->dimensions ? least(reach, rows[axis].width) : 0;
        first[axis] = cell_at(rows[axis], along(position, axis) - searched);
        last[axis] = cell_at(rows[axis], along(position, axis) + searched);
    }
    for (cell[2] = first[2]; cell[2] <= last[2]; cell[2]++)
        for (cell[1] = first[1]; cell[1] <= last[1]; cell[1]++)
            for (cell[0] = first[0]; cell[0] <= last[0]; cell[0]++)
                if (!bucket_is_clear(space, *bucket_of(space, level, rows, cell), position, radius))
                    return false;
    return true;
}

bool space_is_free(const packing_space *space, real3 position, double radius) {
    for (size_t i = 0; i < space->world->walls.count; i++) {
        const wall *plane = &space->world->walls.items[i];
        if (dot3(subtract3(position, plane->point), plane->normal) < radius * PACKING_SNUGNESS * PACKING_SNUGNESS)
            return false;
    }
    for (int level = space->levels - 1; level >= 0; level--)
        if (space->level_radii[level] > 0 && !level_is_clear(space, level, position, radius))
            return false;
    return true;
}

static bool reaches_box(const packing_space *space, const prill_sphere *sphere) {
    const fill_box *box = &space->box;
    const real3 middle =
        add_scaled3(make3(box->min[0], box->min[1], box->min[2]), make3(box->size[0], box->size[1], box->size[2]), 0.5);
    for (int axis = 0; axis < 3; axis++)
        if (separation(space, sphere->position, middle, axis) >
            0.5 * box->size[axis] + (sphere->radius + space->base_radius) * PACKING_CLEARANCE)
            return false;
    return true;
}

prill_status space_create(packing_space *space, const model *world, const fill_box *box, double radius, size_t count,
                          prill_error *error) {
    *space = (packing_space){.world = world, .box = *box, .period = model_period(world), .base_radius = radius};
    if (world->dimensions == 2)
        space->period.z = 0;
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
    free(space->buckets);
    free(space->occupants.items);
}
