// What a particle file can say about a sphere, and the names that it goes by.
#ifndef PRILL_IO_PARTICLES_COLUMNS_H
#define PRILL_IO_PARTICLES_COLUMNS_H

#include "io/particles/frame.h"
#include "io/tables/table.h"
#include "io/text/notes.h"

// An optional column of a world takes one number here, or three in a row.
#define AS_FILE_COLUMNS(name, shape, ...) COLUMN_##name, COLUMN_##name##_LAST = COLUMN_##name + WIDTH_OF(shape) - 1,

// In the order of writing.
// clang-format off
typedef enum sphere_column {
    COLUMN_X, COLUMN_Y, COLUMN_Z, COLUMN_RADIUS,
    COLUMN_VX, COLUMN_VY, COLUMN_VZ,
    COLUMN_WX, COLUMN_WY, COLUMN_WZ, COLUMN_MASS,
    COLUMN_AX, COLUMN_AY, COLUMN_AZ, COLUMN_FIXED,
    COLUMN_FX, COLUMN_FY, COLUMN_FZ, COLUMN_LOAD, COLUMN_CONTACTS,
    OPTIONAL_COLUMNS(AS_FILE_COLUMNS)
    COLUMN_ID, COLUMN_DIAMETER, COLUMN_DENSITY,
    NUMBER_COLUMNS, COLUMN_MATERIAL = NUMBER_COLUMNS, COLUMN_TYPE,
    ALL_COLUMNS, NO_COLUMN = ALL_COLUMNS
} sphere_column;
// clang-format on

enum { FIRST_OPTIONAL = COLUMN_CONTACTS + 1, OPTIONAL_NUMBERS = COLUMN_ID - FIRST_OPTIONAL };

typedef uint64_t column_set;
_Static_assert(ALL_COLUMNS < 64, "a column_set has a bit for each column");

#define COLUMN_BIT(which) ((column_set)1 << (which))
#define VECTOR_BITS(first) ((column_set)7 << (first))
#define OPTIONAL_BITS (COLUMN_BIT(COLUMN_ID) - COLUMN_BIT(FIRST_OPTIONAL))

static inline bool has_column(column_set columns, sphere_column which) {
    return columns & COLUMN_BIT(which);
}

extern const table_column sphere_columns[ALL_COLUMNS];

// A column, or the three of a vector, under one name.
typedef struct quantity {
    sphere_column first;
    unsigned width;
    bool is_whole;
    const char *names[5]; // that of VTK files, that of extended XYZ if it differs, then others that are read
} quantity;

// Those that are numbers come first, in the order of their columns. The list ends with a width of zero.
extern const quantity quantities[];

// A clump's id is held as a double, like all optional columns.
static inline bool is_written_whole(const quantity *what) {
    return what->is_whole || what->first == COLUMN_clump;
}

static inline column_set bits_of_quantity(const quantity *what) {
    return (COLUMN_BIT(what->width) - 1) << what->first;
}

// That of a row in the table of optional columns.
const quantity *optional_quantity(size_t index);

// Names the optional columns among these, for a warning; empty if there are none.
name_list optional_names(column_set columns);

// By any of its names, or that of a single column, in any case. Its width is zero if there is none.
quantity quantity_called(const char *name);

// The column of a plain name as ParaView, OVITO, EDEM or Lethe spells it.
table_spelling sphere_column_spelt(const char *plain);

// A flag as a word, such as T or false, or as an empty cell.
bool flag_parse(const char *text, double *value);

// The numbers that a frame has. Those that are zero throughout are left out if they are rare.
column_set frame_columns(const particle_frame *frame);

// Where a frame keeps a quantity: as doubles, or if it is whole as a uint32_t, but for the bool that is `fixed`.
typedef struct column_view {
    const void *records;
    size_t offset, stride;
} column_view;

column_view frame_column(const particle_frame *frame, sphere_column which); // the first of its quantity

static inline const void *column_at(column_view view, size_t index) {
    return (const char *)view.records + index * view.stride + view.offset;
}

// Each name or number has the separator before it. A vector is written whole.
void write_column_names(FILE *stream, column_set columns, char separator);
void write_numbers(FILE *stream, const particle_frame *frame, size_t index, column_set columns, char separator);

#endif
