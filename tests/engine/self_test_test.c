// The self-test and the cache, under Oclgrind: prill keeps its programs, and its compiler can be told to go wrong.
#include "base/memory.h"
#include "support/folders.h"

#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>

static void set_up(void) {
    enter_scratch_folder();
    const char *caches = getenv("XDG_CACHE_HOME"); // PoCL's stays where it is, and warm
    setenv("POCL_CACHE_DIR", formatted("%s/pocl/kcache", caches ? caches : formatted("%s/.cache", getenv("HOME"))), 0);
    setenv("XDG_CACHE_HOME", ".", 1);
    write_file("a.yaml", "dt: 0.1\nsteps: 1\nspheres: [{position: [0, 0, 0], radius: 1, velocity: [1, 0, 0]}]\n");
}

TestSuite(self_test, .init = set_up, .fini = leave_scratch_folder);

#define SOUND "-w"
#define FAULTY "-Dsqrt(x)=(1.05f*native_sqrt(x))"

// At 16 lanes prill turns Oclgrind's optimiser off, which saves most of the time to compile.
#define COMPILED(how, ...)                                                                                             \
    finish_program(start_program(                                                                                      \
        (const char *const[]){"oclgrind", "--build-options", (how), PRILL_PROGRAM, __VA_ARGS__, "--lanes=16", NULL},   \
        NULL))
#define MEET(how) COMPILED(how, "meet", (PRILL_SOURCE_DIR "/examples/meet_pairs.csv"))

Test(self_test, a_device_that_steps_wrongly_is_refused_and_fails_validation) {
    expect_exit(COMPILED(FAULTY, "run", "a.yaml", "--final=end.csv"), 3, "failed prill's self-test");
    cr_expect_not(exists("end.csv"));
    cr_expect_eq(count_files("prill/*.passed"), 0);
    const outcome checked = COMPILED(FAULTY, "validate", "--only=head-on");
    expect_exit(checked, 1, "cases failed");
    expect_text(checked.output, "FAILED");
}

// Faults of one program alone, which is known by a macro that only it defines: facets that overwrite each other, and
// wrong distances for rules.
#define TELLING "-DQUOTE(x)=#x -DIS_DEFINED(x)=(sizeof(QUOTE(x))<3) "
#define FAULTY_SHAPES TELLING "-Datomic_add(at,x)=atom_add(at,IS_DEFINED(PRILL_WALLS_SHAPES_H)?0:(x))"
#define FAULTY_RULES TELLING "-Dsqrt(x)=((IS_DEFINED(RULE_IS_FIRST)?1.05f:1.0f)*native_sqrt(x))"

Test(self_test, a_device_that_is_wrong_only_with_shapes_or_rules_is_refused_only_with_them) {
    static const char *const cases[][2] = {{FAULTY_SHAPES, "walls=[{cylinder: {point: [0, 0, 0], radius: 9}}]"},
                                           {FAULTY_RULES, "rules=[{source: none.cl}]"}};
    write_file("none.cl", "float3 rule(const prill_pair pair, const float time) { return 0; }\n");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        setenv("XDG_CACHE_HOME", formatted("caches-%zu", i), 1);
        cr_expect_eq(COMPILED(cases[i][0], "run", "a.yaml").exit_code, 0);
        expect_exit(COMPILED(cases[i][0], "run", "a.yaml", "--set", cases[i][1]), 3, "failed prill's self-test");
    }
}

#define FAULTY_HEAT TELLING "-Dsqrt(x)=((IS_DEFINED(PRILL_HEAT_NETWORK_H)?2.0f:1.0f)*native_sqrt(x))"

Test(self_test, a_device_that_conducts_wrongly_is_refused_only_with_heat) {
    write_file("b.yaml", "solver: force\ndt: 0.001\nsteps: 1\nspheres: [{position: [0, 0, 0], radius: 1}]\n"
                         "materials: {a: {young: 100, conductivity: 1, heat_capacity: 1}}\n");
    cr_expect_eq(COMPILED(FAULTY_HEAT, "run", "b.yaml").exit_code, 0);
    expect_exit(COMPILED(FAULTY_HEAT, "run", "b.yaml", "--set=spheres.0.temperature=1"), 3, "failed prill's self-test");
}

#define FAULTY_BONDS                                                                                                   \
    TELLING "-Drsqrt(x)=((IS_DEFINED(PRILL_PHYSICS_BOND_H)&&!IS_DEFINED(PRILL_LAWS_LAW_H)?1.05f:1.0f)*native_rsqrt(x)" \
            ")"

Test(self_test, a_device_that_loads_bonds_wrongly_is_refused_only_with_bonds) {
    skip_unless_long_run();
    write_file("b.yaml", "solver: force\ndt: 0.001\nsteps: 1\nmaterials: {a: {young: 100}}\n"
                         "spheres: [{position: [0, 0, 0], radius: 1}, {position: [2, 0, 0], radius: 1}]\n");
    cr_expect_eq(COMPILED(FAULTY_BONDS, "run", "b.yaml").exit_code, 0);
    expect_exit(COMPILED(FAULTY_BONDS, "run", "b.yaml", "--set=bonds=[{young: 1}]"), 3, "failed prill's self-test");
}

Test(self_test, a_device_that_meets_wrongly_is_refused) {
    const outcome refused = MEET(FAULTY);
    expect_exit(refused, 3, "failed prill's self-test");
    cr_expect_null(strstr(refused.output, "true"));
}

// Without its program the cache has only the pass, and the fault that is compiled next goes unseen.
Test(self_test, a_pass_is_remembered_so_that_a_warm_start_does_not_repeat_it) {
    cr_expect_eq(MEET(SOUND).exit_code, 0);
    glob_t programs;
    cr_assert(glob("prill/*.bin", 0, NULL, &programs) == 0 && remove(programs.gl_pathv[0]) == 0);
    globfree(&programs);
    cr_expect_eq(MEET(FAULTY).exit_code, 0);
}

Test(self_test, each_solver_and_size_has_a_pass_of_its_own) {
    const char *settings[] = {"seed=1", "seed=2", "solver=force", "spheres[0].count=2100"};
    const size_t passes[] = {1, 1, 2, 3};
    write_file("b.yaml", "dt: 0.01\nsteps: 1\nmaterials: {a: {young: 10}}\n"
                         "spheres: [{fill: {min: [0, 0, 0], max: [30, 30, 30]}, count: 9, radius: 0.5}]\n");
    for (size_t k = 0; k < COUNT_OF(settings); k++) {
        cr_expect_eq(PRILL("run", "b.yaml", "--set", settings[k]).exit_code, 0);
        cr_expect_eq(count_files("prill/*.passed"), passes[k]);
    }
}

Test(self_test, damaged_entries_are_replaced) {
    const char *answers = MEET(SOUND).output;
    glob_t entries;
    cr_assert(glob("prill/*", 0, NULL, &entries) == 0 && entries.gl_pathc == 2);
    for (int damage = 0; damage < 3; damage++) { // empty, cut short, and with a bit flipped
        file_bytes whole[2];
        for (size_t i = 0; i < 2; i++) {
            const file_bytes entry = whole[i] = bytes_of(entries.gl_pathv[i]);
            unsigned char *middle = (unsigned char *)entry.bytes + entry.count / 2;
            *middle ^= damage == 2;
            write_bytes(entries.gl_pathv[i], entry.bytes, entry.count * (size_t)damage / 2);
            *middle ^= damage == 2;
        }
        cr_expect_str_eq(MEET(SOUND).output, answers);
        for (size_t i = 0; i < 2; i++) {
            const file_bytes now = bytes_of(entries.gl_pathv[i]);
            cr_expect(now.count == whole[i].count && memcmp(now.bytes, whole[i].bytes, now.count) == 0);
            free(now.bytes);
            free(whole[i].bytes);
        }
    }
    globfree(&entries);
}

// Permissions do not stop root, so the cache's places are taken by things of the wrong kind.
Test(self_test, a_cache_that_cannot_be_written_does_no_harm) {
    const char *answers = MEET(SOUND).output;
    glob_t entries;
    cr_assert_eq(glob("prill/*", 0, NULL, &entries), 0);
    for (size_t i = 0; i < entries.gl_pathc; i++)
        cr_assert(remove(entries.gl_pathv[i]) == 0 && mkdir(entries.gl_pathv[i], 0700) == 0);
    cr_expect_str_eq(MEET(SOUND).output, answers);
    cr_expect_eq(count_files("prill/*"), entries.gl_pathc); // no draft is left
    globfree(&entries);
    setenv("XDG_CACHE_HOME", "a.yaml", 1);
    const outcome blocked = MEET(SOUND);
    cr_expect_str_eq(blocked.output, answers);
    cr_expect_str_empty(blocked.messages);
    expect_exit(MEET(FAULTY), 3, "failed prill's self-test");
}
