#include "io/run/machine_cells.h"

#include "model/cell.h"
#include "world/deforming.h"

#include <stdio.h>

static void put_axes(cell_taker *to, const char *owner, const char *letter, real3 value) {
    for (int axis = 0; axis < 3; axis++) {
        char suffix[16];
        snprintf(suffix, sizeof suffix, "_%s%c", letter, 'x' + axis);
        put_cell(to, owner, suffix, along(value, axis));
    }
}

void list_wall_cells(cell_taker *to, const model *contents, const wall *own, wall_total before, double span) {
    if (own->reports_place) {
        const double now = greatest(model_time(contents), own->from);
        put_axes(to, own->name, "", add3(add3(own->pivot, wall_shift_at(own, now)), contents->origin));
        put_axes(to, own->name, "v", wall_placed_in_step(own, contents->steps, contents->dt, 0).frame.velocity);
    }
    if (own->body.free & PRILL_FREE_TO_TURN) {
        put_axes(to, own->name, "turn_", wall_turn_at(own, model_time(contents)));
        put_axes(to, own->name, "spin_", own->yielded.now.spin);
    }
    if (own->reports_place || own->reports_power)
        put_cell(to, own->name, "_power", span > 0 ? (own->work.value - before.work) / span : own->power);
    if (wall_wears(own))
        put_cell(to, own->name, "_wear", own->wear.value);
}

static void put_parts(cell_taker *to, const char *owner, const double parts[STRESS_PARTS]) {
    for (int part = 0; part < STRESS_PARTS; part++)
        put_cell(to, owner, stress_part_names[part], parts[part]);
}

void list_domain_cells(cell_taker *to, const model *contents, const measurements *found) {
    if (!model_deforms(contents))
        return;
    const prill_domain_state state = domain_state_of(contents, found ? found : &(measurements){0});
    put_parts(to, "domain_stress_", state.stress);
    put_parts(to, "domain_strain_", state.strain);
    put_cell(to, "domain_", "fraction", state.fraction);
}
