// Tables in an HDF5 file, a dataset to each column. The same calls write a file and read it, so that a layout is set
// down once. After a failure the calls do nothing, and archive_write or archive_read reports it.
#ifndef PRILL_IO_CHECKPOINT_ARCHIVE_H
#define PRILL_IO_CHECKPOINT_ARCHIVE_H

#include "model/ranks/homes.h"

typedef enum column_kind {
    HOLDS_REAL, // one double, or several
    HOLDS_WORD32,
    HOLDS_WORD64,
    HOLDS_FLAG,
    HOLDS_TEXT,   // a pointer; reading allocates it
    HOLDS_LABEL,  // an array of characters
    HOLDS_CHOICE, // an enumeration, stored as its word
} column_kind;

// A list of them ends with a null name. Its first column gives the number of rows.
typedef struct archive_column {
    const char *name;
    size_t offset, bytes;
    column_kind kind;
    const char *const *words; // of a choice; ends with null
} archive_column;

// clang-format off
#define MEMBER_OF(type, member) (((type *)0)->member) // NOLINT(bugprone-macro-parentheses): a type
#define KIND_OF(value) _Generic((value), \
    double: HOLDS_REAL, double *: HOLDS_REAL, real3: HOLDS_REAL, range: HOLDS_REAL, long_sum: HOLDS_REAL, \
    int: HOLDS_WORD32, uint32_t: HOLDS_WORD32, uint64_t: HOLDS_WORD64, bool: HOLDS_FLAG, \
    char *: HOLDS_TEXT, const char *: HOLDS_TEXT)
#define PLACE_OF(type, member) offsetof(type, member), sizeof MEMBER_OF(type, member)
#define COLUMN(name, type, member) {name, PLACE_OF(type, member), KIND_OF(MEMBER_OF(type, member)), NULL}
#define LABEL(name, type, member) {name, PLACE_OF(type, member), HOLDS_LABEL, NULL}
#define CHOICE(name, type, member, words) {name, PLACE_OF(type, member), HOLDS_CHOICE, words}
// clang-format on

typedef struct archive {
    int64_t file; // HDF5's handle
    const char *path;
    bool is_reading;
    communicator *ranks; // all read, but only the leader writes; may be null
    prill_status status;
    prill_error *error;
} archive;

// One record, whose members become scalars. In reading, a column that the file lacks leaves its member as it is.
void archive_record(archive *store, const char *group, const archive_column *columns, void *record);

// Every item of an ARRAY. In reading, the array must be empty; a column that the file lacks is zero, and a group that
// it lacks has no rows.
#define ARCHIVE_ROWS(store, group, columns, array)                                                                     \
    archive_rows((store), (group), (columns), &(array).items, &(array).count, &(array).capacity, sizeof *(array).items)
void archive_rows(archive *store, const char *group, const archive_column *columns, void *items_address, size_t *count,
                  size_t *capacity, size_t item_bytes);

// A stretch of a table's rows. In writing, the first makes the datasets.
typedef struct slab {
    size_t first, count, total;
} slab;

size_t archive_length(archive *store, const char *group, const archive_column *columns);
void archive_slab(archive *store, const char *group, const archive_column *columns, void *records, size_t item_bytes,
                  slab rows);

// archive_shares.c. As archive_rows, for a group with a column that names spheres. Each rank has the rows of those
// whose home it is. `own` is unused in reading.
#define ARCHIVE_SHARES(store, group, columns, array)                                                                   \
    archive_shares((store), (group), (columns), "id", ROWS_OF(array), HOMED_ROWS(array, id))
void archive_shares(archive *store, const char *group, const archive_column *columns, const char *id_name,
                    row_array rows, homed_rows own);

bool archive_has(const archive *store, const char *group);

// Fails the reading of a group whose values make no sense.
void archive_refuse(archive *store, const char *group);

// Keeps the first failure. Returns whether all is still well.
static inline bool archive_note(archive *store, prill_status status) {
    if (store->status == PRILL_OK)
        store->status = status;
    return store->status == PRILL_OK;
}

#endif
