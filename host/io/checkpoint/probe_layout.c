// Probes in a checkpoint, and the totals at the last row that a run has written.
#include "io/checkpoint/parts.h"
#include "world/world.h"

// clang-format off
static const archive_column probe_columns[] = {
    LABEL("name", probe, name),
    CHOICE("shape", probe, shape, WORDS("box", "plane")),
    COLUMN("min", probe, box.low),
    COLUMN("max", probe, box.high),
    COLUMN("point", probe, point),
    COLUMN("normal", probe, normal),
    COLUMN("crossed", probe, crossed),
    {0},
};

static const archive_column total_columns[] = {
    COLUMN("impulse", wall_total, impulse),
    COLUMN("angular_impulse", wall_total, angular_impulse),
    COLUMN("work", wall_total, work),
    {0},
};
// clang-format on

void lay_out_probes(archive *store, scene *run) {
    ARCHIVE_ROWS(store, "/probes", probe_columns, run->world->model.probes);
    ARCHIVE_ROWS(store, "/run/written/walls", total_columns, run->ledger.walls);
}

bool probes_need_machines(const scene *run) {
    (void)run;
    return false;
}
