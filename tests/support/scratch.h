// Files for a test: a folder of its own, and the published samples.
#ifndef PRILL_TESTS_SCRATCH_H
#define PRILL_TESTS_SCRATCH_H

#include <criterion/criterion.h>
#include <stdbool.h>
#include <string.h>

// A suite's .init and .fini: the test runs in a new, empty folder, which is then removed.
void enter_scratch_folder(void);
void leave_scratch_folder(void);

// Returns `path`.
const char *write_file(const char *path, const char *text);

// The text lasts until the test ends.
const char *read_file(const char *path);
__attribute__((format(printf, 1, 2))) const char *formatted(const char *format, ...);

// The path of a file in the folder that PRILL_SAMPLES names. Skips the test where that is not set.
const char *sample_path(const char *name);

// Whether PRILL_LONG_TESTS is set. Without it the suite fits in CI's time: some tests are shortened, and others
// skipped.
bool is_long_run(void);
void skip_unless_long_run(void);

// Gives the process a locale whose decimal mark is a comma. Skips the test where there is none.
#define COMMA_LOCALE "de_DE.UTF-8"
void use_comma_locale(void);

void expect_text(const char *text, const char *part);

#endif
