// prill convert
#include "cli/command.h"
#include "cli/json.h"
#include "io/formats/formats.h"
#include "io/formats/vtk/pvd.h"
#include "io/particles/set_frame.h"
#include "io/run/recording.h"
#include "io/text/output.h"
#include "io/text/spelling.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef struct conversion {
    const options *given;
    const char *path; // of the result
    const particle_format *format;
    bool takes_all;
    int64_t chosen;

    recording source;
    particle_set set;
    set_frame made;
    note_list notes;
    size_t frames; // written so far

    output file;
    series index;
} conversion;

static bool is_standard_output(const conversion *self) {
    return strcmp(self->path, "-") == 0;
}

// Yade's files end in .txt.
static prill_status choose_format(conversion *self, prill_error *error) {
    const options *given = self->given;
    const bool is_index = !given->to && path_is_index(self->path);
    const char *name = is_index ? "vtp" : given->to;
    if (!name && same_letters(path_extension(self->path), "txt"))
        name = "yade";
    TRY(format_for_writing(name, self->path, &self->format, error));
    if (!name && !format_by_extension(self->path))
        return FAIL(error, PRILL_BAD_INPUT, "the name \"%s\" does not say which format to write; give --to",
                    self->path);
    self->takes_all = given->frame ? same_letters(given->frame, "all") : is_index;
    if (self->takes_all && !is_index && !self->format->has_frames)
        return FAIL(error, PRILL_BAD_INPUT, "the format %s holds one frame; for all, write a .dump, .xyz or .pvd file",
                    self->format->extensions[0]);
    if (given->json && is_standard_output(self))
        return FAIL(error, PRILL_BAD_INPUT, "--json needs standard output, so name a file to write");
    return self->takes_all ? PRILL_OK : frame_index_parse(given->frame, &self->chosen, error);
}

static prill_status note_changes(conversion *self, prill_error *error) {
    const particle_set *set = &self->set;
    const particle *first = set->particles.count ? set->particles.items : NULL;
    const bool has_density = !isnan(self->given->density);
    if (!self->takes_all)
        TRY(particles_note_oddities(set, &self->notes, error));
    if (!self->takes_all && !self->given->frame && set->frames > 1)
        TRY(notes_add(&self->notes, error, "%s has %zu frames, and the last is taken; --frame takes another, or all",
                      self->source.name, set->frames));
    if (first && set->has_ids && first->sphere.id == 0)
        TRY(notes_add(&self->notes, error, "%s: ids count from 1, so each is raised by one", set->name));
    if (first && first->sphere.mass > 0 && has_density)
        TRY(notes_add(&self->notes, error, "%s has masses of its own, so --density is not used", set->name));
    if (first && first->sphere.mass == 0 && !has_density && self->format->needs_masses)
        TRY(notes_add(&self->notes, error,
                      "%s has no masses, so those of a density of %d are written; --density gives another", set->name,
                      DEFAULT_DENSITY));
    if (self->format->has_fixed_columns && set->columns & OPTIONAL_BITS)
        TRY(notes_add(&self->notes, error, LEFT_OUT, self->format->extensions[0], optional_names(set->columns).text));
    if (self->format->needs_upright_box && length3(set->tilt) > 0)
        TRY(notes_add(&self->notes, error, TILT_LEFT_OUT, self->format->extensions[0]));
    return PRILL_OK;
}

// Beside the index, and named after it.
static prill_status write_indexed(conversion *self, prill_error *error) {
    char path[PATH_MAX + 32];
    snprintf(path, sizeof path, "%.*s_%06zu.vtp", (int)(strlen(self->path) - strlen(".pvd")), self->path, self->frames);
    const char *slash = strrchr(path, '/');
    particle_frame *frame = &self->made.frame;
    frame->time = self->set.has_time ? frame->time : (double)frame->step;
    TRY(frame_save(path, NULL, frame, error));
    return series_add(&self->index, frame->time, PART_SPHERES, slash ? slash + 1 : path, error);
}

// What many frames have in common is said once.
static void print_notes(const note_list *notes) {
    for (size_t i = 0; i < notes->count; i++) {
        size_t earlier = 0;
        while (strcmp(notes->items[earlier], notes->items[i]) != 0)
            earlier++;
        if (earlier == i)
            fprintf(stderr, "prill: warning: %s\n", notes->items[i]);
    }
}

static prill_status convert_frame(conversion *self, int64_t index, FILE *stream, prill_error *error) {
    const double usual = self->format->needs_masses ? DEFAULT_DENSITY : 0;
    set_frame_release(&self->made);
    TRY(recording_read(&self->source, index, &self->set, &self->notes, error));
    TRY(note_changes(self, error));
    TRY(set_frame_make(&self->made, &self->set, isnan(self->given->density) ? usual : self->given->density, error));
    if (!self->set.has_step)
        self->made.frame.step = self->frames;
    if (!stream)
        return write_indexed(self, error);
    self->format->write(stream, &self->made.frame);
    return PRILL_OK;
}

// The stream is null for an index.
static prill_status convert_frames(conversion *self, FILE *stream, prill_error *error) {
    const options *given = self->given;
    TRY(recording_open(&self->source, given->operand, given->from, isnan(given->radius) ? 0 : given->radius, error));
    self->source.given_columns = given->columns;
    if (self->takes_all)
        TRY(recording_survey(&self->source, error));
    for (; self->frames < (self->takes_all ? self->source.count : 1); self->frames++)
        TRY(convert_frame(self, self->takes_all ? (int64_t)self->frames : self->chosen, stream, error));
    return stream ? PRILL_OK : pvd_save(self->path, &self->index, error);
}

static prill_status write_result(conversion *self, prill_error *error) {
    TRY(choose_format(self, error));
    if (is_standard_output(self))
        return convert_frames(self, stdout, error);
    if (!self->given->to && path_is_index(self->path)) {
        TRY(output_check(self->path, error));
        return convert_frames(self, NULL, error);
    }
    TRY(output_open(&self->file, self->path, error));
    if (path_is_compressed(self->path))
        TRY(output_compress(&self->file, error));
    return convert_frames(self, self->file.stream, error);
}

static prill_status report(const conversion *self, prill_error *error) {
    json_t *result = json_with_count(json_object(), "spheres", self->made.frame.count);
    result = json_with_count(result, "frames", self->frames);
    return json_print(json_with_field(result, "format", json_string(self->format->extensions[0])), error);
}

static prill_status convert(const options *given, prill_error *error) {
    conversion self = {given, .path = given->second_operand};
    prill_status status = output_close(&self.file, write_result(&self, error), error);
    print_notes(&self.notes);
    if (status == PRILL_OK && given->json)
        status = report(&self, error);
    series_release(&self.index);
    notes_release(&self.notes);
    set_frame_release(&self.made);
    particles_release(&self.set);
    recording_close(&self.source);
    return status;
}

const command convert_command = {
    .name = "convert",
    .operand = "IN OUT",
    .has_two_operands = true,
    .reads_files = true,
    .summary = "Write a particle file in another format.",
    .example = "prill convert dump.1000 bed.vtp",
    .options = (const char *const[]){"from", "to", "frame", "radius", "columns", "density", "json", NULL},
    .perform = convert,
};
