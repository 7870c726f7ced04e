// A crowd must give exactly what asking every pair gives, for work that grows with its size and no faster.
#include "support/meeters.h"
#include "support/scratch.h"

#include "base/memory.h"

#include <stdlib.h>

TestSuite(crowd, .init = open_meeters, .fini = close_meeters);

enum { LARGEST = 40000 };

static prill_mover crowd[LARGEST];

static void make_gas(size_t count) {
    fill_with_gas(crowd, count);
}

static int by_time(const void *left, const void *right) {
    const prill_encounter *a = left, *b = right;
    const double keys[] = {a->time - b->time, (double)a->first - b->first, (double)a->second - b->second};
    const double key = keys[0] != 0 ? keys[0] : keys[1] != 0 ? keys[1] : keys[2];
    return (key > 0) - (key < 0);
}

typedef ARRAY(prill_encounter) encounter_list;

static encounter_list ask_every_pair(prill_meeter *meeter, uint32_t count, double until) {
    static prill_mover_pair pairs[LARGEST];
    encounter_list found = {0};
    for (uint32_t second = 1; second < count; second++) {
        for (uint32_t first = 0; first < second; first++)
            pairs[first] = (prill_mover_pair){crowd[first], crowd[second]};
        prill_meeting *answers = ask_pairs(meeter, pairs, second, until);
        for (uint32_t first = 0; first < second; first++) {
            const prill_encounter encounter = {first, second, answers[first].time};
            if (answers[first].meets && ARRAY_PUSH(found, encounter, NULL) != PRILL_OK)
                abort();
        }
        free(answers);
    }
    if (found.items)
        qsort(found.items, found.count, sizeof *found.items, by_time);
    return found;
}

static void expect_every_pair_on(int way, uint32_t count, double until) {
    const encounter_list wanted = ask_every_pair(meeters[way].meeter, count, until);
    const prill_encounter *found;
    size_t found_count;
    cr_assert_eq(prill_meet_crowd(meeters[way].meeter, crowd, count, until, &found, &found_count, NULL), PRILL_OK);
    cr_expect_geq(wanted.count, count / 10, "only %zu pairs meet", wanted.count);
    cr_assert_eq(found_count, wanted.count, "%s: %zu for %zu", meeters[way].name, found_count, wanted.count);
    size_t differences = 0;
    for (size_t i = 0; i < wanted.count; i++)
        differences += by_time(&found[i], &wanted.items[i]) != 0;
    cr_expect_eq(differences, 0, "%s", meeters[way].name);
    free(wanted.items);
}

// screen_test.c tries the device's screen at every width.
static void expect_every_pair(uint32_t count, double until) {
    expect_every_pair_on(WIDEST_MEETER, count, until);
}

static double work_on(int way, size_t count, double until) {
    prill_meeter *meeter = meeters[way].meeter;
    const uint64_t before = meeter_stats_of(meeter).screen_tests;
    const prill_encounter *found;
    size_t found_count;
    cr_assert_eq(prill_meet_crowd(meeter, crowd, count, until, &found, &found_count, NULL), PRILL_OK);
    return (double)(meeter_stats_of(meeter).screen_tests - before);
}

// Of the host's screen.
static double screening_work(size_t count, double until) {
    return work_on(REFERENCE_MEETER, count, until);
}

Test(crowd, three_thousand_spheres_give_what_asking_every_pair_gives) {
    make_gas(3000);
    for (int way = is_long_run() ? 0 : MEETERS - 1; way < MEETERS; way++)
        expect_every_pair_on(way, 3000, 10);
}

Test(crowd, boulders_dust_and_bullets_lose_no_pair) {
    make_gas(2000);
    for (size_t i = 0; i < 2000; i++) {
        crowd[i].radius *= i % 400 == 0 ? 20 : i % 3 == 0 ? 0 : 1;
        crowd[i].velocity = scale3(crowd[i].velocity, i % 50 == 1 ? 1000 : 1);
        crowd[i].acceleration = scale3(crowd[i].acceleration, i % 50 == 2 ? 1e4 : 1);
    }
    expect_every_pair(2000, 10);
}

// Every cell holds all of the boulders, so none ever has few members, and a point is never small beside its motion.
Test(crowd, points_inside_many_boulders_lose_no_pair) {
    make_gas(700);
    for (size_t i = 0; i < 700; i++)
        crowd[i].radius = i % 10 ? 0 : 100;
    expect_every_pair_on(REFERENCE_MEETER, 700, 10);
    cr_expect_lt(screening_work(700, 10), 5 * (700 * 699 / 2.0), "five times the work of comparing every pair");
}

Test(crowd, two_clouds_that_cross_in_free_fall_far_from_the_origin_lose_no_pair) {
    make_gas(2000);
    for (size_t i = 0; i < 2000; i++) {
        const double side = i % 2 ? 1 : -1;
        crowd[i].position = add3(crowd[i].position, make3(1e12 + 5e4 * side, -1e9, 0));
        crowd[i].velocity.x -= 1e4 * side;
        crowd[i].acceleration.z -= 1e3;
    }
    expect_every_pair(2000, 10);
    const double work = screening_work(2000, 10);
    make_gas(2000);
    cr_expect_lt(work, 2 * screening_work(2000, 10));
}

// Each touches its neighbours in a row exactly, and at the last moment a sliding layer grazes the next.
Test(crowd, exact_touches_on_a_lattice_are_all_found) {
    for (int i = 0; i < 1000; i++) {
        const int column = i % 10, row = i / 10 % 10, layer = i / 100;
        crowd[i] = (prill_mover){.position = {column, 4 * row + 2 * (layer % 2), layer}, .radius = 0.5};
        crowd[i].velocity.y = layer % 2 * 0.25;
    }
    expect_every_pair(1000, 8);
    expect_every_pair(1000, 0);
}

Test(crowd, points_that_all_pass_through_one_place_all_meet) {
    for (int i = 0; i < 100; i++) {
        const int column = i % 10, row = i / 10;
        const real3 velocity = {column - 4, row - 5, 1};
        crowd[i] = (prill_mover){.position = scale3(velocity, -3), .velocity = velocity};
    }
    expect_every_pair(100, 7);
}

Test(crowd, units_and_limits_at_the_ends_of_the_range_lose_no_pair) {
    const double scales[] = {1e-300, 1e-160, 1e160, 1e306};
    for (size_t scale = 0; scale < COUNT_OF(scales); scale++) {
        make_gas(80);
        for (size_t i = 0; i < 80; i++)
            crowd[i] = in_units(crowd[i], scales[scale], 1);
        expect_every_pair(80, 10);
    }
    make_gas(500);
    expect_every_pair(500, 1e12);
    expect_every_pair(500, 1e300);
}

Test(crowd, work_grows_in_step_with_the_crowd) {
    make_gas(LARGEST / 10);
    const double small = screening_work(LARGEST / 10, 10);
    make_gas(LARGEST);
    cr_expect_lt(screening_work(LARGEST, 10), 15 * small);
}

Test(crowd, neither_free_fall_nor_one_fast_sphere_nor_a_boulder_adds_much_work) {
    enum { COUNT = 10000 };
    make_gas(COUNT);
    const double plain = screening_work(COUNT, 10);
    for (size_t i = 0; i < COUNT; i++)
        crowd[i].acceleration.z -= 1e4;
    cr_expect_lt(screening_work(COUNT, 10), 1.1 * plain);
    crowd[0].velocity = make3(600, 600, 600);
    crowd[1].radius = 20;
    cr_expect_lt(screening_work(COUNT, 10), 1.3 * plain);
}

Test(crowd, a_gas_among_as_many_still_spheres_is_not_screened_pair_by_pair) {
    enum { COUNT = 20000 };
    make_gas(COUNT);
    for (size_t i = 0; i < COUNT; i++)
        crowd[i].velocity = crowd[i].acceleration = scale3(crowd[i].velocity, i % 2 ? 0 : 10);
    cr_expect_lt(screening_work(COUNT, 10), COUNT * (COUNT / 10.0));
}

// Its count moves in steps, with the number of slices of time, so it is given a factor of two. Comparing every pair
// would take a hundred times the work for ten times the crowd.
Test(crowd, the_work_of_a_device_grows_in_step_with_the_crowd_even_with_bullets_in_free_fall) {
    make_gas(LARGEST / 10);
    const double small = work_on(WIDEST_MEETER, LARGEST / 10, 10);
    make_gas(LARGEST);
    const double plain = work_on(WIDEST_MEETER, LARGEST, 10);
    cr_expect_lt(plain, 2 * 10 * small);
    for (size_t i = 0; i < LARGEST; i++) {
        crowd[i].acceleration.z -= 1e4;
        crowd[i].velocity = scale3(crowd[i].velocity, i % 200 ? 1 : 100);
    }
    cr_expect_lt(work_on(WIDEST_MEETER, LARGEST, 10), 2 * plain);
}

Test(crowd, none_or_one_sphere_meets_nobody) {
    make_gas(1);
    for (size_t count = 0; count < 2; count++) {
        const prill_encounter *found;
        size_t found_count = 1;
        cr_expect_eq(prill_meet_crowd(meeters[WIDEST_MEETER].meeter, crowd, count, 1, &found, &found_count, NULL),
                     PRILL_OK);
        cr_expect_eq(found_count, 0);
    }
}

Test(crowd, a_faulty_sphere_or_an_endless_time_is_refused) {
    prill_meeter *meeter = meeters[REFERENCE_MEETER].meeter;
    const prill_encounter *found;
    size_t found_count;
    prill_error error;
    make_gas(5);
    cr_expect_eq(prill_meet_crowd(meeter, crowd, 5, INFINITY, &found, &found_count, &error), PRILL_BAD_INPUT);
    expect_text(error.message, "finite until");
    crowd[3].velocity.y = NAN;
    cr_expect_eq(prill_meet_crowd(meeter, crowd, 5, 1, &found, &found_count, &error), PRILL_BAD_INPUT);
    expect_text(error.message, "sphere 3 of the crowd: the velocity is not finite");
}
