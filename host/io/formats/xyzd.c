// The binary packings of Baranov's packing-generation: x, y, z and diameter as little-endian doubles.
#include "io/formats/codecs.h"

#include "io/particles/listing.h"

#include <endian.h>
#include <limits.h>
#include <string.h>

static const sphere_column record[] = {COLUMN_X, COLUMN_Y, COLUMN_Z, COLUMN_DIAMETER};

// The note's lines are "N: 10000" and "Dimensions: 20 20 20". One with another count is about another packing.
static prill_status read_note(input *note, particle_set *set, prill_error *error) {
    double count = 0, sides[3];
    for (char *line, *value;;) {
        TRY(listing_line(note, &line, error));
        if (!line || !(value = strchr(line, ':')))
            return PRILL_OK;
        *value++ = '\0';
        if (strcmp(line, "N") == 0)
            numbers_parse(value, &count, 1);
        if (strcmp(line, "Dimensions") == 0 && count == (double)set->particles.count &&
            numbers_parse(value, sides, 3) == 3 && least(sides[0], least(sides[1], sides[2])) > 0)
            particles_set_box(set, zero3(), make3(sides[0], sides[1], sides[2]), true);
    }
}

static prill_status take_box(particle_set *set, prill_error *error) {
    const char *slash = strrchr(set->name, '/'), *extension = strcasestr(slash ? slash : set->name, ".xyzd");
    if (!extension)
        return PRILL_OK;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s.nfo", (int)(extension - set->name), set->name);
    input note;
    const prill_status status = input_open(&note, path, NULL) == PRILL_OK ? read_note(&note, set, error) : PRILL_OK;
    input_close(&note);
    return status;
}

prill_status xyzd_read(input *file, particle_set *set, note_list *notes, prill_error *error) {
    (void)notes;
    particles_expect(set, VECTOR_BITS(COLUMN_X) | COLUMN_BIT(COLUMN_DIAMETER));
    for (uint64_t words[COUNT_OF(record)];;) {
        const char *bytes;
        size_t count;
        TRY(input_bytes(file, sizeof words, &bytes, &count, error));
        if (!count)
            return take_box(set, error);
        file->line++;
        if (count < sizeof words)
            return INPUT_FAIL(file, error, "the last sphere has %zu of its %zu bytes", count, sizeof words);
        memcpy(words, bytes, sizeof words);
        particle_row row = {0};
        for (size_t i = 0; i < COUNT_OF(record); i++)
            memcpy(&row.values[record[i]], &(uint64_t){le64toh(words[i])}, sizeof(double));
        TRY(particles_add_row(set, file, &row, error));
    }
}
