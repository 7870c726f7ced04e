// What a VTK file holds, whether it is legacy or XML, and the spheres or the triangles that this stands for.
#ifndef PRILL_IO_FORMATS_VTK_DATA_H
#define PRILL_IO_FORMATS_VTK_DATA_H

#include "geometry/mesh.h"
#include "io/particles/particles.h"

// The cells of poly data come in four lists. Those of an unstructured grid are mixed, and have types.
typedef enum vtk_section {
    VTK_ELSEWHERE,
    VTK_FIELDS,
    VTK_POINT_DATA,
    VTK_CELL_DATA,
    VTK_POINTS,
    VTK_VERTICES,
    VTK_LINES,
    VTK_POLYGONS,
    VTK_STRIPS,
    VTK_MIXED_CELLS,
    VTK_SECTIONS
} vtk_section;

typedef enum vtk_kind { VTK_UNREADABLE, VTK_REAL, VTK_SIGNED, VTK_UNSIGNED, VTK_TEXT } vtk_kind;

typedef struct vtk_type {
    vtk_kind kind;
    unsigned size;   // of a value, in bytes
    bool is_swapped; // its bytes lie in the opposite order to this machine's
} vtk_type;

#define VTK_DOUBLE ((vtk_type){VTK_REAL, sizeof(double), false})
#define IS_LITTLE_ENDIAN (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)

typedef ARRAY(char) byte_array;

// A list of cells is the arrays "connectivity" and "offsets", which says where each cell ends in the first.
typedef struct vtk_array {
    vtk_section section;
    char name[64];
    vtk_type type;
    size_t components;
    size_t line;
    const char *values; // texts each end with a zero
    size_t bytes;
    byte_array own; // holds the values, unless they lie in the appended data
} vtk_array;

// Starts zeroed.
typedef struct vtk_data {
    size_t points;
    ARRAY(vtk_array) arrays;
    byte_array appended;
} vtk_data;

typedef prill_status vtk_parser(input *file, vtk_data *data, prill_error *error);

// By its name in either kind of file.
vtk_type vtk_type_called(const char *name, bool is_swapped);

double vtk_number(vtk_type type, const char *bytes);

// The array lasts until the next one is added.
prill_status vtk_add_array(vtk_data *data, vtk_section section, const char *name, size_t line, vtk_array **added,
                           prill_error *error);

// Adds to the values that the array owns.
prill_status vtk_append(vtk_array *array, const void *bytes, size_t count, prill_error *error);

// Null if there is none. A null name stands for any.
const vtk_array *vtk_find(const vtk_data *data, vtk_section section, const char *name);

size_t vtk_count(const vtk_array *array); // of values; zero if the array is null
double vtk_value(const vtk_array *array, size_t index);

// Refuses an array that has not exactly so many numbers.
prill_status vtk_check_count(const input *file, const vtk_array *array, double count, prill_error *error);

void vtk_release(vtk_data *data);

// spheres.c
prill_status vtk_read_spheres(vtk_parser *parse, input *file, particle_set *set, note_list *notes, prill_error *error);

// The same, but it adds to the set, and does not sort it.
prill_status vtk_add_spheres(vtk_parser *parse, input *file, particle_set *set, note_list *notes, prill_error *error);

// mesh.c
bool vtk_has_only_vertices(const vtk_data *data);
prill_status vtk_take_triangles(const input *file, const vtk_data *data, triangle_array *triangles, prill_error *error);

#endif
