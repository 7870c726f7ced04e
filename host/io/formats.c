#include "io/formats.h"

#include "io/lammps_data.h"
#include "io/spelling.h"
#include "io/sphere_csv.h"

#include <string.h>

// The first is taken where nothing points to another.
static const particle_format formats[] = {
    {"csv", {"csv", "tsv"}, NULL, sphere_csv_read, sphere_csv_write},
    {"data", {"data", "lmp", "lammps"}, lammps_data_recognise, lammps_data_read, NULL},
};

// Other programs' formats, whose columns would be misread as a plain table.
static const char *const foreign_extensions[] = {"dump", "lammpstrj", "xyz", "extxyz", "xyzd",
                                                 "vtp",  "h5",        "gz",  "stl",    "obj"};

const char *path_extension(const char *path) {
    const char *point = strrchr(path, '.');
    return point && !strchr(point, '/') ? point + 1 : "";
}

static const particle_format *format_called(const char *extension) {
    for (const particle_format *format = formats; format < formats + COUNT_OF(formats); format++)
        for (const char *const *known = format->extensions; *known; known++)
            if (same_letters(*known, extension))
                return format;
    return NULL;
}

const particle_format *format_by_extension(const char *path) {
    return format_called(path_extension(path));
}

static bool is_foreign(const char *extension) {
    for (size_t i = 0; i < COUNT_OF(foreign_extensions); i++)
        if (same_letters(foreign_extensions[i], extension))
            return true;
    return false;
}

prill_status format_for_reading(const char *name, const input *file, const particle_format **format,
                                prill_error *error) {
    *format = name ? format_called(name) : format_by_extension(file->name);
    if (*format)
        return PRILL_OK;
    if (name)
        return FAIL(error, PRILL_BAD_INPUT, "the format \"%s\" is %s; csv and data can be read", name,
                    is_foreign(name) ? "not supported yet" : "unknown");
    if (is_foreign(path_extension(file->name)) || strncmp(input_head(file), "ITEM:", strlen("ITEM:")) == 0)
        return FAIL(error, PRILL_BAD_INPUT,
                    "%s: this format is not supported yet; if it is a plain table, say so with --from csv, or "
                    "format: csv in a scene",
                    file->name);
    *format = formats;
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i].recognise && formats[i].recognise(input_head(file)))
            *format = &formats[i];
    return PRILL_OK;
}

prill_status format_for_writing(const char *path, const particle_format **format, prill_error *error) {
    *format = format_by_extension(path);
    if (*format ? !(*format)->write : is_foreign(path_extension(path)))
        return FAIL(error, PRILL_BAD_INPUT, "%s: writing this format is not supported yet; use a .csv file", path);
    if (!*format)
        *format = formats;
    return PRILL_OK;
}
