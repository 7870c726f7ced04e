#include "support/scratch.h"

#include "base/memory.h"

#include <ftw.h>
#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// Criterion runs each test in a process of its own.
static char folder[] = "/tmp/prill-test-XXXXXX";
static char *samples;
static ARRAY(char *) texts;

static const char *kept(char *text) {
    cr_assert_eq(ARRAY_PUSH(texts, text, NULL), PRILL_OK);
    return text;
}

void enter_scratch_folder(void) {
    const char *named = getenv("PRILL_SAMPLES");
    if (named && *named) {
        samples = realpath(named, NULL);
        cr_assert_not_null(samples, "PRILL_SAMPLES names %s, which does not exist", named);
    }
    cr_assert_not_null(mkdtemp(folder));
    cr_assert_eq(chdir(folder), 0);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void leave_scratch_folder(void) {
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

bool is_long_run(void) {
    return getenv("PRILL_LONG_TESTS") != NULL;
}

void skip_unless_long_run(void) {
    if (!is_long_run())
        cr_skip_test("PRILL_LONG_TESTS is not set");
}

const char *write_file(const char *path, const char *text) {
    FILE *stream = fopen(path, "wb");
    cr_assert_not_null(stream, "cannot write %s", path);
    fputs(text, stream);
    cr_assert_eq(fclose(stream), 0);
    return path;
}

const char *read_file(const char *path) {
    FILE *stream = fopen(path, "rb");
    cr_assert_not_null(stream, "cannot read %s", path);
    char *text = NULL;
    size_t room = 0;
    const bool is_empty = getdelim(&text, &room, '\0', stream) < 0;
    fclose(stream);
    kept(text);
    return is_empty ? "" : text;
}

const char *formatted(const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    cr_assert_geq(length, 0);
    return kept(text);
}

const char *sample_path(const char *name) {
    const char *named = samples ? samples : getenv("PRILL_SAMPLES");
    if (!named || !*named)
        cr_skip_test("PRILL_SAMPLES is not set");
    return formatted("%s/%s", named, name);
}

void use_comma_locale(void) {
    if (!setlocale(LC_ALL, COMMA_LOCALE))
        cr_skip_test("the locale " COMMA_LOCALE " is not installed");
    cr_assert_str_eq(localeconv()->decimal_point, ",");
}

void expect_text(const char *text, const char *part) {
    cr_expect_not_null(strstr(text, part), "expected \"%s\" in: %s", part, text);
}
