// The files in a run's folder. Files of other names are never touched.
#ifndef PRILL_IO_RUN_FOLDER_H
#define PRILL_IO_RUN_FOLDER_H

#include "io/formats/vtk/pvd.h"
#include "model/probe.h"

#include <limits.h>

#define CHECKPOINT_FILE "checkpoint.h5"
#define STATS_FILE "stats.csv"
#define SUMMARY_FILE "summary.json"
#define FRAME_FOLDER "frames"
#define PIECES_EXTENSION "pvtp"

enum { FRAME_PARTS = PART_GRID }; // that have one series each; every grid has its own

typedef struct path_text {
    char text[PATH_MAX + 128]; // so that one which is cut short is too long to name any file
} path_text;

typedef struct frame_file {
    uint64_t step;
    series_part part;
    char grid[PROBE_NAME_BYTES];      // the name of its probe, or empty
    char name[64 + PROBE_NAME_BYTES]; // within the run's folder, as in frames/spheres_000001000.vtp
} frame_file;

typedef ARRAY(frame_file) frame_list;

path_text path_in(const char *folder, const char *name);

path_text index_path(const char *folder, series_part part);

path_text grid_index_path(const char *folder, const char *grid);

frame_file grid_file_for(uint64_t step, const char *grid);
frame_file frame_file_for(uint64_t step, series_part part, const char *extension);

// Adds the folder's frames to an empty list, by step and then by part.
prill_status run_folder_frames(const char *folder, frame_list *frames, prill_error *error);

// The name of a file that a run has left in the folder, or null.
const char *run_folder_occupant(const char *folder);

// Also makes those above it. It may exist already.
prill_status run_folder_make(const char *folder, prill_error *error);

// Makes the folder where that is needed, removes what a killed run left half written, and keeps other runs out until
// the descriptor is closed. That is negative if there is none.
prill_status run_folder_claim(const char *folder, int *descriptor, prill_error *error);

// Removes the frames from this step on, those that are half written, the indexes and the summary.
prill_status run_folder_trim(const char *folder, uint64_t first_step, prill_error *error);

// Removes all of a run's files.
prill_status run_folder_clear(const char *folder, prill_error *error);

// Makes the names that files have now outlast a loss of power.
void run_folder_sync(const char *folder);

#endif
