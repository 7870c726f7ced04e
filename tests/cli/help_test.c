// What the program says of itself: its examples, its manual page and its completion.
#include "support/program.h"

#include <unistd.h>

TestSuite(help, .init = enter_scratch_folder, .fini = leave_scratch_folder);

// The script finds the program as $0.
static const char *output_of_bash(const char *script) {
    const outcome run =
        finish_program(start_program((const char *const[]){"bash", "-ec", script, PRILL_PROGRAM, NULL}, NULL));
    cr_assert_eq(run.exit_code, 0, "%s%s", run.output, run.messages);
    cr_expect_str_empty(run.messages);
    return run.output;
}

Test(help, init_writes_an_example_with_just_the_files_that_it_needs) {
    const outcome run = PRILL("init", "hopper");
    cr_expect_eq(run.exit_code, 0);
    cr_expect_str_eq(run.output, "meshes/hopper.obj\nhopper.yaml\n");
    cr_expect_str_eq(read_file("hopper.yaml"), read_file(PRILL_SOURCE_DIR "/examples/hopper.yaml"));
    cr_expect_str_eq(read_file("meshes/hopper.obj"), read_file(PRILL_SOURCE_DIR "/examples/meshes/hopper.obj"));
    cr_expect_str_eq(PRILL("init", "own-rule.yaml").output, "rules/cohesion.cl\nown-rule.yaml\n");
    cr_expect_str_eq(PRILL("init", "bed").output, "tiles/bed.csv\nbed.yaml\n");
}

Test(help, init_overwrites_nothing) {
    write_file("hopper.yaml", "mine");
    const outcome refused = PRILL("init", "hopper");
    cr_expect_eq(refused.exit_code, 2);
    expect_text(refused.messages, "hopper.yaml exists already");
    cr_expect_str_eq(read_file("hopper.yaml"), "mine");
    cr_expect_neq(access("meshes", F_OK), 0);

    output_of_bash("mkdir rules; printf mine >rules/cohesion.cl; ln -s elsewhere.yaml box.yaml");
    const outcome kept = PRILL("init", "own-rule");
    cr_expect_str_eq(kept.output, "own-rule.yaml\n");
    expect_text(kept.messages, "rules/cohesion.cl exists already");
    cr_expect_str_eq(read_file("rules/cohesion.cl"), "mine");
    cr_expect_eq(PRILL("init", "box").exit_code, 2);
    cr_expect_neq(access("elsewhere.yaml", F_OK), 0);
}

Test(help, init_lists_the_examples_and_refuses_other_names) {
    expect_text(PRILL("init").output, "\ndrum        A slice of a turning drum, a third full.\n");
    const char *const names[] = {"silo", "../box", "meshes/hopper.obj", ""};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        expect_text(PRILL("init", names[i]).messages, "there is no example");
}

Test(help, the_manual_page_is_sound_roff_with_every_command_and_option_of_the_help) {
    const char *missing =
        output_of_bash("\"$0\" manual >prill.1; mandoc -T lint -W error prill.1\n"
                       "mandoc -T ascii -O width=200 prill.1 | sed 's/.\\x08//g' | tr -s ' \\n' ' ' >page\n"
                       "for command in $(\"$0\" --help | sed -n '/^Commands/,/^$/s/^  \\([a-z]*\\) .*/\\1/p'); do\n"
                       "  echo -n .\n"
                       "  \"$0\" help $command | sed 's/^Usage://; /^Options:/d; /--help/d; /^$/d' | tr -s ' ' |\n"
                       "    while read -r line; do grep -qF -- \"$line\" page || echo \"$line\"; done\n"
                       "done");
    cr_expect(strlen(missing) > 10 && strspn(missing, ".") == strlen(missing), "%s", missing);
}

// A command line up to the cursor, and what it can become in a folder that holds only gap.csv and the script.
static const char *const COMPLETIONS[][2] = {
    {"prill co", "completion convert"},
    {"prill run --f", "--final --force --frame --from"},
    {"prill meet --f", "--frame --from"},
    {"prill run ga", "gap.csv gas"},
    {"prill init ga", "gas"},
    {"prill view gas --colour r", "radius"},
    {"prill run --steps 3 --final ga", "gap.csv"},
    {"prill run --steps ga", ""},
    {"prill completion z", "zsh"},
};

// `complete` is a function of bash that prints the choices for a line, one to a row.
static void expect_completions(const char *shell, const char *complete) {
    write_file("gap.csv", "");
    write_file("_prill", PRILL("completion", shell).output);
    for (size_t i = 0; i < sizeof COMPLETIONS / sizeof *COMPLETIONS; i++) {
        const char *found = output_of_bash(
            formatted("choices() { %s; }; choices '%s' | sort -u | xargs | tr -d '\\n'", complete, COMPLETIONS[i][0]));
        cr_expect_str_eq(found, COMPLETIONS[i][1], "%s gives \"%s\"", COMPLETIONS[i][0], found);
    }
}

Test(help, bash_completes_commands_options_and_values) {
    expect_completions("bash", "set +e; source ./_prill; COMP_WORDS=($1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1));"
                               "_prill prill ${COMP_WORDS[-1]} ${COMP_WORDS[-2]}; printf '%s\\n' \"${COMPREPLY[@]}\"");
    cr_expect_eq(PRILL("completion", "csh").exit_code, 2);
}

// fish also offers what merely contains the letters typed.
Test(help, fish_completes_commands_options_and_values) {
    expect_completions("fish", "HOME=$PWD fish --no-config -c \"source _prill; complete -C '$1'\" | cut -f1 | "
                               "grep -- \"^${1##* }\"");
}

// zsh completes only at a terminal, so one zsh types into another, whose compadd reports what it is given.
Test(help, zsh_completes_commands_options_and_values) {
    write_file("typist.zsh",
               "zmodload zsh/zpty\n"
               "zpty user zsh -f -i\n"
               "zpty -w user 'fpath=($PWD $fpath); autoload compinit; compinit -u -d ./dump'\n"
               "zpty -w user 'compadd() { local -a fit; if [[ ${@[1,(i)(-|--)]} != *-[OAD]\\ * ]] "
               "{ builtin compadd -O fit \"$@\"; print -l -- $fit >>offered }; builtin compadd \"$@\" }'\n"
               "zpty -w user $1$'\\t\\C-aexit; '\n"
               "zpty -r user >/dev/null\n");
    expect_completions("zsh", ": >offered; timeout 20 zsh -f typist.zsh \"$1\"; cat offered");
}
