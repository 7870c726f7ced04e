#include "io/formats/trajectory.h"

#include "io/formats/sphere_csv.h"
#include "io/text/number.h"
#include "io/text/spelling.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

prill_status frame_index_parse(const char *text, int64_t *index, prill_error *error) {
    double number = text && same_letters(text, "first") ? 0 : -1;
    if (text && number != 0 && !same_letters(text, "last") &&
        !(number_parse(text, &number) && is_whole_between(number, -GREATEST_WHOLE, GREATEST_WHOLE)))
        return FAIL(error, PRILL_BAD_INPUT,
                    "a frame is first, last, a number from 0, or one from -1 for the last, not \"%s\"", text);
    *index = (int64_t)number;
    return PRILL_OK;
}

prill_status frame_index_resolve(int64_t index, size_t count, const char *name, size_t *resolved, prill_error *error) {
    *resolved = (size_t)(index < 0 ? index + (int64_t)count : index);
    if (*resolved < count)
        return PRILL_OK;
    return FAIL(error, PRILL_BAD_INPUT, "%s has %zu frame%s, counted from 0, so no frame %" PRId64, name, count,
                count == 1 ? "" : "s", index);
}

// Replaces the set and the notes with those of the next frame.
static prill_status read_next(input *file, const particle_format *format, bool is_skimmed, particle_set *set,
                              note_list *notes, prill_error *error) {
    const particle_set fresh = {set->name,
                                set->given_radius,
                                set->given_columns,
                                .extra.wanted = set->extra.wanted,
                                .is_skimmed = is_skimmed,
                                .frames = set->frames};
    particles_release(set);
    *set = fresh;
    const prill_status status = format->read(file, set, notes, error);
    set->frames++;
    return status;
}

// What follows a frame must be another, or else the frame has rows that its count leaves out.
static prill_status find_next(input *file, const particle_format *format, bool *has_more, prill_error *error) {
    for (char *line;;) {
        TRY(input_has_more(file, has_more, error));
        if (!*has_more || format->recognise(input_head(file)))
            return PRILL_OK;
        TRY(input_line(file, &line, error));
        if (line[strspn(line, " \t")] != '#')
            return INPUT_FAIL(file, error,
                              "the frame above has more rows than it declares, or \"%.60s\" is a stray line", line);
    }
}

prill_status trajectory_survey(input *file, const particle_format *format, size_t most, input_place_array *starts,
                               prill_error *error) {
    particle_set skimmed = {.name = file->name}; // which never owns memory
    for (bool has_more = true; has_more && starts->count < most;) {
        const input_place start = input_tell(file);
        TRY(read_next(file, format, true, &skimmed, NULL, error));
        TRY(find_next(file, format, &has_more, error));
        TRY(ARRAY_PUSH(*starts, start, error));
    }
    return PRILL_OK;
}

static prill_status read_by_seeking(input *file, const particle_format *format, int64_t index,
                                    input_place_array *starts, particle_set *set, note_list *notes,
                                    prill_error *error) {
    const prill_status status =
        trajectory_survey(file, format, index < 0 ? SIZE_MAX : (size_t)index + 1, starts, error);
    if (status == PRILL_BAD_INPUT && starts->count && error) {
        const size_t used = strlen(error->message);
        snprintf(error->message + used, sizeof error->message - used,
                 " (the frames up to --frame %zu come before this)", starts->count - 1);
    }
    TRY(status);
    size_t resolved;
    TRY(frame_index_resolve(index, starts->count, file->name, &resolved, error));
    TRY(input_seek(file, starts->items[resolved], error));
    set->frames = starts->count;
    return format->read(file, set, notes, error);
}

// A pipe cannot go back, so any of its frames may prove to be the last.
static prill_status read_in_passing(input *file, const particle_format *format, int64_t index, particle_set *set,
                                    note_list *notes, prill_error *error) {
    if (index < -1)
        return FAIL(error, PRILL_BAD_INPUT, "%s is a pipe, so count its frames from the first", file->name);
    const size_t earlier_notes = notes->count;
    for (bool has_more = true; has_more && (index < 0 || (int64_t)set->frames <= index);) {
        while (notes->count > earlier_notes)
            free(notes->items[--notes->count]);
        TRY(read_next(file, format, (int64_t)set->frames < index, set, notes, error));
        TRY(find_next(file, format, &has_more, error));
    }
    size_t resolved;
    return frame_index_resolve(index, set->frames, file->name, &resolved, error);
}

prill_status format_check_columns(const particle_format *format, const particle_set *set, prill_error *error) {
    if (set->given_columns && format->read != sphere_csv_read)
        return FAIL(error, PRILL_BAD_INPUT, "--columns and columns: are for tables, but %s has the format %s",
                    set->name, format->extensions[0]);
    return PRILL_OK;
}

prill_status trajectory_read(input *file, const particle_format *format, int64_t index, particle_set *set,
                             note_list *notes, prill_error *error) {
    TRY(format_check_columns(format, set, error));
    if (!format->has_frames) {
        size_t resolved;
        TRY(frame_index_resolve(index, 1, file->name, &resolved, error));
        return read_next(file, format, false, set, notes, error);
    }
    if (!file->can_seek)
        return read_in_passing(file, format, index, set, notes, error);
    input_place_array starts = {0};
    const prill_status status = read_by_seeking(file, format, index, &starts, set, notes, error);
    free(starts.items);
    return status;
}
