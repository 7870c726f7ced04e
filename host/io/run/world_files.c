// The public functions that load a world, run it and write it. What a checkpoint holds besides the world, such as the
// view and the run's ledger, travels with the world as its annex.
#include "prill/io.h"

#include "io/checkpoint/checkpoint.h"
#include "io/particles/frame.h"
#include "io/run/recorder.h"
#include "io/text/number.h"
#include "model/drawing/view.h"
#include "model/rule.h"
#include "world/world.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct attachment {
    scene contents;
    size_t column_owners; // the walls and probes that the ledger's rows are of
} attachment;

static size_t column_owners_of(const prill_world *world) {
    return world_model(world)->walls.count + world_model(world)->probes.count;
}

static void release_attachment(void *subject) {
    attachment *own = subject;
    own->contents.world = NULL;
    scene_release(&own->contents);
    free(own);
}

// Takes the scene over, if it succeeds.
static prill_status attach(const scene *contents, prill_error *error) {
    attachment *made;
    TRY(ALLOCATE(made, 1, error));
    *made = (attachment){*contents, column_owners_of(contents->world)};
    contents->world->attachment = made;
    contents->world->release_attachment = release_attachment;
    return PRILL_OK;
}

static prill_status pass_on_notes(scene *contents, prill_error *error) {
    for (size_t i = 0; i < contents->notes.count; i++)
        TRY(world_warn(contents->world, error, "%s", contents->notes.items[i]));
    notes_release(&contents->notes);
    return PRILL_OK;
}

static prill_status describe_run(const scene *contents, prill_run_def *run, prill_error *error) {
    prill_run_def whole = prill_default_run_def();
    TRY(read_sized(&whole, run, error));
    whole.steps = isnan(contents->steps) ? 0 : (uint64_t)contents->steps;
    whole.time = isnan(contents->time) ? 0 : contents->time;
    whole.frames = frame_words[contents->output.frames];
    whole.every = contents->output.every;
    whole.checkpoint_every = contents->output.checkpoint_every;
    whole.contacts = contents->output.lists_contacts;
    return write_sized(run, &whole, error);
}

static prill_status load_world(const prill_load_def *def, scene *loaded, prill_run_def *run, prill_error *error) {
    prill_load_def whole = prill_default_load_def();
    TRY(read_sized(&whole, def, error));
    if (!whole.path && !whole.text)
        return FAIL(error, PRILL_BAD_INPUT, "there is nothing to load; give a path or a text");
    prill_world_def given = prill_default_world_def();
    if (whole.world)
        TRY(read_sized(&given, whole.world, error));
    scene_request request = {.source = whole.path ? whole.path : "scene",
                             .text = whole.text,
                             .settings = whole.settings,
                             .setting_count = whole.setting_count,
                             .world = prill_default_world_def()};
    request.world.backend = given.backend;
    request.world.device = given.device;
    request.world.opencl_queue = given.opencl_queue;
    request.world.sums_wall_impulses = given.sums_wall_impulses;
    request.world.lanes = given.lanes;
    TRY(scene_load(&request, loaded, error));
    if (loaded->ledger.next_step > 0) // the next row averages since the last
        world_sum_wall_impulses(loaded->world);
    TRY(pass_on_notes(loaded, error));
    if (run)
        TRY(describe_run(loaded, run, error));
    return attach(loaded, error);
}

prill_status prill_world_load(const prill_load_def *def, prill_world **world, prill_run_def *run, prill_error *error) {
    scene loaded = {0};
    const prill_status status = load_world(def, &loaded, run, error);
    if (status != PRILL_OK)
        scene_release(&loaded);
    *world = loaded.world;
    return status;
}

// Starts the world, and gives its scene as a checkpoint is to hold it. A world that was not loaded gets a plain one.
static prill_status scene_for_writing(prill_world *world, scene **found, prill_error *error) {
    const model *contents = world_model(world);
    for (size_t r = 0; r < contents->rules.count; r++)
        if (!contents->rules.items[r]->def.source)
            return FAIL(error, PRILL_BAD_INPUT, "the rule \"%s\" is a C function, which a checkpoint cannot hold",
                        contents->rules.items[r]->def.name);
    TRY(prill_world_start(world, NULL, error));
    TRY(world_refresh(world, error));
    if (!world->attachment)
        TRY(attach(&(scene){.world = world, .steps = NAN, .time = NAN}, error));
    attachment *own = world->attachment;
    scene *running = *found = &own->contents;
    if (!running->view) {
        TRY(ALLOCATE(running->view, 1, error));
        *running->view = default_view();
    }
    if (isnan(running->steps))
        running->steps = step_at(running->time, contents->dt);
    if (own->column_owners != column_owners_of(world))
        running->ledger.id = running->ledger.stats_bytes = running->ledger.next_step = 0;
    own->column_owners = column_owners_of(world);
    return PRILL_OK;
}

prill_status prill_world_write_checkpoint(prill_world *world, const char *path, prill_error *error) {
    scene *running;
    TRY(scene_for_writing(world, &running, error));
    return checkpoint_save(path, running, error);
}

static prill_status read_plan(const prill_run_def *run, output_plan *plan, prill_error *error) {
    *plan = (output_plan){run->every, run->checkpoint_every, .lists_contacts = run->contacts};
    if (!(run->every >= 0 && run->checkpoint_every >= 0) || isinf(run->every + run->checkpoint_every))
        return FAIL(error, PRILL_BAD_INPUT,
                    "the times between frames and checkpoints must be finite, and zero or more");
    while (run->frames && frame_words[plan->frames] && strcmp(frame_words[plan->frames], run->frames) != 0)
        plan->frames++;
    if (!frame_words[plan->frames])
        return FAIL(error, PRILL_BAD_INPUT, "frames must be vtp, dump, xyz, csv or none, not \"%s\"", run->frames);
    return PRILL_OK;
}

static prill_status find_end(prill_world *world, const prill_run_def *run, uint64_t *last, prill_error *error) {
    double dt;
    TRY(prill_world_start(world, &dt, error));
    const double end = greatest((double)run->steps, step_at(run->time, dt));
    if (!(run->time >= 0) || end > GREATEST_WHOLE)
        return FAIL(error, PRILL_BAD_INPUT, "a run's end must be zero or more, and near enough to count its steps");
    *last = (uint64_t)end;
    if (*last < world_steps(world))
        return FAIL(error, PRILL_BAD_INPUT,
                    "the run ends at step %" PRIu64 ", and the world is already at step %" PRIu64
                    "; steps and time count from its beginning",
                    *last, world_steps(world));
    return PRILL_OK;
}

// In pieces, since checkpoints may go by the clock.
static prill_status record(scene *running, const prill_run_def *run, recorder **records, prill_error *error) {
    enum { PIECE = 1024 };
    TRY(recorder_open(run->folder, running, run->force, records, error));
    for (double left; (left = running->steps - (double)world_steps(running->world)) > 0;)
        TRY(recorder_step(*records, (uint64_t)least(left, PIECE), error));
    TRY(recorder_finish(*records, error));
    return pass_on_notes(running, error);
}

prill_status prill_world_run(prill_world *world, const prill_run_def *run, prill_error *error) {
    prill_run_def whole = prill_default_run_def();
    output_plan plan;
    uint64_t last;
    TRY(read_sized(&whole, run, error));
    TRY(read_plan(&whole, &plan, error));
    TRY(find_end(world, &whole, &last, error));
    if (!whole.folder)
        return prill_world_step(world, last - world_steps(world), error);
    scene *running;
    TRY(scene_for_writing(world, &running, error));
    running->steps = (double)last;
    running->output = plan;
    recorder *records = NULL;
    const prill_status status = record(running, &whole, &records, error);
    recorder_close(records);
    return status;
}
