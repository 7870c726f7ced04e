// The manual does what it says. tests/manual/pages.py tells how a page is followed.
#include "base/memory.h"
#include "support/program.h"

#include <stdlib.h>

TestSuite(manual, .init = enter_scratch_folder, .fini = leave_scratch_folder);

// With Debian's Python, which has jsonschema and PyYAML. `page` may be null.
static outcome run_script(const char *name, const char *page) {
    const char *script = formatted(PRILL_SOURCE_DIR "/tests/manual/%s.py", name);
    setenv("PYTHONDONTWRITEBYTECODE", "1", true);
    setenv("PRILL_CHECKING_LINKS", PRILL_CHECKING_LINKS, true);
    return finish_program(
        start_program((const char *const[]){"/usr/bin/python3", script, PRILL_PROGRAM, page, NULL}, NULL));
}

Test(manual, the_schema_passes_every_shipped_scene_and_refuses_what_the_parser_does) {
    const outcome run = run_script("schema", NULL);
    cr_expect_eq(run.exit_code, 0, "%s", run.messages);
}

#ifdef PRILL_HAS_VIEWER
Test(manual, every_command_scene_and_snippet_runs) {
    const outcome run = run_script("pages", NULL);
    cr_expect_eq(run.exit_code, 0, "%s", run.messages);
}
#endif

Test(manual, a_mistake_of_each_kind_is_caught) {
    const char *const mistakes[][2] = {
        {"```sh\nprill run gas --stepz 3\n```", "unknown option --stepz"},
        {"```sh\nprill validate --only hetrz\n```", "no case has \"hetrz\""},
        {"```sh\nbench/gas.py --stepz 3\n```", "unrecognized arguments"},
        {"```sh\nscripts/absent\n```", "scripts/absent is not a program"},
        {"```console\n$ echo 1.01 m\n1.02 m\n```", "printed:\n1.01 m"},
        {"```yaml\ngravty: [0, 0, 1]\n```", "the schema refuses it"},
        {"```yaml\nwalls: [{mesh: absent.stl}]\n```", "absent.stl"},
        {"```c\nprill_world_stepp(world, 1, &error);\n```", "prill_world_stepp"},
        {"```c\nint main(void) { return 7; }\n```", "exit code 7"},
        {"```\nprill run\n```", "nothing runs a block"},
        {"```opencl file=unused.cl\n```", "nothing uses unused.cl"},
        {"`prill check --steps N`", "prill has no `prill check --steps N`"},
        {"[a page](wrong.md#no-title)", "wrong.md#no-title is broken"},
    };
    const char *page = "";
    for (size_t i = 0; i < COUNT_OF(mistakes); i++)
        page = formatted("%s%s\n", page, mistakes[i][0]);
    const outcome run = run_script("pages", write_file("wrong.md", page));
    cr_expect_eq(run.exit_code, 1);
    for (size_t i = 0; i < COUNT_OF(mistakes); i++)
        expect_text(run.messages, mistakes[i][1]);
}
