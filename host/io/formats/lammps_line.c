#include "io/formats/lammps_line.h"

#include "io/particles/listing.h"
#include "io/text/number.h"

#include <string.h>

prill_status split_data_line(const input *file, char *text, data_line *line, prill_error *error) {
    char *comment = strchr(text, '#'), *rest;
    *line = (data_line){.comment = comment ? comment + 1 + strspn(comment + 1, BLANKS) : ""};
    if (comment)
        *comment = '\0';
    for (char *cell = strtok_r(text, BLANKS, &rest); cell; cell = strtok_r(NULL, BLANKS, &rest), line->count++) {
        double number = NAN;
        if (number_parse(cell, &number) && !isfinite(number))
            return INPUT_FAIL(file, error, "\"%s\" is not a finite number", cell);
        const size_t used = strlen(line->words);
        if (used || isnan(number))
            snprintf(line->words + used, sizeof line->words - used, "%s%s", used ? " " : "", cell);
        else
            line->leading++;
        if (line->count < MAX_ATOM_COLUMNS) {
            line->cells[line->count] = cell;
            line->numbers[line->count] = number;
        }
    }
    return PRILL_OK;
}
