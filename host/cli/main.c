// Chooses the command, and turns its result into a message and an exit code.
#include "base/error.h"
#include "cli/command.h"
#include "cli/compilers.h"
#include "cli/interrupt.h"
#include "io/text/spelling.h"

#include <errno.h>
#include <string.h>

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

static void print_overview(FILE *stream) {
    fputs("prill - " PROGRAM_SUMMARY "\n\nUsage: prill COMMAND [OPTIONS]\n\nCommands:\n", stream);
    for (const command *const *each = commands; *each; each++)
        fprintf(stream, "  %-11s %s\n", (*each)->name, (*each)->summary);
    fputs("\n`prill COMMAND --help` lists a command's options, and `prill --version` gives the version.\n"
          "\nExample:\n  prill init box && prill run box.yaml\n",
          stream);
}

static void print_help(const command *chosen) {
    printf("Usage: prill %s [OPTIONS]%s%s\n\n%s\n\nOptions:\n", chosen->name, *chosen->operand ? " " : "",
           chosen->operand, chosen->summary);
    for (const option_row *option = NULL; (option = option_after(option, chosen->options));)
        printf("  --%s %-*s %s\n", option->name, 15 - (int)strlen(option->name), option->value,
               option_help(option).text);
    printf("\nExample:\n  %s\n", chosen->example);
}

static prill_status perform(const command *chosen, const options *given, prill_error *error) {
    if (given->help) {
        print_help(chosen);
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

static prill_status dispatch(int count, char **arguments, prill_error *error) {
    suggestion search = {.typed = arguments[0]};
    for (const command *const *each = commands; *each; each++) {
        suggestion_consider(&search, (*each)->name);
        if (strcmp((*each)->name, arguments[0]) != 0)
            continue;
        options given;
        prill_status status = options_parse(count, arguments, (*each)->options, &given, error);
        given.commands = commands;
        if (status == PRILL_OK)
            status = perform(*each, &given, error);
        options_release(&given);
        return status;
    }
    if (near_spelling(&search))
        return FAIL(error, PRILL_BAD_INPUT, "unknown command \"%s\"; did you mean \"%s\"?", arguments[0],
                    search.nearest);
    return FAIL(error, PRILL_BAD_INPUT, "unknown command \"%s\"; `prill --help` lists the commands", arguments[0]);
}

static prill_status respond(int count, char **arguments, prill_error *error) {
    const char *first = arguments[0];
    if (strcmp(first, "--version") == 0)
        puts("prill " PRILL_VERSION);
    else if (strcmp(first, "help") == 0 && count == 2)
        TRY(dispatch(2, (char *[]){arguments[1], (char[]){"--help"}, NULL}, error));
    else if (strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0 || strcmp(first, "help") == 0)
        print_overview(stdout);
    else
        TRY(dispatch(count, arguments, error));
    if (fflush(stdout) != 0 || ferror(stdout))
        return FAIL(error, PRILL_SYSTEM_FAILURE, "cannot write to standard output: %s", strerror(errno));
    return PRILL_OK;
}

int main(int count, char **arguments) {
    if (count < 2) {
        print_overview(stderr);
        return PRILL_BAD_INPUT;
    }
    interrupt_at_once();
    if (strcmp(arguments[1], COMPILER_FLAG) == 0)
        return serve_as_compiler(count - 2, arguments + 2);
    prill_error error;
    const prill_status status = respond(count - 1, arguments + 1, &error);
    if (status != PRILL_OK)
        fprintf(stderr, "prill: %s\n", error.message);
    return interrupt_exit_code() ? interrupt_exit_code() : (int)status;
}
