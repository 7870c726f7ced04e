// The program prill-mpi: `prill run`, shared among the ranks that MPI has started.
#include "base/error.h"
#include "cli/compilers.h"
#include "cli/dispatch.h"
#include "cli/interrupt.h"
#include "mpi/job.h"
#include "opencl/runtime/device.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static prill_status run_in_turn(const options *given, prill_error *error) {
    options all = *given;
    all.reports_ranks = true;
    char index_text[24];
    if (given->ranks && given->backend != PRILL_BACKEND_REFERENCE) {
        size_t index;
        TRY(device_in_turn(given->device, given->ranks->place_on_host, &index, error));
        snprintf(index_text, sizeof index_text, "%zu", index);
        all.device = index_text;
    }
    return run_command.perform(&all, error);
}

// PoCL would start a thread on every core of the machine, in every rank.
static void share_cores(uint32_t ranks_on_host) {
    cpu_set_t allowed;
    const long share = sysconf(_SC_NPROCESSORS_ONLN) / ranks_on_host;
    const long bound = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : share;
    char threads[24];
    snprintf(threads, sizeof threads, "%ld", share < 1 ? 1 : share < bound ? share : bound);
    setenv("POCL_MAX_PTHREAD_COUNT", threads, false);
}

// The descriptors stay as they are, for what a driver or MPI has to say.
static void fall_silent(void) {
    FILE *nowhere = fopen("/dev/null", "we");
    if (nowhere)
        stdout = stderr = nowhere;
}

int main(int count, char **arguments) {
    interrupt_at_once();
    if (count > 1 && strcmp(arguments[1], COMPILER_FLAG) == 0)
        return serve_as_compiler(count - 2, arguments + 2);
    communicator *ranks = job_begin();
    share_cores(job_ranks_on_host());
    if (!is_leader(ranks))
        fall_silent();
    command run = run_command;
    run.perform = run_in_turn;
    run.example = "mpirun -np 4 prill-mpi run gas --steps 100 --out results";
    const program self = {"prill-mpi", run.example, (const command *const[]){&run, NULL},
                          ranks->size > 1 ? ranks : NULL};
    prill_error error;
    const prill_status status = count < 2 ? respond(&self, 1, (char *[]){(char[]){"--help"}, NULL}, &error)
                                          : respond(&self, count - 1, arguments + 1, &error);
    if (status != PRILL_OK)
        job_fail(interrupt_exit_code() ? interrupt_exit_code() : (int)status, error.message);
    job_end();
    return interrupt_exit_code();
}
