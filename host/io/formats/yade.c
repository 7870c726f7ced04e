// The text files of Yade's export.text, export.textExt and SpherePack.save.
#include "io/formats/codecs.h"

#include "io/formats/sphere_csv.h"
#include "io/particles/listing.h"
#include "io/tables/row.h"
#include "io/text/number.h"

#include <string.h>

#define FORMAT_LINE "#format "
#define PERIOD_LINE "##PERIODIC::"

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

bool yade_recognise(const char *head) {
    return (starts_with(head, FORMAT_LINE) && strstr(head, "x_y_z_r")) || starts_with(head, PERIOD_LINE);
}

static prill_status read_comment(const input *file, char *line, listing *layout, particle_set *set,
                                 prill_error *error) {
    double sides[3];
    if (starts_with(line, PERIOD_LINE)) {
        if (numbers_parse(line + strlen(PERIOD_LINE), sides, 3) != 3 || least(sides[0], least(sides[1], sides[2])) <= 0)
            return INPUT_FAIL(file, error, PERIOD_LINE " needs three positive numbers");
        particles_set_box(set, zero3(), make3(sides[0], sides[1], sides[2]), true);
    }
    if (!starts_with(line, FORMAT_LINE))
        return PRILL_OK;
    for (char *rest, *name = strtok_r(line + strlen(FORMAT_LINE), "_" BLANKS, &rest); name;
         name = strtok_r(NULL, "_" BLANKS, &rest))
        if (strcmp(name, "attrs") != 0) // which stands for any number of columns
            TRY(listing_name(layout, file, name, 1, error));
    return PRILL_OK;
}

// The next line that is not blank, or null at the end.
static prill_status next_line(input *file, char **line, prill_error *error) {
    do {
        TRY(input_line(file, line, error));
    } while (*line && !*(*line += strspn(*line, BLANKS)));
    if (*line && starts_with_error_value(*line))
        return INPUT_FAIL(file, error, "the row starts with a spreadsheet's error value, and not with a number");
    return PRILL_OK;
}

// Without one of Yade's own first lines, it is a plain table.
prill_status yade_read(input *file, particle_set *set, note_list *notes, prill_error *error) {
    if (!yade_recognise(input_head(file)))
        return sphere_csv_read(file, set, notes, error);
    listing layout = {.extra.wanted = set->extra.wanted};
    char *line;
    do {
        TRY(next_line(file, &line, error));
        if (line && *line == '#')
            TRY(read_comment(file, line, &layout, set, error));
    } while (line && *line == '#');
    if (!layout.width) {
        TRY(listing_name(&layout, file, "pos", 3, error));
        TRY(listing_name(&layout, file, "r", 1, error));
    }
    const size_t width = line ? listing_width(line) : 0;
    if (width > layout.width)
        TRY(listing_name(&layout, file, "those after the radius", width - layout.width, error));
    TRY(listing_begin(&layout, file, set, notes, error));
    while (line) {
        if (*line != '#')
            TRY(listing_read(&layout, file, line, 1, file->line, set, error));
        TRY(next_line(file, &line, error));
    }
    return particles_sort(set, error);
}

void yade_write(FILE *stream, const particle_frame *frame) {
    const prill_domain *domain = &frame->domain;
    bool is_periodic = length3(frame->tilt) == 0;
    for (int axis = 0; axis < 3; axis++)
        is_periodic &= domain->boundary[axis][0] == PRILL_BOUNDARY_PERIODIC;
    const real3 size = subtract3(domain->max, domain->min);
    fputs(FORMAT_LINE "x_y_z_r\n", stream);
    if (is_periodic)
        fprintf(stream, PERIOD_LINE " %s %s %s\n", number_format(size.x).text, number_format(size.y).text,
                number_format(size.z).text);
    for (size_t i = 0; i < frame->count && !ferror(stream); i++) {
        const prill_sphere *sphere = &frame->spheres[i];
        fprintf(stream, "%s\t%s\t%s\t%s\n", number_format(sphere->position.x).text,
                number_format(sphere->position.y).text, number_format(sphere->position.z).text,
                number_format(sphere->radius).text);
    }
}
