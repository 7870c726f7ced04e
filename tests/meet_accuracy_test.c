// Families of seeded pairs, on every back end, against the multi-precision oracle. PRILL_MEET_PAIRS sets how many
// pairs there are in all.
#include "meeters.h"
#include "meeting_oracle.h"

#include <stdlib.h>

enum { FAMILIES = 18, QUICK_PAIRS = 24000 };

static const double LIMIT = 0.7; // no float holds it

TestSuite(meet_accuracy, .init = open_meeters, .fini = close_meeters);

// 1 plus or minus something from 1e-3 down to 1e-12.
static double nearly_one(dice *random) {
    const double sign = roll(random, -1, 1);
    return 1 + copysign(roll_decades(random, -12, -3), sign);
}

static real3 direction_across(dice *random, real3 other) {
    const real3 across = cross3(other, roll_vector(random, 1));
    return divide3(across, length3(across));
}

// Moves the second sphere so that at `time` it has this offset and velocity, as seen from the first.
static prill_mover_pair arranged(prill_mover_pair pair, double time, real3 offset, real3 velocity, real3 acceleration) {
    const real3 starting_velocity = add_scaled3(velocity, acceleration, -time);
    const real3 start = add_scaled3(offset, add_scaled3(starting_velocity, acceleration, time / 2), -time);
    pair.second.position = add3(pair.first.position, start);
    pair.second.velocity = add3(pair.first.velocity, starting_velocity);
    pair.second.acceleration = add3(pair.first.acceleration, acceleration);
    return pair;
}

static prill_mover_pair passing(dice *random, prill_mover_pair pair, double distance, double acceleration) {
    const real3 velocity = roll_vector(random, 2), pull = roll_vector(random, acceleration);
    const real3 offset = scale3(direction_across(random, velocity), distance);
    return arranged(pair, roll(random, 0.1, 4), offset, velocity, pull);
}

static prill_mover_pair grazing_with(dice *random, double acceleration) {
    const prill_mover_pair pair = random_pair(random);
    return passing(random, pair, (pair.first.radius + pair.second.radius) * nearly_one(random), acceleration);
}

static prill_mover_pair grazing(dice *random) {
    return grazing_with(random, 1);
}

static prill_mover_pair random_or_grazing(dice *random) {
    return roll(random, 0, 1) < 0.5 ? random_pair(random) : grazing(random);
}

static prill_mover_pair rescaled(prill_mover_pair pair, double length, double time) {
    return (prill_mover_pair){in_units(pair.first, length, time), in_units(pair.second, length, time)};
}

static prill_mover_pair in_any_units(dice *random) {
    const double length = roll_decades(random, -9, 12), time = roll_decades(random, -6, 9);
    return rescaled(random_or_grazing(random), length, time);
}

static prill_mover_pair in_absurd_units(dice *random) {
    const double reach = roll(random, 0, 1) < 0.7 ? 0.2 : 1;
    const double length = roll_decades(random, -170 * reach, 170 * reach);
    const double time = roll_decades(random, -65 * sqrt(reach), 65 * sqrt(reach));
    return rescaled(random_or_grazing(random), length, time);
}

static prill_mover_pair far_from_the_origin(dice *random) {
    prill_mover_pair pair = random_or_grazing(random);
    const real3 shift = scale3(direction_across(random, pair.first.position), 1e6 * pair.first.radius);
    pair.first.position = add3(pair.first.position, shift);
    pair.second.position = add3(pair.second.position, shift);
    return pair;
}

static prill_mover_pair barely_accelerating(dice *random) {
    const double acceleration = roll(random, 0, 1) < 0.5 ? 0 : 1e-12;
    if (roll(random, 0, 1) < 0.5)
        return grazing_with(random, acceleration);
    const prill_mover_pair pair = random_pair(random);
    return passing(random, pair, roll(random, 0, 1.5), acceleration);
}

// Straight away, and back after an age under a pull that may be too weak for a float to hold.
static prill_mover_pair returning_from_afar(dice *random) {
    prill_mover_pair pair = {.first.radius = 0.5, .second.radius = 0.5};
    pair.second.position = make3(roll(random, 1.5, 4), 0, 0);
    pair.second.position.y = roll(random, 0, 1) < 0.5 ? nearly_one(random) : roll(random, 0, 2);
    pair.second.velocity.x = roll(random, 0.5, 2);
    pair.second.acceleration.x = -roll_decades(random, -13, 0);
    return rescaled(pair, roll(random, 0, 1) < 0.8 ? 1 : 1e-36, 1);
}

// The first sphere lies inside a narrow parabola, at nearly the same distance from both arms.
static prill_mover_pair near_twice(dice *random) {
    prill_mover_pair pair = random_pair(random);
    const real3 pull = roll_vector(random, 2), sideways = direction_across(random, pull);
    const double fall = roll(random, 1, 3), drift = roll(random, 0.01, 0.8);
    const real3 apex = add_scaled3(scale3(pull, -fall * fall / 2), sideways, nearly_one(random) - 1);
    pair = arranged(pair, fall * roll(random, 1.2, 2), apex, scale3(sideways, drift), pull);
    if (roll(random, 0, 1) < 0.5)
        return pair;
    pair.first.radius = pair.second.radius = 0;
    pair.first.radius = oracle_meeting(&pair, INFINITY).closest_gap * nearly_one(random);
    return pair;
}

static prill_mover_pair without_radii(dice *random) {
    prill_mover_pair pair = random_pair(random);
    pair.first.radius = 0;
    if (roll(random, 0, 1) < 0.7)
        pair.second.radius = 0;
    return passing(random, pair, pair.second.radius + fabs(nearly_one(random) - 1) * roll_whole(random, 0, 1), 1);
}

static prill_mover_pair touching_near_the_limit(dice *random) {
    for (;;) {
        const prill_mover_pair pair = random_or_grazing(random);
        const true_meeting truth = oracle_meeting(&pair, INFINITY);
        if (truth.meets && truth.time > 0)
            return rescaled(pair, 1, LIMIT * nearly_one(random) / truth.time);
    }
}

static prill_mover_pair nearly_touching_at_the_start(dice *random) {
    prill_mover_pair pair = random_pair(random);
    const double distance = (pair.first.radius + pair.second.radius) * nearly_one(random);
    pair.second.position = add_scaled3(pair.first.position, direction_across(random, pair.first.position), distance);
    return pair;
}

static prill_mover_pair from_rest(dice *random) {
    prill_mover_pair pair = random_pair(random);
    pair.first.velocity = pair.second.velocity = zero3();
    return pair;
}

// The path's centre of curvature is nearly at the first sphere, so minima and a maximum of the distance nearly merge.
static prill_mover_pair osculating(dice *random) {
    const prill_mover_pair pair = random_pair(random);
    const real3 velocity = roll_vector(random, 2), outwards = direction_across(random, velocity);
    const double distance = (pair.first.radius + pair.second.radius) * nearly_one(random);
    const double pull = dot3(velocity, velocity) / distance * (1 + 100 * (nearly_one(random) - 1));
    return arranged(pair, roll(random, 0, 1), scale3(outwards, distance), velocity, scale3(outwards, -pull));
}

static real3 whole_vector(dice *random, int limit, int dimensions) {
    double values[3] = {0};
    for (int axis = 0; axis < dimensions; axis++)
        values[axis] = roll_whole(random, -limit, limit);
    return make3(values[0], values[1], values[2]);
}

// Exact grazes, ties, repeated roots and points that coincide are all common here.
static prill_mover_pair in_small_whole_numbers(dice *random) {
    const int dimensions = (int)roll_whole(random, 1, 3);
    prill_mover_pair pair = {.first.radius = roll_whole(random, 0, 3)};
    pair.second.position = whole_vector(random, 5, dimensions);
    pair.second.velocity = whole_vector(random, 2, dimensions);
    pair.second.acceleration = whole_vector(random, 2, (int)roll_whole(random, 0, dimensions));
    return pair;
}

// Each number has a scale of its own, and some are zero.
static prill_mover_pair of_mixed_magnitudes(dice *random) {
    double values[10];
    const double decades = roll(random, 0, 18);
    for (int i = 0; i < 10; i++) {
        const double sign = roll_whole(random, -1, 1);
        values[i] = sign * roll_decades(random, -decades, 0);
    }
    return (prill_mover_pair){.first.radius = fabs(values[9]),
                              .second = {{values[0], values[1], values[2]},
                                         {values[3], values[4], values[5]},
                                         {values[6], values[7], values[8]},
                                         0}};
}

static void check_answers(const named_meeter *way, const prill_mover_pair *pairs, const true_meeting *truths,
                          size_t count, double until) {
    prill_meeting *answers = ask_pairs(way->meeter, pairs, count, until);
    for (size_t i = 0; i < count; i++) {
        const char *broken = broken_promise(&answers[i], &truths[i]);
        if (broken)
            cr_assert_fail("%s, pair %zu: %s is wrong: %d,%.17g,%.17g,%.17g for %d,%.17g,%.17g,%.17g", way->name, i,
                           broken, answers[i].meets, answers[i].time, answers[i].closest_time, answers[i].closest_gap,
                           truths[i].meets, truths[i].time, truths[i].closest_times[0], truths[i].closest_gap);
    }
    free(answers);
}

static void check_family(uint64_t seed, prill_mover_pair (*make)(dice *), double until) {
    const char *asked = getenv("PRILL_MEET_PAIRS");
    const size_t count = (asked ? strtoul(asked, NULL, 10) : QUICK_PAIRS) / FAMILIES + 1;
    prill_mover_pair *pairs = calloc(count, sizeof *pairs);
    true_meeting *truths = calloc(count, sizeof *truths);
    if (!pairs || !truths)
        abort();
    dice random = {.key.seed = seed};
    size_t meetings = 0;
    for (size_t i = 0; i < count; i++) {
        pairs[i] = make(&random);
        truths[i] = oracle_meeting(&pairs[i], until);
        meetings += truths[i].meets;
    }
    cr_expect(meetings > 0 && meetings < count, "%zu of %zu meet; a family needs both verdicts", meetings, count);
    for (int i = 0; i < MEETERS; i++)
        check_answers(&meeters[i], pairs, truths, count, until);
    const prill_meeter_stats stats = meeter_stats_of(meeters[WIDEST_MEETER].meeter);
    cr_log_info("%zu pairs: %zu meet, %zu decided on the host, %zu exactly", count, meetings, (size_t)stats.host_pairs,
                (size_t)stats.exact_pairs);
    free(pairs);
    free(truths);
}

#define FAMILY(seed, name, make, until)                                                                                \
    Test(meet_accuracy, name) {                                                                                        \
        check_family(seed, make, until);                                                                               \
    }

FAMILY(1, random_pairs, random_pair, INFINITY)
FAMILY(2, random_and_grazing_pairs_within_a_limit, random_or_grazing, LIMIT)
FAMILY(3, hits_and_misses_by_a_thousandth_down_to_1e_12, grazing, INFINITY)
FAMILY(4, lengths_from_1e_9_to_1e12, in_any_units, INFINITY)
FAMILY(5, lengths_and_times_beyond_the_range_of_a_float, in_absurd_units, INFINITY)
FAMILY(6, a_million_radii_from_the_origin, far_from_the_origin, INFINITY)
FAMILY(7, relative_acceleration_of_zero_or_1e_12, barely_accelerating, INFINITY)
FAMILY(8, returns_from_afar, returning_from_afar, INFINITY)
FAMILY(9, paths_that_come_near_twice, near_twice, INFINITY)
FAMILY(10, zero_radii, without_radii, INFINITY)
FAMILY(11, a_limit_just_either_side_of_the_touch, touching_near_the_limit, LIMIT)
FAMILY(12, nearly_touching_starts, nearly_touching_at_the_start, INFINITY)
FAMILY(13, starts_from_rest, from_rest, INFINITY)
FAMILY(14, paths_that_curve_around_the_other_sphere, osculating, INFINITY)
FAMILY(15, small_whole_numbers, in_small_whole_numbers, INFINITY)
FAMILY(16, small_whole_numbers_within_a_whole_limit, in_small_whole_numbers, 2)
FAMILY(17, numbers_of_mixed_magnitudes, of_mixed_magnitudes, INFINITY)
FAMILY(18, numbers_of_mixed_magnitudes_within_a_limit, of_mixed_magnitudes, LIMIT)
