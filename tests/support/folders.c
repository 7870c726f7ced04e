#include "support/folders.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

file_bytes bytes_of(const char *path) {
    struct stat about;
    FILE *stream = fopen(path, "rb");
    cr_assert(stream && stat(path, &about) == 0, "cannot read %s", path);
    const file_bytes found = {malloc((size_t)about.st_size + 1), (size_t)about.st_size};
    cr_assert_eq(fread(found.bytes, 1, found.count, stream), found.count);
    fclose(stream);
    return found;
}

void write_bytes(const char *path, const char *bytes, size_t count) {
    FILE *stream = fopen(path, "wb");
    cr_assert(stream && fwrite(bytes, 1, count, stream) == count && fclose(stream) == 0, "cannot write %s", path);
}

bool exists(const char *path) {
    return access(path, F_OK) == 0;
}

size_t count_files(const char *pattern) {
    glob_t found = {0};
    glob(pattern, GLOB_BRACE, NULL, &found);
    const size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

void expect_same_output(const char *folder, const char *expected_folder) {
    glob_t expected;
    cr_assert_eq(glob(formatted("%s/{*.*,frames/*}", expected_folder), GLOB_BRACE, NULL, &expected), 0);
    cr_expect_eq(count_files(formatted("%s/{*.*,frames/*}", folder)), expected.gl_pathc);
    for (size_t i = 0; i < expected.gl_pathc; i++) {
        const char *name = expected.gl_pathv[i] + strlen(expected_folder);
        const file_bytes wanted = bytes_of(expected.gl_pathv[i]), found = bytes_of(formatted("%s%s", folder, name));
        if (strcmp(name, "/checkpoint.h5") != 0 && strcmp(name, "/summary.json") != 0)
            cr_expect(found.count == wanted.count && memcmp(found.bytes, wanted.bytes, found.count) == 0,
                      "%s%s differs from %s", folder, name, expected.gl_pathv[i]);
        free(wanted.bytes);
        free(found.bytes);
    }
    globfree(&expected);
}

size_t stats_rows(const char *folder) {
    size_t lines = 0;
    for (const char *text = read_file(formatted("%s/stats.csv", folder)); *text; text++)
        lines += *text == '\n';
    return lines - 1;
}

double stats_cell(const char *folder, size_t row, const char *column) {
    cr_assert_lt(row, stats_rows(folder));
    const char *name = read_file(formatted("%s/stats.csv", folder)), *cell = name;
    for (size_t line = 0; line <= row; line++)
        cell = strchr(cell, '\n') + 1;
    while (strcspn(name, ",\n") != strlen(column) || strncmp(name, column, strlen(column)) != 0) {
        name += strcspn(name, ",\n");
        cr_assert_eq(*name++, ',', "stats.csv has no column %s", column);
        cell += strcspn(cell, ",") + 1;
    }
    return strtod(cell, NULL);
}

const char *hash_of(outcome run) {
    return json_string_value(json_object_get(json_result(run), "state_hash"));
}

void expect_same_figures(const json_t *found, json_t *expected) {
    const char *name;
    const json_t *value;
    json_object_foreach(expected, name, value) {
        if (!strstr(name, "second") && strcmp(name, "device_bytes") != 0)
            cr_expect(json_equal(json_object_get(found, name), value), "%s differs", name);
    }
}

void expect_exit(outcome run, int exit_code, const char *message) {
    cr_expect_eq(run.exit_code, exit_code, "exit code %d: %s", run.exit_code, run.messages);
    expect_text(run.messages, message);
}
