#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_write(prill_error *error, const char *format, ...) {
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void error_prefix(prill_error *error, const char *format, ...) {
    if (!error)
        return;
    prill_error joined;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(joined.message, sizeof joined.message, format, arguments);
    va_end(arguments);
    strncat(joined.message, error->message, sizeof joined.message - 1 - strlen(joined.message));
    *error = joined;
}
