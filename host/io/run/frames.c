#include "io/run/frames.h"

#include "base/error.h"
#include "io/formats/formats.h"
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
    frame_contact *contacts;
    triangle_array outline; // of one wall
    ARRAY(frame_triangle) triangles;
} frame_arrays;

static prill_status enter(run_frames *self, const frame_file *file, double dt, prill_error *error) {
    if (strcmp(strrchr(file->name, '.') + 1, frame_words[FRAMES_VTP]) != 0)
        return PRILL_OK;
    return series_add(&self->indexes[file->part], (double)file->step * dt, file->part, file->name, error);
}

static prill_status save_index(run_frames *self, series_part part, size_t may_lack, prill_error *error) {
    const series *index = &self->indexes[part];
    if (index->count - self->saved[part] <= may_lack)
        return PRILL_OK;
    TRY(pvd_save(index_path(self->folder, part).text, index, error));
    self->saved[part] = index->count;
    return PRILL_OK;
}

prill_status run_frames_flush(run_frames *self, prill_error *error) {
    for (series_part part = 0; part < COUNT_OF(self->indexes); part++)
        TRY(save_index(self, part, 0, error));
    return PRILL_OK;
}

prill_status run_frames_open(run_frames *self, const char *folder, double dt, prill_error *error) {
    self->folder = folder;
    frame_list files = {0};
    prill_status status = run_folder_frames(folder, &files, error);
    for (size_t i = 0; status == PRILL_OK && i < files.count; i++)
        status = enter(self, &files.items[i], dt, error);
    free(files.items);
    return status == PRILL_OK ? run_frames_flush(self, error) : status;
}

static prill_status save_part(run_frames *self, const model *contents, series_part part, enum frame_kind kind,
                              const particle_frame *frame, prill_error *error) {
    const frame_file file = frame_file_for(contents->steps, part, frame_words[kind]);
    const path_text path = path_in(self->folder, file.name);
    TRY(run_folder_make(path_in(self->folder, FRAME_FOLDER).text, error));
    TRY(part == PART_SPHERES ? frame_save(path.text, NULL, frame, error)
                             : (part == PART_WALLS ? frame_save_walls : frame_save_contacts)(path.text, frame, error));
    TRY(enter(self, &file, contents->dt, error));
    return save_index(self, part, self->indexes[part].count / INDEX_LAG, error);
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
    TRY(ALLOCATE(made->contacts, made->pairs.count, error));
    for (size_t i = 0; is_shifted && i < count; i++) {
        made->spheres[i] = spheres[i];
        made->spheres[i].position = add3(spheres[i].position, contents->origin);
    }
    for (size_t i = 0; i < count; i++) {
        made->forces[i] = found->spheres.items[i].force;
        made->loads[i] = found->spheres.items[i].pressing;
        made->contact_counts[i] = found->spheres.items[i].contacts;
    }
    for (size_t k = 0; k < made->pairs.count; k++) {
        const pair_force *pair = &made->pairs.items[k];
        made->contacts[k] =
            (frame_contact){spheres[pair->first].id, spheres[pair->second].id, pair->overlap, pair->force};
    }
    return PRILL_OK;
}

static bool walls_change(const model *contents) {
    for (size_t w = 0; w < contents->walls.count; w++) {
        const wall *own = &contents->walls.items[w];
        if (wall_moves(own) || own->moves || own->from > 0 || isfinite(own->until))
            return true;
    }
    return false;
}

static prill_status save_walls(run_frames *self, const model *contents, particle_frame frame, frame_arrays *arrays,
                               prill_error *error) {
    const char *names[PRILL_MAX_WALLS];
    const box3 bounds = model_stage(contents, frame_box(&frame), frame.time).bounds;
    for (uint32_t w = 0; w < contents->walls.count; w++) {
        names[w] = contents->walls.items[w].name;
        arrays->outline.count = 0;
        TRY(wall_triangles(contents, &contents->walls.items[w], frame.time, bounds, &arrays->outline, error));
        for (size_t k = 0; k < arrays->outline.count; k++) {
            const real3 *corners = arrays->outline.items[k].corners;
            TRY(ARRAY_PUSH(arrays->triangles, ((frame_triangle){{corners[0], corners[1], corners[2]}, w}), error));
        }
    }
    frame.walls = names;
    frame.wall_count = contents->walls.count;
    frame.triangles = arrays->triangles.items;
    frame.triangle_count = arrays->triangles.count;
    return save_part(self, contents, PART_WALLS, FRAMES_VTP, &frame, error);
}

static prill_status save_parts(run_frames *self, const model *contents, const measurements *found,
                               const output_plan *plan, frame_arrays *arrays, prill_error *error) {
    const char *names[PRILL_MAX_MATERIALS];
    particle_frame frame = frame_of_model(contents, names);
    if (plan->lists_contacts)
        TRY(list_pair_forces(contents, &arrays->pairs, error));
    TRY(fill_arrays(arrays, contents, found, error));
    frame.spheres = arrays->spheres ? arrays->spheres : contents->spheres.items;
    frame.count = contents->spheres.count;
    frame.forces = arrays->forces;
    frame.loads = arrays->loads;
    frame.contact_counts = arrays->contact_counts;
    frame.contacts = arrays->contacts;
    frame.contact_count = arrays->pairs.count;
    if (plan->lists_contacts)
        TRY(save_part(self, contents, PART_CONTACTS, plan->frames == FRAMES_VTP ? FRAMES_VTP : FRAMES_CSV, &frame,
                      error));
    if (plan->frames == FRAMES_NONE)
        return PRILL_OK;
    if (contents->walls.count && (walls_change(contents) || !self->indexes[PART_WALLS].count))
        TRY(save_walls(self, contents, frame, arrays, error));
    return save_part(self, contents, PART_SPHERES, plan->frames, &frame, error);
}

prill_status run_frames_add(run_frames *self, const model *contents, const measurements *found, const output_plan *plan,
                            prill_error *error) {
    if (!has_frames(plan))
        return PRILL_OK;
    frame_arrays arrays = {0};
    const prill_status status = save_parts(self, contents, found, plan, &arrays, error);
    free(arrays.spheres);
    free(arrays.forces);
    free(arrays.loads);
    free(arrays.contact_counts);
    free(arrays.pairs.items);
    free(arrays.contacts);
    free(arrays.outline.items);
    free(arrays.triangles.items);
    return status;
}

void run_frames_close(run_frames *self) {
    run_frames_flush(self, NULL);
    for (size_t part = 0; part < COUNT_OF(self->indexes); part++)
        series_release(&self->indexes[part]);
}
