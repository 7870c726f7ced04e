#include "io/formats/formats.h"

#include "io/checkpoint/checkpoint.h"
#include "io/formats/codecs.h"
#include "io/formats/sphere_csv.h"
#include "io/formats/vtk/legacy.h"
#include "io/formats/vtk/vtp.h"
#include "io/text/output.h"
#include "io/text/spelling.h"

#include <string.h>

// The first is taken where nothing points to another, and of two that recognise a file, the earlier.
static const particle_format formats[] = {
    {{"csv", "tsv"}, NULL, sphere_csv_read, sphere_csv_write, .needs_masses = true},
    {{"h5"}, checkpoint_recognise, .read = checkpoint_read_particles},
    {{"dump", "lammpstrj"}, lammps_dump_recognise, lammps_dump_read, lammps_dump_write, .has_frames = true},
    {{"vtp"}, vtp_recognise, vtp_read, .write = vtp_write},
    {{"pvtp"}, pvtp_recognise, .read = pvtp_read},
    {{"vtk"}, vtk_legacy_recognise, .read = vtk_legacy_read},
    {{"yade", "spheres"},
     yade_recognise,
     yade_read,
     yade_write,
     .has_fixed_columns = true,
     .needs_upright_box = true,
     .may_be_table = true},
    {{"data", "lmp", "lammps"},
     lammps_data_recognise,
     lammps_data_read,
     lammps_data_write,
     .needs_masses = true,
     .has_fixed_columns = true},
    {{"xyz", "extxyz"}, xyz_recognise, xyz_read, xyz_write, .has_frames = true, .may_be_table = true},
    {{"mercury"}, mercury_recognise, mercury_read, .has_frames = true},
    {{"xyzd"}, .read = xyzd_read},
    // These are written for one reader or another, and are read as the formats above.
    {{"timed-dump"}, lammps_dump_recognise, lammps_dump_read, lammps_dump_write_timed, .has_frames = true},
    {{"ase-dump"}, lammps_dump_recognise, lammps_dump_read, lammps_dump_write_for_ase, .has_frames = true},
    {{"ase-data"}, lammps_data_recognise, lammps_data_read, lammps_data_write_atomic, .has_fixed_columns = true},
};

// What would be misread as a plain table, or would mislead as the name of one.
static const char *const other_files[][2] = {
    {"stl", "a mesh, which belongs under walls: in a scene"},
    {"obj", "a mesh, which belongs under walls: in a scene"},
    {"pvd", "an index of frames, which view plays and convert reads and writes; here, name one frame's .vtp file"},
    {"vtu", "one of VTK's formats that prill lacks; it reads .vtp and .vtk, and writes .vtp"},
};

typedef struct extension_text {
    char text[16];
} extension_text;

const char *path_extension(const char *path) {
    const char *point = strrchr(path, '.');
    return point && !strchr(point, '/') ? point + 1 : "";
}

bool path_is_compressed(const char *path) {
    return same_letters(path_extension(path), "gz");
}

static extension_text inner_extension(const char *path) {
    const char *end = path + strlen(path) - (path_is_compressed(path) ? strlen(".gz") : 0), *start = end;
    while (start > path && !strchr("./", start[-1]))
        start--;
    extension_text found = {""};
    if (start > path && start[-1] == '.')
        snprintf(found.text, sizeof found.text, "%.*s", (int)(end - start), start);
    return found;
}

static const particle_format *format_called(const char *extension) {
    for (const particle_format *format = formats; format < formats + COUNT_OF(formats); format++)
        for (const char *const *known = format->extensions; *known; known++)
            if (same_letters(*known, extension))
                return format;
    return NULL;
}

const particle_format *format_by_extension(const char *path) {
    return format_called(inner_extension(path).text);
}

// Leaves the format null if neither the name nor the extension gives one.
static prill_status format_as_told(const char *name, const char *path, const particle_format **format,
                                   prill_error *error) {
    *format = name ? format_called(name) : format_by_extension(path);
    if (name && !*format)
        return FAIL(
            error, PRILL_BAD_INPUT,
            "the format \"%s\" is unknown; there are csv, data, dump, xyz, yade, vtp, pvtp, vtk, mercury, xyzd, h5, "
            "timed-dump, ase-dump and ase-data",
            name);
    for (size_t i = 0; !name && i < COUNT_OF(other_files); i++)
        if (same_letters(other_files[i][0], inner_extension(path).text))
            return FAIL(error, PRILL_BAD_INPUT, "%s is %s", path, other_files[i][1]);
    return PRILL_OK;
}

// First lines that plainly belong to another format outweigh the extension.
prill_status format_for_reading(const char *name, const input *file, const particle_format **format,
                                prill_error *error) {
    TRY(format_as_told(name, file->name, format, error));
    const particle_format *told = *format;
    if (name || (told && (!told->recognise || told->recognise(input_head(file)))))
        return PRILL_OK;
    for (*format = formats; *format < formats + COUNT_OF(formats); ++*format)
        if ((*format)->recognise && (*format)->recognise(input_head(file)))
            return PRILL_OK;
    *format = told && !told->may_be_table ? told : formats;
    return PRILL_OK;
}

prill_status format_for_writing(const char *name, const char *path, const particle_format **format,
                                prill_error *error) {
    TRY(format_as_told(name, path, format, error));
    *format = *format ? *format : formats;
    if (!(*format)->write)
        return FAIL(error, PRILL_BAD_INPUT, "%s: the format %s is only read", path, (*format)->extensions[0]);
    return PRILL_OK;
}

static prill_status save_with(frame_writer *write, const char *path, const particle_frame *frame, prill_error *error) {
    output file;
    prill_status status = output_open(&file, path, error);
    if (status == PRILL_OK && path_is_compressed(path))
        status = output_compress(&file, error);
    if (status == PRILL_OK)
        write(file.stream, frame);
    return output_close(&file, status, error);
}

prill_status frame_save(const char *path, const char *format, const particle_frame *frame, prill_error *error) {
    const particle_format *chosen;
    TRY(format_for_writing(format, path, &chosen, error));
    return save_with(chosen->write, path, frame, error);
}

prill_status frame_check_path(const char *path, const char *format, prill_error *error) {
    const particle_format *chosen;
    TRY(format_for_writing(format, path, &chosen, error));
    return output_check(path, error);
}

prill_status frame_save_index(const char *path, const particle_frame *frame, prill_error *error) {
    return save_with(vtp_write_index, path, frame, error);
}

prill_status frame_save_walls(const char *path, const particle_frame *frame, prill_error *error) {
    return save_with(vtp_write_walls, path, frame, error);
}

prill_status frame_save_contacts(const char *path, const particle_frame *frame, prill_error *error) {
    const particle_format *format = format_by_extension(path);
    return save_with(format && format->write == vtp_write ? vtp_write_contacts : contact_csv_write, path, frame, error);
}

prill_status frame_save_bonds(const char *path, const particle_frame *frame, prill_error *error) {
    const particle_format *format = format_by_extension(path);
    return save_with(format && format->write == vtp_write ? vtp_write_bonds : bond_csv_write, path, frame, error);
}

prill_status frame_save_grid(const char *path, const particle_frame *frame, prill_error *error) {
    return save_with(vti_write_grid, path, frame, error);
}
