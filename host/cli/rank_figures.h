// What prill-mpi adds to a run's summary.
#ifndef PRILL_CLI_RANK_FIGURES_H
#define PRILL_CLI_RANK_FIGURES_H

#include "cli/json.h"
#include "world/world.h"

typedef struct rank_figures {
    uint32_t ranks;
    balance shares;
    traffic exchanged; // the mean of the ranks
    uint64_t ghosts;
} rank_figures;

// Refuses devices that cannot share a world, and warns of those whose bits may differ. The world must have started.
prill_status check_devices_agree(prill_world *world, prill_error *error);

rank_figures find_rank_figures(const prill_world *world);
json_t *with_rank_figures(json_t *summary, rank_figures figures);
void print_rank_figures(rank_figures figures);

#endif
