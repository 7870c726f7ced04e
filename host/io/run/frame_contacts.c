#include "io/run/frame_contacts.h"

#include "base/error.h"
#include "model/ranks/homes.h"
#include "model/ranks/neighbourhood.h"
#include "reference/measuring.h"

#include <stdlib.h>

typedef struct listing {
    neighbourhood *near; // only for a distributed world
    pair_force_array pairs;
    wall_contact_array on_walls;
} listing;

static frame_contact contact_of_pair(const model *contents, const pair_force *pair) {
    const prill_sphere *first = &contents->spheres.items[pair->first], *second = &contents->spheres.items[pair->second];
    const real3 point = add_scaled3(add3(first->position, contents->origin), pair->normal,
                                    -contact_arm(first->radius, second->radius, pair->overlap));
    return (frame_contact){first->id, second->id, pair->overlap, pair->force, point, pair->normal, NO_WALL};
}

static prill_status list_here(const model *contents, listing *work, bool with_walls, frame_contacts *listed,
                              prill_error *error) {
    TRY(list_contact_forces(contents, &work->pairs, with_walls ? &work->on_walls : NULL, error));
    TRY(ARRAY_RESERVE(listed->all, work->pairs.count + work->on_walls.count + 1, error));
    for (const pair_force *own = work->pairs.items; own < work->pairs.items + work->pairs.count; own++)
        if (!work->near || neighbourhood_owns(work->near, own->first))
            listed->all.items[listed->all.count++] = contact_of_pair(contents, own);
    listed->pairs = listed->all.count;
    for (size_t k = 0; k < work->on_walls.count; k++) {
        const prill_wall_contact *own = &work->on_walls.items[k];
        if (!work->near || neighbourhood_owns_id(work->near, own->id))
            listed->all.items[listed->all.count++] =
                (frame_contact){own->id, 0, own->overlap, own->force, own->point, own->normal, own->wall};
    }
    return PRILL_OK;
}

static int compare_contacts(const void *a, const void *b) {
    const frame_contact *one = a, *other = b;
    const int orders[] = {compare_words(!one->second, !other->second), compare_words(one->first, other->first),
                          compare_words(one->second, other->second), compare_words(one->wall, other->wall),
                          compare_points(&one->normal, &other->normal)};
    size_t k = 0;
    while (k + 1 < COUNT_OF(orders) && !orders[k])
        k++;
    return orders[k];
}

static prill_status list_with_ranks(const model *contents, listing *work, bool with_walls, frame_contacts *listed,
                                    prill_error *error) {
    TRY(neighbourhood_gather(contents, &work->near, error));
    TRY(list_here(&work->near->local, work, with_walls, listed, error));
    TRY(send_home(contents->ranks, ROWS_OF(listed->all), offsetof(frame_contact, first), error));
    qsort(listed->all.items, listed->all.count, sizeof(frame_contact), compare_contacts);
    for (listed->pairs = 0; listed->pairs < listed->all.count && listed->all.items[listed->pairs].second;)
        listed->pairs++;
    return PRILL_OK;
}

prill_status list_frame_contacts(const model *contents, bool with_walls, frame_contacts *listed, prill_error *error) {
    listing work = {0};
    const prill_status status =
        (contents->ranks ? list_with_ranks : list_here)(contents, &work, with_walls, listed, error);
    neighbourhood_release(work.near);
    free(work.pairs.items);
    free(work.on_walls.items);
    return status;
}
