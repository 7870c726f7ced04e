#include "cli/rank_figures.h"

#include "base/hash.h"
#include "opencl/runtime/device.h"

#include <string.h>

static bool differs(communicator *ranks, uint32_t own) {
    return ranks_greatest(ranks, own) != ranks_least(ranks, own);
}

prill_status check_devices_agree(prill_world *world, prill_error *error) {
    communicator *ranks = world_model(world)->ranks;
    if (!ranks)
        return PRILL_OK;
    const prill_device_info *own = &world_backend(world)->device->info;
    if (differs(ranks, own->lanes))
        return FAIL(error, PRILL_BAD_INPUT,
                    "the ranks' devices differ in their lanes; choose with --device or --lanes");
    if (differs(ranks,
                (uint32_t)hash_bytes(own->name, strlen(own->name), hash_bytes(own->driver, strlen(own->driver), 0))))
        return world_warn(world, error, "the ranks have different devices or drivers, so results may not repeat");
    return PRILL_OK;
}

static void merge_traffic(void *into, const void *other) {
    add_traffic(into, *(const traffic *)other, 1);
}

rank_figures find_rank_figures(const prill_world *world) {
    communicator *ranks = world_model(world)->ranks;
    const balance shares = world_backend(world)->shares;
    rank_figures found = {count_ranks(ranks),
                          {.imbalance = greatest(shares.imbalance, 1), .worst = greatest(shares.worst, 1)},
                          .ghosts = ranks_total(ranks, shares.ghosts)};
    add_traffic(&found.exchanged, world->exchanged, 1.0 / found.ranks);
    ranks_merge(ranks, &found.exchanged, sizeof found.exchanged, merge_traffic);
    return found;
}

json_t *with_rank_figures(json_t *summary, rank_figures figures) {
    summary = json_with_count(summary, "ranks", figures.ranks);
    summary = json_with_number(summary, "imbalance", figures.shares.imbalance);
    summary = json_with_number(summary, "worst_imbalance", figures.shares.worst);
    summary = json_with_count(summary, "ghosts", figures.ghosts);
    summary = json_with_number(summary, "exchange_seconds", figures.exchanged.seconds);
    summary = json_with_number(summary, "messages", figures.exchanged.messages);
    summary = json_with_number(summary, "message_bytes", figures.exchanged.bytes);
    return json_with_number(summary, "collectives", figures.exchanged.collectives);
}

void print_rank_figures(rank_figures figures) {
    printf("ranks       %u, with an imbalance of %.3f and at worst %.3f; each waited %.3g s for the others\n",
           figures.ranks, figures.shares.imbalance, figures.shares.worst, figures.exchanged.seconds);
}
