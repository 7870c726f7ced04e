// The work of a step in which many grains meet one heavy sphere grows with their number, and not with its square.
#include "support/program.h"
#include "support/worlds.h"
#include "world/world.h"

#include <stdio.h>
#include <stdlib.h>

// Ten times the grains may take so many times the work.
static const double MOST_GROWTH = 13;

enum { FEWER = 400, MORE = 10 * FEWER, MOST = 10 * MORE };

typedef struct sortie {
    double boulder_speed, grain_speed; // up, and towards the boulder's centre
} sortie;

static const sortie STRUCK = {0, 1}, PLOUGHING = {1, 0};

static prill_sphere boulder_for(int grains, sortie kind) {
    const double radius = 0.6 * sqrt(grains);
    return SPHERE(.radius = radius, .mass = 80 * pow(radius, 3), .velocity.z = kind.boulder_speed);
}

// The grains lie evenly over the boulder's cap, along a Fibonacci spiral, and all meet it within the step.
static prill_sphere grain_at(int index, int grains, sortie kind) {
    const double z = 1 - 0.4 * (index + 0.5) / grains, turn = index * M_PI * (3 - sqrt(5));
    const real3 way = make3(sqrt(1 - z * z) * cos(turn), sqrt(1 - z * z) * sin(turn), z);
    return SPHERE(.radius = 0.3, .mass = 1, .position = scale3(way, boulder_for(grains, kind).radius + 0.33),
                  .velocity = scale3(way, -kind.grain_speed));
}

static double pair_tests_of(int grains, sortie kind) {
    prill_world_def def = def_for(PRILL_BACKEND_REFERENCE);
    def.dt = 0.1;
    prill_world *world = make_world(def, prill_default_surface());
    for (int i = -1; i < grains; i++)
        add_sphere(world, i < 0 ? boulder_for(grains, kind) : grain_at(i, grains, kind));
    run(world, 1);
    cr_expect_eq(stats_of(world).collisions, (uint64_t)grains);
    return (double)world->model.pair_tests;
}

static void write_scene(int grains, sortie kind) {
    FILE *file = fopen("boulder.csv", "w");
    cr_assert_not_null(file);
    fputs("x,y,z,radius,mass,vx,vy,vz\n", file);
    for (int i = -1; i < grains; i++) {
        const prill_sphere each = i < 0 ? boulder_for(grains, kind) : grain_at(i, grains, kind);
        fprintf(file, "%.17g,%.17g,%.17g,%.17g,%.17g,%.17g,%.17g,%.17g\n", each.position.x, each.position.y,
                each.position.z, each.radius, each.mass, each.velocity.x, each.velocity.y, each.velocity.z);
    }
    cr_assert_eq(fclose(file), 0);
}

// Oclgrind counts the instructions of every launch, as a GPU would run it. The first run takes the self-test out of the
// count.
static double instructions_of(int grains, sortie kind) {
    write_scene(grains, kind);
#define RUN PRILL_PROGRAM, "run", "boulder.csv", "--set=dt=0.1", "--lanes=1"
    cr_assert_eq(
        finish_program(start_program((const char *const[]){"oclgrind", RUN, "--steps=0", NULL}, NULL)).exit_code, 0);
    const outcome counted =
        finish_program(start_program((const char *const[]){"oclgrind", "--inst-counts", RUN, "--steps=1", NULL}, NULL));
    expect_text(counted.output, formatted("collisions  %d\n", grains));
    double total = 0;
    for (const char *line = counted.output; line; line = strchr(line + 1, '\n')) {
        char *end;
        const double count = strtod(line, &end);
        total += strncmp(end, " - ", 3) == 0 ? count : 0;
    }
    cr_assert_gt(total, 1000 * grains);
    return total;
}

static void use_plain_numbers(void) {
    enter_scratch_folder();
    setenv("LC_ALL", "C", 1);
}

TestSuite(boulder, .init = use_plain_numbers, .fini = leave_scratch_folder);

Test(boulder, costs_the_reference_in_proportion_to_its_grains) {
    EXPECT_BELOW(pair_tests_of(MOST, STRUCK) / pair_tests_of(MORE, STRUCK), MOST_GROWTH);
    EXPECT_BELOW(pair_tests_of(MOST, PLOUGHING) / pair_tests_of(MORE, PLOUGHING), MOST_GROWTH);
    destroy_worlds();
}

// Counting is slow, so a short run takes fewer grains. What a step costs with none then weighs more, and so they may
// not take even ten times the work.
static void expect_proportion(sortie kind) {
    const int fewer = is_long_run() ? FEWER : 120;
    EXPECT_BELOW(instructions_of(10 * fewer, kind) / instructions_of(fewer, kind), is_long_run() ? MOST_GROWTH : 10);
}

Test(boulder, that_is_struck_costs_the_kernels_in_proportion_to_its_grains) {
    expect_proportion(STRUCK);
}

Test(boulder, that_ploughs_costs_the_kernels_in_proportion_to_its_grains) {
    expect_proportion(PLOUGHING);
}
