// The formats of particle files, and how one is chosen.
#ifndef PRILL_IO_FORMATS_H
#define PRILL_IO_FORMATS_H

#include "io/particles.h"

typedef struct particle_format {
    const char *name;
    const char *extensions[4];
    bool (*recognise)(const char *head); // null if first lines cannot tell
    prill_status (*read)(input *file, particle_set *set, note_list *notes, prill_error *error);
    prill_status (*write)(FILE *stream, prill_world *world, prill_error *error); // null if it is only read
} particle_format;

// What follows the last point in a path's last part; empty if there is none.
const char *path_extension(const char *path);

// Null if the path's extension belongs to no format.
const particle_format *format_by_extension(const char *path);

// The format of that name or, if `name` is null, the one that the file's extension or first lines show.
prill_status format_for_reading(const char *name, const input *file, const particle_format **format,
                                prill_error *error);

// By extension, and CSV where that says nothing.
prill_status format_for_writing(const char *path, const particle_format **format, prill_error *error);

#endif
