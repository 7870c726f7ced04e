// Meetings past the range of a double, and how batches behave.
#include "base/memory.h"
#include "support/meeters.h"
#include "support/scratch.h"
#include "validate/meetings.h"

#include <stdlib.h>

TestSuite(meet, .init = open_meeters, .fini = close_meeters);

// Neither the distance of the centres nor the time of the touch is a double.
Test(meet, verdicts_hold_where_doubles_overflow) {
    const prill_mover_pair pairs[] = {{along_x(-1e308, 1e-10, 0, 1), still(1e308, 2, 1)},
                                      {along_x(-1e308, 1e-10, 0, 1), still(1e308, nextafter(2, 3), 1)},
                                      {along_x(0, -1, 1e-300, 1), still(5, 0, 1)}};
    for (int i = 0; i < MEETERS; i++) {
        prill_meeting *answers = ask_pairs(meeters[i].meeter, pairs, 3, INFINITY);
        cr_expect(answers[0].meets && answers[0].time == INFINITY);
        cr_expect(!answers[1].meets && answers[1].closest_gap > 0);
        cr_expect(answers[2].meets && fabs(answers[2].time / 2e300 - 1) < 1e-5);
        cr_expect_float_eq(answers[2].closest_gap, -2, 5e-5);
        free(answers);
    }
}

static prill_mover_pair *random_pairs(size_t count) {
    prill_mover_pair *pairs = calloc(count, sizeof *pairs);
    if (!pairs)
        abort();
    dice random = {.key.seed = 1};
    for (size_t i = 0; i < count; i++)
        pairs[i] = random_pair(&random);
    return pairs;
}

static size_t count_differences(const prill_meeting *a, const prill_meeting *b, size_t count) {
    size_t differences = 0;
    for (size_t i = 0; i < count; i++)
        differences += a[i].meets != b[i].meets || (a[i].meets && a[i].time != b[i].time) ||
                       a[i].closest_time != b[i].closest_time || a[i].closest_gap != b[i].closest_gap;
    return differences;
}

// The long batch is several times what the device holds at once, and each short one starts in another lane.
Test(meet, a_long_batch_gives_the_bits_that_short_ones_give) {
    enum { LONG = 120001, SHORT = 4999 };
    prill_mover_pair *pairs = random_pairs(LONG);
    for (int i = 0; i < MEETERS; i++) {
        prill_meeting *whole = ask_pairs(meeters[i].meeter, pairs, LONG, INFINITY);
        for (size_t first = 0; first < LONG; first += SHORT) {
            const size_t count = LONG - first < SHORT ? LONG - first : SHORT;
            prill_meeting *part = ask_pairs(meeters[i].meeter, pairs + first, count, INFINITY);
            cr_expect_eq(count_differences(whole + first, part, count), 0, "%s, from %zu", meeters[i].name, first);
            free(part);
        }
        free(whole);
    }
    free(pairs);
}

Test(meet, the_device_leaves_under_one_random_pair_in_a_hundred_to_the_host) {
    enum { COUNT = 20000 };
    prill_mover_pair *pairs = random_pairs(COUNT);
    for (int i = 0; i < MEETERS; i++) {
        free(ask_pairs(meeters[i].meeter, pairs, COUNT, INFINITY));
        const prill_meeter_stats stats = meeter_stats_of(meeters[i].meeter);
        cr_expect_eq(stats.pairs, COUNT);
        cr_expect_eq(stats.backend, i == REFERENCE_MEETER ? PRILL_BACKEND_REFERENCE : PRILL_BACKEND_OPENCL);
        cr_expect(i == REFERENCE_MEETER ? stats.host_pairs == COUNT : stats.host_pairs < COUNT / 100);
        cr_expect_eq(stats.exact_pairs, 0);
    }
    free(pairs);
}

static void expect_refusal(const prill_mover_pair *pairs, size_t count, double until, const char *reason) {
    prill_meeting *answers = calloc(count, sizeof *answers);
    for (int i = 0; answers && i < MEETERS; i++) {
        prill_error error = {""};
        cr_expect_eq(prill_meet_pairs(meeters[i].meeter, pairs, count, until, answers, &error), PRILL_BAD_INPUT);
        expect_text(error.message, reason);
    }
    free(answers);
}

Test(meet, every_number_that_is_not_finite_is_refused) {
    const double faults[] = {NAN, INFINITY, -INFINITY};
    for (size_t number = 0; number < 20; number++)
        for (int fault = 0; fault < 3; fault++) {
            prill_mover_pair pairs[] = {{still(0, 0, 1), still(5, 0, 1)}, {along_x(0, 1, 1, 1), still(5, 1, 1)}};
            memcpy((char *)&pairs[1] + number * sizeof(double), &faults[fault], sizeof(double));
            expect_refusal(pairs, 2, INFINITY, number < 10 ? "pair 1, first sphere" : "pair 1, second sphere");
        }
}

Test(meet, a_negative_radius_is_refused_though_the_sum_is_positive) {
    const prill_mover_pair pair = {still(0, 0, 2), still(5, 0, -1)};
    expect_refusal(&pair, 1, INFINITY, "second sphere: the radius is negative");
}

Test(meet, a_negative_or_undefined_limit_is_refused) {
    const prill_mover_pair pair = {still(0, 0, 1), still(5, 0, 1)};
    expect_refusal(&pair, 1, -1, "until is -1");
    expect_refusal(&pair, 1, NAN, "it must be 0 or more");
}

Test(meet, a_meeter_works_on_after_refusing_a_pair_with_chunks_in_flight) {
    enum { COUNT = 70000 };
    prill_mover_pair *pairs = random_pairs(COUNT);
    prill_meeter *meeter = meeters[WIDEST_MEETER].meeter;
    prill_meeting *before = ask_pairs(meeter, pairs + 8, COUNT - 8, 2);
    pairs[7].first.radius = -1;
    expect_refusal(pairs, COUNT, 2, "pair 7,");
    prill_meeting *after = ask_pairs(meeter, pairs + 8, COUNT - 8, 2);
    cr_expect_eq(count_differences(before, after, COUNT - 8), 0);
    cr_expect_eq(prill_meet_pairs(meeter, NULL, 0, 2, NULL, NULL), PRILL_OK);
    free(before);
    free(after);
    free(pairs);
}

// Another thread may come to a later fault sooner.
Test(meet, of_many_faulty_pairs_the_first_is_named) {
    enum { COUNT = 40000, FIRST_FAULTY = 20470 };
    prill_mover_pair *pairs = random_pairs(COUNT);
    for (size_t i = FIRST_FAULTY; i < COUNT; i++)
        pairs[i].second.radius = -1;
    expect_refusal(pairs, COUNT, 2, "pair 20470,");
    free(pairs);
}

Test(meet, a_bad_definition_is_refused_and_leaves_no_meeter) {
    prill_meeter_def def = prill_default_meeter_def();
    prill_meeter *meeter;
    prill_error error;
    def.lanes = 4;
    cr_expect_eq(prill_meeter_create(&def, &meeter, &error), PRILL_BAD_INPUT);
    expect_text(error.message, "1, 8 or 16, not 4");
    def.lanes = 0;
    def.device = "no such device";
    cr_expect_eq(prill_meeter_create(&def, &meeter, &error), PRILL_BAD_INPUT);
    cr_expect_null(meeter);
}

enum { PAIR_DOUBLES = sizeof(prill_mover_pair) / sizeof(double) };

// Each member of every mover, from one of them on.
static prill_mover_columns columns_of(const prill_mover *first, ptrdiff_t stride) {
    const double *numbers = (const double *)first;
    prill_mover_columns made = {.radius = {&first->radius, stride}};
    for (int axis = 0; axis < 3; axis++) {
        made.position[axis] = (prill_strided){numbers + axis, stride};
        made.velocity[axis] = (prill_strided){numbers + 3 + axis, stride};
        made.acceleration[axis] = (prill_strided){numbers + 6 + axis, stride};
    }
    return made;
}

// The columns run backwards through the pairs, which take the ends in turn.
Test(meet, columns_with_an_until_for_each_pair_give_the_bits_that_pairs_give) {
    enum { COUNT = 60001 };
    static const double ends[] = {0, 1e-50, 0.3, 2.5, INFINITY};
    static double untils[COUNT];
    static prill_meeting found[COUNT];
    prill_mover_pair *pairs = random_pairs(COUNT), *last = &pairs[COUNT - 1];
    const prill_mover_columns first = columns_of(&last->first, -PAIR_DOUBLES),
                              second = columns_of(&last->second, -PAIR_DOUBLES);
    for (size_t k = 0; k < COUNT; k++)
        untils[k] = ends[k % COUNT_OF(ends)];
    for (int i = 0; i < MEETERS; i++) {
        cr_assert_eq(
            prill_meet_columns(meeters[i].meeter, &first, &second, (prill_strided){untils, 1}, COUNT, found, NULL),
            PRILL_OK);
        for (size_t e = 0; e < COUNT_OF(ends); e++) {
            prill_meeting *expected = ask_pairs(meeters[i].meeter, pairs, COUNT, ends[e]);
            size_t differences = 0;
            for (size_t k = e; k < COUNT; k += COUNT_OF(ends))
                differences += count_differences(&found[k], &expected[COUNT - 1 - k], 1);
            cr_expect_eq(differences, 0, "%s, until %g", meeters[i].name, ends[e]);
            free(expected);
        }
    }
    free(pairs);
}

// Spheres of radius 1 that come at a speed of 1 from x touch one at the origin at the time x - 2.
Test(meet, columns_repeat_a_number_and_name_the_pair_that_is_refused) {
    const prill_mover resting = still(0, 0, 1), coming = along_x(0, -1, 0, 1);
    double places[] = {3, 5, 9}, untils[] = {4, 4, 4};
    const prill_mover_columns first = columns_of(&resting, 0);
    prill_mover_columns second = columns_of(&coming, 0);
    second.position[0] = (prill_strided){places, 1};
    const prill_strided own = {untils, 1}, common = {untils, 0};
    for (int i = 0; i < MEETERS; i++) {
        prill_meeter *meeter = meeters[i].meeter;
        prill_meeting found[3];
        prill_error error;
        for (int k = 0; k < 2; k++) {
            untils[2] = k ? NAN : -1;
            cr_expect_eq(prill_meet_columns(meeter, &first, &second, own, 3, found, &error), PRILL_BAD_INPUT);
            expect_text(error.message, "pair 2: until is");
        }
        places[1] = INFINITY;
        cr_expect_eq(prill_meet_columns(meeter, &first, &second, common, 3, found, &error), PRILL_BAD_INPUT);
        expect_text(error.message, "pair 1, second sphere: the position is not finite");
        places[1] = 5;
        cr_assert_eq(prill_meet_columns(meeter, &first, &second, common, 3, found, &error), PRILL_OK);
        cr_expect(fabs(found[0].time - 1) < 1e-5 && fabs(found[1].time - 3) < 3e-5 && !found[2].meets);
        cr_expect_eq(prill_meet_columns(meeter, &first, &second, (prill_strided){0}, 0, NULL, &error), PRILL_OK);
    }
}
