// prill run
#include "base/error.h"
#include "cli/command.h"
#include "cli/interrupt.h"
#include "cli/profile.h"
#include "cli/stepping.h"
#include "cli/summary.h"
#include "io/frame.h"

static prill_status step_world(void *world, uint64_t steps, prill_error *error) {
    return prill_world_step(world, steps, error);
}

static prill_status simulate(loaded_scene *loaded, const options *given, prill_error *error) {
    prill_world *world = loaded->contents.world;
    uint64_t last;
    TRY(find_last_step(&loaded->contents, given, &last, error));
    print_new_warnings(loaded);
    interrupt_later();
    world_profile timings, *report = given->profile ? &timings : NULL;
    if (report)
        TRY(world_profile_start(world, report, error));
    TRY(step_until(loaded, last, step_world, world, error));
    if (report)
        TRY(world_profile_finish(world, report, error));
    prill_stats stats = {.size = sizeof stats};
    TRY(prill_world_stats(world, &stats, error));
    if (given->final)
        TRY(world_save(given->final, given->to, world, error));
    if (given->json)
        return json_print(json_with_profile(summary_as_json(world, &stats), report), error);
    summary_print(world, &stats);
    profile_print(report);
    return PRILL_OK;
}

static prill_status run(const options *given, prill_error *error) {
    TRY(check_end(given, error));
    if (given->to && !given->final)
        return FAIL(error, PRILL_BAD_INPUT, "--to is the format of --final, so it needs that");
    if (given->final)
        TRY(frame_check_path(given->final, given->to, error));
    return with_scene(given, simulate, error);
}

const command run_command = {
    .name = "run",
    .operand = "[SCENE]",
    .summary = "Simulate a scene: a YAML file, or the name of a built-in one.",
    .example = "prill run gas --steps 100 --set materials.elastic.restitution=0.9 --final end.csv",
    .options = (const char *const[]){"backend", "device", "lanes", "steps", "time", "set", "final", "to", "from",
                                     "frame", "radius", "profile", "json", NULL},
    .perform = run,
};
