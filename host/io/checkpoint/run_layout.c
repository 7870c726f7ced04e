// A run's end, output and stages in a checkpoint.
#include "io/checkpoint/layout.h"
#include "io/checkpoint/parts.h"
#include "io/checkpoint/stage_list.h"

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

static const archive_column stage_columns[] = {
    COLUMN("name", stage_def, name),
    COLUMN("duration", stage_def, duration),
    COLUMN("ramp", stage_def, ramp),
    COLUMN("set", stage_def, settings),
    CHOICE("until", stage_def, until, WORDS("duration", "speed_below", "above", "below")),
    COLUMN("column", stage_def, column),
    COLUMN("limit", stage_def, limit),
    {0},
};

static const archive_column end_columns[] = {
    COLUMN("step", stage_end, step),
    COLUMN("is_met", stage_end, is_met),
    {0},
};

static const archive_column progress_columns[] = {
    COLUMN("start_time", stage_progress, start_time),
    COLUMN("at_start/next_step", stage_progress, at_start.next_step),
    COLUMN("at_check/next_step", stage_progress, at_check.next_step),
    COLUMN("last_speed", stage_progress, last_speed),
    COLUMN("calm_by", stage_progress, calm_by),
    {0},
};

static const archive_column total_columns[] = {
    {"wall_totals", 0, sizeof(wall_total), HOLDS_REAL, NULL},
    {0},
};
// clang-format on

void checkpoint_run_layout(archive *store, void *subject) {
    archive_record(store, "/run", run_columns, subject);
}

// Whether the world is within its present stage, and that and the rest can be carried out.
static bool are_stages_sound(const stage_list *list, const model *contents) {
    for (size_t i = 0; i < list->defs.count; i++) {
        const stage_def *stage = &list->defs.items[i];
        if (!stage->name || !stage->settings || !stage->column || !(stage->duration > 0 && stage->ramp >= 0))
            return false;
    }
    return list->defs.count <= MOST_STAGES && list->progress.ends.count <= list->defs.count &&
           list->progress.start_time >= 0 && stage_first_step(list) <= contents->steps &&
           (!present_stage(list) || (double)contents->steps < stages_end_step(list, 1, contents->dt));
}

static void lay_out_stages(archive *store, prill_world *world) {
    stage_list *list = stages_of(world);
    if (store->is_reading && store->status == PRILL_OK && archive_has(store, "/stages"))
        archive_note(store, stage_list_make(world, &list, store->error));
    if (!list)
        return;
    ARCHIVE_ROWS(store, "/stages", stage_columns, list->defs);
    ARCHIVE_ROWS(store, "/stages/ends", end_columns, list->progress.ends);
    archive_record(store, "/stages/present", progress_columns, &list->progress);
    ARCHIVE_ROWS(store, "/stages/present/at_start", total_columns, list->progress.at_start.walls);
    ARCHIVE_ROWS(store, "/stages/present/at_check", total_columns, list->progress.at_check.walls);
    if (store->is_reading && store->status == PRILL_OK && !are_stages_sound(list, world_model(world)))
        archive_refuse(store, "/stages");
}

void lay_out_run(archive *store, scene *run) {
    checkpoint_run_layout(store, run);
    lay_out_stages(store, run->world);
}

bool run_needs_machines(const scene *run) {
    return stages_of(run->world) != NULL;
}
