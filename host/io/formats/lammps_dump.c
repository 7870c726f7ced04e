// The text dumps of LAMMPS and LIGGGHTS, in the styles atom and custom.
#include "io/formats/codecs.h"

#include "io/particles/box_edges.h"
#include "io/particles/listing.h"
#include "io/text/number.h"

#include <inttypes.h>
#include <string.h>

#define ITEM "ITEM:"

typedef struct dump_header {
    double count;
    size_t count_line;
    bool has_cell;
    box_edges box;
    size_t units_line; // zero if there is none
    bool is_scaled[3];
} dump_header;

// What follows `start`, or null if the text starts otherwise.
static char *after(char *text, const char *start) {
    const size_t length = strlen(start);
    return strncmp(text, start, length) == 0 ? text + length + strspn(text + length, BLANKS) : NULL;
}

static prill_status read_numbers(input *file, double *values, size_t count, const char *meaning, prill_error *error) {
    char *line;
    TRY(listing_line(file, &line, error));
    if (!line || strchr(line, ',') || numbers_parse(line, values, count) != count)
        return INPUT_FAIL(file, error, "expected %s, not \"%.60s\"", meaning, line ? line : "the end of the file");
    return PRILL_OK;
}

static prill_status read_whole(input *file, double *value, const char *meaning, prill_error *error) {
    TRY(read_numbers(file, value, 1, meaning, error));
    if (!is_whole_between(*value, 0, GREATEST_WHOLE))
        return INPUT_FAIL(file, error, "%s must be a whole number, zero or more", meaning);
    return PRILL_OK;
}

// The last three words, such as "pp ff fs". Older dumps have none.
static void take_boundary(const char *words, particle_set *set) {
    char kinds[] = "ffffff";
    for (size_t length, axis = 0; *words && axis < 3; words += length + strspn(words + length, BLANKS)) {
        length = strcspn(words, BLANKS);
        if (length == 2 && strspn(words, "pfsm") == 2)
            memcpy(kinds + 2 * axis++, words, 2);
    }
    for (size_t face = 0; face < strlen(kinds); face++)
        set->boundary[face / 2][face % 2] = kinds[face] == 'p'   ? PRILL_BOUNDARY_PERIODIC
                                            : kinds[face] == 'f' ? PRILL_BOUNDARY_WALL
                                                                 : PRILL_BOUNDARY_NONE;
}

// How far a tilted box's corners reach past its lower and its upper bounds.
static box3 overhang_of(real3 tilt) {
    return (box3){{least(tilt.x, 0) + least(tilt.y, 0), least(tilt.z, 0), 0},
                  {greatest(tilt.x, 0) + greatest(tilt.y, 0), greatest(tilt.z, 0), 0}};
}

// A row is the bounds of the box's corners along an axis. A tilted box has xy, xz and yz in a third column.
static prill_status read_bounds(input *file, bool is_tilted, box_edges *box, real3 *high, prill_error *error) {
    double rows[3][3] = {{0}};
    for (int axis = 0; axis < 3; axis++) {
        TRY(read_numbers(file, rows[axis], is_tilted ? 3 : 2, "the box's bounds along an axis", error));
        if (rows[axis][0] > rows[axis][1])
            return INPUT_FAIL(file, error, "the box's lower bound must come first");
    }
    const double xy = rows[0][2], xz = rows[1][2], yz = rows[2][2];
    const box3 overhang = overhang_of(make3(xy, xz, yz));
    box->origin = subtract3(make3(rows[0][0], rows[1][0], rows[2][0]), overhang.low);
    *high = subtract3(make3(rows[0][1], rows[1][1], rows[2][1]), overhang.high);
    const real3 size = subtract3(*high, box->origin);
    if (size.x < 0 || size.y < 0)
        return INPUT_FAIL(file, error, "the box's tilts are greater than its bounds, which must hold all its corners");
    box->edges[0] = make3(size.x, 0, 0);
    box->edges[1] = make3(xy, size.y, 0);
    box->edges[2] = make3(xz, yz, size.z);
    return PRILL_OK;
}

// After "abc origin", a row is an edge and one coordinate of the origin.
static prill_status read_edges(input *file, box_edges *box, real3 *high, prill_error *error) {
    for (int axis = 0; axis < 3; axis++) {
        double row[4];
        TRY(read_numbers(file, row, 4, "an edge of the box and a coordinate of its origin", error));
        box->edges[axis] = make3(row[0], row[1], row[2]);
        *component(&box->origin, axis) = row[3];
    }
    *high = upper_bounds(box);
    return PRILL_OK;
}

static prill_status read_box(input *file, const char *words, dump_header *header, particle_set *set,
                             prill_error *error) {
    take_boundary(words, set);
    TRY(strstr(words, "abc") ? read_edges(file, &header->box, &set->box_max, error)
                             : read_bounds(file, strstr(words, "xy"), &header->box, &set->box_max, error));
    header->has_cell = true;
    set->box_min = header->box.origin;
    set->has_box = !is_turned(&header->box);
    take_tilt(set, tilt_of(&header->box), strstr(words, "xy"));
    return PRILL_OK;
}

// Leaves `names` at the names of the columns.
static prill_status read_header(input *file, dump_header *header, particle_set *set, char **names, prill_error *error) {
    for (char *line, *item, *words;;) {
        TRY(listing_line(file, &line, error));
        if (!line)
            return INPUT_FAIL(file, error, "the file ends before \"ITEM: ATOMS\"");
        if (!(item = after(line, ITEM)))
            return INPUT_FAIL(file, error, "expected a line that starts with \"ITEM:\", not \"%.60s\"", line);
        if ((*names = after(item, "ATOMS")))
            return header->count_line ? PRILL_OK : INPUT_FAIL(file, error, "\"ITEM: NUMBER OF ATOMS\" is missing");
        if (after(item, "TIMESTEP")) {
            set->has_step = true;
            TRY(read_whole(file, &set->step, "the step", error));
        } else if (after(item, "TIME")) {
            set->has_time = set->is_timed_dump = true;
            TRY(read_numbers(file, &set->time, 1, "the time", error));
        } else if (after(item, "NUMBER OF ATOMS")) {
            TRY(read_whole(file, &header->count, "the number of atoms", error));
            header->count_line = file->line;
        } else if ((words = after(item, "BOX BOUNDS"))) {
            TRY(read_box(file, words, header, set, error));
        } else if (after(item, "UNITS")) {
            header->units_line = file->line;
            TRY(listing_line(file, &line, error));
        } else {
            return INPUT_FAIL(file, error, "\"%.60s\" is no part of a dump of atoms", line);
        }
    }
}

// A coordinate is plain, scaled, unwrapped, or both. Of those that a dump has, the earliest kind is used.
static void choose_coordinate(char **words, size_t count, int axis, dump_header *header) {
    static const char *const endings[] = {"", "s", "u", "su"};
    for (size_t kind = 0; kind < COUNT_OF(endings); kind++) {
        for (size_t i = 0; i < count; i++) {
            if (words[i][0] == 'x' + axis && strcmp(words[i] + 1, endings[kind]) == 0) {
                header->is_scaled[axis] = kind % 2;
                words[i][1] = '\0';
                return;
            }
        }
    }
}

// OVITO writes spins under the name of its own property.
static const char *usual_name(const char *name) {
    static const char *const spins[] = {"AngularVelocityX", "AngularVelocityY", "AngularVelocityZ"};
    for (size_t axis = 0; axis < 3; axis++)
        if (strcmp(name, spins[axis]) == 0)
            return sphere_columns[COLUMN_WX + axis].name;
    return name;
}

static prill_status name_columns(const input *file, char *names, dump_header *header, listing *layout,
                                 prill_error *error) {
    char *words[MAX_LISTING_WIDTH + 1], *rest;
    size_t count = 0;
    while (count < COUNT_OF(words) && (words[count] = strtok_r(count ? NULL : names, BLANKS, &rest)))
        count++;
    if (!count)
        return INPUT_FAIL(file, error, "the columns have no names; add them, as in \"ITEM: ATOMS id type xs ys zs\"");
    for (int axis = 0; axis < 3; axis++) {
        choose_coordinate(words, count, axis, header);
        if (header->is_scaled[axis] && !header->has_cell)
            return INPUT_FAIL(file, error, "scaled coordinates need \"ITEM: BOX BOUNDS\"");
    }
    for (size_t i = 0; i < count; i++)
        TRY(listing_name(layout, file, usual_name(words[i]), 1, error));
    const real3 *edges = header->box.edges;
    const bool *is_scaled = header->is_scaled;
    if ((edges[0].y != 0 || edges[0].z != 0 || edges[1].z != 0) &&
        (is_scaled[0] != is_scaled[1] || is_scaled[1] != is_scaled[2]))
        return INPUT_FAIL(file, error, "in a box that is turned, all three coordinates must be scaled, or none");
    return PRILL_OK;
}

// From z downwards, since a tilt makes each coordinate depend on the shares of the edges after it.
static real3 unscaled(const dump_header *header, real3 given) {
    real3 reached = header->box.origin;
    for (int axis = 2; axis >= 0; axis--) {
        const real3 edge = header->box.edges[axis];
        const double value = along(given, axis);
        const double share = header->is_scaled[axis] ? value : ratio(value - along(reached, axis), along(edge, axis));
        reached = add_scaled3(reached, edge, share);
    }
    for (int axis = 0; axis < 3; axis++)
        *component(&given, axis) = along(header->is_scaled[axis] ? reached : given, axis);
    return given;
}

static prill_status count_surplus(input *file, size_t *rows, prill_error *error) {
    for (*rows = 0;;) {
        bool has_more;
        char *line;
        TRY(input_has_more(file, &has_more, error));
        if (!has_more || lammps_dump_recognise(input_head(file)))
            return PRILL_OK;
        TRY(input_line(file, &line, error));
        *rows += line[strspn(line, BLANKS)] != '#';
    }
}

// Rows beyond the count are an error, and so is an id that is used twice. Both at once are what two processes leave
// when they write one file, and such dumps are published. Each row is still a sphere, so the declared ones are taken.
static prill_status end_frame(input *file, const dump_header *header, particle_set *set, note_list *notes,
                              prill_error *error) {
    size_t surplus;
    TRY(count_surplus(file, &surplus, error));
    if (!surplus || set->is_skimmed)
        return particles_sort(set, error);
    prill_error repeated;
    if (particles_sort(set, &repeated) == PRILL_OK)
        return FAIL_AT(file->name, header->count_line, error, "the frame declares %.0f spheres, but has %.0f rows",
                       header->count, header->count + (double)surplus);
    set->has_ids = false;
    return notes_add(notes, error,
                     "%s, and %zu rows follow the %.0f that are declared, as if two runs had written the file at once; "
                     "those rows are left out, and the spheres get new ids",
                     repeated.message, surplus, header->count);
}

prill_status lammps_dump_read(input *file, particle_set *set, note_list *notes, prill_error *error) {
    dump_header header = {0};
    listing layout = {.extra.wanted = set->extra.wanted};
    char *names;
    TRY(read_header(file, &header, set, &names, error));
    TRY(name_columns(file, names, &header, &layout, error));
    TRY(listing_begin(&layout, file, set, notes, error));
    if (header.has_cell && !set->has_box && !set->is_skimmed)
        TRY(note_turn(file, notes, error));
    if (header.units_line && !set->is_skimmed)
        TRY(notes_add(notes, error, "%s:%zu: ITEM: UNITS is not used; the numbers are taken as they stand", file->name,
                      header.units_line));
    TRY(listing_read(&layout, file, NULL, header.count, header.count_line, set, error));
    for (size_t i = 0; i < set->particles.count; i++) {
        real3 *position = &set->particles.items[i].sphere.position;
        *position = unscaled(&header, *position);
    }
    return end_frame(file, &header, set, notes, error);
}

bool lammps_dump_recognise(const char *head) {
    while (*(head += strspn(head, BLANKS "\r\n")) == '#')
        head += strcspn(head, "\r\n");
    return strncmp(head, ITEM, strlen(ITEM)) == 0;
}

static void write_bounds(FILE *stream, const particle_frame *frame) {
    const box3 overhang = overhang_of(frame->tilt);
    box3 box = frame_box(frame);
    if (frame->is_triclinic)
        box = (box3){add3(box.low, overhang.low), add3(box.high, overhang.high)};
    for (int axis = 0; axis < 3; axis++) {
        fprintf(stream, "\n%s %s", number_format(along(box.low, axis)).text, number_format(along(box.high, axis)).text);
        if (frame->is_triclinic)
            fprintf(stream, " %s", number_format(along(frame->tilt, axis)).text);
    }
}

static void write_header(FILE *stream, const particle_frame *frame, column_set columns, bool is_timed) {
    static const char letters[] = {[PRILL_BOUNDARY_NONE] = 's',
                                   [PRILL_BOUNDARY_WALL] = 'f',
                                   [PRILL_BOUNDARY_PERIODIC] = 'p',
                                   [PRILL_BOUNDARY_OPEN] = 'f'};
    if (is_timed)
        fprintf(stream, "ITEM: TIME\n%s\n", number_format(frame->time).text);
    fprintf(stream, "ITEM: TIMESTEP\n%" PRIu64 "\nITEM: NUMBER OF ATOMS\n%zu\nITEM: BOX BOUNDS%s", frame->step,
            frame->count, frame->is_triclinic ? " xy xz yz" : "");
    for (int axis = 0; axis < 3; axis++)
        fprintf(stream, " %c%c", letters[frame->domain.boundary[axis][0]], letters[frame->domain.boundary[axis][1]]);
    write_bounds(stream, frame);
    const column_set before_spin = COLUMN_BIT(COLUMN_WX) - 1;
    fputs("\nITEM: ATOMS id type", stream);
    write_column_names(stream, before_spin, ' ');
    fputs(" omegax omegay omegaz", stream);
    write_column_names(stream, columns & ~before_spin & ~VECTOR_BITS(COLUMN_WX), ' ');
}

// `copied` are columns that are written a second time, as LAMMPS names custom properties.
static void write_frame(FILE *stream, const particle_frame *frame, bool is_timed, bool has_names, column_set copied) {
    const column_set columns = frame_columns(frame) & ~COLUMN_BIT(COLUMN_ID);
    write_header(stream, frame, columns, is_timed);
    for (sphere_column each = 0; each < NUMBER_COLUMNS; each++)
        if (has_column(copied, each))
            fprintf(stream, " d_%s", sphere_columns[each].name);
    fputs(has_names ? " element\n" : "\n", stream);
    for (size_t i = 0; i < frame->count && !ferror(stream); i++) {
        const prill_sphere *sphere = &frame->spheres[i];
        fprintf(stream, "%u %u", sphere->id, frame_type_number(frame, sphere->material));
        write_numbers(stream, frame, i, columns, ' ');
        write_numbers(stream, frame, i, copied, ' ');
        if (has_names) {
            fputc(' ', stream);
            word_write(stream, frame->materials[sphere->material]);
        }
        fputc('\n', stream);
    }
}

void lammps_dump_write(FILE *stream, const particle_frame *frame) {
    write_frame(stream, frame, frame->is_from_timed_dump, frame_names_types(frame), 0);
}

void lammps_dump_write_timed(FILE *stream, const particle_frame *frame) {
    write_frame(stream, frame, true, frame_names_types(frame), 0);
}

void lammps_dump_write_for_ase(FILE *stream, const particle_frame *frame) {
    write_frame(stream, frame, true, false, frame_columns(frame) & ~VECTOR_BITS(COLUMN_X));
}
