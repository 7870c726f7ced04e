#include "io/particles/listing.h"

#include "io/text/number.h"
#include "io/text/spelling.h"

#include <stdlib.h>
#include <string.h>

#define HEX_DIGITS "0123456789ABCDEF"

prill_status listing_skip(listing *layout, const input *file, size_t width, prill_error *error) {
    if (width > MAX_LISTING_WIDTH - layout->width)
        return INPUT_FAIL(file, error, "more than %d columns", MAX_LISTING_WIDTH);
    for (size_t i = 0; i < width; i++)
        layout->cells[layout->width++] = NO_COLUMN;
    return PRILL_OK;
}

static prill_status name_ase_cells(listing *layout, const input *file, const char *name, size_t width,
                                   prill_error *error) {
    bool *is_named = width == 3 ? &layout->has_momenta : &layout->has_ase_masses;
    if (*is_named)
        return INPUT_FAIL(file, error, "the column \"%s\" is named twice", name);
    *is_named = true;
    for (size_t i = 0; i < width; i++)
        layout->cells[layout->width - width + i] = width == 3 ? CELL_MOMENTUM + (unsigned)i : CELL_ASE_MASS;
    return PRILL_OK;
}

prill_status listing_name(listing *layout, const input *file, const char *name, size_t width, prill_error *error) {
    const quantity known = quantity_called(name);
    width = width ? width : known.width ? known.width : 1;
    TRY(listing_skip(layout, file, width, error));
    if ((width == 3 && same_letters(name, "momenta")) || (width == 1 && same_letters(name, "masses")))
        return name_ase_cells(layout, file, name, width, error);
    const bool fits = width == known.width || (width == 2 && known.width == 3 && known.first != COLUMN_WX);
    if (!fits)
        extra_offer(&layout->extra, name, layout->width - width, width);
    for (size_t i = 0; i < width; i++) {
        const sphere_column cell = fits ? (sphere_column)(known.first + i) : NO_COLUMN;
        if (fits && has_column(layout->columns, cell))
            return INPUT_FAIL(file, error, "the column \"%s\" is named twice", sphere_columns[cell].name);
        layout->columns |= fits ? COLUMN_BIT(cell) : 0;
        layout->cells[layout->width - width + i] = cell;
    }
    return PRILL_OK;
}

prill_status listing_begin(const listing *layout, const input *file, particle_set *set, note_list *notes,
                           prill_error *error) {
    for (sphere_column axis = COLUMN_X; axis < COLUMN_Z; axis++)
        if (!has_column(layout->columns, axis))
            return INPUT_FAIL(file, error, "no column gives the position's %s", sphere_columns[axis].name);
    const column_set columns = layout->columns | (layout->has_ase_masses ? COLUMN_BIT(COLUMN_MASS) : 0);
    const bool uses_momenta = layout->has_momenta && has_column(columns, COLUMN_MASS);
    particles_expect(set, columns | (uses_momenta ? VECTOR_BITS(COLUMN_VX) : 0));
    if (layout->has_momenta && !uses_momenta && !set->is_skimmed)
        TRY(notes_add(notes, error,
                      "%s: the momenta give no velocities, since the file has no masses; in ASE, call "
                      "atoms.set_masses(atoms.get_masses()) before writing it",
                      file->name));
    set->extra = layout->extra;
    if (*layout->extra.others.text && !set->is_skimmed)
        return notes_add(notes, error, "%s: these columns are not used: %s", file->name, layout->extra.others.text);
    return PRILL_OK;
}

prill_status listing_line(input *file, char **line, prill_error *error) {
    do {
        TRY(input_line(file, line, error));
        if (*line)
            *line += strspn(*line, BLANKS);
    } while (*line && (!**line || **line == '#'));
    return PRILL_OK;
}

size_t listing_width(const char *row) {
    size_t width = 0;
    for (; *(row += strspn(row, BLANKS)) && *row != '#'; width++)
        row += strcspn(row, BLANKS);
    return width;
}

// `values` are by the kind of cell.
static prill_status take_cell(const input *file, unsigned cell, char *text, particle_row *row, double *values,
                              prill_error *error) {
    if (cell == COLUMN_MATERIAL)
        row->material = word_decode(text);
    if (cell == COLUMN_TYPE)
        row->type = text;
    if ((cell >= NUMBER_COLUMNS && cell <= NO_COLUMN) || (cell == COLUMN_FIXED && flag_parse(text, &values[cell])))
        return PRILL_OK;
    if (number_parse(text, &values[cell]) && isfinite(values[cell]))
        return PRILL_OK;
    const char *name = cell < NO_COLUMN ? sphere_columns[cell].name : cell == CELL_ASE_MASS ? "mass" : "a momentum";
    return INPUT_FAIL(file, error, "%s is \"%.60s\", which is not a plain, finite number", name, text);
}

// Whether a product of two numbers is the third, where all were rounded: by ASE to 8 places, or to 6 digits.
static bool is_product(double first, double second, double product) {
    return fabs(first * second - product) <= 1e-8 * (1 + fabs(first) + fabs(second)) + 2e-5 * fabs(product);
}

// Where a quantity is given twice, a program may have changed either one, so the two must agree.
static prill_status use_ase_cells(const listing *layout, const input *file, double *values, prill_error *error) {
    double *mass = &values[COLUMN_MASS];
    if (layout->has_ase_masses && !has_column(layout->columns, COLUMN_MASS))
        *mass = values[CELL_ASE_MASS];
    if (layout->has_ase_masses && !is_product(1, *mass, values[CELL_ASE_MASS]))
        return INPUT_FAIL(file, error, "the columns mass and masses disagree; remove the one that is out of date");
    for (unsigned axis = 0; axis < 3 && layout->has_momenta && *mass > 0; axis++) {
        const double momentum = values[CELL_MOMENTUM + axis];
        if (!has_column(layout->columns, COLUMN_VX + axis))
            values[COLUMN_VX + axis] = momentum / *mass;
        else if (!is_product(*mass, values[COLUMN_VX + axis], momentum))
            return INPUT_FAIL(file, error, "the velocity and the momenta disagree; remove the one that is out of date");
    }
    return PRILL_OK;
}

static prill_status read_row(const listing *layout, const input *file, char *line, particle_set *set,
                             prill_error *error) {
    const size_t width = listing_width(line);
    if (width != layout->width)
        return INPUT_FAIL(file, error, "the row has %zu values between blanks, but there are %zu columns", width,
                          layout->width);
    particle_row row = {0};
    double values[CELL_KINDS] = {0};
    char *rest;
    for (size_t i = 0; i < width; i++) {
        char *cell = strtok_r(i ? NULL : line, BLANKS, &rest);
        double number;
        if (extra_covers(&layout->extra, i))
            row.extra = extra_with(&layout->extra, row.extra, i, number_parse(cell, &number) ? number : NAN);
        TRY(take_cell(file, layout->cells[i], cell, &row, values, error));
    }
    TRY(use_ase_cells(layout, file, values, error));
    memcpy(row.values, values, sizeof row.values);
    return particles_add_row(set, file, &row, error);
}

// A dump's next item, or the lone count of an XYZ frame.
static bool starts_frame(const char *line) {
    line += strspn(line, "0123456789");
    return strncmp(line, "ITEM:", strlen("ITEM:")) == 0 || !line[strspn(line, BLANKS)];
}

prill_status listing_read(const listing *layout, input *file, char *first, double count, size_t count_line,
                          particle_set *set, prill_error *error) {
    for (size_t rows = 0; (double)rows != count; rows++) {
        char *line = rows ? NULL : first;
        if (!line)
            TRY(listing_line(file, &line, error));
        if (!line || starts_frame(line))
            return FAIL_AT(file->name, count_line, error, "the frame declares %.0f spheres, but has %zu rows", count,
                           rows);
        if (!set->is_skimmed)
            TRY(read_row(layout, file, line, set, error));
    }
    return PRILL_OK;
}

size_t numbers_parse(const char *text, double *values, size_t room) {
    static const char separators[] = BLANKS ",[]{}";
    size_t count = 0;
    for (size_t length; *(text += strspn(text, separators)); text += length, count++) {
        char token[64];
        length = strcspn(text, separators);
        if (count == room || length >= sizeof token)
            return 0;
        snprintf(token, sizeof token, "%.*s", (int)length, text);
        if (!number_parse(token, &values[count]) || !isfinite(values[count]))
            return 0;
    }
    return count;
}

void word_write(FILE *stream, const char *name) {
    for (const unsigned char *byte = (const unsigned char *)name; *byte; byte++) {
        if (*byte <= ' ' || strchr("\"'#%", *byte))
            fprintf(stream, "%%%02X", *byte);
        else
            fputc(*byte, stream);
    }
}

char *word_decode(char *token) {
    char *to = token;
    for (const char *from = token; *from; from++) {
        if (*from == '%' && strspn(from + 1, HEX_DIGITS) >= 2) {
            *to++ = (char)strtol((const char[]){from[1], from[2], '\0'}, NULL, 16);
            from += 2;
        } else {
            *to++ = *from;
        }
    }
    *to = '\0';
    return token;
}
