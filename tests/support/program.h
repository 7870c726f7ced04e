// Running the real program from a test, in the test's own folder.
#ifndef PRILL_TESTS_PROGRAM_H
#define PRILL_TESTS_PROGRAM_H

#include "support/scratch.h"

#include <jansson.h>
#include <sys/types.h>

#define ARGUMENTS(...) ((const char *const[]){PRILL_PROGRAM, __VA_ARGS__, NULL})
#define PRILL(...) finish_program(start_program(ARGUMENTS(__VA_ARGS__), NULL))

#define COMPILING_NOTICE "prill: compiling the kernels for this device; later runs will find them in the cache\n"

typedef struct outcome {
    int exit_code;
    const char *output, *messages; // without the notice of compiling, which depends on the cache and the clock
} outcome;

// Standard error goes to `terminal` unless that is null.
pid_t start_program(const char *const *arguments, const char *terminal);

// Fails the test if a signal killed the program.
outcome finish_program(pid_t process);

// Fails the test unless the program succeeded, and printed one JSON object and nothing else. The object lasts until
// the test ends.
json_t *json_result(outcome run);

// Fails the test unless the field is a number.
double json_field(const json_t *result, const char *name);

#endif
