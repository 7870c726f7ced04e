// Starting prill-mpi from a test, and comparing what it does with what plain prill does.
#ifndef PRILL_TESTS_RANKS_LAUNCH_H
#define PRILL_TESTS_RANKS_LAUNCH_H

#include "base/memory.h"
#include "support/folders.h"

#include <math.h>

// With --quiet, all messages are prill's own.
#define MPIRUN "mpirun", "--quiet", "--oversubscribe", "--allow-run-as-root"
#define ON_RANKS(count, ...)                                                                                           \
    ((const char *const[]){MPIRUN, "-np", formatted("%d", (count)), PRILL_MPI_PROGRAM, __VA_ARGS__, NULL})
#define PRILL_MPI(count, ...) finish_program(start_program(ON_RANKS(count, __VA_ARGS__), NULL))

// Writes scene.yaml by random_scene.py. The features are separated by spaces; with none, the seed draws them.
static inline const char *random_scene(int seed, const char *solver, const char *features) {
    const char *script = PRILL_SOURCE_DIR "/tests/ranks/random_scene.py";
    const char *const command[] = {"python3", script, formatted("%d", seed), solver, "scene.yaml", features, NULL};
    const outcome made = finish_program(start_program(command, NULL));
    cr_assert_eq(made.exit_code, 0, "%s", made.messages);
    return "scene.yaml";
}

// The summary's own sums run in an order that depends on the ranks, so they agree only to their rounding.
static inline void expect_same_result(const json_t *found, const json_t *expected) {
    const char *const sums[] = {"kinetic_energy", "rotational_energy", "max_overlap", "mean_overlap", "worst_overlap"};
    json_t *rest = json_deep_copy(expected);
    for (size_t k = 0; k < COUNT_OF(sums); k++) {
        cr_expect_leq(fabs(json_field(found, sums[k]) - json_field(rest, sums[k])),
                      1e-6 + 1e-12 * json_field(rest, sums[k]), "%s differs", sums[k]);
        json_object_del(rest, sums[k]);
    }
    json_object_del(rest, "momentum");
    expect_same_figures(found, rest);
    json_decref(rest);
}

static inline void expect_same_rows(const char *folder, const char *expected_folder) {
    cr_expect_str_eq(read_file(formatted("%s/stats.csv", folder)),
                     read_file(formatted("%s/stats.csv", expected_folder)));
}

#endif
