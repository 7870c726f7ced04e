// The frames of a particle file, of a .pvd index or of a run's folder, read in any order.
#ifndef PRILL_IO_RUN_RECORDING_H
#define PRILL_IO_RUN_RECORDING_H

#include "io/formats/trajectory.h"

// A frame in a file of its own, with what the index or the file's name says of it. NaN is unknown.
typedef struct recorded_file {
    char *path;
    double step, time;
} recorded_file;

typedef struct recording {
    const char *name, *format_name; // borrowed
    double given_radius;
    const char *given_columns; // null, unless it is set after opening
    const char *extra_column;  // likewise
    size_t count;              // of the frames; for a single file, zero until it has been surveyed

    ARRAY(recorded_file) files;
    char *checkpoint; // of the run that made them, or null

    input file; // where there is only one
    const particle_format *format;
    input_place_array starts;
} recording;

bool path_is_index(const char *path);  // it ends in .pvd
bool path_is_series(const char *path); // an index or a folder

// `format` may be null, and `radius` zero. Close the recording whether or not it opens.
prill_status recording_open(recording *self, const char *path, const char *format, double radius, prill_error *error);
void recording_close(recording *self);

// Counts the frames of a single file. On failure, those before the fault can still be read.
prill_status recording_survey(recording *self, prill_error *error);

// Replaces the set, which starts zeroed. A single file that has not been surveyed can be read only once.
prill_status recording_read(recording *self, int64_t index, particle_set *set, note_list *notes, prill_error *error);

#endif
