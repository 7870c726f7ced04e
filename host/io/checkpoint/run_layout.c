// A run's end and output in a checkpoint.
#include "io/checkpoint/layout.h"
#include "io/checkpoint/parts.h"

// clang-format off
static const archive_column run_columns[] = {
    COLUMN("id", scene, ledger.id),
    COLUMN("last_step", scene, steps),
    COLUMN("output/every", scene, output.every),
    COLUMN("output/checkpoint_every", scene, output.checkpoint_every),
    CHOICE("output/frames", scene, output.frames, frame_words),
    COLUMN("output/contacts", scene, output.lists_contacts),
    COLUMN("written/next_step", scene, ledger.next_step),
    COLUMN("written/stats_bytes", scene, ledger.stats_bytes),
    COLUMN("written/stats_crc32", scene, ledger.stats_crc32),
    {0},
};
// clang-format on

void checkpoint_run_layout(archive *store, void *subject) {
    archive_record(store, "/run", run_columns, subject);
}

void lay_out_run(archive *store, scene *run) {
    checkpoint_run_layout(store, run);
}

bool run_needs_machines(const scene *run) {
    (void)run;
    return false;
}
