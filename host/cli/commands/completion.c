// prill completion: the table of commands and options, as a script for a shell.
#include "base/error.h"
#include "cli/command.h"

#include <string.h>

static bool takes_path(const option_row *option) {
    return strncmp(option->value, "FILE", strlen("FILE")) == 0 || strcmp(option->value, "DIR") == 0;
}

static void print_words(const char *const *words) {
    for (; words && *words; words++)
        printf(" %s", *words);
}

static void print_names(const command *of) {
    if (of->print_names)
        of->print_names(stdout);
}

// For use between double quotes, with a backslash before each of the special characters.
static void print_escaped(const char *text, const char *special) {
    for (; *text; text++)
        printf(strchr(special, *text) ? "\\%c" : "%c", *text);
}

static void print_bash_command(const command *each) {
    for (const option_row *option = NULL; (option = option_after(option, each->options));) {
        if (option->kind == FLAG)
            continue;
        printf("    '%s --%s '*) paths=%d words='", each->name, option->name, takes_path(option));
        print_words(option->words);
        puts("' ;;");
    }
    printf("    '%s '*' -'*) words='", each->name);
    for (const option_row *option = NULL; (option = option_after(option, each->options));)
        printf(" --%s", option->name);
    printf("' ;;\n    '%s '*) paths=%d words='", each->name, each->reads_files);
    print_names(each);
    puts("' ;;");
}

// bash calls the function with the word that is being typed as $2, and the word before it as $3.
static void print_bash(const command *const *commands) {
    fputs("_prill() {\n"
          "    local words='' paths=0 before=$3\n"
          "    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}\n"
          "    case \"${COMP_WORDS[1]} $before $2\" in\n",
          stdout);
    for (const command *const *each = commands; *each; each++)
        print_bash_command(*each);
    fputs("    esac\n    ((COMP_CWORD == 1)) && paths=0 words='--help --version", stdout);
    for (const command *const *each = commands; *each; each++)
        printf(" %s", (*each)->name);
    fputs("'\n"
          "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\"; ((paths)) && compgen -f -- \"$2\")\n"
          "}\n"
          "complete -o filenames -F _prill prill\n",
          stdout);
}

static void print_zsh_command(const command *each) {
    printf("%s) _arguments", each->name);
    for (const option_row *option = NULL; (option = option_after(option, each->options));) {
        printf(" \\\n    \"%s--%s%s[", option->kind == SETTING ? "*" : "", option->name,
               option->kind == FLAG ? "" : "=");
        print_escaped(option->help, "\"$`\\[]");
        putchar(']');
        if (option->kind != FLAG)
            printf(":%s:%s", option->value, takes_path(option) ? "_files" : option->words ? "(" : " ");
        print_words(option->words);
        fputs(option->words ? ")\"" : "\"", stdout);
    }
    if (*each->operand) {
        printf(" \\\n    '*: :{%scompadd", each->reads_files ? "_files; " : "");
        print_names(each);
        fputs("}'", stdout);
    }
    puts(" ;;");
}

static void print_zsh(const command *const *commands) {
    puts("#compdef prill\nif ((CURRENT == 2)); then\n    local -a choices=(");
    for (const command *const *each = commands; *each; each++) {
        printf("        \"%s:", (*each)->name);
        print_escaped((*each)->summary, "\"$`\\");
        puts("\"");
    }
    puts("    )\n    _describe command choices\n    return\nfi\nshift words\n((CURRENT--))\ncase $words[1] in");
    for (const command *const *each = commands; *each; each++)
        print_zsh_command(*each);
    puts("esac");
}

static void print_fish_command(const command *each) {
    printf("complete -c prill -n __fish_use_subcommand -a %s -d \"", each->name);
    print_escaped(each->summary, "\"$\\");
    printf("\"\ncomplete -c prill -n '__fish_seen_subcommand_from %s' %s-a '", each->name,
           each->reads_files ? "-F " : "");
    print_names(each);
    puts("'");
    for (const option_row *option = NULL; (option = option_after(option, each->options));) {
        printf("complete -c prill -n '__fish_seen_subcommand_from %s' -l %s%s -a '", each->name, option->name,
               option->kind == FLAG ? ""
               : takes_path(option) ? " -r -F"
                                    : " -x");
        print_words(option->words);
        fputs("' -d \"", stdout);
        print_escaped(option->help, "\"$\\");
        puts("\"");
    }
}

static void print_fish(const command *const *commands) {
    puts("complete -c prill -f");
    for (const command *const *each = commands; *each; each++)
        print_fish_command(*each);
}

static const struct {
    const char *name;
    void (*print_script)(const command *const *commands);
} shells[] = {{"bash", print_bash}, {"zsh", print_zsh}, {"fish", print_fish}};

static void print_shell_names(FILE *stream) {
    for (size_t i = 0; i < COUNT_OF(shells); i++)
        fprintf(stream, " %s", shells[i].name);
}

static prill_status print_completion(const options *given, prill_error *error) {
    for (size_t i = 0; i < COUNT_OF(shells); i++)
        if (strcmp(shells[i].name, given->operand) == 0) {
            shells[i].print_script(given->commands);
            return PRILL_OK;
        }
    return FAIL(error, PRILL_BAD_INPUT, "the shell must be bash, zsh or fish, not \"%s\"", given->operand);
}

const command completion_command = {
    .name = "completion",
    .operand = "SHELL",
    .print_names = print_shell_names,
    .summary = "Print the script with which bash, zsh or fish completes prill's commands and options.",
    .example = "prill completion bash > prill.bash",
    .options = (const char *const[]){NULL},
    .perform = print_completion,
};
