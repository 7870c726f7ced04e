#include "io/lammps_data.h"

#include "io/number.h"

#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"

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
    return particles_type(reader->set, reader->file, number_format(number).text, type, error);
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

static prill_status read_line(data_reader *reader, char *text, note_list *notes, prill_error *error) {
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
    set->box_min = make3(-0.5, -0.5, -0.5); // the format's own default
    set->box_max = make3(0.5, 0.5, 0.5);
    const prill_status status = read_lines(&reader, notes, error);
    free(reader.has_velocity);
    return status;
}

bool lammps_data_recognise(const char *head) {
    return strstr(head, "atoms") && (strstr(head, "xlo") || strstr(head, "atom types"));
}
