#include "io/number.h"
#include "io/vtp.h"
#include "io/xml.h"

#include <stdlib.h>
#include <string.h>

#define AS_PRILL_WRITES "only raw, appended data without compression can be read, as prill writes it"

// The fields follow the columns in one table of arrays.
enum { TIME = ALL_COLUMNS, STEP, DIMENSIONS, BOX, BOUNDARY, NAMES, ARRAYS };

static const struct field {
    const char *name;
    size_t values;
} fields[] = {{"TimeValue", 1}, {"step", 1}, {"dimensions", 1}, {"box", 6}, {"boundary", 6}, {"material_names", 0}};

typedef struct stored_array {
    size_t size; // of a value; zero if the file has no such array
    bool is_real;
    size_t components, first; // a column is one component of an array
    double offset;
    const char *values;
    size_t bytes;
} stored_array;

typedef struct vtp_reader {
    size_t header_size; // of the count of bytes before each array
    bool has_piece;
    double points;
    enum { ELSEWHERE, IN_FIELDS, IN_POINT_DATA, IN_POINTS } section;
    stored_array arrays[ARRAYS];
    name_list unknown_names;
    ARRAY(char) data;
    ARRAY(const char *) names; // in `data`
} vtp_reader;

bool vtp_recognise(const char *head) {
    return head[strspn(head, " \t\r\n")] == '<' && strstr(head, "<VTKFile type=\"PolyData\"");
}

static bool has_value(const xml_tag *tag, const char *name, const char *value) {
    return strcmp(xml_attribute(tag, name), value) == 0;
}

// NaN if it is neither missing nor a count.
static double count_in(const xml_tag *tag, const char *name, double fallback) {
    double count = fallback;
    const char *text = xml_attribute(tag, name);
    return (!*text || number_parse(text, &count)) && is_whole_between(count, 0, GREATEST_WHOLE) ? count : NAN;
}

static prill_status describe_array(const xml_tag *tag, bool is_text, stored_array *array, prill_error *error) {
    const bool is_wide = has_value(tag, "type", "Float64") || has_value(tag, "type", "Int64");
    const bool is_narrow = has_value(tag, "type", "Float32") || has_value(tag, "type", "Int32");
    *array = (stored_array){.size = is_wide ? 8 : 4,
                            .is_real = *xml_attribute(tag, "type") == 'F',
                            .components = 1,
                            .offset = count_in(tag, "offset", NAN)};
    if (!has_value(tag, "format", "appended") || isnan(array->offset))
        return FAIL(error, PRILL_BAD_INPUT, AS_PRILL_WRITES);
    if (is_text ? !has_value(tag, "type", "String") : !is_wide && !is_narrow)
        return FAIL(error, PRILL_BAD_INPUT, "the array \"%.60s\" cannot be of the type %.60s",
                    xml_attribute(tag, "Name"), xml_attribute(tag, "type"));
    return PRILL_OK;
}

static prill_status take_array(vtp_reader *self, const xml_tag *tag, prill_error *error) {
    const char *name = self->section == IN_POINTS ? "position" : xml_attribute(tag, "Name");
    for (size_t i = 0; self->section == IN_FIELDS && i < COUNT_OF(fields); i++)
        if (strcmp(name, fields[i].name) == 0)
            return describe_array(tag, TIME + i == NAMES, &self->arrays[TIME + i], error);
    if (self->section < IN_POINT_DATA)
        return PRILL_OK;
    const quantity known = quantity_called(name);
    if (!known.width || known.width != count_in(tag, "NumberOfComponents", 1)) {
        name_list_add(&self->unknown_names, name);
        return PRILL_OK;
    }
    for (unsigned i = 0; i < known.width; i++) {
        stored_array *array = &self->arrays[known.first + i];
        TRY(describe_array(tag, false, array, error));
        array->components = known.width;
        array->first = i;
    }
    return PRILL_OK;
}

static prill_status take_piece(vtp_reader *self, const xml_tag *tag, prill_error *error) {
    if (count_in(tag, "NumberOfPolys", 0) != 0 || count_in(tag, "NumberOfLines", 0) != 0)
        return FAIL(error, PRILL_BAD_INPUT, "the file holds triangles or lines, not spheres");
    self->points = count_in(tag, "NumberOfPoints", NAN);
    if (self->has_piece || isnan(self->points))
        return FAIL(error, PRILL_BAD_INPUT, "there must be one Piece, with its NumberOfPoints");
    self->has_piece = true;
    return PRILL_OK;
}

static prill_status take_tag(void *context, const xml_tag *tag, prill_error *error) {
    static const char *const sections[] = {
        [IN_FIELDS] = "FieldData", [IN_POINT_DATA] = "PointData", [IN_POINTS] = "Points"};
    vtp_reader *self = context;
    if (strcmp(tag->name, "DataArray") == 0 || strcmp(tag->name, "Array") == 0)
        return take_array(self, tag, error);
    if (strcmp(tag->name, "InformationKey") == 0 || strcmp(tag->name, "Value") == 0) // parts of an array
        return PRILL_OK;
    self->section = IN_POINTS;
    while (self->section != ELSEWHERE && strcmp(tag->name, sections[self->section]) != 0)
        self->section--;
    if (strcmp(tag->name, "Piece") == 0)
        return take_piece(self, tag, error);
    bool is_readable = strcmp(tag->name, "AppendedData") != 0 || has_value(tag, "encoding", "raw");
    if (strcmp(tag->name, "VTKFile") == 0) {
        is_readable = has_value(tag, "compressor", "") && has_value(tag, "byte_order", VTK_BYTE_ORDER);
        self->header_size = has_value(tag, "header_type", "UInt64") ? 8 : 4;
    }
    return is_readable ? PRILL_OK : FAIL(error, PRILL_BAD_INPUT, AS_PRILL_WRITES);
}

static double value_at(const stored_array *array, size_t index) {
    union {
        double wide_real;
        float real;
        int64_t wide;
        int32_t whole;
    } value;
    memcpy(&value, array->values + (index * array->components + array->first) * array->size, array->size == 8 ? 8 : 4);
    if (array->is_real)
        return array->size == 8 ? value.wide_real : value.real;
    return array->size == 8 ? (double)value.wide : value.whole;
}

// Ends the data with a zero that is no part of it.
static prill_status read_data(vtp_reader *self, input *file, prill_error *error) {
    for (size_t count = 1; count; self->data.count += count) {
        const char *bytes;
        TRY(input_bytes(file, MAX_LINE_BYTES, &bytes, &count, error));
        TRY(ARRAY_RESERVE(self->data, self->data.count + count + 1, error));
        memcpy(self->data.items + self->data.count, bytes, count);
    }
    self->data.items[self->data.count] = '\0';
    return PRILL_OK;
}

static bool locate(const vtp_reader *self, stored_array *array, double values) {
    const size_t mark = strspn(self->data.items, " \t");
    const double start = (double)(mark + 1 + self->header_size) + array->offset;
    if (self->data.items[mark] != '_' || start > (double)self->data.count)
        return false;
    array->values = self->data.items + (size_t)start;
    const double bytes = value_at(&(stored_array){self->header_size, .values = array->values - self->header_size}, 0);
    if (bytes < values * (double)array->size || start + bytes > (double)self->data.count)
        return false;
    array->bytes = (size_t)bytes;
    return true;
}

static prill_status take_fields(vtp_reader *self, particle_set *set, prill_error *error) {
    const stored_array *all = self->arrays;
    set->time = all[TIME].size ? value_at(&all[TIME], 0) : NAN;
    set->step = all[STEP].size ? value_at(&all[STEP], 0) : NAN;
    set->has_time = isfinite(set->time);
    set->has_step = is_whole_between(set->step, 0, GREATEST_WHOLE);
    set->is_flat = all[DIMENSIONS].size && value_at(&all[DIMENSIONS], 0) == 2;
    set->has_box = all[BOX].size && all[BOUNDARY].size;
    for (size_t face = 0; face < 6 && set->has_box; face++) {
        const double place = value_at(&all[BOX], face), kind = value_at(&all[BOUNDARY], face);
        if (!isfinite(place) || !is_whole_between(kind, 0, PRILL_BOUNDARY_OPEN))
            return FAIL(error, PRILL_BAD_INPUT, "%s: the box or its boundary is damaged", set->name);
        *component(face % 2 ? &set->box_max : &set->box_min, (int)face / 2) = place;
        set->boundary[face / 2][face % 2] = (prill_boundary)kind;
    }
    for (size_t at = 0; at < all[NAMES].bytes && self->names.count < MAX_TYPES;
         at += strlen(all[NAMES].values + at) + 1)
        TRY(ARRAY_PUSH(self->names, all[NAMES].values + at, error));
    set->needs_materials = true;
    return PRILL_OK;
}

static prill_status read_point(const vtp_reader *self, const input *file, size_t index, particle_set *set,
                               prill_error *error) {
    particle_row row = {0};
    for (sphere_column each = 0; each < NUMBER_COLUMNS; each++)
        row.values[each] = self->arrays[each].size ? value_at(&self->arrays[each], index) : 0;
    const stored_array *kinds = &self->arrays[self->arrays[COLUMN_MATERIAL].size ? COLUMN_MATERIAL : COLUMN_TYPE];
    number_text label;
    if (kinds->size) {
        const double kind = value_at(kinds, index);
        if (is_whole_between(kind, 0, (double)self->names.count - 1)) {
            row.material = self->names.items[(size_t)kind];
        } else {
            label = number_format(kind);
            row.type = label.text;
        }
    }
    return particles_add_row(set, file, &row, error);
}

static prill_status read_piece(vtp_reader *self, input *file, particle_set *set, note_list *notes, prill_error *error) {
    TRY(xml_read(file, "AppendedData", take_tag, self, error));
    if (!self->has_piece || !self->header_size || !self->arrays[COLUMN_X].size)
        return INPUT_FAIL(file, error, "the file is not VTK poly data with points");
    TRY(read_data(self, file, error));
    column_set columns = 0;
    for (size_t i = 0; i < ARRAYS; i++) {
        stored_array *array = &self->arrays[i];
        const double values =
            i < ALL_COLUMNS ? self->points * (double)array->components : (double)fields[i - TIME].values;
        if (array->size && !locate(self, array, values))
            return INPUT_FAIL(file, error, "the data for \"%s\" is cut short or damaged",
                              i < ALL_COLUMNS ? sphere_columns[i].name : fields[i - TIME].name);
        columns |= i < ALL_COLUMNS && array->size ? COLUMN_BIT(i) : 0;
    }
    TRY(take_fields(self, set, error));
    particles_expect(set, columns);
    if (*self->unknown_names.text)
        TRY(notes_add(notes, error, "%s: these arrays are not used: %s", file->name, self->unknown_names.text));
    TRY(ARRAY_RESERVE(set->particles, (size_t)self->points, error)); // the data has been seen to hold so many
    for (file->line = 1; (double)file->line <= self->points; file->line++)
        TRY(read_point(self, file, file->line - 1, set, error));
    return particles_sort(set, error);
}

prill_status vtp_read(input *file, particle_set *set, note_list *notes, prill_error *error) {
    vtp_reader self = {0};
    const prill_status status = read_piece(&self, file, set, notes, error);
    free(self.data.items);
    free(self.names.items);
    return status;
}
