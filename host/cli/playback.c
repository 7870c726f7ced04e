#include "cli/playback.h"

#include "io/checkpoint/checkpoint.h"
#include "io/scene/view.h"
#include "io/text/spelling.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define TIME_TOLERANCE 1e-9 // relative, for rounding

// Only a file knows its forces before a step has been taken.
static bool wants_stored_forces(const options *given) {
    view_settings view = default_view();
    if (!given->colour || take_colour(&(node){.text = (char *)given->colour, .source = ""}, &view, NULL) != PRILL_OK)
        return false;
    return view.colouring == BY_FORCE || view.colouring == BY_CONTACTS ||
           sphere_quantity_called(view.column).source == SUM_OF_FORCES;
}

// A scene, a checkpoint or a single frame is simulated, and so is a frame that is named together with an end.
static prill_status look_into_file(playback *self, const options *given, prill_error *error) {
    const bool has_end = !isnan(given->steps) || !isnan(given->time);
    const particle_format *format = self->source.format;
    const char *head = input_head(&self->source.file);
    const bool shows_forces = !has_end && wants_stored_forces(given);
    const bool may_have_frames = format->recognise && format->recognise(head) && format->write;
    const bool has_spheres = may_have_frames || (format_by_extension(given->operand) && !checkpoint_recognise(head));
    if (!(shows_forces ? has_spheres : may_have_frames) || (has_end && given->frame))
        return PRILL_OK;
    const prill_status status = recording_survey(&self->source, error);
    if (status != PRILL_BAD_INPUT || !self->source.count)
        TRY(status);
    else
        fprintf(stderr, "prill: warning: %s; the frames before it are shown\n", error->message);
    self->is_wanted = status != PRILL_OK || self->source.count > 1 || shows_forces;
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
    free(self->extra.items);
    free(self->placements.items);
    companions_close(&self->beside);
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
static prill_status enter_material(model *setting, const char *name, uint32_t *index, prill_error *error) {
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
        TRY(enter_material(setting, frame->materials[i], &materials[i], error));
    for (size_t i = 0; i < frame->count; i++) {
        made->spheres[i].material = materials[made->spheres[i].material];
        made->loads[i] = frame->loads ? frame->loads[i] : length3(made->forces[i]);
    }
    return PRILL_OK;
}

// A frame that lacks the column has no values, unless the run's checkpoint carries them.
static prill_status take_extra(playback *self, prill_error *error) {
    self->extra.count = 0;
    for (size_t i = 0; i < self->set.particles.count && self->set.extra.width; i++)
        TRY(ARRAY_PUSH(self->extra, self->set.particles.items[i].extra, error));
    if (self->set.extra.width || self->source.checkpoint || !self->source.extra_column || !self->set.particles.count)
        return PRILL_OK;
    return FAIL(error, PRILL_BAD_INPUT, "a frame of %s lacks the column \"%s\"", self->source.name,
                self->source.extra_column);
}

static prill_status take_walls(playback *self, prill_error *error) {
    timeline *line = &self->line;
    if (self->set.has_step)
        TRY(companions_read_walls(&self->beside, (uint64_t)self->set.step, error));
    line->walls = self->beside.walls_file ? &self->beside.walls : NULL;
    self->placements.count = 0;
    for (size_t w = 0; line->walls && w < self->setting.walls.count; w++)
        TRY(ARRAY_PUSH(self->placements, recorded_placement(line->walls, &self->setting, w, self->set.time), error));
    line->placements = line->walls ? self->placements.items : NULL;
    return PRILL_OK;
}

// A box may deform, so each frame has its own. Where the frames lack it, none is better than the last one.
static void follow_box(playback *self) {
    model *setting = &self->setting;
    if (!self->set.has_box && setting->cell.deforms) {
        setting->domain = (prill_domain){0};
        setting->cell = (periodic_cell){0};
    }
    if (!self->set.has_box || !self->follows_box)
        return;
    setting->domain.min = subtract3(self->set.box_min, setting->origin);
    setting->domain.max = subtract3(self->set.box_max, setting->origin);
    setting->cell.tilt = self->set.tilt;
}

static prill_status load_pairs(void *subject, const recorded_pair_array **pairs, prill_error *error) {
    playback *self = subject;
    bool is_found = false;
    if (self->set.has_step)
        TRY(companions_read_pairs(&self->beside, (uint64_t)self->set.step, &is_found, error));
    *pairs = is_found ? &self->beside.pairs : NULL;
    return PRILL_OK;
}

static prill_status take_bonds(playback *self, prill_error *error) {
    bool is_found = false;
    if (self->set.has_step)
        TRY(companions_read_bonds(&self->beside, (uint64_t)self->set.step, &is_found, error));
    self->line.frame.bonds = is_found ? &self->beside.bonds : NULL;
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
    TRY(take_extra(self, error));
    self->line.frame =
        (recorded_frame){made->spheres,     made->loads,  made->contact_counts,
                         made->frame.count, made->forces, .extra = self->extra.count ? self->extra.items : NULL};
    memcpy(self->line.frame.optional, made->frame.optional, sizeof made->frame.optional);
    TRY(take_bonds(self, error));
    self->line.index = index;
    self->line.step = set->has_step ? set->step : NAN;
    self->line.time = set->has_time ? set->time : NAN;
    follow_box(self);
    return take_walls(self, error);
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
        TRY(enter_material(&self->setting, all[i].name, &index, error));
    return PRILL_OK;
}

// A file's box is drawn by its edges alone, as open faces are. Returns whether it is taken.
static bool take_box(model *contents, const particle_set *set) {
    contents->dimensions = set->is_flat ? 2 : contents->dimensions;
    for (int axis = 0; axis < 3; axis++)
        if (contents->domain.boundary[axis][0] || contents->domain.boundary[axis][1])
            return false;
    for (int face = 0; set->has_box && face < 2 * (int)contents->dimensions; face++)
        contents->domain.boundary[face / 2][face % 2] =
            set->boundary[face / 2][face % 2] ? PRILL_BOUNDARY_OPEN : PRILL_BOUNDARY_NONE;
    return true;
}

// Layers are those of the first frame, unless it is empty.
prill_status playback_show(playback *self, const scene *setting, size_t last, bool is_film, picture_size size,
                           drawing_wishes wishes, viewer *shown, prill_error *error) {
    self->line = (timeline){.count = self->source.count, .load = load_frame, .load_pairs = load_pairs, .source = self};
    TRY(take_setting(self, world_model(setting->world), error));
    self->source.extra_column = extra_column_for(setting->view);
    if (self->source.checkpoint)
        TRY(companions_open(&self->beside, self->source.checkpoint, error));
    TRY(load_frame(self, 0, error));
    if (!self->line.frame.count)
        TRY(load_frame(self, last, error));
    self->follows_box =
        self->setting.cell.deforms || (!self->source.checkpoint && take_box(&self->setting, &self->set));
    follow_box(self);
    view_settings view = *setting->view;
    if (view.colouring == COLOURINGS && has_column(self->set.columns, COLUMN_VX))
        view.colouring = BY_SPEED;
    view.camera.is_parallel |= !self->source.checkpoint && self->set.is_flat && isnan(view.camera.azimuth);
    return viewer_open_recording(shown, &self->setting, &view, size, wishes, &self->line, last, is_film, error);
}
