#include "io/number.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// The C library hands out its built-in "C" locale without allocating, so this is cheap enough to call per number.
static locale_t plain_locale(void) {
    return newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

bool number_parse(const char *text, double *value) {
    const locale_t plain = plain_locale();
    char *end;
    const double parsed = strtod_l(text, &end, plain);
    freelocale(plain);
    if (end == text || *end)
        return false;
    *value = parsed;
    return true;
}

number_text number_format(double value) {
    const locale_t plain = plain_locale();
    const locale_t previous = uselocale(plain);
    number_text written;
    snprintf(written.text, sizeof written.text, "%.15g", value);
    if (strtod(written.text, NULL) != value)
        snprintf(written.text, sizeof written.text, "%.17g", value);
    uselocale(previous);
    freelocale(plain);
    return written;
}

bool is_whole_between(double value, double lowest, double highest) {
    return value >= lowest && value <= highest && value == floor(value);
}
