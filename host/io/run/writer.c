// The folder's checkpoint never counts on more than the folder holds, so a run may be killed at any moment.
#include "io/run/writer.h"

#include "io/checkpoint/checkpoint.h"
#include "io/run/stats_table.h"
#include "io/run/wall_frames.h"
#include "io/text/output.h"
#include "world/walls.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

static prill_status is_own_folder(const char *folder, const scene *running, bool *is_own, prill_error *error) {
    uint64_t owner = 0;
    if (running && running->ledger.id)
        TRY(checkpoint_run_id(path_in(folder, CHECKPOINT_FILE).text, &owner, error));
    *is_own = owner && owner == running->ledger.id;
    return PRILL_OK;
}

prill_status run_writer_check(const char *folder, const scene *running, prill_error *error) {
    const char *occupant = run_folder_occupant(folder);
    if (!occupant)
        return PRILL_OK;
    bool is_own;
    TRY(is_own_folder(folder, running, &is_own, error));
    if (!is_own)
        return FAIL(
            error, PRILL_BAD_INPUT,
            "%s holds another run's %s; go on with that run by --resume, replace it by --force, or name another "
            "folder",
            folder, occupant);
    const path_text stats = path_in(folder, STATS_FILE);
    if (access(stats.text, F_OK) == 0 && !stats_table_agrees(stats.text, &running->ledger))
        return FAIL(error, PRILL_BAD_INPUT,
                    "%s has changed since the checkpoint was written, so rows cannot be added to it; move it away, "
                    "replace it by --force, or name another folder with --out",
                    stats.text);
    return PRILL_OK;
}

// Keeps the rows and frames that led up to the scene, if the folder has them.
static prill_status take_over(const char *folder, scene *running, prill_error *error) {
    run_ledger *ledger = &running->ledger;
    bool is_own;
    TRY(is_own_folder(folder, running, &is_own, error));
    if (ledger->stats_bytes && stats_table_agrees(path_in(folder, STATS_FILE).text, ledger))
        return PRILL_OK;
    if (is_own && ledger->stats_bytes)
        TRY(notes_add(&running->notes, error, "the earlier rows are not in %s, so it begins anew",
                      path_in(folder, STATS_FILE).text));
    ledger->stats_bytes = ledger->stats_crc32 = 0;
    if (is_own)
        return PRILL_OK;
    if (getentropy(&ledger->id, sizeof ledger->id) != 0)
        return FAIL(error, PRILL_SYSTEM_FAILURE, "cannot draw a number for the run: %s", strerror(errno));
    return run_folder_clear(folder, error);
}

// They go on from the ledger's, if it is of this run's frames.
static prill_status open_averages(scene *running, prill_error *error) {
    const model *contents = world_model(running->world);
    run_ledger *ledger = &running->ledger;
    TRY(open_grid_sums(contents, ledger, error));
    if (!running->output.has_wall_loads) {
        ledger->patches.count = 0;
        return PRILL_OK;
    }
    TRY(world_sum_patches(running->world, error));
    return ledger->next_step && has_patch_totals(contents, ledger) ? PRILL_OK
                                                                   : note_patch_totals(contents, ledger, error);
}

prill_status run_writer_open(run_writer *self, const char *folder, scene *running, bool force, prill_error *error) {
    *self = (run_writer){.folder = folder, .claim = -1, .stats = -1};
    const model *contents = world_model(running->world);
    if (is_leader(contents->ranks)) {
        TRY(run_folder_claim(folder, &self->claim, error));
        if (!force)
            TRY(run_writer_check(folder, running, error));
        TRY(take_over(folder, running, error));
    }
    ranks_copy_from(contents->ranks, 0, &running->ledger.stats_bytes, sizeof running->ledger.stats_bytes);
    TRY(open_averages(running, error));
    TRY(run_writer_add_checkpoint(self, running, error));
    if (is_leader(contents->ranks))
        TRY(run_folder_trim(folder, running->ledger.next_step, error));
    TRY(run_frames_open(&self->frames, folder, contents, error));
    return stats_table_open(path_in(folder, STATS_FILE).text, contents, &running->ledger, &self->stats, error);
}

prill_status run_writer_add_sample(scene *running, prill_error *error) {
    return sample_grids(world_model(running->world), &running->output, false, &running->ledger, error);
}

prill_status run_writer_add_moment(run_writer *self, scene *running, prill_error *error) {
    const model *contents = world_model(running->world);
    TRY(run_frames_add(&self->frames, contents, &self->found, &running->output, &running->ledger, error));
    return stats_table_add(path_in(self->folder, STATS_FILE).text, self->stats, contents, &self->found,
                           &running->ledger, error);
}

prill_status run_writer_add_checkpoint(run_writer *self, const scene *running, prill_error *error) {
    if (self->stats >= 0 && fsync(self->stats) != 0)
        return fail_to_write(path_in(self->folder, STATS_FILE).text, errno, error);
    run_folder_sync(self->folder);
    TRY(checkpoint_save(path_in(self->folder, CHECKPOINT_FILE).text, running, error));
    run_folder_sync(self->folder);
    ranks_wait(world_model(running->world)->ranks); // none may end the run before it is whole
    return PRILL_OK;
}

void run_writer_close(run_writer *self) {
    run_frames_close(&self->frames);
    if (self->folder && self->stats >= 0)
        close(self->stats);
    if (self->folder && self->claim >= 0)
        close(self->claim);
    measurements_release(&self->found);
    *self = (run_writer){0};
}
