#include "io/run/recording.h"

#include "io/run/folder.h"
#include "io/text/spelling.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_folder(const char *path) {
    struct stat found;
    return stat(path, &found) == 0 && S_ISDIR(found.st_mode);
}

bool path_is_index(const char *path) {
    return same_letters(path_extension(path), "pvd");
}

bool path_is_series(const char *path) {
    return path_is_index(path) || is_folder(path);
}

static prill_status add_file(recording *self, const char *path, double step, double time, prill_error *error) {
    TRY(ARRAY_PUSH(self->files, ((recorded_file){NULL, step, time}), error));
    return copy_text(path, &self->files.items[self->count++].path, error);
}

static prill_status find_checkpoint(recording *self, const char *folder, prill_error *error) {
    const path_text path = path_in(folder, CHECKPOINT_FILE);
    return access(path.text, F_OK) == 0 ? copy_text(path.text, &self->checkpoint, error) : PRILL_OK;
}

// A run that wrote no frames has its checkpoint as the only one.
static prill_status list_folder(recording *self, frame_list *frames, prill_error *error) {
    TRY(find_checkpoint(self, self->name, error));
    TRY(run_folder_frames(self->name, frames, error));
    for (size_t i = 0; i < frames->count; i++) {
        const frame_file *frame = &frames->items[i];
        if (frame->part == PART_SPHERES)
            TRY(add_file(self, path_in(self->name, frame->name).text, (double)frame->step, NAN, error));
    }
    if (!self->count && !self->checkpoint)
        return FAIL(error, PRILL_BAD_INPUT, "%s is a folder, but none that `prill run --out` has written", self->name);
    return self->count ? PRILL_OK : add_file(self, self->checkpoint, NAN, NAN, error);
}

static prill_status list_index(recording *self, series *entries, prill_error *error) {
    const char *slash = strrchr(self->name, '/'), *own_name = slash ? slash + 1 : self->name;
    path_text folder = {"."};
    if (slash)
        snprintf(folder.text, sizeof folder.text, "%.*s", (int)(own_name - self->name), self->name);
    if (strcmp(path_in(folder.text, own_name).text, index_path(folder.text, PART_SPHERES).text) == 0)
        TRY(find_checkpoint(self, folder.text, error));
    TRY(pvd_load(self->name, entries, error));
    for (size_t i = 0; i < entries->count; i++) {
        const series_entry *entry = &entries->items[i];
        const path_text beside = path_in(folder.text, entry->file);
        if (entry->part == PART_SPHERES)
            TRY(add_file(self, *entry->file == '/' ? entry->file : beside.text, NAN, entry->time, error));
    }
    return self->count ? PRILL_OK : FAIL(error, PRILL_BAD_INPUT, "%s lists no frames of spheres", self->name);
}

prill_status recording_open(recording *self, const char *path, const char *format, double radius, prill_error *error) {
    *self = (recording){path, format, .given_radius = radius};
    if (!path_is_series(path)) {
        TRY(input_open(&self->file, path, error));
        self->name = self->file.name;
        return format_for_reading(format, &self->file, &self->format, error);
    }
    frame_list frames = {0};
    series entries = {0};
    const prill_status status = is_folder(path) ? list_folder(self, &frames, error) : list_index(self, &entries, error);
    free(frames.items);
    series_release(&entries);
    return status;
}

void recording_close(recording *self) {
    for (size_t i = 0; i < self->files.count; i++)
        free(self->files.items[i].path);
    free(self->files.items);
    free(self->checkpoint);
    free(self->starts.items);
    input_close(&self->file);
    *self = (recording){0};
}

prill_status recording_survey(recording *self, prill_error *error) {
    if (self->count)
        return PRILL_OK;
    if (!self->file.can_seek)
        return FAIL(error, PRILL_BAD_INPUT, "%s is a pipe, from which only one frame can be taken", self->name);
    prill_status status = PRILL_OK;
    if (self->format->has_frames)
        status = trajectory_survey(&self->file, self->format, SIZE_MAX, &self->starts, error);
    else
        TRY(ARRAY_PUSH(self->starts, input_tell(&self->file), error));
    self->count = self->starts.count;
    return status;
}

static prill_status read_own_file(const recording *self, const recorded_file *frame, input *file, particle_set *set,
                                  note_list *notes, prill_error *error) {
    const particle_format *format;
    set->name = frame->path;
    TRY(input_open(file, frame->path, error));
    TRY(format_for_reading(self->format_name, file, &format, error));
    TRY(trajectory_read(file, format, -1, set, notes, error));
    set->step = isnan(frame->step) ? set->step : frame->step;
    set->time = isnan(frame->time) ? set->time : frame->time;
    set->has_step |= !isnan(frame->step);
    set->has_time |= !isnan(frame->time);
    return PRILL_OK;
}

prill_status recording_read(recording *self, int64_t index, particle_set *set, note_list *notes, prill_error *error) {
    particles_release(set);
    *set = (particle_set){self->name, .given_radius = self->given_radius, .given_columns = self->given_columns,
                          .extra.wanted = self->extra_column};
    if (!self->count)
        return trajectory_read(&self->file, self->format, index, set, notes, error);
    size_t place;
    TRY(frame_index_resolve(index, self->count, self->name, &place, error));
    prill_status status;
    if (self->files.count) {
        input file;
        status = read_own_file(self, &self->files.items[place], &file, set, notes, error);
        input_close(&file);
    } else {
        TRY(format_check_columns(self->format, set, error));
        TRY(input_seek(&self->file, self->starts.items[place], error));
        status = self->format->read(&self->file, set, notes, error);
    }
    set->frames = self->count;
    return status;
}
