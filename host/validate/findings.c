#include "validate/findings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void findings_release(findings *found) {
    free(found->cases.items);
    free(found->marks.items);
}

table_cell case_name(const char *title, const char *quantity) {
    return cell_of("%s: %s", title, quantity);
}

finding *find_case(const findings *found, const char *title, const char *quantity) {
    const table_cell name = case_name(title, quantity);
    for (size_t i = found->cases.count; i-- > 0;)
        if (strcmp(found->cases.items[i].name.text, name.text) == 0)
            return &found->cases.items[i];
    return NULL;
}

bool is_within(reading taken) {
    return fabs(taken.measured - taken.expected) <= taken.tolerance;
}

// The share of its tolerance that a reading uses.
static double badness(reading taken) {
    const double share = fabs(taken.measured - taken.expected) / taken.tolerance;
    return !isnan(share) ? share : is_within(taken) ? 0 : INFINITY;
}

void keep_worse(finding *kept, reading taken) {
    if (!kept->readings++ || (is_within(kept->worst) && !is_within(taken)) || badness(taken) > badness(kept->worst))
        kept->worst = taken;
}

bool has_passed(const finding *kept) {
    return is_within(kept->worst) && !*kept->note;
}

size_t count_failures(const findings *found) {
    size_t failures = 0;
    for (size_t i = 0; i < found->cases.count; i++)
        failures += !has_passed(&found->cases.items[i]);
    return failures;
}
