#include "model/columns.h"

#include "base/error.h"
#include "base/hash.h"
#include "layout/state_layout.h"
#include "model/bonds.h"
#include "model/clumps.h"
#include "model/laws.h"
#include "physics/sphere_step.h"

// The files of kernels/columns, as CMake has listed them.
#include "column_formulas.h"

#include <stdlib.h>
#include <string.h>

#define VECTOR_SPEC(name, NAME, shape, floats, length_power, time_power)                                               \
    {#name, shape, AS_DOUBLES, offsetof(prill_sphere, name), NAME, (floats) == 2, 0, length_power, time_power},
#define PROPERTY_SPEC(name, held_as) {#name, A_NUMBER, held_as, offsetof(prill_sphere, name), 0, false, 0, 0, 0},
#define OPTIONAL_SPEC(name, shape, mass_power, length_power, time_power, changes)                                      \
    {#name, shape, AS_DOUBLES, 0, 0, FLOATS_IF_##changes == 2, mass_power, length_power, time_power},
const column_spec column_table[] = {VECTOR_COLUMNS(VECTOR_SPEC) PROPERTY_COLUMNS(PROPERTY_SPEC)
                                        OPTIONAL_COLUMNS(OPTIONAL_SPEC)};

#define PLUS_WIDTH(name, shape, mass, length, time, changes) +WIDTH_OF(shape) * FLOATS_IF_##changes // NOLINT
_Static_assert(0 OPTIONAL_COLUMNS(PLUS_WIDTH) <= MOST_OPTIONAL_WORDS, "a transfer has one bit for each optional word");

table_row row_called(const char *name) {
    table_row row = 0;
    while (row < TABLE_ROWS && strcmp(column_table[row].name, name) != 0)
        row++;
    return row;
}

static size_t bytes_of_row(table_row row) {
    return width_of_row(row) * sizeof(double);
}

static prill_status reserve_row(model *world, table_row row, size_t count, prill_error *error) {
    optional_numbers *numbers = &world->optional[row - FIRST_OPTIONAL_ROW];
    return memory_reserve(&numbers->items, &numbers->capacity, count, bytes_of_row(row), error);
}

prill_status model_add_row(model *world, table_row row, prill_error *error) {
    if (model_has_row(world, row))
        return PRILL_OK;
    TRY(reserve_row(world, row, world->spheres.count, error));
    memset(optional_values(world, row, 0), 0, world->spheres.count * bytes_of_row(row));
    world->optional[row - FIRST_OPTIONAL_ROW].is_there = true;
    return PRILL_OK;
}

void model_get(const model *world, table_row row, size_t place, double *values) {
    const void *member = (const char *)&world->spheres.items[place] + column_table[row].offset;
    if (!model_has_row(world, row))
        memset(values, 0, bytes_of_row(row));
    else if (column_table[row].held_as == AS_DOUBLES)
        memcpy(values, row < FIRST_OPTIONAL_ROW ? member : optional_values(world, row, place), bytes_of_row(row));
    else
        *values = column_table[row].held_as == AS_FLAG ? *(const bool *)member : *(const uint32_t *)member;
}

void sphere_set(prill_sphere *sphere, table_row row, const double *values) {
    void *member = (char *)sphere + column_table[row].offset;
    if (column_table[row].held_as == AS_DOUBLES)
        memcpy(member, values, bytes_of_row(row));
    else if (column_table[row].held_as == AS_FLAG)
        *(bool *)member = *values != 0;
    else
        *(uint32_t *)member = (uint32_t)*values;
}

void model_set(model *world, table_row row, size_t place, const double *values) {
    if (row < FIRST_OPTIONAL_ROW)
        sphere_set(&world->spheres.items[place], row, values);
    else
        memcpy(optional_values(world, row, place), values, bytes_of_row(row));
}

static int compare_places(const void *a, const void *b) {
    return compare_words(*(const uint32_t *)a, *(const uint32_t *)b);
}

void sort_places(place_array *places) {
    qsort(places->items, places->count, sizeof *places->items, compare_places);
    size_t kept = 0;
    for (size_t k = 0; k < places->count; k++)
        if (!kept || places->items[k] != places->items[kept - 1])
            places->items[kept++] = places->items[k];
    places->count = kept;
}

static int compare_ids(const void *a, const void *b) {
    return compare_words(((const prill_sphere *)a)->id, ((const prill_sphere *)b)->id);
}

void sort_spheres_by_id(prill_sphere *spheres, size_t count) {
    for (size_t i = 1; i < count; i++) {
        if (spheres[i].id < spheres[i - 1].id) {
            qsort(spheres, count, sizeof *spheres, compare_ids);
            return;
        }
    }
}

prill_status model_reserve_spheres(model *world, size_t count, prill_error *error) {
    FOR_OPTIONAL_ROWS_OF (world, row)
        TRY(reserve_row(world, row, count, error));
    return ARRAY_RESERVE(world->spheres, count, error);
}

static void move_spheres(model *world, size_t to, size_t from, size_t count) {
    memmove(world->spheres.items + to, world->spheres.items + from, count * sizeof(prill_sphere));
    FOR_OPTIONAL_ROWS_OF (world, row)
        memmove(optional_values(world, row, to), optional_values(world, row, from), count * bytes_of_row(row));
}

// A merge from the back, which moves nothing if the new ids are the greatest.
void model_insert_spheres(model *world, const prill_sphere *added, size_t count) {
    size_t old = world->spheres.count;
    world->spheres.count += count;
    for (; count; count--) {
        const size_t end = old;
        while (old && world->spheres.items[old - 1].id > added[count - 1].id)
            old--;
        move_spheres(world, old + count, old, end - old);
        world->spheres.items[old + count - 1] = added[count - 1];
        FOR_OPTIONAL_ROWS_OF (world, row)
            memset(optional_values(world, row, old + count - 1), 0, bytes_of_row(row));
    }
}

void model_remove_spheres(model *world, selection gone) {
    for (size_t k = 0; k < gone.count; k++) {
        const size_t from = selected(gone, k) + 1;
        const size_t until = k + 1 < gone.count ? selected(gone, k + 1) : world->spheres.count;
        move_spheres(world, from - k - 1, from, until - from);
    }
    world->spheres.count -= gone.count;
    if (gone.count)
        model_drop_absent_clumps(world);
}

static prill_status copy_items(void *items_address, size_t *capacity, const void *from, size_t count, size_t item_bytes,
                               prill_error *error) {
    TRY(memory_reserve(items_address, capacity, count, item_bytes, error));
    void *items;
    memcpy(&items, items_address, sizeof items);
    if (count)
        memcpy(items, from, count * item_bytes);
    return PRILL_OK;
}

prill_status model_copy_changing(model *to, const model *from, prill_error *error) {
#define COPY_ARRAY(name)                                                                                               \
    TRY(copy_items(&to->name.items, &to->name.capacity, from->name.items, from->name.count, sizeof *to->name.items,    \
                   error));                                                                                            \
    to->name.count = from->name.count;
#define COPY_VALUE(name) to->name = from->name;
    CHANGING_ARRAYS(COPY_ARRAY)
    CHANGING_VALUES(COPY_VALUE)
    for (table_row row = FIRST_OPTIONAL_ROW; row < TABLE_ROWS; row++) {
        optional_numbers *numbers = &to->optional[row - FIRST_OPTIONAL_ROW];
        numbers->is_there = model_has_row(from, row);
        if (numbers->is_there)
            TRY(copy_items(&numbers->items, &numbers->capacity, optional_values(from, row, 0), from->spheres.count,
                           bytes_of_row(row), error));
    }
    return PRILL_OK;
}

void model_advance_columns(model *world, size_t place, double dt) {
    const prill_sphere *sphere = &world->spheres.items[place];
    const sphere_step step = {sphere->velocity, sphere->radius, 1 / sphere->mass, dt};
    (void)step; // no column need advance
#define ADVANCE(name, shape, mass_power, length_power, time_power, changes)                                            \
    IF_##changes(if (model_has_row(world, ROW_##name)) advance_##name(optional_values(world, ROW_##name, place), step);)
    OPTIONAL_COLUMNS(ADVANCE)
}

// Adding zero turns -0 into 0, so that equal values have equal bytes.
static uint64_t hash_vector(real3 vector, uint64_t hash) {
    vector = add3(vector, zero3());
    return hash_bytes(&vector, sizeof vector, hash);
}

static uint64_t hash_sphere(const model *world, size_t place) {
    prill_sphere sphere = world->spheres.items[place];
    uint64_t hash = hash_vector(make3(sphere.id, sphere.material, sphere.fixed), 0);
    hash = hash_vector(make3(sphere.radius, sphere.mass, 0), hash);
    for (table_row row = 0; row < VECTOR_ROWS; row++)
        hash = hash_vector(*vector_of(&sphere, row), hash);
    FOR_OPTIONAL_ROWS_OF (world, row) {
        double values[WIDEST_COLUMN] = {0};
        model_get(world, row, place, values);
        hash = hash_vector(make3(values[0], values[1], values[2]), hash);
    }
    return hash;
}

static uint64_t hash_contact(const model *world, const contact_history *carried, uint32_t own_width) {
    uint64_t hash = hash_vector(make3(carried->id, carried->partner, 0), 1);
    hash = hash_vector(carried->rolling_torque, hash_vector(carried->force, hash));
    for (uint32_t k = 0; k < own_width; k++)
        hash = hash_vector(make3(model_own_number(world, carried, k), 0, 0), hash);
    return hash;
}

// Each sphere, contact and bond has a hash of its own. These are added, so that each rank can do its part.
uint64_t model_hash(const model *world) {
    const uint32_t own_width = model_own_history_width(world);
    uint64_t sum = hash_bonds(world);
    for (size_t i = 0; i < world->spheres.count; i++)
        sum += hash_sphere(world, i);
    for (size_t i = 0; i < world->history.count; i++)
        sum += hash_contact(world, &world->history.items[i], own_width);
    uint64_t hash = hash_bytes(&world->steps, sizeof world->steps, ranks_total(world->ranks, sum));
    for (const clump *grain = world->clumps.items; grain < world->clumps.items + world->clumps.count; grain++)
        hash = hash_vector(grain->angular_momentum, hash_vector(grain->turn.axial, hash));
    return hash;
}
