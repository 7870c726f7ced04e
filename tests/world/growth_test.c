// Ten times the scene takes at most 13 times the work. Valgrind counts the instructions, so no clock is involved.
#include "support/folders.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

TestSuite(growth, .init = enter_scratch_folder, .fini = leave_scratch_folder);

// Writes the entries of `spheres` for a scene of about so many spheres.
typedef void scene_writer(FILE *scene, int count);

// A command, and the functions within which its instructions count. That leaves out the cost of starting a process,
// which would flatter the ratio, and the steps of the reference.
typedef struct job {
    const char *command, *counted;
} job;

#define WITHIN(function) " --toggle-collect=" #function

static const job checking = {"check", WITHIN(scene_load) WITHIN(prill_world_survey)};
static const job writing = {"run --steps 0 --out out --force", WITHIN(run_writer_add_moment)};
static const job emitting = {"run --steps 1", WITHIN(scene_load) WITHIN(emit_due)};

static double instructions(job done, scene_writer *write, int count) {
    FILE *scene = fopen("s.yaml", "w");
    cr_assert(scene);
    fputs("dt: 0.01\nspheres:\n", scene);
    write(scene, count);
    fclose(scene);
    const char *script =
        formatted("exec valgrind --tool=callgrind --callgrind-out-file=counts%s \"$0\" %s s.yaml --backend reference",
                  done.counted, done.command);
    const outcome run =
        finish_program(start_program((const char *const[]){"sh", "-c", script, PRILL_PROGRAM, NULL}, NULL));
    if (run.exit_code == 127)
        cr_skip_test("valgrind is not installed");
    const char *total = strstr(run.messages, "Collected : ");
    cr_assert(run.exit_code == 0 && total && !strstr(run.messages, "warning: only"), "%s", run.messages);
    return strtod(total + strlen("Collected : "), NULL);
}

static void expect_linear(job done, scene_writer *write, int count) {
#ifdef __SANITIZE_ADDRESS__
    cr_skip_test("valgrind cannot run a program that has AddressSanitizer");
#endif
    const double small = instructions(done, write, count), large = instructions(done, write, 10 * count);
    cr_log_info("%s: %.0f instructions, and then %.2f times as many", done.command, small, large / small);
    cr_expect_gt(large, 4 * small, "the work on the spheres should be most of what is counted");
    cr_expect_leq(large, 13 * small, "%s takes %.1f times the work", done.command, large / small);
}

// A cube that begins at `x`, and that the spheres fill to a fraction of 0.2. Returns where it ends.
static double write_cube(FILE *scene, double x, int count, double radius) {
    const double side = radius * cbrt(21.0 * count);
    fprintf(scene, "- {fill: {min: [%g, 0, 0], max: [%g, %g, %g]}, count: %d, radius: %g}\n", x, x + side, side, side,
            count, radius);
    return x + side;
}

static void two_sizes(FILE *scene, int count) {
    write_cube(scene, write_cube(scene, 0, count * 4 / 5, 1), count / 5, 50);
}

static void five_sizes(FILE *scene, int count) {
    double x = 0;
    for (int k = 0; k < 5; k++)
        x = write_cube(scene, x, count / 5, pow(6, 3 * k % 5));
}

// A grid that follows the bounds of the spheres would put many of them in each cell.
static void a_sheet_and_a_far_sphere(FILE *scene, int count) {
    const double side = 4 * sqrt(count);
    fprintf(scene, "- {fill: {min: [0, 0, 0], max: [%g, %g, 2.1]}, count: %d, radius: 1}\n", side, side, count);
    fputs("- {position: [0, 0, 1e6], radius: 1}\n", scene);
}

static void single_spheres_in_a_line(FILE *scene, int count) {
    for (int i = 0; i < count; i++)
        fprintf(scene, "- {position: [%d, %d, %d], radius: %g}\n", i, i, i, i % 4 ? 0.01 : 0.8);
}

// Every other box is far larger than the rest, and so are its spheres.
static void write_boxes(FILE *scene, int count, const char *kind, const char *amount) {
    for (int i = 0; i < count / 20; i++) {
        const int unit = i % 2 ? -40 : 1, x = unit * (1 + i / 2 % 10) * 12, y = unit * (i / 20) * 12;
        const int side = 10 * abs(unit);
        fprintf(scene, "- {%s: {min: [%d, %d, 0], max: [%d, %d, %d]}, %s, radius: %g}\n", kind, x, y, x + side,
                y + side, side, amount, side / 20.0);
    }
}

static void many_fills(FILE *scene, int count) {
    write_boxes(scene, count, "fill", "count: 20");
}

static void many_emitters(FILE *scene, int count) {
    write_boxes(scene, count, "emit", "rate: 1e6, count: 20");
}

Test(growth, two_sizes_are_checked_and_written) {
    expect_linear(checking, two_sizes, 1000);
    expect_linear(writing, two_sizes, 1000);
}

Test(growth, five_sizes_are_checked) {
    expect_linear(checking, five_sizes, 1000);
}

Test(growth, a_sheet_and_a_far_sphere_are_checked) {
    expect_linear(checking, a_sheet_and_a_far_sphere, 1000);
}

Test(growth, many_single_spheres_are_checked) {
    expect_linear(checking, single_spheres_in_a_line, 300);
}

Test(growth, many_fills_are_placed) {
    expect_linear(checking, many_fills, 4000);
}

Test(growth, many_emitters_give_a_batch) {
    expect_linear(emitting, many_emitters, 2000);
}
