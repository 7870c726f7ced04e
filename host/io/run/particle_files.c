// The public functions that read and write files of spheres and of triangles.
#include "prill/io.h"

#include "io/formats/mesh_file.h"
#include "io/particles/set_frame.h"
#include "io/run/recording.h"
#include "io/run/spool.h"
#include "world/world.h"

#include <stdlib.h>

enum { CONTACT_COLUMNS = 3 }; // force, normal_force and contacts

typedef struct further_column {
    const quantity *what;
    const double *values;
} further_column;

typedef struct particle_reading {
    prill_particles shown; // first, so that the two have one address
    particle_set set;
    set_frame made;
    note_list notes;
    double *contact_counts;
    further_column columns[CONTACT_COLUMNS + OPTIONAL_COUNT];
    size_t column_count;
} particle_reading;

struct prill_recording {
    recording source;
    char *path, *format; // which that borrows
};

static void list_column(particle_reading *self, sphere_column first, const double *values) {
    const quantity *what = quantities;
    while (what->first != first)
        what++;
    if (values)
        self->columns[self->column_count++] = (further_column){what, values};
}

static prill_status list_columns(particle_reading *self, prill_error *error) {
    const particle_frame *frame = &self->made.frame;
    if (frame->contact_counts)
        TRY(ALLOCATE(self->contact_counts, frame->count, error));
    for (size_t i = 0; frame->contact_counts && i < frame->count; i++)
        self->contact_counts[i] = frame->contact_counts[i];
    list_column(self, COLUMN_FX, (const double *)frame->forces);
    list_column(self, COLUMN_LOAD, frame->loads);
    list_column(self, COLUMN_CONTACTS, self->contact_counts);
    for (size_t k = 0; k < OPTIONAL_COUNT; k++)
        list_column(self, optional_quantity(k)->first, frame->optional[k]);
    return PRILL_OK;
}

static prill_status read_frame(recording *source, int64_t index, particle_reading *self, prill_error *error) {
    TRY(recording_read(source, index, &self->set, &self->notes, error));
    TRY(particles_note_oddities(&self->set, &self->notes, error));
    TRY(set_frame_make(&self->made, &self->set, 0, error));
    TRY(list_columns(self, error));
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
                                    .warning_count = self->notes.count,
                                    .tilt = frame->tilt};
    return PRILL_OK;
}

static prill_status make_particles(recording *source, int64_t index, prill_particles **particles, prill_error *error) {
    particle_reading *self;
    TRY(ALLOCATE(self, 1, error));
    const prill_status status = read_frame(source, index, self, error);
    if (status == PRILL_OK)
        *particles = &self->shown;
    else
        prill_particles_destroy(&self->shown);
    return status;
}

static prill_status read_def(const prill_particles_def *given, prill_particles_def *whole, prill_error *error) {
    *whole = prill_default_particles_def();
    TRY(read_sized(whole, given, error));
    if (!whole->path || !(whole->radius >= 0) || isinf(whole->radius))
        return FAIL(error, PRILL_BAD_INPUT, "reading particles takes a path, and a radius that is zero or positive");
    return PRILL_OK;
}

prill_status prill_particles_read(const prill_particles_def *def, prill_particles **particles, prill_error *error) {
    *particles = NULL;
    prill_particles_def whole;
    TRY(read_def(def, &whole, error));
    recording source;
    prill_status status = recording_open(&source, whole.path, whole.format, whole.radius, error);
    if (status == PRILL_OK)
        status = make_particles(&source, whole.frame, particles, error);
    recording_close(&source);
    return status;
}

bool prill_particles_column(const prill_particles *particles, size_t index, const char **name, size_t *width,
                            const double **values) {
    const particle_reading *self = (const particle_reading *)particles;
    if (index >= self->column_count)
        return false;
    *name = self->columns[index].what->names[0];
    *width = self->columns[index].what->width;
    *values = self->columns[index].values;
    return true;
}

void prill_particles_destroy(prill_particles *particles) {
    particle_reading *self = (particle_reading *)particles;
    if (!self)
        return;
    set_frame_release(&self->made);
    particles_release(&self->set);
    notes_release(&self->notes);
    free(self->contact_counts);
    free(self);
}

static prill_status open_recording(prill_recording *self, const prill_particles_def *def, prill_error *error) {
    prill_particles_def whole;
    TRY(read_def(def, &whole, error));
    TRY(copy_text(whole.path, &self->path, error));
    if (whole.format)
        TRY(copy_text(whole.format, &self->format, error));
    TRY(recording_open(&self->source, self->path, self->format, whole.radius, error));
    return recording_survey(&self->source, error);
}

prill_status prill_recording_open(const prill_particles_def *def, prill_recording **opened, size_t *frame_count,
                                  prill_error *error) {
    TRY(ALLOCATE(*opened, 1, error));
    const prill_status status = open_recording(*opened, def, error);
    if (frame_count)
        *frame_count = status == PRILL_OK ? (*opened)->source.count : 0;
    if (status != PRILL_OK) {
        prill_recording_destroy(*opened);
        *opened = NULL;
    }
    return status;
}

prill_status prill_recording_read(prill_recording *opened, size_t frame, prill_particles **particles,
                                  prill_error *error) {
    *particles = NULL;
    if (frame >= opened->source.count)
        return FAIL(error, PRILL_BAD_INPUT, "%s has no frame %zu; it has %zu, which count from 0", opened->source.name,
                    frame, opened->source.count);
    return make_particles(&opened->source, (int64_t)frame, particles, error);
}

void prill_recording_destroy(prill_recording *opened) {
    if (!opened)
        return;
    recording_close(&opened->source);
    free(opened->path);
    free(opened->format);
    free(opened);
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

static prill_status save_whole(const model *contents, const char *path, const char *format, particle_frame *frame,
                               prill_error *error) {
    spool whole = {0};
    prill_status status = contents->ranks ? spool_frame(&whole, contents, path, frame, 0, error) : PRILL_OK;
    if (status == PRILL_OK && is_leader(contents->ranks))
        status = frame_save(path, format, frame, error);
    spool_close(&whole);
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
    if (chosen->needs_upright_box && length3(frame.tilt) > 0)
        TRY(world_warn(world, error, TILT_LEFT_OUT, chosen->extensions[0]));
    return save_whole(world_model(world), path, format, &frame, error);
}
