// From a program's arguments to one of its commands.
#ifndef PRILL_CLI_DISPATCH_H
#define PRILL_CLI_DISPATCH_H

#include "cli/command.h"

typedef struct program {
    const char *name, *example;
    const command *const *commands; // then null
    communicator *ranks;            // null unless there are several
} program;

void print_overview(const program *self, FILE *stream);

// `arguments` starts with the command's name.
prill_status respond(const program *self, int count, char **arguments, prill_error *error);

#endif
