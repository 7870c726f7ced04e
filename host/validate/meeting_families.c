// Families of seeded pairs, against the multi-precision oracle.
#include "base/error.h"
#include "validate/dice.h"
#include "validate/meetings.h"
#include "validate/validate.h"

enum { USUAL_PAIRS = 1334 };

static const double LIMIT = 0.7; // no float holds it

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

static const struct {
    prill_mover_pair (*make)(dice *random);
    double until;
} families[] = {
    {random_pair, INFINITY},         {random_or_grazing, LIMIT},       {grazing, INFINITY},
    {in_any_units, INFINITY},        {in_absurd_units, INFINITY},      {far_from_the_origin, INFINITY},
    {barely_accelerating, INFINITY}, {returning_from_afar, INFINITY},  {near_twice, INFINITY},
    {without_radii, INFINITY},       {touching_near_the_limit, LIMIT}, {nearly_touching_at_the_start, INFINITY},
    {from_rest, INFINITY},           {osculating, INFINITY},           {in_small_whole_numbers, INFINITY},
    {in_small_whole_numbers, 2},     {of_mixed_magnitudes, INFINITY},  {of_mixed_magnitudes, LIMIT},
};

static void ask_family(laboratory *lab) {
    const size_t family = lab->variant;
    const size_t count = lab->plan->family_pairs ? lab->plan->family_pairs : USUAL_PAIRS;
    prill_mover_pair *pairs = lab_allocate(lab, count, sizeof *pairs);
    true_meeting *truths = lab_allocate(lab, count, sizeof *truths);
    dice random = {.key.seed = family + 1};
    size_t meetings = 0;
    for (size_t i = 0; i < count; i++) {
        pairs[i] = families[family].make(&random);
        truths[i] = oracle_meeting(&pairs[i], families[family].until);
        meetings += truths[i].meets;
    }
    if (meetings == 0 || meetings == count)
        lab_require(lab,
                    FAIL(&lab->error, PRILL_BAD_INPUT, "%zu of %zu meet; it needs both verdicts", meetings, count));
    prill_meeting *answers = lab_allocate(lab, count, sizeof *answers);
    for (size_t way = 0; ask_meeter(lab, way, pairs, count, families[family].until, answers); way++)
        expect_promises_kept(lab, way_name(lab, way), answers, truths, count);
}

const experiment meeting_families[] = {
    {"meeting, random pairs", ask_family, {WRONG_ANSWERS}, 0},
    {"meeting, random and grazing, within a limit", ask_family, {WRONG_ANSWERS}, 1},
    {"meeting, grazes by 1e-3 to 1e-12", ask_family, {WRONG_ANSWERS}, 2},
    {"meeting, lengths from 1e-9 to 1e12", ask_family, {WRONG_ANSWERS}, 3},
    {"meeting, scales beyond a float's range", ask_family, {WRONG_ANSWERS}, 4},
    {"meeting, a million radii from the origin", ask_family, {WRONG_ANSWERS}, 5},
    {"meeting, accelerations of 0 or 1e-12", ask_family, {WRONG_ANSWERS}, 6},
    {"meeting, returns from afar", ask_family, {WRONG_ANSWERS}, 7},
    {"meeting, paths that come near twice", ask_family, {WRONG_ANSWERS}, 8},
    {"meeting, zero radii", ask_family, {WRONG_ANSWERS}, 9},
    {"meeting, a limit beside the touch", ask_family, {WRONG_ANSWERS}, 10},
    {"meeting, nearly touching starts", ask_family, {WRONG_ANSWERS}, 11},
    {"meeting, starts from rest", ask_family, {WRONG_ANSWERS}, 12},
    {"meeting, paths that curve around", ask_family, {WRONG_ANSWERS}, 13},
    {"meeting, small whole numbers", ask_family, {WRONG_ANSWERS}, 14},
    {"meeting, whole numbers and limit", ask_family, {WRONG_ANSWERS}, 15},
    {"meeting, mixed magnitudes", ask_family, {WRONG_ANSWERS}, 16},
    {"meeting, mixed magnitudes, within a limit", ask_family, {WRONG_ANSWERS}, 17},
    {0},
};
