// The parts of a checkpoint that have files of their own. Each can tell whether it holds what only a later
// version has: see layout.c.
#ifndef PRILL_IO_CHECKPOINT_PARTS_H
#define PRILL_IO_CHECKPOINT_PARTS_H

#include "io/checkpoint/archive.h"
#include "io/checkpoint/run_state.h"

#include <stdio.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct group_name {
    char text[64];
} group_name;

static inline group_name numbered(const char *kind, size_t index, const char *part) {
    group_name made;
    snprintf(made.text, sizeof made.text, "/%s/%zu%s", kind, index, part);
    return made;
}

// cell_layout.c
void lay_out_cell(archive *store, model *contents);

// fluid_layout.c, after the rules
void lay_out_fluid(archive *store, model *contents);
bool fluid_needs_powders(const model *contents);

// wall_layout.c
void lay_out_walls(archive *store, model *contents);
bool walls_need_machines(const model *contents);

// probe_layout.c, which also has the totals from which a run's next row and frame take their averages.
void lay_out_probes(archive *store, scene *run);
bool probes_need_machines(const scene *run);

// powder_layout.c, after the materials
void lay_out_powder_materials(archive *store, model *contents);
bool materials_need_powders(const model *contents);

// heat_layout.c, after the spheres, the walls and the emitters
void lay_out_heat(archive *store, model *contents);
bool holds_heat(const model *contents);

// bond_layout.c, after the spheres
void lay_out_bonds(archive *store, scene *run);
bool holds_bonds(const scene *run);

// clump_layout.c, after the spheres and their columns
void lay_out_clumps(archive *store, model *contents);
void lay_out_emitted_clumps(archive *store, model *contents); // after the emitters too

// run_layout.c
void lay_out_run(archive *store, scene *run);
bool run_needs_machines(const scene *run);

// view_layout.c
void lay_out_view(archive *store, struct view_settings *view);
bool view_needs_machines(const struct view_settings *view);

extern const archive_column corner_columns[]; // of triangles, a real3 to a row

#endif
