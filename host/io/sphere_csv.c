#include "io/sphere_csv.h"

#include "io/number.h"

#include <string.h>

// A spreadsheet takes a cell that starts with one of these for a formula, unless an apostrophe comes first.
#define NEEDS_APOSTROPHE "=+-@\t\r'"

static const table_layout layout = {sphere_columns, ALL_COLUMNS, COLUMN_RADIUS + 1};

static bool needs_apostrophe(const char *text) {
    return *text && strchr(NEEDS_APOSTROPHE, *text);
}

static const char *name_in(const table *rows, sphere_column which) {
    const char *name = table_text(rows, which);
    return name + (name[0] == '\'' && needs_apostrophe(name + 1));
}

static prill_status read_sphere(table *rows, const input *file, particle_set *set, prill_error *error) {
    particle_row row = {.type = name_in(rows, COLUMN_TYPE), .material = name_in(rows, COLUMN_MATERIAL)};
    for (sphere_column each = 0; each < NUMBER_COLUMNS; each++)
        if (each != COLUMN_FIXED || !flag_parse(table_text(rows, each), &row.values[each]))
            TRY(table_number(rows, each, &row.values[each], error));
    return particles_add_row(set, file, &row, error);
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
    column_set columns = 0;
    for (sphere_column each = 0; each < ALL_COLUMNS; each++)
        columns |= table_has(rows, each) ? COLUMN_BIT(each) : 0;
    particles_expect(set, columns);
    set->needs_materials = true;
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

void csv_write_name(FILE *stream, const char *name) {
    const bool is_quoted = strpbrk(name, ",;\"\r\n\t ");
    if (is_quoted)
        fputc('"', stream);
    if (needs_apostrophe(name))
        fputc('\'', stream);
    for (; *name; name++)
        fwrite(*name == '"' ? "\"\"" : name, 1, *name == '"' ? 2 : 1, stream);
    if (is_quoted)
        fputc('"', stream);
}

void sphere_csv_write(FILE *stream, const particle_frame *frame) {
    const column_set usual = COLUMN_BIT(COLUMN_MASS + 1) - 1;
    const column_set further = frame_columns(frame) & ~usual & ~COLUMN_BIT(COLUMN_ID);
    fputs("id", stream);
    write_column_names(stream, usual | COLUMN_BIT(COLUMN_MATERIAL), ',');
    write_column_names(stream, further, ',');
    fputc('\n', stream);
    for (size_t i = 0; i < frame->count && !ferror(stream); i++) {
        fprintf(stream, "%u", frame->spheres[i].id);
        write_numbers(stream, frame, i, usual, ',');
        fputc(',', stream);
        csv_write_name(stream, frame->materials[frame->spheres[i].material]);
        write_numbers(stream, frame, i, further, ',');
        fputc('\n', stream);
    }
}

void contact_csv_write(FILE *stream, const particle_frame *frame) {
    fputs("id1,id2,overlap,fx,fy,fz\n", stream);
    for (size_t i = 0; i < frame->contact_count && !ferror(stream); i++) {
        const frame_contact *contact = &frame->contacts[i];
        fprintf(stream, "%u,%u,%s,%s,%s,%s\n", contact->first, contact->second, number_format(contact->overlap).text,
                number_format(contact->force.x).text, number_format(contact->force.y).text,
                number_format(contact->force.z).text);
    }
}
