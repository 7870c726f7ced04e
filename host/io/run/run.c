// The public functions that run a world to an end, at once or as their caller steps it.
#include "prill/io.h"

#include "io/checkpoint/stage_list.h"
#include "io/run/attachment.h"
#include "io/text/number.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_PIECE = 1024 }; // of steps between two looks at the clock, by which checkpoints may go

struct prill_run {
    attachment *subject; // null once the world has gone
    char *folder;        // may be null
    double steps;        // at which it ends; NaN if the stages decide
    double every;
    prill_status status; // of the step that failed
    prill_error fault;
};

static prill_status read_plan(const prill_run_def *run, output_plan *plan, prill_error *error) {
    *plan = (output_plan){run->every,
                          run->checkpoint_every,
                          .lists_contacts = run->contacts,
                          .lists_wall_contacts = run->extras & PRILL_WITH_WALL_CONTACTS,
                          .has_wall_loads = run->extras & PRILL_WITH_WALL_LOADS,
                          .lists_bonds = run->extras & PRILL_WITH_BONDS};
    if (run->extras & ~(uint64_t)(PRILL_WITH_WALL_CONTACTS | PRILL_WITH_WALL_LOADS | PRILL_WITH_BONDS))
        return FAIL(error, PRILL_BAD_INPUT, "a run's extras have a bit that stands for nothing");
    if (!(run->every >= 0 && run->checkpoint_every >= 0) || isinf(run->every + run->checkpoint_every))
        return FAIL(error, PRILL_BAD_INPUT,
                    "the times between frames and checkpoints must be finite, and zero or more");
    while (run->frames && frame_words[plan->frames] && strcmp(frame_words[plan->frames], run->frames) != 0)
        plan->frames++;
    if (!frame_words[plan->frames])
        return FAIL(error, PRILL_BAD_INPUT, "frames must be vtp, dump, xyz, csv or none, not \"%s\"", run->frames);
    if (run->folder && !*run->folder)
        return FAIL(error, PRILL_BAD_INPUT, "the name of a run's folder is empty");
    return PRILL_OK;
}

// If stages decide it, it comes sooner whenever a condition ends one.
static double last_step_of(prill_world *world, double steps) {
    const double last = scene_last_step(&(scene){.world = world, .steps = steps, .time = NAN});
    return isnan(steps) ? greatest(last, (double)world_steps(world)) : last;
}

static prill_status find_end(prill_world *world, const prill_run_def *run, double *steps, prill_error *error) {
    double dt;
    TRY(prill_world_start(world, &dt, error));
    *steps =
        stages_of(world) && !run->steps && run->time == 0 ? NAN : greatest((double)run->steps, step_at(run->time, dt));
    const double end = last_step_of(world, *steps);
    if (!(run->time >= 0) || end > GREATEST_WHOLE)
        return FAIL(error, PRILL_BAD_INPUT, "a run's end must be zero or more, and near enough to count its steps");
    if ((uint64_t)end < world_steps(world))
        return FAIL(error, PRILL_BAD_INPUT,
                    "the run ends at step %" PRIu64 ", and the world is already at step %" PRIu64
                    "; steps and time count from its beginning",
                    (uint64_t)end, world_steps(world));
    return PRILL_OK;
}

// A folder that is refused leaves the scene the end and the output that it had.
static prill_status open_folder(prill_run *run, const prill_run_def *def, output_plan plan, prill_error *error) {
    attachment *own = run->subject;
    scene *running = &own->contents;
    TRY(copy_text(def->folder, &run->folder, error));
    TRY(attachment_prepare_writing(own, error));
    const scene before = *running;
    running->steps = run->steps;
    running->output = plan;
    const prill_status status = recorder_open(run->folder, running, def->force, &own->records, error);
    if (status == PRILL_OK)
        return scene_pass_on_notes(running, error);
    running->steps = before.steps;
    running->output = before.output;
    return status;
}

static prill_status begin(prill_run *run, prill_world *world, const prill_run_def *def, prill_error *error) {
    prill_run_def whole = prill_default_run_def();
    output_plan plan;
    attachment *own;
    TRY(read_sized(&whole, def, error));
    TRY(read_plan(&whole, &plan, error));
    TRY(attachment_of(world, &own, error));
    if (own->base.is_running)
        return FAIL(error, PRILL_BAD_INPUT, "the world is in the middle of a run; end that one first");
    TRY(find_end(world, &whole, &run->steps, error));
    if (plan.every == 0)
        plan.every = usual_interval(world_model(world), last_step_of(world, run->steps));
    run->every = plan.every;
    world_stop_with_stages(world, isnan(run->steps));
    run->subject = own;
    own->held = &run->subject;
    own->base.is_running = true;
    own->base.is_recording = whole.folder != NULL;
    return whole.folder ? open_folder(run, &whole, plan, error) : PRILL_OK;
}

static void release(prill_run *run) {
    if (run->subject)
        attachment_leave_run(run->subject);
    free(run->folder);
    free(run);
}

prill_status prill_run_begin(prill_world *world, const prill_run_def *def, prill_run **run, uint64_t *last_step,
                             prill_error *error) {
    TRY(ALLOCATE(*run, 1, error));
    const prill_status status = begin(*run, world, def, error);
    if (status != PRILL_OK) {
        release(*run);
        *run = NULL;
    } else if (last_step) {
        *last_step = (uint64_t)last_step_of(world, (*run)->steps);
    }
    return status;
}

static prill_status take_steps(const prill_run *run, uint64_t steps, prill_error *error) {
    if (!run->subject)
        return FAIL(error, PRILL_BAD_INPUT, "the run's world has been destroyed");
    prill_world *world = run->subject->contents.world;
    const uint64_t left = (uint64_t)last_step_of(world, run->steps) - world_steps(world);
    steps = steps < left ? steps : left;
    if (!run->subject->records)
        return world_step(world, steps, error);
    for (uint64_t piece; (piece = steps < LONGEST_PIECE ? steps : LONGEST_PIECE) && !world_has_stopped(world);
         steps -= piece)
        TRY(recorder_step(run->subject->records, piece, error));
    return PRILL_OK;
}

prill_status prill_run_step(prill_run *run, uint64_t steps, prill_error *error) {
    if (run->status == PRILL_OK)
        run->status = take_steps(run, steps, &run->fault);
    return run->status == PRILL_OK ? PRILL_OK : FAIL(error, run->status, "%s", run->fault.message);
}

uint64_t prill_run_steps_to_frame(const prill_run *run) {
    if (!run->subject)
        return 0;
    prill_world *world = run->subject->contents.world;
    const uint64_t now = world_steps(world), last = (uint64_t)last_step_of(world, run->steps);
    const uint64_t due = next_due(now + 1, run->every, world_model(world)->dt);
    return (due < last ? due : last) - now;
}

prill_status prill_run_end(prill_run *run, prill_error *error) {
    if (!run)
        return PRILL_OK;
    const bool has_more_to_write = run->status == PRILL_OK && run->subject && run->subject->records;
    const prill_status status = has_more_to_write ? recorder_finish(run->subject->records, error) : PRILL_OK;
    release(run);
    return status;
}

prill_status prill_world_run(prill_world *world, const prill_run_def *run, prill_error *error) {
    prill_run *begun;
    TRY(prill_run_begin(world, run, &begun, NULL, error));
    const prill_status stepped = prill_run_step(begun, UINT64_MAX, error);
    const prill_status ended = prill_run_end(begun, error);
    return stepped == PRILL_OK ? ended : stepped;
}
