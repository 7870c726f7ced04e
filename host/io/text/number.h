// Numbers as text, the same in every locale.
#ifndef PRILL_IO_TEXT_NUMBER_H
#define PRILL_IO_TEXT_NUMBER_H

#include <stdbool.h>

// The greatest whole number below which a double holds every whole number.
#define GREATEST_WHOLE 9007199254740991.0

typedef struct number_text {
    char text[32];
} number_text;

// Whether all of `text` is one number with a decimal point. NaN and infinity count as numbers.
bool number_parse(const char *text, double *value);

// Text that reads back as exactly `value`.
number_text number_format(double value);

bool is_whole_between(double value, double lowest, double highest);

#endif
