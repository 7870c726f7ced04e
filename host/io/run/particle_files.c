// The public functions that read and write files of spheres and of triangles.
#include "prill/io.h"

#include "io/formats/mesh_file.h"
#include "io/particles/set_frame.h"
#include "io/run/recording.h"
#include "world/world.h"

#include <stdlib.h>

typedef struct particle_reading {
    prill_particles shown; // first, so that the two have one address
    particle_set set;
    set_frame made;
    note_list notes;
} particle_reading;

static prill_status read_frame(const prill_particles_def *def, recording *source, particle_reading *self,
                               prill_error *error) {
    TRY(recording_open(source, def->path, def->format, def->radius, error));
    TRY(recording_read(source, def->frame, &self->set, &self->notes, error));
    TRY(particles_note_oddities(&self->set, &self->notes, error));
    TRY(particles_note_unused(&self->set, &self->notes, error));
    TRY(set_frame_make(&self->made, &self->set, 0, error));
    const particle_frame *frame = &self->made.frame;
    self->shown = (prill_particles){.size = sizeof self->shown,
                                    .spheres = self->made.spheres,
                                    .count = frame->count,
                                    .types = frame->materials,
                                    .type_count = frame->material_count,
                                    .box = frame->domain,
                                    .step = frame->step,
                                    .time = frame->time,
                                    .warnings = (const char *const *)self->notes.items,
                                    .warning_count = self->notes.count};
    return PRILL_OK;
}

prill_status prill_particles_read(const prill_particles_def *def, prill_particles **particles, prill_error *error) {
    *particles = NULL;
    prill_particles_def whole = prill_default_particles_def();
    TRY(read_sized(&whole, def, error));
    if (!whole.path || !(whole.radius >= 0) || isinf(whole.radius))
        return FAIL(error, PRILL_BAD_INPUT, "reading particles takes a path, and a radius that is zero or positive");
    particle_reading *self;
    TRY(ALLOCATE(self, 1, error));
    recording source;
    const prill_status status = read_frame(&whole, &source, self, error);
    recording_close(&source);
    if (status == PRILL_OK)
        *particles = &self->shown;
    else
        prill_particles_destroy(&self->shown);
    return status;
}

void prill_particles_destroy(prill_particles *particles) {
    particle_reading *self = (particle_reading *)particles;
    if (!self)
        return;
    set_frame_release(&self->made);
    particles_release(&self->set);
    notes_release(&self->notes);
    free(self);
}

prill_status prill_mesh_read(const char *path, prill_triangle **triangles, size_t *count, prill_error *error) {
    triangle_array found = {0};
    const prill_status status = mesh_file_read(path, &found, error);
    if (status != PRILL_OK) {
        free(found.items);
        found = (triangle_array){0};
    }
    *triangles = found.items;
    *count = found.count;
    return status;
}

prill_status prill_world_write_particles(prill_world *world, const char *path, const char *format, prill_error *error) {
    const char *names[PRILL_MAX_MATERIALS];
    const particle_format *chosen;
    TRY(format_for_writing(format, path, &chosen, error));
    TRY(world_refresh(world, error));
    particle_frame frame = frame_of_model(world_model(world), names);
    TRY(prill_world_spheres(world, &frame.spheres, &frame.count, error));
    const name_list lost = optional_names(chosen->has_fixed_columns ? frame_columns(&frame) : 0);
    if (*lost.text)
        TRY(world_warn(world, error, LEFT_OUT, chosen->extensions[0], lost.text));
    return frame_save(path, format, &frame, error);
}
