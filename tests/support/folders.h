// Looking into the folders that runs leave.
#ifndef PRILL_TESTS_FOLDERS_H
#define PRILL_TESTS_FOLDERS_H

#include "support/program.h"

#include <stdbool.h>

#define EVENTFUL PRILL_SOURCE_DIR "/tests/data/eventful"

typedef struct file_bytes {
    char *bytes; // to be freed
    size_t count;
} file_bytes;

file_bytes bytes_of(const char *path);
void write_bytes(const char *path, const char *bytes, size_t count);
bool exists(const char *path);
size_t count_files(const char *pattern);

// They must hold files of the same names, with the same bytes in all but the checkpoint and the summary.
void expect_same_output(const char *folder, const char *expected_folder);

// Of a folder's stats.csv, whose names must need no quotes. Rows count from 0.
size_t stats_rows(const char *folder);
double stats_cell(const char *folder, size_t row, const char *column);

const char *hash_of(outcome run);

// Of two runs' results: all but those that depend on the clock, or on how the device's buffers have grown.
void expect_same_figures(const json_t *found, json_t *expected);

void expect_exit(outcome run, int exit_code, const char *message);

#endif
