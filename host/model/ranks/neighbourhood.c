#include "model/ranks/neighbourhood.h"

#include "base/error.h"
#include "model/bonds.h"
#include "model/cell.h"
#include "model/columns.h"
#include "model/laws.h"
#include "model/ranks/homes.h"
#include "model/rule.h"

#include <stdlib.h>
#include <string.h>

enum { SAMPLED_SPHERES = 1 << 12, MOST_OUTPOSTS = 8 }; // of each rank

// The arrays whose rows begin with a sphere's id, and go with it.
#define OWN_ARRAYS(X) X(history) X(own_history) X(normal_loads) X(bonds) X(bonded_turns)

typedef struct optional_row {
    uint32_t id;
    double values[WIDEST_COLUMN];
} optional_row;

typedef struct gathering {
    const model *world;
    neighbourhood *made;
    double reach; // of the contact law, the rules and the bonds
    ARRAY(real3) sample;
    ARRAY(optional_row) column;
} gathering;

// It allows for a contact of the last step, and for an impact in the next.
static double radius_of_ball(const gathering *work, const prill_sphere *sphere) {
    const double dt = work->world->dt;
    return 1.25 * sphere->radius + work->reach +
           2 * dt * (length3(sphere->velocity) + 4 * dt * length3(model_acceleration(work->world, sphere)));
}

static ball ball_of(const gathering *work, const prill_sphere *sphere) {
    return upright_ball(&work->made->map, sphere->position, radius_of_ball(work, sphere));
}

// No rank has more than a few balls that are larger.
static double usual_radius(const gathering *work) {
    double largest[MOST_OUTPOSTS + 1] = {0};
    for (size_t i = 0; i < work->world->spheres.count; i++) {
        double radius = radius_of_ball(work, &work->world->spheres.items[i]);
        for (size_t k = 0; k < COUNT_OF(largest) && radius > largest[MOST_OUTPOSTS]; k++) {
            const double lesser = least(radius, largest[k]);
            largest[k] = greatest(radius, largest[k]);
            radius = lesser;
        }
    }
    return 2 * ranks_greatest(work->world->ranks, largest[MOST_OUTPOSTS]);
}

static prill_status draw_map(gathering *work, prill_error *error) {
    const sphere_array *spheres = &work->world->spheres;
    territories *map = &work->made->map;
    const double usual = usual_radius(work);
    territories_shape(map, model_edges(work->world));
    for (size_t i = 0; i < spheres->count; i++) {
        const prill_sphere *own = &spheres->items[i];
        if (i % (spheres->count / SAMPLED_SPHERES | 1) == 0)
            TRY(ARRAY_PUSH(work->sample, own->position, error));
        if (radius_of_ball(work, own) > usual)
            TRY(ARRAY_PUSH(map->outposts, ((outpost){own->id, 0, own->position, ball_of(work, own)}), error));
    }
    TRY(territories_cut(map, work->sample.items, work->sample.count,
                        ratio((double)spheres->count, (double)work->sample.count), work->world->dimensions, error));
    TRY(ranks_pool(map->ranks, ROWS_OF(map->outposts), error));
    return territories_survey(map, usual, error);
}

static size_t address_sphere(void *context, const void *sphere, uint32_t *ranks) {
    const gathering *work = context;
    return holders_of(&work->made->map, ((const prill_sphere *)sphere)->id, ball_of(work, sphere), ranks);
}

static size_t address_row(void *context, const void *row, uint32_t *ranks) {
    const prill_sphere *sphere = model_find_sphere(((const gathering *)context)->world, *(const uint32_t *)row);
    return sphere ? address_sphere(context, sphere, ranks) : 0;
}

static prill_status gather_column(gathering *work, table_row row, prill_error *error) {
    const model *world = work->world;
    model *local = &work->made->local;
    TRY(ARRAY_RESERVE(work->column, world->spheres.count, error));
    for (size_t i = 0; i < world->spheres.count; i++) {
        work->column.items[i] = (optional_row){.id = world->spheres.items[i].id};
        model_get(world, row, i, work->column.items[i].values);
    }
    TRY(ranks_send_rows(world->ranks, work->column.items, world->spheres.count, address_row, work,
                        ROWS_OF(work->column), error));
    TRY(model_add_row(local, row, error));
    sort_by_first_word(ROWS_OF(work->column));
    for (size_t i = 0; i < work->column.count; i++)
        model_set(local, row, i, work->column.items[i].values);
    return PRILL_OK;
}

static prill_status gather(gathering *work, prill_error *error) {
    const model *world = work->world;
    model *local = &work->made->local;
    TRY(draw_map(work, error));
    TRY(ranks_send_rows(world->ranks, world->spheres.items, world->spheres.count, address_sphere, work,
                        ROWS_OF(local->spheres), error));
    sort_spheres_by_id(local->spheres.items, local->spheres.count);
#define GATHER(name)                                                                                                   \
    TRY(ranks_send_rows(world->ranks, world->name.items, world->name.count, address_row, work, ROWS_OF(local->name),   \
                        error));
    OWN_ARRAYS(GATHER)
    model_sort_history(local);
    sort_by_first_word(ROWS_OF(local->normal_loads));
    sort_by_first_word(ROWS_OF(local->bonded_turns));
    sort_bonds(&local->bonds);
    FOR_OPTIONAL_ROWS_OF (world, row)
        TRY(gather_column(work, row, error));
    return PRILL_OK;
}

// It covers the bonds that have yet to form.
static double bond_reach(const model *world) {
    double gap = world->partners.widest_gap;
    for (const bond_set *set = world->bond_sets.items; set < world->bond_sets.items + world->bond_sets.count; set++)
        gap = greatest(gap, set->has_formed ? 0 : set->def.gap);
    return gap / 2;
}

prill_status neighbourhood_gather(const model *world, neighbourhood **made, prill_error *error) {
    TRY(ALLOCATE(*made, 1, error));
    model *local = &(*made)->local;
    (*made)->map.ranks = world->ranks;
    *local = *world;
    local->ranks = NULL;
    local->elsewhere = 0;
#define EMPTY(name) memset(&local->name, 0, sizeof local->name);
    OWN_ARRAYS(EMPTY) EMPTY(spheres) EMPTY(optional) EMPTY(partners);
    gathering work = {world, *made, .reach = model_law_reach(world) + model_rule_reach(world) + bond_reach(world)};
    const prill_status status = gather(&work, error);
    free(work.sample.items);
    free(work.column.items);
    return status;
}

void neighbourhood_release(neighbourhood *self) {
    if (!self)
        return;
#define RELEASE(name) free(self->local.name.items);
    OWN_ARRAYS(RELEASE) RELEASE(spheres);
    for (int k = 0; k < OPTIONAL_COUNT; k++)
        free(self->local.optional[k].items);
    territories_release(&self->map);
    free(self);
}

bool neighbourhood_owns(const neighbourhood *self, size_t place) {
    return owner_of(&self->map, upright_ball(&self->map, self->local.spheres.items[place].position, 0).centre) ==
           self->map.ranks->rank;
}

bool neighbourhood_owns_id(const neighbourhood *self, uint32_t id) {
    return neighbourhood_owns(self, (size_t)(model_find_sphere(&self->local, id) - self->local.spheres.items));
}

// Each item travels after its id.
static prill_status send_findings(const neighbourhood *self, row_array rows, void **items, size_t item_bytes,
                                  prill_error *error) {
    const sphere_array *spheres = &self->local.spheres;
    const size_t id_bytes = rows.item_bytes - item_bytes;
    TRY(memory_reserve(rows.items_address, rows.capacity, spheres->count, rows.item_bytes, error));
    for (size_t i = 0; i < spheres->count; i++)
        if (neighbourhood_owns(self, i))
            memcpy(mempcpy(first_row(rows) + (*rows.count)++ * rows.item_bytes, &spheres->items[i].id, id_bytes),
                   (char *)*items + i * item_bytes, item_bytes);
    TRY(send_home(self->map.ranks, rows, 0, error));
    sort_by_first_word(rows);
    char *homed;
    TRY(ALLOCATE(homed, *rows.count * item_bytes, error));
    for (size_t i = 0; i < *rows.count; i++)
        memcpy(homed + i * item_bytes, first_row(rows) + i * rows.item_bytes + id_bytes, item_bytes);
    free(*items);
    *items = homed;
    return PRILL_OK;
}

prill_status neighbourhood_send_home(const neighbourhood *self, void **items, size_t item_bytes, prill_error *error) {
    ARRAY(char) bytes = {0};
    const row_array rows = {&bytes.items, &bytes.count, &bytes.capacity, sizeof(uint32_t) + item_bytes};
    const prill_status status = send_findings(self, rows, items, item_bytes, error);
    free(bytes.items);
    return status;
}

prill_status find_with_neighbours(const model *world, sphere_finder *find, const void *context, size_t item_bytes,
                                  void **items, prill_error *error) {
    *items = NULL;
    if (!world->ranks)
        return find(world, context, items, error);
    neighbourhood *near;
    prill_status status = neighbourhood_gather(world, &near, error);
    if (status == PRILL_OK)
        status = find(&near->local, context, items, error);
    if (status == PRILL_OK)
        status = neighbourhood_send_home(near, items, item_bytes, error);
    neighbourhood_release(near);
    return status;
}
