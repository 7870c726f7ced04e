// What stages do before and after a world's steps. All of it happens at steps that are counted from a stage's first.
#include "io/checkpoint/run_state.h"
#include "io/run/stats_cells.h"
#include "io/scene/stages/stages.h"
#include "io/text/number.h"

#include <string.h>

// A stair may send a turning mesh to the device, so there are not many, and none is very short.
enum { USUAL_STAIRS = 200, SHORTEST_STAIR = 4, LONGEST_STAIR = 1000 };

// A frozen stage may have millions of steps for the cost of one, so it is checked only so often in all.
enum { FROZEN_CHECKS = 4096 };

// Of the present stage, in steps from its first.
typedef struct stage_timing {
    uint64_t now, length, ramp, stair;
    uint64_t check; // between two checks of its condition; its whole length if it has none
} stage_timing;

static uint64_t fewer(uint64_t first, uint64_t second) {
    return first < second ? first : second;
}

static stage_timing timing_of(const prill_world *world) {
    const stage_list *list = stages_of(world);
    const stage_def *stage = present_stage(list);
    const model *contents = world_model(world);
    const uint64_t first = stage_first_step(list);
    const double length = least(stages_end_step(list, 1, contents->dt), 2 * GREATEST_WHOLE) - (double)first;
    const double ramp = least(step_at(stage->ramp, contents->dt), length);
    const bool is_frozen = contents->heat.is_frozen;
    const double check = greatest((double)steps_between_checks(contents), is_frozen ? length / FROZEN_CHECKS : 0);
    return (stage_timing){
        .now = contents->steps - first,
        .length = (uint64_t)length,
        .ramp = (uint64_t)ramp,
        .stair = (uint64_t)clamped(ceil(ramp / USUAL_STAIRS), SHORTEST_STAIR, is_frozen ? INFINITY : LONGEST_STAIR),
        .check = (uint64_t)(stage->until == UNTIL_DURATION ? length : check)};
}

static prill_status read_and_apply(prill_world *world, input *text, document *tree, ramp_stair *stair,
                                   prill_error *error) {
    TRY(document_read(tree, text, error));
    return stage_update(world, tree->root, stair, NULL, error);
}

prill_status stage_apply(prill_world *world, const stage_def *stage, ramp_stair *stair, prill_error *error) {
    if (!*stage->settings)
        return PRILL_OK;
    const embedded_file settings = {"set", stage->settings, strlen(stage->settings)};
    input text;
    document tree = {0};
    prill_status status = input_open_embedded(&text, &settings, error);
    if (status == PRILL_OK)
        status = read_and_apply(world, &text, &tree, stair, error);
    document_release(&tree);
    input_close(&text);
    if (status == PRILL_BAD_INPUT)
        error_prefix(error, "stage \"%s\": ", stage->name);
    return status;
}

// The share of the ramp that is left on the stair that begins at this step. It is the line's in the middle of the
// stair, so a ramped speed covers the right distance.
static double share_left_from(stage_timing times, uint64_t step) {
    return 1 - (double)(step + fewer(step + times.stair, times.ramp)) / 2 / (double)times.ramp;
}

static prill_status climb_stair(prill_world *world, stage_timing times, prill_error *error) {
    const double left_before = times.now ? share_left_from(times, times.now - times.stair) : 1;
    ramp_stair stair = {.share_left = share_left_from(times, times.now) / left_before, .is_first = !times.now};
    return stage_apply(world, present_stage(stages_of(world)), &stair, error);
}

static prill_status begin_stage(prill_world *world, stage_timing times, prill_error *error) {
    stage_list *list = stages_of(world);
    const stage_def *stage = present_stage(list);
    list->progress.calm_by = 0;
    TRY(note_stats_row(world_model(world), &list->progress.at_start, error));
    TRY(note_stats_row(world_model(world), &list->progress.at_check, error));
    if (!times.ramp)
        return stage_apply(world, stage, NULL, error);
    // The stairs' length depends on whether the world is frozen. So a stair of no height takes that first.
    return strstr(stage->settings, "frozen")
               ? stage_apply(world, stage, &(ramp_stair){.share_left = 1, .is_first = true}, error)
               : PRILL_OK;
}

static prill_status before_step(prill_world *world, uint64_t *room, prill_error *error) {
    if (!timing_of(world).now)
        TRY(begin_stage(world, timing_of(world), error));
    const stage_timing times = timing_of(world); // afresh, since the stage may have frozen or thawed the world
    *room = fewer(times.length - times.now, times.check - times.now % times.check);
    if (times.now >= times.ramp)
        return PRILL_OK;
    *room = fewer(*room, fewer(times.ramp - times.now, times.stair - times.now % times.stair));
    return times.now % times.stair ? PRILL_OK : climb_stair(world, times, error);
}

static prill_status warn_unmet(prill_world *world, const stage_def *stage, double value, prill_error *error) {
    prill_error text;
    if (stage->until == UNTIL_SPEED_BELOW)
        error_write(&text, "the spheres had settled below a speed of %g; theirs was %g", stage->limit, value);
    else
        error_write(&text, "%s was %s %g; it was %g", stage->column,
                    stage->until == UNTIL_COLUMN_ABOVE ? "above" : "below", stage->limit, value);
    error_prefix(&text, "stage \"%s\" ran out its duration before ", stage->name);
    return warn_once(world, text.message, error);
}

static prill_status end_stage(prill_world *world, bool is_met, bool is_early, prill_error *error) {
    stage_list *list = stages_of(world);
    stage_progress *progress = &list->progress;
    const double next_start = is_early ? prill_world_time(world) : progress->start_time + present_stage(list)->duration;
    TRY(ARRAY_PUSH(progress->ends, ((stage_end){world_steps(world), is_met}), error));
    progress->start_time = next_start;
    list->base.have_ended = !present_stage(list);
    return PRILL_OK;
}

// A column may end a stage in the middle of its ramp, which is how one finds the tilt at which a bed slips. But spheres
// have not settled while a ramp still disturbs them.
static prill_status after_steps(prill_world *world, prill_error *error) {
    const stage_def *stage = present_stage(stages_of(world));
    const stage_timing times = timing_of(world);
    const bool is_over = times.now >= times.length;
    const bool may_end = stage->until != UNTIL_SPEED_BELOW || times.now >= times.ramp;
    bool is_met = false;
    if (stage->until != UNTIL_DURATION && (is_over || (may_end && times.now % times.check == 0))) {
        double value;
        TRY(check_condition(world, &is_met, &value, error));
        if (is_over && !is_met)
            TRY(warn_unmet(world, stage, value, error));
    }
    if (times.now == times.ramp)
        TRY(stage_apply(world, stage, &(ramp_stair){0}, error));
    return is_over || is_met ? end_stage(world, is_met, !is_over, error) : PRILL_OK;
}

static void release(world_stages *base) {
    stage_memory_release(((stage_list *)base)->memory);
    stage_list_release(base);
}

void stages_activate(prill_world *world) {
    stage_list *list = stages_of(world);
    list->base = (world_stages){.before_step = before_step,
                                .after_steps = after_steps,
                                .shorten_dt = stages_shorten_dt,
                                .remember = stages_remember,
                                .rewind = stages_rewind,
                                .release = release,
                                .have_ended = list->progress.ends.count == list->defs.count};
    for (size_t i = 0; i < list->defs.count; i++)
        if (*list->defs.items[i].column)
            world_sum_wall_impulses(world);
}
