// An emitter's spheres form one sequence, numbered by how many came before. Each batch takes the next of them, so those
// that find no room wait their turn, and crowding favours no size. Here a clump counts as the one sphere of its volume.
#include "world/running/emitting.h"

#include "model/ranks/homes.h"
#include "world/changes.h"
#include "world/deforming.h"
#include "world/grains.h"
#include "world/heat.h"

#include <inttypes.h>
#include <stdlib.h>

#define FIRST_STREAM (UINT64_C(1) << 63) // those below are the fills'
#define ROUNDING 1e-10                   // so that a rate of 10 for a time of 0.3 is three spheres
#define FARTHEST_STEP 0x1p62
#define USUAL_SHARE 0.08   // of its region, that a batch covers
#define GREATEST_SHARE 0.3 // likewise, when spheres have been waiting

enum { MOST_EMITTERS = 1024, FEWEST_BATCHES = 32 };
enum { RIGID_STEPS_APART = 64, SOFT_STEPS_APART = 1000 }; // so that the rebuild of the lists after a batch costs little

prill_status check_pace(const prill_emitter_def *def, prill_error *error) {
    if (!(def->rate >= 0 && def->mass_rate >= 0) || isinf(def->rate + def->mass_rate) ||
        (def->rate > 0 && def->mass_rate > 0))
        return FAIL(error, PRILL_BAD_INPUT, "an emitter takes one finite rate or mass rate, zero or more");
    if (!(def->from >= 0 && def->until >= def->from) || isinf(def->from))
        return FAIL(error, PRILL_BAD_INPUT,
                    "an emitter runs from %g until %g; it cannot start before 0, or end before it starts", def->from,
                    def->until);
    if (!(def->every >= 0) || isinf(def->every))
        return FAIL(error, PRILL_BAD_INPUT, "the time between an emitter's batches must be positive and finite");
    return PRILL_OK;
}

static prill_status add_emitter(prill_world *world, const prill_fill_def *spheres, const prill_emitter_def *pace,
                                mesh *surface, prill_error *error) {
    model *contents = &world->model;
    if (world->backend)
        return FAIL(error, PRILL_BAD_INPUT, "emitters must be added before the world starts");
    if (contents->emitters.count == MOST_EMITTERS)
        return FAIL(error, PRILL_BAD_INPUT, "a world has at most %d emitters", MOST_EMITTERS);
    if (spheres->fraction != 0)
        return FAIL(error, PRILL_BAD_INPUT, "an emitter takes a count, not a fraction");
    TRY(check_pace(pace, error));
    emitter added = {.rate = pace->rate,
                     .mass_rate = pace->mass_rate,
                     .from = pace->from,
                     .until = pace->until,
                     .every = pace->every,
                     .limit = spheres->count,
                     .has_temperature = spheres->has_temperature,
                     .temperature = spheres->has_temperature ? spheres->temperature : 0};
    TRY(read_recipe(contents, spheres, &added.makes, surface, error));
    TRY(world_check_material(world, added.makes.prototype.material, error));
    TRY(refuse_if_deforming(contents, "an emitter", error));
    TRY(check_grains(contents, &added.makes, error));
    if (added.has_temperature) {
        TRY(check_new_temperature(world, added.temperature, error));
        TRY(world_add_temperatures(world, error));
    }
    TRY(world_extend(world, error));
    if (added.makes.has_clump) // so that the kernels and a run's files are ready for them
        TRY(model_add_row(contents, ROW_clump, error));
    added.makes.where.first_corner = contents->region_corners.count;
    for (size_t i = 0; i < 3 * surface->triangles.count; i++)
        TRY(ARRAY_PUSH(contents->region_corners, surface->triangles.items[i / 3].corners[i % 3], error));
    world->has_stand_in_material = false;
    return ARRAY_PUSH(contents->emitters, added, error);
}

prill_status prill_world_add_emitter(prill_world *world, const prill_fill_def *spheres, const prill_emitter_def *pace,
                                     prill_error *error) {
    prill_fill_def whole = prill_default_fill_def();
    prill_emitter_def whole_pace = prill_default_emitter_def();
    TRY(read_sized(&whole, spheres, error));
    TRY(read_sized(&whole_pace, pace, error));
    mesh surface = {0};
    const prill_status status = add_emitter(world, &whole, &whole_pace, &surface, error);
    mesh_release(&surface);
    return status;
}

static double spheres_per_time(const model *contents, const emitter *source) {
    const prill_sphere *prototype = &source->makes.prototype;
    const double density = density_of_grains(contents, &source->makes);
    const double mass = prototype->mass > 0 ? prototype->mass : density * mean_cover(&source->makes.sizes, 3);
    return source->rate + source->mass_rate / mass;
}

// The time for which it runs, if there is always room.
static double duration_of(const model *contents, const emitter *source) {
    const double whole = source->until - source->from;
    return source->limit ? least(whole, (double)source->limit / spheres_per_time(contents, source)) : whole;
}

// The number of spheres, or the mass, that is due by a `time` which counts from the emitter's `from`.
static double amount_due(const emitter *source, double time) {
    const double at_this_pace = greatest(time - greatest(source->since - source->from, 0), 0);
    return (source->rate > 0 ? source->spheres_due : source->mass_due) +
           (source->rate + source->mass_rate) * at_this_pace;
}

static bool is_stopped(const emitter *source) {
    return source->rate + source->mass_rate == 0;
}

// What it lacks of that.
static double shortfall(const emitter *source, double time, uint64_t emitted, double emitted_mass) {
    const double due = amount_due(source, time) * (1 - ROUNDING);
    if (is_stopped(source) || (source->limit && emitted >= source->limit))
        return 0;
    return due - (source->rate > 0 ? (double)emitted : emitted_mass);
}

// The same for the spheres given so far, as a number of them; for a mass rate, an estimate.
static double spheres_lacking(const model *contents, const emitter *source, double time) {
    const double lacking = ceil(shortfall(source, time, source->emitted, source->emitted_mass) *
                                (spheres_per_time(contents, source) / (source->rate + source->mass_rate)));
    return source->limit ? least(lacking, (double)(source->limit - source->emitted)) : lacking;
}

double yet_to_emit(const model *contents) {
    double total = 0;
    for (size_t i = 0; i < contents->emitters.count; i++) {
        const emitter *source = &contents->emitters.items[i];
        if (!is_stopped(source))
            total += greatest(spheres_lacking(contents, source, source->until - source->from), 0) *
                     (double)spheres_per_grain(contents, &source->makes);
    }
    return total;
}

// In steps: batches come at `first`, and then `apart`, before `end`. A change of pace changes `apart`, so no batch can
// know that it is the last. Such an emitter has a closing one, in the step before `end`.
typedef struct timetable {
    uint64_t first, apart, end;
    bool has_closing_batch;
} timetable;

static uint64_t step_at(const model *contents, double time) {
    return (uint64_t)least(ceil(time / contents->dt * (1 - 1e-12)), FARTHEST_STEP);
}

static timetable timetable_of(const model *contents, const emitter *source) {
    const recipe *makes = &source->makes;
    const double filling_rate = spheres_per_time(contents, source) * mean_cover(&makes->sizes, contents->dimensions);
    const double chosen =
        least(USUAL_SHARE * makes->where.measure / filling_rate, duration_of(contents, source) / FEWEST_BATCHES);
    const double most = contents->solver == PRILL_SOLVER_FORCE ? SOFT_STEPS_APART : RIGID_STEPS_APART;
    const double apart = source->every > 0 ? round(source->every / contents->dt) : least(chosen / contents->dt, most);
    const uint64_t first = step_at(contents, source->from), end = step_at(contents, source->until);
    const bool is_spent = source->limit && source->emitted >= source->limit;
    return (timetable){first, (uint64_t)clamped(apart, 1, FARTHEST_STEP),
                       is_spent      ? 0
                       : end > first ? end
                                     : first + 1,
                       source->since > 0};
}

uint64_t next_batch(const model *contents) {
    uint64_t soonest = UINT64_MAX;
    for (size_t i = 0; i < contents->emitters.count; i++) {
        const timetable times = timetable_of(contents, &contents->emitters.items[i]);
        const uint64_t now = contents->steps;
        uint64_t next = now < times.first ? times.first : now + times.apart - (now - times.first) % times.apart;
        if (times.has_closing_batch && next >= times.end && now + 1 < times.end)
            next = times.end - 1;
        soonest = next < times.end && next < soonest ? next : soonest;
    }
    return soonest;
}

// What has fallen due stays due, fractions included, so a controller that sets the rate in every step gets its
// integral. But spheres that have waited for room for more than a batch are let go, or a lower rate would not be felt.
static void close_account(const model *contents, emitter *source) {
    if (is_stopped(source) || contents->heat.is_frozen)
        return;
    const double now = least(model_time(contents), source->until);
    const double given = source->rate > 0 ? (double)source->emitted : source->emitted_mass;
    const double batch =
        (source->rate + source->mass_rate) * (double)timetable_of(contents, source).apart * contents->dt;
    const double due = least(amount_due(source, now - source->from), source->has_warned ? given + batch : INFINITY);
    source->spheres_due = source->rate > 0 ? due : (double)source->emitted;
    source->mass_due = source->rate > 0 ? source->emitted_mass : due;
}

void mark_pause(const model *contents, emitter *source) {
    if (model_time(contents) > source->from) {
        close_account(contents, source);
        source->since = model_time(contents);
    }
}

void change_pace(const model *contents, emitter *source, const prill_emitter_def *pace) {
    if (pace->rate == source->rate && pace->mass_rate == source->mass_rate && pace->from == source->from &&
        pace->until == source->until)
        return;
    if (source->since > 0 || model_time(contents) > least(source->from, pace->from)) {
        close_account(contents, source);
        source->since = model_time(contents);
    }
    source->rate = pace->rate;
    source->mass_rate = pace->mass_rate;
    source->from = pace->from;
    source->until = pace->until;
}

// Draws the spheres that are due, but no more than have a chance of fitting.
static prill_status draw_batch(const model *contents, const emitter *source, uint64_t stream, double time,
                               sphere_array *batch, prill_error *error) {
    double mass = source->emitted_mass, room = GREATEST_SHARE * source->makes.where.measure;
    const double expected =
        least(spheres_lacking(contents, source, time), room / mean_cover(&source->makes.sizes, contents->dimensions));
    if ((double)model_count(contents) + expected * (double)spheres_per_grain(contents, &source->makes) >
        most_spheres(contents->ranks))
        return FAIL(error, PRILL_BAD_INPUT, "an emitter gives more than the %u spheres that a world can hold",
                    most_spheres(contents->ranks));
    while (room > 0 && shortfall(source, time, source->emitted + batch->count, mass) > 0) {
        const prill_sphere drawn = draw_sphere(contents, &source->makes, stream, source->emitted + batch->count);
        TRY(ARRAY_PUSH(*batch, drawn, error));
        mass += drawn.mass;
        room -= covered_by(contents->dimensions, drawn.radius);
    }
    return PRILL_OK;
}

static prill_status warn_of_crowding(prill_world *world, emitter *source, double time, bool is_last,
                                     prill_error *error) {
    const model *contents = &world->model;
    const double lacking = spheres_lacking(contents, source, time);
    if (lacking <= 0 || (source->has_warned && !is_last))
        return PRILL_OK;
    source->has_warned = true;
    const double due = (double)source->emitted + lacking;
    return world_warn(world, error,
                      "emitter %zu: only %" PRIu64 " of the %s%.0f %s due by the time %g fitted into its region; %s",
                      (size_t)(source - contents->emitters.items) + 1, source->emitted,
                      source->rate > 0 ? "" : "roughly ", due, source->makes.has_clump ? "clumps" : "spheres",
                      source->from + time, is_last ? "it has now ended" : "the rest wait for room");
}

static bool is_due(const model *contents, timetable times) {
    return contents->steps >= times.first && contents->steps < times.end &&
           ((contents->steps - times.first) % times.apart == 0 ||
            (times.has_closing_batch && contents->steps + 1 == times.end));
}

static box3 room_of_batches(const model *contents) {
    box3 all = {make3(INFINITY, INFINITY, INFINITY), make3(-INFINITY, -INFINITY, -INFINITY)};
    for (const emitter *source = contents->emitters.items; source < contents->emitters.items + contents->emitters.count;
         source++) {
        const box3 own = room_of_recipe(contents, &source->makes);
        if (is_due(contents, timetable_of(contents, source)))
            all = including(including(all, own.low), own.high);
    }
    return all;
}

// The batch comes to hold its spheres as the world has them.
static prill_status join_nearby(const prill_world *world, sphere_array *batch, sphere_array *nearby,
                                prill_error *error) {
    const selection newest = newest_spheres(world, batch->count);
    for (batch->count = 0; batch->count < newest.count; batch->count++)
        batch->items[batch->count] = world->model.spheres.items[selected(newest, batch->count)];
    TRY(ranks_pool(world->model.ranks, ROWS_OF(*batch), error));
    sort_spheres_by_id(batch->items, batch->count);
    for (size_t i = 0; i < batch->count; i++)
        TRY(ARRAY_PUSH(*nearby, batch->items[i], error));
    return PRILL_OK;
}

static prill_status place_and_add(prill_world *world, emitter *source, uint64_t stream, surroundings *around,
                                  sphere_array *batch, prill_error *error) {
    const model *contents = &world->model;
    if (!around->nearby && (world_is_live(world) || contents->ranks))
        TRY(look_around(world, room_of_batches(contents), around, error));
    TRY(place_in_turn(around->nearby ? around->nearby : contents, around->nearby ? &around->index : &world->index,
                      &source->makes, stream, batch, &around->turns, error));
    for (size_t i = 0; i < batch->count; i++)
        source->emitted_mass += batch->items[i].mass;
    source->emitted += batch->count;
    if (batch->count)
        TRY(add_grains(world, &source->makes, batch, &around->turns,
                       source->has_temperature ? &source->temperature : NULL, error));
    return around->nearby ? join_nearby(world, batch, &around->nearby->spheres, error) : PRILL_OK;
}

// A batch brings the total to what is due halfway to the next, so that on average it is neither early nor late.
static prill_status emit_batch(prill_world *world, emitter *source, timetable times, surroundings *around,
                               sphere_array *batch, prill_error *error) {
    model *contents = &world->model;
    const uint64_t stream = FIRST_STREAM + (uint64_t)(source - contents->emitters.items);
    const bool is_last = contents->steps + (times.has_closing_batch ? 1 : times.apart) >= times.end;
    const double halfway = ((double)(contents->steps - times.first) + (double)times.apart / 2) * contents->dt;
    const double time = is_last ? source->until - source->from : least(halfway, source->until - source->from);
    if (!(shortfall(source, time, source->emitted, source->emitted_mass) > 0))
        return PRILL_OK;
    TRY(world_update_roster(world, error));
    batch->count = 0;
    TRY(draw_batch(contents, source, stream, time, batch, error));
    TRY(place_and_add(world, source, stream, around, batch, error));
    return warn_of_crowding(world, source, time, is_last, error);
}

prill_status emit_due(prill_world *world, prill_error *error) {
    model *contents = &world->model;
    sphere_array batch = {0};
    surroundings around = {0};
    prill_status status = PRILL_OK;
    for (size_t i = 0; i < contents->emitters.count && status == PRILL_OK; i++) {
        const timetable times = timetable_of(contents, &contents->emitters.items[i]);
        if (is_due(contents, times))
            status = emit_batch(world, &contents->emitters.items[i], times, &around, &batch, error);
    }
    surroundings_release(&around);
    free(batch.items);
    return status;
}
