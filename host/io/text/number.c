#include "io/text/number.h"

#include <locale.h>
#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

// Half a double's last place is at most 11.1 units of the 17th digit. So 15 digits can serve only where the two after
// them are that near to 00.
static bool may_be_shorter(const char *text) {
    const char *first = text + strspn(text, "-0."), *end = first + strcspn(first, "e");
    const ptrdiff_t digits = end - first - (strchr(first, '.') != NULL);
    return digits == 17 ? !strchr("234567", end[-2]) : strlen(text) > 15;
}

number_text number_format(double value) {
    const locale_t plain = plain_locale();
    const locale_t previous = uselocale(plain);
    number_text written, shorter;
    snprintf(written.text, sizeof written.text, "%.17g", value);
    if (may_be_shorter(written.text)) {
        snprintf(shorter.text, sizeof shorter.text, "%.15g", value);
        if (strtod(shorter.text, NULL) == value)
            written = shorter;
    }
    uselocale(previous);
    freelocale(plain);
    return written;
}

bool is_whole_between(double value, double lowest, double highest) {
    return value >= lowest && value <= highest && value == floor(value);
}
