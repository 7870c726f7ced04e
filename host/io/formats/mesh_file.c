// assimp reads binary STL, and the faces of OBJ. It holds coordinates as floats, which are half a metre apart in survey
// coordinates, so those of text files are read here. It also takes a file that has been cut short for a whole one, and
// trusts a binary header, so those are checked first.
#include "io/formats/mesh_file.h"

#include "base/error.h"
#include "io/formats/formats.h"
#include "io/formats/vtk/legacy.h"
#include "io/formats/vtk/vtp.h"
#include "io/text/number.h"
#include "io/text/spelling.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_BYTES = 1 << 30, MOST_CORNERS = 10000, STL_HEADER = 84, STL_RECORD = 50 };
enum { MOST_VERTICES = 1 << FLT_MANT_DIG }; // a float holds every index below this

typedef ARRAY(real3) vertex_array;

typedef struct bytes {
    char *start;
    size_t count;
    size_t faulty_line; // zero if none is to blame
} bytes;

static bool has_extension(const char *path, const char *extension) {
    return same_letters(path_extension(path), extension);
}

static bool is_stl_or_obj(const char *path) {
    return has_extension(path, "stl") || has_extension(path, "obj");
}

// Null unless the path is that of a VTK file.
static vtk_parser *vtk_parser_for(const char *path) {
    const particle_format *format = format_by_extension(path);
    return !format                           ? NULL
           : format->read == vtk_legacy_read ? vtk_legacy_parse
           : format->read == vtp_read        ? vtp_parse
                                             : NULL;
}

// `triangles` is null if they are not wanted.
static prill_status read_vtk(const char *path, bool *has_cells, triangle_array *triangles, prill_error *error) {
    input file;
    vtk_data data = {0};
    prill_status status = input_open(&file, path, error);
    if (status == PRILL_OK)
        status = vtk_parser_for(path)(&file, &data, error);
    *has_cells = !vtk_has_only_vertices(&data);
    if (status == PRILL_OK && triangles)
        status = vtk_take_triangles(&file, &data, triangles, error);
    vtk_release(&data);
    input_close(&file);
    return status;
}

// A pipe can be read only once. A file that cannot be read gets the same error later, as spheres.
bool is_mesh_path(const char *path) {
    struct stat about;
    bool has_cells;
    return is_stl_or_obj(path) || (vtk_parser_for(path) && stat(path, &about) == 0 && S_ISREG(about.st_mode) &&
                                   read_vtk(path, &has_cells, NULL, NULL) == PRILL_OK && has_cells);
}

static prill_status read_stream(FILE *stream, bytes *whole, prill_error *error) {
    struct stat about;
    if (fstat(fileno(stream), &about) != 0 || !S_ISREG(about.st_mode))
        return FAIL(error, PRILL_BAD_INPUT, "it is not a plain file");
    if (about.st_size > MOST_BYTES)
        return FAIL(error, PRILL_BAD_INPUT, "a mesh file holds at most 1 GiB; save it as binary STL");
    TRY(ALLOCATE(whole->start, (size_t)about.st_size + 2, error));
    whole->count = fread(whole->start, 1, (size_t)about.st_size, stream);
    return ferror(stream) ? FAIL(error, PRILL_SYSTEM_FAILURE, "%s", strerror(errno)) : PRILL_OK;
}

static prill_status check_count(uint64_t triangles, prill_error *error) {
    if (triangles > PRILL_MAX_TRIANGLES)
        return FAIL(error, PRILL_BAD_INPUT, "it has more than %u triangles, the most that a world holds",
                    PRILL_MAX_TRIANGLES);
    return triangles ? PRILL_OK : FAIL(error, PRILL_BAD_INPUT, "it has no triangles");
}

static prill_status check_binary_stl(bytes file, prill_error *error) {
    uint64_t count = 0;
    for (size_t k = STL_HEADER; k > STL_HEADER - 4 && file.count >= STL_HEADER; k--)
        count = count << 8 | (unsigned char)file.start[k - 1];
    if (file.count != STL_HEADER + STL_RECORD * count)
        return FAIL(error, PRILL_BAD_INPUT,
                    "it is not UTF-8 text, and as binary STL its header counts %llu triangles, which take %llu bytes "
                    "and not %zu; has it been cut short?",
                    (unsigned long long)count, (unsigned long long)(STL_HEADER + STL_RECORD * count), file.count);
    return check_count(count, error);
}

// Both formats are read in either letter case, and with any line ends and indentation. Lines keep their numbers.
static void tidy_text(bytes *file) {
    size_t kept = 0;
    for (size_t i = strncmp(file->start, "\xef\xbb\xbf", 3) == 0 ? 3 : 0; i < file->count; i++) {
        const char letter = file->start[i];
        const bool is_blank = letter == ' ' || letter == '\t';
        if (is_blank ? !kept || strchr(" \n", file->start[kept - 1]) : letter == '\r' && file->start[i + 1] == '\n')
            continue;
        file->start[kept++] = (char)(is_blank                         ? ' '
                                     : letter == '\r'                 ? '\n'
                                     : letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a'
                                                                      : letter);
    }
    file->start[kept++] = '\n';
    file->start[kept] = '\0';
    file->count = kept;
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

// Reads up to `most` numbers from a line, moving `at` past them, and returns how many there were.
static int read_numbers(const char **at, int most, double *values) {
    int count = 0;
    for (char text[128]; count < most; count++) {
        *at += strspn(*at, " ");
        const size_t length = strcspn(*at, " \n");
        snprintf(text, sizeof text, "%.*s", (int)least((double)length, sizeof text), *at);
        if (length >= sizeof text || !number_parse(text, &values[count]) || !(fabs(values[count]) <= FLT_MAX))
            break;
        *at += length;
    }
    return count;
}

static void blame(bytes *file, const char *place) {
    file->faulty_line = 1;
    for (const char *at = file->start; at < place; at++)
        file->faulty_line += *at == '\n';
}

static prill_status refuse_vertex(bytes *file, const char *vertex, prill_error *error) {
    blame(file, vertex);
    return FAIL(error, PRILL_BAD_INPUT, "a vertex is three finite numbers, with decimal points, not \"%.*s\"",
                (int)least((double)strcspn(vertex, "\n"), 80), vertex);
}

static uint64_t occurrences(const char *text, const char *sought) {
    uint64_t count = 0;
    while ((text = strstr(text, sought)) && count <= 3ULL * PRILL_MAX_TRIANGLES)
        count++, text++;
    return count;
}

// The time to cut a polygon into triangles goes as the square of its corners. A backslash continues a line.
static prill_status check_faces(const char *text, prill_error *error) {
    uint64_t triangles = 0;
    for (; *text; text++) {
        const bool is_face = text[0] == 'f' && text[1] == ' ';
        uint64_t corners = 0;
        for (char before = 'f'; text[1] && (*text != '\n' || before == '\\'); before = *text++)
            corners += is_face && (before == ' ' || before == '\n') && *text != '\\' && *text != '\n';
        if (corners > MOST_CORNERS)
            return FAIL(error, PRILL_BAD_INPUT, "a face has more than %d corners; save it as triangles", MOST_CORNERS);
        triangles += corners > 2 ? corners - 2 : 0;
    }
    return check_count(triangles, error);
}

// Returns the start of the word after the one at `at`. A solid's name and a comment run to the end of their line.
static const char *next_word(const char *at) {
    const bool ends_line = *at == '#' || starts_with(at, "solid") || starts_with(at, "endsolid");
    at += strcspn(at, ends_line ? "\n" : " \n");
    return at + strspn(at, " \n");
}

static prill_status read_facets(bytes *file, triangle_array *triangles, prill_error *error) {
    prill_triangle added = {0};
    size_t corners = 0;
    for (const char *at = file->start; *at; at = next_word(at)) {
        if (starts_with(at, "vertex")) {
            const char *numbers = at + strlen("vertex");
            double values[4];
            if (read_numbers(&numbers, 4, values) != 3)
                return refuse_vertex(file, at, error);
            added.corners[corners++ % 3] = make3(values[0], values[1], values[2]);
        } else if (starts_with(at, "endfacet") || (corners && starts_with(at, "endsolid"))) {
            if (corners != 3)
                return blame(file, at), FAIL(error, PRILL_BAD_INPUT, "a facet has 3 vertices, not %zu", corners);
            TRY(check_count(triangles->count + 1, error));
            TRY(ARRAY_PUSH(*triangles, added, error));
            corners = 0;
        }
    }
    return PRILL_OK;
}

static prill_status read_text_stl(bytes *file, triangle_array *triangles, prill_error *error) {
    const char *text = file->start + strspn(file->start, "\n");
    while (*text == '#')
        text = next_word(text);
    if (!*text)
        return FAIL(error, PRILL_BAD_INPUT, "it is empty");
    if (!starts_with(text, "solid"))
        return FAIL(error, PRILL_BAD_INPUT, "an STL file that is text begins with \"solid\"");
    if (occurrences(text, "\nendsolid") <= occurrences(text, "\nsolid"))
        return FAIL(error, PRILL_BAD_INPUT, "it does not end with \"endsolid\"; has it been cut short?");
    return read_facets(file, triangles, error);
}

// `exact` is null where assimp's own coordinates are wanted. Otherwise a vertex's red is its index there.
static real3 corner_of(const struct aiMesh *part, unsigned vertex, const vertex_array *exact) {
    if (!exact)
        return make3(part->mVertices[vertex].x, part->mVertices[vertex].y, part->mVertices[vertex].z);
    const double index = part->mColors[0] ? part->mColors[0][vertex].r : -1;
    return is_whole_between(index, 0, (double)exact->count - 1) ? exact->items[(size_t)index] : make3(NAN, NAN, NAN);
}

static prill_status take_triangles(const struct aiMesh *part, const vertex_array *exact, triangle_array *triangles,
                                   prill_error *error) {
    for (unsigned f = 0; f < part->mNumFaces; f++) {
        if (part->mFaces[f].mNumIndices != 3) // a point or a line
            continue;
        prill_triangle added;
        for (int k = 0; k < 3; k++) {
            added.corners[k] = corner_of(part, part->mFaces[f].mIndices[k], exact);
            if (!isfinite(length3(added.corners[k])))
                return FAIL(error, PRILL_BAD_INPUT, "triangle %zu has a corner that is not finite",
                            triangles->count + 1);
        }
        TRY(ARRAY_PUSH(*triangles, added, error));
    }
    return PRILL_OK;
}

// The file is OBJ if it comes with exact vertices, and binary STL if not.
static prill_status import(bytes file, const vertex_array *exact, triangle_array *triangles, prill_error *error) {
    const struct aiScene *read =
        aiImportFileFromMemory(file.start, (unsigned)file.count, aiProcess_Triangulate, exact ? "obj" : "stl");
    if (!read)
        return FAIL(error, PRILL_BAD_INPUT, "it cannot be read as %s: %s", exact ? "OBJ" : "STL", aiGetErrorString());
    prill_status status = PRILL_OK;
    for (unsigned m = 0; m < read->mNumMeshes && status == PRILL_OK; m++)
        status = take_triangles(read->mMeshes[m], exact, triangles, error);
    aiReleaseImport(read);
    return status;
}

// A vertex may have a weight, or a colour.
static prill_status read_obj_vertex(bytes *file, const char *line, vertex_array *exact, prill_error *error) {
    const char *rest = line + 1;
    double values[7];
    const int count = read_numbers(&rest, 7, values);
    if ((count != 3 && count != 4 && count != 6) || !strchr("#\n", *rest) || (count == 4 && values[3] == 0))
        return refuse_vertex(file, line, error);
    if (exact->count == MOST_VERTICES)
        return FAIL(error, PRILL_BAD_INPUT, "it has more than %d vertices", MOST_VERTICES);
    return ARRAY_PUSH(*exact, divide3(make3(values[0], values[1], values[2]), count == 4 ? values[3] : 1), error);
}

// assimp gets each vertex relative to the first, which is exact enough to cut polygons by, with its index for a colour.
static prill_status index_vertices(bytes *file, vertex_array *exact, FILE *out, prill_error *error) {
    for (const char *line = file->start; *line; line = strchr(line, '\n') + 1) {
        if (!starts_with(line, "v ") && !starts_with(line, "v\\")) {
            fwrite(line, 1, strcspn(line, "\n") + 1, out);
            continue;
        }
        TRY(read_obj_vertex(file, line, exact, error));
        const real3 offset = subtract3(exact->items[exact->count - 1], exact->items[0]);
        fprintf(out, "v %s %s %s %zu 0 0\n", number_format(offset.x).text, number_format(offset.y).text,
                number_format(offset.z).text, exact->count - 1);
    }
    return PRILL_OK;
}

static prill_status read_obj(bytes *file, triangle_array *triangles, prill_error *error) {
    vertex_array exact = {0};
    bytes indexed = {0};
    FILE *out = open_memstream(&indexed.start, &indexed.count);
    prill_status status = out ? index_vertices(file, &exact, out, error) : PRILL_OK;
    const bool is_written = out && !ferror(out);
    if ((!out || fclose(out) != 0 || !is_written || !indexed.start) && status == PRILL_OK)
        status = FAIL(error, PRILL_SYSTEM_FAILURE, "out of memory for its vertices");
    if (status == PRILL_OK)
        status = check_faces(file->start, error);
    if (status == PRILL_OK)
        status = import(indexed, &exact, triangles, error);
    free(indexed.start);
    free(exact.items);
    return status;
}

static prill_status parse(bytes *file, bool is_stl, triangle_array *triangles, prill_error *error) {
    if (!memchr(file->start, 0, file->count)) {
        tidy_text(file);
        TRY((is_stl ? read_text_stl : read_obj)(file, triangles, error));
    } else if (is_stl) {
        TRY(check_binary_stl(*file, error));
        TRY(import(*file, NULL, triangles, error));
    } else {
        return FAIL(error, PRILL_BAD_INPUT, "it is not UTF-8 text");
    }
    return check_count(triangles->count, error);
}

prill_status mesh_file_read(const char *path, triangle_array *triangles, prill_error *error) {
    *triangles = (triangle_array){0};
    if (vtk_parser_for(path))
        return read_vtk(path, &(bool){false}, triangles, error);
    if (!is_stl_or_obj(path))
        return FAIL(error, PRILL_BAD_INPUT, "%s: the name of a mesh file ends in .vtk, .vtp, .stl or .obj", path);
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return FAIL(error, PRILL_BAD_INPUT, "%s: %s", path, strerror(errno));
    bytes file = {0};
    prill_status status = read_stream(stream, &file, error);
    fclose(stream);
    if (status == PRILL_OK)
        status = parse(&file, has_extension(path, "stl"), triangles, error);
    free(file.start);
    if (file.faulty_line)
        error_prefix(error, "%s:%zu: ", path, file.faulty_line);
    else if (status != PRILL_OK)
        error_prefix(error, "%s: ", path);
    return status;
}
