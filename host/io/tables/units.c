#include "io/tables/units.h"

#include "io/text/spelling.h"

#include <math.h>
#include <string.h>

#define JOINERS "/ *."
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

typedef struct known_unit {
    double size;
    const char *names[7]; // then null
} known_unit;

// In nanometres, so that the sizes are exact.
static const known_unit lengths[] = {
    {1e12, {"km"}},
    {1e9, {"m", "metre", "metres", "meter", "meters"}},
    {1e8, {"dm"}},
    {1e7, {"cm"}},
    {1e6, {"mm", "millimetre", "millimetres", "millimeter", "millimeters"}},
    {1e3, {"um", "\xC2\xB5m", "\xCE\xBCm", "micron", "microns"}},
    {1, {"nm"}},
    {25.4e6, {"in", "inch", "inches"}},
    {304.8e6, {"ft", "feet"}},
    {.size = 0},
};

static const known_unit angles[] = {
    {1, {"rad", "radian", "radians", "1", "s-1", "s^-1"}},
    {M_PI / 180, {"deg", "degree", "degrees", "\xC2\xB0"}},
    {2 * M_PI, {"rev", "revs"}},
    {2 * M_PI / 60, {"rpm"}},
    {.size = 0},
};

// Of "mm/s^2" or "mm s-2": mm and s.
typedef struct unit_parts {
    table_name measure, time;
} unit_parts;

static unit_parts parts_of(const char *text) {
    unit_parts parts;
    const size_t length = strcspn(text, JOINERS);
    const char *time = text + length + strspn(text + length, JOINERS);
    snprintf(parts.measure.text, sizeof parts.measure.text, "%.*s", (int)length, text);
    snprintf(parts.time.text, sizeof parts.time.text, "%.*s", (int)strspn(time, LETTERS), time);
    if (same_letters(parts.time.text, "sec") || same_letters(text, "rpm"))
        parts.time = (table_name){"s"};
    return parts;
}

// NaN if the unit is not among those known.
static double size_among(const known_unit *known, const char *name) {
    for (; known->size > 0; known++)
        for (const char *const *each = known->names; *each; each++)
            if (same_letters(*each, name))
                return known->size;
    return NAN;
}

column_unit unit_in(const char *text) {
    column_unit unit = {0};
    text += strspn(text, "([ ");
    size_t length = strcspn(text, ")]");
    while (length && text[length - 1] == ' ')
        length--;
    if (length != 1 || *text != '-') // a dash stands for no unit
        snprintf(unit.text, sizeof unit.text, "%.*s", (int)length, text);
    return unit;
}

bool unit_is_length(const char *text) {
    return !isnan(size_among(lengths, unit_in(text).text));
}

// The columns that set the units of the rest: the first position that has a unit, else the first length that has one.
static size_t leading_length(const table_layout *layout, const column_unit *units) {
    for (table_dimension kind = TABLE_POSITION; kind <= TABLE_RATE; kind++)
        for (size_t i = 0; i < layout->count; i++)
            if (layout->columns[i].dimension == kind && *units[i].text)
                return i;
    return TABLE_ABSENT;
}

static bool has_time(const table_column *column, const column_unit *unit) {
    return column->dimension >= TABLE_RATE && *parts_of(unit->text).time.text;
}

// NaN where the two cannot be compared, or where the positions do not say which of them they share.
static double length_factor(const column_unit *own, const column_unit *leading, bool leads_as_position) {
    const table_name from = parts_of(own->text).measure, to = parts_of(leading->text).measure;
    const double factor = size_among(lengths, from.text) / size_among(lengths, to.text);
    return same_letters(from.text, to.text) || factor == 1 ? 1 : leads_as_position ? factor : NAN;
}

// Returns the column whose unit cannot be reconciled with this one's, or TABLE_ABSENT.
static size_t set_factor(const table_layout *layout, column_unit *units, size_t column) {
    const table_column *columns = layout->columns;
    column_unit *own = &units[column];
    own->factor = 1;
    if (!*own->text || !columns[column].dimension)
        return TABLE_ABSENT;
    for (size_t i = 0; i < column && has_time(&columns[column], own); i++)
        if (has_time(&columns[i], &units[i]) &&
            !same_letters(parts_of(units[i].text).time.text, parts_of(own->text).time.text))
            return i;
    if (columns[column].dimension == TABLE_SPIN) {
        own->factor = size_among(angles, parts_of(own->text).measure.text);
        return isnan(own->factor) ? column : TABLE_ABSENT;
    }
    const size_t leading = leading_length(layout, units);
    own->factor = length_factor(own, &units[leading], columns[leading].dimension == TABLE_POSITION);
    return isnan(own->factor) ? leading : TABLE_ABSENT;
}

static prill_status note_units(const table_layout *layout, const column_unit *units, const char *file, size_t line,
                               note_list *notes, prill_error *error) {
    name_list converted = {""};
    bool has_units = false;
    for (size_t i = 0; i < layout->count; i++) {
        has_units |= *units[i].text != '\0';
        char item[128];
        snprintf(item, sizeof item, "%s from %s to %s", layout->columns[i].name, units[i].text,
                 layout->columns[i].dimension == TABLE_SPIN ? "radians"
                 : units[i].factor != 1                     ? units[leading_length(layout, units)].text
                                                            : "");
        if (units[i].factor != 1)
            name_list_add(&converted, item);
    }
    if (*converted.text)
        return notes_add(notes, error, "%s:%zu: converted %s; all other values are taken as they stand", file, line,
                         converted.text);
    if (has_units)
        return notes_add(notes, error, "%s:%zu: no units are converted; values are taken as they stand", file, line);
    return PRILL_OK;
}

prill_status units_reconcile(const table_layout *layout, column_unit *units, const char *file, size_t line,
                             note_list *notes, prill_error *error) {
    for (size_t i = 0; i < layout->count; i++) {
        const size_t other = set_factor(layout, units, i);
        if (other == i)
            return FAIL_AT(file, line, error, "%s seems to be in \"%s\", which is not known; use rad/s, deg/s or rpm",
                           layout->columns[i].name, units[i].text);
        if (other != TABLE_ABSENT)
            return FAIL_AT(file, line, error,
                           "%s seems to be in \"%s\", but %s in \"%s\"; give every length and time in one unit, or "
                           "take out the units if they are none",
                           layout->columns[i].name, units[i].text, layout->columns[other].name, units[other].text);
    }
    return note_units(layout, units, file, line, notes, error);
}
