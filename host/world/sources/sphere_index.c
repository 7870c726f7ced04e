#include "world/sources/sphere_index.h"

#include "base/error.h"
#include "geometry/box.h"

#include <stdlib.h>

#define SLACK (1 + 1e-4) // on radii, for the clearance that placed spheres keep

enum {
    LEAF_SPHERES = 32,
    DEEPEST = 48,       // spheres may share a centre, and no division would part them
    PLAIN_SEARCHES = 4, // that look at every sphere; building the tree costs more than so few would save
};

// An octant, with the cube that it stands for.
typedef struct branch {
    uint32_t octant, depth;
    box3 cube;
} branch;

static box3 bounds_of(const prill_sphere *sphere) {
    return widened((box3){sphere->position, sphere->position}, sphere->radius * SLACK);
}

static branch child_towards(const sphere_index *index, branch parent, real3 point) {
    const real3 middle = box_middle(parent.cube);
    const int corner = (point.x > middle.x) + 2 * (point.y > middle.y) + 4 * (point.z > middle.z);
    return (branch){index->octants.items[parent.octant].children + (uint32_t)corner, parent.depth + 1,
                    including((box3){middle, middle}, box_corner(parent.cube, corner))};
}

static void enter(sphere_index *index, const model *contents, octant *own, uint32_t place) {
    const box3 bounds = bounds_of(&contents->spheres.items[place]);
    own->bounds = own->count++ ? including(including(own->bounds, bounds.low), bounds.high) : bounds;
    index->earlier.items[place] = own->latest;
    own->latest = place;
}

static prill_status divide(sphere_index *index, const model *contents, branch leaf, prill_error *error) {
    index->octants.items[leaf.octant].children = (uint32_t)index->octants.count;
    for (int k = 0; k < 8; k++)
        TRY(ARRAY_PUSH(index->octants, (octant){0}, error));
    const octant full = index->octants.items[leaf.octant];
    for (uint32_t k = 0, place = full.latest, next; k < full.count; k++, place = next) {
        next = index->earlier.items[place];
        const branch child = child_towards(index, leaf, contents->spheres.items[place].position);
        enter(index, contents, &index->octants.items[child.octant], place);
    }
    return PRILL_OK;
}

static prill_status insert(sphere_index *index, const model *contents, uint32_t place, prill_error *error) {
    for (branch at = {.cube = index->cube};; at = child_towards(index, at, contents->spheres.items[place].position)) {
        const octant *own = &index->octants.items[at.octant];
        if (!own->children && own->count >= LEAF_SPHERES && at.depth < DEEPEST)
            TRY(divide(index, contents, at, error));
        enter(index, contents, &index->octants.items[at.octant], place);
        if (!index->octants.items[at.octant].children)
            return PRILL_OK;
    }
}

// The cube is far larger than the spheres need, so that a scene that spreads begins again only a few times.
static prill_status begin_again(sphere_index *index, const model *contents, prill_error *error) {
    const box3 bounds = model_bounds(contents);
    const real3 middle = box_middle(bounds);
    index->cube = widened((box3){middle, middle}, 32 * (box_radius(bounds) + radius_range(contents).greatest));
    index->octants.count = index->earlier.count = 0;
    return ARRAY_PUSH(index->octants, (octant){0}, error);
}

static prill_status catch_up(sphere_index *index, const model *contents, prill_error *error) {
    bool is_outgrown = !index->octants.count;
    for (size_t i = index->earlier.count; i < contents->spheres.count; i++)
        is_outgrown |= is_outside(contents->spheres.items[i].position, index->cube);
    if (is_outgrown)
        TRY(begin_again(index, contents, error));
    TRY(ARRAY_RESERVE(index->earlier, contents->spheres.count, error));
    for (; index->earlier.count < contents->spheres.count; index->earlier.count++)
        TRY(insert(index, contents, (uint32_t)index->earlier.count, error));
    return PRILL_OK;
}

typedef struct query {
    const model *contents;
    periods box;
    real3 middle, size;
} query;

static bool meets(const query *wanted, box3 bounds) {
    const real3 apart = nearest_separation(box_middle(bounds), wanted->middle, &wanted->box);
    const real3 sizes = add3(subtract3(bounds.high, bounds.low), wanted->size);
    return 2 * fabs(apart.x) <= sizes.x && 2 * fabs(apart.y) <= sizes.y && 2 * fabs(apart.z) <= sizes.z;
}

static prill_status consider(sphere_index *index, const query *wanted, uint32_t place, prill_error *error) {
    return meets(wanted, bounds_of(&wanted->contents->spheres.items[place])) ? ARRAY_PUSH(index->found, place, error)
                                                                             : PRILL_OK;
}

static prill_status visit(sphere_index *index, const query *wanted, const octant *own, prill_error *error) {
    if (!own->count || !meets(wanted, own->bounds))
        return PRILL_OK;
    for (uint32_t k = 0; own->children && k < 8; k++)
        TRY(visit(index, wanted, &index->octants.items[own->children + k], error));
    for (uint32_t k = 0, place = own->latest; !own->children && k < own->count; k++) {
        TRY(consider(index, wanted, place, error));
        place = index->earlier.items[place];
    }
    return PRILL_OK;
}

static int compare_places(const void *a, const void *b) {
    return compare_words(*(const uint32_t *)a, *(const uint32_t *)b);
}

prill_status index_search(sphere_index *index, const model *contents, box3 within, prill_error *error) {
    const query wanted = {contents, model_periods(contents), box_middle(within), subtract3(within.high, within.low)};
    index->found.count = 0;
    if (index->searches++ < PLAIN_SEARCHES) {
        for (uint32_t place = 0; place < contents->spheres.count; place++)
            TRY(consider(index, &wanted, place, error));
        return PRILL_OK;
    }
    const prill_status status = catch_up(index, contents, error);
    if (status != PRILL_OK) {
        index_release(index); // it may be half built
        return status;
    }
    TRY(visit(index, &wanted, index->octants.items, error));
    if (index->found.count)
        qsort(index->found.items, index->found.count, sizeof(uint32_t), compare_places);
    return PRILL_OK;
}

void index_release(sphere_index *index) {
    free(index->octants.items);
    free(index->earlier.items);
    free(index->found.items);
    *index = (sphere_index){0};
}
