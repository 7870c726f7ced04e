// Each point of a VTK file is a sphere, and the arrays on the points are its columns.
#include "io/formats/vtk/data.h"
#include "io/text/number.h"

#include <stdlib.h>
#include <string.h>

enum { TIME, STEP, DIMENSIONS, BOX, BOUNDARY, TILT, NAMES, FIELDS };

static const struct {
    const char *name;
    double numbers;
} known_fields[FIELDS] = {{"TimeValue", 1}, {"step", 1}, {"dimensions", 1},    {"box", 6},
                          {"boundary", 6},  {"tilt", 3}, {"material_names", 0}};

typedef ARRAY(const char *) text_list;

typedef struct sphere_arrays {
    const vtk_array *fields[FIELDS];
    const vtk_array *columns[ALL_COLUMNS];
    size_t component[ALL_COLUMNS]; // of its array, that a column is
    column_set found;
    name_list unused;
    extra_column *extra; // the set's
    const vtk_array *extra_array;
    text_list names;              // of the materials, which an array of numbers counts from 0
    text_list texts[ALL_COLUMNS]; // by sphere, where a type or a material is given as text
} sphere_arrays;

static prill_status split_texts(const input *file, const vtk_array *array, text_list *texts, prill_error *error) {
    if (array->type.kind != VTK_TEXT || (array->bytes && array->values[array->bytes - 1]))
        return FAIL_AT(file->name, array->line, error, "the array \"%s\" must be of whole strings", array->name);
    for (size_t at = 0; at < array->bytes; at += strlen(array->values + at) + 1)
        TRY(ARRAY_PUSH(*texts, array->values + at, error));
    return PRILL_OK;
}

static prill_status take_field(sphere_arrays *self, const input *file, const vtk_array *array, prill_error *error) {
    for (size_t i = 0; i < FIELDS; i++) {
        if (self->fields[i] || strcmp(array->name, known_fields[i].name) != 0)
            continue;
        self->fields[i] = array;
        return i == NAMES ? split_texts(file, array, &self->names, error)
                          : vtk_check_count(file, array, known_fields[i].numbers, error);
    }
    name_list_add(&self->unused, array->name);
    return PRILL_OK;
}

static prill_status take_column(sphere_arrays *self, const input *file, const vtk_array *array, size_t points,
                                prill_error *error) {
    const quantity known = quantity_called(array->section == VTK_POINTS ? "position" : array->name);
    const column_set bits = bits_of_quantity(&known);
    if (array->section == VTK_CELL_DATA || !bits || (self->found & bits) ||
        (array->section != VTK_POINTS && known.width != array->components)) {
        if (array->section == VTK_POINT_DATA && array->type.kind != VTK_TEXT &&
            extra_offer(self->extra, array->name, 0, array->components)) {
            self->extra_array = array;
            return vtk_check_count(file, array, (double)points * (double)array->components, error);
        }
        name_list_add(&self->unused, array->name);
        return PRILL_OK;
    }
    self->found |= bits;
    for (unsigned i = 0; i < known.width; i++) {
        self->columns[known.first + i] = array;
        self->component[known.first + i] = i;
    }
    if (known.first < NUMBER_COLUMNS || array->type.kind != VTK_TEXT)
        return vtk_check_count(file, array, (double)points * known.width, error);
    TRY(split_texts(file, array, &self->texts[known.first], error));
    if (self->texts[known.first].count != points)
        return FAIL_AT(file->name, array->line, error, "the array \"%s\" needs a string for each point", array->name);
    return PRILL_OK;
}

// The points come first, so that an array which repeats them is the one that is not used.
static prill_status take_arrays(sphere_arrays *self, const input *file, const vtk_data *data, prill_error *error) {
    const vtk_array *points = vtk_find(data, VTK_POINTS, NULL);
    if (points)
        TRY(take_column(self, file, points, data->points, error));
    for (size_t i = 0; i < data->arrays.count; i++) {
        const vtk_array *array = &data->arrays.items[i];
        if (array->section == VTK_FIELDS)
            TRY(take_field(self, file, array, error));
        if (array->section == VTK_POINT_DATA || array->section == VTK_CELL_DATA)
            TRY(take_column(self, file, array, data->points, error));
    }
    return PRILL_OK;
}

static prill_status use_fields(const vtk_array *const *fields, particle_set *set, prill_error *error) {
    set->time = fields[TIME] ? vtk_value(fields[TIME], 0) : NAN;
    set->step = fields[STEP] ? vtk_value(fields[STEP], 0) : NAN;
    set->has_time = isfinite(set->time);
    set->has_step = is_whole_between(set->step, 0, GREATEST_WHOLE);
    set->is_flat = fields[DIMENSIONS] && vtk_value(fields[DIMENSIONS], 0) == 2;
    set->has_box = fields[BOX] && fields[BOUNDARY];
    for (size_t face = 0; face < 6 && set->has_box; face++) {
        const double place = vtk_value(fields[BOX], face), kind = vtk_value(fields[BOUNDARY], face);
        if (!isfinite(place) || !is_whole_between(kind, 0, PRILL_BOUNDARY_OPEN))
            return FAIL(error, PRILL_BAD_INPUT, "%s: the box or its boundary is damaged", set->name);
        *component(face % 2 ? &set->box_max : &set->box_min, (int)face / 2) = place;
        set->boundary[face / 2][face % 2] = (prill_boundary)kind;
    }
    set->is_triclinic = set->has_box && fields[TILT];
    for (int part = 0; part < 3 && set->is_triclinic; part++)
        *component(&set->tilt, part) = vtk_value(fields[TILT], (size_t)part);
    if (!is_finite3(set->tilt))
        return FAIL(error, PRILL_BAD_INPUT, "%s: the box's tilt is damaged", set->name);
    return PRILL_OK;
}

// NaN unless the column is there, as numbers.
static double number_at(const sphere_arrays *self, sphere_column which, size_t point) {
    const vtk_array *array = self->columns[which];
    if (!array || array->type.kind == VTK_TEXT)
        return NAN;
    return vtk_value(array, point * (array->section == VTK_POINTS ? 3 : array->components) + self->component[which]);
}

static const char *text_at(const sphere_arrays *self, sphere_column which, size_t point) {
    return point < self->texts[which].count ? self->texts[which].items[point] : NULL;
}

// A material's number that names none stands for a type.
static prill_status add_point(const sphere_arrays *self, const input *file, size_t point, particle_set *set,
                              prill_error *error) {
    particle_row row = {.type = text_at(self, COLUMN_TYPE, point), .material = text_at(self, COLUMN_MATERIAL, point)};
    for (sphere_column each = 0; each < NUMBER_COLUMNS; each++)
        row.values[each] = self->columns[each] ? number_at(self, each, point) : 0;
    for (size_t part = 0, width = self->extra_array ? self->extra_array->components : 0; part < width; part++)
        row.extra = extra_with(self->extra, row.extra, part, vtk_value(self->extra_array, point * width + part));
    const double material_number = number_at(self, COLUMN_MATERIAL, point);
    if (self->names.count && is_whole_between(material_number, 0, (double)self->names.count - 1))
        row.material = self->names.items[(size_t)material_number];
    number_text label;
    if (!row.type && (self->columns[COLUMN_TYPE] || (self->columns[COLUMN_MATERIAL] && !row.material))) {
        label = number_format(self->columns[COLUMN_TYPE] ? number_at(self, COLUMN_TYPE, point) : material_number);
        row.type = label.text;
    }
    return particles_add_row(set, file, &row, error);
}

static prill_status take_spheres(sphere_arrays *self, input *file, const vtk_data *data, particle_set *set,
                                 note_list *notes, prill_error *error) {
    if (!vtk_has_only_vertices(data))
        return FAIL(error, PRILL_BAD_INPUT,
                    "%s holds triangles or lines, not spheres; a mesh belongs under walls: in a scene", file->name);
    TRY(take_arrays(self, file, data, error));
    TRY(use_fields(self->fields, set, error));
    set->needs_materials = true;
    particles_expect(set, self->found | VECTOR_BITS(COLUMN_X));
    if (*self->unused.text)
        TRY(notes_add(notes, error, "%s: these arrays are not used: %s", file->name, self->unused.text));
    TRY(ARRAY_RESERVE(set->particles, set->particles.count + data->points,
                      error)); // the data has been seen to hold so many
    for (file->line = 1; file->line <= data->points; file->line++)
        TRY(add_point(self, file, file->line - 1, set, error));
    return PRILL_OK;
}

prill_status vtk_add_spheres(vtk_parser *parse, input *file, particle_set *set, note_list *notes, prill_error *error) {
    vtk_data data = {0};
    sphere_arrays self = {.extra = &set->extra};
    prill_status status = parse(file, &data, error);
    if (status == PRILL_OK)
        status = take_spheres(&self, file, &data, set, notes, error);
    for (size_t i = 0; i < COUNT_OF(self.texts); i++)
        free(self.texts[i].items);
    free(self.names.items);
    vtk_release(&data);
    return status;
}

prill_status vtk_read_spheres(vtk_parser *parse, input *file, particle_set *set, note_list *notes, prill_error *error) {
    TRY(vtk_add_spheres(parse, file, set, notes, error));
    return particles_sort(set, error);
}
