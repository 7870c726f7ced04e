#include "io/formats/member_file.h"

#include "io/formats/formats.h"
#include "io/text/spelling.h"

enum { MEMBER_RADIUS = COLUMN_RADIUS, MEMBER_DIAMETER, MEMBER_COLUMNS }; // the first four are a sphere's

static table_spelling member_column_spelt(const char *plain) {
    table_spelling spelt = sphere_column_spelt(plain);
    if (spelt.column > COLUMN_RADIUS)
        spelt.column = spelt.column == COLUMN_DIAMETER ? MEMBER_DIAMETER : TABLE_ABSENT;
    return spelt;
}

static prill_status read_member(table *rows, const input *file, member_list *found, prill_error *error) {
    double values[MEMBER_COLUMNS] = {0};
    for (size_t column = 0; column < MEMBER_COLUMNS; column++)
        TRY(table_number(rows, column, &values[column], error));
    const double radius = table_has(rows, MEMBER_RADIUS) ? values[MEMBER_RADIUS] : values[MEMBER_DIAMETER] / 2;
    if (!(radius > 0))
        return INPUT_FAIL(file, error, "the radius must be positive, not %g", radius);
    if (found->members.count == PRILL_MAX_MEMBERS)
        return INPUT_FAIL(file, error, "a template has at most %u spheres", PRILL_MAX_MEMBERS);
    return ARRAY_PUSH(found->members, ((prill_member){{values[0], values[1], values[2]}, radius}), error);
}

static prill_status read_rows(table *rows, const input *file, member_list *found, note_list *notes,
                              prill_error *error) {
    if (!table_has(rows, MEMBER_RADIUS) && !table_has(rows, MEMBER_DIAMETER))
        return FAIL_AT(file->name, table_header_line(rows) ? table_header_line(rows) : file->line, error,
                       "the table has no radius; a template's columns are x, y, z and radius or diameter");
    if (*table_unknown_names(rows))
        TRY(notes_add(notes, error, "%s: these columns are not used: %s", file->name, table_unknown_names(rows)));
    for (bool has_row;;) {
        TRY(table_next(rows, &has_row, error));
        if (!has_row)
            return found->members.count ? PRILL_OK : INPUT_FAIL(file, error, "the template is empty: it has no rows");
        TRY(read_member(rows, file, found, error));
    }
}

prill_status member_file_read(input *file, member_list *found, note_list *notes, prill_error *error) {
    if (same_letters(path_extension(file->name), MOLECULE_EXTENSION) || molecule_recognise(input_head(file)))
        return molecule_read(file, found, notes, error);
    const table_column columns[MEMBER_COLUMNS] = {sphere_columns[COLUMN_X], sphere_columns[COLUMN_Y],
                                                  sphere_columns[COLUMN_Z], sphere_columns[COLUMN_RADIUS],
                                                  sphere_columns[COLUMN_DIAMETER]};
    const table_layout layout = {columns, MEMBER_COLUMNS, MEMBER_RADIUS + 1, member_column_spelt};
    table *rows;
    TRY(table_open(file, &layout, NULL, notes, &rows, error));
    const prill_status status = read_rows(rows, file, found, notes, error);
    table_close(rows);
    return status;
}
