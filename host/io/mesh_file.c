// assimp parses the file. It takes a file that has been cut short for a whole one, and trusts a binary header, so those
// are checked here first.
#include "io/mesh_file.h"

#include "base/error.h"
#include "io/formats.h"
#include "io/number.h"
#include "io/spelling.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_BYTES = 1 << 30, MOST_CORNERS = 10000, STL_HEADER = 84, STL_RECORD = 50 };

typedef struct bytes {
    char *start;
    size_t count;
    size_t faulty_line; // zero if none is to blame
} bytes;

static bool has_extension(const char *path, const char *extension) {
    return same_letters(path_extension(path), extension);
}

bool is_mesh_path(const char *path) {
    return has_extension(path, "stl") || has_extension(path, "obj");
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

// assimp would take a decimal comma for a point, and lose its count of vertices at one that is short of a number.
static bool is_vertex(const char *numbers, bool is_stl) {
    int count = 0;
    for (char text[128]; *(numbers += strspn(numbers, " ")) != '\n' && *numbers != '#'; count++) {
        const size_t length = strcspn(numbers, " \n");
        double value;
        snprintf(text, sizeof text, "%.*s", (int)least((double)length, sizeof text), numbers);
        if (!number_parse(text, &value) || !(fabs(value) <= FLT_MAX))
            return false;
        numbers += length;
    }
    return count == 3 || (!is_stl && (count == 4 || count == 6)); // with a weight, or a colour
}

static prill_status check_vertices(bytes *file, bool is_stl, prill_error *error) {
    const char *const start = is_stl ? "vertex " : "v ";
    size_t number = 1;
    for (const char *line = file->start; *line; line = strchr(line, '\n') + 1, number++) {
        if (strncmp(line, start, strlen(start)) == 0 && !is_vertex(line + strlen(start), is_stl)) {
            file->faulty_line = number;
            return FAIL(error, PRILL_BAD_INPUT, "a vertex is three finite numbers, with decimal points, not \"%.*s\"",
                        (int)least((double)strcspn(line, "\n"), 80), line);
        }
    }
    return PRILL_OK;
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

// `expected` is left alone where the file does not say how many triangles it has.
static prill_status prepare(bytes *file, bool is_stl, uint64_t *expected, prill_error *error) {
    const bool is_binary = memchr(file->start, 0, file->count);
    if (is_binary && is_stl)
        return check_binary_stl(*file, error);
    if (is_binary)
        return FAIL(error, PRILL_BAD_INPUT, "it is not UTF-8 text");
    tidy_text(file);
    TRY(check_vertices(file, is_stl, error));
    if (!is_stl)
        return check_faces(file->start, error);
    const size_t empty_lines = strspn(file->start, "\n");
    memmove(file->start, file->start + empty_lines, (file->count -= empty_lines) + 1);
    if (!file->count)
        return FAIL(error, PRILL_BAD_INPUT, "it is empty");
    if (strncmp(file->start, "solid", 5) != 0)
        return FAIL(error, PRILL_BAD_INPUT, "an STL file that is text begins with \"solid\"");
    if (occurrences(file->start, "\nendsolid") <= occurrences(file->start, "\nsolid"))
        return FAIL(error, PRILL_BAD_INPUT, "it does not end with \"endsolid\"; has it been cut short?");
    *expected = occurrences(file->start, "endfacet");
    return check_count(*expected, error);
}

static prill_status take_triangles(const struct aiMesh *part, triangle_array *triangles, prill_error *error) {
    for (unsigned f = 0; f < part->mNumFaces; f++) {
        if (part->mFaces[f].mNumIndices != 3) // a point or a line
            continue;
        prill_triangle added;
        for (int k = 0; k < 3; k++) {
            const struct aiVector3D corner = part->mVertices[part->mFaces[f].mIndices[k]];
            added.corners[k] = make3(corner.x, corner.y, corner.z);
            if (!isfinite(length3(added.corners[k])))
                return FAIL(error, PRILL_BAD_INPUT, "triangle %zu has a corner that is not finite",
                            triangles->count + 1);
        }
        TRY(ARRAY_PUSH(*triangles, added, error));
    }
    return PRILL_OK;
}

static prill_status parse(bytes *file, bool is_stl, triangle_array *triangles, prill_error *error) {
    uint64_t expected = 0;
    TRY(prepare(file, is_stl, &expected, error));
    const struct aiScene *read =
        aiImportFileFromMemory(file->start, (unsigned)file->count, aiProcess_Triangulate, is_stl ? "stl" : "obj");
    if (!read)
        return FAIL(error, PRILL_BAD_INPUT, "it cannot be read as %s: %s", is_stl ? "STL" : "OBJ", aiGetErrorString());
    prill_status status = PRILL_OK;
    for (unsigned m = 0; m < read->mNumMeshes && status == PRILL_OK; m++)
        status = take_triangles(read->mMeshes[m], triangles, error);
    aiReleaseImport(read);
    TRY(status);
    if (expected && triangles->count != expected)
        return FAIL(error, PRILL_BAD_INPUT, "it has %llu facets, and %zu triangles could be read from them",
                    (unsigned long long)expected, triangles->count);
    return check_count(triangles->count, error);
}

prill_status mesh_file_read(const char *path, triangle_array *triangles, prill_error *error) {
    *triangles = (triangle_array){0};
    if (!is_mesh_path(path))
        return FAIL(error, PRILL_BAD_INPUT, "%s: the name of a mesh file ends in .stl or .obj", path);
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
