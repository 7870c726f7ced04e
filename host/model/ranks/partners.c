#include "model/ranks/partners.h"

#include "base/error.h"
#include "model/bonds.h"
#include "model/cell.h"
#include "model/ranks/homes.h"

#include <stdlib.h>

typedef struct query {
    uint32_t id, asker;
} query;

typedef struct reply {
    query to;
    prill_sphere sphere;
    bonded_turn turn; // with id 0 if it has none
} reply;

typedef struct fetching {
    ARRAY(query) queries;
    ARRAY(reply) replies;
} fetching;

static prill_status ask(const model *world, fetching *work, prill_error *error) {
    for (const bond *own = world->bonds.items; own < world->bonds.items + world->bonds.count; own++)
        if (!is_at_home(world->ranks, own->second))
            TRY(ARRAY_PUSH(work->queries, ((query){own->second, world->ranks->rank}), error));
    sort_by_first_word(ROWS_OF(work->queries));
    size_t kept = 0;
    for (size_t k = 0; k < work->queries.count; k++)
        if (!kept || work->queries.items[k].id != work->queries.items[kept - 1].id)
            work->queries.items[kept++] = work->queries.items[k];
    work->queries.count = kept;
    return send_home(world->ranks, ROWS_OF(work->queries), offsetof(query, id), error);
}

static size_t address_asker(void *context, const void *row, uint32_t *ranks) {
    (void)context;
    *ranks = ((const reply *)row)->to.asker;
    return 1;
}

static prill_status answer(const model *world, fetching *work, prill_error *error) {
    for (const query *own = work->queries.items; own < work->queries.items + work->queries.count; own++) {
        const prill_sphere *sphere = model_find_sphere(world, own->id);
        const bonded_turn *turn = model_find_turn(world, own->id);
        if (sphere)
            TRY(ARRAY_PUSH(work->replies, ((reply){*own, *sphere, turn ? *turn : (bonded_turn){0}}), error));
    }
    return ranks_send_rows(world->ranks, work->replies.items, work->replies.count, address_asker, NULL,
                           ROWS_OF(work->replies), error);
}

static prill_status fetch(model *world, fetching *work, prill_error *error) {
    bond_partners *kept = &world->partners;
    kept->spheres.count = kept->turns.count = 0;
    TRY(ask(world, work, error));
    TRY(answer(world, work, error));
    sort_by_first_word(ROWS_OF(work->replies));
    for (const reply *own = work->replies.items; own < work->replies.items + work->replies.count; own++) {
        TRY(ARRAY_PUSH(kept->spheres, own->sphere, error));
        if (own->turn.id)
            TRY(ARRAY_PUSH(kept->turns, own->turn, error));
    }
    const periods box = model_periods(world);
    kept->has_any_bonds = ranks_any(world->ranks, world->bonds.count > 0);
    kept->widest_gap = ranks_greatest(world->ranks, widest_bonded_gap(world, &box));
    return PRILL_OK;
}

prill_status model_fetch_partners(model *world, prill_error *error) {
    fetching work = {0};
    const prill_status status = world->ranks && world->bond_sets.count ? fetch(world, &work, error) : PRILL_OK;
    free(work.queries.items);
    free(work.replies.items);
    return status;
}
