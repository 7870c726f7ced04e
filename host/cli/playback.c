#include "cli/playback.h"

#include "io/particles/set_frame.h"
#include "io/scene/loader.h"
#include "io/text/spelling.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define TIME_TOLERANCE 1e-9 // relative, for rounding

// Only a file knows its forces before a step has been taken.
static bool wants_stored_forces(const options *given) {
    return given->colour && (same_letters(given->colour, "force") || same_letters(given->colour, "contacts"));
}

// A scene, a checkpoint or a single frame is simulated, and so is a frame that is named together with an end.
static prill_status look_into_file(playback *self, const options *given, prill_error *error) {
    const bool has_end = !isnan(given->steps) || !isnan(given->time);
    const particle_format *format = self->source.format;
    if (!format->recognise || !format->recognise(input_head(&self->source.file)) || !format->write ||
        (has_end && given->frame))
        return PRILL_OK;
    const prill_status status = recording_survey(&self->source, error);
    if (status != PRILL_BAD_INPUT || !self->source.count)
        TRY(status);
    else
        fprintf(stderr, "prill: warning: %s; the frames before it are shown\n", error->message);
    self->is_wanted = status != PRILL_OK || self->source.count > 1 || (!has_end && wants_stored_forces(given));
    return PRILL_OK;
}

prill_status playback_open(playback *self, const options *given, options *setting, prill_error *error) {
    recording *source = &self->source;
    struct stat file;
    *setting = *given;
    if (!given->operand || stat(given->operand, &file) != 0 || !(S_ISREG(file.st_mode) || S_ISDIR(file.st_mode)))
        return PRILL_OK;
    const prill_status opened =
        recording_open(source, given->operand, given->from, isnan(given->radius) ? 0 : given->radius, error);
    // The loader of scenes has its own word on a file, and a bare name may be that of a built-in scene.
    if (opened != PRILL_OK)
        return path_is_series(given->operand) && strpbrk(given->operand, "./") ? opened : PRILL_OK;
    source->given_columns = given->columns;
    self->is_wanted = source->files.count;
    if (!self->is_wanted)
        TRY(look_into_file(self, given, error));
    if (!self->is_wanted)
        return PRILL_OK;
    int64_t index;
    TRY(frame_index_parse(given->frame, &index, error));
    TRY(frame_index_resolve(index, source->count, source->name, &self->chosen, error));
    self->is_chosen = given->frame;
    self->frame_text = number_format((double)self->chosen);
    setting->frame = source->files.count ? NULL : self->frame_text.text;
    if (source->files.count)
        setting->operand = source->checkpoint ? source->checkpoint : source->files.items[self->chosen].path;
    return PRILL_OK;
}

void playback_close(playback *self) {
    particles_release(&self->set);
    recording_close(&self->source);
}

// The file's warnings have been given once, when its scene was loaded. A run's own dt tells the time from the step.
static prill_status read_frame(playback *self, size_t index, const model *contents, prill_error *error) {
    particle_set *set = &self->set;
    note_list notes = {0};
    const prill_status status = recording_read(&self->source, (int64_t)index, set, &notes, error);
    notes_release(&notes);
    if (!set->has_time && set->has_step && contents->dt > 0) {
        set->time = set->step * contents->dt;
        set->has_time = true;
    }
    return status;
}

prill_status playback_choose(playback *self, const options *given, const scene *setting, prill_error *error) {
    const bool by_step = !isnan(given->steps);
    if (!by_step && isnan(given->time))
        return PRILL_OK;
    if (self->is_chosen)
        return FAIL(error, PRILL_BAD_INPUT, "--frame and --%s each choose a frame; give one",
                    by_step ? "steps" : "time");
    self->is_chosen = true;
    for (size_t first = 0; first < self->chosen;) {
        const size_t middle = (first + self->chosen) / 2;
        TRY(read_frame(self, middle, &setting->world->model, error));
        if (by_step ? !self->set.has_step : !self->set.has_time)
            return FAIL(error, PRILL_BAD_INPUT, "%s does not give its frames' %s; choose one with --frame",
                        self->source.name, by_step ? "steps" : "times");
        if (by_step ? self->set.step >= given->steps : self->set.time >= given->time * (1 - TIME_TOLERANCE))
            self->chosen = middle;
        else
            first = middle + 1;
    }
    return PRILL_OK;
}

// Kinds beyond those that a world can hold are shown as its first.
static uint32_t material_called(prill_world *world, const char *name) {
    const prill_surface surface = prill_default_surface();
    uint32_t index;
    return find_material(world, name, &index) ||
                   prill_world_add_material(world, name, DEFAULT_DENSITY, &surface, &index, NULL) == PRILL_OK
               ? index
               : 0;
}

// Forces are put where the force solver keeps them.
static prill_status add_spheres(prill_world *world, const particle_frame *frame, prill_error *error) {
    model *contents = &world->model;
    uint32_t materials[MAX_TYPES + 1];
    for (size_t i = 0; i < frame->material_count && frame->count; i++)
        materials[i] = material_called(world, frame->materials[i]);
    TRY(ARRAY_RESERVE(contents->spheres, contents->spheres.count + frame->count, error));
    TRY(ARRAY_RESERVE(contents->normal_loads, frame->count, error));
    for (size_t i = 0; i < frame->count; i++) {
        prill_sphere sphere = frame->spheres[i];
        sphere.position = subtract3(sphere.position, contents->origin);
        sphere.material = materials[sphere.material];
        contents->spheres.items[contents->spheres.count++] = sphere;
        const double load = frame->loads ? frame->loads[i] : frame->forces ? length3(frame->forces[i]) : 0;
        contents->normal_loads.items[i] =
            (normal_load){sphere.id, frame->contact_counts ? frame->contact_counts[i] : 0, load};
    }
    contents->normal_loads.count = frame->count;
    contents->solver = PRILL_SOLVER_FORCE;
    return PRILL_OK;
}

static prill_status add_frame(playback *self, size_t index, prill_error *error) {
    model *contents = &self->world->model;
    const particle_set *set = &self->set;
    TRY(read_frame(self, index, contents, error));
    set_frame made = {0};
    prill_status status = set_frame_make(&made, set, DEFAULT_DENSITY, error);
    if (status == PRILL_OK)
        status = add_spheres(self->world, &made.frame, error);
    set_frame_release(&made);
    self->line.index = index;
    self->line.step = set->has_step ? set->step : NAN;
    self->line.time = set->has_time ? set->time : NAN;
    return status;
}

static prill_status load_frame(void *subject, size_t index, prill_error *error) {
    playback *self = subject;
    self->world->model.spheres.count = 0;
    return add_frame(self, index, error);
}

// A file's box is drawn by its edges alone, as open faces are.
static void take_box(model *contents, const particle_set *set) {
    contents->dimensions = set->is_flat ? 2 : contents->dimensions;
    for (int axis = 0; axis < 3; axis++)
        if (contents->domain.boundary[axis][0] || contents->domain.boundary[axis][1])
            return;
    for (int face = 0; set->has_box && face < 2 * (int)contents->dimensions; face++)
        contents->domain.boundary[face / 2][face % 2] =
            set->boundary[face / 2][face % 2] ? PRILL_BOUNDARY_OPEN : PRILL_BOUNDARY_NONE;
    contents->domain.min = set->box_min;
    contents->domain.max = set->box_max;
}

// Layers are those of the first frame, unless it is empty. The first picture settles the camera, so it has both.
prill_status playback_show(playback *self, const scene *setting, size_t last, picture_size size, viewer *shown,
                           prill_error *error) {
    prill_world *world = self->world = setting->world;
    self->line = (timeline){.count = self->source.count, .load = load_frame, .source = self};
    world->has_stand_in_material = !self->source.checkpoint && world->model.materials.count == 1 &&
                                   strcmp(prill_world_material_name(world, 0), "default") == 0;
    TRY(load_frame(self, 0, error));
    const bool starts_empty = !world->model.spheres.count;
    if (starts_empty)
        TRY(load_frame(self, last, error));
    if (!self->source.checkpoint)
        take_box(&world->model, &self->set);
    view_settings view = *setting->view;
    if (view.colouring == COLOURINGS && has_column(self->set.columns, COLUMN_VX))
        view.colouring = BY_SPEED;
    view.camera.is_parallel |= !self->source.checkpoint && self->set.is_flat && isnan(view.camera.azimuth);
    TRY(viewer_open_recording(shown, world, &view, size, &self->line, error));
    if (last && !starts_empty)
        TRY(add_frame(self, last, error));
    TRY(viewer_pack(shown, error));
    self->line.index = SIZE_MAX;
    return PRILL_OK;
}
