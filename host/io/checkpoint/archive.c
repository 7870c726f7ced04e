#include "io/checkpoint/archive.h"

#include "base/error.h"
#include "io/text/output.h"

#include <errno.h>
#include <hdf5.h>
#include <stdlib.h>
#include <string.h>

// One column of some records, on its way to or from a dataset.
typedef struct transfer {
    const archive_column *column;
    char name[128];
    char *records;
    size_t count, stride;
    size_t first, total; // among the dataset's rows
    bool is_scalar;
    size_t cell_bytes; // of one row in `cells`
    char *cells;
    hid_t dataset, type, space, cell_space;
} transfer;

static bool is_text(column_kind kind) {
    return kind >= HOLDS_TEXT;
}

static hid_t number_type(column_kind kind) {
    return kind == HOLDS_REAL     ? H5T_NATIVE_DOUBLE
           : kind == HOLDS_WORD32 ? H5T_NATIVE_UINT32
           : kind == HOLDS_WORD64 ? H5T_NATIVE_UINT64
                                  : H5T_NATIVE_UINT8;
}

static size_t width_of(const archive_column *column) {
    return column->kind == HOLDS_REAL ? column->bytes / sizeof(double) : 1;
}

static void *member_at(const transfer *moved, size_t row) {
    return moved->records + row * moved->stride + moved->column->offset;
}

static const char *text_at(const transfer *moved, size_t row) {
    const void *member = member_at(moved, row);
    if (moved->column->kind == HOLDS_CHOICE)
        return moved->column->words[*(const uint32_t *)member];
    return moved->column->kind == HOLDS_TEXT ? *(const char *const *)member : member;
}

static prill_status gather(transfer *moved, prill_error *error) {
    const bool has_text = is_text(moved->column->kind);
    moved->cell_bytes = has_text ? 1 : moved->column->bytes;
    for (size_t row = 0; has_text && row < moved->count; row++)
        if (strlen(text_at(moved, row)) >= moved->cell_bytes)
            moved->cell_bytes = strlen(text_at(moved, row)) + 1;
    TRY(ALLOCATE(moved->cells, moved->count * moved->cell_bytes, error));
    for (size_t row = 0; row < moved->count; row++)
        memcpy(moved->cells + row * moved->cell_bytes, has_text ? text_at(moved, row) : member_at(moved, row),
               has_text ? strlen(text_at(moved, row)) : moved->cell_bytes);
    return PRILL_OK;
}

static hid_t make_type(const transfer *moved) {
    if (!is_text(moved->column->kind))
        return H5Tcopy(number_type(moved->column->kind));
    const hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, moved->cell_bytes);
    H5Tset_cset(type, H5T_CSET_UTF8);
    return type;
}

// Narrows the dataset's space to the rows, unless they are all of it.
static void select_rows(transfer *moved) {
    if (moved->count == moved->total)
        return;
    const hsize_t start[] = {moved->first, 0}, sizes[] = {moved->count, width_of(moved->column)};
    const int dimensions = 1 + (sizes[1] > 1);
    if (H5Sget_simple_extent_ndims(moved->space) == dimensions)
        H5Sselect_hyperslab(moved->space, H5S_SELECT_SET, start, NULL, sizes, NULL);
    moved->cell_space = H5Screate_simple(dimensions, sizes, NULL);
}

static hid_t space_of_cells(const transfer *moved) {
    return moved->cell_space < 0 ? H5S_ALL : moved->cell_space;
}

static prill_status write_column(const archive *store, transfer *moved) {
    TRY(gather(moved, store->error));
    const hsize_t sizes[] = {moved->total, width_of(moved->column)};
    moved->type = make_type(moved);
    moved->space = H5Screate_simple(!moved->is_scalar + (sizes[1] > 1), sizes + moved->is_scalar, NULL);
    const hid_t links = H5Pcreate(H5P_LINK_CREATE);
    H5Pset_create_intermediate_group(links, 1);
    moved->dataset =
        moved->first ? H5Dopen2(store->file, moved->name, H5P_DEFAULT)
                     : H5Dcreate2(store->file, moved->name, moved->type, moved->space, links, H5P_DEFAULT, H5P_DEFAULT);
    H5Pclose(links);
    select_rows(moved);
    if (H5Dwrite(moved->dataset, moved->type, space_of_cells(moved), moved->space, H5P_DEFAULT, moved->cells) >= 0)
        return PRILL_OK;
    if (store->ranks) // then it is written straight to the disk
        return fail_to_write(store->path, errno, store->error);
    return FAIL(store->error, PRILL_SYSTEM_FAILURE, "cannot write %s: no memory is left for %s", store->path,
                moved->name);
}

static prill_status misshapen(const archive *store, const transfer *moved) {
    return FAIL(store->error, PRILL_BAD_INPUT, "%s: the dataset %s has the wrong shape, type or value", store->path,
                moved->name);
}

static prill_status take_text(const archive *store, const transfer *moved, const char *text, void *member) {
    const archive_column *column = moved->column;
    if (column->kind == HOLDS_TEXT)
        return copy_text(text, member, store->error);
    if (column->kind == HOLDS_LABEL && strlen(text) < column->bytes) {
        memcpy(member, text, strlen(text) + 1);
        return PRILL_OK;
    }
    for (uint32_t choice = 0; column->kind == HOLDS_CHOICE && column->words[choice]; choice++) {
        *(uint32_t *)member = choice;
        if (strcmp(column->words[choice], text) == 0)
            return PRILL_OK;
    }
    return misshapen(store, moved);
}

static prill_status scatter(const archive *store, const transfer *moved) {
    for (size_t row = 0; row < moved->count; row++) {
        char *cell = moved->cells + row * moved->cell_bytes;
        if (is_text(moved->column->kind)) {
            cell[moved->cell_bytes - 1] = '\0';
            TRY(take_text(store, moved, cell, member_at(moved, row)));
        } else if (moved->column->kind == HOLDS_FLAG) {
            *(bool *)member_at(moved, row) = *cell;
        } else {
            memcpy(member_at(moved, row), cell, moved->cell_bytes);
        }
    }
    return PRILL_OK;
}

// Gives the number of values, or zero if there is no such dataset. The file must hold all that the header declares.
static prill_status open_column(const archive *store, transfer *moved, size_t *values) {
    *values = 0;
    moved->dataset = H5Dopen2(store->file, moved->name, H5P_DEFAULT);
    if (moved->dataset < 0)
        return PRILL_OK;
    const hid_t stored = H5Dget_type(moved->dataset);
    const size_t value_bytes = H5Tget_size(stored);
    H5Tclose(stored);
    moved->space = H5Dget_space(moved->dataset);
    moved->cell_bytes = is_text(moved->column->kind) ? value_bytes : moved->column->bytes;
    *values = (size_t)H5Sget_simple_extent_npoints(moved->space);
    hsize_t file_bytes = 0;
    H5Fget_filesize(store->file, &file_bytes);
    return value_bytes && *values <= file_bytes / value_bytes ? PRILL_OK : misshapen(store, moved);
}

static prill_status read_column(const archive *store, transfer *moved) {
    size_t values;
    TRY(open_column(store, moved, &values));
    if (!values)
        return PRILL_OK;
    if (values != moved->total * width_of(moved->column))
        return misshapen(store, moved);
    TRY(ALLOCATE(moved->cells, moved->count * moved->cell_bytes, store->error));
    moved->type = make_type(moved);
    select_rows(moved);
    if (H5Dread(moved->dataset, moved->type, space_of_cells(moved), moved->space, H5P_DEFAULT, moved->cells) < 0)
        return misshapen(store, moved);
    return scatter(store, moved);
}

static transfer begin_transfer(transfer rows, const char *group, const archive_column *column) {
    rows.column = column;
    rows.dataset = rows.type = rows.space = rows.cell_space = H5I_INVALID_HID;
    snprintf(rows.name, sizeof rows.name, "%s/%s", group, column->name);
    return rows;
}

static void end_transfer(archive *store, transfer *moved, prill_status status) {
    archive_note(store, status);
    free(moved->cells);
    const hid_t handles[] = {moved->dataset, moved->type, moved->space, moved->cell_space};
    for (size_t i = 0; i < COUNT_OF(handles); i++)
        if (handles[i] >= 0)
            H5Idec_ref(handles[i]);
}

static void transfer_columns(archive *store, const char *group, const archive_column *columns, transfer rows) {
    for (; columns->name && rows.count && (store->is_reading || is_leader(store->ranks)) && store->status == PRILL_OK;
         columns++) {
        transfer moved = begin_transfer(rows, group, columns);
        end_transfer(store, &moved, (store->is_reading ? read_column : write_column)(store, &moved));
    }
}

void archive_refuse(archive *store, const char *group) {
    if (store->status == PRILL_OK)
        store->status = FAIL(store->error, PRILL_BAD_INPUT, "%s: the group %s holds values that no run can have",
                             store->path, group);
}

void archive_record(archive *store, const char *group, const archive_column *columns, void *record) {
    transfer_columns(store, group, columns, (transfer){.records = record, .count = 1, .total = 1, .is_scalar = true});
}

size_t archive_length(archive *store, const char *group, const archive_column *columns) {
    size_t values = 0;
    if (store->is_reading && store->status == PRILL_OK) {
        transfer first = begin_transfer((transfer){0}, group, columns);
        end_transfer(store, &first, open_column(store, &first, &values));
    }
    return values / width_of(columns);
}

void archive_slab(archive *store, const char *group, const archive_column *columns, void *records, size_t item_bytes,
                  slab rows) {
    transfer_columns(
        store, group, columns,
        (transfer){
            .records = records, .count = rows.count, .stride = item_bytes, .first = rows.first, .total = rows.total});
}

void archive_rows(archive *store, const char *group, const archive_column *columns, void *items_address, size_t *count,
                  size_t *capacity, size_t item_bytes) {
    const size_t rows = archive_length(store, group, columns);
    if (store->status != PRILL_OK ||
        (rows && !archive_note(store, memory_reserve(items_address, capacity, rows, item_bytes, store->error))))
        return;
    char *records;
    memcpy(&records, items_address, sizeof records);
    if (rows) {
        memset(records, 0, rows * item_bytes);
        *count = rows;
    }
    archive_slab(store, group, columns, records, item_bytes, (slab){0, *count, *count});
}

bool archive_has(const archive *store, const char *group) {
    return H5Lexists(store->file, group, H5P_DEFAULT) > 0;
}
