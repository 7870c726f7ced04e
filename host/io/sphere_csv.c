#include "io/sphere_csv.h"

#include "io/number.h"
#include "io/table.h"

#include <csv.h>
#include <string.h>

// A spreadsheet takes a cell that starts with one of these for a formula, unless an apostrophe comes first.
#define NEEDS_APOSTROPHE "=+-@\t\r'"

enum { X, Y, Z, RADIUS, VX, VY, VZ, WX, WY, WZ, AX, AY, AZ, ID, DIAMETER, MASS, DENSITY, MATERIAL, TYPE };

static const table_column columns[] = {
    [X] = {.name = "x", .required = true},
    [Y] = {.name = "y", .required = true},
    [Z] = {.name = "z", .required = true},
    [RADIUS] = {.name = "radius", .other_name = "r"},
    [VX] = {.name = "vx"},
    [VY] = {.name = "vy"},
    [VZ] = {.name = "vz"},
    [WX] = {.name = "wx", .other_name = "omegax"},
    [WY] = {.name = "wy", .other_name = "omegay"},
    [WZ] = {.name = "wz", .other_name = "omegaz"},
    [AX] = {.name = "ax"},
    [AY] = {.name = "ay"},
    [AZ] = {.name = "az"},
    [ID] = {.name = "id"},
    [DIAMETER] = {.name = "diameter"},
    [MASS] = {.name = "mass"},
    [DENSITY] = {.name = "density"},
    [MATERIAL] = {.name = "material"},
    [TYPE] = {.name = "type"},
};

static const table_layout layout = {columns, COUNT_OF(columns), RADIUS + 1};

static bool needs_apostrophe(const char *text) {
    return *text && strchr(NEEDS_APOSTROPHE, *text);
}

static prill_status read_type(const table *rows, const input *file, particle_set *set, uint32_t *type,
                              prill_error *error) {
    const char *name = table_text(rows, set->types_are_materials ? MATERIAL : TYPE);
    name += name[0] == '\'' && needs_apostrophe(name + 1);
    *type = NO_TYPE;
    return *name ? particles_type(set, file, name, type, error) : PRILL_OK;
}

static prill_status read_sphere(table *rows, const input *file, particle_set *set, prill_error *error) {
    double values[MATERIAL] = {0};
    for (size_t column = 0; column < MATERIAL; column++) {
        TRY(table_number(rows, column, &values[column], error));
        if ((column == RADIUS || column >= DIAMETER) && table_has(rows, column) && values[column] <= 0)
            return INPUT_FAIL(file, error, "the %s must be positive, not %s", columns[column].name,
                              table_text(rows, column));
    }
    prill_sphere sphere = {
        .position = {values[X], values[Y], values[Z]},
        .velocity = {values[VX], values[VY], values[VZ]},
        .spin = {values[WX], values[WY], values[WZ]},
        .acceleration = {values[AX], values[AY], values[AZ]},
        .radius = table_has(rows, RADIUS) ? values[RADIUS] : values[DIAMETER] / 2,
    };
    if (!set->has_radii)
        TRY(particles_given_radius(set, file, &sphere.radius, error));
    sphere.mass = table_has(rows, MASS) ? values[MASS] : values[DENSITY] * sphere_volume(sphere.radius);
    TRY(read_type(rows, file, set, &sphere.material, error));
    return particles_add(set, file, sphere, values[ID], error);
}

static prill_status explain_unnamed(const input *file, const particle_set *set, note_list *notes, prill_error *error) {
    if (set->has_radii && set->given_radius > 0)
        return INPUT_FAIL(file, error,
                          "four unnamed columns could be x y z radius, or a type or an id and x y z; leave out "
                          "--radius and radius: for the first, or add a header that names the columns");
    return notes_add(notes, error, "%s:%zu: there is no header, so the columns from here on are read as x y z%s",
                     file->name, file->line, set->has_radii ? " radius" : "");
}

static prill_status read_rows(table *rows, const input *file, particle_set *set, note_list *notes, prill_error *error) {
    set->has_ids = table_has(rows, ID);
    set->has_radii = table_has(rows, RADIUS) || table_has(rows, DIAMETER);
    set->mass_is_from_density = set->has_radii && !table_has(rows, MASS);
    set->types_are_materials = table_has(rows, MATERIAL);
    if (!table_has_header(rows))
        TRY(explain_unnamed(file, set, notes, error));
    if (*table_unknown_names(rows))
        TRY(notes_add(notes, error, "%s: these columns are not used: %s", file->name, table_unknown_names(rows)));
    for (bool found;;) {
        TRY(table_next(rows, &found, error));
        if (!found)
            return particles_sort(set, error);
        TRY(read_sphere(rows, file, set, error));
    }
}

prill_status sphere_csv_read(input *file, particle_set *set, note_list *notes, prill_error *error) {
    table *rows;
    TRY(table_open(file, &layout, notes, &rows, error));
    const prill_status status = read_rows(rows, file, set, notes, error);
    table_close(rows);
    return status;
}

static void write_text(FILE *stream, const char *text) {
    if (strpbrk(text, ",;\"\r\n\t "))
        csv_fwrite(stream, text, strlen(text));
    else
        fputs(text, stream);
}

static void write_sphere(FILE *stream, const prill_sphere *sphere, const char *material_cell) {
    const real3 at = sphere->position, velocity = sphere->velocity, spin = sphere->spin;
    const double values[] = {at.x,       at.y,   at.z,   sphere->radius, velocity.x,  velocity.y,
                             velocity.z, spin.x, spin.y, spin.z,         sphere->mass};
    fprintf(stream, "%u,", sphere->id);
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        fputs(number_format(values[i]).text, stream);
        fputc(',', stream);
    }
    write_text(stream, material_cell);
    fputc('\n', stream);
}

static prill_status name_materials(const prill_world *world, char **cells, prill_error *error) {
    const char *name;
    for (uint32_t i = 0; (name = prill_world_material_name(world, i)); i++) {
        TRY(ALLOCATE(cells[i], strlen(name) + 2, error));
        snprintf(cells[i], strlen(name) + 2, "%s%s", needs_apostrophe(name) ? "'" : "", name);
    }
    return PRILL_OK;
}

prill_status sphere_csv_write(FILE *stream, prill_world *world, prill_error *error) {
    const prill_sphere *spheres;
    size_t count;
    TRY(prill_world_spheres(world, &spheres, &count, error));
    char *material_cells[PRILL_MAX_MATERIALS] = {0};
    const prill_status status = name_materials(world, material_cells, error);
    fputs("id,x,y,z,radius,vx,vy,vz,wx,wy,wz,mass,material\n", stream);
    for (size_t i = 0; i < count && status == PRILL_OK && !ferror(stream); i++)
        write_sphere(stream, &spheres[i], material_cells[spheres[i].material]);
    for (size_t i = 0; i < PRILL_MAX_MATERIALS; i++)
        free(material_cells[i]);
    return status;
}
