#include "io/formats/sphere_csv.h"

#include "io/tables/row.h"
#include "io/text/number.h"
#include "model/bonds.h"

#include <string.h>

#define WHITE_SPACE " \t\n\r\v\f"

enum { EXTRA_COLUMN = ALL_COLUMNS }; // follows the others in a table's layout, if the set wants one

// A spreadsheet takes a cell for a formula if it starts with one of these, also after white space that it trims.
static bool needs_apostrophe(const char *text) {
    return strspn(text, "\t\r'") || strspn(text + strspn(text, WHITE_SPACE), "=+-@");
}

static const char *name_in(const table *rows, sphere_column which) {
    const char *name = table_text(rows, which);
    return name + (name[0] == '\'' && needs_apostrophe(name + 1));
}

static prill_status read_sphere(table *rows, const input *file, particle_set *set, prill_error *error) {
    particle_row read = {.type = name_in(rows, COLUMN_TYPE), .material = name_in(rows, COLUMN_MATERIAL)};
    for (sphere_column each = 0; each < NUMBER_COLUMNS; each++)
        if (each != COLUMN_FIXED || !flag_parse(table_text(rows, each), &read.values[each]))
            TRY(table_number(rows, each, &read.values[each], error));
    if (set->extra.width && cell_parse(table_text(rows, EXTRA_COLUMN), &read.extra) && isfinite(read.extra))
        TRY(table_number(rows, EXTRA_COLUMN, &read.extra, error));
    else
        read.extra = NAN;
    return particles_add_row(set, file, &read, error);
}

static prill_status explain_unnamed(const input *file, const particle_set *set, note_list *notes, prill_error *error) {
    if (set->has_radii && set->given_radius > 0)
        return INPUT_FAIL(file, error,
                          "four unnamed columns could be x y z radius, or a type or an id and x y z; leave out "
                          "--radius and radius: for the first, or add a header that names the columns");
    return notes_add(notes, error, "%s:%zu: there is no header, so the columns from here on are read as x y z%s",
                     file->name, file->line, set->has_radii ? " radius" : "");
}

static prill_status explain_unknown(const table *rows, const input *file, const particle_set *set, note_list *notes,
                                    prill_error *error) {
    if (!set->has_radii && !(set->given_radius > 0))
        return FAIL_AT(file->name, table_header_line(rows), error,
                       "the header has no radius or diameter, and these columns are not known: %s. Name one, as in "
                       "--columns radius=NAME, or give --radius; a scene has columns: and radius:",
                       table_unknown_names(rows));
    return notes_add(notes, error, "%s: these columns are not used: %s", file->name, table_unknown_names(rows));
}

static prill_status read_rows(table *rows, const input *file, particle_set *set, note_list *notes, prill_error *error) {
    column_set columns = 0;
    for (sphere_column each = 0; each < ALL_COLUMNS; each++)
        columns |= table_has(rows, each) ? COLUMN_BIT(each) : 0;
    particles_expect(set, columns);
    set->needs_materials = true;
    set->extra.width = set->extra.wanted && table_has(rows, EXTRA_COLUMN);
    name_list_add(&set->extra.others, table_unknown_names(rows));
    if (!table_header_line(rows) && !set->given_columns)
        TRY(explain_unnamed(file, set, notes, error));
    if (*table_unknown_names(rows))
        TRY(explain_unknown(rows, file, set, notes, error));
    if (set->given_columns && table_has(rows, COLUMN_RADIUS) && table_has(rows, COLUMN_DIAMETER))
        TRY(notes_add(notes, error, "%s has a radius, so its diameter is not used", file->name));
    for (bool found;;) {
        TRY(table_next(rows, &found, error));
        if (!found)
            return particles_sort(set, error);
        TRY(read_sphere(rows, file, set, error));
    }
}

prill_status sphere_csv_read(input *file, particle_set *set, note_list *notes, prill_error *error) {
    table_column columns[ALL_COLUMNS + 1] = {[EXTRA_COLUMN] = {.name = set->extra.wanted}};
    memcpy(columns, sphere_columns, sizeof sphere_columns);
    const table_layout layout = {columns, ALL_COLUMNS + (set->extra.wanted != NULL), COLUMN_RADIUS + 1,
                                 sphere_column_spelt};
    table *rows;
    TRY(table_open(file, &layout, set->given_columns, notes, &rows, error));
    const prill_status status = read_rows(rows, file, set, notes, error);
    table_close(rows);
    return status;
}

void csv_write_escaped(FILE *stream, const char *text) {
    for (; *text; text++)
        fwrite(*text == '"' ? "\"\"" : text, 1, *text == '"' ? 2 : 1, stream);
}

void csv_write_name(FILE *stream, const char *name) {
    const bool is_quoted = strpbrk(name, ",;\"" WHITE_SPACE);
    if (is_quoted)
        fputc('"', stream);
    if (needs_apostrophe(name))
        fputc('\'', stream);
    csv_write_escaped(stream, name);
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

static void write_vector(FILE *stream, real3 vector) {
    fprintf(stream, ",%s,%s,%s", number_format(vector.x).text, number_format(vector.y).text,
            number_format(vector.z).text);
}

static void write_contact_details(FILE *stream, const particle_frame *frame, const frame_contact *contact) {
    fputc(',', stream);
    if (contact->wall != NO_WALL)
        csv_write_name(stream, frame->walls[contact->wall]);
    write_vector(stream, contact->point);
    write_vector(stream, contact->normal);
    fprintf(stream, ",%s", number_format(dot3(contact->force, contact->normal)).text);
    write_vector(stream, tangential3(contact->force, contact->normal));
}

void contact_csv_write(FILE *stream, const particle_frame *frame) {
    fprintf(stream, "id1,id2,overlap,fx,fy,fz%s\n",
            frame->has_wall_contacts ? ",wall,x,y,z,nx,ny,nz,fn,ftx,fty,ftz" : "");
    for (size_t i = 0; i < frame->contact_count && !ferror(stream); i++) {
        const frame_contact *contact = &frame->contacts[i];
        fprintf(stream, "%u,%u,%s", contact->first, contact->second, number_format(contact->overlap).text);
        write_vector(stream, contact->force);
        if (frame->has_wall_contacts)
            write_contact_details(stream, frame, contact);
        fputc('\n', stream);
    }
}

void bond_csv_write(FILE *stream, const particle_frame *frame) {
    fputs("id1,id2,state,broken_at,radius,length,tensile_stress,shear_stress,energy,fx,fy,fz,mx,my,mz\n", stream);
    for (size_t i = 0; i < frame->bond_count && !ferror(stream); i++) {
        const prill_bond *own = &frame->bonds[i];
        fprintf(stream, "%u,%u,%s,%s", own->first, own->second, bond_state_words[own->state],
                isnan(own->broken_at) ? "" : number_format(own->broken_at).text);
        const double numbers[] = {own->radius, own->length, own->tensile_stress, own->shear_stress, own->energy};
        for (size_t k = 0; k < COUNT_OF(numbers); k++)
            fprintf(stream, ",%s", number_format(numbers[k]).text);
        write_vector(stream, own->force);
        write_vector(stream, own->moment);
        fputc('\n', stream);
    }
}
