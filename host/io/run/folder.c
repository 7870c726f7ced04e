#include "io/run/folder.h"

#include "base/error.h"
#include "io/checkpoint/run_state.h"
#include "model/model.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define DRAFT_SUFFIX ".part[0-9]*"
#define GRID_PREFIX "grid_"

// The checkpoint is first, so that it is removed before the files that it counts on.
static const char *const own_files[] = {CHECKPOINT_FILE, STATS_FILE,     SUMMARY_FILE, "spheres.pvd",
                                        "walls.pvd",     "contacts.pvd", "bonds.pvd"};

enum { FIRST_INDEX = COUNT_OF(own_files) - FRAME_PARTS };

typedef prill_status visitor(const char *folder, const char *name, void *subject, prill_error *error);

static prill_status fail_to(const char *verb, const char *path, prill_error *error) {
    const bool is_bad_path = errno == ENOTDIR || errno == ENAMETOOLONG;
    return FAIL(error, is_bad_path ? PRILL_BAD_INPUT : PRILL_SYSTEM_FAILURE, "cannot %s %s: %s", verb, path,
                strerror(errno));
}

path_text path_in(const char *folder, const char *name) {
    path_text made;
    const bool has_slash = *folder && folder[strlen(folder) - 1] == '/';
    snprintf(made.text, sizeof made.text, "%s%s%s", folder, has_slash ? "" : "/", name);
    return made;
}

path_text index_path(const char *folder, series_part part) {
    return path_in(folder, own_files[FIRST_INDEX + part]);
}

frame_file frame_file_for(uint64_t step, series_part part, const char *extension) {
    frame_file made = {.step = step, .part = part};
    snprintf(made.name, sizeof made.name, FRAME_FOLDER "/%s_%09" PRIu64 ".%s", part_names[part], step, extension);
    return made;
}

path_text grid_index_path(const char *folder, const char *grid) {
    char name[16 + PROBE_NAME_BYTES];
    snprintf(name, sizeof name, GRID_PREFIX "%s.pvd", grid);
    return path_in(folder, name);
}

frame_file grid_file_for(uint64_t step, const char *grid) {
    frame_file made = {.step = step, .part = PART_GRID};
    snprintf(made.grid, sizeof made.grid, "%s", grid);
    snprintf(made.name, sizeof made.name, FRAME_FOLDER "/" GRID_PREFIX "%s_%09" PRIu64 ".vti", grid, step);
    return made;
}

// Whether `name` is this frame's, with the pattern after it.
static bool is_name_of(const frame_file *frame, const char *name, const char *suffix) {
    const char *own = frame->name + strlen(FRAME_FOLDER "/");
    return strncmp(name, own, strlen(own)) == 0 && fnmatch(suffix, name + strlen(own), 0) == 0;
}

// A grid's name may have digits and underscores of its own.
static bool is_grid_frame(const char *name, const char *suffix, frame_file *frame) {
    const char *first = name + strlen(GRID_PREFIX), *last = strrchr(name, '_');
    char grid[PROBE_NAME_BYTES];
    if (last < first || snprintf(grid, sizeof grid, "%.*s", (int)(last - first), first) >= PROBE_NAME_BYTES)
        return false;
    *frame = grid_file_for(strtoull(last + 1, NULL, 10), grid);
    return is_name_of(frame, name, suffix);
}

// Whether `name` is any frame's, with this pattern after it.
static bool is_frame(const char *name, const char *suffix, frame_file *frame) {
    if (strncmp(name, GRID_PREFIX, strlen(GRID_PREFIX)) == 0)
        return is_grid_frame(name, suffix, frame);
    const uint64_t step = strtoull(name + strcspn(name, "0123456789"), NULL, 10);
    for (series_part part = 0; part < PART_GRID; part++) {
        for (size_t kind = 0; kind <= FRAMES_NONE; kind++) {
            *frame = frame_file_for(step, part, kind < FRAMES_NONE ? frame_words[kind] : PIECES_EXTENSION);
            if (is_name_of(frame, name, suffix))
                return true;
        }
    }
    return false;
}

// Whether it is one rank's piece of a frame, with this pattern after it.
static bool is_piece(const char *name, const char *suffix, frame_file *frame) {
    *frame = frame_file_for(strtoull(name + strcspn(name, "0123456789"), NULL, 10), PART_SPHERES, "");
    char pattern[64];
    snprintf(pattern, sizeof pattern, "[0-9]*.vtp%s", suffix);
    return is_name_of(frame, name, pattern);
}

// A folder that does not exist has no files.
static prill_status visit_files(const char *folder, visitor *visit, void *subject, prill_error *error) {
    DIR *listing = opendir(folder);
    if (!listing)
        return errno == ENOENT ? PRILL_OK : fail_to("read", folder, error);
    prill_status status = PRILL_OK;
    for (const struct dirent *entry; status == PRILL_OK && (entry = readdir(listing));)
        status = visit(folder, entry->d_name, subject, error);
    closedir(listing);
    return status;
}

static prill_status list_frame(const char *folder, const char *name, void *frames, prill_error *error) {
    (void)folder;
    frame_file frame;
    return is_frame(name, "", &frame) ? ARRAY_PUSH(*(frame_list *)frames, frame, error) : PRILL_OK;
}

static int compare_frames(const void *a, const void *b) {
    const frame_file *one = a, *other = b;
    return one->step != other->step ? (one->step > other->step ? 1 : -1) : compare_words(one->part, other->part);
}

prill_status run_folder_frames(const char *folder, frame_list *frames, prill_error *error) {
    TRY(visit_files(path_in(folder, FRAME_FOLDER).text, list_frame, frames, error));
    if (frames->count)
        qsort(frames->items, frames->count, sizeof *frames->items, compare_frames);
    return PRILL_OK;
}

const char *run_folder_occupant(const char *folder) {
    for (size_t i = 0; i < COUNT_OF(own_files); i++)
        if (access(path_in(folder, own_files[i]).text, F_OK) == 0)
            return own_files[i];
    frame_list frames = {0};
    run_folder_frames(folder, &frames, NULL);
    free(frames.items);
    return frames.count ? FRAME_FOLDER : NULL;
}

prill_status run_folder_make(const char *folder, prill_error *error) {
    path_text path;
    snprintf(path.text, sizeof path.text, "%s", folder);
    for (char *end = path.text + 1;; end++) {
        const char mark = *end;
        if (mark && mark != '/')
            continue;
        *end = '\0';
        if (mkdir(path.text, 0777) != 0 && errno != EEXIST)
            return fail_to("make the folder", path.text, error);
        *end = mark;
        if (!mark)
            return PRILL_OK;
    }
}

static prill_status remove_path(path_text path, prill_error *error) {
    return unlink(path.text) == 0 || errno == ENOENT ? PRILL_OK : fail_to("remove", path.text, error);
}

static prill_status remove_file(const char *folder, const char *name, prill_error *error) {
    return remove_path(path_in(folder, name), error);
}

static prill_status trim_frame(const char *folder, const char *name, void *first_step, prill_error *error) {
    frame_file frame;
    if (is_frame(name, DRAFT_SUFFIX, &frame) || is_piece(name, DRAFT_SUFFIX, &frame) ||
        ((is_frame(name, "", &frame) || is_piece(name, "", &frame)) && frame.step >= *(uint64_t *)first_step))
        return remove_file(folder, name, error);
    return PRILL_OK;
}

// A grid's index is known by its frames, so that no other file of such a name goes.
static prill_status trim_grid_index(const char *frames, const char *name, void *folder, prill_error *error) {
    (void)frames;
    frame_file frame;
    if (!is_frame(name, "", &frame) || frame.part != PART_GRID)
        return PRILL_OK;
    return remove_path(grid_index_path(folder, frame.grid), error);
}

static prill_status trim_draft(const char *folder, const char *name, void *unused, prill_error *error) {
    (void)unused;
    if (fnmatch(GRID_PREFIX "*.pvd" DRAFT_SUFFIX, name, 0) == 0)
        return remove_file(folder, name, error);
    for (size_t i = 0; i < COUNT_OF(own_files); i++)
        if (strncmp(name, own_files[i], strlen(own_files[i])) == 0 &&
            fnmatch(DRAFT_SUFFIX, name + strlen(own_files[i]), 0) == 0)
            return remove_file(folder, name, error);
    return PRILL_OK;
}

// A file system that has no locks does without.
prill_status run_folder_claim(const char *folder, int *descriptor, prill_error *error) {
    *descriptor = -1;
    TRY(run_folder_make(folder, error));
    *descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (*descriptor < 0 || access(folder, W_OK) != 0)
        return fail_to("write into the folder", folder, error);
    if (flock(*descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return FAIL(error, PRILL_BAD_INPUT, "another run is writing into %s just now", folder);
    return visit_files(folder, trim_draft, NULL, error);
}

prill_status run_folder_trim(const char *folder, uint64_t first_step, prill_error *error) {
    TRY(remove_file(folder, SUMMARY_FILE, error));
    for (size_t i = FIRST_INDEX; i < COUNT_OF(own_files); i++)
        TRY(remove_file(folder, own_files[i], error));
    TRY(visit_files(path_in(folder, FRAME_FOLDER).text, trim_grid_index, (char *)folder, error));
    return visit_files(path_in(folder, FRAME_FOLDER).text, trim_frame, &first_step, error);
}

prill_status run_folder_clear(const char *folder, prill_error *error) {
    for (size_t i = 0; i < COUNT_OF(own_files); i++)
        TRY(remove_file(folder, own_files[i], error));
    return run_folder_trim(folder, 0, error);
}

// Some file systems cannot do this, and lose nothing by it while the power stays on.
void run_folder_sync(const char *folder) {
    const char *const parts[] = {FRAME_FOLDER, ""};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const int descriptor = open(path_in(folder, parts[i]).text, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        if (descriptor >= 0) {
            fsync(descriptor);
            close(descriptor);
        }
    }
}
