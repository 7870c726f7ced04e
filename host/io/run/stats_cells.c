#include "io/run/stats_cells.h"

#include "base/error.h"
#include "io/run/machine_cells.h"
#include "model/bonds.h"
#include "model/cell.h"
#include "model/clumps.h"
#include "model/ranks/homes.h"
#include "model/recipes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void put_component(cell_taker *to, const char *owner, const char *stem, const char *part, double value) {
    char suffix[16];
    snprintf(suffix, sizeof suffix, "_%s%s", stem, part);
    put_cell(to, owner, suffix, value);
}

void put_vector(cell_taker *to, const char *owner, const char *stem, real3 value) {
    for (int axis = 0; axis < 3; axis++)
        put_component(to, owner, stem, (const char[]){(char)('x' + axis), '\0'}, along(value, axis));
}

void put_tensor(cell_taker *to, const char *owner, const char *stem, const double parts[STRESS_PARTS]) {
    for (int part = 0; part < STRESS_PARTS; part++)
        put_component(to, owner, stem, stress_part_names[part], parts[part]);
}

static void put_totals(cell_taker *to, const model *contents, const measurements *found) {
    put_cell(to, "", "step", (double)contents->steps);
    put_cell(to, "", "time", (double)contents->steps * contents->dt);
    put_cell(to, "", "spheres", (double)model_count(contents));
    put_cell(to, "", "emitted", (double)spheres_emitted(contents));
    put_cell(to, "", "removed", (double)contents->removed);
    put_cell(to, "", "removed_mass", contents->removed_mass.value);
    put_cell(to, "", "kinetic_energy", found->kinetic_energy);
    put_cell(to, "", "rotational_energy", found->rotational_energy);
    put_cell(to, "", "potential_energy", found->potential_energy);
    put_cell(to, "", "contacts", (double)found->contacts);
    put_cell(to, "", "mean_overlap", found->mean_overlap);
    put_cell(to, "", "max_overlap", found->max_overlap);
    put_cell(to, "", "collisions", (double)contents->collisions);
    if (contents->bond_sets.count) {
        const bond_counts bonds = model_count_bonds(contents);
        put_cell(to, "", "bonds", (double)bonds.intact);
        put_cell(to, "", "broken_bonds", (double)bonds.broken);
    }
    if (model_has_row(contents, ROW_temperature))
        put_cell(to, "", "mean_temperature", found->mean_temperature);
    if (model_has_clumps(contents))
        put_cell(to, "", "clumps", (double)contents->clumps.count);
}

static void put_probe(cell_taker *to, const probe *placed, prill_probe_reading reading) {
    if (placed->shape == PRILL_PROBE_PLANE)
        put_cell(to, placed->name, "_crossed", reading.crossed);
    if (placed->shape == PRILL_PROBE_MIXING)
        put_cell(to, placed->name, "_lacey", reading.lacey);
    if (placed->shape == PRILL_PROBE_HEAP)
        put_cell(to, placed->name, "_degrees", reading.degrees);
    if (!is_region(placed))
        return;
    put_cell(to, placed->name, "_count", (double)reading.count);
    put_cell(to, placed->name, "_fraction", reading.fraction);
    put_vector(to, placed->name, "v", reading.velocity);
    put_tensor(to, placed->name, "stress_", reading.stress);
}

static wall_total total_of(const wall *own) {
    return (wall_total){own->impulse, own->angular_impulse, own->work.value};
}

// Averaged since the last row. The first has only the last step to go by, and at step 0 is zero.
static void put_walls(cell_taker *to, const model *contents, const run_ledger *ledger) {
    const double steps = ledger->next_step ? (double)(contents->steps + 1 - ledger->next_step) : 0;
    const double rate = steps > 0 ? 1 / (steps * contents->dt) : 0;
    for (size_t w = 0; w < contents->walls.count; w++) {
        const wall *own = &contents->walls.items[w];
        const wall_total now = total_of(own), before = w < ledger->walls.count ? ledger->walls.items[w] : now;
        const real3 force = scale3(subtract3(now.impulse, before.impulse), rate);
        const real3 torque = scale3(subtract3(now.angular_impulse, before.angular_impulse), rate);
        put_vector(to, own->name, "f", steps > 0 ? force : own->force);
        put_vector(to, own->name, "t", steps > 0 ? torque : own->torque);
        list_wall_cells(to, contents, own, before, steps * contents->dt);
        if (own->has_temperature) {
            put_cell(to, own->name, "_heat_flow", own->heat_flow);
            put_cell(to, own->name, "_heat", own->heat.value);
        }
    }
}

void list_stats_cells(cell_taker *to, const model *contents, const measurements *found, const run_ledger *ledger) {
    const measurements nothing = {0};
    put_totals(to, contents, found ? found : &nothing);
    list_domain_cells(to, contents, found ? found : &nothing);
    for (size_t p = 0; p < contents->probes.count; p++)
        put_probe(to, &contents->probes.items[p], found ? found->probes.items[p] : (prill_probe_reading){0});
    put_walls(to, contents, ledger);
}

typedef struct column_name {
    char text[96];
} column_name;

typedef struct name_taker {
    cell_taker base;
    ARRAY(column_name) names;
    prill_status status;
    prill_error *error;
} name_taker;

static void take_name(cell_taker *base, const char *owner, const char *suffix, double value) {
    (void)value;
    name_taker *self = (name_taker *)base;
    column_name name;
    snprintf(name.text, sizeof name.text, "%s%s", owner, suffix);
    if (self->status == PRILL_OK)
        self->status = ARRAY_PUSH(self->names, name, self->error);
}

static int compare_names(const void *one, const void *other) {
    return strcmp(one, other);
}

prill_status check_stats_names(const model *contents, prill_error *error) {
    name_taker all = {{take_name}, .error = error};
    list_stats_cells(&all.base, contents, NULL, &(run_ledger){0});
    if (all.status == PRILL_OK)
        qsort(all.names.items, all.names.count, sizeof(column_name), compare_names);
    for (size_t k = 1; k < all.names.count && all.status == PRILL_OK; k++)
        if (compare_names(&all.names.items[k - 1], &all.names.items[k]) == 0)
            all.status =
                FAIL(error, PRILL_BAD_INPUT, "stats.csv would have the column %s twice; rename the probe or the wall",
                     all.names.items[k].text);
    free(all.names.items);
    return all.status;
}

prill_status note_stats_row(const model *contents, run_ledger *ledger, prill_error *error) {
    TRY(ARRAY_RESERVE(ledger->walls, contents->walls.count, error));
    ledger->next_step = contents->steps + 1;
    for (ledger->walls.count = 0; ledger->walls.count < contents->walls.count; ledger->walls.count++)
        ledger->walls.items[ledger->walls.count] = total_of(&contents->walls.items[ledger->walls.count]);
    return PRILL_OK;
}
