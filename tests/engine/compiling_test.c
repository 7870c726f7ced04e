// What the program says while PoCL compiles, and when PoCL's cache is damaged. Each test starts with an empty cache.
#include "base/memory.h"
#include "support/folders.h"

#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static void set_up(void) {
    enter_scratch_folder();
    setenv("POCL_CACHE_DIR", "drivers-cache", 1);
    setenv("XDG_CACHE_HOME", ".", 1);
    if (!strstr(PRILL("devices").output, "Portable Computing Language"))
        cr_skip_test("there is no PoCL");
}

TestSuite(compiling, .init = set_up, .fini = leave_scratch_folder);

#define ON_POCL "--device=Portable", "--lanes=1"
#define MEET() PRILL("meet", (PRILL_SOURCE_DIR "/examples/meet_pairs.csv"), ON_POCL)

// The compiler waits for a header that is a pipe, so the notice must come while it is still at work.
Test(compiling, is_announced_before_it_ends) {
    write_file("slow.cl", "#include \"pipe.h\"\nfloat3 rule(const prill_pair pair, const float time) { return 0; }\n");
    write_file("a.yaml", "steps: 0\ndt: 0.1\nspheres: [{position: [0, 0, 0], radius: 1}, {position: [3, 0, 0], radius: "
                         "1}]\nrules: [{source: slow.cl}]\n");
    cr_assert_eq(mkfifo("pipe.h", 0600), 0);
    const pid_t process = start_program(ARGUMENTS("run", "a.yaml", ON_POCL), write_file("said", ""));
    for (int tries = 0; tries < 1200 && !*read_file("said"); tries++)
        usleep(100000);
    cr_expect_str_eq(read_file("said"), COMPILING_NOTICE);
    kill(process, SIGTERM);
    cr_expect_eq(finish_program(process).exit_code, 128 + SIGTERM);
}

static void cut_short(const char *pattern, off_t bytes) {
    glob_t found;
    cr_assert_eq(glob(pattern, 0, NULL, &found), 0, "%s", pattern);
    for (size_t i = 0; i < found.gl_pathc; i++)
        cr_assert_eq(truncate(found.gl_pathv[i], bytes), 0);
    globfree(&found);
}

Test(compiling, a_damaged_cache_is_recovered_from_or_named) {
    static const struct {
        const char *pattern;
        off_t bytes;
    } damages[] = {{"drivers-cache/*/*/meet/*/*.so", 2000},
                   {"drivers-cache/*/*/meet/*/*.so", 0},
                   {"drivers-cache/*/*/program.bc", 2000}};
    const char *answers = MEET().output;
    expect_text(answers, "true");
    for (size_t i = 0; i < COUNT_OF(damages); i++) {
        cut_short(damages[i].pattern, damages[i].bytes);
        const outcome run = MEET();
        if (run.exit_code == 0)
            cr_expect_str_eq(run.output, answers);
        else
            expect_exit(run, 3, "delete drivers-cache");
    }
}

// The programs are the lists, and the force solver's in two pieces. There would be more if one were compiled ahead with
// other options than the world then gave it, and the driver would complain if core/builtins.h lacked a function.
Test(compiling, on_several_cores_compiles_each_program_once) {
    if (!strstr(PRILL("devices").output, "Portable Computing Language 3."))
        cr_skip_test("this is not PoCL 3");
    setenv("POCL_MAX_PTHREAD_COUNT", "2", 1);
    write_file("a.yaml",
               "solver: force\nsteps: 1\nmaterials: {a: {young: 1e4}}\nspheres: [{position: [0, 0, 0], radius: 1}]\n");
    const outcome run = PRILL("run", "a.yaml", "--device=Portable", "--lanes=8");
    cr_expect_eq(run.exit_code, 0);
    cr_expect_null(strstr(run.messages, "error"), "%s", run.messages);
    cr_expect_eq(count_files("drivers-cache/*/*/program.bc"), 3);
    cr_expect_eq(count_files("drivers-cache/*/*/*/*/*.so"), 3);
}
