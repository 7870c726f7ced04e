// Probes in a checkpoint, and the totals from which a run's next row and frame take their averages.
#include "io/checkpoint/parts.h"
#include "model/probes.h"
#include "world/measure/probes.h"
#include "world/world.h"

const char *const probe_words[] = {[PRILL_PROBE_BOX] = "box",
                                   [PRILL_PROBE_PLANE] = "plane",
                                   [PRILL_PROBE_CYLINDER] = "cylinder",
                                   [PRILL_PROBE_MIXING] = "mixing",
                                   [PRILL_PROBE_HEAP] = "heap",
                                   [PRILL_PROBE_GRID] = "grid",
                                   NULL};

// clang-format off
static const archive_column probe_columns[] = {
    LABEL("name", probe, name),
    CHOICE("shape", probe, shape, probe_words),
    COLUMN("min", probe, box.low),
    COLUMN("max", probe, box.high),
    COLUMN("point", probe, point),
    COLUMN("normal", probe, normal),
    COLUMN("crossed", probe, crossed),
    COLUMN("ridge", probe, ridge),
    COLUMN("radius", probe, radius),
    COLUMN("length", probe, length),
    COLUMN("has_material", probe, has_material),
    COLUMN("material", probe, material),
    COLUMN("first_material", probe, between[0]),
    COLUMN("second_material", probe, between[1]),
    COLUMN("cell", probe, cell),
    COLUMN("cells_x", probe, cells[0]),
    COLUMN("cells_y", probe, cells[1]),
    COLUMN("cells_z", probe, cells[2]),
    COLUMN("samples", probe, samples),
    {0},
};

static const archive_column total_columns[] = {
    COLUMN("impulse", wall_total, impulse),
    COLUMN("angular_impulse", wall_total, angular_impulse),
    COLUMN("work", wall_total, work),
    {0},
};

static const archive_column output_columns[] = {
    COLUMN("output/wall_contacts", scene, output.lists_wall_contacts),
    COLUMN("output/wall_loads", scene, output.has_wall_loads),
    COLUMN("written/patches_step", scene, ledger.patches_step),
    {0},
};

static const archive_column patch_columns[] = {
    COLUMN("normal_impulse", patch_total, normal_impulse),
    COLUMN("shear_impulse", patch_total, shear_impulse),
    COLUMN("plain_impulse", patch_total, plain_impulse),
    {0},
};

static const archive_column tally_columns[] = {
    COLUMN("samples", grid_tally, samples),
    COLUMN("next_step", grid_tally, next_step),
    {0},
};

static const archive_column cell_columns[] = {
    COLUMN("count", sphere_sums, count),
    COLUMN("covered", sphere_sums, covered),
    COLUMN("mass", sphere_sums, mass),
    COLUMN("velocity", sphere_sums, velocity),
    COLUMN("agitation", sphere_sums, agitation),
    COLUMN("moments", sphere_sums, moments),
    {0},
};
// clang-format on

// For files that other programs have made. Only a grid's numbers size any memory, or name any file.
static bool are_grids_sound(const model *contents) {
    for (size_t p = 0; p < contents->probes.count; p++) {
        const probe *own = &contents->probes.items[p];
        if (own->shape == PRILL_PROBE_GRID &&
            check_grid(contents, own, model_grid_cells(contents) - cells_of_probe(own), NULL) != PRILL_OK)
            return false;
    }
    return true;
}

void lay_out_probes(archive *store, scene *run) {
    model *contents = &run->world->model;
    ARCHIVE_ROWS(store, "/probes", probe_columns, contents->probes);
    ARCHIVE_ROWS(store, "/run/written/walls", total_columns, run->ledger.walls);
    if (!store->is_reading && !probes_need_machines(run))
        return;
    archive_record(store, "/run", output_columns, run);
    ARCHIVE_ROWS(store, "/run/written/patches", patch_columns, run->ledger.patches);
    ARCHIVE_ROWS(store, "/run/written/grids", tally_columns, run->ledger.grids);
    ARCHIVE_ROWS(store, "/run/written/cells", cell_columns, run->ledger.cells);
    if (store->status == PRILL_OK && !are_grids_sound(contents))
        archive_refuse(store, "/probes");
}

bool probes_need_machines(const scene *run) {
    const model *contents = world_model(run->world);
    for (size_t p = 0; p < contents->probes.count; p++) {
        const probe *own = &contents->probes.items[p];
        if (own->shape > PRILL_PROBE_PLANE || own->has_material || own->radius > 0)
            return true;
    }
    return run->output.lists_wall_contacts || run->output.has_wall_loads;
}
