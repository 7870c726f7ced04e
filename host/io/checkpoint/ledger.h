// What a run writes, and how far that has got.
#ifndef PRILL_IO_CHECKPOINT_LEDGER_H
#define PRILL_IO_CHECKPOINT_LEDGER_H

#include "base/memory.h"
#include "model/probe.h"
#include "model/walls/patch_totals.h"

#include <stdlib.h>

enum frame_kind { FRAMES_VTP, FRAMES_DUMP, FRAMES_XYZ, FRAMES_CSV, FRAMES_NONE };
extern const char *const frame_words[]; // also the frames' extensions
extern const char *const probe_words[]; // by shape

typedef struct output_plan {
    double every, checkpoint_every; // in simulated time; zero where they are left to the run
    enum frame_kind frames;
    bool lists_contacts, lists_wall_contacts, has_wall_loads, lists_bonds;
} output_plan;

static inline bool has_contact_files(const output_plan *plan) {
    return plan->lists_contacts || plan->lists_wall_contacts;
}

// Whether a row of statistics comes with any file of spheres, walls, contacts or bonds.
static inline bool has_frames(const output_plan *plan) {
    return plan->frames != FRAMES_NONE || has_contact_files(plan) || plan->has_wall_loads || plan->lists_bonds;
}

// All that a wall has taken since the start.
typedef struct wall_total {
    prill_vec3 impulse, angular_impulse;
    double work;
} wall_total;

// How far the sampling of a grid has got.
typedef struct grid_tally {
    uint64_t samples;   // since the last frame
    uint64_t next_step; // one more than that of the last sample
} grid_tally;

// Starts zeroed. It counts only the rows that are on schedule, so a resumed run drops the one that marked an early end.
typedef struct run_ledger {
    uint64_t id;             // tells this run's folder from another's
    uint64_t next_step;      // one more than that of the last row; zero before the first
    uint64_t stats_bytes;    // of stats.csv, up to that row
    uint32_t stats_crc32;    // likewise
    ARRAY(wall_total) walls; // at that row

    // With wall_loads, of all the walls in their order: at the last frame, or when they were first asked for.
    ARRAY(patch_total) patches;
    uint64_t patches_step;

    ARRAY(grid_tally) grids;  // by probe; empty if none is a grid
    ARRAY(sphere_sums) cells; // of all the grids in their order; empty if there has been no sample since the last frame
} run_ledger;

static inline void ledger_release(run_ledger *ledger) {
    free(ledger->walls.items);
    free(ledger->patches.items);
    free(ledger->grids.items);
    free(ledger->cells.items);
}

#endif
