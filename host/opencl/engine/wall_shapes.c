// The walls' shapes, and the trees of their meshes, in the device's units.
#include "geometry/box.h"
#include "model/extremes.h"
#include "model/walls/machines.h"
#include "model/walls/touches.h"
#include "opencl/engine/engine.h"

#include <stdlib.h>
#include <string.h>

#define NOWHERE 1e15F // the middle of a box that bounds nothing

typedef struct wall_words {
    union {
        float number;
        uint32_t whole;
    } * items;
    size_t count, capacity;
} wall_words;

// Appends zeroed words, from a place where a whole vector can be read.
static prill_status extend(wall_words *words, size_t count, uint32_t *first, prill_error *error) {
    const size_t start = round_up(words->count, 16);
    TRY(ARRAY_RESERVE(*words, start + count + 1, error));
    memset(words->items + words->count, 0, (start + count - words->count) * sizeof *words->items);
    words->count = start + count;
    *first = (uint32_t)start;
    return PRILL_OK;
}

static void put_columns(wall_words *words, size_t place, size_t width, real3 value) {
    for (int axis = 0; axis < 3; axis++)
        words->items[place + (size_t)axis * width].number = (float)along(value, axis);
}

// The last group is filled up with triangles that are out of reach.
static prill_status put_plates(const engine *self, const mesh *surface, wall_words *words, wall_shape *shape,
                               prill_error *error) {
    const size_t width = TREE_WIDTH_FOR(self->device.info.lanes), count = surface->triangles.count;
    TRY(extend(words, round_up(count, width) * PLATE_COLUMNS, &shape->first_plate, error));
    for (size_t i = 0; i < round_up(count, width); i++) {
        const size_t home = shape->first_plate + i / width * width * PLATE_COLUMNS + i % width;
        const prill_triangle *own = &surface->triangles.items[i < count ? i : 0];
        for (size_t k = 0; k < 3; k++) {
            const real3 corner = i < count ? divide3(own->corners[k], self->unit.length) : make3(0, 0, NOWHERE);
            const real3 steps = divide3(corner, shape->grid);
            const real3 value = scale3(make3(rint(steps.x), rint(steps.y), rint(steps.z)), shape->grid);
            put_columns(words, home + 3 * k * width, width, value);
            put_columns(words, home + (PLATE_REMAINDERS + 3 * k) * width, width, subtract3(corner, value));
        }
        const real3 normal = i < count ? triangle_normal(own) : make3(0, 0, 1);
        put_columns(words, home + PLATE_NORMAL * width, width, normal);
        put_columns(words, home + (PLATE_REMAINDERS + PLATE_NORMAL) * width, width, remainders_of(normal));
    }
    return PRILL_OK;
}

// One level, whose boxes each bound `run` triangles. They are widened by what rounding can do to them and to a search.
static prill_status put_boxes(const engine *self, const mesh *surface, size_t run, wall_words *words, uint32_t *first,
                              prill_error *error) {
    const size_t width = TREE_WIDTH_FOR(self->device.info.lanes), triangles = surface->triangles.count;
    const size_t count = count_pieces(triangles, run);
    TRY(extend(words, round_up(count, width) * BOX_COLUMNS, first, error));
    for (size_t i = 0; i < round_up(count, width); i++) {
        const size_t home = *first + i / width * width * BOX_COLUMNS + i % width;
        if (i >= count) {
            put_columns(words, home, width, make3(0, 0, NOWHERE));
            continue;
        }
        box3 bounds =
            bounds_of_triangles(surface->triangles.items + i * run, i + 1 < count ? run : triangles - i * run);
        bounds = widened(bounds, 0x1p-21 * (length3(bounds.low) + length3(bounds.high)));
        put_columns(words, home, width, divide3(add3(bounds.high, bounds.low), 2 * self->unit.length));
        put_columns(words, home + 3 * width, width, divide3(subtract3(bounds.high, bounds.low), 2 * self->unit.length));
    }
    return PRILL_OK;
}

static prill_status put_tree(const engine *self, const mesh *surface, wall_words *words, wall_shape *shape,
                             prill_error *error) {
    const size_t width = TREE_WIDTH_FOR(self->device.info.lanes);
    for (size_t run = width; !shape->levels || run < surface->triangles.count; run *= width)
        TRY(put_boxes(self, surface, run, words, &shape->first_box[shape->levels++], error));
    // Corners are under 2^22 steps of the grid from the origin, so a float holds the difference of any two.
    const box3 bounds = mesh_bounds(surface);
    const double extent = (length3(box_middle(bounds)) + box_radius(bounds)) / self->unit.length;
    shape->grid = ldexpf(1, ilogb(clamped(extent, 1e-12, 1e30)) - 21);
    return put_plates(self, surface, words, shape, error);
}

static uint32_t family_of(const model *world, size_t index) {
    uint32_t first = 0;
    while (first < index && !walls_are_alike(&world->walls.items[first], &world->walls.items[index]))
        first++;
    return first;
}

static wall_shape shape_of(const engine *self, const model *world, size_t index) {
    const wall *own = &world->walls.items[index];
    const tube round = wall_tube(own);
    const double radius = round.radius / self->unit.length, high = round.high / self->unit.length;
    return (wall_shape){.index = (uint32_t)index,
                        .kind = own->shape,
                        .material = own->material,
                        .family = family_of(world, index),
                        .most_facets = (uint32_t)wall_most_facets(world, own),
                        .bends = wall_bends(own),
                        .has_images = wall_has_images(world, own),
                        .first_patch = has_patch_loads(world, own) ? (uint32_t)own->first_patch : NONE,
                        .archard = (float)(own->archard / unit_of_wear(own)),
                        .finnie = (float)(own->finnie / unit_of_wear(own)),
                        .radius = (float)radius,
                        .radius_remainder = remainder_of(radius),
                        .low = (float)(round.low / self->unit.length),
                        .high = (float)high,
                        .high_remainder = isinf((float)high) ? 0 : remainder_of(high)};
}

static void put_plane(const engine *self, const wall *own, wall_words *words, size_t home) {
    const real3 point = divide3(own->point, self->unit.length);
    put_columns(words, home + 4 * WALL_POINT, 1, point);
    put_columns(words, home + 4 * WALL_REMAINDER, 1, remainders_of(point));
    put_columns(words, home + 4 * WALL_NORMAL, 1, own->normal);
    words->items[home + 4 * WALL_NORMAL + 3].whole = own->material;
    put_columns(words, home + 4 * WALL_NORMAL_REMAINDER, 1, remainders_of(own->normal));
    const int axes = (own->normal.x != 0) + (own->normal.y != 0) + (own->normal.z != 0);
    words->items[home + 4 * WALL_NORMAL_REMAINDER + 3].number = axes > 1 ? 1 : 0;
}

static void copy_tree(wall_shape *to, const wall_shape *from) {
    to->grid = from->grid;
    to->levels = from->levels;
    to->first_plate = from->first_plate;
    memcpy(to->first_box, from->first_box, sizeof to->first_box);
}

// The planes and the shapes come first in the buffer, so they can be written without the trees.
static prill_status put_walls(engine *self, const model *world, bool with_trees, wall_words *words,
                              prill_error *error) {
    wall_keeping *held = &self->walls;
    const size_t count = world->walls.count, shape_words = sizeof(wall_shape) / 4;
    uint32_t start;
    TRY(extend(words, count * (4 * WALL_RECORDS + shape_words), &start, error));
    self->set.wall_count = (uint32_t)count;
    self->set.shape_count = self->set.yielding_count = 0;
    held->greatest_speed = 0;
    for (size_t w = 0; w < count; w++) {
        const wall *own = &world->walls.items[w];
        sent_wall *sent = &held->sent.items[w];
        sent->as_sent = *own;
        put_plane(self, own, words, w * 4 * WALL_RECORDS);
        if (wall_is_plain(own))
            continue;
        wall_shape shape = shape_of(self, world, w);
        shape.yielding = wall_yields(own) ? ++self->set.yielding_count : 0;
        if (!with_trees)
            copy_tree(&shape, &sent->shape);
        else if (own->shape == PRILL_SHAPE_MESH)
            TRY(put_tree(self, &own->surface, words, &shape, error));
        // The force solver's lists have a row for each facet that a shape can have.
        self->lists_are_stale |=
            shape.most_facets != sent->shape.most_facets || shape.has_images != sent->shape.has_images;
        sent->shape = shape;
        memcpy(words->items + count * 4 * WALL_RECORDS + self->set.shape_count * shape_words, &shape, sizeof shape);
        words->items[w * 4 * WALL_RECORDS + 4 * WALL_POINT + 3].whole = ++self->set.shape_count;
        const double speed = length3(own->spin) > 0 ? wall_greatest_speed(own, held->spheres) : wall_drift_speed(own);
        held->greatest_speed = greatest(held->greatest_speed, speed * world->dt / self->unit.length);
    }
    if (self->set.yielding_count)
        TRY(buffer_reserve(&self->device, BUFFER(self, yielding),
                           (self->set.yielding_count + 1) * sizeof(yielding_wall), error));
    TRY(buffer_reserve(&self->device, BUFFER(self, walls), 4 * words->count, error));
    return buffer_write(&self->device, BUFFER(self, walls), words->items, 4 * words->count, error);
}

// Walls are never removed, so their counts of moves and turns say what the device lacks.
prill_status upload_walls(engine *self, const model *world, prill_error *error) {
    wall_keeping *held = &self->walls;
    TRY(reserve_wall_loads(self, world, error));
    TRY(ARRAY_RESERVE(held->sent, world->walls.count, error));
    bool needs_trees = !held->world || held->sent.count != world->walls.count || held->length_unit != self->unit.length;
    bool has_changed = needs_trees || held->sums_patches != world->sums_patches;
    held->sums_patches = world->sums_patches;
    self->lists_are_stale |= needs_trees;
    held->world = world;
    for (size_t w = 0; w < held->sent.count; w++) {
        const wall *own = &world->walls.items[w];
        if (own->moves == held->sent.items[w].as_sent.moves)
            continue;
        spend_marks(self, &held->sent.items[w], own);
        needs_trees |= own->turns != held->sent.items[w].as_sent.turns;
        has_changed = true;
    }
    if (!has_changed)
        return PRILL_OK;
    while (held->sent.count < world->walls.count)
        held->sent.items[held->sent.count++] = (sent_wall){0};
    if (needs_trees)
        held->spheres = lifetime_bounds(world);
    wall_words words = {0};
    const prill_status status = put_walls(self, world, needs_trees, &words, error);
    free(words.items);
    held->length_unit = status == PRILL_OK ? self->unit.length : 0;
    return status;
}

void release_walls(wall_keeping *held) {
    free(held->sent.items);
    free(held->poses.items);
    free(held->bins.items);
    free(held->totals.items);
    free(held->yielding.items);
}
