// The table of a sphere's columns, as the host sees it, and the model's spheres column by column. The table drives
// transfer to a device, the state's hash, checkpoints, particle files and the public interface.
#ifndef PRILL_MODEL_COLUMNS_H
#define PRILL_MODEL_COLUMNS_H

#include "model/model.h"

#define VECTOR_ROW(name, NAME, shape, floats, length_power, time_power) ROW_##name,
#define PROPERTY_ROW(name, held_as) ROW_##name,
#define OPTIONAL_ROW(name, shape, mass_power, length_power, time_power, changes) ROW_##name,
typedef enum table_row {
    VECTOR_COLUMNS(VECTOR_ROW) PROPERTY_COLUMNS(PROPERTY_ROW) OPTIONAL_COLUMNS(OPTIONAL_ROW) TABLE_ROWS,
    VECTOR_ROWS = ROW_id, // they come first
    FIRST_OPTIONAL_ROW = TABLE_ROWS - OPTIONAL_COUNT,
} table_row;

typedef uint64_t row_set; // a bit for each row
#define ROW_BIT(row) ((row_set)1 << (row))

typedef struct column_spec {
    const char *name;
    enum column_shape shape;
    enum { AS_DOUBLES, AS_WHOLE, AS_FLAG } held_as;
    size_t offset;          // in a prill_sphere, unless it is optional
    uint32_t device_column; // a vector's first
    bool compensated;       // a device holds each component as two floats
    int mass_power, length_power, time_power;
} column_spec;

extern const column_spec column_table[TABLE_ROWS];

enum { WIDEST_COLUMN = 3 };

static inline uint32_t width_of_row(table_row row) {
    return WIDTH_OF(column_table[row].shape);
}

// How many floats a device holds it in.
static inline uint32_t floats_of_row(table_row row) {
    return row == ROW_clump ? FLOATS_IF_GROUPS : width_of_row(row) * (column_table[row].compensated ? 2 : 1);
}

// TABLE_ROWS if there is no column of this name.
table_row row_called(const char *name);

static inline real3 *vector_of(prill_sphere *sphere, table_row row) {
    return (real3 *)((char *)sphere + column_table[row].offset);
}

// Whether the model has the column, as it has all but the optional ones.
static inline bool model_has_row(const model *world, table_row row) {
    return row < FIRST_OPTIONAL_ROW || world->optional[row - FIRST_OPTIONAL_ROW].is_there;
}

// NOLINTBEGIN(bugprone-macro-parentheses): a name
#define FOR_OPTIONAL_ROWS_OF(world, row)                                                                               \
    for (table_row row = FIRST_OPTIONAL_ROW; row < TABLE_ROWS; row++)                                                  \
        if (model_has_row(world, row))
// NOLINTEND(bugprone-macro-parentheses)

// A sphere's numbers in an optional column that the model has.
static inline double *optional_values(const model *world, table_row row, size_t place) {
    return world->optional[row - FIRST_OPTIONAL_ROW].items + place * width_of_row(row);
}

// Gives the model an optional column of zeros, unless it has it.
prill_status model_add_row(model *world, table_row row, prill_error *error);

// For any column. One that the model lacks reads as zeros. Positions are the model's own.
void model_get(const model *world, table_row row, size_t place, double *values);
void model_set(model *world, table_row row, size_t place, const double *values);

// The same for a sphere that is in no model, and a column that is not optional.
void sphere_set(prill_sphere *sphere, table_row row, const double *values);

// Some of the model's spheres, by their places in rising order; or with no list, `count` of them from `first` on.
typedef struct selection {
    const uint32_t *places;
    size_t count, first;
} selection;

static inline size_t selected(selection chosen, size_t index) {
    return chosen.places ? chosen.places[index] : chosen.first + index;
}

void sort_places(place_array *places); // and drops those that repeat
void sort_spheres_by_id(prill_sphere *spheres, size_t count);

static inline selection all_spheres(const model *world) {
    return (selection){.count = world->spheres.count};
}

// These two keep the optional columns beside their spheres. A clump's members go all together. The new spheres are in
// id order, their ids are not in use, and they start with zeros; the model must have room for them.
prill_status model_reserve_spheres(model *world, size_t count, prill_error *error);
void model_insert_spheres(model *world, const prill_sphere *added, size_t count);
void model_remove_spheres(model *world, selection gone);

// Copies all that stepping changes, into arrays of `to`'s own. Walls keep the names and meshes of those in `from`.
prill_status model_copy_changing(model *to, const model *from, prill_error *error);

// On the reference, after a sphere's step of length dt.
void model_advance_columns(model *world, size_t place, double dt);

// Covers the step count, the spheres and their history.
uint64_t model_hash(const model *world);

#endif
