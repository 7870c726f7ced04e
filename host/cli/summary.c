#include "cli/summary.h"

#include "io/checkpoint/stage_list.h"
#include "io/run/stats_cells.h"
#include "io/scene/keys.h"
#include "prill/io.h"
#include "world/measure/readings.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define HASH_FORMAT "%016" PRIx64

static const char *backend_name(prill_backend kind) {
    return kind == PRILL_BACKEND_OPENCL ? "opencl" : "reference";
}

static json_t *wall_loads(const prill_world *world, bool as_torques) {
    json_t *forces = json_object();
    prill_wall_state state = {.size = sizeof state};
    for (size_t i = 0; prill_world_wall(world, i, &state); i++)
        forces = json_with_field(forces, state.name, json_from_vector(as_torques ? state.torque : state.force));
    return forces;
}

// A scene with no stages has no such field.
static json_t *with_stages(json_t *result, const prill_world *world) {
    prill_stage_state stage = {.size = sizeof stage};
    if (!prill_world_stage(world, 0, &stage))
        return result;
    json_t *ends = json_array();
    for (size_t i = 0; prill_world_stage(world, i, &stage) && stage.has_ended; i++) {
        json_t *end = json_with_field(json_object(), "name", json_from_text(stage.name));
        ends = json_with_item(ends, json_with_number(json_with_count(end, "step", stage.step), "time", stage.time));
    }
    return json_with_field(result, "stages", ends);
}

// Only a world with temperatures has these.
static json_t *with_heat(json_t *result, const prill_world *world, const prill_stats *stats) {
    if (isnan(stats->mean_temperature))
        return result;
    json_t *flows = json_object(), *totals = json_object();
    prill_wall_state state = {.size = sizeof state};
    for (size_t i = 0; prill_world_wall(world, i, &state); i++) {
        if (isnan(state.temperature))
            continue;
        flows = json_with_number(flows, state.name, state.heat_flow);
        totals = json_with_number(totals, state.name, state.heat);
    }
    result = json_with_number(result, "mean_temperature", stats->mean_temperature);
    return json_with_field(json_with_field(result, "wall_heat_flows", flows), "wall_heat", totals);
}

json_t *summary_as_json(const prill_world *world, const prill_stats *stats) {
    json_t *result = json_object();
    result = json_with_count(result, "spheres", stats->spheres);
    result = json_with_count(result, "clumps", stats->clumps);
    result = json_with_count(result, "removed", stats->removed);
    result = json_with_number(result, "removed_mass", stats->removed_mass);
    result = json_with_count(result, "emitted", stats->emitted);
    result = json_with_count(result, "steps", stats->steps);
    result = json_with_number(result, "time", stats->time);
    result = json_with_number(result, "dt", stats->dt);
    result = json_with_field(result, "solver", json_string(solver_words[stats->solver]));
    result = json_with_field(result, "backend", json_string(backend_name(stats->backend)));
    result = json_with_field(result, "device", json_from_text(stats->device));
    result = json_with_number(result, "seconds", stats->seconds);
    result = json_with_number(result, "sphere_steps_per_second", stats->sphere_steps_per_second);
    result = json_with_number(result, "kinetic_energy", stats->kinetic_energy);
    result = json_with_number(result, "rotational_energy", stats->rotational_energy);
    result = json_with_field(result, "momentum", json_from_vector(stats->momentum));
    result = json_with_count(result, "contacts", stats->contacts);
    result = json_with_count(result, "bonds", stats->bonds);
    result = json_with_count(result, "broken_bonds", stats->broken_bonds);
    result = json_with_number(result, "max_overlap", stats->max_overlap);
    result = json_with_number(result, "mean_overlap", stats->mean_overlap);
    result = json_with_number(result, "worst_overlap", stats->worst_overlap);
    result = json_with_number(result, "energy_made", stats->energy_made);
    result = json_with_count(result, "collisions", stats->collisions);
    result = json_with_number(result, "pressure", stats->pressure);
    result = json_with_field(result, "wall_forces", wall_loads(world, false));
    result = json_with_field(result, "wall_torques", wall_loads(world, true));
    result = with_heat(result, world, stats);
    result = with_stages(result, world);
    result = json_with_count(result, "device_bytes", stats->device_bytes);
    return json_with_field(result, "state_hash", json_sprintf(HASH_FORMAT, stats->state_hash));
}

static void print_stages(const prill_world *world) {
    prill_stage_state stage = {.size = sizeof stage};
    for (size_t i = 0; prill_world_stage(world, i, &stage); i++) {
        if (!stage.has_ended) {
            printf("stage       %s has yet to end\n", stage.name);
            return;
        }
        printf("stage       %s ended at step %" PRIu64 " and time %g%s\n", stage.name, stage.step, stage.time,
               stage.is_met ? ", on its condition" : "");
    }
}

// Takes the columns of stats.csv that are what a machine or a test is run for.
typedef struct result_printer {
    cell_taker base;
    const model *contents;
    double since; // the time from which a power is averaged
} result_printer;

// Any other wall's work is summed only while a run writes its folder.
static bool asks_for_power(const model *contents, const char *name) {
    for (size_t w = 0; w < contents->walls.count; w++)
        if (strcmp(contents->walls.items[w].name, name) == 0)
            return contents->walls.items[w].reports_power;
    return false;
}

static void print_result(cell_taker *base, const char *owner, const char *suffix, double value) {
    const result_printer *self = (result_printer *)base;
    if (strcmp(suffix, "_degrees") == 0)
        printf("angle       %.1f degrees, of %s\n", value, owner);
    else if (strcmp(suffix, "_lacey") == 0)
        printf("mixing      %.3f by Lacey's index, of %s\n", value, owner);
    else if (strcmp(suffix, "_wear") == 0)
        printf("wear        %g in volume, of %s\n", value, owner);
    else if (strcmp(suffix, "_power") == 0 && asks_for_power(self->contents, owner))
        printf("power       %g from %s, on average since time %g\n", value, owner, self->since);
}

// Averages run through the last stage or, if there is none, the whole run.
static prill_status print_results(prill_world *world, measurements *found, run_ledger *at_zero, prill_error *error) {
    const model *contents = world_model(world);
    bool needs_measuring = false;
    for (size_t p = 0; p < contents->probes.count; p++) {
        const prill_probe_shape shape = contents->probes.items[p].shape;
        needs_measuring |= shape == PRILL_PROBE_HEAP || shape == PRILL_PROBE_MIXING;
    }
    if (needs_measuring)
        TRY(world_measure(world, false, found, error));
    for (size_t w = 0; w < contents->walls.count; w++)
        TRY(ARRAY_PUSH(at_zero->walls, (wall_total){0}, error));
    const stage_list *stages = stages_of(world);
    const run_ledger *from = stages && contents->steps ? &stages->progress.at_start : at_zero;
    result_printer printer = {{print_result}, contents, (double)(from->next_step - 1) * contents->dt};
    list_stats_cells(&printer.base, contents, needs_measuring ? found : NULL, from);
    return PRILL_OK;
}

static void print_stats(const prill_world *world, const prill_stats *stats) {
    printf("spheres     %" PRIu64 "\n", stats->spheres);
    if (stats->clumps)
        printf("clumps      %" PRIu64 "\n", stats->clumps);
    if (stats->emitted || stats->removed)
        printf("flow        %" PRIu64 " emitted, %" PRIu64 " removed\n", stats->emitted, stats->removed);
    printf("steps       %" PRIu64 ", each of %g, to time %g\n", stats->steps, stats->dt, stats->time);
    print_stages(world);
    printf("solver      %s\n", solver_words[stats->solver]);
    printf("device      %s (%s)\n", stats->device, backend_name(stats->backend));
    if (stats->device_bytes)
        printf("memory      %.1f MiB\n", (double)stats->device_bytes / (1 << 20));
    printf("speed       %.3g million sphere-steps per second, for %.3g s\n", stats->sphere_steps_per_second / 1e6,
           stats->seconds);
    printf("energy      %g kinetic, %g rotational\n", stats->kinetic_energy, stats->rotational_energy);
    printf("momentum    %g %g %g\n", stats->momentum.x, stats->momentum.y, stats->momentum.z);
    printf("contacts    %" PRIu64 "; mean overlap %.3g%% of a diameter, greatest %.3g%%\n", stats->contacts,
           100 * stats->mean_overlap, 100 * stats->max_overlap);
    if (stats->bonds || stats->broken_bonds)
        printf("bonds       %" PRIu64 " intact, %" PRIu64 " broken\n", stats->bonds, stats->broken_bonds);
    printf("worst       an overlap of %.3g%% in any step", 100 * stats->worst_overlap);
    if (stats->solver == PRILL_SOLVER_IMPULSE)
        printf("; %.3g of energy made in all", stats->energy_made);
    printf("\ncollisions  %" PRIu64 "\n", stats->collisions);
    if (!isnan(stats->pressure))
        printf("pressure    %g\n", stats->pressure);
    prill_wall_state state = {.size = sizeof state};
    for (size_t i = 0; prill_world_wall(world, i, &state); i++)
        printf("force       %g %g %g on %s\n", state.force.x, state.force.y, state.force.z, state.name);
    if (!isnan(stats->mean_temperature))
        printf("temperature %g on average\n", stats->mean_temperature);
    for (size_t i = 0; prill_world_wall(world, i, &state); i++)
        if (!isnan(state.temperature))
            printf("heat        %g from %s, and now %g per unit time\n", state.heat, state.name, state.heat_flow);
}

prill_status summary_print(prill_world *world, const prill_stats *stats, prill_error *error) {
    print_stats(world, stats);
    measurements found = {0};
    run_ledger at_zero = {.next_step = 1};
    const prill_status status = print_results(world, &found, &at_zero, error);
    measurements_release(&found);
    ledger_release(&at_zero);
    TRY(status);
    printf("state hash  " HASH_FORMAT "\n", stats->state_hash);
    return PRILL_OK;
}
