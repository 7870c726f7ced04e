// Heat is far slower than motion, so it is conducted only every few steps, for all the time since it last was. Those
// intervals are powers of two, and are chosen from what a checkpoint holds, so that results repeat. One that is too
// long for the contacts at its end is taken in several passes.
#include "world/running/heating.h"

#include "model/heat.h"
#include "model/ranks/neighbourhood.h"
#include "reference/conduction.h"

enum {
    MOST_MOVING_STEPS = 16, // a soft impact lasts 25 or more, and a rigid batch is as long
    MOST_PASSES = 1 << 16,  // in one interval
    PASSES_PER_CALL = 256,
};

#define MOST_FROZEN_STEPS 0x1p52

// Explicit steps keep every temperature between the extremes while they are no longer than `stable`. At first they are
// these shares of it. Among spheres that move, the sampling of contacts is a greater error than a longer step is.
#define STILL_SHARE 0x1p-12
#define MOVING_SHARE 0x1p-7

// What changes quickly dies quickly, so they may then grow to this share of the time since heat was disturbed.
#define SHARE_OF_AGE 0x1p-11

// In steps.
static double longest_pass(const model *contents, double stable) {
    const bool is_still = contents->heat.is_frozen || contents->masses.greatest == 0;
    const double limit = stable / contents->dt, age = (double)(contents->steps - contents->heat.since);
    return least(limit / 2, greatest(limit * (is_still ? STILL_SHARE : MOVING_SHARE), age * SHARE_OF_AGE));
}

// The first count of steps, from now on, after which a wall has appeared or vanished.
static uint64_t next_wall_event(const model *contents, uint64_t from) {
    double soonest = 0x1p63;
    for (size_t k = 0; k < 2 * contents->walls.count; k++) {
        const wall *own = &contents->walls.items[k / 2];
        const double step = ceil((k % 2 ? own->until : own->from) / contents->dt - 0.5);
        soonest = step >= (double)from ? least(soonest, step) : soonest;
    }
    return (uint64_t)soonest;
}

static void begin_clock(model *contents) {
    contents->heat.since = contents->heat.done = contents->steps;
    contents->heat.due = contents->steps + 1;
}

// An interval ends on a multiple of its length, where batches and output often end too.
static void choose_next_interval(model *contents, double stable) {
    const double most = contents->heat.is_frozen ? MOST_FROZEN_STEPS : MOST_MOVING_STEPS;
    const uint64_t length = (uint64_t)1 << ilogb(clamped(longest_pass(contents, stable), 1, most));
    const uint64_t end = (contents->steps / length + 1) * length, event = next_wall_event(contents, contents->steps);
    contents->heat.due = end < event ? end : event;
    if (event == contents->steps)
        begin_clock(contents);
}

// Passes that wait to be taken together, all of one length.
typedef struct heating {
    prill_world *world;
    double stable; // NaN until the conductances have been found
    double span;
    uint32_t passes;
} heating;

static prill_status take_passes(heating *self, prill_error *error) {
    prill_world *world = self->world;
    for (uint32_t some; self->passes; self->passes -= some) {
        some = self->passes < PASSES_PER_CALL ? self->passes : PASSES_PER_CALL;
        TRY(world->backend->conduct(world->backend, &world->model, self->span, some, error));
    }
    return PRILL_OK;
}

static prill_status find_conductances(heating *self, prill_error *error) {
    prill_world *world = self->world;
    world->model_is_behind = true;
    world->fresh_rows &= ~ROW_BIT(ROW_temperature);
    world->measured.is_valid = false;
    for (size_t w = 0; w < world->model.walls.count; w++)
        world->model.walls.items[w].heat_flow = 0; // of one that has gone
    return world->backend->find_conductances(world->backend, &world->model, &self->stable, error);
}

// Asks for the passes that bring the temperatures up to the present.
static prill_status end_interval(heating *self, prill_error *error) {
    model *contents = &self->world->model;
    if (isnan(self->stable))
        TRY(find_conductances(self, error));
    const double steps = (double)(contents->steps - contents->heat.done);
    const double needed = steps / longest_pass(contents, self->stable);
    if (!(needed <= MOST_PASSES))
        return FAIL(error, PRILL_BAD_INPUT,
                    "at time %g a sphere takes its neighbours' temperature within %g, which is far less than dt, %g; "
                    "check the units of conductivity and heat_capacity, or give a shorter dt",
                    model_time(contents), self->stable, contents->dt);
    uint32_t passes = 1;
    while (passes < needed)
        passes *= 2;
    const double span = steps / passes * contents->dt;
    if (span != self->span || self->passes >= PASSES_PER_CALL)
        TRY(take_passes(self, error));
    self->span = span;
    self->passes += passes;
    contents->heat.done = contents->steps;
    if (contents->steps == contents->heat.due)
        choose_next_interval(contents, self->stable);
    return PRILL_OK;
}

static prill_status conduct_now(prill_world *world, prill_error *error) {
    heating work = {world, .stable = NAN};
    TRY(end_interval(&work, error));
    return take_passes(&work, error);
}

void await_heat(model *contents, uint64_t *room) {
    heat_clock *clock = &contents->heat;
    if (!model_conducts(contents))
        clock->due = 0;
    else if (!clock->due)
        begin_clock(contents);
    if (clock->due && clock->due - contents->steps < *room)
        *room = clock->due - contents->steps;
}

prill_status conduct_if_due(prill_world *world, prill_error *error) {
    return world->model.steps == world->model.heat.due ? conduct_now(world, error) : PRILL_OK;
}

// The clock of a domain that deforms is kept from running, too.
static void skip_steps(model *contents, uint64_t steps) {
    contents->steps += steps;
    contents->heat.frozen_steps += steps;
    contents->cell.since += contents->cell.deforms ? steps : 0;
}

// The conductances hold until a wall comes or goes.
prill_status take_frozen_steps(prill_world *world, uint64_t *steps, prill_error *error) {
    model *contents = &world->model;
    TRY(prill_world_start(world, NULL, error));
    const uint64_t to_event = next_wall_event(contents, contents->steps + 1) - contents->steps;
    uint64_t left = *steps < to_event ? *steps : to_event;
    *steps -= left;
    heating work = {world, .stable = NAN};
    for (uint64_t some; left; left -= some) {
        some = left;
        await_heat(contents, &some);
        skip_steps(contents, some);
        if (contents->steps == contents->heat.due)
            TRY(end_interval(&work, error));
    }
    return take_passes(&work, error);
}

prill_status catch_up_heat(prill_world *world, prill_error *error) {
    const model *contents = &world->model;
    if (!contents->heat.due || contents->heat.done == contents->steps)
        return PRILL_OK;
    TRY(prill_world_start(world, NULL, error));
    world->fault_status = conduct_now(world, &world->fault);
    return world_fault(world, error);
}

prill_status disturb_heat(prill_world *world, prill_error *error) {
    TRY(catch_up_heat(world, error));
    world->model.heat.due = 0;
    return PRILL_OK;
}

prill_status advise_dt_for_heat(const model *contents, double *dt, prill_error *error) {
    if (*dt > 0 || !model_conducts(contents))
        return PRILL_OK;
    heat_network network = {0};
    neighbourhood *near = NULL;
    double stable = INFINITY;
    prill_status status = contents->ranks ? neighbourhood_gather(contents, &near, error) : PRILL_OK;
    if (status == PRILL_OK)
        status = network_find(&network, near ? &near->local : contents, &stable, error);
    network_release(&network);
    neighbourhood_release(near);
    TRY(status);
    stable = ranks_least(contents->ranks, stable); // a ghost has only some of its contacts, and so is no quicker
    *dt = isfinite(stable) ? STILL_SHARE * stable : 0;
    return PRILL_OK;
}
