// What a run writes, and how far that has got.
#ifndef PRILL_IO_CHECKPOINT_LEDGER_H
#define PRILL_IO_CHECKPOINT_LEDGER_H

#include "base/memory.h"
#include "prill/measure.h"

enum frame_kind { FRAMES_VTP, FRAMES_DUMP, FRAMES_XYZ, FRAMES_CSV, FRAMES_NONE };
extern const char *const frame_words[]; // also the frames' extensions

typedef struct output_plan {
    double every, checkpoint_every; // in simulated time; zero where they are left to the run
    enum frame_kind frames;
    bool lists_contacts;
} output_plan;

// Whether a row of statistics comes with any file of spheres or contacts.
static inline bool has_frames(const output_plan *plan) {
    return plan->frames != FRAMES_NONE || plan->lists_contacts;
}

// All that a wall has taken since the start.
typedef struct wall_total {
    prill_vec3 impulse, angular_impulse;
    double work;
} wall_total;

// Starts zeroed. It counts only the rows that are on schedule, so a resumed run drops the one that marked an early end.
typedef struct run_ledger {
    uint64_t id;             // tells this run's folder from another's
    uint64_t next_step;      // one more than that of the last row; zero before the first
    uint64_t stats_bytes;    // of stats.csv, up to that row
    uint32_t stats_crc32;    // likewise
    ARRAY(wall_total) walls; // at that row
} run_ledger;

#endif
