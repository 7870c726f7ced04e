#include "io/lammps_data.h"

#include "io/listing.h"
#include "io/number.h"

#include <stdlib.h>
#include <string.h>

#define TYPE_COMMENT "# prill type " // then its number, and the name of its material

enum { MAX_NUMBERS = 16, IMAGE_FLAGS = 3, SPHERE_COLUMNS = 7, ATOMIC_COLUMNS = 5 };

// A line is some numbers, then some words, then a comment. Any of them may be missing.
typedef struct data_line {
    double numbers[MAX_NUMBERS];
    size_t count;
    const char *words;   // with single spaces between them
    const char *comment; // its first word
} data_line;

typedef struct data_reader data_reader;
typedef prill_status row_reader(data_reader *reader, const data_line *line, prill_error *error);

typedef struct section {
    const char *name;
    row_reader *read_row;
    size_t line, rows;
} section;

enum { HEADER, ATOMS, VELOCITIES, MASSES, OTHER, SECTIONS };

struct data_reader {
    input *file;
    particle_set *set;
    section sections[SECTIONS];
    section *current;
    double atoms, types; // as the header declares them
    size_t atoms_line;   // where it does
    unsigned box_axes;   // a bit for each that it has given
    size_t columns;      // of an atom, without image flags; zero until the style is known
    bool *has_velocity;  // by index in the sorted set
    double masses[MAX_TYPES];
    char *materials[MAX_TYPES + 1]; // by type number
};

static prill_status split_line(const input *file, char *text, data_line *line, prill_error *error) {
    *line = (data_line){.words = "", .comment = ""};
    char *comment = strchr(text, '#'), *rest, *end = NULL;
    if (comment) {
        *comment = '\0';
        comment = strtok_r(comment + 1, BLANKS, &rest);
        line->comment = comment ? comment : "";
    }
    for (char *token = strtok_r(text, BLANKS, &rest); token; token = strtok_r(NULL, BLANKS, &rest)) {
        if (!end && line->count < MAX_NUMBERS && number_parse(token, &line->numbers[line->count])) {
            if (!isfinite(line->numbers[line->count++]))
                return INPUT_FAIL(file, error, "\"%s\" is not a finite number", token);
            continue;
        }
        const size_t length = strlen(token);
        if (end)
            *end++ = ' ';
        else
            line->words = end = token;
        end = (char *)memmove(end, token, length + 1) + length;
    }
    return PRILL_OK;
}

static prill_status read_header_row(data_reader *reader, const data_line *line, prill_error *error) {
    static const char *const bounds[] = {"xlo xhi", "ylo yhi", "zlo zhi"};
    const double *numbers = line->numbers;
    if (!*line->words)
        return INPUT_FAIL(reader->file, error, "a row of numbers before any section; is the line \"Atoms\" missing?");
    if (strcmp(line->words, "atoms") == 0) {
        reader->atoms = numbers[0];
        reader->atoms_line = reader->file->line;
    }
    if (strcmp(line->words, "atom types") == 0)
        reader->types = numbers[0];
    if (strcmp(line->words, "xy xz yz") == 0 && (numbers[0] != 0 || numbers[1] != 0 || numbers[2] != 0))
        return INPUT_FAIL(reader->file, error, "a tilted box is not supported");
    for (int axis = 0; axis < 3; axis++) {
        if (strcmp(line->words, bounds[axis]) != 0)
            continue;
        if (line->count != 2 || numbers[0] >= numbers[1])
            return INPUT_FAIL(reader->file, error, "%s needs two numbers, the lower first", bounds[axis]);
        *component(&reader->set->box_min, axis) = numbers[0];
        *component(&reader->set->box_max, axis) = numbers[1];
        reader->box_axes |= 1u << axis;
    }
    return PRILL_OK;
}

static prill_status check_row(const data_reader *reader, const data_line *line, size_t columns, size_t optional,
                              const char *names, prill_error *error) {
    if (*line->words)
        return INPUT_FAIL(reader->file, error, "\"%.*s\" is not a number", (int)strcspn(line->words, " "), line->words);
    if (line->count != columns && line->count != columns + optional)
        return INPUT_FAIL(reader->file, error, "the row has %zu numbers, but a row of %s is: %s", line->count,
                          reader->current->name, names);
    return PRILL_OK;
}

static prill_status read_type(data_reader *reader, double number, uint32_t *type, prill_error *error) {
    if (!is_whole_between(number, 1, reader->types))
        return INPUT_FAIL(reader->file, error, "the type %s is not one of the header's %s atom types",
                          number_format(number).text, number_format(reader->types).text);
    const char *material_name = number <= MAX_TYPES ? reader->materials[(size_t)number] : NULL;
    return particles_type(reader->set, reader->file, number_format(number).text, material_name, type, error);
}

static prill_status read_atom(data_reader *reader, const data_line *line, prill_error *error) {
    if (!reader->columns)
        reader->columns = line->count % IMAGE_FLAGS == ATOMIC_COLUMNS % IMAGE_FLAGS ? ATOMIC_COLUMNS : SPHERE_COLUMNS;
    const bool is_sphere = reader->columns == SPHERE_COLUMNS;
    TRY(check_row(reader, line, reader->columns, IMAGE_FLAGS,
                  is_sphere ? "id type diameter density x y z [ix iy iz]" : "id type x y z [ix iy iz]", error));
    const double *numbers = line->numbers, *position = numbers + reader->columns - 3;
    prill_sphere sphere = {.position = {position[0], position[1], position[2]}, .radius = numbers[2] / 2};
    if (is_sphere && (numbers[2] <= 0 || numbers[3] <= 0))
        return INPUT_FAIL(reader->file, error, "the %s must be positive", numbers[2] <= 0 ? "diameter" : "density");
    if (is_sphere)
        sphere.mass = numbers[3] * sphere_volume(sphere.radius);
    else
        TRY(particles_given_radius(reader->set, reader->file, &sphere.radius, error));
    TRY(read_type(reader, numbers[1], &sphere.material, error));
    return particles_add(reader->set, reader->file, sphere, numbers[0], error);
}

static prill_status read_velocity(data_reader *reader, const data_line *line, prill_error *error) {
    TRY(check_row(reader, line, 4, 3, "id vx vy vz [wx wy wz]", error));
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
    TRY(check_row(reader, line, 2, 0, "type mass", error));
    uint32_t type;
    TRY(read_type(reader, line->numbers[0], &type, error));
    reader->masses[type] = line->numbers[1];
    return line->numbers[1] > 0 ? PRILL_OK : INPUT_FAIL(reader->file, error, "the mass must be positive");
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

static prill_status take_style(data_reader *reader, const char *style, prill_error *error) {
    if (strcmp(style, "sphere") == 0 || strcmp(style, "granular") == 0)
        reader->columns = SPHERE_COLUMNS;
    else if (strcmp(style, "atomic") == 0)
        reader->columns = ATOMIC_COLUMNS;
    else if (*style && strcmp(style, "id") != 0)
        return INPUT_FAIL(reader->file, error, "the atom style \"%s\" is not supported; sphere and atomic are", style);
    return PRILL_OK;
}

static prill_status begin_section(data_reader *reader, const data_line *line, note_list *notes, prill_error *error) {
    size_t index = ATOMS;
    while (index < OTHER && strcmp(reader->sections[index].name, line->words) != 0)
        index++;
    section *next = &reader->sections[index];
    if (index != OTHER && next->line)
        return INPUT_FAIL(reader->file, error, "a second %s section", next->name);
    TRY(end_section(reader, error));
    reader->current = next;
    if (index == OTHER && next->rows++ < SECTIONS)
        TRY(notes_add(notes, error, "%s:%zu: the section \"%.60s\" is ignored", reader->file->name, reader->file->line,
                      line->words));
    next->line = reader->file->line;
    return index == ATOMS ? take_style(reader, line->comment, error) : PRILL_OK;
}

static prill_status name_type(data_reader *reader, char *text, prill_error *error) {
    const unsigned long number = strtoul(text, &text, 10);
    char *rest, *name = strtok_r(text, BLANKS, &rest);
    if (number > MAX_TYPES || !name || reader->materials[number])
        return PRILL_OK;
    return copy_text(word_decode(name), &reader->materials[number], error);
}

static prill_status read_line(data_reader *reader, char *text, note_list *notes, prill_error *error) {
    if (strncmp(text, TYPE_COMMENT, strlen(TYPE_COMMENT)) == 0)
        return name_type(reader, text + strlen(TYPE_COMMENT), error);
    data_line line;
    TRY(split_line(reader->file, text, &line, error));
    if (!line.count && *line.words >= 'A' && *line.words <= 'Z')
        return begin_section(reader, &line, notes, error);
    if ((!line.count && !*line.words) || !reader->current->read_row)
        return PRILL_OK;
    if (!line.count)
        return INPUT_FAIL(reader->file, error, "expected numbers or the name of a section, not \"%.60s\"", line.words);
    reader->current->rows++;
    return reader->current->read_row(reader, &line, error);
}

static prill_status finish(data_reader *reader, prill_error *error) {
    particle_set *set = reader->set;
    TRY(end_section(reader, error));
    TRY(check_count(reader, &reader->sections[ATOMS], error));
    if (reader->sections[VELOCITIES].line)
        TRY(check_count(reader, &reader->sections[VELOCITIES], error));
    set->has_box = (reader->box_axes & 3) == 3;
    set->has_radii = set->mass_is_from_density = reader->columns != ATOMIC_COLUMNS;
    for (size_t i = 0; i < set->particles.count && !set->has_radii; i++)
        set->particles.items[i].sphere.mass = reader->masses[set->particles.items[i].sphere.material];
    return PRILL_OK;
}

static prill_status read_lines(data_reader *reader, note_list *notes, prill_error *error) {
    for (char *text;;) {
        TRY(input_line(reader->file, &text, error));
        if (!text)
            return finish(reader, error);
        if (reader->file->line > 1) // the first is a title
            TRY(read_line(reader, text, notes, error));
    }
}

prill_status lammps_data_read(input *file, particle_set *set, note_list *notes, prill_error *error) {
    data_reader reader = {
        .file = file,
        .set = set,
        .types = MAX_TYPES,
        .sections = {[HEADER] = {.read_row = read_header_row},
                     [ATOMS] = {.name = "Atoms", .read_row = read_atom},
                     [VELOCITIES] = {.name = "Velocities", .read_row = read_velocity},
                     [MASSES] = {.name = "Masses", .read_row = read_mass}},
    };
    reader.current = &reader.sections[HEADER];
    set->has_ids = true;
    particles_set_box(set, make3(-0.5, -0.5, -0.5), make3(0.5, 0.5, 0.5), false); // the format's own default
    const prill_status status = read_lines(&reader, notes, error);
    free(reader.has_velocity);
    for (size_t i = 0; i < COUNT_OF(reader.materials); i++)
        free(reader.materials[i]);
    return status;
}

bool lammps_data_recognise(const char *head) {
    return strstr(head, "atoms") && (strstr(head, "xlo") || strstr(head, "atom types"));
}

static void write_header(FILE *stream, const particle_frame *frame) {
    uint32_t types = 1;
    fputs("LAMMPS data file written by prill, for atom_style sphere\n\n", stream);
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
}

// The round figure that a mass came from, where there is one.
static double density_of(const prill_sphere *sphere) {
    const double volume = sphere_volume(sphere->radius), density = sphere->mass / volume;
    const double rounded = round(density * 1e6) / 1e6;
    return rounded * volume == sphere->mass ? rounded : density;
}

void lammps_data_write(FILE *stream, const particle_frame *frame) {
    write_header(stream, frame);
    if (!frame->count)
        return;
    fputs("\nAtoms # sphere\n\n", stream);
    for (size_t i = 0; i < frame->count && !ferror(stream); i++) {
        const prill_sphere *sphere = &frame->spheres[i];
        fprintf(stream, "%u %u %s %s", sphere->id, frame_type_number(frame, sphere->material),
                number_format(2 * sphere->radius).text, number_format(density_of(sphere)).text);
        write_numbers(stream, frame, i, VECTOR_BITS(COLUMN_X), ' ');
        fputc('\n', stream);
    }
    fputs("\nVelocities\n\n", stream);
    for (size_t i = 0; i < frame->count && !ferror(stream); i++) {
        fprintf(stream, "%u", frame->spheres[i].id);
        write_numbers(stream, frame, i, VECTOR_BITS(COLUMN_VX) | VECTOR_BITS(COLUMN_WX), ' ');
        fputc('\n', stream);
    }
}
