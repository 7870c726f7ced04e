#include "io/run/recorder.h"

#include "base/clock.h"
#include "io/checkpoint/checkpoint.h"
#include "io/checkpoint/stage_list.h"
#include "io/run/writer.h"
#include "io/text/number.h"
#include "world/copy.h"
#include "world/measure/readings.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_INTERVALS = 100, USUAL_CHECKPOINT_SECONDS = 300 };

// In the order of writing. A moment that is off the schedule comes after the checkpoint, which does not count it.
enum task { SAMPLE = 1, MOMENT = 2, CHECKPOINT = 4, LAST_MOMENT = 8 };

struct recorder {
    world_reader base; // first, so that the two have one address
    scene *running;
    uint64_t next_moment, next_checkpoint; // steps
    uint64_t last_moment;
    double checkpoint_clock;

    // While the thread runs, these are its own.
    pthread_t thread;
    bool has_thread;
    unsigned tasks;
    run_writer writer;
    world_copy world;
    stage_list stages; // of that copy; it borrows all but their progress
    scene copy;        // holds the ledger
    prill_error error;
    _Atomic prill_status status;
};

uint64_t next_due(uint64_t from, double interval, double dt) {
    if (interval <= dt || from == 0)
        return from;
    double count = floor((double)(from - 1) * dt / interval);
    while (step_at(count * interval, dt) < (double)from)
        count++;
    return (uint64_t)least(step_at(count * interval, dt), 2 * GREATEST_WHOLE);
}

// 1, 2 or 5 times a power of ten.
static double round_interval(double span) {
    const double least_steps = greatest(span / USUAL_INTERVALS, 1), power = pow(10, floor(log10(least_steps)));
    return power * (least_steps <= power ? 1 : least_steps <= 2 * power ? 2 : least_steps <= 5 * power ? 5 : 10);
}

// Moments are due at multiples of the interval, so a run that begins between two has a short one to count as well.
double usual_interval(const model *contents, double last_step) {
    const double first = (double)contents->steps, span = last_step - first;
    return round_interval(span + fmod(first, round_interval(span))) * contents->dt;
}

static void schedule_checkpoint(recorder *self) {
    const model *contents = world_model(self->running->world);
    const double every = self->running->output.checkpoint_every;
    self->next_checkpoint = every > 0 ? next_due(contents->steps + 1, every, contents->dt) : UINT64_MAX;
    self->checkpoint_clock = every > 0 ? INFINITY : clock_seconds() + USUAL_CHECKPOINT_SECONDS;
}

static prill_status perform(recorder *self, prill_error *error) {
    if (self->tasks & SAMPLE)
        TRY(run_writer_add_sample(&self->copy, error));
    if (self->tasks & MOMENT)
        TRY(run_writer_add_moment(&self->writer, &self->copy, error));
    if (self->tasks & CHECKPOINT)
        TRY(run_writer_add_checkpoint(&self->writer, &self->copy, error));
    if (self->tasks & LAST_MOMENT)
        TRY(run_writer_add_moment(&self->writer, &self->copy, error));
    return self->tasks & CHECKPOINT ? run_frames_flush(&self->writer.frames, error) : PRILL_OK;
}

static void *work(void *subject) {
    recorder *self = subject;
    self->status = perform(self, &self->error);
    return NULL;
}

// The next step reports any failure of the thread.
static void recorder_wait(recorder *self) {
    if (self->has_thread)
        pthread_join(self->thread, NULL);
    self->has_thread = false;
}

static void await_reading(world_reader *base) {
    recorder_wait((recorder *)base);
}

static prill_status wait_for_thread(recorder *self, prill_error *error) {
    recorder_wait(self);
    return self->status == PRILL_OK ? PRILL_OK : FAIL(error, self->status, "%s", self->error.message);
}

// A row alone needs no sphere, and is too little work for a thread. Ranks write together, which a thread cannot.
static prill_status perform_now(recorder *self, unsigned tasks, prill_error *error) {
    self->copy.world = self->running->world;
    self->tasks = tasks;
    const prill_status status = perform(self, error);
    self->copy.world = &self->world.world;
    return status;
}

static prill_status copy_world(recorder *self, prill_error *error) {
    const stage_list *stages = stages_of(self->running->world);
    TRY(world_copy_take(&self->world, self->running->world, error));
    if (!stages)
        return PRILL_OK;
    self->stages.defs = stages->defs;
    self->world.world.stages = &self->stages.base;
    return stage_progress_copy(&self->stages.progress, &stages->progress, error);
}

static prill_status start_thread(recorder *self, unsigned tasks, prill_error *error) {
    TRY(copy_world(self, error));
    self->tasks = tasks;
    const int cause = pthread_create(&self->thread, NULL, work, self);
    self->has_thread = cause == 0;
    return cause ? FAIL(error, PRILL_SYSTEM_FAILURE, "cannot start a thread: %s", strerror(cause)) : PRILL_OK;
}

// If the disk is slower than the device, this is where the device waits for it.
static prill_status hand_over(recorder *self, unsigned tasks, prill_error *error) {
    prill_world *world = self->running->world;
    const output_plan *plan = &self->running->output;
    const bool needs_spheres = tasks & CHECKPOINT || has_frames(plan) || has_grids(world_model(world));
    if (needs_spheres)
        TRY(world_refresh(world, error));
    TRY(wait_for_thread(self, error));
    if (tasks & (MOMENT | LAST_MOMENT))
        TRY(world_measure(world, has_frames(plan), &self->writer.found, error));
    if (tasks & MOMENT) {
        self->last_moment = world_steps(world);
        self->next_moment = next_due(world_steps(world) + 1, plan->every, world_model(world)->dt);
    }
    if (tasks & CHECKPOINT)
        schedule_checkpoint(self);
    return (needs_spheres && !world_model(world)->ranks ? start_thread : perform_now)(self, tasks, error);
}

static uint64_t next_sample(const recorder *self, uint64_t from) {
    return next_grid_sample(world_model(self->running->world), &self->running->output, from);
}

// The run's last checkpoint is left to recorder_finish.
static prill_status write_what_is_due(recorder *self, prill_error *error) {
    const uint64_t now = world_steps(self->running->world);
    const bool wants_checkpoint = now == self->next_checkpoint || ranks_any(world_model(self->running->world)->ranks,
                                                                            clock_seconds() > self->checkpoint_clock);
    const unsigned tasks = (now == next_sample(self, now) ? SAMPLE : 0) | (now == self->next_moment ? MOMENT : 0) |
                           (wants_checkpoint && (double)now < scene_last_step(self->running) ? CHECKPOINT : 0);
    if (self->status != PRILL_OK)
        return wait_for_thread(self, error);
    return tasks ? hand_over(self, tasks, error) : PRILL_OK;
}

prill_status recorder_open(const char *folder, scene *running, bool force, recorder **made, prill_error *error) {
    TRY(ALLOCATE(*made, 1, error));
    recorder *self = *made;
    const model *contents = world_model(running->world);
    self->running = running;
    self->base.await = await_reading;
    running->world->reader = &self->base;
    if (running->output.every == 0)
        running->output.every = usual_interval(contents, scene_last_step(running));
    world_sum_wall_impulses(running->world);
    TRY(world_refresh(running->world, error));
    TRY(run_writer_open(&self->writer, folder, running, force, error));
    self->copy = (scene){.world = &self->world.world,
                         .steps = running->steps,
                         .view = running->view,
                         .output = running->output,
                         .ledger = running->ledger};
    running->ledger = (run_ledger){0};
    const uint64_t unwritten = self->copy.ledger.next_step;
    self->last_moment = unwritten - 1;
    self->next_moment = contents->steps; // a first run begins with the state that it finds, on schedule or not
    if (unwritten)
        self->next_moment =
            next_due(unwritten > contents->steps ? unwritten : contents->steps, running->output.every, contents->dt);
    schedule_checkpoint(self);
    return write_what_is_due(self, error);
}

prill_status recorder_step(recorder *self, uint64_t steps, prill_error *error) {
    prill_world *world = self->running->world;
    for (const uint64_t end = world_steps(world) + steps; world_steps(world) < end && !world_has_stopped(world);) {
        const uint64_t written = self->next_moment < self->next_checkpoint ? self->next_moment : self->next_checkpoint;
        const uint64_t sampled = next_sample(self, world_steps(world) + 1), due = written < sampled ? written : sampled;
        TRY(world_step(world, (due < end ? due : end) - world_steps(world), error));
        TRY(write_what_is_due(self, error));
    }
    return PRILL_OK;
}

prill_status recorder_save_checkpoint(recorder *self, const char *path, prill_error *error) {
    recorder_wait(self);
    scene present = self->copy;
    present.world = self->running->world;
    return checkpoint_save(path, &present, error);
}

prill_status recorder_finish(recorder *self, prill_error *error) {
    const uint64_t now = world_steps(self->running->world);
    const bool lacks_end = (double)now == scene_last_step(self->running) && now != self->last_moment;
    TRY(hand_over(self, lacks_end ? CHECKPOINT | LAST_MOMENT : CHECKPOINT, error));
    return wait_for_thread(self, error);
}

void recorder_close(recorder *self) {
    if (!self)
        return;
    recorder_wait(self);
    run_writer_close(&self->writer);
    world_copy_release(&self->world);
    stage_progress_release(&self->stages.progress);
    self->running->world->reader = NULL;
    if (self->copy.world)
        self->running->ledger = self->copy.ledger;
    free(self);
}
