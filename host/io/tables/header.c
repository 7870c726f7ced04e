#include "io/tables/header.h"

#include "io/text/spelling.h"

#include <string.h>

#define SEPARATORS "\t;, " // where two suit a line equally, the earlier one is taken
#define OPTION "--columns or columns:"
#define SKIPPED "_" // in a list of the columns

enum { MAX_LINES_ABOVE_ROWS = 1000, MAX_BYTES_ABOVE_ROWS = 4 * MAX_LINE_BYTES };

typedef struct text_line {
    char *text;
    size_t number;
    bool is_remark;
} text_line;

// One of the user's choices. In a list it has no source, and stands for the cell in its own place.
typedef struct choice {
    size_t column;
    const char *source;
} choice;

typedef struct search {
    input *file;
    const table_layout *layout;
    table_header *header;
    row choice_texts, cells;
    ARRAY(choice) choices;
    bool is_list;
    ARRAY(text_line) above; // the lines before the first row
    size_t bytes_above;

    // Of the best header so far. A fault in it counts only if no better one follows.
    size_t names, units_line;
    name_list all_names;
    const char *repeated;
    struct match *matches; // by column
} search;

// Where two cells name one column, the higher rank has it. So p_x is the position only in a table with no x.
typedef enum rank { UNKNOWN, OTHER_SPELLING, OWN_NAME, CHOSEN } rank;

typedef struct match {
    table_spelling spelt;
    rank rank;
} match;

// What a line looks like when split at one separator.
typedef struct reading {
    char separator;
    size_t names, numbers, filled, width;
} reading;

static const char *without_hash(const char *text) {
    return text + strspn(text, "# ");
}

static table_name before_unit(const char *cell) {
    size_t length = strcspn(cell, "([");
    while (length && cell[length - 1] == ' ')
        length--;
    table_name name = {""};
    if (length < sizeof name.text)
        memcpy(name.text, cell, length);
    return name;
}

static size_t column_called(const table_layout *layout, const char *name) {
    for (size_t i = 0; i < layout->count; i++) {
        const table_column *column = &layout->columns[i];
        if (same_letters(name, column->name) || (column->other_name && same_letters(name, column->other_name)))
            return i;
    }
    return TABLE_ABSENT;
}

static match match_name(const table_layout *layout, const char *name) {
    match found = {{.column = column_called(layout, name)}, OWN_NAME};
    if (found.spelt.column != TABLE_ABSENT)
        return found;
    const table_name plain = table_plain_name(name);
    found = (match){{.column = column_called(layout, plain.text)}, OTHER_SPELLING};
    if (found.spelt.column == TABLE_ABSENT && layout->spelling_of)
        found.spelt = layout->spelling_of(plain.text);
    found.rank = found.spelt.column == TABLE_ABSENT ? UNKNOWN : found.rank;
    return found;
}

// `mass=_` leaves the mass out, even if the header has one.
static bool is_wanted(const choice *chosen) {
    return strcmp(chosen->source, SKIPPED) != 0;
}

// Brackets hold a unit, unless they complete a name, as in position[0].
static match match_cell(const search *self, const char *cell) {
    cell = without_hash(cell);
    const table_name name = before_unit(cell);
    match found = match_name(self->layout, cell);
    if (!found.rank && strcmp(name.text, cell) != 0)
        found = match_name(self->layout, name.text);
    for (size_t i = 0; i < self->choices.count && !self->is_list; i++) {
        const choice *each = &self->choices.items[i];
        if (is_wanted(each) && (same_letters(each->source, cell) || same_letters(each->source, name.text)))
            return (match){{.column = each->column}, CHOSEN};
        found.rank = each->column == found.spelt.column ? UNKNOWN : found.rank;
    }
    return found;
}

static prill_status split(search *self, const char *line, char separator, prill_error *error) {
    TRY(row_split(&self->cells, line, separator, error));
    if (separator == ' ')
        row_join_brackets(&self->cells);
    return PRILL_OK;
}

static prill_status describe(search *self, const char *line, char separator, reading *seen, prill_error *error) {
    TRY(split(self, line, separator, error));
    *seen = (reading){separator, .width = row_width(&self->cells)};
    for (size_t i = 0; i < seen->width; i++) {
        const char *cell = row_cell(&self->cells, i);
        const rank known = match_cell(self, cell).rank;
        double value;
        // The user may choose a column that has a number for its name, as pandas gives by default.
        const bool is_number = cell_parse(cell, &value) && (!known || self->names);
        seen->filled += *cell != '\0';
        seen->numbers += is_number;
        seen->names += known && !is_number;
    }
    return PRILL_OK;
}

// At the separator that finds the most names and numbers in the line.
static prill_status describe_best(search *self, const char *line, reading *best, prill_error *error) {
    for (const char *separator = SEPARATORS; *separator; separator++) {
        reading seen;
        TRY(describe(self, line, *separator, &seen, error));
        if (*separator == SEPARATORS[0] || seen.names + seen.numbers > best->names + best->numbers)
            *best = seen;
    }
    return PRILL_OK;
}

static const table_column *missing_column(const search *self) {
    for (size_t i = 0; i < self->layout->count; i++)
        if (self->layout->columns[i].required && self->header->places[i] == TABLE_ABSENT)
            return &self->layout->columns[i];
    return NULL;
}

static void forget_columns(search *self) {
    for (size_t i = 0; i < self->layout->count; i++) {
        self->header->places[i] = TABLE_ABSENT;
        self->matches[i] = (match){0};
    }
}

static void place_named_columns(search *self) {
    forget_columns(self);
    for (size_t i = 0; i < row_width(&self->cells); i++) {
        const match found = match_cell(self, row_cell(&self->cells, i));
        if (found.rank && found.rank > self->matches[found.spelt.column].rank) {
            self->matches[found.spelt.column] = found;
            self->header->places[found.spelt.column] = i;
        }
    }
    self->repeated = NULL;
    for (size_t i = 0; i < row_width(&self->cells); i++) {
        const match found = match_cell(self, row_cell(&self->cells, i));
        const size_t column = found.spelt.column;
        if (found.rank && found.rank == self->matches[column].rank && self->header->places[column] != i)
            self->repeated = self->layout->columns[column].name;
    }
}

// Numbered components count only from 0 and as a whole vector. Otherwise v_1, v_2, v_3 would give vy and vz.
static void drop_partial_vectors(search *self) {
    for (size_t column = 0; column < self->layout->count; column++) {
        const table_spelling spelt = self->matches[column].spelt;
        for (size_t axis = 0; axis < 3 && spelt.is_numbered; axis++)
            if (!self->matches[column - spelt.axis + axis].spelt.is_numbered)
                self->header->places[column] = TABLE_ABSENT;
    }
}

static prill_status take_header(search *self, const text_line *line, reading seen, prill_error *error) {
    TRY(split(self, line->text, seen.separator, error));
    self->names = seen.names;
    self->units_line = 0;
    self->header->line = line->number;
    self->header->separator = seen.separator;
    self->header->width = seen.width;
    place_named_columns(self);
    drop_partial_vectors(self);
    return PRILL_OK;
}

// Below a whole header, one line with no number in it may give units. Any other is a row, and is checked as one.
static prill_status is_first_row(search *self, const char *line, bool *is_row, prill_error *error) {
    reading seen;
    TRY(describe(self, line, self->header->separator, &seen, error));
    const bool is_prose = *line != '#' && seen.filled && !seen.numbers;
    *is_row = seen.numbers || (is_prose && self->units_line);
    if (is_prose && !*is_row)
        self->units_line = self->file->line;
    return PRILL_OK;
}

static prill_status keep_line(search *self, const char *line, prill_error *error) {
    TRY(ARRAY_PUSH(
        self->above,
        ((text_line){.number = self->file->line, .is_remark = *line == '#' && !starts_with_error_value(line)}), error));
    self->bytes_above += strlen(line);
    return copy_text(without_hash(line), &self->above.items[self->above.count - 1].text, error);
}

static bool looks_like_row(const search *self, reading seen) {
    return seen.numbers > 1 && (2 * seen.numbers > seen.filled || (self->is_list && seen.width == self->choices.count));
}

static bool has_room_above(const search *self) {
    return self->file->line < MAX_LINES_ABOVE_ROWS && self->bytes_above < MAX_BYTES_ABOVE_ROWS;
}

// Of the lines with known names, the header is the one with most; the later of two such.
static prill_status find_first_row(search *self, reading *seen, prill_error *error) {
    while (has_room_above(self)) {
        char *line;
        TRY(input_line(self->file, &line, error));
        if (!line)
            break;
        self->header->ending = self->header->ending ? self->header->ending : self->file->ending;
        line += strspn(line, " ");
        const bool is_comment = *line == '#';
        TRY(describe_best(self, without_hash(line), seen, error));
        bool is_row = !is_comment && looks_like_row(self, *seen);
        const bool is_header = !is_row && seen->names > 1 && seen->names >= self->names + is_comment;
        if (!is_row && !is_header && self->names && !missing_column(self))
            TRY(is_first_row(self, line, &is_row, error));
        if (is_row) {
            self->header->first_row = line;
            break;
        }
        TRY(keep_line(self, line, error));
        if (is_header)
            TRY(take_header(self, &self->above.items[self->above.count - 1], *seen, error));
    }
    return PRILL_OK;
}

// Any title has words, so over commas or semicolons, words between spaces are names only if one is known. Nor is
// "number of spheres: 100" a header. A damaged first row passes, so that it is refused and not skipped.
static bool names_each_column(reading line, reading first_row) {
    if (line.separator != ' ')
        return line.width >= first_row.width && line.filled + 1 >= first_row.width;
    return line.width == first_row.width && line.numbers != 1 && (line.names || strchr(" \t", first_row.separator));
}

// Leaves the separator zero unless the line has a name for each column. The cells are then the line's.
static prill_status read_as_header(search *self, const text_line *line, reading first_row, reading *seen,
                                   prill_error *error) {
    for (const char *separator = SEPARATORS; *separator; separator++) {
        TRY(describe(self, line->text, *separator, seen, error));
        if (names_each_column(*seen, first_row))
            return PRILL_OK;
    }
    *seen = (reading){0};
    return PRILL_OK;
}

static bool has_unit_of_length(const row *cells) {
    for (size_t i = 0; i < row_width(cells); i++)
        if (unit_is_length(row_cell(cells, i)))
            return true;
    return false;
}

// The last line with a name for each column is the header, known or not, unless it gives units below another such.
static prill_status find_unknown_header(search *self, reading first_row, prill_error *error) {
    size_t units_line = 0;
    for (size_t i = self->above.count; i--;) {
        const text_line *line = &self->above.items[i];
        reading seen;
        TRY(read_as_header(self, line, first_row, &seen, error));
        if (!seen.separator || seen.names < self->names || (seen.numbers && line->is_remark))
            continue;
        if (seen.numbers && !seen.names)
            return FAIL_AT(self->file->name, line->number, error,
                           "the line has both numbers and text; mend it if it is a row, or else put \"# \" before it");
        const bool gives_units = !units_line && has_unit_of_length(&self->cells);
        TRY(take_header(self, line, seen, error));
        self->units_line = units_line = gives_units ? line->number : units_line;
        if (!gives_units)
            break;
    }
    return PRILL_OK;
}

static prill_status place_listed_columns(search *self, prill_error *error) {
    if (self->choices.count != self->header->width)
        return INPUT_FAIL(self->file, error,
                          "the table has %zu columns, but " OPTION " lists %zu; write " SKIPPED
                          " for each that is not wanted",
                          self->header->width, self->choices.count);
    forget_columns(self);
    self->repeated = NULL;
    for (size_t i = 0; i < self->choices.count; i++)
        if (self->choices.items[i].column != TABLE_ABSENT)
            self->header->places[self->choices.items[i].column] = i;
    const table_column *missing = missing_column(self);
    return missing ? INPUT_FAIL(self->file, error, OPTION " must list \"%s\"", missing->name) : PRILL_OK;
}

static prill_status place_unnamed_columns(search *self, prill_error *error) {
    const size_t width = self->header->width;
    for (size_t i = 0; i < width && i < self->layout->unnamed; i++)
        self->header->places[i] = i;
    if (width > self->layout->unnamed || missing_column(self) || self->choices.count)
        return INPUT_FAIL(self->file, error,
                          "%zu columns with no header; add a line above them that names each one, or list them in "
                          "order with " OPTION,
                          width);
    return PRILL_OK;
}

static prill_status split_line_above(search *self, size_t number, char separator, prill_error *error) {
    for (size_t i = 0; i < self->above.count; i++)
        if (self->above.items[i].number == number)
            TRY(split(self, self->above.items[i].text, separator, error));
    return PRILL_OK;
}

static size_t column_at_place(const search *self, size_t place) {
    for (size_t column = 0; column < self->layout->count; column++)
        if (self->header->places[column] == place)
            return column;
    return TABLE_ABSENT;
}

// A unit after a name comes before one in the line of units.
static prill_status read_names_and_units(search *self, prill_error *error) {
    table_header *header = self->header;
    if (self->units_line)
        TRY(split_line_above(self, self->units_line, header->separator, error));
    for (size_t column = 0; column < self->layout->count && self->units_line; column++)
        header->units[column] = unit_in(row_cell(&self->cells, header->places[column]));
    TRY(split_line_above(self, header->line, header->separator, error));
    for (size_t i = 0; i < header->width; i++) {
        const char *cell = without_hash(row_cell(&self->cells, i)), *bracket = strpbrk(cell, "([");
        const size_t column = column_at_place(self, i);
        if (*cell)
            name_list_add(&self->all_names, cell);
        if (*cell && column == TABLE_ABSENT && !self->is_list)
            name_list_add(&header->unknown_names, cell);
        if (bracket && column != TABLE_ABSENT && !match_name(self->layout, cell).rank)
            header->units[column] = unit_in(bracket);
    }
    return PRILL_OK;
}

static prill_status check_header(const search *self, prill_error *error) {
    const char *file = self->file->name, *names = self->all_names.text;
    const size_t line = self->header->line;
    for (size_t i = 0; i < self->choices.count && !self->is_list; i++) {
        const choice *each = &self->choices.items[i];
        if (is_wanted(each) && self->header->places[each->column] == TABLE_ABSENT)
            return FAIL_AT(file, line, error, OPTION " takes %s from \"%s\", but the header's columns are: %s",
                           self->layout->columns[each->column].name, each->source, names);
    }
    const table_column *missing = missing_column(self);
    if (missing)
        return FAIL_AT(file, line, error,
                       "the header has no column \"%s\"; its columns are: %s. Say which is which, as in --columns "
                       "%s=NAME, or with columns: in a scene",
                       missing->name, names, missing->name);
    if (self->repeated)
        return FAIL_AT(file, line, error,
                       "the header names the column \"%s\" twice; its columns are: %s. Choose one with " OPTION,
                       self->repeated, names);
    return PRILL_OK;
}

static prill_status refuse_choice(const search *self, const char *name, prill_error *error) {
    name_list known = {""};
    for (size_t i = 0; i < self->layout->count; i++)
        name_list_add(&known, self->layout->columns[i].name);
    return FAIL(error, PRILL_BAD_INPUT, "%s: " OPTION " names \"%s\", which is none of: %s", self->file->name, name,
                known.text);
}

static prill_status add_choice(search *self, const char *text, prill_error *error) {
    const char *equals = strchr(text, '=');
    if (self->is_list != !equals)
        return FAIL(error, PRILL_BAD_INPUT, "%s: " OPTION " takes pairs such as x=NAME, or a plain list, but not both",
                    self->file->name);
    table_name name;
    snprintf(name.text, sizeof name.text, "%.*s", (int)strcspn(text, "="), text);
    const choice made = {match_name(self->layout, name.text).spelt.column, equals ? without_hash(equals + 1) : NULL};
    if (made.column == TABLE_ABSENT && strcmp(text, SKIPPED) != 0)
        return refuse_choice(self, name.text, error);
    for (size_t i = 0; i < self->choices.count && made.column != TABLE_ABSENT; i++) {
        const choice *earlier = &self->choices.items[i];
        const bool shares_source = equals && is_wanted(&made) && same_letters(earlier->source, made.source);
        if (earlier->column == made.column || shares_source)
            return FAIL(error, PRILL_BAD_INPUT, "%s: " OPTION " names \"%s\" twice", self->file->name,
                        shares_source ? made.source : name.text);
    }
    return ARRAY_PUSH(self->choices, made, error);
}

static prill_status read_choices(search *self, const char *text, prill_error *error) {
    TRY(row_split(&self->choice_texts, text, ',', error));
    if (self->choice_texts.is_open || !row_width(&self->choice_texts))
        return FAIL(error, PRILL_BAD_INPUT, "%s: " OPTION " is empty, or has a quotation mark that is never closed",
                    self->file->name);
    self->is_list = !strchr(row_cell(&self->choice_texts, 0), '=');
    for (size_t i = 0; i < row_width(&self->choice_texts); i++)
        TRY(add_choice(self, row_cell(&self->choice_texts, i), error));
    return PRILL_OK;
}

static prill_status fail_without_table(const search *self, prill_error *error) {
    char limit[128] = "";
    if (!has_room_above(self))
        snprintf(limit, sizeof limit,
                 " in the first %d lines or %d MiB, which is the most that may come above its rows",
                 MAX_LINES_ABOVE_ROWS, MAX_BYTES_ABOVE_ROWS >> 20);
    return INPUT_FAIL(self->file, error, "found no table%s: expected a header with columns such as %s and %s", limit,
                      self->layout->columns[0].name, self->layout->columns[self->layout->count > 1].name);
}

static prill_status find_columns(search *self, prill_error *error) {
    table_header *header = self->header;
    reading first_row = {0};
    TRY(find_first_row(self, &first_row, error));
    // "Centroid X,Centroid Y,Centroid Z" has most known names when split at its spaces, but does not then fit the rows.
    if (header->first_row && header->separator == ' ' &&
        (header->width != first_row.width || strchr(",;", first_row.separator)))
        self->names = 0;
    if (header->first_row && (!self->names || missing_column(self)))
        TRY(find_unknown_header(self, first_row, error));
    if (!header->first_row && !header->line)
        return fail_without_table(self, error);
    if (!header->line) {
        header->separator = first_row.separator;
        header->width = first_row.width;
    }
    if (self->is_list)
        TRY(place_listed_columns(self, error));
    if (!header->line)
        return self->is_list ? PRILL_OK : place_unnamed_columns(self, error);
    TRY(read_names_and_units(self, error));
    return check_header(self, error);
}

static prill_status read_header(search *self, const char *choices, note_list *notes, prill_error *error) {
    table_header *header = self->header;
    const table_layout *layout = self->layout;
    TRY(ALLOCATE(header->places, layout->count, error));
    TRY(ALLOCATE(header->units, layout->count, error));
    TRY(ALLOCATE(self->matches, layout->count, error));
    forget_columns(self);
    if (choices)
        TRY(read_choices(self, choices, error));
    TRY(find_columns(self, error));
    if (self->is_list && header->line)
        TRY(notes_add(notes, error, "%s:%zu: " OPTION " lists the columns in order, in place of: %s", self->file->name,
                      header->line, self->all_names.text));
    for (size_t i = 0; i < layout->count; i++)
        if (header->places[i] != TABLE_ABSENT && header->places[i] >= header->needed_width)
            header->needed_width = header->places[i] + 1;
    return units_reconcile(layout, header->units, self->file->name, self->units_line ? self->units_line : header->line,
                           notes, error);
}

prill_status table_header_read(input *file, const table_layout *layout, const char *choices, table_header *header,
                               note_list *notes, prill_error *error) {
    *header = (table_header){0};
    search self = {file, layout, .header = header};
    const prill_status status = read_header(&self, choices, notes, error);
    for (size_t i = 0; i < self.above.count; i++)
        free(self.above.items[i].text);
    free(self.above.items);
    free(self.choices.items);
    free(self.matches);
    row_release(&self.choice_texts);
    row_release(&self.cells);
    return status;
}

void table_header_release(table_header *header) {
    free(header->places);
    free(header->units);
}

table_name table_plain_name(const char *name) {
    table_name plain = {""};
    for (size_t length = 0; *name; name++) {
        if (length + 1 == sizeof plain.text)
            return (table_name){""};
        if (!strchr(" _.:()[]", *name) && (*name != '-' || !length))
            plain.text[length++] = (char)(*name >= 'A' && *name <= 'Z' ? *name - 'A' + 'a' : *name);
    }
    return plain;
}
