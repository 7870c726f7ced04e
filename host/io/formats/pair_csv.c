#include "io/formats/pair_csv.h"

#include <string.h>

enum { RADIUS, X, Y, Z, VX, VY, VZ, AX, AY, AZ, MOVER_COLUMNS };

// clang-format off
#define VECTOR(stem, n, ...)                                                                                           \
    {stem "x" n, NULL, __VA_ARGS__}, {stem "y" n, NULL, __VA_ARGS__}, {stem "z" n, NULL, __VA_ARGS__}
#define COLUMNS_ENDING_IN(n)                                                                                           \
    {"r" n, "radius" n, true, TABLE_SIZE}, VECTOR("", n, true, TABLE_POSITION),                                        \
    VECTOR("v", n, false, TABLE_RATE), VECTOR("a", n, false, TABLE_RATE)
// clang-format on

static const table_column columns[] = {COLUMNS_ENDING_IN("1"), COLUMNS_ENDING_IN("2")};
static const table_layout layout = {columns, COUNT_OF(columns), 0, NULL};

static bool has_motion(const table *rows) {
    for (size_t column = 0; column < COUNT_OF(columns); column++)
        if (!columns[column].required && table_has(rows, column))
            return true;
    return false;
}

prill_status pair_csv_begin(input *file, const char *choices, note_list *notes, table **opened, prill_error *error) {
    TRY(table_open(file, &layout, choices, notes, opened, error));
    // A label is harmless, but a name with a sphere's number may be a misspelt velocity, which would count as zero.
    if (strpbrk(table_unknown_names(*opened), "12"))
        TRY(notes_add(notes, error, "%s: these columns are not used: %s", file->name, table_unknown_names(*opened)));
    if (has_motion(*opened))
        return PRILL_OK;
    return notes_add(notes, error, "%s has no velocity or acceleration column, such as vx1 or az2, so nothing moves",
                     file->name);
}

static prill_status read_mover(table *rows, const input *file, size_t first, prill_mover *mover, prill_error *error) {
    double values[MOVER_COLUMNS] = {0};
    for (size_t i = 0; i < MOVER_COLUMNS; i++)
        TRY(table_number(rows, first + i, &values[i], error));
    if (values[RADIUS] < 0)
        return INPUT_FAIL(file, error, "%s is %s, but a radius cannot be negative", columns[first + RADIUS].name,
                          table_text(rows, first + RADIUS));
    *mover = (prill_mover){.position = {values[X], values[Y], values[Z]},
                           .velocity = {values[VX], values[VY], values[VZ]},
                           .acceleration = {values[AX], values[AY], values[AZ]},
                           .radius = values[RADIUS]};
    return PRILL_OK;
}

prill_status pair_csv_read(table *rows, const input *file, prill_mover_pair *pairs, size_t room, size_t *count,
                           prill_error *error) {
    for (*count = 0; *count < room; ++*count) {
        bool found;
        TRY(table_next(rows, &found, error));
        if (!found)
            break;
        TRY(read_mover(rows, file, 0, &pairs[*count].first, error));
        TRY(read_mover(rows, file, MOVER_COLUMNS, &pairs[*count].second, error));
    }
    return PRILL_OK;
}
