// The formats of particle files, how one is chosen, and saving a frame in one.
#ifndef PRILL_IO_FORMATS_FORMATS_H
#define PRILL_IO_FORMATS_FORMATS_H

#include "io/particles/particles.h"

// A failure to write is left on the stream, for its owner to report.
typedef void frame_writer(FILE *stream, const particle_frame *frame);

typedef struct particle_format {
    const char *extensions[4];           // the first is also its name
    bool (*recognise)(const char *head); // null if first lines cannot tell
    prill_status (*read)(input *file, particle_set *set, note_list *notes, prill_error *error);
    frame_writer *write;    // null if it is only read
    bool has_frames;        // a file may have several, and each call reads or writes one
    bool needs_masses;      // for writing
    bool has_fixed_columns; // so that it cannot hold optional ones
    bool needs_upright_box; // it has a box, which cannot be tilted
    bool may_be_table;      // its extensions are also given to plain tables
} particle_format;

// What follows the last point in a path's last part; empty if there is none.
const char *path_extension(const char *path);

bool path_is_compressed(const char *path); // it ends in .gz

// Null if the path's extension, before any .gz, belongs to no format.
const particle_format *format_by_extension(const char *path);

// The format of that name or, if `name` is null, the one that the file's extension or first lines show.
prill_status format_for_reading(const char *name, const input *file, const particle_format **format,
                                prill_error *error);

// The format of that name or, if `name` is null, that of the extension, and CSV where that says nothing.
prill_status format_for_writing(const char *name, const char *path, const particle_format **format, prill_error *error);

// The warning for optional columns that a format cannot hold; its arguments are the format's name and theirs.
#define LEFT_OUT "the format %s cannot hold %s; csv, dump, xyz and vtp can"

// Likewise for a tilted box; its argument is the format's name.
#define TILT_LEFT_OUT "the format %s cannot hold a tilted box, so it is left out; data, dump, xyz and vtp can"

// Each of these replaces `path` only once the new file is whole, and compresses it if the path ends in .gz.

// `format` is a name such as "vtp" or "csv". If it is null the extension decides, and CSV is taken where that says
// nothing.
prill_status frame_save(const char *path, const char *format, const particle_frame *frame, prill_error *error);

// Whether frame_save could do so now. Leaves nothing behind.
prill_status frame_check_path(const char *path, const char *format, prill_error *error);

// As triangles in a .vtp file.
prill_status frame_save_walls(const char *path, const particle_frame *frame, prill_error *error);

// As lines between the centres if the extension is .vtp, and otherwise as CSV.
prill_status frame_save_contacts(const char *path, const particle_frame *frame, prill_error *error);
prill_status frame_save_bonds(const char *path, const particle_frame *frame, prill_error *error);

// As a .vti file.
prill_status frame_save_grid(const char *path, const particle_frame *frame, prill_error *error);

// The .pvtp file that lists the frame's pieces.
prill_status frame_save_index(const char *path, const particle_frame *frame, prill_error *error);

#endif
