// This only saves time, so nothing here fails: the world compiles whatever is then missing from the cache.
#include "cli/compilers.h"

#include "opencl/backend.h"
#include "opencl/runtime/cache.h"
#include "opencl/runtime/compiling.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

// A copy's arguments are the device's name and lanes, and then each program's file, chosen file and options.
enum { DEVICE_WORDS = 2, DEF_WORDS = 3 };

typedef struct job_list {
    program_def defs[MOST_FORETOLD];
    size_t count;
} job_list;

// The jobs' numbers wait in a pipe, a byte each, so whichever process is free takes the next.
static void take_jobs(device *target, const job_list *jobs, int queue) {
    unsigned char job;
    while (read(queue, &job, 1) == 1 && job < jobs->count)
        opencl_compile(target, &jobs->defs[job]);
}

int serve_as_compiler(int count, char **arguments) {
    if (count < DEVICE_WORDS)
        return PRILL_BAD_INPUT;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    job_list jobs = {0};
    for (int at = DEVICE_WORDS; at + DEF_WORDS <= count && jobs.count < MOST_FORETOLD; at += DEF_WORDS) {
        program_def *def = &jobs.defs[jobs.count++];
        def->file = arguments[at];
        snprintf(def->chosen, sizeof def->chosen, "%s", arguments[at + 1]);
        add_options(def, "%s", arguments[at + 2]);
    }
    device target;
    prill_error ignored;
    const prill_status status = device_open(arguments[0], (uint32_t)strtoul(arguments[1], NULL, 10), &target, &ignored);
    if (status == PRILL_OK)
        take_jobs(&target, &jobs, STDIN_FILENO);
    _exit((int)status); // the first process is waiting, and closing the device takes PoCL a fifth of a second
}

static bool start_copy(const device *target, const job_list *jobs, int queue, pid_t *copy) {
    char lanes[16];
    snprintf(lanes, sizeof lanes, "%u", target->info.lanes);
    const char *words[2 + DEVICE_WORDS + DEF_WORDS * MOST_FORETOLD + 1] = {"prill", COMPILER_FLAG, target->info.name,
                                                                           lanes};
    const char **next = words + 2 + DEVICE_WORDS;
    for (size_t j = 0; j < jobs->count; j++) {
        *next++ = jobs->defs[j].file;
        *next++ = jobs->defs[j].chosen;
        *next++ = jobs->defs[j].options;
    }
    posix_spawn_file_actions_t files;
    if (posix_spawn_file_actions_init(&files) != 0)
        return false;
    const bool started = posix_spawn_file_actions_adddup2(&files, queue, STDIN_FILENO) == 0 &&
                         posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0) == 0 &&
                         posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO) == 0 &&
                         posix_spawn(copy, "/proc/self/exe", &files, NULL, (char *const *)words, environ) == 0;
    posix_spawn_file_actions_destroy(&files);
    return started;
}

static void share_jobs(device *target, const job_list *jobs) {
    int queue[2];
    if (pipe2(queue, O_CLOEXEC) != 0)
        return;
    for (unsigned char job = 0; job < jobs->count && write(queue[1], &job, 1) == 1;)
        job++;
    close(queue[1]);
    pid_t copies[MOST_FORETOLD];
    size_t started = 0;
    while (started + 1 < jobs->count && started + 1 < target->info.compute_units &&
           start_copy(target, jobs, queue[0], &copies[started]))
        started++;
    take_jobs(target, jobs, queue[0]);
    close(queue[0]);
    on_compile_event(COMPILING_BEGINS, target);
    while (started)
        waitpid(copies[--started], NULL, 0);
    on_compile_event(COMPILING_ENDS, target);
}

// PoCL does not tell what its cache holds, so a mark stands for each program that has been through here.
static uint64_t mark_of(const device *target, const program_def *def) {
    char purpose[sizeof *def + 128];
    snprintf(purpose, sizeof purpose, "%s %s %s", def->file, def->chosen, def->options);
    return kernels_key(&target->info, purpose);
}

void on_programs_foretold(device *target, const program_def *defs, size_t count) {
    const char *uses_cache = getenv("POCL_KERNEL_CACHE");
    if (target->info.compute_units < 2 || (uses_cache && strcmp(uses_cache, "1") != 0))
        return;
    job_list jobs = {0};
    for (size_t r = 0; r < count; r++)
        if (!cache_has_mark(mark_of(target, &defs[r]), "compiled"))
            jobs.defs[jobs.count++] = defs[r];
    if (jobs.count > 1)
        share_jobs(target, &jobs);
    for (size_t j = 0; j < jobs.count; j++)
        cache_mark(mark_of(target, &jobs.defs[j]), "compiled");
}
