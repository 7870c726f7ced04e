#include "cli/stepping.h"

#include "base/clock.h"
#include "cli/interrupt.h"
#include "cli/progress.h"
#include "io/checkpoint/stage_list.h"
#include "io/text/number.h"
#include "world/copy.h"

#include <inttypes.h>

#define BATCH_SECONDS 0.2
#define GREATEST_BATCH_GROWTH 4

prill_status check_end(const options *given, prill_error *error) {
    if (!isnan(given->steps) && !isnan(given->time))
        return FAIL(error, PRILL_BAD_INPUT, "give --steps or --time, not both");
    return PRILL_OK;
}

prill_status find_last_step(const scene *contents, const options *given, uint64_t *last, prill_error *error) {
    const bool is_given = !isnan(given->steps) || !isnan(given->time);
    const scene ending = {.world = contents->world,
                          .steps = is_given ? given->steps : contents->steps,
                          .time = is_given ? given->time : contents->time};
    if (!scene_has_end(&ending))
        return FAIL(error, PRILL_BAD_INPUT,
                    "the run has no end; give time or steps in the scene, or --time or --steps");
    double dt;
    TRY(prill_world_start(contents->world, &dt, error));
    const double steps = scene_last_step(&ending);
    if (steps > GREATEST_WHOLE)
        return FAIL(error, PRILL_BAD_INPUT, "a time of %g takes too many steps of %g to count",
                    isnan(ending.time) ? steps * dt : ending.time, dt);
    world_stop_with_stages(contents->world, isnan(ending.steps) && isnan(ending.time));
    *last = (uint64_t)steps;
    return PRILL_OK;
}

prill_status step_until(loaded_scene *loaded, uint64_t last, stepper *step, void *subject, prill_error *error) {
    const prill_world *world = loaded->contents.world;
    communicator *ranks = world_model(world)->ranks;
    double batch = 1, rate = 0;
    for (uint64_t done = world_steps(world); done < last;) {
        const uint64_t steps = (uint64_t)clamped(batch, 1, (double)(last - done));
        const double began = clock_seconds();
        const prill_status status = step(subject, steps, error);
        const double latest_rate = (double)steps / greatest(clock_seconds() - began, 1e-9);
        done = world_steps(world);
        if (world_stops_with_stages(world))
            last = (uint64_t)scene_last_step(&loaded->contents);
        progress_erase();
        TRY(status);
        print_new_warnings(loaded);
        interrupt_agree(ranks);
        if (interrupt_exit_code())
            return FAIL(error, PRILL_SYSTEM_FAILURE, "interrupted at step %" PRIu64 " of %" PRIu64, done, last);
        batch = least(ranks_least(ranks, BATCH_SECONDS * latest_rate), GREATEST_BATCH_GROWTH * (double)steps);
        rate = rate > 0 ? 0.8 * rate + 0.2 * latest_rate : latest_rate;
        if (done < last)
            progress_draw(done, last, rate);
    }
    return PRILL_OK;
}

prill_status step_world(void *world, uint64_t steps, prill_error *error) {
    return prill_world_step(world, steps, error);
}

static bool awaits_condition(const stage_list *list) {
    for (size_t i = list->progress.ends.count; i < list->defs.count; i++)
        if (list->defs.items[i].until != UNTIL_DURATION)
            return true;
    return false;
}

static prill_status run_and_rewind(loaded_scene *loaded, world_copy *start, uint64_t *last, prill_error *error) {
    prill_world *world = loaded->contents.world;
    TRY(world_remember(world, start, error));
    TRY(step_until(loaded, *last, step_world, world, error));
    *last = world_steps(world);
    TRY(world_rewind(world, start, error));
    return prill_world_start(world, NULL, error);
}

prill_status foresee_last_step(loaded_scene *loaded, uint64_t *last, prill_error *error) {
    const prill_world *world = loaded->contents.world;
    if (!world_stops_with_stages(world) || !awaits_condition(stages_of(world)))
        return PRILL_OK;
    world_copy start = {0};
    const prill_status status = run_and_rewind(loaded, &start, last, error);
    world_copy_release(&start);
    return status;
}
