#include "io/run/frames.h"

#include "base/error.h"
#include "io/formats/formats.h"
#include "io/run/frame_contacts.h"
#include "io/run/grid_samples.h"
#include "io/run/spool.h"
#include "io/run/wall_frames.h"
#include "model/bonds.h"
#include "model/probes.h"
#include "model/walls/outline.h"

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
    frame_contacts contacts;
    frame_triangle_array triangles;
    bond_list bonds;
    spool whole;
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
    if (file->part != PART_GRID && !strstr(path_extension(file->name), frame_words[FRAMES_VTP]))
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

prill_status run_frames_open(run_frames *self, const char *folder, const model *contents, prill_error *error) {
    self->folder = folder;
    self->ranks = contents->ranks;
    frame_list files = {0};
    prill_status status = is_leader(self->ranks) ? run_folder_frames(folder, &files, error) : PRILL_OK;
    for (size_t i = 0; status == PRILL_OK && i < files.count; i++)
        status = enter(self, &files.items[i], contents->dt, &(frame_index *){NULL}, error);
    free(files.items);
    TRY(status);
    self->has_walls = ranks_any(self->ranks, self->has_walls);
    return run_frames_flush(self, error);
}

static prill_status save_file(run_frames *self, frame_file file, double dt, const particle_frame *frame,
                              prill_error *error) {
    self->has_walls |= file.part == PART_WALLS;
    if (!is_leader(self->ranks))
        return PRILL_OK;
    const path_text path = path_in(self->folder, file.name);
    TRY(run_folder_make(path_in(self->folder, FRAME_FOLDER).text, error));
    TRY(frame->pieces                ? frame_save_index(path.text, frame, error)
        : file.part == PART_SPHERES  ? frame_save(path.text, NULL, frame, error)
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

// Adds the contacts, the bonds and, where a file needs them, the other ranks' spheres.
static prill_status make_whole(const run_frames *self, const model *contents, const output_plan *plan,
                               frame_arrays *arrays, particle_frame *frame, prill_error *error) {
    frame->has_wall_contacts = plan->lists_wall_contacts;
    if (has_contact_files(plan))
        TRY(list_frame_contacts(contents, plan->lists_wall_contacts, &arrays->contacts, error));
    frame->contacts = arrays->contacts.all.items;
    frame->contact_count = arrays->contacts.all.count;
    if (plan->lists_bonds)
        TRY(model_list_bonds(contents, &arrays->bonds, error));
    frame->bonds = arrays->bonds.items;
    frame->bond_count = arrays->bonds.count;
    const bool has_text = plan->frames != FRAMES_VTP && plan->frames != FRAMES_NONE;
    if (!self->ranks || !(has_text || has_contact_files(plan) || plan->lists_bonds))
        return PRILL_OK;
    return spool_frame(&arrays->whole, contents, path_in(self->folder, FRAME_FOLDER).text, frame,
                       arrays->contacts.pairs, error);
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

// Of all ranks' spheres.
static box3 box_of_all(communicator *ranks, particle_frame frame) {
    if (!ranks || !ranks_any(ranks, frame.count > 0))
        return frame_box(&frame);
    const box3 own = frame_box(&(particle_frame){.spheres = frame.spheres, .count = frame.count});
    prill_sphere corners[] = {{.position = own.low}, {.position = own.high}};
    const box3 all = bounds_of_spheres(ranks, corners, frame.count ? COUNT_OF(corners) : 0);
    corners[0].position = all.low;
    corners[1].position = all.high;
    frame.spheres = corners;
    frame.count = COUNT_OF(corners);
    return frame_box(&frame);
}

// Each rank writes its own. The file that lists them comes last, so a frame is either whole or not there.
static prill_status save_pieces(run_frames *self, const model *contents, particle_frame frame, prill_error *error) {
    communicator *ranks = self->ranks;
    const frame_file index = frame_file_for(contents->steps, PART_SPHERES, PIECES_EXTENSION);
    char stem[sizeof index.name], name[sizeof index.name + 16];
    snprintf(stem, sizeof stem, "%.*s", (int)strcspn(index.name, "."), index.name);
    snprintf(name, sizeof name, "%s.%u.vtp", stem, ranks->rank);
    frame.columns_of_all = ranks_union(ranks, frame_columns(&frame));
    TRY(run_folder_make(path_in(self->folder, FRAME_FOLDER).text, error));
    TRY(frame_save(path_in(self->folder, name).text, NULL, &frame, error));
    ranks_wait(ranks);
    frame.piece_stem = strchr(stem, '/') + 1;
    frame.pieces = ranks->size;
    return save_file(self, index, contents->dt, &frame, error);
}

static prill_status save_walls(run_frames *self, const model *contents, particle_frame frame, run_ledger *loads_since,
                               frame_arrays *arrays, prill_error *error) {
    const box3 bounds = model_stage(contents, box_of_all(self->ranks, frame), frame.time).bounds;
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
    particle_frame whole = frame;
    TRY(make_whole(self, contents, plan, arrays, &whole, error));
    const enum frame_kind of_lists = plan->frames == FRAMES_VTP ? FRAMES_VTP : FRAMES_CSV;
    if (has_contact_files(plan))
        TRY(save_part(self, contents, PART_CONTACTS, of_lists, &whole, error));
    if (plan->lists_bonds)
        TRY(save_part(self, contents, PART_BONDS, of_lists, &whole, error));
    if (are_walls_due(self, contents, plan))
        TRY(save_walls(self, contents, frame, plan->has_wall_loads ? ledger : NULL, arrays, error));
    if (self->ranks && plan->frames == FRAMES_VTP)
        return save_pieces(self, contents, frame, error);
    return plan->frames == FRAMES_NONE ? PRILL_OK
                                       : save_part(self, contents, PART_SPHERES, plan->frames, &whole, error);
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
    free(arrays.contacts.all.items);
    spool_close(&arrays.whole);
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
