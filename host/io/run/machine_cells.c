#include "io/run/machine_cells.h"

#include "model/cell.h"
#include "world/deforming.h"

void list_wall_cells(cell_taker *to, const model *contents, const wall *own, wall_total before, double span) {
    (void)to, (void)contents, (void)own, (void)before, (void)span;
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
