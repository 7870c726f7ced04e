#include "cli/dispatch.h"

#include "base/error.h"
#include "io/text/spelling.h"

#include <errno.h>
#include <string.h>

void print_overview(const program *self, FILE *stream) {
    fprintf(stream, "%s - " PROGRAM_SUMMARY "\n\nUsage: %s COMMAND [OPTIONS]\n\nCommands:\n", self->name, self->name);
    for (const command *const *each = self->commands; *each; each++)
        fprintf(stream, "  %-11s %s\n", (*each)->name, (*each)->summary);
    fprintf(
        stream,
        "\n`%s COMMAND --help` lists a command's options, and `%s --version` gives the version.\n\nExample:\n  %s\n",
        self->name, self->name, self->example);
}

static void print_help(const program *self, const command *chosen) {
    printf("Usage: %s %s [OPTIONS]%s%s\n\n%s\n\nOptions:\n", self->name, chosen->name, *chosen->operand ? " " : "",
           chosen->operand, chosen->summary);
    for (const option_row *option = NULL; (option = option_after(option, chosen->options));)
        printf("  --%s %-*s %s\n", option->name, 15 - (int)strlen(option->name), option->value,
               option_help(option).text);
    printf("\nExample:\n  %s\n", chosen->example);
}

static prill_status perform(const program *self, const command *chosen, const options *given, prill_error *error) {
    if (given->help) {
        print_help(self, chosen);
        return PRILL_OK;
    }
    if (given->operand && !*chosen->operand)
        return FAIL(error, PRILL_BAD_INPUT, "unexpected argument \"%s\"", given->operand);
    if (given->second_operand && !chosen->has_two_operands)
        return FAIL(error, PRILL_BAD_INPUT, "unexpected argument \"%s\" after \"%s\"", given->second_operand,
                    given->operand);
    if (!(chosen->has_two_operands ? given->second_operand : given->operand) && *chosen->operand &&
        *chosen->operand != '[')
        return FAIL(error, PRILL_BAD_INPUT, "%s needs %s, as in `%s`", chosen->name, chosen->operand, chosen->example);
    return chosen->perform(given, error);
}

static prill_status dispatch(const program *self, int count, char **arguments, prill_error *error) {
    suggestion search = {.typed = arguments[0]};
    for (const command *const *each = self->commands; *each; each++) {
        suggestion_consider(&search, (*each)->name);
        if (strcmp((*each)->name, arguments[0]) != 0)
            continue;
        options given;
        prill_status status = options_parse(count, arguments, (*each)->options, &given, error);
        given.commands = self->commands;
        given.ranks = self->ranks;
        if (status == PRILL_OK)
            status = perform(self, *each, &given, error);
        options_release(&given);
        return status;
    }
    if (near_spelling(&search))
        return FAIL(error, PRILL_BAD_INPUT, "unknown command \"%s\"; did you mean \"%s\"?", arguments[0],
                    search.nearest);
    return FAIL(error, PRILL_BAD_INPUT, "unknown command \"%s\"; `%s --help` lists the commands", arguments[0],
                self->name);
}

prill_status respond(const program *self, int count, char **arguments, prill_error *error) {
    const char *first = arguments[0];
    if (strcmp(first, "--version") == 0)
        puts("prill " PRILL_VERSION);
    else if (strcmp(first, "help") == 0 && count == 2)
        TRY(dispatch(self, 2, (char *[]){arguments[1], (char[]){"--help"}, NULL}, error));
    else if (strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0 || strcmp(first, "help") == 0)
        print_overview(self, stdout);
    else
        TRY(dispatch(self, count, arguments, error));
    if (fflush(stdout) != 0 || ferror(stdout))
        return FAIL(error, PRILL_SYSTEM_FAILURE, "cannot write to standard output: %s", strerror(errno));
    return PRILL_OK;
}
