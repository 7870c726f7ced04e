#include "io/run/companions.h"

#include "io/formats/formats.h"
#include "io/formats/vtk/vtp.h"
#include "io/text/number.h"
#include "io/text/spelling.h"
#include "model/bonds.h"

#include <stdlib.h>
#include <string.h>

prill_status companions_open(companions *self, const char *checkpoint, prill_error *error) {
    snprintf(self->folder.text, sizeof self->folder.text, "%.*s", (int)(strlen(checkpoint) - strlen(CHECKPOINT_FILE)),
             checkpoint);
    return run_folder_frames(self->folder.text, &self->files, error);
}

void companions_close(companions *self) {
    free(self->files.items);
    free(self->pairs.items);
    free(self->bonds.items);
    recorded_walls_release(&self->walls);
}

static const frame_file *last_until(const companions *self, series_part part, uint64_t step) {
    const frame_file *found = NULL;
    for (size_t i = 0; i < self->files.count && self->files.items[i].step <= step; i++)
        found = self->files.items[i].part == part ? &self->files.items[i] : found;
    return found;
}

// A null array will do only where there are no values.
static prill_status find_values(const input *file, const vtk_data *data, vtk_section section, const char *name,
                                size_t count, const vtk_array **array, prill_error *error) {
    *array = vtk_find(data, section, section == VTK_POINTS ? NULL : name);
    if (*array)
        return vtk_check_count(file, *array, (double)count, error);
    return count ? FAIL(error, PRILL_BAD_INPUT, "%s lacks the array \"%s\"", file->name, name) : PRILL_OK;
}

static real3 vector_in(const vtk_array *array, size_t index) {
    return make3(vtk_value(array, 3 * index), vtk_value(array, 3 * index + 1), vtk_value(array, 3 * index + 2));
}

static prill_status take_optional(const input *file, const vtk_data *data, const char *name, triangle_values *values,
                                  prill_error *error) {
    const vtk_array *array = vtk_find(data, VTK_CELL_DATA, name);
    const size_t triangles = data->points / 3;
    if (array)
        TRY(vtk_check_count(file, array, (double)triangles, error));
    for (size_t i = 0; i < vtk_count(array); i++)
        TRY(ARRAY_PUSH(*values, vtk_value(array, i), error));
    return PRILL_OK;
}

static prill_status take_loads(recorded_walls *walls, const input *file, const vtk_data *data, prill_error *error) {
    static const char *const names[] = {[BY_PRESSURE] = "pressure", [BY_SHEAR] = "shear", [BY_WEAR] = "wear_depth"};
    for (size_t kind = BY_PRESSURE; kind < COUNT_OF(names); kind++)
        TRY(take_optional(file, data, names[kind], &walls->loads[kind], error));
    return take_optional(file, data, "triangle", &walls->numbers, error);
}

// A run gives each triangle three points of its own.
static prill_status take_walls(companions *self, const input *file, const vtk_data *data, prill_error *error) {
    recorded_walls *walls = &self->walls;
    const size_t count = data->points / 3;
    const vtk_array *owners, *points;
    TRY(find_values(file, data, VTK_CELL_DATA, "wall", count, &owners, error));
    TRY(find_values(file, data, VTK_POINTS, "position", 9 * count, &points, error));
    for (size_t i = 0; i < count; i++) {
        const double owner = vtk_value(owners, i);
        const prill_triangle own = {
            {vector_in(points, 3 * i), vector_in(points, 3 * i + 1), vector_in(points, 3 * i + 2)}};
        if (!is_whole_between(owner, greatest((double)walls->starts.count - 1, 0), PRILL_MAX_WALLS) ||
            !is_finite3(doubled_area(&own)))
            return FAIL(error, PRILL_BAD_INPUT, "%s: triangle %zu is damaged, or out of its wall's order", file->name,
                        i);
        while ((double)walls->starts.count <= owner)
            TRY(ARRAY_PUSH(walls->starts, i, error));
        TRY(ARRAY_PUSH(walls->triangles, own, error));
    }
    TRY(ARRAY_PUSH(walls->starts, count, error));
    return take_loads(walls, file, data, error);
}

// A contact with a wall has zero as its second id.
static prill_status add_pair(recorded_pair_array *pairs, double first, double second, real3 force, prill_error *error) {
    if (!is_whole_between(first, 1, PRILL_MAX_ID) || !is_whole_between(second, 1, PRILL_MAX_ID))
        return PRILL_OK;
    return ARRAY_PUSH(*pairs, ((recorded_pair){(uint32_t)first, (uint32_t)second, force}), error);
}

static prill_status take_pairs(companions *self, const input *file, const vtk_data *data, prill_error *error) {
    const size_t count = data->points / 2;
    const vtk_array *firsts, *seconds, *forces;
    TRY(find_values(file, data, VTK_CELL_DATA, "id1", count, &firsts, error));
    TRY(find_values(file, data, VTK_CELL_DATA, "id2", count, &seconds, error));
    TRY(find_values(file, data, VTK_CELL_DATA, "force", 3 * count, &forces, error));
    for (size_t i = 0; i < count; i++)
        TRY(add_pair(&self->pairs, vtk_value(firsts, i), vtk_value(seconds, i), vector_in(forces, i), error));
    return PRILL_OK;
}

static prill_status take_bonds(companions *self, const input *file, const vtk_data *data, prill_error *error) {
    const size_t count = data->points / 2;
    const vtk_array *firsts, *seconds, *states;
    TRY(find_values(file, data, VTK_CELL_DATA, "id1", count, &firsts, error));
    TRY(find_values(file, data, VTK_CELL_DATA, "id2", count, &seconds, error));
    TRY(find_values(file, data, VTK_CELL_DATA, "state", count, &states, error));
    for (size_t i = 0; i < count; i++)
        if (vtk_value(states, i) == PRILL_BOND_INTACT)
            TRY(add_pair(&self->bonds, vtk_value(firsts, i), vtk_value(seconds, i), zero3(), error));
    return PRILL_OK;
}

enum { FIRST_ID, SECOND_ID, FIRST_FORCE, PAIR_COLUMNS = FIRST_FORCE + 3, WALL_NAME = PAIR_COLUMNS };

static prill_status take_rows(companions *self, table *rows, prill_error *error) {
    for (bool found;;) {
        TRY(table_next(rows, &found, error));
        if (!found)
            return PRILL_OK;
        double values[PAIR_COLUMNS] = {0};
        for (size_t column = 0; column < PAIR_COLUMNS; column++)
            TRY(table_number(rows, column, &values[column], error));
        TRY(add_pair(&self->pairs, values[FIRST_ID], values[SECOND_ID],
                     make3(values[FIRST_FORCE], values[FIRST_FORCE + 1], values[FIRST_FORCE + 2]), error));
    }
}

enum { STATE_WORD = SECOND_ID + 1 };

static prill_status take_bond_rows(companions *self, const input *file, table *rows, prill_error *error) {
    for (bool found;;) {
        TRY(table_next(rows, &found, error));
        if (!found)
            return PRILL_OK;
        double first = 0, second = 0;
        TRY(table_number(rows, FIRST_ID, &first, error));
        TRY(table_number(rows, SECOND_ID, &second, error));
        const char *said = table_text(rows, STATE_WORD);
        size_t state = 0;
        while (bond_state_words[state] && !same_letters(said, bond_state_words[state]))
            state++;
        if (!bond_state_words[state])
            return INPUT_FAIL(file, error, "the state is \"%.60s\", and must be intact, tension or shear", said);
        if (state == PRILL_BOND_INTACT)
            TRY(add_pair(&self->bonds, first, second, zero3(), error));
    }
}

static prill_status read_table(companions *self, bool has_bonds, input *file, prill_error *error) {
    static const table_column columns[] = {
        {"id1", .required = true}, {"id2", .required = true},     {"fx", .required = true}, {"fy", .required = true},
        {"fz", .required = true},  [WALL_NAME] = {.name = "wall"}}; // so that a wall may be called "total"
    static const table_layout layout = {columns, .count = COUNT_OF(columns)};
    static const table_column bond_columns[] = {
        {"id1", .required = true}, {"id2", .required = true}, {"state", .required = true}};
    static const table_layout bond_layout = {bond_columns, .count = COUNT_OF(bond_columns)};
    note_list notes = {0};
    table *rows;
    prill_status status = table_open(file, has_bonds ? &bond_layout : &layout, NULL, &notes, &rows, error);
    if (status == PRILL_OK)
        status = has_bonds ? take_bond_rows(self, file, rows, error) : take_rows(self, rows, error);
    table_close(rows);
    notes_release(&notes);
    return status;
}

static prill_status read_file(companions *self, const frame_file *which, input *file, vtk_data *data,
                              prill_error *error) {
    if (strcmp(path_extension(which->name), "vtp") != 0)
        return read_table(self, which->part == PART_BONDS, file, error);
    TRY(vtp_parse(file, data, error));
    return (which->part == PART_WALLS   ? take_walls
            : which->part == PART_BONDS ? take_bonds
                                        : take_pairs)(self, file, data, error);
}

static prill_status read_companion(companions *self, const frame_file *which, prill_error *error) {
    const path_text path = path_in(self->folder.text, which->name);
    input file;
    vtk_data data = {0};
    prill_status status = input_open(&file, path.text, error);
    if (status == PRILL_OK)
        status = read_file(self, which, &file, &data, error);
    vtk_release(&data);
    input_close(&file);
    return status;
}

prill_status companions_read_walls(companions *self, uint64_t step, prill_error *error) {
    const frame_file *wanted = last_until(self, PART_WALLS, step);
    if (wanted == self->walls_file)
        return PRILL_OK;
    recorded_walls_release(&self->walls);
    self->walls_file = wanted;
    return wanted ? read_companion(self, wanted, error) : PRILL_OK;
}

static prill_status read_at(companions *self, series_part part, uint64_t step, bool *is_found, prill_error *error) {
    const frame_file *wanted = last_until(self, part, step);
    *is_found = wanted && wanted->step == step;
    return *is_found ? read_companion(self, wanted, error) : PRILL_OK;
}

prill_status companions_read_pairs(companions *self, uint64_t step, bool *is_found, prill_error *error) {
    self->pairs.count = 0;
    return read_at(self, PART_CONTACTS, step, is_found, error);
}

prill_status companions_read_bonds(companions *self, uint64_t step, bool *is_found, prill_error *error) {
    self->bonds.count = 0;
    return read_at(self, PART_BONDS, step, is_found, error);
}
