// prill run
#include "cli/command.h"
#include "cli/interrupt.h"
#include "cli/loading.h"
#include "cli/profile.h"
#include "cli/rank_figures.h"
#include "cli/stepping.h"
#include "cli/summary.h"
#include "io/formats/formats.h"
#include "io/run/recorder.h"
#include "io/run/writer.h"
#include "world/world.h"

#include <string.h>
#include <sys/stat.h>

static prill_status step_recorder(void *records, uint64_t steps, prill_error *error) {
    return recorder_step(records, steps, error);
}

static prill_status step_unrecorded(loaded_scene *loaded, prill_error *error) {
    prill_error stop;
    const prill_status status =
        step_until(loaded, (uint64_t)scene_last_step(&loaded->contents), step_world, loaded->contents.world, &stop);
    if (status == PRILL_OK)
        return PRILL_OK;
    return FAIL(error, status, "%s%s", stop.message,
                interrupt_exit_code() ? "; nothing is saved, because only a run with --out writes a checkpoint" : "");
}

static prill_status step_and_record(loaded_scene *loaded, const options *given, recorder **records,
                                    prill_error *error) {
    TRY(recorder_open(given->out, &loaded->contents, given->force, records, error));
    print_new_warnings(loaded);
    prill_error stop;
    const prill_status status =
        step_until(loaded, (uint64_t)scene_last_step(&loaded->contents), step_recorder, *records, &stop);
    if (status == PRILL_OK || interrupt_exit_code())
        TRY(recorder_finish(*records, error));
    if (status == PRILL_OK)
        return PRILL_OK;
    return FAIL(error, status,
                status == PRILL_DIVERGED ? "%s; the last good state is in %s" : "%s; go on with --resume %s",
                stop.message, path_in(given->out, CHECKPOINT_FILE).text);
}

// A resumed run keeps its end unless the options give another.
static prill_status settle_end(scene *contents, const options *given, prill_error *error) {
    uint64_t last;
    TRY(find_last_step(contents, given, &last, error));
    const double now = (double)world_steps(contents->world);
    const bool is_staged = world_stops_with_stages(contents->world);
    contents->steps = is_staged ? NAN : (double)last;
    if (contents->steps < now)
        return FAIL(
            error, PRILL_BAD_INPUT,
            "the checkpoint is already at step %.0f and time %g; --steps and --time count from the scene's start", now,
            now * world_model(contents->world)->dt);
    if (contents->is_resumed && (double)last <= now)
        TRY(notes_add(&contents->notes, error, "the run has reached its end; --steps or --time can set a later one"));
    if (contents->is_resumed && !given->out)
        TRY(notes_add(&contents->notes, error, "nothing is written as the run goes on; --out names a folder for that"));
    return PRILL_OK;
}

// Only a run's folder gets what these two keys say. A scene may well have them, but a setting is for this run alone.
static prill_status note_idle_settings(scene *contents, const options *given, prill_error *error) {
    for (size_t i = 0; i < given->settings.count && !given->out; i++) {
        const char *setting = given->settings.items[i];
        if (strncmp(setting, "output", strlen("output")) == 0 || strncmp(setting, "view", strlen("view")) == 0)
            TRY(notes_add(&contents->notes, error, "--set %s: it has no effect on a run without --out", setting));
    }
    return PRILL_OK;
}

static json_t *summary_for(const prill_world *world, const options *given, const prill_stats *stats,
                           rank_figures figures) {
    return given->reports_ranks ? with_rank_figures(summary_as_json(world, stats), figures)
                                : summary_as_json(world, stats);
}

static prill_status report(prill_world *world, const options *given, const world_profile *timings, prill_error *error) {
    prill_stats stats = {.size = sizeof stats};
    TRY(prill_world_stats(world, &stats, error));
    stats.device_bytes = ranks_total(given->ranks, stats.device_bytes);
    const rank_figures figures = find_rank_figures(world);
    if (given->out && is_leader(given->ranks))
        TRY(json_save(path_in(given->out, SUMMARY_FILE).text, summary_for(world, given, &stats, figures), error));
    if (given->final)
        TRY(prill_world_write_particles(world, given->final, given->to, error));
    if (given->json)
        return json_print(json_with_profile(summary_for(world, given, &stats, figures), timings), error);
    TRY(summary_print(world, &stats, error));
    if (given->reports_ranks)
        print_rank_figures(figures);
    profile_print(timings);
    return PRILL_OK;
}

static prill_status simulate_with(loaded_scene *loaded, const options *given, recorder **records, prill_error *error) {
    prill_world *world = loaded->contents.world;
    TRY(settle_end(&loaded->contents, given, error));
    TRY(check_devices_agree(world, error));
    TRY(note_idle_settings(&loaded->contents, given, error));
    print_new_warnings(loaded);
    (given->ranks ? interrupt_once : interrupt_later)();
    world_profile timings;
    if (given->profile)
        TRY(world_profile_start(world, &timings, error));
    TRY(given->out ? step_and_record(loaded, given, records, error) : step_unrecorded(loaded, error));
    if (given->profile)
        TRY(world_profile_finish(world, &timings, error));
    return report(world, given, given->profile ? &timings : NULL, error);
}

static prill_status simulate(loaded_scene *loaded, const options *given, prill_error *error) {
    recorder *records = NULL;
    const prill_status status = simulate_with(loaded, given, &records, error);
    recorder_close(records);
    return status;
}

// A folder stands for its checkpoint. A checkpoint that has its usual name goes on in the folder where it lies.
static void locate_resumed(options *given, path_text *checkpoint, path_text *folder) {
    struct stat about;
    if (stat(given->resume, &about) == 0 && S_ISDIR(about.st_mode)) {
        *checkpoint = path_in(given->resume, CHECKPOINT_FILE);
        given->resume = checkpoint->text;
    }
    const char *slash = strrchr(given->resume, '/');
    if (given->out || strcmp(slash ? slash + 1 : given->resume, CHECKPOINT_FILE) != 0)
        return;
    snprintf(folder->text, sizeof folder->text, "%.*s",
             slash && slash != given->resume ? (int)(slash - given->resume) : 1, slash ? given->resume : ".");
    given->out = folder->text;
}

// What can be refused is refused before the scene is read.
static prill_status check_options(const options *given, prill_error *error) {
    TRY(check_end(given, error));
    if (given->resume && given->operand)
        return FAIL(error, PRILL_BAD_INPUT, "a checkpoint holds all that is needed, so with --resume name no scene");
    if (given->force && !given->out)
        return FAIL(error, PRILL_BAD_INPUT, "--force goes with --out");
    if (given->to && !given->final)
        return FAIL(error, PRILL_BAD_INPUT, "--to is the format of --final, so it needs that");
    if (given->ranks && given->operand && strcmp(given->operand, "-") == 0)
        return FAIL(error, PRILL_BAD_INPUT, "only one rank has a standard input; name a file");
    if (!is_leader(given->ranks))
        return PRILL_OK;
    if (given->out && !given->force && !given->resume)
        TRY(run_writer_check(given->out, NULL, error));
    if (given->out && given->final) // which may be within it
        TRY(run_folder_make(given->out, error));
    return given->final ? frame_check_path(given->final, given->to, error) : PRILL_OK;
}

static prill_status run(const options *given, prill_error *error) {
    options all = *given;
    path_text checkpoint, folder;
    if (all.resume)
        locate_resumed(&all, &checkpoint, &folder);
    TRY(check_options(&all, error));
    return with_scene(&all, simulate, error);
}

const command run_command = {
    .name = "run",
    .operand = "[SCENE]",
    .reads_files = true,
    .print_names = print_built_in_names,
    .summary = "Simulate a scene: a YAML file, or the name of a built-in one.",
    .example = "prill run gas --steps 100 --set materials.elastic.restitution=0.9 --out results",
    .options = (const char *const[]){"backend", "device", "lanes", "steps", "time", "set", "out", "force", "resume",
                                     "final", "to", "from", "frame", "radius", "columns", "profile", "json", NULL},
    .perform = run,
};
