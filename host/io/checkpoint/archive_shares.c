// The tables of a distributed world. They are as one process would write them, and no rank holds the whole of one.
#include "io/checkpoint/archive.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

enum {
    IDS_AT_ONCE = 1 << 14,
    LONGEST_GAP = HOME_RUN / 2, // of others' rows, that is read rather than skipped
};

typedef struct table {
    archive *store;
    const char *group;
    const archive_column *columns;
    row_array rows;
    slab done;
} table;

static prill_status write_slab(void *context, void *rows, size_t count, prill_error *error) {
    (void)error;
    table *self = context;
    self->done.count = count;
    archive_slab(self->store, self->group, self->columns, rows, self->rows.item_bytes, self->done);
    self->done.first += count;
    return self->store->status;
}

// Reads a span into the room after the array, and closes up those that are this rank's.
static void read_span(table *self, const uint32_t *ids, slab span) {
    const row_array rows = self->rows;
    const size_t bytes = rows.item_bytes;
    if (!archive_note(self->store, memory_reserve(rows.items_address, rows.capacity, *rows.count + span.count, bytes,
                                                  self->store->error)))
        return;
    char *read = memset(first_row(rows) + *rows.count * bytes, 0, span.count * bytes);
    archive_slab(self->store, self->group, self->columns, read, bytes, span);
    for (size_t k = 0; k < span.count; k++)
        if (is_at_home(self->store->ranks, ids[k]))
            memmove(first_row(rows) + (*rows.count)++ * bytes, read + k * bytes, bytes);
}

static void read_own_rows(table *self, const uint32_t *ids, slab some) {
    const communicator *ranks = self->store->ranks;
    for (size_t first = 0, end; first < some.count; first = end) {
        end = first + 1;
        if (!is_at_home(ranks, ids[first]))
            continue;
        for (size_t next = end; next < some.count && next < end + LONGEST_GAP; next++)
            end = is_at_home(ranks, ids[next]) ? next + 1 : end;
        read_span(self, ids + first, (slab){some.first + first, end - first, some.total});
    }
}

static void read_share(table *self, const char *id_name) {
    const archive_column id_column[] = {{id_name, 0, sizeof(uint32_t), HOLDS_WORD32, NULL}, {0}};
    archive *store = self->store;
    slab some = {.total = archive_length(store, self->group, self->columns)};
    uint32_t ids[IDS_AT_ONCE] = {0};
    for (; some.first < some.total && store->status == PRILL_OK; some.first += some.count) {
        some.count = some.total - some.first < IDS_AT_ONCE ? some.total - some.first : IDS_AT_ONCE;
        archive_slab(store, self->group, id_column, ids, sizeof *ids, some);
        read_own_rows(self, ids, some);
    }
}

void archive_shares(archive *store, const char *group, const archive_column *columns, const char *id_name,
                    row_array rows, homed_rows own) {
    table self = {store, group, columns, rows, {0}};
    if (!store->ranks) {
        archive_rows(store, group, columns, rows.items_address, rows.count, rows.capacity, rows.item_bytes);
    } else if (store->is_reading) {
        read_share(&self, id_name);
    } else if (store->status == PRILL_OK) {
        self.done.total = ranks_total(store->ranks, own.count);
        archive_note(store, stream_to_leader(store->ranks, own, write_slab, &self, store->error));
    }
}
