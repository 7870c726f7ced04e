// Finding one frame in a file that may have several.
#ifndef PRILL_IO_FORMATS_TRAJECTORY_H
#define PRILL_IO_FORMATS_TRAJECTORY_H

#include "io/formats/formats.h"

typedef ARRAY(input_place) input_place_array;

// From 0 for the first frame, or from -1 for the last; the words "first" and "last" also serve. Null is the last.
prill_status frame_index_parse(const char *text, int64_t *index, prill_error *error);

// Turns an index into one from the start, among the `count` frames of `name`.
prill_status frame_index_resolve(int64_t index, size_t count, const char *name, size_t *resolved, prill_error *error);

// Finds where up to `most` frames start, without reading their rows. On failure, those that are whole are left.
prill_status trajectory_survey(input *file, const particle_format *format, size_t most, input_place_array *starts,
                               prill_error *error);

// Refuses a set that has been given columns, unless the format is that of tables.
prill_status format_check_columns(const particle_format *format, const particle_set *set, prill_error *error);

// Reads one frame of a file in any format.
prill_status trajectory_read(input *file, const particle_format *format, int64_t index, particle_set *set,
                             note_list *notes, prill_error *error);

#endif
