#include "io/columns.h"

#include "io/number.h"
#include "io/spelling.h"

const table_column sphere_columns[ALL_COLUMNS] = {
    [COLUMN_X] = {.name = "x", .required = true},
    [COLUMN_Y] = {.name = "y", .required = true},
    [COLUMN_Z] = {.name = "z", .required = true},
    [COLUMN_RADIUS] = {.name = "radius", .other_name = "r"},
    [COLUMN_VX] = {.name = "vx"},
    [COLUMN_VY] = {.name = "vy"},
    [COLUMN_VZ] = {.name = "vz"},
    [COLUMN_WX] = {.name = "wx", .other_name = "omegax"},
    [COLUMN_WY] = {.name = "wy", .other_name = "omegay"},
    [COLUMN_WZ] = {.name = "wz", .other_name = "omegaz"},
    [COLUMN_MASS] = {.name = "mass"},
    [COLUMN_AX] = {.name = "ax"},
    [COLUMN_AY] = {.name = "ay"},
    [COLUMN_AZ] = {.name = "az"},
    [COLUMN_FIXED] = {.name = "fixed"},
    [COLUMN_FX] = {.name = "fx"},
    [COLUMN_FY] = {.name = "fy"},
    [COLUMN_FZ] = {.name = "fz"},
    [COLUMN_LOAD] = {.name = "normal_force"},
    [COLUMN_CONTACTS] = {.name = "contacts"},
    [COLUMN_ID] = {.name = "id"},
    [COLUMN_DIAMETER] = {.name = "diameter"},
    [COLUMN_DENSITY] = {.name = "density"},
    [COLUMN_MATERIAL] = {.name = "material"},
    [COLUMN_TYPE] = {.name = "type"},
};

const quantity quantities[] = {
    {COLUMN_X, 3, false, {"position", "pos", "positions"}},
    {COLUMN_RADIUS, 1, false, {"radius", NULL, "radii"}},
    {COLUMN_VX, 3, false, {"velocity", "velo", "vel", "velocities", "v"}},
    {COLUMN_WX, 3, false, {"spin", "omega", "vrot", "angular_velocity"}},
    {COLUMN_MASS, 1, false, {"mass", NULL, "masses"}},
    {COLUMN_AX, 3, false, {"acceleration"}},
    {COLUMN_FIXED, 1, true, {"fixed"}},
    {COLUMN_FX, 3, false, {"force", NULL, "forces", "f"}},
    {COLUMN_LOAD, 1, false, {"normal_force"}},
    {COLUMN_CONTACTS, 1, true, {"contacts"}},
    {COLUMN_ID, 1, true, {"id"}},
    {COLUMN_MATERIAL, 1, true, {"material", "species", "element"}},
    {COLUMN_TYPE, 1, true, {"type", NULL, "matid"}},
    {0},
};

quantity quantity_called(const char *name) {
    for (const quantity *each = quantities; each->width; each++)
        for (size_t i = 0; i < COUNT_OF(each->names); i++)
            if (each->names[i] && same_letters(each->names[i], name))
                return *each;
    for (sphere_column each = 0; each < ALL_COLUMNS; each++) {
        const table_column *known = &sphere_columns[each];
        if (same_letters(known->name, name) || (known->other_name && same_letters(known->other_name, name)))
            return (quantity){each, .width = 1};
    }
    return (quantity){.first = NO_COLUMN};
}

bool flag_parse(const char *text, double *value) {
    static const char *const words[] = {"f", "t", "false", "true", "no", "yes", ""};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (same_letters(words[i], text)) {
            *value = (double)(i % 2);
            return true;
        }
    }
    return false;
}

column_set frame_columns(const particle_frame *frame) {
    column_set columns = (COLUMN_BIT(COLUMN_MASS + 1) - 1) | COLUMN_BIT(COLUMN_ID);
    for (const prill_sphere *sphere = frame->spheres; sphere < frame->spheres + frame->count; sphere++) {
        const real3 own = sphere->acceleration;
        columns |= own.x != 0 || own.y != 0 || own.z != 0 ? VECTOR_BITS(COLUMN_AX) : 0;
        columns |= sphere->fixed ? COLUMN_BIT(COLUMN_FIXED) : 0;
        columns &= sphere->mass > 0 ? columns : ~COLUMN_BIT(COLUMN_MASS);
    }
    return columns | (frame->forces ? VECTOR_BITS(COLUMN_FX) : 0) | (frame->loads ? COLUMN_BIT(COLUMN_LOAD) : 0) |
           (frame->contact_counts ? COLUMN_BIT(COLUMN_CONTACTS) : 0);
}

column_view frame_column(const particle_frame *frame, sphere_column which) {
    static const size_t offsets[] = {
        [COLUMN_X] = offsetof(prill_sphere, position),       [COLUMN_RADIUS] = offsetof(prill_sphere, radius),
        [COLUMN_VX] = offsetof(prill_sphere, velocity),      [COLUMN_WX] = offsetof(prill_sphere, spin),
        [COLUMN_AX] = offsetof(prill_sphere, acceleration),  [COLUMN_MASS] = offsetof(prill_sphere, mass),
        [COLUMN_FIXED] = offsetof(prill_sphere, fixed),      [COLUMN_ID] = offsetof(prill_sphere, id),
        [COLUMN_MATERIAL] = offsetof(prill_sphere, material)};
    if (which == COLUMN_FX)
        return (column_view){frame->forces, 0, sizeof *frame->forces};
    if (which == COLUMN_LOAD)
        return (column_view){frame->loads, 0, sizeof *frame->loads};
    if (which == COLUMN_CONTACTS)
        return (column_view){frame->contact_counts, 0, sizeof *frame->contact_counts};
    return (column_view){frame->spheres, offsets[which], sizeof *frame->spheres};
}

void write_column_names(FILE *stream, column_set columns, char separator) {
    for (sphere_column each = 0; each < ALL_COLUMNS; each++)
        if (has_column(columns, each))
            fprintf(stream, "%c%s", separator, sphere_columns[each].name);
}

void write_numbers(FILE *stream, const particle_frame *frame, size_t index, column_set columns, char separator) {
    for (const quantity *each = quantities; each->first < NUMBER_COLUMNS; each++) {
        if (!has_column(columns, each->first))
            continue;
        const void *value = column_at(frame_column(frame, each->first), index);
        if (each->is_whole)
            fprintf(stream, "%c%u", separator,
                    each->first == COLUMN_FIXED ? *(const bool *)value : *(const uint32_t *)value);
        for (unsigned i = 0; i < each->width && !each->is_whole; i++) {
            fputc(separator, stream);
            fputs(number_format(each->width == 3 ? along(*(const real3 *)value, (int)i) : *(const double *)value).text,
                  stream);
        }
    }
}
