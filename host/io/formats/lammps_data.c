// The data files of LAMMPS and LIGGGHTS, in the styles of atom_style.h.
#include "io/formats/codecs.h"

#include "io/formats/atom_style.h"
#include "io/formats/lammps_line.h"
#include "io/particles/box_edges.h"
#include "io/particles/listing.h"
#include "io/text/number.h"
#include "io/text/spelling.h"
#include "model/cell.h"

#include <stdlib.h>
#include <string.h>

#define TYPE_COMMENT "# prill type " // then its number, and the name of its material
#define STYLE_IN_TITLE "atom_style"

enum { MAX_NOTES = 32 }; // about lines that are passed over

typedef struct data_reader data_reader;
typedef prill_status row_reader(data_reader *reader, const data_line *line, prill_error *error);

typedef struct section {
    const char *name;
    row_reader *read_row;
    size_t line, rows;
} section;

enum { HEADER, ATOMS, VELOCITIES, MASSES, LABELS, OTHER, SECTIONS };

struct data_reader {
    input *file;
    particle_set *set;
    note_list *notes;
    size_t passed_over;
    section sections[SECTIONS];
    section *current;
    double atoms, types; // as the header declares them
    size_t atoms_line;   // where it does
    bool has_bonds;
    unsigned box_axes, box_vectors; // a bit for each that the header has given, as bounds or as an edge
    box_edges box;
    real3 tilt;
    bool has_tilt; // the header has a line for it
    atom_style style, title_style;
    bool may_be_full;   // the style has been taken for sphere, and nothing has yet borne that out
    bool *has_velocity; // by index in the sorted set
    double masses[MAX_TYPES];
    char *materials[MAX_TYPES + 1]; // by type number
};

static prill_status note_ignored(data_reader *reader, const char *kind, const char *name, prill_error *error) {
    if (reader->passed_over++ > MAX_NOTES)
        return PRILL_OK;
    return notes_add(reader->notes, error, "%s:%zu: the %s \"%.64s\" is ignored%s", reader->file->name,
                     reader->file->line, kind, name, reader->passed_over > MAX_NOTES ? "; any more are not named" : "");
}

static prill_status take_bounds(data_reader *reader, const data_line *line, int axis, prill_error *error) {
    if (line->leading != 2 || line->numbers[0] >= line->numbers[1])
        return INPUT_FAIL(reader->file, error, "%s needs two numbers, the lower first", line->words);
    *component(&reader->set->box_min, axis) = line->numbers[0];
    *component(&reader->set->box_max, axis) = line->numbers[1];
    reader->box_axes |= 1u << axis;
    return PRILL_OK;
}

static prill_status take_vector(const data_reader *reader, const data_line *line, real3 *vector, prill_error *error) {
    *vector = make3(line->numbers[0], line->numbers[1], line->numbers[2]);
    return line->leading == 3 ? PRILL_OK : INPUT_FAIL(reader->file, error, "%s needs three numbers", line->words);
}

// Any line that is no part of the box is passed over.
static prill_status read_box_row(data_reader *reader, const data_line *line, prill_error *error) {
    static const char *const bounds[] = {"xlo xhi", "ylo yhi", "zlo zhi"};
    static const char *const vectors[] = {"avec", "bvec", "cvec", "abc origin"};
    for (int axis = 0; axis < 3; axis++)
        if (same_letters(line->words, bounds[axis]))
            return take_bounds(reader, line, axis, error);
    for (size_t i = 0; i < COUNT_OF(vectors); i++) {
        if (!same_letters(line->words, vectors[i]))
            continue;
        reader->box_vectors |= 1u << i;
        return take_vector(reader, line, i < 3 ? &reader->box.edges[i] : &reader->box.origin, error);
    }
    if (!same_letters(line->words, "xy xz yz"))
        return note_ignored(reader, "header's line", line->words, error);
    reader->has_tilt = true;
    return take_vector(reader, line, &reader->tilt, error);
}

static prill_status read_header_row(data_reader *reader, const data_line *line, prill_error *error) {
    if (!*line->words)
        return INPUT_FAIL(reader->file, error, "a row of numbers before any section; is the line \"Atoms\" missing?");
    if (!line->leading)
        return INPUT_FAIL(reader->file, error, "expected numbers or the name of a section, not \"%s\"", line->words);
    reader->has_bonds |= same_letters(line->words, "bonds") && line->numbers[0] > 0;
    if (same_letters(line->words, "atoms")) {
        reader->atoms = line->numbers[0];
        reader->atoms_line = reader->file->line;
    } else if (same_letters(line->words, "atom types")) {
        reader->types = line->numbers[0];
    } else {
        return read_box_row(reader, line, error);
    }
    return PRILL_OK;
}

// The cell at `word_at` may be a word, such as a type's label.
static prill_status check_numbers(const data_reader *reader, const data_line *line, size_t word_at,
                                  prill_error *error) {
    for (size_t i = 0; i < line->count && i < MAX_ATOM_COLUMNS; i++)
        if (i != word_at && isnan(line->numbers[i]))
            return INPUT_FAIL(reader->file, error, "\"%.60s\" is not a number", line->cells[i]);
    return PRILL_OK;
}

static prill_status fail_width(const data_reader *reader, const data_line *line, const char *names,
                               const char *optional, prill_error *error) {
    return INPUT_FAIL(reader->file, error, "the row has %zu numbers, but a row of %s is: %s%s", line->count,
                      reader->current->name, names, optional);
}

// NaN if the cell is neither a number nor a label.
static double type_number(const data_reader *reader, const data_line *line, size_t cell) {
    if (!isnan(line->numbers[cell]))
        return line->numbers[cell];
    char label[256];
    snprintf(label, sizeof label, "%s", line->cells[cell]);
    word_decode(label);
    for (size_t number = 1; number <= MAX_TYPES; number++)
        if (reader->materials[number] && strcmp(reader->materials[number], label) == 0)
            return (double)number;
    return NAN;
}

static prill_status check_type(const data_reader *reader, double number, const char *text, prill_error *error) {
    if (isnan(number))
        return INPUT_FAIL(reader->file, error, "\"%.60s\" is not a number, or one of the Atom Type Labels above", text);
    if (!is_whole_between(number, 1, GREATEST_WHOLE))
        return INPUT_FAIL(reader->file, error, "the type %s is not a whole number from 1", number_format(number).text);
    if (number > reader->types)
        return INPUT_FAIL(reader->file, error, "the type %s is not one of the header's %s atom types",
                          number_format(number).text, number_format(reader->types).text);
    return PRILL_OK;
}

static prill_status read_type(data_reader *reader, const data_line *line, size_t cell, uint32_t *type,
                              prill_error *error) {
    const double number = type_number(reader, line, cell);
    TRY(check_type(reader, number, line->cells[cell], error));
    const char *material_name = number <= MAX_TYPES ? reader->materials[(size_t)number] : NULL;
    return particles_type(reader->set, reader->file, number_format(number).text, material_name, type, error);
}

static bool has_sizes(const atom_style *style) {
    return strchr(style->columns, 'd');
}

static bool fits(const atom_style *style, const data_line *line) {
    const size_t width = strlen(style->columns);
    return width && (line->count == width || line->count == width + IMAGE_FLAGS);
}

// The styles sphere and full are as wide as each other. The third column of the second is a type.
static bool could_be_full(const data_reader *reader, const data_line *line) {
    return line->count > 2 && is_whole_between(type_number(reader, line, 2), 1, reader->types);
}

// LAMMPS writes only "hybrid", and not its parts.
static prill_status guess_hybrid(data_reader *reader, const data_line *line, prill_error *error) {
    reader->style = atom_style_in("hybrid sphere");
    for (size_t i = strlen(reader->style.columns); i < line->count && i < MAX_ATOM_COLUMNS - IMAGE_FLAGS; i++)
        reader->style.columns[i] = '?';
    return notes_add(reader->notes, error,
                     "%s:%zu: sphere is taken to be the hybrid's first style, so diameter and density follow x y z; if "
                     "not, name the styles in order, as in \"Atoms # hybrid molecular sphere\"",
                     reader->file->name, reader->sections[ATOMS].line);
}

// From the first row. The style sphere has neither bonds nor masses by type.
static prill_status guess_style(data_reader *reader, const data_line *line, prill_error *error) {
    const atom_style atomic = atom_style_in("atomic");
    if (fits(&reader->title_style, line)) {
        reader->style = reader->title_style;
        return PRILL_OK;
    }
    if (*reader->style.name)
        return guess_hybrid(reader, line, error);
    if (fits(&atomic, line))
        reader->style = atomic;
    else if ((reader->has_bonds || reader->sections[MASSES].line) && could_be_full(reader, line))
        reader->style = atom_style_in("full");
    else
        reader->style = atom_style_in("sphere");
    reader->may_be_full = has_sizes(&reader->style);
    return PRILL_OK;
}

static prill_status check_radius(const data_reader *reader, prill_error *error) {
    if (has_sizes(&reader->style) || reader->set->given_radius > 0)
        return PRILL_OK;
    return INPUT_FAIL(reader->file, error,
                      "the atom style \"%s\" has no radius or diameter; give one with --radius, or radius: in a scene, "
                      "or if the style is another, name it as in \"Atoms # sphere\"",
                      reader->style.name);
}

static size_t cell_of(const data_reader *reader, char letter) {
    return strcspn(reader->style.columns, (const char[]){letter, '\0'});
}

static prill_status read_atom(data_reader *reader, const data_line *line, prill_error *error) {
    if (!*reader->style.columns)
        TRY(guess_style(reader, line, error));
    TRY(check_numbers(reader, line, cell_of(reader, 't'), error));
    if (!fits(&reader->style, line))
        return fail_width(reader, line, atom_column_names(reader->style.columns).text, " [ix iy iz]", error);
    TRY(check_radius(reader, error));
    reader->may_be_full = reader->may_be_full && could_be_full(reader, line);
    const double *position = line->numbers + cell_of(reader, 'x');
    prill_sphere sphere = {.position = {position[0], position[1], position[2]}, .radius = reader->set->given_radius};
    if (has_sizes(&reader->style)) {
        const double diameter = line->numbers[cell_of(reader, 'd')], density = line->numbers[cell_of(reader, 'r')];
        if (diameter <= 0 || density <= 0)
            return INPUT_FAIL(reader->file, error, "the %s must be positive, where a row is: %s",
                              diameter <= 0 ? "diameter" : "density", atom_column_names(reader->style.columns).text);
        sphere.radius = diameter / 2;
        sphere.mass = density * sphere_volume(sphere.radius);
    }
    TRY(read_type(reader, line, cell_of(reader, 't'), &sphere.material, error));
    return particles_add(reader->set, reader->file, sphere, line->numbers[0], error);
}

static prill_status read_velocity(data_reader *reader, const data_line *line, prill_error *error) {
    TRY(check_numbers(reader, line, SIZE_MAX, error));
    if (line->count != 4 && line->count != 7)
        return fail_width(reader, line, "id vx vy vz", " [wx wy wz]", error);
    reader->may_be_full &= line->count == 4;
    const double *numbers = line->numbers;
    particle *found = reader->has_velocity ? particles_find(reader->set, numbers[0]) : NULL;
    if (!found)
        return INPUT_FAIL(reader->file, error, "no atom above has the id %s", number_format(numbers[0]).text);
    bool *is_given = &reader->has_velocity[found - reader->set->particles.items];
    if (*is_given)
        return INPUT_FAIL(reader->file, error, "duplicate id %u among the velocities", found->sphere.id);
    *is_given = true;
    found->sphere.velocity = make3(numbers[1], numbers[2], numbers[3]);
    found->sphere.spin = make3(numbers[4], numbers[5], numbers[6]);
    return PRILL_OK;
}

static prill_status read_mass(data_reader *reader, const data_line *line, prill_error *error) {
    TRY(check_numbers(reader, line, 0, error));
    if (line->count != 2)
        return fail_width(reader, line, "type mass", "", error);
    uint32_t type;
    TRY(read_type(reader, line, 0, &type, error));
    reader->masses[type] = line->numbers[1];
    return line->numbers[1] > 0 ? PRILL_OK : INPUT_FAIL(reader->file, error, "the mass must be positive");
}

// A label names the type's material, also where the type has been used above.
static prill_status read_label(data_reader *reader, const data_line *line, prill_error *error) {
    if (line->count != 2)
        return fail_width(reader, line, "type label", "", error);
    const double number = line->numbers[0];
    TRY(check_type(reader, number, line->cells[0], error));
    if (number > MAX_TYPES)
        return INPUT_FAIL(reader->file, error, "only the first %d types can have labels", MAX_TYPES);
    char **name = &reader->materials[(size_t)number];
    if (*name && type_number(reader, line, 1) == number) // as prill's own comment has said
        return PRILL_OK;
    if (*name || !isnan(type_number(reader, line, 1)))
        return INPUT_FAIL(reader->file, error, "each type has one label, which is its own and is no number");
    TRY(copy_text(line->cells[1], name, error));
    word_decode(*name);
    for (size_t i = 0; i < reader->set->types.count; i++)
        if (strcmp(reader->set->types.items[i].label, number_format(number).text) == 0)
            TRY(copy_text(*name, &reader->set->types.items[i].material, error));
    return PRILL_OK;
}

static prill_status check_count(const data_reader *reader, const section *part, prill_error *error) {
    if ((double)part->rows == reader->atoms)
        return PRILL_OK;
    return FAIL_AT(reader->file->name, reader->atoms_line, error, "the header declares %s atoms, but %s has %zu rows",
                   number_format(reader->atoms).text, part->name, part->rows);
}

static prill_status end_section(data_reader *reader, prill_error *error) {
    const ptrdiff_t ended = reader->current - reader->sections;
    if (ended == HEADER && !reader->atoms_line)
        return INPUT_FAIL(reader->file, error, "the header of a LAMMPS data file needs a line such as \"100 atoms\"");
    if (ended != ATOMS)
        return PRILL_OK;
    TRY(particles_sort(reader->set, error));
    return ALLOCATE(reader->has_velocity, reader->set->particles.count, error);
}

static prill_status take_style(data_reader *reader, const char *comment, prill_error *error) {
    const atom_style *style = &reader->style;
    reader->style = atom_style_in(comment);
    if (*style->columns)
        return reader->atoms > 0 ? check_radius(reader, error) : PRILL_OK;
    if (*style->name && strcmp(style->name, "hybrid") != 0)
        return INPUT_FAIL(reader->file, error,
                          "the atom style \"%s\" is not supported; write the file with sphere or atomic", style->name);
    if (*style->name || !*comment)
        return PRILL_OK;
    return notes_add(reader->notes, error, "%s:%zu: the comment \"%.60s\" names no atom style, so it is ignored",
                     reader->file->name, reader->file->line, comment);
}

static section *section_called(data_reader *reader, const char *name) {
    size_t index = ATOMS;
    while (index < OTHER && !same_letters(reader->sections[index].name, name))
        index++;
    return &reader->sections[index];
}

// A row may also start with a capital, if that is a type's label. It then has a number too.
static bool is_heading(data_reader *reader, const data_line *line) {
    for (size_t i = 0; i < line->count && i < MAX_ATOM_COLUMNS; i++)
        if (!isnan(line->numbers[i]))
            return false;
    return (*line->words >= 'A' && *line->words <= 'Z') || section_called(reader, line->words)->name;
}

static prill_status begin_section(data_reader *reader, const data_line *line, prill_error *error) {
    section *next = section_called(reader, line->words);
    if (next->name && next->line)
        return INPUT_FAIL(reader->file, error, "a second %s section", next->name);
    TRY(end_section(reader, error));
    reader->current = next;
    next->line = reader->file->line;
    if (!next->name)
        return note_ignored(reader, "section", line->words, error);
    return next == &reader->sections[ATOMS] ? take_style(reader, line->comment, error) : PRILL_OK;
}

static prill_status name_type(data_reader *reader, char *text, prill_error *error) {
    const unsigned long number = strtoul(text, &text, 10);
    char *rest, *name = strtok_r(text, BLANKS, &rest);
    if (number > MAX_TYPES || !name || reader->materials[number])
        return PRILL_OK;
    return copy_text(word_decode(name), &reader->materials[number], error);
}

static prill_status read_line(data_reader *reader, char *text, prill_error *error) {
    if (strncmp(text, TYPE_COMMENT, strlen(TYPE_COMMENT)) == 0)
        return name_type(reader, text + strlen(TYPE_COMMENT), error);
    data_line line;
    TRY(split_data_line(reader->file, text, &line, error));
    if (!line.count && strstr(line.comment, "prill") && strstr(line.comment, "type")) // a type's name, retyped
        return note_ignored(reader, "comment", line.comment, error);
    if (is_heading(reader, &line))
        return begin_section(reader, &line, error);
    if (!line.count || !reader->current->read_row)
        return PRILL_OK;
    reader->current->rows++;
    return reader->current->read_row(reader, &line, error);
}

// A flat file may leave out the box's third axis.
static prill_status finish_box(data_reader *reader, prill_error *error) {
    particle_set *set = reader->set;
    if ((reader->box_axes || reader->has_tilt) && reader->box_vectors)
        return FAIL(error, PRILL_BAD_INPUT, "%s: the header gives the box both as bounds and as edges; remove one",
                    set->name);
    if (reader->box_vectors)
        particles_set_box(set, reader->box.origin, upper_bounds(&reader->box), false);
    const unsigned given = reader->box_axes | reader->box_vectors;
    set->has_box = (given & 3) == 3 && !is_turned(&reader->box);
    take_tilt(set, reader->has_tilt ? reader->tilt : tilt_of(&reader->box), reader->has_tilt);
    if (is_turned(&reader->box))
        return note_turn(reader->file, reader->notes, error);
    return given && !set->has_box
               ? notes_add(reader->notes, error, "%s: the box lacks an axis, so it is not used", set->name)
               : PRILL_OK;
}

static prill_status note_style(const data_reader *reader, prill_error *error) {
    const char *name = reader->file->name;
    char unused[MAX_ATOM_COLUMNS + 1] = "";
    for (const char *letter = reader->style.columns; *letter; letter++)
        if (!strchr("itdrxyz?", *letter))
            unused[strlen(unused)] = *letter;
    if (*unused)
        TRY(notes_add(reader->notes, error, "%s: these columns of the atom style %s are not used: %s", name,
                      reader->style.name, atom_column_names(unused).text));
    if (has_sizes(&reader->style) && reader->sections[MASSES].line)
        TRY(notes_add(reader->notes, error,
                      "%s:%zu: the section \"Masses\" is ignored, since each sphere has a density", name,
                      reader->sections[MASSES].line));
    if (!reader->may_be_full)
        return PRILL_OK;
    return notes_add(reader->notes, error,
                     "%s:%zu: the rows are read as the atom style sphere, but could be full; say which, as in "
                     "\"Atoms # sphere\"",
                     name, reader->sections[ATOMS].line);
}

static prill_status finish(data_reader *reader, prill_error *error) {
    particle_set *set = reader->set;
    TRY(end_section(reader, error));
    TRY(check_count(reader, &reader->sections[ATOMS], error));
    if (reader->sections[VELOCITIES].line)
        TRY(check_count(reader, &reader->sections[VELOCITIES], error));
    set->has_radii = set->mass_is_from_density = !*reader->style.columns || has_sizes(&reader->style);
    for (size_t i = 0; i < set->particles.count && !set->has_radii; i++)
        set->particles.items[i].sphere.mass = reader->masses[set->particles.items[i].sphere.material];
    TRY(finish_box(reader, error));
    return note_style(reader, error);
}

// The first line is a title, which may name the style.
static prill_status read_lines(data_reader *reader, prill_error *error) {
    for (char *text;;) {
        TRY(input_line(reader->file, &text, error));
        if (!text)
            return finish(reader, error);
        if (reader->file->line > 1)
            TRY(read_line(reader, text, error));
        else if ((text = strstr(text, STYLE_IN_TITLE)))
            reader->title_style = atom_style_in(text + strlen(STYLE_IN_TITLE));
    }
}

prill_status lammps_data_read(input *file, particle_set *set, note_list *notes, prill_error *error) {
    data_reader reader = {
        .file = file,
        .set = set,
        .notes = notes,
        .types = INFINITY,
        .box.edges[2] = {0, 0, 1},
        .sections = {[HEADER] = {.read_row = read_header_row},
                     [ATOMS] = {.name = "Atoms", .read_row = read_atom},
                     [VELOCITIES] = {.name = "Velocities", .read_row = read_velocity},
                     [MASSES] = {.name = "Masses", .read_row = read_mass},
                     [LABELS] = {.name = "Atom Type Labels", .read_row = read_label}},
    };
    reader.current = &reader.sections[HEADER];
    set->has_ids = true;
    particles_set_box(set, make3(-0.5, -0.5, -0.5), make3(0.5, 0.5, 0.5), false); // the format's own default
    const prill_status status = read_lines(&reader, error);
    free(reader.has_velocity);
    for (size_t i = 0; i < COUNT_OF(reader.materials); i++)
        free(reader.materials[i]);
    return status;
}

bool lammps_data_recognise(const char *head) {
    return strstr(head, "atoms") && (strstr(head, "xlo") || strstr(head, "avec") || strstr(head, "atom types"));
}

// LAMMPS refuses a tilt of more than half a length. A periodic box has another, within that, which gives the same
// images.
static real3 tilt_to_write(const particle_frame *frame, box3 box) {
    const bool can_fold = frame->domain.boundary[0][0] == PRILL_BOUNDARY_PERIODIC &&
                          frame->domain.boundary[1][0] == PRILL_BOUNDARY_PERIODIC;
    return can_fold ? folded_edges((triangular){subtract3(box.high, box.low), frame->tilt}).tilt : frame->tilt;
}

static void write_header(FILE *stream, const particle_frame *frame, const char *style) {
    uint32_t types = 1;
    fprintf(stream, "LAMMPS data file written by prill, for atom_style %s\n\n", style);
    for (uint32_t i = 0; i < frame->material_count; i++) {
        const uint32_t number = frame_type_number(frame, i);
        types = number > types ? number : types;
        if (!frame_names_types(frame))
            continue;
        fprintf(stream, TYPE_COMMENT "%u ", number);
        word_write(stream, frame->materials[i]);
        fputc('\n', stream);
    }
    fprintf(stream, "%zu atoms\n%u atom types\n\n", frame->count, types);
    const box3 box = frame_box(frame);
    for (int axis = 0; axis < 3; axis++)
        fprintf(stream, "%s %s %clo %chi\n", number_format(along(box.low, axis)).text,
                number_format(along(box.high, axis)).text, 'x' + axis, 'x' + axis);
    if (!frame->is_triclinic)
        return;
    const real3 tilt = tilt_to_write(frame, box);
    fprintf(stream, "%s %s %s xy xz yz\n", number_format(tilt.x).text, number_format(tilt.y).text,
            number_format(tilt.z).text);
}

// The round figure that a mass came from, where there is one.
static double density_of(const prill_sphere *sphere) {
    const double volume = sphere_volume(sphere->radius), density = sphere->mass / volume;
    const double rounded = round(density * 1e6) / 1e6;
    return rounded * volume == sphere->mass ? rounded : density;
}

static void write_atoms(FILE *stream, const particle_frame *frame, bool is_sphere) {
    const char *style = is_sphere ? "sphere" : "atomic";
    write_header(stream, frame, style);
    if (!frame->count)
        return;
    fprintf(stream, "\nAtoms # %s\n\n", style);
    for (size_t i = 0; i < frame->count && !ferror(stream); i++) {
        const prill_sphere *sphere = &frame->spheres[i];
        fprintf(stream, "%u %u", sphere->id, frame_type_number(frame, sphere->material));
        if (is_sphere)
            fprintf(stream, " %s %s", number_format(2 * sphere->radius).text, number_format(density_of(sphere)).text);
        write_numbers(stream, frame, i, VECTOR_BITS(COLUMN_X), ' ');
        fputc('\n', stream);
    }
    fputs("\nVelocities\n\n", stream);
    for (size_t i = 0; i < frame->count && !ferror(stream); i++) {
        fprintf(stream, "%u", frame->spheres[i].id);
        write_numbers(stream, frame, i, VECTOR_BITS(COLUMN_VX) | (is_sphere ? VECTOR_BITS(COLUMN_WX) : 0), ' ');
        fputc('\n', stream);
    }
}

void lammps_data_write(FILE *stream, const particle_frame *frame) {
    write_atoms(stream, frame, true);
}

void lammps_data_write_atomic(FILE *stream, const particle_frame *frame) {
    write_atoms(stream, frame, false);
}
