// prill run
#include "base/clock.h"
#include "cli/command.h"
#include "cli/interrupt.h"
#include "cli/loading.h"
#include "cli/progress.h"
#include "cli/summary.h"
#include "io/formats.h"
#include "io/number.h"
#include "io/output.h"

#include <inttypes.h>

#define BATCH_SECONDS 0.2
#define GREATEST_BATCH_GROWTH 4
#define TIME_ROUNDING 1e-12 // so that a time of 0.3 with a dt of 0.1 is three steps

// Starts the world, since only that fixes dt.
static prill_status find_last_step(const scene *contents, const options *given, uint64_t *last, prill_error *error) {
    const bool is_given = !isnan(given->steps) || !isnan(given->time);
    double steps = is_given ? given->steps : contents->steps, dt;
    const double time = is_given ? given->time : contents->time;
    if (isnan(steps) && isnan(time))
        return FAIL(error, PRILL_BAD_INPUT,
                    "the run has no end; give time or steps in the scene, or --time or --steps");
    TRY(prill_world_start(contents->world, &dt, error));
    if (isnan(steps))
        steps = ceil(time / dt * (1 - TIME_ROUNDING));
    if (steps > GREATEST_WHOLE)
        return FAIL(error, PRILL_BAD_INPUT, "a time of %g takes too many steps of %g to count", time, dt);
    *last = (uint64_t)steps;
    return PRILL_OK;
}

// Steps in batches that are short enough for the progress bar and for a signal to be answered soon.
static prill_status step_until(loaded_scene *loaded, uint64_t last, prill_error *error) {
    double batch = 1, rate = 0;
    for (uint64_t done = 0; done < last;) {
        const uint64_t steps = (uint64_t)clamped(batch, 1, (double)(last - done));
        const double began = clock_seconds();
        const prill_status status = prill_world_step(loaded->contents.world, steps, error);
        const double latest_rate = (double)steps / greatest(clock_seconds() - began, 1e-9);
        done += steps;
        progress_erase();
        TRY(status);
        print_new_warnings(loaded);
        if (interrupt_exit_code())
            return FAIL(error, PRILL_SYSTEM_FAILURE, "interrupted at step %" PRIu64 " of %" PRIu64, done, last);
        batch = least(BATCH_SECONDS * latest_rate, GREATEST_BATCH_GROWTH * (double)steps);
        rate = rate > 0 ? 0.8 * rate + 0.2 * latest_rate : latest_rate;
        if (done < last)
            progress_draw(done, last, rate);
    }
    return PRILL_OK;
}

static prill_status write_final(prill_world *world, const char *path, prill_error *error) {
    const particle_format *format;
    TRY(format_for_writing(path, &format, error));
    output file;
    prill_status status = output_open(&file, path, error);
    if (status == PRILL_OK)
        status = format->write(file.stream, world, error);
    return output_close(&file, status, error);
}

static prill_status simulate(loaded_scene *loaded, const options *given, prill_error *error) {
    prill_world *world = loaded->contents.world;
    uint64_t last;
    TRY(find_last_step(&loaded->contents, given, &last, error));
    print_new_warnings(loaded);
    interrupt_later();
    TRY(step_until(loaded, last, error));
    prill_stats stats = {.size = sizeof stats};
    TRY(prill_world_stats(world, &stats, error));
    if (given->final)
        TRY(write_final(world, given->final, error));
    if (given->json)
        return json_print(summary_as_json(world, &stats), error);
    summary_print(world, &stats);
    return PRILL_OK;
}

static prill_status run(const options *given, prill_error *error) {
    if (!isnan(given->steps) && !isnan(given->time))
        return FAIL(error, PRILL_BAD_INPUT, "give --steps or --time, not both");
    if (given->final) {
        const particle_format *format;
        TRY(format_for_writing(given->final, &format, error));
        TRY(output_check(given->final, error));
    }
    return with_scene(given, simulate, error);
}

const command run_command = {
    .name = "run",
    .operand = "[SCENE]",
    .summary = "Simulate a scene: a YAML file, or the name of a built-in one.",
    .example = "prill run gas --steps 100 --set materials.elastic.restitution=0.9 --final end.csv",
    .options = (const char *const[]){"backend", "device", "lanes", "steps", "time", "set", "final", "from", "radius",
                                     "json", NULL},
    .perform = run,
};
