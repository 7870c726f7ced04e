// The molecule files of LAMMPS, for their sections Coords and Diameters.
#include "io/formats/member_file.h"

#include "io/formats/lammps_line.h"
#include "io/text/number.h"
#include "io/text/spelling.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#define USUAL_RADIUS 0.5 // in LAMMPS, of a molecule with no diameters

enum section { COORDS, DIAMETERS, TYPES, MASSES, OTHER, HEADER };

static const char *const section_names[OTHER] = {"Coords", "Diameters", "Types", "Masses"};

// What has not been read of a member is NaN.
typedef struct molecule_reader {
    input *file;
    member_list *found;
    enum section current;
    size_t starts[OTHER + 1]; // the line of each section; zero if there is none
    size_t atoms_line;
    char first_type[32];
    bool has_other_types;
    name_list ignored;
} molecule_reader;

bool molecule_recognise(const char *head) {
    const char *name = section_names[COORDS];
    for (const char *line = head; *line; line += strcspn(line, "\r\n")) {
        line += strspn(line, " \t\r\n");
        const char *rest = strncasecmp(line, name, strlen(name)) == 0 ? line + strlen(name) : NULL;
        if (rest && strchr("#\r\n", rest[strspn(rest, " \t")]))
            return true;
    }
    return false;
}

static prill_status take_count(molecule_reader *reader, const data_line *line, prill_error *error) {
    const double count = line->numbers[0];
    if (reader->atoms_line)
        return INPUT_FAIL(reader->file, error, "the atoms were counted on line %zu; a template is one molecule",
                          reader->atoms_line);
    if (line->leading != 1 || !is_whole_between(count, 1, PRILL_MAX_MEMBERS))
        return INPUT_FAIL(reader->file, error, "a template has from 1 to %u spheres, not %g", PRILL_MAX_MEMBERS, count);
    reader->atoms_line = reader->file->line;
    while (reader->found->members.count < (size_t)count)
        TRY(ARRAY_PUSH(reader->found->members, ((prill_member){{NAN, NAN, NAN}, NAN}), error));
    return PRILL_OK;
}

static void note_mass(molecule_reader *reader) {
    if (!reader->found->mass_line)
        reader->found->mass_line = reader->file->line;
}

static prill_status read_header_row(molecule_reader *reader, const data_line *line, prill_error *error) {
    if (!*line->words)
        return INPUT_FAIL(reader->file, error, "a row of numbers before any section; is the line \"Coords\" missing?");
    if (same_letters(line->words, "mass") || same_letters(line->words, "inertia"))
        note_mass(reader);
    else if (line->numbers[0] != 0 || line->leading > 1)
        name_list_add(&reader->ignored, line->words);
    return PRILL_OK;
}

static prill_status begin_section(molecule_reader *reader, const data_line *line, prill_error *error) {
    enum section next = COORDS;
    while (next < OTHER && !same_letters(line->words, section_names[next]))
        next++;
    if (next == OTHER && strncasecmp(line->words, "diam", strlen("diam")) == 0)
        return INPUT_FAIL(reader->file, error, "unknown section \"%s\"; did you mean \"Diameters\"?", line->words);
    if (next == OTHER)
        name_list_add(&reader->ignored, line->words);
    else if (!reader->atoms_line)
        return INPUT_FAIL(reader->file, error, "the header has no line such as \"4 atoms\"");
    else if (reader->starts[next])
        return INPUT_FAIL(reader->file, error, "the section %s also begins on line %zu", section_names[next],
                          reader->starts[next]);
    if (next == MASSES)
        note_mass(reader);
    reader->current = next;
    reader->starts[next] = reader->file->line;
    return PRILL_OK;
}

static prill_status read_atom_row(molecule_reader *reader, const data_line *line, prill_error *error) {
    const bool is_centre = reader->current == COORDS;
    if (line->count != line->leading || line->count != (is_centre ? 4 : 2))
        return INPUT_FAIL(reader->file, error, "a row of %s must be the numbers: id %s", section_names[reader->current],
                          is_centre ? "x y z" : "diameter");
    const double *numbers = line->numbers;
    if (!is_whole_between(numbers[0], 1, (double)reader->found->members.count))
        return INPUT_FAIL(reader->file, error, "the id must be from 1 to %zu, which line %zu counts, not %g",
                          reader->found->members.count, reader->atoms_line, numbers[0]);
    prill_member *own = &reader->found->members.items[(size_t)numbers[0] - 1];
    if (!isnan(is_centre ? own->centre.x : own->radius))
        return INPUT_FAIL(reader->file, error, "atom %g already has a row in this section", numbers[0]);
    if (is_centre)
        own->centre = (prill_vec3){numbers[1], numbers[2], numbers[3]};
    else if (!((own->radius = numbers[1] / 2) > 0))
        return INPUT_FAIL(reader->file, error, "the diameter must be positive, not %g", numbers[1]);
    return PRILL_OK;
}

static void read_type_row(molecule_reader *reader, const data_line *line) {
    const char *type = line->count > 1 ? line->cells[1] : "";
    if (!*reader->first_type)
        snprintf(reader->first_type, sizeof reader->first_type, "%s", type);
    if (!reader->has_other_types && strncmp(reader->first_type, type, sizeof reader->first_type - 1) != 0) {
        reader->has_other_types = true;
        name_list_add(&reader->ignored, section_names[TYPES]);
    }
}

// The first line is a title, unless it counts the atoms.
static prill_status read_line(molecule_reader *reader, char *text, prill_error *error) {
    data_line line;
    const prill_status status = split_data_line(reader->file, text, &line, error);
    if (status == PRILL_OK && line.leading && same_letters(line.words, "atoms"))
        return take_count(reader, &line, error);
    if (reader->file->line == 1)
        return PRILL_OK;
    if (status != PRILL_OK || !line.count)
        return status;
    if (!line.leading)
        return begin_section(reader, &line, error);
    if (reader->current == HEADER)
        return read_header_row(reader, &line, error);
    if (reader->current == TYPES)
        read_type_row(reader, &line);
    return reader->current <= DIAMETERS ? read_atom_row(reader, &line, error) : PRILL_OK;
}

static prill_status finish(molecule_reader *reader, note_list *notes, prill_error *error) {
    const char *name = reader->file->name;
    if (!reader->starts[COORDS])
        return INPUT_FAIL(reader->file, error, "the template is empty: the molecule has no section Coords");
    for (size_t i = 0; i < reader->found->members.count; i++) {
        prill_member *own = &reader->found->members.items[i];
        own->radius = reader->starts[DIAMETERS] ? own->radius : USUAL_RADIUS;
        const enum section lacking = isnan(own->centre.x) ? COORDS : DIAMETERS;
        if (isnan(own->centre.x) || isnan(own->radius))
            return FAIL_AT(name, reader->starts[lacking], error, "the section %s has no row for atom %zu",
                           section_names[lacking], i + 1);
    }
    if (!reader->starts[DIAMETERS])
        TRY(notes_add(notes, error, "%s has no section Diameters, so each diameter is 1, as in LAMMPS", name));
    return *reader->ignored.text ? notes_add(notes, error, "%s: these are not used: %s", name, reader->ignored.text)
                                 : PRILL_OK;
}

prill_status molecule_read(input *file, member_list *found, note_list *notes, prill_error *error) {
    molecule_reader reader = {file, found, .current = HEADER};
    for (char *text;;) {
        TRY(input_line(file, &text, error));
        if (!text)
            return finish(&reader, notes, error);
        TRY(read_line(&reader, text, error));
    }
}
