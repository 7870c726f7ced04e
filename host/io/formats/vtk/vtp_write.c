#include "io/formats/vtk/vtp.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ARRAYS = 32 + OPTIONAL_COUNT, CHUNK_BYTES = 1 << 18 };

typedef enum value_type { FLOAT64, INT64, INT32, STRING } value_type;

// `part` is the array's `first` plus the index of a component.
typedef double value_getter(const particle_frame *frame, size_t tuple, unsigned part);

typedef struct written_array {
    const char *section, *name;
    value_type type;
    unsigned components;
    size_t tuples;
    value_getter *get;
    unsigned first;
    column_view stored;       // where there is no getter: values that are copied as they lie
    const char *const *texts; // of a STRING
} written_array;

// Arrays of one section follow each other.
typedef struct vtk_piece {
    const particle_frame *frame;
    const char *cell_kind;
    size_t cells;
    unsigned corners; // of each cell, which shares none with another
    written_array arrays[MAX_ARRAYS];
    size_t count;
} vtk_piece;

static void add(vtk_piece *piece, const char *section, const char *name, value_type type, unsigned components,
                size_t tuples, value_getter *get, unsigned first) {
    piece->arrays[piece->count++] = (written_array){section, name, type, components, tuples, get, .first = first};
}

static void add_names(vtk_piece *piece, const char *name, const char *const *texts, size_t count) {
    piece->arrays[piece->count++] = (written_array){"FieldData", name, STRING, 1, count, .texts = texts};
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

static void write_tags(FILE *stream, const vtk_piece *piece) {
    static const char *const type_names[] = {"Float64", "Int64", "Int32", "String"};
    uint64_t offset = 0;
    for (size_t i = 0; i < piece->count; i++) {
        const written_array *array = &piece->arrays[i];
        if (!i || strcmp(array[-1].section, array->section) != 0)
            fprintf(stream, "<%s%s>\n", array->section,
                    strcmp(array->section, "PointData") == 0 ? " Scalars=\"radius\" Vectors=\"velocity\"" : "");
        fprintf(stream,
                "  <%s type=\"%s\" Name=\"%s\" NumberOfComponents=\"%u\" NumberOfTuples=\"%zu\" format=\"appended\" "
                "offset=\"%" PRIu64 "\"/>\n",
                array->type == STRING ? "Array" : "DataArray", type_names[array->type], array->name, array->components,
                array->tuples, offset);
        offset += sizeof(uint64_t) + bytes_of(array);
        if (i + 1 < piece->count && strcmp(array[1].section, array->section) == 0)
            continue;
        fprintf(stream, "</%s>\n", array->section);
        if (strcmp(array->section, "FieldData") == 0)
            fprintf(stream, "<Piece NumberOfPoints=\"%zu\" NumberOf%s=\"%zu\">\n", piece->cells * piece->corners,
                    piece->cell_kind, piece->cells);
    }
}

static double get_index(const particle_frame *frame, size_t tuple, unsigned part) {
    (void)frame, (void)part;
    return (double)tuple;
}

static double get_end_of_cell(const particle_frame *frame, size_t cell, unsigned corners) {
    (void)frame;
    return (double)((cell + 1) * corners);
}

// The points are the last array so far.
static void finish_piece(FILE *stream, vtk_piece *piece) {
    const size_t points = piece->cells * piece->corners;
    const value_type index_type = points > INT32_MAX ? INT64 : INT32;
    add(piece, piece->cell_kind, "connectivity", index_type, 1, points, get_index, 0);
    add(piece, piece->cell_kind, "offsets", index_type, 1, piece->cells, get_end_of_cell, piece->corners);
    fprintf(stream,
            "<?xml version=\"1.0\"?>\n<VTKFile type=\"PolyData\" version=\"1.0\" byte_order=\"%s\" "
            "header_type=\"UInt64\">\n<PolyData>\n",
            VTK_BYTE_ORDER);
    write_tags(stream, piece);
    fputs("</Piece>\n</PolyData>\n<AppendedData encoding=\"raw\">\n_", stream);
    for (const written_array *array = piece->arrays; array < piece->arrays + piece->count && !ferror(stream); array++) {
        fwrite(&(uint64_t){bytes_of(array)}, sizeof(uint64_t), 1, stream);
        if (array->type != STRING)
            write_values(stream, piece->frame, array);
        for (size_t i = 0; array->type == STRING && i < array->tuples; i++)
            fwrite(array->texts[i], strlen(array->texts[i]) + 1, 1, stream);
    }
    fputs("\n</AppendedData>\n</VTKFile>\n", stream);
}

enum { TIME, STEP, DIMENSIONS, BOX, BOUNDARY = BOX + 6 };

static double get_field(const particle_frame *frame, size_t tuple, unsigned part) {
    (void)tuple;
    const unsigned face = (part - BOX) % 6, axis = face / 2;
    if (part >= BOUNDARY)
        return frame->domain.boundary[axis][face % 2];
    if (part >= BOX)
        return along(face % 2 ? frame->domain.max : frame->domain.min, (int)axis);
    return part == TIME ? frame->time : part == STEP ? (double)frame->step : frame->is_flat ? 2 : 3;
}

// ParaView takes a file's time from the field TimeValue.
static vtk_piece begin_piece(const particle_frame *frame, const char *cell_kind, size_t cells, unsigned corners) {
    vtk_piece piece = {frame, cell_kind, cells, .corners = corners};
    add(&piece, "FieldData", "TimeValue", FLOAT64, 1, 1, get_field, TIME);
    add(&piece, "FieldData", "step", INT64, 1, 1, get_field, STEP);
    return piece;
}

static double get_fixed(const particle_frame *frame, size_t sphere, unsigned part) {
    (void)part;
    return frame->spheres[sphere].fixed;
}

static void add_quantity(vtk_piece *piece, const char *section, const quantity *what) {
    add(piece, section, what->names[0], what->is_whole ? INT32 : FLOAT64, what->width, piece->cells,
        what->first == COLUMN_FIXED ? get_fixed : NULL, 0);
    piece->arrays[piece->count - 1].stored = frame_column(piece->frame, what->first);
}

void vtp_write(FILE *stream, const particle_frame *frame) {
    const column_set columns = (frame_columns(frame) | COLUMN_BIT(COLUMN_MATERIAL)) & ~VECTOR_BITS(COLUMN_X);
    vtk_piece piece = begin_piece(frame, "Verts", frame->count, 1);
    add(&piece, "FieldData", "dimensions", INT32, 1, 1, get_field, DIMENSIONS);
    if (frame_has_domain(frame)) {
        add(&piece, "FieldData", "box", FLOAT64, 6, 1, get_field, BOX);
        add(&piece, "FieldData", "boundary", INT32, 6, 1, get_field, BOUNDARY);
    }
    add_names(&piece, "material_names", frame->materials, frame->material_count);
    for (const quantity *each = quantities; each->width; each++)
        if (has_column(columns, each->first))
            add_quantity(&piece, "PointData", each);
    add_quantity(&piece, "Points", &quantities[0]);
    finish_piece(stream, &piece);
}

static double get_corner(const particle_frame *frame, size_t point, unsigned axis) {
    return along(frame->triangles[point / 3].corners[point % 3], (int)axis);
}

static double get_wall(const particle_frame *frame, size_t cell, unsigned part) {
    (void)part;
    return frame->triangles[cell].wall;
}

void vtp_write_walls(FILE *stream, const particle_frame *frame) {
    vtk_piece piece = begin_piece(frame, "Polys", frame->triangle_count, 3);
    add_names(&piece, "wall_names", frame->walls, frame->wall_count);
    add(&piece, "CellData", "wall", INT32, 1, piece.cells, get_wall, 0);
    add(&piece, "Points", "position", FLOAT64, 3, 3 * piece.cells, get_corner, 0);
    finish_piece(stream, &piece);
}

static int compare_with_id(const void *id, const void *sphere) {
    return compare_words(*(const uint32_t *)id, ((const prill_sphere *)sphere)->id);
}

static double coordinate_of(const particle_frame *frame, uint32_t id, int axis) {
    const prill_sphere *found = bsearch(&id, frame->spheres, frame->count, sizeof *found, compare_with_id);
    return found ? along(found->position, axis) : NAN;
}

// A line ends at the image of the second sphere that touches the first, so that none crosses a periodic box.
static double get_end(const particle_frame *frame, size_t point, unsigned part) {
    const frame_contact *contact = &frame->contacts[point / 2];
    const int axis = (int)part;
    const double end = coordinate_of(frame, point % 2 ? contact->second : contact->first, axis);
    if (point % 2 == 0 || frame->domain.boundary[axis][0] != PRILL_BOUNDARY_PERIODIC)
        return end;
    const double period = along(subtract3(frame->domain.max, frame->domain.min), axis);
    return end - period * round((end - coordinate_of(frame, contact->first, axis)) / period);
}

enum { FIRST_ID, SECOND_ID, OVERLAP, FORCE };

static double get_contact(const particle_frame *frame, size_t cell, unsigned part) {
    const frame_contact *contact = &frame->contacts[cell];
    if (part >= FORCE)
        return along(contact->force, (int)part - FORCE);
    return part == FIRST_ID ? contact->first : part == SECOND_ID ? contact->second : contact->overlap;
}

void vtp_write_contacts(FILE *stream, const particle_frame *frame) {
    vtk_piece piece = begin_piece(frame, "Lines", frame->contact_count, 2);
    add(&piece, "CellData", "id1", INT32, 1, piece.cells, get_contact, FIRST_ID);
    add(&piece, "CellData", "id2", INT32, 1, piece.cells, get_contact, SECOND_ID);
    add(&piece, "CellData", "overlap", FLOAT64, 1, piece.cells, get_contact, OVERLAP);
    add(&piece, "CellData", "force", FLOAT64, 3, piece.cells, get_contact, FORCE);
    add(&piece, "Points", "position", FLOAT64, 3, 2 * piece.cells, get_end, 0);
    finish_piece(stream, &piece);
}
