#include "io/formats/vtk/appended.h"

#include "io/formats/vtk/vtp.h"

#include <inttypes.h>
#include <string.h>

enum { CHUNK_BYTES = 1 << 18 };

static const char *const type_names[] = {"Float64", "Int64", "Int32", "String"};
#define POINT_ROLES " Scalars=\"radius\" Vectors=\"velocity\""

written_array *piece_add(vtk_piece *piece, const char *section, const char *name, written_type type,
                         unsigned components, size_t tuples, value_getter *get, unsigned first) {
    piece->arrays[piece->count] = (written_array){section, name, type, components, tuples, get, .first = first};
    return &piece->arrays[piece->count++];
}

static double get_clock(const particle_frame *frame, size_t tuple, unsigned is_step) {
    (void)tuple;
    return is_step ? (double)frame->step : frame->time;
}

// ParaView takes a file's time from the field TimeValue.
vtk_piece piece_begin(const particle_frame *frame) {
    vtk_piece piece = {.frame = frame};
    piece_add(&piece, "FieldData", "TimeValue", FLOAT64, 1, 1, get_clock, false);
    piece_add(&piece, "FieldData", "step", INT64, 1, 1, get_clock, true);
    return piece;
}

static size_t tuple_bytes(const written_array *array) {
    return (size_t)array->components * (array->type == INT32 ? 4 : 8);
}

static uint64_t bytes_of(const written_array *array) {
    if (array->type != STRING)
        return (uint64_t)array->tuples * tuple_bytes(array);
    uint64_t bytes = 0;
    for (size_t i = 0; i < array->tuples; i++)
        bytes += strlen(array->texts[i]) + 1;
    return bytes;
}

// Constant sizes let the copies be plain moves.
static void copy_tuple(const particle_frame *frame, const written_array *array, size_t tuple, char *to, size_t bytes) {
    if (!array->get) {
        const void *from = column_at(array->stored, tuple);
        if (bytes == sizeof(real3))
            memcpy(to, from, sizeof(real3));
        else if (bytes == sizeof(double))
            memcpy(to, from, sizeof(double));
        else
            memcpy(to, from, sizeof(int32_t));
        return;
    }
    for (size_t part = 0; part < array->components; part++) {
        const double value = array->get(frame, tuple, array->first + (unsigned)part);
        if (array->type == FLOAT64)
            memcpy(to + 8 * part, &value, 8);
        else if (array->type == INT64)
            memcpy(to + 8 * part, &(int64_t){(int64_t)value}, 8);
        else
            memcpy(to + 4 * part, &(int32_t){(int32_t)value}, 4);
    }
}

static void write_values(FILE *stream, const particle_frame *frame, const written_array *array) {
    char chunk[CHUNK_BYTES];
    const size_t bytes = tuple_bytes(array);
    for (size_t tuple = 0, used = 0; tuple < array->tuples; tuple++) {
        copy_tuple(frame, array, tuple, chunk + used, bytes);
        used += bytes;
        if (used + bytes > sizeof chunk || tuple + 1 == array->tuples) {
            fwrite(chunk, 1, used, stream);
            used = 0;
        }
    }
}

static void write_tag(FILE *stream, const written_array *array, uint64_t offset) {
    fprintf(stream,
            "  <%s type=\"%s\" Name=\"%s\" NumberOfComponents=\"%u\" NumberOfTuples=\"%zu\" format=\"appended\" "
            "offset=\"%" PRIu64 "\"",
            array->type == STRING ? "Array" : "DataArray", type_names[array->type], array->name, array->components,
            array->tuples, offset);
    for (unsigned part = 0; array->type != STRING && array->texts && part < array->components; part++)
        fprintf(stream, " ComponentName%u=\"%s\"", part, array->texts[part]);
    fputs("/>\n", stream);
}

static void write_tags(FILE *stream, const vtk_piece *piece, const char *piece_attributes) {
    uint64_t offset = 0;
    for (size_t i = 0; i < piece->count; i++) {
        const written_array *array = &piece->arrays[i];
        if (!i || strcmp(array[-1].section, array->section) != 0)
            fprintf(stream, "<%s%s>\n", array->section, strcmp(array->section, "PointData") == 0 ? POINT_ROLES : "");
        write_tag(stream, array, offset);
        offset += sizeof(uint64_t) + bytes_of(array);
        if (i + 1 < piece->count && strcmp(array[1].section, array->section) == 0)
            continue;
        fprintf(stream, "</%s>\n", array->section);
        if (strcmp(array->section, "FieldData") == 0)
            fprintf(stream, "<Piece%s>\n", piece_attributes);
    }
}

void piece_write(FILE *stream, const vtk_piece *piece, const char *kind, const char *attributes,
                 const char *piece_attributes) {
    fprintf(stream,
            "<?xml version=\"1.0\"?>\n<VTKFile type=\"%s\" version=\"1.0\" byte_order=\"%s\" "
            "header_type=\"UInt64\">\n<%s%s>\n",
            kind, VTK_BYTE_ORDER, kind, attributes);
    write_tags(stream, piece, piece_attributes);
    fprintf(stream, "</Piece>\n</%s>\n<AppendedData encoding=\"raw\">\n_", kind);
    for (const written_array *array = piece->arrays; array < piece->arrays + piece->count && !ferror(stream); array++) {
        fwrite(&(uint64_t){bytes_of(array)}, sizeof(uint64_t), 1, stream);
        if (array->type != STRING)
            write_values(stream, piece->frame, array);
        for (size_t i = 0; array->type == STRING && i < array->tuples; i++)
            fwrite(array->texts[i], strlen(array->texts[i]) + 1, 1, stream);
    }
    fputs("\n</AppendedData>\n</VTKFile>\n", stream);
}

static void declare_arrays(FILE *stream, const vtk_piece *piece, const char *section, const char *attributes) {
    fprintf(stream, "<P%s%s>\n", section, attributes);
    for (const written_array *array = piece->arrays; array < piece->arrays + piece->count; array++)
        if (strcmp(array->section, section) == 0)
            fprintf(stream, "  <PDataArray type=\"%s\" Name=\"%s\" NumberOfComponents=\"%u\"/>\n",
                    type_names[array->type], array->name, array->components);
    fprintf(stream, "</P%s>\n", section);
}

void piece_write_index(FILE *stream, const vtk_piece *piece) {
    fprintf(stream,
            "<?xml version=\"1.0\"?>\n<VTKFile type=\"PPolyData\" version=\"1.0\" byte_order=\"%s\" "
            "header_type=\"UInt64\">\n<PPolyData GhostLevel=\"0\">\n",
            VTK_BYTE_ORDER);
    declare_arrays(stream, piece, "PointData", POINT_ROLES);
    declare_arrays(stream, piece, "Points", "");
    for (uint32_t number = 0; number < piece->frame->pieces; number++)
        fprintf(stream, "<Piece Source=\"%s.%u.vtp\"/>\n", piece->frame->piece_stem, number);
    fputs("</PPolyData>\n</VTKFile>\n", stream);
}
