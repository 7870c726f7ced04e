// A file is a run of headings, each followed by the values that it counts. The values may be binary, or text in a line
// of any length, so the input is taken by the byte.
#include "io/formats/vtk/legacy.h"

#include "io/particles/listing.h"
#include "io/text/number.h"
#include "io/text/spelling.h"

#include <stdlib.h>
#include <string.h>

#define FIRST_LINE "# vtk DataFile Version"

enum { MAX_WORDS = 4, MAX_HEADING = 1024 };

typedef struct legacy_reader {
    input *file;
    vtk_data *data;
    bool is_binary, has_offsets; // the second came with version 5
    bool is_in_line;             // some of the present line has been taken
    bool is_over;
    vtk_section section; // that the next attribute belongs to
    double tuples;       // of each attribute there
    char text[MAX_HEADING];
    const char *words[MAX_WORDS]; // of the last heading; empty where it has fewer
} legacy_reader;

bool vtk_legacy_recognise(const char *head) {
    return strncmp(head + strspn(head, BLANKS "\r\n"), FIRST_LINE, strlen(FIRST_LINE)) == 0;
}

// Any kind of line ending, and the end of the file, comes as a line feed.
static prill_status next_letter(legacy_reader *self, char *letter, prill_error *error) {
    const char *bytes;
    size_t count;
    TRY(input_bytes(self->file, 2, &bytes, &count, error));
    self->is_over = !count;
    *letter = (char)(!count || *bytes == '\r' ? '\n' : *bytes);
    input_unread(self->file, count == 2 && memcmp(bytes, "\r\n", 2) != 0);
    self->file->line += count && !self->is_in_line;
    self->is_in_line = *letter != '\n';
    return *letter ? PRILL_OK : INPUT_FAIL(self->file, error, "a zero byte where text belongs; is the file UTF-16?");
}

// Up to the first of the letters in `ends`, which is taken too.
static prill_status read_text(legacy_reader *self, const char *ends, prill_error *error) {
    for (size_t length = 0; length < MAX_HEADING; length++) {
        TRY(next_letter(self, &self->text[length], error));
        if (strchr(ends, self->text[length])) {
            self->text[length] = '\0';
            return PRILL_OK;
        }
    }
    return INPUT_FAIL(self->file, error, "a heading or a value is longer than %d bytes", MAX_HEADING - 1);
}

static prill_status read_words(legacy_reader *self, prill_error *error) {
    TRY(read_text(self, "\n", error));
    char *rest;
    for (size_t i = 0; i < MAX_WORDS; i++) {
        const char *token = strtok_r(i ? NULL : self->text, BLANKS, &rest);
        self->words[i] = token ? token : "";
    }
    return PRILL_OK;
}

static bool is_heading(const legacy_reader *self, const char *keyword) {
    return same_letters(self->words[0], keyword);
}

// Notes on the array before, which end at a blank line. A component that has no name also has a blank line.
static prill_status skip_metadata(legacy_reader *self, prill_error *error) {
    const size_t arrays = self->data->arrays.count;
    size_t names = 0;
    while (!self->is_over) {
        TRY(read_words(self, error));
        if (names)
            names--;
        else if (is_heading(self, "COMPONENT_NAMES") && arrays)
            names = self->data->arrays.items[arrays - 1].components;
        else if (!*self->words[0])
            break;
    }
    return PRILL_OK;
}

// Its first word is empty only at the end of the file.
static prill_status read_heading(legacy_reader *self, prill_error *error) {
    do {
        TRY(read_words(self, error));
        if (is_heading(self, "METADATA"))
            TRY(skip_metadata(self, error));
    } while (!self->is_over && (!*self->words[0] || *self->words[0] == '#'));
    return PRILL_OK;
}

static prill_status expect_heading(legacy_reader *self, const char *keyword, prill_error *error) {
    TRY(read_heading(self, error));
    if (is_heading(self, keyword))
        return PRILL_OK;
    return INPUT_FAIL(self->file, error, "expected %s, not \"%.60s\"", keyword, self->words[0]);
}

static prill_status count_in(const legacy_reader *self, size_t place, double *count, prill_error *error) {
    if (number_parse(self->words[place], count) && is_whole_between(*count, 0, UINT32_MAX))
        return PRILL_OK;
    return INPUT_FAIL(self->file, error, "after \"%.60s\" a count is expected, not \"%.60s\"", self->words[0],
                      self->words[place]);
}

static prill_status fail_short(const legacy_reader *self, const vtk_array *array, prill_error *error) {
    return FAIL_AT(self->file->name, array->line, error, "the array \"%s\" is cut short", array->name);
}

static prill_status read_bytes(legacy_reader *self, vtk_array *array, double wanted, prill_error *error) {
    for (size_t taken = 0, count; (double)taken < wanted; taken += count) {
        const char *bytes;
        TRY(input_bytes(self->file, (size_t)least(wanted - (double)taken, MAX_LINE_BYTES), &bytes, &count, error));
        TRY(count ? vtk_append(array, bytes, count, error) : fail_short(self, array, error));
    }
    return PRILL_OK;
}

// The length comes first, in 1, 2, 4 or 8 bytes as its two highest bits say.
static prill_status read_binary_string(legacy_reader *self, vtk_array *array, prill_error *error) {
    const size_t start = array->bytes;
    TRY(read_bytes(self, array, 1, error));
    char *first = array->own.items + start;
    const vtk_type type = {VTK_UNSIGNED, 8u >> ((unsigned char)*first >> 6), IS_LITTLE_ENDIAN};
    *first &= 0x3f;
    TRY(read_bytes(self, array, type.size - 1, error));
    array->bytes = start;
    TRY(read_bytes(self, array, vtk_number(type, array->values + start), error));
    return vtk_append(array, "", 1, error);
}

static prill_status read_string(legacy_reader *self, vtk_array *array, prill_error *error) {
    if (self->is_binary)
        return read_binary_string(self, array, error);
    TRY(read_text(self, "\n", error));
    if (self->is_over && !*self->text)
        return fail_short(self, array, error);
    // A string's own blanks are encoded, so any around it are an editor's.
    char *start = self->text + strspn(self->text, BLANKS), *end = start + strlen(start);
    while (end > start && strchr(BLANKS, end[-1]))
        *--end = '\0';
    word_decode(start);
    return vtk_append(array, start, strlen(start) + 1, error);
}

static prill_status read_number(legacy_reader *self, vtk_array *array, prill_error *error) {
    do {
        TRY(read_text(self, BLANKS "\n", error));
    } while (!*self->text && !self->is_over);
    double value;
    if (!*self->text)
        return fail_short(self, array, error);
    if (!number_parse(self->text, &value))
        return INPUT_FAIL(self->file, error, "expected another number of the array \"%s\", not \"%.60s\"", array->name,
                          self->text);
    return vtk_append(array, &value, sizeof value, error);
}

// Binary numbers are big-endian on every machine.
static prill_status read_array(legacy_reader *self, vtk_section section, const char *name, const char *type_name,
                               double components, double tuples, prill_error *error) {
    const vtk_type type = vtk_type_called(type_name, IS_LITTLE_ENDIAN);
    if (type.kind == VTK_UNREADABLE && (self->is_binary || !same_letters(type_name, "bit")))
        return INPUT_FAIL(self->file, error, "an array of the type \"%.60s\" cannot be read", type_name);
    vtk_array *array;
    TRY(vtk_add_array(self->data, section, name, self->file->line, &array, error));
    word_decode(array->name);
    array->components = (size_t)components;
    array->type = self->is_binary || type.kind == VTK_TEXT ? type : VTK_DOUBLE;
    if (self->is_binary && type.kind != VTK_TEXT)
        return read_bytes(self, array, components * tuples * type.size, error);
    for (size_t i = 0; (double)i < components * tuples; i++)
        TRY((type.kind == VTK_TEXT ? read_string : read_number)(self, array, error));
    return PRILL_OK;
}

static prill_status read_field(legacy_reader *self, prill_error *error) {
    double arrays, components, tuples;
    TRY(count_in(self, 2, &arrays, error));
    for (size_t i = 0; (double)i < arrays; i++) {
        TRY(read_heading(self, error));
        if (is_heading(self, ""))
            return INPUT_FAIL(self->file, error, "the file is cut short after %zu of its %.0f arrays", i, arrays);
        if (is_heading(self, "NULL_ARRAY"))
            continue;
        TRY(count_in(self, 1, &components, error));
        TRY(count_in(self, 2, &tuples, error));
        TRY(read_array(self, self->section, self->words[0], self->words[3], components, tuples, error));
    }
    return PRILL_OK;
}

// Before version 5, each cell is the number of its corners and then those. This parts the two.
static prill_status part_cells(legacy_reader *self, vtk_section section, double cells, prill_error *error) {
    vtk_array *ends;
    TRY(vtk_add_array(self->data, section, "offsets", 0, &ends, error));
    vtk_array *corners = ends - 1;
    ends->line = corners->line;
    const size_t size = corners->type.size, total = vtk_count(corners);
    size_t kept = 0, at = 0;
    while (at < total && is_whole_between(vtk_value(corners, at), 0, (double)(total - at - 1))) {
        const size_t count = (size_t)vtk_value(corners, at);
        memmove(corners->own.items + kept * size, corners->values + (at + 1) * size, count * size);
        kept += count;
        at += count + 1;
        TRY(vtk_append(ends, &(double){(double)kept}, sizeof(double), error));
    }
    corners->bytes = kept * size;
    if (at < total || (double)vtk_count(ends) != cells)
        return FAIL_AT(self->file->name, ends->line, error, "the numbers below do not make %.0f cells", cells);
    return PRILL_OK;
}

// From version 5, the offsets also give the start of the first cell.
static prill_status read_cells(legacy_reader *self, vtk_section section, prill_error *error) {
    double cells, numbers;
    TRY(count_in(self, 1, &cells, error));
    TRY(count_in(self, 2, &numbers, error));
    if (!self->has_offsets) {
        TRY(read_array(self, section, "connectivity", "int", 1, numbers, error));
        return part_cells(self, section, cells, error);
    }
    if (cells == 0)
        return PRILL_OK;
    TRY(expect_heading(self, "OFFSETS", error));
    TRY(read_array(self, section, "offsets", self->words[1], 1, cells, error));
    vtk_array *ends = &self->data->arrays.items[self->data->arrays.count - 1];
    ends->values += ends->type.size;
    ends->bytes -= ends->type.size;
    TRY(expect_heading(self, "CONNECTIVITY", error));
    return read_array(self, section, "connectivity", self->words[1], 1, numbers, error);
}

static prill_status read_scalars(legacy_reader *self, prill_error *error) {
    double components = 1;
    if (*self->words[3])
        TRY(count_in(self, 3, &components, error));
    char name[64], type[64];
    snprintf(name, sizeof name, "%s", self->words[1]);
    snprintf(type, sizeof type, "%s", self->words[2]);
    TRY(expect_heading(self, "LOOKUP_TABLE", error));
    return read_array(self, self->section, name, type, components, self->tuples, error);
}

static prill_status read_attribute(legacy_reader *self, prill_error *error) {
    static const struct {
        const char *keyword;
        double components;
    } plain[] = {{"VECTORS", 3},  {"NORMALS", 3},    {"TENSORS", 9},
                 {"TENSORS6", 6}, {"GLOBAL_IDS", 1}, {"PEDIGREE_IDS", 1}};
    const char *name = self->words[1];
    for (size_t i = 0; i < COUNT_OF(plain); i++)
        if (is_heading(self, plain[i].keyword))
            return read_array(self, self->section, name, self->words[2], plain[i].components, self->tuples, error);
    const bool is_texture = is_heading(self, "TEXTURE_COORDINATES"), is_palette = is_heading(self, "LOOKUP_TABLE");
    if (!is_texture && !is_palette && !is_heading(self, "COLOR_SCALARS"))
        return INPUT_FAIL(self->file, error, "\"%.60s\" is none of VTK's headings; is the count above too small?",
                          self->words[0]);
    double count;
    TRY(count_in(self, 2, &count, error));
    // Colours are bytes in a binary file and shares of 255 in a text, so neither can be taken for a quantity.
    return read_array(self, is_texture ? self->section : VTK_CELL_DATA, name,
                      is_texture ? self->words[3] : "unsigned_char", count, is_palette ? 4 : self->tuples, error);
}

static prill_status read_points(legacy_reader *self, prill_error *error) {
    double count;
    TRY(count_in(self, 1, &count, error));
    self->data->points = (size_t)count;
    return read_array(self, VTK_POINTS, "POINTS", self->words[2], 3, count, error);
}

static prill_status read_part(legacy_reader *self, prill_error *error) {
    static const char *const keywords[VTK_SECTIONS] = {
        [VTK_POINTS] = "POINTS",     [VTK_VERTICES] = "VERTICES",      [VTK_LINES] = "LINES",
        [VTK_POLYGONS] = "POLYGONS", [VTK_STRIPS] = "TRIANGLE_STRIPS", [VTK_MIXED_CELLS] = "CELLS"};
    for (vtk_section section = VTK_POINTS; section < VTK_SECTIONS; section++) {
        if (!is_heading(self, keywords[section]))
            continue;
        if (vtk_find(self->data, section, NULL))
            return INPUT_FAIL(self->file, error, "a second list of %s; a file holds one data set", keywords[section]);
        return section == VTK_POINTS ? read_points(self, error) : read_cells(self, section, error);
    }
    if (is_heading(self, "CELL_TYPES")) {
        double count;
        TRY(count_in(self, 1, &count, error));
        return read_array(self, VTK_MIXED_CELLS, "types", "int", 1, count, error);
    }
    if (is_heading(self, "POINT_DATA") || is_heading(self, "CELL_DATA")) {
        self->section = is_heading(self, "POINT_DATA") ? VTK_POINT_DATA : VTK_CELL_DATA;
        return count_in(self, 1, &self->tuples, error);
    }
    if (is_heading(self, "FIELD"))
        return read_field(self, error);
    return is_heading(self, "SCALARS") ? read_scalars(self, error) : read_attribute(self, error);
}

static prill_status read_preamble(legacy_reader *self, prill_error *error) {
    do {
        TRY(read_text(self, "\n", error));
    } while (!self->is_over && !self->text[strspn(self->text, BLANKS)]);
    if (!vtk_legacy_recognise(self->text))
        return INPUT_FAIL(self->file, error, "a legacy VTK file begins with \"" FIRST_LINE "\"");
    self->has_offsets = strtol(strstr(self->text, FIRST_LINE) + strlen(FIRST_LINE), NULL, 10) >= 5;
    TRY(read_text(self, "\n", error)); // the title
    TRY(read_heading(self, error));
    self->is_binary = is_heading(self, "BINARY");
    if (!self->is_binary && !is_heading(self, "ASCII"))
        return INPUT_FAIL(self->file, error, "expected ASCII or BINARY, not \"%.60s\"", self->words[0]);
    TRY(expect_heading(self, "DATASET", error));
    if (!same_letters(self->words[1], "POLYDATA") && !same_letters(self->words[1], "UNSTRUCTURED_GRID"))
        return INPUT_FAIL(self->file, error,
                          "a data set of the kind \"%.60s\" cannot be read; POLYDATA and UNSTRUCTURED_GRID can",
                          self->words[1]);
    return PRILL_OK;
}

prill_status vtk_legacy_parse(input *file, vtk_data *data, prill_error *error) {
    legacy_reader self = {file, data, .section = VTK_FIELDS};
    TRY(read_preamble(&self, error));
    for (;;) {
        TRY(read_heading(&self, error));
        if (is_heading(&self, ""))
            break;
        TRY(read_part(&self, error));
    }
    return vtk_find(data, VTK_POINTS, NULL) ? PRILL_OK : INPUT_FAIL(file, error, "the file has no POINTS");
}

prill_status vtk_legacy_read(input *file, particle_set *set, note_list *notes, prill_error *error) {
    return vtk_read_spheres(vtk_legacy_parse, file, set, notes, error);
}
