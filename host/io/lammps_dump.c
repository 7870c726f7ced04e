#include "io/lammps_dump.h"

#include "io/listing.h"
#include "io/number.h"

#include <inttypes.h>
#include <string.h>

#define ITEM "ITEM:"

typedef struct dump_header {
    double count;
    size_t count_line;
    bool has_cell;
    real3 origin, edges[3];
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
    char kinds[6] = "ffffff";
    for (size_t length, axis = 0; *words && axis < 3; words += length + strspn(words + length, BLANKS)) {
        length = strcspn(words, BLANKS);
        if (length == 2 && strspn(words, "pfsm") == 2)
            memcpy(kinds + 2 * axis++, words, 2);
    }
    for (size_t face = 0; face < sizeof kinds; face++)
        set->boundary[face / 2][face % 2] = kinds[face] == 'p'   ? PRILL_BOUNDARY_PERIODIC
                                            : kinds[face] == 'f' ? PRILL_BOUNDARY_WALL
                                                                 : PRILL_BOUNDARY_NONE;
}

// A tilted box is given by the bounds of its corners, with the tilts xy, xz and yz in a third column.
static prill_status read_box(input *file, const char *words, dump_header *header, particle_set *set,
                             prill_error *error) {
    if (strstr(words, "abc"))
        return INPUT_FAIL(file, error, "a general triclinic box is not supported");
    const size_t width = strstr(words, "xy") ? 3 : 2;
    take_boundary(words, set);
    double rows[3][3] = {{0}};
    for (int axis = 0; axis < 3; axis++) {
        TRY(read_numbers(file, rows[axis], width, "the box's bounds along an axis", error));
        if (rows[axis][0] > rows[axis][1])
            return INPUT_FAIL(file, error, "the box's lower bound must come first");
    }
    const double xy = rows[0][2], xz = rows[1][2], yz = rows[2][2];
    set->box_min = make3(rows[0][0] - least(xy, 0) - least(xz, 0), rows[1][0] - least(yz, 0), rows[2][0]);
    set->box_max = make3(rows[0][1] - greatest(xy, 0) - greatest(xz, 0), rows[1][1] - greatest(yz, 0), rows[2][1]);
    set->has_box = xy == 0 && xz == 0 && yz == 0;
    const real3 size = subtract3(set->box_max, set->box_min);
    header->has_cell = true;
    header->origin = set->box_min;
    header->edges[0] = make3(size.x, 0, 0);
    header->edges[1] = make3(xy, size.y, 0);
    header->edges[2] = make3(xz, yz, size.z);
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
            set->has_time = true;
            TRY(read_numbers(file, &set->time, 1, "the time", error));
        } else if (after(item, "NUMBER OF ATOMS")) {
            TRY(read_whole(file, &header->count, "the number of atoms", error));
            header->count_line = file->line;
        } else if ((words = after(item, "BOX BOUNDS"))) {
            TRY(read_box(file, words, header, set, error));
        } else if (after(item, "UNITS")) {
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
        TRY(listing_name(layout, file, words[i], 1, error));
    return PRILL_OK;
}

// From z downwards, since a tilt makes each coordinate depend on the shares of the edges after it.
static real3 unscaled(const dump_header *header, real3 given) {
    real3 reached = header->origin;
    for (int axis = 2; axis >= 0; axis--) {
        const real3 edge = header->edges[axis];
        double *value = component(&given, axis);
        const double share = header->is_scaled[axis] ? *value : ratio(*value - along(reached, axis), along(edge, axis));
        reached = add_scaled3(reached, edge, share);
        *value = header->is_scaled[axis] ? along(reached, axis) : *value;
    }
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
    listing layout = {0};
    char *names;
    TRY(read_header(file, &header, set, &names, error));
    TRY(name_columns(file, names, &header, &layout, error));
    TRY(listing_begin(&layout, file, set, notes, error));
    if (header.has_cell && !set->has_box && !set->is_skimmed)
        TRY(notes_add(notes, error, "%s: the box is tilted, so it is not used", file->name));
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

static void write_header(FILE *stream, const particle_frame *frame, column_set columns) {
    static const char letters[] = {[PRILL_BOUNDARY_NONE] = 's',
                                   [PRILL_BOUNDARY_WALL] = 'f',
                                   [PRILL_BOUNDARY_PERIODIC] = 'p',
                                   [PRILL_BOUNDARY_OPEN] = 'f'};
    fprintf(stream, "ITEM: TIMESTEP\n%" PRIu64 "\nITEM: NUMBER OF ATOMS\n%zu\nITEM: BOX BOUNDS", frame->step,
            frame->count);
    for (int axis = 0; axis < 3; axis++)
        fprintf(stream, " %c%c", letters[frame->domain.boundary[axis][0]], letters[frame->domain.boundary[axis][1]]);
    const box3 box = frame_box(frame);
    for (int axis = 0; axis < 3; axis++)
        fprintf(stream, "\n%s %s", number_format(along(box.low, axis)).text, number_format(along(box.high, axis)).text);
    const column_set before_spin = COLUMN_BIT(COLUMN_WX) - 1;
    fputs("\nITEM: ATOMS id type", stream);
    write_column_names(stream, before_spin, ' ');
    fputs(" omegax omegay omegaz", stream);
    write_column_names(stream, columns & ~before_spin & ~VECTOR_BITS(COLUMN_WX), ' ');
}

void lammps_dump_write(FILE *stream, const particle_frame *frame) {
    const column_set columns = frame_columns(frame) & ~COLUMN_BIT(COLUMN_ID);
    const bool has_names = frame_names_types(frame);
    write_header(stream, frame, columns);
    fputs(has_names ? " element\n" : "\n", stream);
    for (size_t i = 0; i < frame->count && !ferror(stream); i++) {
        const prill_sphere *sphere = &frame->spheres[i];
        fprintf(stream, "%u %u", sphere->id, frame_type_number(frame, sphere->material));
        write_numbers(stream, frame, i, columns, ' ');
        if (has_names) {
            fputc(' ', stream);
            word_write(stream, frame->materials[sphere->material]);
        }
        fputc('\n', stream);
    }
}
