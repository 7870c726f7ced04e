#include "io/particles/columns.h"

#include "io/text/number.h"
#include "io/text/spelling.h"

#include <string.h>

#define NAMES_OF_A_NUMBER(text, first) [first] = {.name = (text)},
#define NAMES_OF_A_VECTOR(text, first)                                                                                 \
    NAMES_OF_A_NUMBER(text "_x", first)                                                                                \
    NAMES_OF_A_NUMBER(text "_y", (first) + 1) NAMES_OF_A_NUMBER(text "_z", (first) + 2)
#define NAMES_OF_AN_AXIS NAMES_OF_A_VECTOR
#define AS_TABLE_COLUMNS(name, shape, ...) NAMES_OF_##shape(#name, COLUMN_##name)
#define AS_QUANTITY(name, shape, ...) {COLUMN_##name, WIDTH_OF(shape), false, {#name}},

const table_column sphere_columns[ALL_COLUMNS] = {
    [COLUMN_X] = {.name = "x", .required = true, .dimension = TABLE_POSITION},
    [COLUMN_Y] = {.name = "y", .required = true, .dimension = TABLE_POSITION},
    [COLUMN_Z] = {.name = "z", .required = true, .dimension = TABLE_POSITION},
    [COLUMN_RADIUS] = {.name = "radius", .other_name = "r", .dimension = TABLE_SIZE},
    [COLUMN_VX] = {.name = "vx", .dimension = TABLE_RATE},
    [COLUMN_VY] = {.name = "vy", .dimension = TABLE_RATE},
    [COLUMN_VZ] = {.name = "vz", .dimension = TABLE_RATE},
    [COLUMN_WX] = {.name = "wx", .other_name = "omegax", .dimension = TABLE_SPIN},
    [COLUMN_WY] = {.name = "wy", .other_name = "omegay", .dimension = TABLE_SPIN},
    [COLUMN_WZ] = {.name = "wz", .other_name = "omegaz", .dimension = TABLE_SPIN},
    [COLUMN_MASS] = {.name = "mass"},
    [COLUMN_AX] = {.name = "ax", .dimension = TABLE_RATE},
    [COLUMN_AY] = {.name = "ay", .dimension = TABLE_RATE},
    [COLUMN_AZ] = {.name = "az", .dimension = TABLE_RATE},
    [COLUMN_FIXED] = {.name = "fixed"},
    [COLUMN_FX] = {.name = "fx"},
    [COLUMN_FY] = {.name = "fy"},
    [COLUMN_FZ] = {.name = "fz"},
    [COLUMN_LOAD] = {.name = "normal_force"},
    [COLUMN_CONTACTS] = {.name = "contacts"},
    [COLUMN_ID] = {.name = "id"},
    [COLUMN_DIAMETER] = {.name = "diameter", .dimension = TABLE_SIZE},
    [COLUMN_DENSITY] = {.name = "density"},
    [COLUMN_MATERIAL] = {.name = "material"},
    [COLUMN_TYPE] = {.name = "type"},
    OPTIONAL_COLUMNS(AS_TABLE_COLUMNS) // a vector's are NAME_x, NAME_y and NAME_z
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
    OPTIONAL_COLUMNS(AS_QUANTITY) // in the order of their table
    {COLUMN_ID, 1, true, {"id"}},
    {COLUMN_MATERIAL, 1, true, {"material", "species", "element"}},
    {COLUMN_TYPE, 1, true, {"type", NULL, "matid"}},
    {0},
};

const quantity *optional_quantity(size_t index) {
    const quantity *first = quantities;
    while (first->first <= COLUMN_CONTACTS)
        first++;
    return first + index;
}

name_list optional_names(column_set columns) {
    name_list names = {""};
    for (size_t k = 0; k < OPTIONAL_COUNT; k++)
        if (columns & bits_of_quantity(optional_quantity(k)))
            name_list_add(&names, optional_quantity(k)->names[0]);
    return names;
}

// The plain names of other programs' columns, beside those in `quantities`.
static const struct {
    sphere_column first;
    const char *names[9]; // then null
} other_spellings[] = {
    {COLUMN_X, {"points", "p", "coordinate", "coordinates", "coord", "coords", "centre", "center"}},
    {COLUMN_WX, {"w", "angularvelocity"}},
    {COLUMN_AX, {"a"}},
    {COLUMN_FX, {"totalforce"}},
    {COLUMN_ID, {"identifier"}},
};

// A species or an element is not among the materials that a table's scene must have, so it is left out.
static const quantity *quantity_spelt(const char *plain) {
    for (const quantity *each = quantities; each->width; each++) {
        for (size_t i = 0; i < COUNT_OF(each->names) && each->first != COLUMN_MATERIAL; i++)
            if (each->names[i] && strcmp(table_plain_name(each->names[i]).text, plain) == 0)
                return each;
        for (size_t i = 0; i < COUNT_OF(other_spellings); i++)
            for (const char *const *name = other_spellings[i].names; other_spellings[i].first == each->first && *name;
                 name++)
                if (strcmp(*name, plain) == 0)
                    return each;
    }
    return NULL;
}

// EDEM numbers its queries, as in "Q01 : Particle Position X".
static const char *without_prefixes(const char *plain) {
    if (plain[0] == 'q' && strspn(plain + 1, "0123456789") == 2)
        plain += 3;
    return plain + (strncmp(plain, "particle", strlen("particle")) == 0 ? strlen("particle") : 0);
}

static table_spelling component_spelt(const char *stem, size_t length, char mark) {
    table_name name;
    snprintf(name.text, sizeof name.text, "%.*s", (int)length, stem);
    const bool is_numbered = mark >= '0' && mark <= '2';
    const quantity *vector = is_numbered || (mark >= 'x' && mark <= 'z') ? quantity_spelt(name.text) : NULL;
    if (!vector || vector->width != 3)
        return (table_spelling){.column = TABLE_ABSENT};
    const size_t axis = (size_t)(mark - (is_numbered ? '0' : 'x'));
    return (table_spelling){vector->first + axis, axis, is_numbered};
}

table_spelling sphere_column_spelt(const char *plain) {
    plain = without_prefixes(plain);
    const size_t length = strlen(plain);
    const quantity *single = quantity_spelt(plain);
    if (single || length < 2)
        return (table_spelling){.column = single && single->width == 1 ? single->first : TABLE_ABSENT};
    if (strcmp(plain, "diameter") == 0 || strcmp(plain, "diameters") == 0 || strcmp(plain, "diam") == 0)
        return (table_spelling){.column = COLUMN_DIAMETER};
    if (strcmp(plain, "density") == 0)
        return (table_spelling){.column = COLUMN_DENSITY};
    const table_spelling last = component_spelt(plain, length - 1, plain[length - 1]);
    return last.column != TABLE_ABSENT ? last : component_spelt(plain + 1, length - 1, plain[0]);
}

// In a dump v_x is a variable and f_x a fix, so the shortest spellings are for tables alone. So are numbered
// components, which count only as a whole vector.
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
    const table_spelling spelt = sphere_column_spelt(table_plain_name(name).text);
    if (spelt.column != TABLE_ABSENT && !spelt.is_numbered && strlen(name) > strlen("v_x"))
        return (quantity){(sphere_column)spelt.column, .width = 1};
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
    column_set columns = (COLUMN_BIT(COLUMN_MASS + 1) - 1) | COLUMN_BIT(COLUMN_ID) | frame->columns_of_all;
    for (const prill_sphere *sphere = frame->spheres; sphere < frame->spheres + frame->count; sphere++) {
        const real3 own = sphere->acceleration;
        columns |= own.x != 0 || own.y != 0 || own.z != 0 ? VECTOR_BITS(COLUMN_AX) : 0;
        columns |= sphere->fixed ? COLUMN_BIT(COLUMN_FIXED) : 0;
        columns &= sphere->mass > 0 ? columns : ~COLUMN_BIT(COLUMN_MASS);
    }
    for (size_t k = 0; k < OPTIONAL_COUNT; k++)
        columns |= frame->optional[k] ? bits_of_quantity(optional_quantity(k)) : 0;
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
    for (size_t k = 0; COLUMN_BIT(which) & OPTIONAL_BITS; k++)
        if (optional_quantity(k)->first == which)
            return (column_view){frame->optional[k], 0, optional_quantity(k)->width * sizeof(double)};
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
