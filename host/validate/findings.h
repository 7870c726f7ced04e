// What experiments found: their cases, and points to plot over theory.
#ifndef PRILL_VALIDATE_FINDINGS_H
#define PRILL_VALIDATE_FINDINGS_H

#include "base/memory.h"
#include "report/markup.h"

typedef struct reading {
    double measured, expected;
    double tolerance; // of their difference
} reading;

typedef struct finding {
    table_cell name;
    reading worst; // NaN until there is one
    size_t readings;
    char note[320]; // why it failed, where the numbers do not say
} finding;

typedef struct plot {
    const char *title, *across, *up;
    double width, height; // the axes run from zero to these, in five divisions
    double (*theory)(double x);
    double theory_ends; // at this x
} plot;

typedef struct plot_mark {
    const plot *on;
    const char *series;
    double x, y;
} plot_mark;

typedef struct findings {
    prill_backend backend;
    char device[256];
    ARRAY(finding) cases;
    ARRAY(plot_mark) marks;
} findings;

void findings_release(findings *found);

table_cell case_name(const char *title, const char *quantity);
finding *find_case(const findings *found, const char *title, const char *quantity); // or null

bool is_within(reading taken);
void keep_worse(finding *kept, reading taken);
bool has_passed(const finding *kept);
size_t count_failures(const findings *found);

#endif
