// When one rank cannot go on, all end, with one message, and the last checkpoint resumes to the unbroken run's bits.
#include "base/clock.h"
#include "ranks/launch.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

static void begin(void) {
    enter_scratch_folder();
    write_file("rain.yaml", "dt: 0.01\nsteps: 1e9\nsolver: force\ncontact: {law: hooke, stiffness: 1e5}\n"
                            "output: {every: 0.05, checkpoint_every: 0.1}\n"
                            "domain: {min: [0, 0, 0], max: [100, 100, 100], boundary: periodic}\nspheres:\n"
                            "- {emit: {min: [0, 0, 0], max: [100, 100, 100]}, rate: 6000, radius: 0.5, every: 0.05,\n"
                            "   random_speed: 3}\n");
}

TestSuite(rank_failures, .init = begin, .fini = leave_scratch_folder);

static size_t count_of(const char *part, const char *text) {
    size_t count = 0;
    while ((text = strstr(text, part)))
        count++, text++;
    return count;
}

static void expect_one_message(outcome run, int exit_code, const char *message) {
    expect_exit(run, exit_code, message);
    cr_expect_eq(count_of("prill: ", run.messages), 1, "%s", run.messages);
}

Test(rank_failures, bad_input_gives_one_message) {
    expect_one_message(PRILL_MPI(3, "run", "rain.yaml", "--set=dt=-1"), 2, "dt must be a positive number");
    expect_one_message(PRILL_MPI(2, "run", "rain.yaml", "--stpes=1"), 2, "--steps");
    expect_one_message(PRILL_MPI(2, "run", "rain.yaml", "--backend=reference"), 2, "not built for several ranks");
    expect_one_message(PRILL_MPI(2, "run", PRILL_SOURCE_DIR "/examples/stones.yaml"), 2, "clumps are not built");
}

Test(rank_failures, plain_prill_names_the_other_program) {
    const char *const command[] = {MPIRUN, "-np", "2", PRILL_PROGRAM, "run", "rain.yaml", "--out=run", NULL};
    expect_one_message(finish_program(start_program(command, NULL)), 2, "prill-mpi");
    cr_expect_not(exists("run"));
}

// It is out of range after step 5, and only its own rank sees that.
Test(rank_failures, a_run_that_diverges_ends_as_in_one_process) {
    write_file("wild.yaml", "dt: 1\nsteps: 100\nspheres: [{position: [0, 0, 0], radius: 0.5},\n"
                            "  {position: [5, 0, 0], radius: 0.5, velocity: [1.1e11, 0, 0]}]\n");
    const outcome shared = PRILL_MPI(2, "run", "wild.yaml");
    expect_exit(shared, 4, "diverged in step 5");
    cr_expect_str_eq(shared.messages, PRILL("run", "wild.yaml").messages);
}

// Each rank leaves its process's id in a file. The launcher is not quiet, since only it can tell of a killed rank.
static pid_t start_three(pid_t *last_rank) {
    const char *const command[] = {"mpirun",
                                   "--oversubscribe",
                                   "--allow-run-as-root",
                                   "-np",
                                   "3",
                                   "sh",
                                   "-c",
                                   "echo $$ >rank$OMPI_COMM_WORLD_RANK; exec \"$0\" run rain.yaml --out=run",
                                   PRILL_MPI_PROGRAM,
                                   NULL};
    const pid_t launcher = start_program(command, NULL);
    const double deadline = clock_seconds() + 600;
    while (!exists("run/frames/spheres_000000015.pvtp") && clock_seconds() < deadline)
        usleep(1000);
    *last_rank = (pid_t)strtol(read_file("rank2"), NULL, 10);
    return launcher;
}

// It goes on for a few steps past the last row.
static void expect_exact_resume(void) {
    const char *end = formatted("--steps=%.0f", stats_cell("run", stats_rows("run") - 1, "step") + 15);
    const char *expected = hash_of(PRILL("run", "rain.yaml", "--json", "--out=whole", end));
    cr_expect_str_eq(hash_of(PRILL_MPI(2, "run", "--resume=run", "--json", end)), expected);
    expect_same_rows("run", "whole");
}

Test(rank_failures, a_rank_is_killed) {
    pid_t victim;
    const pid_t launcher = start_three(&victim);
    kill(victim, SIGKILL);
    const outcome ended = finish_program(launcher);
    expect_exit(ended, 128 + SIGKILL, "rank 2");
    cr_expect_eq(count_of("prill: ", ended.messages), 0);
    expect_exact_resume();
}

Test(rank_failures, a_signal_to_one_rank_writes_a_checkpoint_of_all) {
    pid_t victim;
    const pid_t launcher = start_three(&victim);
    kill(victim, SIGTERM);
    const outcome ended = finish_program(launcher);
    expect_one_message(ended, 128 + SIGTERM, "interrupted at step ");
    const long step = strtol(strstr(ended.messages, "at step ") + strlen("at step "), NULL, 10);
    expect_exit(PRILL("run", "--resume=run", "--steps=1"), 2, formatted("already at step %ld", step));
    expect_exact_resume();
}

Test(rank_failures, a_rank_runs_out_of_memory) {
#ifdef __SANITIZE_ADDRESS__
    cr_skip_test("the sanitizer maps its memory at the start");
#endif
    pid_t victim;
    const pid_t launcher = start_three(&victim);
    cr_assert_eq(prlimit(victim, RLIMIT_DATA, &(struct rlimit){1 << 20, 1 << 20}, NULL), 0);
    expect_one_message(finish_program(launcher), 3, "memory");
    expect_exact_resume();
}

Test(rank_failures, a_rank_finds_the_disk_full) {
    pid_t victim;
    const pid_t launcher = start_three(&victim);
    cr_assert_eq(prlimit(victim, RLIMIT_FSIZE, &(struct rlimit){1000, 1000}, NULL), 0);
    expect_one_message(finish_program(launcher), 3, ".2.vtp");
    expect_exact_resume();
}
