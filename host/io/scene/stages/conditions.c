// A stage's `until`.
#include "io/run/stats_cells.h"
#include "io/scene/stages/stages.h"
#include "io/text/notes.h"
#include "io/text/spelling.h"
#include "model/cell.h"
#include "world/changes.h"
#include "world/measure/readings.h"

#include <string.h>

// A check costs about as much as one step of the impulse solver, or a few of the force solver.
enum { RIGID_CHECK_STEPS = 16, SOFT_CHECK_STEPS = 100 };

uint64_t steps_between_checks(const model *contents) {
    return contents->solver == PRILL_SOLVER_FORCE ? SOFT_CHECK_STEPS : RIGID_CHECK_STEPS;
}

// A column

typedef struct column_search {
    cell_taker base;
    const char *name;
    bool is_found;
    double value;

    // For a refusal
    suggestion nearest;
    char nearest_name[128];
} column_search;

static void take_wanted(cell_taker *base, const char *owner, const char *suffix, double value) {
    column_search *search = (column_search *)base;
    const size_t length = strlen(owner);
    if (search->is_found || strncmp(search->name, owner, length) != 0 || strcmp(search->name + length, suffix) != 0)
        return;
    search->is_found = true;
    search->value = value;
}

static void take_and_compare(cell_taker *base, const char *owner, const char *suffix, double value) {
    column_search *search = (column_search *)base;
    char name[sizeof search->nearest_name];
    snprintf(name, sizeof name, "%s%s", owner, suffix);
    suggestion_consider(&search->nearest, name);
    if (search->nearest.nearest == name)
        search->nearest.nearest = memcpy(search->nearest_name, name, sizeof name);
    take_wanted(base, owner, suffix, value);
}

prill_status check_column(const model *contents, const char *name, prill_error *error) {
    column_search search = {{take_and_compare}, .name = name, .nearest.typed = name};
    list_stats_cells(&search.base, contents, NULL, &(run_ledger){0});
    if (search.is_found)
        return PRILL_OK;
    if (near_spelling(&search.nearest))
        return FAIL(error, PRILL_BAD_INPUT, "stats.csv has no column \"%.60s\"; did you mean \"%s\"?", name,
                    search.nearest_name);
    return FAIL(error, PRILL_BAD_INPUT,
                "this scene's stats.csv has no column \"%.60s\"; the nearest that it has is \"%s\"", name,
                search.nearest_name);
}

static prill_status read_column(prill_world *world, const char *name, double *value, prill_error *error) {
    run_ledger *ledger = &stages_of(world)->progress.at_check;
    column_search search = {{take_wanted}, .name = name, .value = NAN};
    measurements found = {0};
    const prill_status status = world_measure(world, false, &found, error);
    if (status == PRILL_OK)
        list_stats_cells(&search.base, world_model(world), &found, ledger);
    measurements_release(&found);
    TRY(status);
    *value = search.value;
    return note_stats_row(world_model(world), ledger, error);
}

// Settling

// Of the spheres that are not fixed.
typedef struct motion_survey {
    size_t count;
    double rms_speed;
} motion_survey;

static prill_status survey_motion(prill_world *world, motion_survey *found, prill_error *error) {
    const sphere_array *spheres = &world_model(world)->spheres;
    TRY(world_update_roster(world, error));
    TRY(world_fetch(world, ROW_velocity, (selection){.count = spheres->count}, error));
    long_sum squares = {0};
    *found = (motion_survey){0};
    for (size_t i = 0; i < spheres->count; i++) {
        found->count += !spheres->items[i].fixed;
        squares = long_plus(squares, dot3(spheres->items[i].velocity, spheres->items[i].velocity));
    }
    ranks_add_long(world_model(world)->ranks, &squares, 1);
    found->count = ranks_total(world_model(world)->ranks, found->count);
    found->rms_speed = sqrt(ratio(squares.value, (double)found->count));
    return PRILL_OK;
}

// Whether any emitter has spheres to give between now and then.
static bool will_emit(const model *contents, double then) {
    for (size_t e = 0; e < contents->emitters.count; e++) {
        const emitter *source = &contents->emitters.items[e];
        const bool is_spent = source->limit && source->emitted >= source->limit;
        if (source->rate + source->mass_rate > 0 && !is_spent && source->from <= then &&
            source->until > model_time(contents))
            return true;
    }
    return false;
}

// Whether a wall that yields, or a domain that holds a stress, is still on its way.
static bool is_closing_in(const model *contents, double limit) {
    for (const wall *own = contents->walls.items; own < contents->walls.items + contents->walls.count; own++) {
        const yield_motion *now = &own->yielded.now;
        const double speed = length3(now->velocity) + (wall_turns(own) ? length3(now->spin) * wall_extent(own) : 0);
        if (wall_yields(own) && wall_is_there(own, model_time(contents)) &&
            speed >= (wall_is_servo(own) ? least(limit, 0.5 * own->servo.max_speed) : limit))
            return true;
    }
    for (int part = 0; part < STRESS_PARTS && model_deforms(contents); part++)
        if (!isnan(contents->cell.wanted.stress[part]) &&
            fabs(contents->cell.strain_rate[part]) >= greatest_servo_rate(contents))
            return true;
    return false;
}

// Spheres that are slow need not be at rest: they may have just been let go, or be at the top of a flight. So the speed
// must stay low for as long as gravity takes to reverse it, and must not then be rising fast enough to pass the limit
// within the stage.
static prill_status check_settled(prill_world *world, bool *is_met, double *speed, prill_error *error) {
    stage_list *list = stages_of(world);
    stage_progress *progress = &list->progress;
    const model *contents = world_model(world);
    const stage_def *stage = present_stage(list);
    motion_survey found;
    TRY(survey_motion(world, &found, error));
    *speed = found.rms_speed;
    const double now = model_time(contents), end = progress->start_time + stage->duration;
    const double pull = length3(contents->gravity);
    const double interval = (double)steps_between_checks(contents) * contents->dt;
    const double foreseen = *speed + (*speed - progress->last_speed) * greatest(end - now, 0) / interval;
    const bool is_slow = *speed < stage->limit && !will_emit(contents, found.count ? now : end) &&
                         !is_closing_in(contents, stage->limit);
    *is_met = is_slow && progress->calm_by > 0 && now >= progress->calm_by && foreseen < stage->limit;
    if (!is_slow || progress->calm_by == 0)
        progress->calm_by = is_slow ? now + (pull > 0 ? 2 * *speed / pull : 0) : 0;
    progress->last_speed = *speed;
    return PRILL_OK;
}

prill_status check_condition(prill_world *world, bool *is_met, double *value, prill_error *error) {
    const stage_def *stage = present_stage(stages_of(world));
    if (stage->until == UNTIL_SPEED_BELOW)
        return check_settled(world, is_met, value, error);
    TRY(read_column(world, stage->column, value, error));
    *is_met = stage->until == UNTIL_COLUMN_ABOVE ? *value > stage->limit : *value < stage->limit;
    return PRILL_OK;
}
