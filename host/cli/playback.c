#include "cli/playback.h"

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
    for (size_t i = 0; i < self->setting.materials.count; i++)
        free(self->setting.materials.items[i].name);
    free(self->setting.materials.items);
    set_frame_release(&self->made);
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
        TRY(read_frame(self, middle, world_model(setting->world), error));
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

// A name keeps its colour from frame to frame. Kinds beyond those that a world can hold are shown as the first.
static prill_status material_called(model *setting, const char *name, uint32_t *index, prill_error *error) {
    for (*index = 0; *index < setting->materials.count; ++*index)
        if (strcmp(setting->materials.items[*index].name, name) == 0)
            return PRILL_OK;
    if (*index == PRILL_MAX_MATERIALS) {
        *index = 0;
        return PRILL_OK;
    }
    TRY(ARRAY_PUSH(setting->materials, (material){0}, error));
    return copy_text(name, &setting->materials.items[*index].name, error);
}

// Gives the spheres the setting's materials, and a load where the file has only the sum of their forces.
static prill_status suit_setting(set_frame *made, model *setting, prill_error *error) {
    const particle_frame *frame = &made->frame;
    uint32_t materials[MAX_TYPES + 1];
    for (size_t i = 0; i < frame->material_count && frame->count; i++)
        TRY(material_called(setting, frame->materials[i], &materials[i], error));
    for (size_t i = 0; i < frame->count; i++) {
        made->spheres[i].material = materials[made->spheres[i].material];
        made->loads[i] = frame->loads ? frame->loads[i] : length3(made->forces[i]);
    }
    return PRILL_OK;
}

static prill_status load_frame(void *subject, size_t index, prill_error *error) {
    playback *self = subject;
    const particle_set *set = &self->set;
    set_frame *made = &self->made;
    self->line.frame = (recorded_frame){0};
    set_frame_release(made);
    TRY(read_frame(self, index, &self->setting, error));
    TRY(set_frame_make(made, set, DEFAULT_DENSITY, error));
    TRY(suit_setting(made, &self->setting, error));
    self->line.frame = (recorded_frame){made->spheres, made->loads, made->contact_counts, made->frame.count};
    self->line.index = index;
    self->line.step = set->has_step ? set->step : NAN;
    self->line.time = set->has_time ? set->time : NAN;
    return PRILL_OK;
}

// A scene that was made from a file with no names has only a stand-in for a material, which the frames may replace.
static prill_status take_setting(playback *self, const model *given, prill_error *error) {
    self->setting = *given;
    self->setting.spheres = (sphere_array){0};
    memset(&self->setting.materials, 0, sizeof self->setting.materials);
    const material *all = given->materials.items;
    if (!self->source.checkpoint && given->materials.count == 1 && strcmp(all->name, "default") == 0)
        return PRILL_OK;
    for (uint32_t i = 0, index; i < given->materials.count; i++)
        TRY(material_called(&self->setting, all[i].name, &index, error));
    return PRILL_OK;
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

// Layers are those of the first frame, unless it is empty.
prill_status playback_show(playback *self, const scene *setting, size_t last, picture_size size, drawing_wishes wishes,
                           viewer *shown, prill_error *error) {
    self->line = (timeline){.count = self->source.count, .load = load_frame, .source = self};
    TRY(take_setting(self, world_model(setting->world), error));
    TRY(load_frame(self, 0, error));
    if (!self->line.frame.count)
        TRY(load_frame(self, last, error));
    if (!self->source.checkpoint)
        take_box(&self->setting, &self->set);
    view_settings view = *setting->view;
    if (view.colouring == COLOURINGS && has_column(self->set.columns, COLUMN_VX))
        view.colouring = BY_SPEED;
    view.camera.is_parallel |= !self->source.checkpoint && self->set.is_flat && isnan(view.camera.azimuth);
    return viewer_open_recording(shown, &self->setting, &view, size, wishes, &self->line, last, error);
}
