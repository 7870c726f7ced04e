// Telling the device of a periodic cell that is tilted or deforms, as it is in each step.
#include "model/cell.h"
#include "opencl/engine/engine.h"

static void put_triangular(triangular matrix, double factor, float numbers[6]) {
    put_floats(scale3(matrix.diagonal, factor), numbers);
    put_floats(scale3(matrix.tilt, factor), numbers + 3);
}

void describe_periods(engine *self, periods box) {
    settings *set = &self->set;
    const double length = self->unit.length;
    set->is_periodic = isfinite(box.shortest_squared) != 0;
    set->shortest_period_squared = (float)(box.shortest_squared / (length * length));
    put_floats(divide3(box.length, length), set->period);
    put_floats(remainders_of(divide3(box.length, length)), set->period_remainder);
    put_floats(scale3(box.inverse_length, length), set->inverse_period);
    set->deforms = box.deforms;
    put_floats(divide3(box.tilt, length), set->cell.tilt);
    put_floats(remainders_of(divide3(box.tilt, length)), set->cell.tilt_remainder);
    put_triangular(box.rate, self->unit.time / length, set->cell.rate);
}

// Two spheres share what the cell has changed. The lists must hold into the next step, and a sphere that wraps round in
// this one lands where the next step's cell puts it.
void follow_cell(engine *self, uint32_t parts_ahead) {
    if (!self->set.deforms)
        return;
    const model *world = self->walls.world;
    const triangular edges = model_edges_at(world, self->part, parts_ahead);
    const double travel = triangular_reach(world->cell.rate) * world->dt;
    const double change = triangular_reach(triangular_plus(edges, self->listed_edges, -1));
    cell_settings *cell = &self->set.cell;
    describe_periods(self, model_periods_with(world, edges));
    put_triangular(triangular_inverse(model_edges_at(world, self->part, parts_ahead + 1)), self->unit.length,
                   cell->end_inverse);
    cell->travel = (float)(travel / self->unit.length);
    cell->slack = (float)((0.5 * change + (self->set.is_soft ? 2 : 0.5) * travel) / self->unit.length);
    settings_changed(self);
}

void list_cell(engine *self) {
    if (!self->set.deforms)
        return;
    self->listed_edges = model_edges_at(self->walls.world, self->part, 0);
    put_floats(upright_shear(self->listed_edges).tilt, self->set.cell.upright);
    follow_cell(self, 0);
}

prill_status strain_on_device(backend *base, model *world, triangular change, bool is_folded, prill_error *error) {
    engine *self = (engine *)base;
    follow_cell(self, 0);
    put_triangular(change, self->unit.time, self->set.cell.kick);
    put_triangular(triangular_inverse(model_edges(world)), self->unit.length, self->set.cell.end_inverse);
    self->lists_are_stale |= is_folded;
    self->halo.outruns.count = 0;
    self->records_are_ready = false;
    TRY(reset_control(self, 0, error));
    return launch_stage(self, STAGE_strain_spheres, 0, error);
}
