// Writing one of VTK's XML files, of one piece, whose arrays are appended as raw bytes.
#ifndef PRILL_IO_FORMATS_VTK_APPENDED_H
#define PRILL_IO_FORMATS_VTK_APPENDED_H

#include "io/particles/columns.h"

enum { MAX_ARRAYS = 32 + OPTIONAL_COUNT };

typedef enum written_type { FLOAT64, INT64, INT32, STRING } written_type;

// `part` is the array's `first` plus the index of a component.
typedef double value_getter(const particle_frame *frame, size_t tuple, unsigned part);

typedef struct written_array {
    const char *section, *name;
    written_type type;
    unsigned components;
    size_t tuples;
    value_getter *get;
    unsigned first;
    column_view stored;       // where there is no getter: one or three values that are copied as they lie
    const char *const *texts; // the values of a STRING; of another type, null or the names of its components
} written_array;

// Arrays of one section follow each other, and the FieldData come first.
typedef struct vtk_piece {
    const particle_frame *frame;
    written_array arrays[MAX_ARRAYS];
    size_t count;
} vtk_piece;

// With the frame's time and step.
vtk_piece piece_begin(const particle_frame *frame);

written_array *piece_add(vtk_piece *piece, const char *section, const char *name, written_type type,
                         unsigned components, size_t tuples, value_getter *get, unsigned first);

// `kind` is PolyData or ImageData. Each list of attributes is empty, or starts with a space.
void piece_write(FILE *stream, const vtk_piece *piece, const char *kind, const char *attributes,
                 const char *piece_attributes);

// The file that lists the frame's pieces, which have these arrays.
void piece_write_index(FILE *stream, const vtk_piece *piece);

#endif
