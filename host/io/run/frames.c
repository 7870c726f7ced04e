#include "io/run/frames.h"

#include "base/error.h"
#include "io/formats/formats.h"
#include "io/run/grid_samples.h"
#include "io/run/wall_frames.h"
#include "model/bonds.h"
#include "model/probes.h"
#include "model/walls/outline.h"
#include "reference/measuring.h"

#include <stdlib.h>
#include <string.h>

// An index is written whole, so it waits until it has grown by one part in so many, lest the time go as the square.
enum { INDEX_LAG = 128 };

// The arrays that a frame borrows.
typedef struct frame_arrays {
    prill_sphere *spheres;
    real3 *forces;
    double *loads;
    uint32_t *contact_counts;
    pair_force_array pairs;
    wall_contact_array wall_contacts;
    frame_contact *contacts;
    frame_triangle_array triangles;
    bond_list bonds;
} frame_arrays;

static prill_status index_for(run_frames *self, const frame_file *file, frame_index **found, prill_error *error) {
    for (size_t k = 0; k < self->indexes.count; k++) {
        *found = &self->indexes.items[k];
        if ((*found)->part == file->part && strcmp((*found)->grid, file->grid) == 0)
            return PRILL_OK;
    }
    frame_index made = {.part = file->part};
    memcpy(made.grid, file->grid, sizeof made.grid);
    TRY(ARRAY_PUSH(self->indexes, made, error));
    *found = &self->indexes.items[self->indexes.count - 1];
    return PRILL_OK;
}

// Only VTK's files are indexed.
static prill_status enter(run_frames *self, const frame_file *file, double dt, frame_index **index,
                          prill_error *error) {
    self->has_walls |= file->part == PART_WALLS;
    TRY(index_for(self, file, index, error));
    if (file->part != PART_GRID && strcmp(strrchr(file->name, '.') + 1, frame_words[FRAMES_VTP]) != 0)
        return PRILL_OK;
    return series_add(&(*index)->files, (double)file->step * dt, file->part, file->name, error);
}

static prill_status save_index(const char *folder, frame_index *index, size_t may_lack, prill_error *error) {
    if (index->files.count - index->saved <= may_lack)
        return PRILL_OK;
    const path_text path =
        index->part == PART_GRID ? grid_index_path(folder, index->grid) : index_path(folder, index->part);
    TRY(pvd_save(path.text, &index->files, error));
    index->saved = index->files.count;
    return PRILL_OK;
}

prill_status run_frames_flush(run_frames *self, prill_error *error) {
    for (size_t k = 0; k < self->indexes.count; k++)
        TRY(save_index(self->folder, &self->indexes.items[k], 0, error));
    return PRILL_OK;
}

prill_status run_frames_open(run_frames *self, const char *folder, double dt, prill_error *error) {
    self->folder = folder;
    frame_list files = {0};
    prill_status status = run_folder_frames(folder, &files, error);
    for (size_t i = 0; status == PRILL_OK && i < files.count; i++)
        status = enter(self, &files.items[i], dt, &(frame_index *){NULL}, error);
    free(files.items);
    return status == PRILL_OK ? run_frames_flush(self, error) : status;
}

static prill_status save_file(run_frames *self, frame_file file, double dt, const particle_frame *frame,
                              prill_error *error) {
    const path_text path = path_in(self->folder, file.name);
    TRY(run_folder_make(path_in(self->folder, FRAME_FOLDER).text, error));
    TRY(file.part == PART_SPHERES    ? frame_save(path.text, NULL, frame, error)
        : file.part == PART_WALLS    ? frame_save_walls(path.text, frame, error)
        : file.part == PART_CONTACTS ? frame_save_contacts(path.text, frame, error)
        : file.part == PART_BONDS    ? frame_save_bonds(path.text, frame, error)
                                     : frame_save_grid(path.text, frame, error));
    frame_index *index;
    TRY(enter(self, &file, dt, &index, error));
    return save_index(self->folder, index, index->files.count / INDEX_LAG, error);
}

static prill_status save_part(run_frames *self, const model *contents, series_part part, enum frame_kind kind,
                              const particle_frame *frame, prill_error *error) {
    return save_file(self, frame_file_for(contents->steps, part, frame_words[kind]), contents->dt, frame, error);
}

static prill_status fill_arrays(frame_arrays *made, const model *contents, const measurements *found,
                                prill_error *error) {
    const prill_sphere *spheres = contents->spheres.items;
    const size_t count = contents->spheres.count;
    const bool is_shifted = length3(contents->origin) > 0;
    if (is_shifted)
        TRY(ALLOCATE(made->spheres, count, error));
    TRY(ALLOCATE(made->forces, count, error));
    TRY(ALLOCATE(made->loads, count, error));
    TRY(ALLOCATE(made->contact_counts, count, error));
    for (size_t i = 0; is_shifted && i < count; i++) {
        made->spheres[i] = spheres[i];
        made->spheres[i].position = add3(spheres[i].position, contents->origin);
    }
    for (size_t i = 0; i < count; i++) {
        made->forces[i] = found->spheres.items[i].force;
        made->loads[i] = found->spheres.items[i].pressing;
        made->contact_counts[i] = found->spheres.items[i].contacts;
    }
    return PRILL_OK;
}

static frame_contact contact_of_pair(const prill_sphere *spheres, const pair_force *pair) {
    const prill_sphere *first = &spheres[pair->first], *second = &spheres[pair->second];
    const real3 point =
        add_scaled3(first->position, pair->normal, -contact_arm(first->radius, second->radius, pair->overlap));
    return (frame_contact){first->id, second->id, pair->overlap, pair->force, point, pair->normal, NO_WALL};
}

// The walls' come after the pairs'.
static prill_status save_contacts(run_frames *self, const model *contents, particle_frame frame,
                                  const output_plan *plan, frame_arrays *arrays, prill_error *error) {
    frame.has_wall_contacts = plan->lists_wall_contacts;
    TRY(list_contact_forces(contents, &arrays->pairs, frame.has_wall_contacts ? &arrays->wall_contacts : NULL, error));
    TRY(ALLOCATE(arrays->contacts, arrays->pairs.count + arrays->wall_contacts.count, error));
    frame.contacts = arrays->contacts;
    for (size_t k = 0; k < arrays->pairs.count; k++)
        arrays->contacts[frame.contact_count++] = contact_of_pair(frame.spheres, &arrays->pairs.items[k]);
    for (size_t k = 0; k < arrays->wall_contacts.count; k++) {
        const prill_wall_contact *own = &arrays->wall_contacts.items[k];
        arrays->contacts[frame.contact_count++] =
            (frame_contact){own->id, 0, own->overlap, own->force, own->point, own->normal, own->wall};
    }
    return save_part(self, contents, PART_CONTACTS, plan->frames == FRAMES_VTP ? FRAMES_VTP : FRAMES_CSV, &frame,
                     error);
}

static prill_status save_bonds(run_frames *self, const model *contents, particle_frame frame, const output_plan *plan,
                               frame_arrays *arrays, prill_error *error) {
    TRY(model_list_bonds(contents, &arrays->bonds, error));
    frame.bonds = arrays->bonds.items;
    frame.bond_count = arrays->bonds.count;
    return save_part(self, contents, PART_BONDS, plan->frames == FRAMES_VTP ? FRAMES_VTP : FRAMES_CSV, &frame, error);
}

static bool walls_change(const model *contents) {
    for (size_t w = 0; w < contents->walls.count; w++) {
        const wall *own = &contents->walls.items[w];
        if (wall_moves(own) || own->moves || own->from > 0 || isfinite(own->until))
            return true;
    }
    return false;
}

static bool are_walls_due(const run_frames *self, const model *contents, const output_plan *plan) {
    return contents->walls.count &&
           (plan->has_wall_loads || (plan->frames != FRAMES_NONE && (walls_change(contents) || !self->has_walls)));
}

static prill_status save_walls(run_frames *self, const model *contents, particle_frame frame, run_ledger *loads_since,
                               frame_arrays *arrays, prill_error *error) {
    const box3 bounds = model_stage(contents, frame_box(&frame), frame.time).bounds;
    TRY(list_wall_triangles(contents, bounds, loads_since, &arrays->triangles, error));
    frame.triangles = arrays->triangles.items;
    frame.triangle_count = arrays->triangles.count;
    frame.has_wall_loads = loads_since != NULL;
    TRY(save_part(self, contents, PART_WALLS, FRAMES_VTP, &frame, error));
    return loads_since ? note_patch_totals(contents, loads_since, error) : PRILL_OK;
}

static prill_status save_parts(run_frames *self, const model *contents, const measurements *found,
                               const output_plan *plan, run_ledger *ledger, frame_arrays *arrays, prill_error *error) {
    const char *names[PRILL_MAX_MATERIALS], *wall_names[PRILL_MAX_WALLS];
    particle_frame frame = frame_of_model(contents, names);
    TRY(fill_arrays(arrays, contents, found, error));
    frame.spheres = arrays->spheres ? arrays->spheres : contents->spheres.items;
    frame.count = contents->spheres.count;
    frame.forces = arrays->forces;
    frame.loads = arrays->loads;
    frame.contact_counts = arrays->contact_counts;
    for (frame.walls = wall_names; frame.wall_count < contents->walls.count; frame.wall_count++)
        wall_names[frame.wall_count] = contents->walls.items[frame.wall_count].name;
    if (has_contact_files(plan))
        TRY(save_contacts(self, contents, frame, plan, arrays, error));
    if (plan->lists_bonds)
        TRY(save_bonds(self, contents, frame, plan, arrays, error));
    if (are_walls_due(self, contents, plan))
        TRY(save_walls(self, contents, frame, plan->has_wall_loads ? ledger : NULL, arrays, error));
    return plan->frames == FRAMES_NONE ? PRILL_OK
                                       : save_part(self, contents, PART_SPHERES, plan->frames, &frame, error);
}

static prill_status save_grid(run_frames *self, const model *contents, size_t index, const run_ledger *ledger,
                              prill_error *error) {
    const probe *grid = &contents->probes.items[index];
    particle_frame frame = {
        .step = contents->steps, .time = model_time(contents), .is_flat = contents->dimensions == 2};
    const real3 low = make3(grid->box.low.x, grid->box.low.y, frame.is_flat ? 0 : grid->box.low.z);
    prill_grid_cell *cells;
    prill_status status = average_grid(contents, index, ledger, &cells, error);
    frame.grid =
        (frame_grid){low, bounds_of_probe(contents, grid).size, grid->cells, cells, ledger->grids.items[index].samples};
    if (status == PRILL_OK)
        status = save_file(self, grid_file_for(contents->steps, grid->name), contents->dt, &frame, error);
    free(cells);
    return status;
}

static prill_status save_grids(run_frames *self, const model *contents, const output_plan *plan, run_ledger *ledger,
                               prill_error *error) {
    TRY(sample_grids(contents, plan, true, ledger, error));
    for (size_t p = 0; p < contents->probes.count; p++)
        if (contents->probes.items[p].shape == PRILL_PROBE_GRID)
            TRY(save_grid(self, contents, p, ledger, error));
    clear_grid_sums(ledger);
    return PRILL_OK;
}

prill_status run_frames_add(run_frames *self, const model *contents, const measurements *found, const output_plan *plan,
                            run_ledger *ledger, prill_error *error) {
    TRY(save_grids(self, contents, plan, ledger, error));
    if (!has_frames(plan))
        return PRILL_OK;
    frame_arrays arrays = {0};
    const prill_status status = save_parts(self, contents, found, plan, ledger, &arrays, error);
    free(arrays.spheres);
    free(arrays.forces);
    free(arrays.loads);
    free(arrays.contact_counts);
    free(arrays.pairs.items);
    free(arrays.wall_contacts.items);
    free(arrays.contacts);
    free(arrays.triangles.items);
    free(arrays.bonds.items);
    return status;
}

void run_frames_close(run_frames *self) {
    run_frames_flush(self, NULL);
    for (size_t k = 0; k < self->indexes.count; k++)
        series_release(&self->indexes.items[k].files);
    free(self->indexes.items);
}
