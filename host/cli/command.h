// A command of the program. Each has a file of its own, and a row in the table of main.c.
#ifndef PRILL_CLI_COMMAND_H
#define PRILL_CLI_COMMAND_H

#include "cli/options.h"

// The status, and so the exit code, of a command that ran but whose checks failed.
#define CHECK_FAILED ((prill_status)1)

#define PROGRAM_SUMMARY "simulate large numbers of spheres"

typedef struct command {
    const char *name;
    const char *operand; // as the help shows it: empty for none, and in brackets if it may be left out
    bool has_two_operands;
    bool reads_files;                  // its operands may be paths
    void (*print_names)(FILE *stream); // the other things that they may be, each after a space; may be null
    const char *summary;
    const char *example;
    const char *const *options; // their names, then null
    prill_status (*perform)(const options *given, prill_error *error);
} command;

extern const command run_command, view_command, meet_command, check_command, convert_command, init_command,
    bench_command, validate_command, devices_command, schema_command, manual_command, completion_command;

#endif
