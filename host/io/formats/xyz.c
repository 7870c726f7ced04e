// Plain and extended XYZ.
#include "io/formats/codecs.h"

#include "io/particles/box_edges.h"
#include "io/particles/listing.h"
#include "io/text/number.h"
#include "io/text/spelling.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// The keys of a comment line that are used. `columns` and `cell` are those of atooms and partycls.
enum { PROPERTIES, NAMED_COLUMNS, LATTICE, CELL, ORIGIN, PBC, TIME, STEP, TIMESTEP, DIMENSIONS, KEYS };

enum { LAST_ELEMENT = 118 };

static const char *const key_names[KEYS] = {"properties", "columns", "lattice", "cell",     "origin",
                                            "pbc",        "time",    "step",    "timestep", "dimensions"};

// Where a value ends: at its closing quote or bracket, or at a blank that follows no comma.
static char *end_of_value(char *text) {
    if (*text == '"' || *text == '\'')
        return strchrnul(text + 1, *text);
    for (int depth = 0; *text && (depth > 0 || !strchr(BLANKS, *text) || text[-1] == ','); text++)
        depth += (*text == '[' || *text == '{') - (*text == ']' || *text == '}');
    return text;
}

// Finds the values of key=value and key:value, and ends each with a zero.
static void split_comment(char *text, char **values, name_list *unknown_keys) {
    while (*(text += strspn(text, BLANKS))) {
        char *key = text, *key_end = key + strcspn(key, "=:" BLANKS);
        text = key_end + strspn(key_end, BLANKS);
        if (*text != '=' && *text != ':')
            continue;
        text += 1 + strspn(text + 1, BLANKS);
        char *end = end_of_value(text), *value = text + (*text == '"' || *text == '\'');
        text = end + (*end != '\0');
        *key_end = *end = '\0';
        size_t known = 0;
        while (known < KEYS && !same_letters(key, key_names[known]))
            known++;
        if (known < KEYS)
            values[known] = value;
        else
            name_list_add(unknown_keys, key);
    }
}

static prill_status name_properties(listing *layout, const input *file, char *text, prill_error *error) {
    const bool has_species = strcasestr(text, "species:");
    for (char *rest, *name = strtok_r(text, ":", &rest); name; name = strtok_r(NULL, ":", &rest)) {
        const char *kind = strtok_r(NULL, ":", &rest), *count = kind ? strtok_r(NULL, ":", &rest) : NULL;
        double width;
        if (!count || !number_parse(count, &width) || !is_whole_between(width, 1, GREATEST_WHOLE))
            return INPUT_FAIL(file, error, "in Properties, \"%.60s\" needs a kind and a count, as in pos:R:3", name);
        // A species beside the material's own name is only a type, and an atomic number beside it says nothing more.
        const bool is_number = *kind == 'I' && width == 1 && (strcmp(name, "Z") == 0 || strcmp(name, "numbers") == 0);
        const bool is_type = is_number || (same_letters(name, "species") && strstr(rest, "material:"));
        TRY(is_number && has_species ? listing_skip(layout, file, 1, error)
                                     : listing_name(layout, file, is_type ? "type" : name, (size_t)width, error));
    }
    return PRILL_OK;
}

// After `columns:`, "id" means the species, and a cell of two sides gives vectors two components.
static prill_status name_columns(listing *layout, const input *file, char *text, bool has_key, bool is_flat,
                                 prill_error *error) {
    for (char *rest, *name = strtok_r(text, "#," BLANKS, &rest); name; name = strtok_r(NULL, "#," BLANKS, &rest))
        TRY(listing_name(layout, file, has_key && same_letters(name, "id") ? "species" : name,
                         is_flat && quantity_called(name).width == 3 ? 2 : 0, error));
    return PRILL_OK;
}

static bool is_header(const char *comment) {
    return !strpbrk(comment, "=:") && (strcasestr(comment, "x y z") || strcasestr(comment, "x\ty\tz"));
}

static prill_status take_lattice(const input *file, char **values, particle_set *set, note_list *notes,
                                 prill_error *error) {
    double edges[9], origin[3] = {0};
    if (numbers_parse(values[LATTICE], edges, 9) != 9 ||
        (values[ORIGIN] && numbers_parse(values[ORIGIN], origin, 3) < 3))
        return INPUT_FAIL(file, error, "Lattice needs nine numbers, and Origin three");
    box_edges box = {.origin = make3(origin[0], origin[1], origin[2])};
    for (size_t i = 0; i < 9; i++)
        *component(&box.edges[i / 3], (int)(i % 3)) = edges[i];
    if (is_turned(&box))
        return note_turn(file, notes, error);
    particles_set_box(set, box.origin, upper_bounds(&box), true);
    take_tilt(set, tilt_of(&box), false);
    char *rest, *token = values[PBC] ? strtok_r(values[PBC], "[]," BLANKS, &rest) : NULL;
    for (int axis = 0; axis < 3 && token; axis++, token = strtok_r(NULL, "[]," BLANKS, &rest))
        if (strchr("Ff0", *token))
            set->boundary[axis][0] = set->boundary[axis][1] = PRILL_BOUNDARY_WALL;
    return PRILL_OK;
}

static size_t parse_sides(const char *text, real3 *size) {
    double sides[3] = {0};
    const size_t count = text ? numbers_parse(text, sides, 3) : 0;
    *size = make3(sides[0], sides[1], sides[2]);
    return size->x > 0 && size->y > 0 && (size->z > 0 || count == 2) ? count : 0;
}

static bool parse_value(const char *text, double *value) {
    return text && numbers_parse(text, value, 1);
}

// Leaves the layout empty if the comment names no columns.
static prill_status read_comment(const input *file, char *comment, listing *layout, particle_set *set, note_list *notes,
                                 prill_error *error) {
    real3 size;
    if (parse_sides(comment, &size) == 3) // as exaDEM gives its box
        particles_set_box(set, zero3(), size, false);
    if (is_header(comment))
        return name_columns(layout, file, comment, false, false, error);
    char *values[KEYS] = {0};
    name_list unknown_keys = {""};
    split_comment(comment, values, &unknown_keys);
    if (*unknown_keys.text && !set->is_skimmed)
        TRY(notes_add(notes, error, "%s: these keys of the comment line are not used: %s", file->name,
                      unknown_keys.text));
    double dimensions;
    set->has_time = parse_value(values[TIME], &set->time);
    set->has_step = parse_value(values[values[STEP] ? STEP : TIMESTEP], &set->step) &&
                    is_whole_between(set->step, 0, GREATEST_WHOLE);
    const size_t sides = parse_sides(values[CELL], &size);
    set->is_flat = sides == 2 || (parse_value(values[DIMENSIONS], &dimensions) && dimensions == 2);
    if (sides)
        particles_set_box(set, scale3(size, -0.5), scale3(size, 0.5), true);
    if (values[LATTICE] && !set->is_skimmed)
        TRY(take_lattice(file, values, set, notes, error));
    if (values[PROPERTIES])
        return name_properties(layout, file, values[PROPERTIES], error);
    return values[NAMED_COLUMNS] ? name_columns(layout, file, values[NAMED_COLUMNS], true, sides == 2, error)
                                 : PRILL_OK;
}

static bool starts_with_count(const char *text) {
    return strspn(text, "0123456789") == strcspn(text, BLANKS);
}

// The first row of a plain file is a species and a position, and perhaps more. One that starts with a fraction has no
// species.
static prill_status guess_columns(listing *layout, const input *file, const char *row, const particle_set *set,
                                  note_list *notes, prill_error *error) {
    const size_t width = listing_width(row);
    const char *second = row + strcspn(row, BLANKS);
    const bool has_species = width > 3 && (starts_with_count(row) || !strchr("+-.0123456789", *row));
    const size_t further = width > 3u + has_species ? width - 3 - has_species : 0;
    const bool needs_radius = !(set->given_radius > 0);
    if (width < 3)
        return INPUT_FAIL(file, error, "a row needs at least x, y and z, with blanks between them");
    if (needs_radius && width == 4 && starts_with_count(row))
        return INPUT_FAIL(file, error,
                          "these columns could be a type and x y z, or x y z radius; for the first give --radius, or "
                          "radius: in a scene, and for the second make the comment line \"x y z radius\"");
    if (width > 4 && starts_with_count(row) && starts_with_count(second + strspn(second, BLANKS)))
        return INPUT_FAIL(file, error,
                          "the second column could be a type or x; name the columns in the comment line, as in "
                          "\"id type x y z\" or \"type x y z radius\"");
    if (needs_radius && further > 1)
        return INPUT_FAIL(file, error,
                          "any of the %zu columns after the position could be the radius; give --radius, or radius: "
                          "in a scene, or name them in the comment line, as in \"species x y z mass radius\"",
                          further);
    if (has_species)
        TRY(listing_name(layout, file, "species", 1, error));
    TRY(listing_name(layout, file, "pos", 3, error));
    if (further)
        TRY(listing_name(layout, file, needs_radius ? "radius" : "those after the position", further, error));
    if (!further || !needs_radius)
        return PRILL_OK;
    return notes_add(notes, error, "%s: the columns have no names, so they are read as %sx y z radius", file->name,
                     has_species ? "species " : "");
}

// A first row that starts with a whole number may have done so by chance.
static prill_status check_guessed_species(const particle_set *set, prill_error *error) {
    for (size_t i = 0, types = 0; i < set->particles.count; i++) {
        const particle *each = &set->particles.items[i];
        if (each->sphere.material != types)
            continue;
        const char *label = set->types.items[types++].label;
        double number;
        if (number_parse(label, &number) && number != floor(number) && isfinite(number))
            return FAIL_AT(set->name, each->line, error,
                           "the first column was taken for a type, but here it is %s; name the columns in the comment "
                           "line, as in \"x y z radius\"",
                           label);
    }
    return PRILL_OK;
}

prill_status xyz_read(input *file, particle_set *set, note_list *notes, prill_error *error) {
    char *line, *first = NULL;
    double count;
    TRY(listing_line(file, &line, error));
    if (!line || !numbers_parse(line, &count, 1) || !is_whole_between(count, 0, GREATEST_WHOLE))
        return INPUT_FAIL(file, error, "expected the number of spheres in a frame, not \"%.60s\"", line ? line : "");
    const size_t count_line = file->line;
    listing layout = {.extra.wanted = set->extra.wanted};
    TRY(input_line(file, &line, error));
    if (line)
        TRY(read_comment(file, line, &layout, set, notes, error));
    if (!layout.width && count > 0 && !set->is_skimmed)
        TRY(listing_line(file, &first, error));
    if (first)
        TRY(guess_columns(&layout, file, first, set, notes, error));
    if (layout.width)
        TRY(listing_begin(&layout, file, set, notes, error));
    TRY(listing_read(&layout, file, first, count, count_line, set, error));
    return first ? check_guessed_species(set, error) : particles_sort(set, error);
}

bool xyz_recognise(const char *head) {
    head += strspn(head, BLANKS "\r\n");
    const size_t digits = strspn(head, "0123456789");
    return digits && strchr("\r\n", head[digits + strspn(head + digits, BLANKS)]);
}

static char periodic_letter(const particle_frame *frame, int axis) {
    return frame->domain.boundary[axis][0] == PRILL_BOUNDARY_PERIODIC ? 'T' : 'F';
}

static void write_lattice(FILE *stream, const particle_frame *frame) {
    const box3 box = frame_box(frame);
    const real3 size = subtract3(box.high, box.low);
    fprintf(stream, "Lattice=\"%s 0 0 %s %s 0 %s %s %s\" Origin=\"%s %s %s\" ", number_format(size.x).text,
            number_format(frame->tilt.x).text, number_format(size.y).text, number_format(frame->tilt.y).text,
            number_format(frame->tilt.z).text, number_format(size.z).text, number_format(box.low.x).text,
            number_format(box.low.y).text, number_format(box.low.z).text);
}

// ASE refuses a species that is no chemical element, unless there are atomic numbers, for which the types' numbers
// stand. It then drops the species, so the names come again. Its masses and velocities come from columns of its own.
static void write_for_ase(FILE *stream, const particle_frame *frame, const prill_sphere *sphere, bool has_masses,
                          bool has_names) {
    const uint32_t number = frame_type_number(frame, sphere->material);
    fprintf(stream, " %u", number <= LAST_ELEMENT ? number : 0);
    if (has_masses)
        fprintf(stream, " %s", number_format(sphere->mass).text);
    for (int axis = 0; axis < 3 && has_masses; axis++)
        fprintf(stream, " %s", number_format(sphere->mass * along(sphere->velocity, axis)).text);
    if (has_names) {
        fputc(' ', stream);
        word_write(stream, frame->materials[sphere->material]);
    }
}

void xyz_write(FILE *stream, const particle_frame *frame) {
    const column_set columns = frame_columns(frame);
    const bool has_masses = has_column(columns, COLUMN_MASS), has_names = frame_names_types(frame);
    fprintf(stream, "%zu\n", frame->count);
    if (frame_has_domain(frame))
        write_lattice(stream, frame);
    fputs("Properties=species:S:1", stream);
    for (const quantity *each = quantities; each->width; each++)
        if (has_column(columns, each->first))
            fprintf(stream, ":%s:%c:%u", each->names[each->names[1] != NULL], is_written_whole(each) ? 'I' : 'R',
                    each->width);
    fprintf(stream, ":numbers:I:1%s%s", has_masses ? ":masses:R:1:momenta:R:3" : "", has_names ? ":material:S:1" : "");
    fprintf(stream, " pbc=\"%c %c %c\" Time=%s Step=%" PRIu64 "%s\n", periodic_letter(frame, 0),
            periodic_letter(frame, 1), periodic_letter(frame, 2), number_format(frame->time).text, frame->step,
            frame->is_flat ? " Dimensions=2" : "");
    for (size_t i = 0; i < frame->count && !ferror(stream); i++) {
        word_write(stream, frame->materials[frame->spheres[i].material]);
        write_numbers(stream, frame, i, columns, ' ');
        write_for_ase(stream, frame, &frame->spheres[i], has_masses, has_names);
        fputc('\n', stream);
    }
}
