// The program prill: its commands, and turning a result into a message and an exit code.
#include "base/error.h"
#include "cli/compilers.h"
#include "cli/dispatch.h"
#include "cli/interrupt.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const command *const commands[] = {&run_command,
                                          &view_command,
                                          &meet_command,
                                          &check_command,
                                          &convert_command,
                                          &init_command,
                                          &bench_command,
                                          &validate_command,
                                          &devices_command,
                                          &schema_command,
                                          &manual_command,
                                          &completion_command,
                                          NULL};

static const program prill = {"prill", "prill init box && prill run box.yaml", commands, NULL};

static long number_in(const char *variable) {
    const char *text = getenv(variable);
    return text ? strtol(text, NULL, 10) : 0;
}

// Each copy would simulate the whole scene, into the same files. Open MPI sets the first two variables, and MPICH and
// its kin the others. A launcher ends all copies as soon as one fails, so the rest wait for the first to speak.
static bool is_one_of_many(void) {
    const long copies = number_in("OMPI_COMM_WORLD_SIZE") | number_in("PMI_SIZE");
    if (copies < 2)
        return false;
    if (number_in("OMPI_COMM_WORLD_RANK") | number_in("PMI_RANK"))
        sleep(1);
    else
        fprintf(
            stderr,
            "prill: mpirun has started %ld copies, which would each do the same; prill-mpi shares one run among them\n",
            copies);
    return true;
}

int main(int count, char **arguments) {
    if (count < 2) {
        print_overview(&prill, stderr);
        return PRILL_BAD_INPUT;
    }
    interrupt_at_once();
    if (strcmp(arguments[1], COMPILER_FLAG) == 0)
        return serve_as_compiler(count - 2, arguments + 2);
    if (is_one_of_many())
        return PRILL_BAD_INPUT;
    prill_error error;
    const prill_status status = respond(&prill, count - 1, arguments + 1, &error);
    if (status != PRILL_OK)
        fprintf(stderr, "prill: %s\n", error.message);
    return interrupt_exit_code() ? interrupt_exit_code() : (int)status;
}
