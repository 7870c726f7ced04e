// prill manual: the table of commands and options, as a manual page.
#include "cli/command.h"

// A line of plain text, with what roff would take for its own escaped.
static void print_line(const char *text) {
    fputs("\\&", stdout);
    for (; *text; text++)
        if (*text == '-' || *text == '\\' || *text == '\'')
            fputs(*text == '-' ? "\\-" : *text == '\\' ? "\\e" : "\\(aq", stdout);
        else
            putchar(*text);
    putchar('\n');
}

static void print_command(const command *shown) {
    printf(".SS prill %s [OPTIONS]%s%s\n", shown->name, *shown->operand ? " " : "", shown->operand);
    print_line(shown->summary);
    for (const option_row *option = NULL; (option = option_after(option, shown->options));) {
        if (option->offset == offsetof(options, help))
            continue;
        printf(".TP\n\\fB\\-\\-%s\\fR%s\\fI%s\\fR\n", option->name, *option->value ? " " : "", option->value);
        print_line(option_help(option).text);
    }
    puts(".PP\nExample:\n.RS\n.B");
    print_line(shown->example);
    puts(".RE");
}

static const char OPENING[] = ".TH PRILL 1 \"\" \"prill " PRILL_VERSION "\"\n"
                              ".nh\n"
                              ".ad l\n"
                              ".SH NAME\n"
                              "prill \\- " PROGRAM_SUMMARY "\n"
                              ".SH SYNOPSIS\n"
                              ".B prill\n"
                              "COMMAND [OPTIONS]\n"
                              ".br\n"
                              ".B prill\n"
                              "[COMMAND]\n"
                              ".B \\-\\-help\n"
                              ".br\n"
                              ".B prill \\-\\-version\n"
                              ".SH DESCRIPTION\n"
                              "prill simulates grains, powders and gases as rigid or soft spheres,\n"
                              "on any OpenCL device.\n"
                              "A scene is a YAML file;\n"
                              ".B prill init\n"
                              "writes one to start from.\n"
                              "Results go to standard output, and progress and messages to standard error.\n"
                              ".SH COMMANDS\n";

static const char CLOSING[] = ".SH EXIT STATUS\n"
                              ".TP\n0\nDone.\n"
                              ".TP\n1\nA check of the answers failed.\n"
                              ".TP\n2\nBad usage or input.\n"
                              ".TP\n3\nThe device, memory or the disk failed.\n"
                              ".TP\n4\nThe simulation diverged.\n"
                              ".TP\n128+N\nInterrupted by signal N.\n"
                              ".SH FILES\n"
                              ".TP\n"
                              ".I $XDG_CACHE_HOME/prill\n"
                              "Compiled kernels; by default under\n"
                              ".IR \\(ti/.cache .\n"
                              "The folder may be deleted at any time.\n"
                              ".SH SEE ALSO\n"
                              "The full manual is the folder\n"
                              ".I docs\n"
                              "of prill's source.\n";

static prill_status print_manual(const options *given, prill_error *error) {
    (void)error;
    fputs(OPENING, stdout);
    for (const command *const *each = given->commands; *each; each++)
        print_command(*each);
    fputs(CLOSING, stdout);
    return PRILL_OK;
}

const command manual_command = {
    .name = "manual",
    .operand = "",
    .summary = "Print the manual page, in roff.",
    .example = "prill manual > prill.1",
    .options = (const char *const[]){NULL},
    .perform = print_manual,
};
