// The recipes of docs/extending.md do what it says. They share one build, and so one test.
#include "support/program.h"

#include <stdlib.h>

TestSuite(recipes, .init = enter_scratch_folder, .fini = leave_scratch_folder);

// With Debian's Python, which has jsonschema and PyYAML.
Test(recipes, one_file_and_one_row_extend_both_back_ends_scenes_checkpoints_and_frames) {
#ifdef __SANITIZE_ADDRESS__
    cr_skip_test("it runs a build of its own, which has no sanitizer");
#endif
    setenv("PYTHONDONTWRITEBYTECODE", "1", true);
    setenv("PYTHONPATH", PRILL_SOURCE_DIR "/tests/manual", true);
    const char *const command[] = {"/usr/bin/python3", PRILL_SOURCE_DIR "/tests/packaging/recipes.py", NULL};
    const outcome run = finish_program(start_program(command, NULL));
    cr_expect_eq(run.exit_code, 0, "%s", run.messages);
}
