// The .data files of MercuryDPM.
#include "io/formats/codecs.h"

#include "io/particles/listing.h"
#include "io/text/number.h"

#include <string.h>

#define LINE_ENDS "\r\n"

enum { MAX_WIDTH = 14, MAX_LINE = 1024 };

// A frame's first line: the number of spheres, the time, and two corners of the box.
typedef struct frame_header {
    int dimensions; // zero if the line is no header
    double count, time;
    real3 low, high;
} frame_header;

static size_t numbers_in_line(const char *text, double values[MAX_WIDTH]) {
    char line[MAX_LINE];
    snprintf(line, sizeof line, "%.*s", (int)least((double)strcspn(text, LINE_ENDS), MAX_LINE), text);
    return strchr(line, ',') ? 0 : numbers_parse(line, values, MAX_WIDTH);
}

static frame_header header_in(const char *line) {
    double values[MAX_WIDTH] = {0};
    const size_t width = numbers_in_line(line, values);
    frame_header header = {width == 8 ? 3 : width == 6 ? 2 : 0, values[0], .time = values[1]};
    bool is_sound = is_whole_between(header.count, 0, GREATEST_WHOLE);
    for (int axis = 0; axis < header.dimensions; axis++) {
        *component(&header.low, axis) = values[2 + axis];
        *component(&header.high, axis) = values[2 + header.dimensions + axis];
        is_sound &= along(header.low, axis) <= along(header.high, axis);
    }
    return is_sound ? header : (frame_header){0};
}

// A plain table may begin with a line like a header, but its next is no wider. The head may end before that line does.
bool mercury_recognise(const char *head) {
    head += strspn(head, BLANKS LINE_ENDS);
    const frame_header header = header_in(head);
    const char *next = head + strcspn(head, LINE_ENDS);
    next += strspn(next, BLANKS LINE_ENDS);
    if (!header.dimensions || !strpbrk(next, LINE_ENDS))
        return header.dimensions;
    double values[MAX_WIDTH];
    return header.count > 0 ? numbers_in_line(next, values) == (header.dimensions == 3 ? 14 : 8)
                            : header_in(next).dimensions == header.dimensions;
}

static prill_status name_columns(listing *layout, const input *file, size_t dimensions, prill_error *error) {
    const bool is_flat = dimensions == 2;
    TRY(listing_name(layout, file, "position", dimensions, error));
    TRY(listing_name(layout, file, "velocity", dimensions, error));
    TRY(listing_name(layout, file, "radius", 1, error));
    TRY(listing_name(layout, file, "orientation", is_flat ? 1 : 3, error));
    TRY(listing_name(layout, file, is_flat ? "wz" : "spin", 0, error));
    return listing_name(layout, file, "type", 1, error);
}

prill_status mercury_read(input *file, particle_set *set, note_list *notes, prill_error *error) {
    char *line;
    TRY(listing_line(file, &line, error));
    const frame_header header = header_in(line ? line : "");
    if (!header.dimensions)
        return INPUT_FAIL(file, error,
                          "a frame of MercuryDPM begins with a count, a time, and the box's lower and upper corners, "
                          "not \"%.60s\"",
                          line ? line : "");
    set->time = header.time;
    set->has_time = true;
    if (header.low.x < header.high.x)
        particles_set_box(set, header.low, header.high, false);
    listing layout = {.extra.wanted = set->extra.wanted};
    TRY(name_columns(&layout, file, (size_t)header.dimensions, error));
    TRY(listing_begin(&layout, file, set, notes, error));
    TRY(listing_read(&layout, file, NULL, header.count, file->line, set, error));
    // In two dimensions, MercuryDPM writes spins clockwise.
    for (size_t i = 0; i < set->particles.count && header.dimensions == 2; i++)
        set->particles.items[i].sphere.spin.z = 0 - set->particles.items[i].sphere.spin.z;
    return PRILL_OK;
}
