// Reporting a failure, and passing it up.
#ifndef PRILL_BASE_ERROR_H
#define PRILL_BASE_ERROR_H

#include "base/compiler.h"
#include "prill/base.h"

#define TRY(call)                                                                                                      \
    do {                                                                                                               \
        const prill_status tried = (call);                                                                             \
        if (tried != PRILL_OK)                                                                                         \
            return tried;                                                                                              \
    } while (0)

// Writes the message and yields the status: `return FAIL(error, PRILL_BAD_INPUT, "radius %g is negative", radius);`
#define FAIL(error, status, ...) (error_write((error), __VA_ARGS__), (status))

PRINTF_LIKE(2) void error_write(prill_error *error, const char *format, ...);

// Puts text, such as a file and a line, before the message.
PRINTF_LIKE(2) void error_prefix(prill_error *error, const char *format, ...);

#endif
