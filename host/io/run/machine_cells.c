#include "io/run/machine_cells.h"

#include "model/cell.h"
#include "world/deforming.h"

void list_wall_cells(cell_taker *to, const model *contents, const wall *own, wall_total before, double span) {
    if (own->reports_place) {
        const double now = greatest(model_time(contents), own->from);
        put_vector(to, own->name, "", add3(add3(own->pivot, wall_shift_at(own, now)), contents->origin));
        put_vector(to, own->name, "v", wall_placed_in_step(own, contents->steps, contents->dt, 0).frame.velocity);
    }
    if (own->body.free & PRILL_FREE_TO_TURN) {
        put_vector(to, own->name, "turn_", wall_turn_at(own, model_time(contents)));
        put_vector(to, own->name, "spin_", own->yielded.now.spin);
    }
    if (own->reports_place || own->reports_power)
        put_cell(to, own->name, "_power", span > 0 ? (own->work.value - before.work) / span : own->power);
    if (wall_wears(own))
        put_cell(to, own->name, "_wear", own->wear.value);
}

void list_domain_cells(cell_taker *to, const model *contents, const measurements *found) {
    if (!model_deforms(contents))
        return;
    const prill_domain_state state = domain_state_of(contents, found ? found : &(measurements){0});
    put_tensor(to, "domain", "stress_", state.stress);
    put_tensor(to, "domain", "strain_", state.strain);
    put_cell(to, "domain_", "fraction", state.fraction);
}
