// Where the host keeps a sphere of a world that is distributed among ranks. Each rank's model has all the scenery, and
// the spheres whose home it is. That goes by id alone, so it never changes, wherever the sphere is being stepped.
#ifndef PRILL_MODEL_RANKS_HOMES_H
#define PRILL_MODEL_RANKS_HOMES_H

#include "model/model.h"

// The ranks take runs of so many ids in turn. So their shares stay even as spheres come and go.
enum { HOME_RUN = 512 };

static inline uint32_t home_rank(const communicator *ranks, uint32_t id) {
    return id / HOME_RUN % ranks->size;
}

static inline bool is_at_home(const communicator *ranks, uint32_t id) {
    return !ranks || home_rank(ranks, id) == ranks->rank;
}

// Of the spheres of all ranks.
static inline uint64_t model_count(const model *world) {
    return world->spheres.count + world->elsewhere;
}

// After spheres have come or gone on any rank.
void model_recount(model *world);

// How many a world can hold.
static inline uint32_t most_spheres(const communicator *ranks) {
    return ranks ? PRILL_MAX_ID : PRILL_MAX_SPHERES;
}

// Refuses what is not built for a distributed world. `what` is a plural, such as "clumps".
prill_status refuse_if_distributed(const model *world, const char *what, prill_error *error);

// Sends each row to the home of the id that it has at this offset. The array then holds the rows that have come.
prill_status send_home(communicator *ranks, row_array rows, size_t id_offset, prill_error *error);

// For rows that begin with an id.
int compare_first_words(const void *a, const void *b);
void sort_by_first_word(row_array rows);

// Rows that are at home, in order of id. Their ids need not lie in them.
typedef struct homed_rows {
    const void *rows;
    size_t count, item_bytes;
    const uint32_t *ids;
    size_t id_stride; // in bytes
} homed_rows;

#define HOMED_ROWS(array, member)                                                                                      \
    ((homed_rows){(array).items, (array).count, sizeof *(array).items, (array).count ? &(array).items->member : NULL,  \
                  sizeof *(array).items})

// One row for each of the model's spheres.
homed_rows rows_beside_spheres(const model *world, const void *rows, size_t item_bytes);

// Shows the leader all ranks' rows in order of id, a few runs at a time.
typedef prill_status row_taker(void *context, void *rows, size_t count, prill_error *error);
prill_status stream_to_leader(communicator *ranks, homed_rows own, row_taker *take, void *context, prill_error *error);

#endif
