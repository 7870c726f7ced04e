#include "io/run/spool.h"

#include "base/error.h"
#include "io/text/input.h"
#include "io/text/output.h"
#include "model/ranks/homes.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// It loses its name at once, so nothing is left of it however the run ends.
static prill_status open_spool(spool *self, prill_error *error) {
    char *name;
    TRY(path_beside(self->path, ".prill-XXXXXX", &name, error));
    const int descriptor = mkstemp(name);
    if (descriptor >= 0)
        unlink(name);
    free(name);
    self->stream = descriptor >= 0 ? fdopen(descriptor, "w+b") : NULL;
    return self->stream ? PRILL_OK : fail_to_write(self->path, errno, error);
}

typedef struct spooling {
    spool *self;
    size_t item_bytes;
} spooling;

static prill_status append_rows(void *context, void *rows, size_t count, prill_error *error) {
    const spooling *work = context;
    work->self->bytes += count * work->item_bytes;
    return fwrite(rows, work->item_bytes, count, work->self->stream) == count
               ? PRILL_OK
               : fail_to_write(work->self->path, errno, error);
}

// An array of the frame, and where it begins in the file.
typedef struct spooled {
    void *address; // of the frame's pointer; null for rows that go on from the last
    homed_rows own;
    size_t start;
} spooled;

static homed_rows rows_of_contacts(const frame_contact *first, size_t count) {
    return (homed_rows){first, count, sizeof *first, count ? &first->first : NULL, sizeof *first};
}

// Those with the shortest items come last, so that all are aligned.
static size_t list_arrays(const model *contents, particle_frame *frame, size_t pairs, spooled *arrays) {
    spooled *next = arrays;
#define BESIDE_SPHERES(member)                                                                                         \
    (spooled){&frame->member, rows_beside_spheres(contents, frame->member, sizeof *frame->member), 0}
    *next++ = (spooled){&frame->contacts, rows_of_contacts(frame->contacts, pairs), 0};
    *next++ = (spooled){
        NULL, rows_of_contacts(frame->contacts ? frame->contacts + pairs : NULL, frame->contact_count - pairs), 0};
    const prill_bond *bonds = frame->bonds;
    *next++ = (spooled){
        &frame->bonds, {bonds, frame->bond_count, sizeof *bonds, bonds ? &bonds->first : NULL, sizeof *bonds}, 0};
    *next++ = BESIDE_SPHERES(spheres);
    FOR_OPTIONAL_ROWS_OF (contents, row) {
        const double **column = &frame->optional[row - FIRST_OPTIONAL_ROW];
        *next++ = (spooled){column, rows_beside_spheres(contents, *column, width_of_row(row) * sizeof **column), 0};
    }
    if (frame->forces) {
        *next++ = BESIDE_SPHERES(forces);
        *next++ = BESIDE_SPHERES(loads);
        *next++ = BESIDE_SPHERES(contact_counts);
    }
    return (size_t)(next - arrays);
}

static prill_status map_spool(spool *self, prill_error *error) {
    self->bytes++; // nothing cannot be mapped
    if (fputc(0, self->stream) == EOF || fflush(self->stream) != 0)
        return fail_to_write(self->path, errno, error);
    void *mapped = mmap(NULL, self->bytes, PROT_READ, MAP_SHARED, fileno(self->stream), 0);
    self->mapped = mapped == MAP_FAILED ? NULL : mapped;
    return self->mapped ? PRILL_OK : fail_to_write(self->path, errno, error);
}

prill_status spool_frame(spool *self, const model *contents, const char *path, particle_frame *frame, size_t pairs,
                         prill_error *error) {
    communicator *ranks = contents->ranks;
    spooled arrays[OPTIONAL_COUNT + 7];
    const size_t count = list_arrays(contents, frame, pairs, arrays);
    self->path = path;
    if (is_leader(ranks))
        TRY(open_spool(self, error));
    for (spooled *each = arrays; each < arrays + count; each++) {
        each->start = self->bytes;
        TRY(stream_to_leader(ranks, each->own, append_rows, &(spooling){self, each->own.item_bytes}, error));
    }
    frame->contact_count = ranks_total(ranks, frame->contact_count);
    frame->bond_count = ranks_total(ranks, frame->bond_count);
    frame->count = model_count(contents);
    if (!is_leader(ranks))
        return PRILL_OK;
    TRY(map_spool(self, error));
    for (const spooled *each = arrays; each < arrays + count; each++)
        if (each->address)
            memcpy(each->address, &(char *){(char *)self->mapped + each->start}, sizeof(char *));
    return PRILL_OK;
}

void spool_close(spool *self) {
    if (self->mapped)
        munmap(self->mapped, self->bytes);
    if (self->stream)
        fclose(self->stream);
    *self = (spool){0};
}
