// The tags of a .vtp file describe its arrays, whose values lie between the tags or are appended after them all.
#include "io/formats/vtk/vtp.h"
#include "io/formats/vtk/vtp_encoding.h"
#include "io/text/number.h"
#include "io/text/xml.h"

#include <stdlib.h>
#include <string.h>

typedef struct stored_array {
    enum { AS_TEXT, AS_BASE64, APPENDED } format;
    double offset;   // in the appended data
    byte_array text; // between its tags
} stored_array;

typedef struct vtp_reader {
    const input *file;
    vtk_data *data;
    ARRAY(stored_array) stored; // beside the data's arrays
    vtp_encoding encoding;
    bool has_piece, has_appended, is_appended_base64;
    bool is_in_array; // the last tag began one, so text is its values
    vtk_section section;
} vtp_reader;

bool vtp_recognise(const char *head) {
    return head[strspn(head, " \t\r\n")] == '<' && strstr(head, "<VTKFile type=\"PolyData\"");
}

static bool is_called(const xml_tag *tag, const char *name) {
    return strcmp(tag->name, name) == 0;
}

static bool has_value(const xml_tag *tag, const char *name, const char *value) {
    return strcmp(xml_attribute(tag, name), value) == 0;
}

// A fallback of NaN makes the attribute required.
static prill_status count_in(const xml_tag *tag, const char *name, double fallback, double *count, prill_error *error) {
    char text[32] = "";
    sscanf(xml_attribute(tag, name), "%31s", text); // VTK pads what it fills in later
    *count = fallback;
    if ((!*text || number_parse(text, count)) && is_whole_between(*count, 0, GREATEST_WHOLE))
        return PRILL_OK;
    return FAIL(error, PRILL_BAD_INPUT, "%.60s needs a count as its %s", tag->name, name);
}

static prill_status take_array(vtp_reader *self, const xml_tag *tag, prill_error *error) {
    stored_array stored = {.format = has_value(tag, "format", "ascii")    ? AS_TEXT
                                     : has_value(tag, "format", "binary") ? AS_BASE64
                                                                          : APPENDED};
    if (stored.format == APPENDED && !has_value(tag, "format", "appended"))
        return FAIL(error, PRILL_BAD_INPUT, "an array's format is ascii, binary or appended, not \"%.60s\"",
                    xml_attribute(tag, "format"));
    double components;
    TRY(count_in(tag, "NumberOfComponents", 1, &components, error));
    TRY(count_in(tag, "offset", stored.format == APPENDED ? NAN : 0, &stored.offset, error));
    TRY(ARRAY_PUSH(self->stored, stored, error));
    vtk_array *array;
    TRY(vtk_add_array(self->data, self->section, self->section == VTK_POINTS ? "Points" : xml_attribute(tag, "Name"),
                      self->file->line, &array, error));
    array->type = vtk_type_called(xml_attribute(tag, "type"), self->encoding.count_type.is_swapped);
    array->components = (size_t)components;
    return PRILL_OK;
}

static prill_status take_piece(vtp_reader *self, const xml_tag *tag, prill_error *error) {
    if (self->has_piece)
        return FAIL(error, PRILL_BAD_INPUT, "there must be one Piece; merge the pieces, and save the result");
    double points;
    TRY(count_in(tag, "NumberOfPoints", NAN, &points, error));
    self->data->points = (size_t)points;
    self->has_piece = true;
    return PRILL_OK;
}

static prill_status take_file(vtp_reader *self, const xml_tag *tag, prill_error *error) {
    if (!has_value(tag, "type", "PolyData"))
        return FAIL(error, PRILL_BAD_INPUT, "the file holds VTK's \"%.60s\"; save it as poly data, in a .vtp file",
                    xml_attribute(tag, "type"));
    self->encoding.is_compressed = !has_value(tag, "compressor", "");
    if (self->encoding.is_compressed && !has_value(tag, "compressor", "vtkZLibDataCompressor"))
        return FAIL(error, PRILL_BAD_INPUT, "%.60s is not supported; save the file with zlib, or without compression",
                    xml_attribute(tag, "compressor"));
    self->encoding.count_type = (vtk_type){VTK_UNSIGNED, has_value(tag, "header_type", "UInt64") ? 8 : 4,
                                           has_value(tag, "byte_order", "BigEndian") == IS_LITTLE_ENDIAN};
    return PRILL_OK;
}

static prill_status take_tag(void *context, const xml_tag *tag, prill_error *error) {
    static const char *const sections[] = {
        [VTK_FIELDS] = "FieldData", [VTK_POINT_DATA] = "PointData", [VTK_CELL_DATA] = "CellData",
        [VTK_POINTS] = "Points",    [VTK_VERTICES] = "Verts",       [VTK_LINES] = "Lines",
        [VTK_POLYGONS] = "Polys",   [VTK_STRIPS] = "Strips"};
    vtp_reader *self = context;
    self->is_in_array = is_called(tag, "DataArray") || is_called(tag, "Array");
    if (self->is_in_array)
        return take_array(self, tag, error);
    if (is_called(tag, "InformationKey") || is_called(tag, "Value")) // notes on an array, after its values
        return PRILL_OK;
    self->section = VTK_STRIPS;
    while (self->section != VTK_ELSEWHERE && !is_called(tag, sections[self->section]))
        self->section--;
    self->has_appended = is_called(tag, "AppendedData");
    self->is_appended_base64 = has_value(tag, "encoding", "base64");
    if (is_called(tag, "Piece"))
        return take_piece(self, tag, error);
    return is_called(tag, "VTKFile") ? take_file(self, tag, error) : PRILL_OK;
}

// Ends the text with a zero that is no part of it.
static prill_status append_text(byte_array *text, const char *more, size_t count, prill_error *error) {
    TRY(ARRAY_RESERVE(*text, text->count + count + 1, error));
    memcpy(text->items + text->count, more, count);
    text->items[text->count += count] = '\0';
    return PRILL_OK;
}

static prill_status take_text(void *context, const char *text, size_t count, prill_error *error) {
    vtp_reader *self = context;
    return self->is_in_array ? append_text(&self->stored.items[self->stored.count - 1].text, text, count, error)
                             : PRILL_OK;
}

static prill_status read_appended(input *file, byte_array *appended, prill_error *error) {
    for (size_t count = 1; count;) {
        const char *bytes;
        TRY(input_bytes(file, MAX_LINE_BYTES, &bytes, &count, error));
        TRY(append_text(appended, bytes, count, error));
    }
    return PRILL_OK;
}

// Offsets count from after an underscore.
static prill_status decode(vtp_reader *self, stored_array *stored, vtk_array *array, prill_error *error) {
    TRY(append_text(&stored->text, "", 0, error));
    char *text = stored->text.items;
    if (stored->format == AS_TEXT)
        return vtp_decode_text(text, array, error);
    if (stored->format == AS_BASE64)
        return vtp_decode_bytes(&self->encoding, text, text + stored->text.count, true, array, error);
    const byte_array *appended = &self->data->appended;
    const char *mark = self->has_appended ? memchr(appended->items, '_', appended->count) : NULL;
    if (!mark)
        return FAIL(error, PRILL_BAD_INPUT, "the appended data is missing");
    const char *end = appended->items + appended->count;
    const size_t offset = (size_t)least(stored->offset + 1, (double)(end - mark));
    return vtp_decode_bytes(&self->encoding, mark + offset, end, self->is_appended_base64, array, error);
}

static prill_status parse(vtp_reader *self, input *file, prill_error *error) {
    vtk_data *data = self->data;
    TRY(xml_read(file, "AppendedData", take_tag, take_text, self, error));
    if (!self->has_piece || !self->encoding.count_type.size || (data->points && !vtk_find(data, VTK_POINTS, NULL)))
        return INPUT_FAIL(file, error, "the file is not VTK poly data with points");
    if (self->has_appended)
        TRY(read_appended(file, &data->appended, error));
    self->encoding.room = FREE_BYTES + MAX_EXPANSION * (double)file->taken;
    for (size_t i = 0; i < data->arrays.count; i++) {
        const prill_status status = decode(self, &self->stored.items[i], &data->arrays.items[i], error);
        if (status != PRILL_OK)
            return error_prefix(error, "%s:%zu: ", file->name, data->arrays.items[i].line), status;
    }
    return PRILL_OK;
}

prill_status vtp_parse(input *file, vtk_data *data, prill_error *error) {
    vtp_reader self = {file, .data = data};
    const prill_status status = parse(&self, file, error);
    for (size_t i = 0; i < self.stored.count; i++)
        free(self.stored.items[i].text.items);
    free(self.stored.items);
    return status;
}

prill_status vtp_read(input *file, particle_set *set, note_list *notes, prill_error *error) {
    return vtk_read_spheres(vtp_parse, file, set, notes, error);
}
