// `prill meet`, as a user runs it.
#include "base/memory.h"
#include "support/program.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#define PAIR_HEADER "r1,x1,y1,z1,vx1,r2,x2,y2,z2\n"
#define ANSWER_HEADER "meets,time,closest_time,closest_gap\n"

static const char PAIRS_EXAMPLE[] = PRILL_SOURCE_DIR "/examples/meet_pairs.csv";
static const char CROWD_EXAMPLE[] = PRILL_SOURCE_DIR "/examples/meet_crowd.csv";

#define MEET(...) PRILL("meet", "--backend", "reference", __VA_ARGS__)

TestSuite(meet_command, .init = enter_scratch_folder, .fini = leave_scratch_folder);

// The script has the program as $0, and the example of pairs as $1.
static outcome run_shell(const char *script) {
    return finish_program(
        start_program((const char *const[]){"sh", "-c", script, PRILL_PROGRAM, PAIRS_EXAMPLE, NULL}, NULL));
}

// Numbers must agree to 1e-5, and all else to the letter.
static void expect_table(outcome run, const char *wanted) {
    cr_assert_eq(run.exit_code, 0, "%s", run.messages);
    for (const char *given = run.output; *given || *wanted;) {
        const bool is_number = *wanted && strchr("-0123456789", *wanted);
        char *given_end = (char *)given + 1, *wanted_end = (char *)wanted + 1;
        const double value = is_number ? strtod(wanted, &wanted_end) : 0;
        const bool same = is_number ? fabs(strtod(given, &given_end) - value) <= 1e-5 * fabs(value) : *given == *wanted;
        cr_assert(same && given_end > given, "\"%s\" stands for \"%s\" in\n%s", given, wanted, run.output);
        given = given_end;
        wanted = wanted_end;
    }
}

static void expect_bad_input(outcome run, const char *message) {
    cr_expect_eq(run.exit_code, 2, "%s", run.messages);
    cr_expect_str_empty(run.output);
    expect_text(run.messages, message);
}

// A gap of 3 closes at 2 a second, and the centres meet half a second later.
Test(meet_command, columns_can_be_named_and_mixed_units_are_reconciled) {
    write_file("p.csv", "Size (mm),x_1 (m),y1,z1,vx1 (cm/s),r2,x2,y2,z2\n500,0,0,0,200,0.5,4,0,0\n");
    expect_bad_input(MEET("p.csv"), "p.csv:1: the header has no column \"r1\"; its columns are: Size (mm), x_1 (m)");
    expect_table(MEET("p.csv", "--columns", "r1=Size"), ANSWER_HEADER "true,1.5,2,-1\n");
    write_file("c.csv", "0.5,0,0,0,2\n0.5,4,0,0,0\n");
    expect_table(MEET("--crowd", "c.csv", "--until", "9", "--columns", "r,x,y,z,vx"), "id1,id2,time\n1,2,1.5\n");
}

Test(meet_command, a_row_of_totals_is_not_answered) {
    write_file("p.csv", "case," PAIR_HEADER "a,1,0,0,0,1,1,5,0,0\nb,1,0,0,0,2,1,7,0,0\nTotal,2,0,0,0,3,2,12,0,0\n");
    expect_bad_input(MEET("p.csv"), "p.csv:4: this seems to be a row of totals");
}

// The first four rows are worked in meet_test.c. The last is the least of (6 - 3t)^2 + (25 - 4.905 t^2)^2.
static const char *const PAIR_ANSWERS = ANSWER_HEADER "true,0.1414214,0.2828427,-3\nfalse,,0,7\ntrue,5,5,0\n"
                                                      "true,5,5.316625,-2\nfalse,,2.252962,0.4158461\n";

// 1 rises to 10 at t = 1. Relative to 1, 4 closes 8 at speed 4, and 3 closes 6 at speed 2.
static const char *const CROWD_ANSWERS = "id1,id2,time\n1,2,1\n1,4,2\n1,3,3\n";

Test(meet_command, the_examples_give_their_worked_answers_on_both_back_ends) {
    const char *backends[] = {"reference", "opencl"};
    for (size_t i = 0; i < COUNT_OF(backends); i++) {
        const outcome pairs = PRILL("meet", PAIRS_EXAMPLE, "--backend", backends[i]);
        expect_table(pairs, PAIR_ANSWERS);
        cr_expect_str_empty(pairs.messages);
        expect_table(PRILL("meet", "--crowd", CROWD_EXAMPLE, "--until", "4", "--backend", backends[i]), CROWD_ANSWERS);
    }
}

Test(meet_command, json_has_the_worked_answers_with_null_for_no_time) {
    const json_t *pairs = json_object_get(json_result(MEET(PAIRS_EXAMPLE, "--json")), "pairs");
    const json_t *hit = json_array_get(pairs, 0), *miss = json_array_get(pairs, 1);
    cr_assert_eq(json_array_size(pairs), 5);
    cr_expect(json_is_true(json_object_get(hit, "meets")) && json_is_false(json_object_get(miss, "meets")));
    cr_expect_float_eq(json_field(hit, "time"), sqrt(0.02), 1e-8);
    cr_expect_float_eq(json_field(hit, "closest_time"), sqrt(0.08), 1e-8);
    cr_expect(json_is_null(json_object_get(miss, "time")) && json_field(miss, "closest_gap") == 7);

    const json_t *found =
        json_object_get(json_result(MEET("--crowd", CROWD_EXAMPLE, "--until=4", "--json")), "meetings");
    const json_t *second = json_array_get(found, 1);
    cr_assert_eq(json_array_size(found), 3);
    cr_expect(json_field(second, "id1") == 1 && json_field(second, "id2") == 4);
    cr_expect_float_eq(json_field(second, "time"), 2, 1e-8);
    const json_t *none = json_object_get(json_result(MEET(write_file("none.csv", PAIR_HEADER), "--json")), "pairs");
    cr_expect(json_is_array(none) && !json_array_size(none));
}

// Oclgrind takes shuffled vectors for uninitialised, so it can check for that at one lane only.
Test(meet_command, the_kernel_is_clean_under_oclgrind_at_every_width) {
    const char *const ways[][2] = {{"1", "--uninitialized"}, {"8", ""}, {"16", ""}};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        const outcome run = run_shell(formatted("ASAN_OPTIONS=verify_asan_link_order=0 XDG_CACHE_HOME=$PWD "
                                                "oclgrind --check-api --data-races %s "
                                                "\"$0\" meet \"$1\" --backend opencl --lanes %s",
                                                ways[i][1], ways[i][0]));
        expect_table(run, PAIR_ANSWERS);
        cr_expect_str_empty(run.messages);
    }
}

// A crowd that is large enough for the device's screen: rows of three, of which the first sphere flies into the second
// at time 1. Some of the third are on coarser levels of the grid, and meet nothing.
static const char *write_rows_of_three(void) {
    enum { ROWS = 700 };
    static char answers[16 * ROWS];
    char *end = stpcpy(answers, "id1,id2,time\n");
    FILE *file = fopen("rows.csv", "w");
    cr_assert(file && fputs("x,y,z,r,vx\n", file) >= 0);
    for (int row = 0; row < ROWS; row++) {
        const int y = row % 27 * 20, z = row / 27 * 20;
        const double radius = row % 10 ? 0.5 : 4;
        fprintf(file, "0,%d,%d,0.5,1\n2,%d,%d,0.5,0\n9,%d,%d,%g,0\n", y, z, y, z, y, z, radius);
        end += sprintf(end, "%d,%d,1\n", 3 * row + 1, 3 * row + 2);
    }
    cr_assert_eq(fclose(file), 0);
    return answers;
}

Test(meet_command, the_screen_is_clean_under_oclgrind_at_every_width) {
    const char *answers = write_rows_of_three(), *const widths[] = {"1", "8", "16"};
    for (size_t i = 0; i < COUNT_OF(widths); i++) {
        const outcome run = run_shell(formatted("ASAN_OPTIONS=verify_asan_link_order=0 XDG_CACHE_HOME=$PWD "
                                                "oclgrind --check-api --data-races "
                                                "\"$0\" meet --crowd rows.csv --until 2 --backend opencl --lanes %s",
                                                widths[i]));
        expect_table(run, answers);
        cr_expect_str_empty(run.messages);
    }
}

// The fault is in the screen alone: it counts no pair that it has found.
Test(meet_command, a_device_that_screens_wrongly_is_refused) {
    write_rows_of_three();
    const outcome run = run_shell("ASAN_OPTIONS=verify_asan_link_order=0 XDG_CACHE_HOME=$PWD "
                                  "oclgrind --build-options '-Datomic_add(at,x)=atom_add(at,0u)' "
                                  "\"$0\" meet --crowd rows.csv --until 2 --backend opencl --lanes 1");
    cr_expect_eq(run.exit_code, 3, "%s", run.messages);
    expect_text(run.messages, "misses meetings");
    cr_expect_str_empty(run.output);
}

Test(meet_command, without_a_device_the_reference_answers_with_a_warning) {
    const outcome run = run_shell("OCL_ICD_VENDORS=$PWD \"$0\" meet \"$1\"");
    expect_table(run, PAIR_ANSWERS);
    expect_text(run.messages, "no OpenCL device");
    cr_expect_eq(run_shell("OCL_ICD_VENDORS=$PWD \"$0\" meet --backend opencl \"$1\"").exit_code, 3);
}

Test(meet_command, until_bounds_the_time) {
    write_file("pairs.csv", PAIR_HEADER "1,0,0,0,1,1,5,0,0\n");
    expect_table(MEET("pairs.csv", "--until", "2.5"), ANSWER_HEADER "false,,2.5,0.5\n");
    expect_table(MEET("pairs.csv", "--until", "3"), ANSWER_HEADER "true,3,3,0\n");
}

Test(meet_command, a_spreadsheets_table_gives_the_answers_of_a_clean_one) {
    const char *answers = ANSWER_HEADER "true,2,2.5,-0.75\nfalse,,0,1.5\n";
    write_file("clean.csv", PAIR_HEADER "0.5,0,0,0,1.5,0.25,3.75,0,0\n1,0,0,0,-1,0,2.5,0,0\n");
    write_file("semicolons.csv", "\xEF\xBB\xBFNear misses;;\r\n\r\n R1 ;X1;Y1;Z1;VX1;R2;X2;Y2;Z2\r\n"
                                 "0,5;0;0;0;1,5;0,25;3,75;0;0\r\n;;;;;;;;\r\n1;0;0;0;-1;0;2,5;0;0\r\n");
    write_file("tabs.txt", "note\tx2\ty2\tz2\tradius2\tx1\ty1\tz1\tr1\tvx1\n"
                           "\"a, b\"\t3.75\t0\t0\t0.25\t0\t0\t0\t0.5\t1.5\n\n\t2.5\t0\t0\t0\t0\t0\t0\t1\t-1");
    expect_table(MEET("clean.csv"), answers);
    expect_table(MEET("semicolons.csv"), answers);
    expect_table(MEET("tabs.txt"), answers);
}

Test(meet_command, a_fault_in_the_table_is_named_with_its_file_and_line) {
    write_file("a.csv", "Title\nr1,x1,y1,z1,r2,x2,y2\n1,0,0,0,1,5,0\n");
    write_file("b.csv", PAIR_HEADER "1,0,0,0,1,1,5,0,0\n\n1,0,0,0,NaN,1,5,0,0\n");
    write_file("c.csv", PAIR_HEADER "1,0,0,0,1,-0.5,5,0,0\n");
    write_file("d.csv", "x,y,z,r\n0,0,0,1\n3,0,0,-1\n");
    expect_bad_input(MEET("a.csv"), "a.csv:2: the header has no column \"z2\"");
    expect_bad_input(MEET("b.csv"), "b.csv:4: vx1 is \"NaN\"");
    expect_bad_input(MEET("c.csv"), "c.csv:2: r2 is -0.5");
    expect_bad_input(MEET("--crowd", "d.csv", "--until", "1"), "d.csv:3:");
    expect_bad_input(MEET("absent.csv"), "absent.csv");
}

Test(meet_command, a_table_in_which_nothing_moves_is_answered_with_a_warning) {
    const outcome run = MEET(write_file("pairs.csv", "r1,x1,y1,z1,r2,x2,y2,z2,speed1\n1,0,0,0,1,5,0,0,3\n"));
    expect_table(run, ANSWER_HEADER "false,,0,3\n");
    expect_text(run.messages, "nothing moves");
    expect_table(MEET(write_file("empty.csv", PAIR_HEADER)), ANSWER_HEADER);
}

Test(meet_command, a_misspelt_column_is_named_in_a_warning) {
    const outcome run = MEET(write_file("pairs.csv", "r1,x1,y1,z1,vx1,acx1,r2,x2,y2,z2\n1,0,0,0,1,-5,1,5,0,0\n"));
    expect_table(run, ANSWER_HEADER "true,3,5,-2\n");
    expect_text(run.messages, "not used: acx1");
}

Test(meet_command, options_that_do_not_fit_are_refused) {
    expect_bad_input(MEET("--crowd", CROWD_EXAMPLE), "--until");
    expect_bad_input(MEET(PAIRS_EXAMPLE, "--until", "-1"), "--until");
    expect_bad_input(MEET(PAIRS_EXAMPLE, "--radius", "1"), "--crowd");
}

// Held at once, the pairs alone would take 96 MB. Row n starts n apart, so it meets at time n - 2.
Test(meet_command, a_long_table_streams_from_standard_input_in_order_and_in_bounded_memory) {
    const outcome run =
        run_shell("(printf '" PAIR_HEADER "'; seq 3 600002 | sed 's/.*/1,0,0,0,1,1,&,0,0/') | "
                  "\"$0\" meet --backend reference - | awk -F, 'NR > 1 && $2 == NR - 1 {n++} END {print n}'");
    expect_table(run, "600000\n");
#ifndef __SANITIZE_ADDRESS__
    struct rusage children;
    cr_assert_eq(getrusage(RUSAGE_CHILDREN, &children), 0);
    cr_expect_lt(children.ru_maxrss, 60 * 1024, "%ld KiB", children.ru_maxrss);
#endif
}

Test(meet_command, a_crowd_keeps_its_files_ids_or_counts_from_1) {
    write_file("named.csv", "id,x,y,z,diameter,vx\n30,0,0,0,2,1\n7,5,0,0,2,0\n12,3,0,0,2,0\n");
    expect_table(MEET("--crowd", "named.csv", "--until", "5"), "id1,id2,time\n7,12,0\n12,30,1\n7,30,3\n");
    write_file("plain.csv", "x,y,z,vx\n0,0,0,1\n9,9,9,0\n5,0,0,0\n");
    expect_table(MEET("--crowd", "plain.csv", "--until", "5", "--radius", "0.5"), "id1,id2,time\n1,3,4\n");
}

Test(meet_command, a_crowd_may_be_a_lammps_data_file) {
    write_file("two.data", "Two spheres\n\n2 atoms\n1 atom types\n\n-9 9 xlo xhi\n-9 9 ylo yhi\n-9 9 zlo zhi\n\n"
                           "Atoms # sphere\n\n4 1 2 1 0 0 0\n9 1 2 1 0 0 6\n\n"
                           "Velocities\n\n4 0 0 1 0 0 0\n9 0 0 -1 0 0 0\n");
    expect_table(MEET("--crowd", "two.data", "--until", "5"), "id1,id2,time\n4,9,2\n");
}
