// Meetings whose answers follow from school kinematics.
#include "validate/meetings.h"

#include "meeting/self_test.h"
#include "validate/validate.h"

static const struct {
    const char *name;
    uint32_t lanes;
} every_width[MOST_MEETERS] = {{"the reference", 0}, {"1 lane", 1}, {"8 lanes", 8}, {"16 lanes", 16}};

const char *way_name(const laboratory *lab, size_t way) {
    return lab->plan->asks_every_width ? every_width[way].name : "the device";
}

bool ask_meeter(laboratory *lab, size_t way, const prill_mover_pair *pairs, size_t count, double until,
                prill_meeting *answers) {
    const validation_plan *plan = lab->plan;
    if (way >= (plan->asks_every_width ? MOST_MEETERS : 1))
        return false;
    prill_meeter_def def = prill_default_meeter_def();
    def.backend = !plan->asks_every_width ? plan->backend : way ? PRILL_BACKEND_OPENCL : PRILL_BACKEND_REFERENCE;
    def.device = plan->device;
    def.lanes = plan->asks_every_width ? every_width[way].lanes : plan->lanes;
    if (!lab->meeters[way])
        lab_require(lab, prill_meeter_create(&def, &lab->meeters[way], &lab->error));
    meeter_skip_self_test(lab->meeters[way]);
    lab_require(lab, prill_meet_pairs(lab->meeters[way], pairs, count, until, answers, &lab->error));
    return true;
}

void expect_promises_kept(laboratory *lab, const char *source, const prill_meeting *answers, const true_meeting *truths,
                          size_t count) {
    finding *kept = find_case(lab->found, lab->title, WRONG_ANSWERS);
    size_t wrong = 0;
    for (size_t i = 0; i < count; i++) {
        const prill_meeting *answer = &answers[i];
        const true_meeting *truth = &truths[i];
        const char *broken = broken_promise(answer, truth);
        wrong += broken != NULL;
        if (broken && kept && !*kept->note)
            snprintf(kept->note, sizeof kept->note,
                     "%s has %s wrong in pair %zu: %d,%.17g,%.17g,%.17g for %d,%.17g,%.17g,%.17g", source, broken, i,
                     answer->meets, answer->time, answer->closest_time, answer->closest_gap, truth->meets, truth->time,
                     truth->closest_times[0], truth->closest_gap);
    }
    lab_expect(lab, WRONG_ANSWERS, (double)wrong, 0, 0);
}

static void expect_answer(laboratory *lab, const char *source, prill_meeting answer, const true_meeting *truth) {
    expect_promises_kept(lab, source, &answer, truth, 1);
    if (truth->meets)
        lab_expect_share(lab, "time", answer.time, truth->time, 1e-5);
    lab_expect(lab, "gap", answer.closest_gap, truth->closest_gap, truth->closest_gap == 0 ? 0 : 1e-5 * truth->size);
}

// A time of NaN means never. The oracle, and the host's answer for one pair, are held to the worked answer too.
static void expect_meeting(laboratory *lab, prill_mover first, prill_mover second, double until, double time,
                           double closest_time, double closest_gap) {
    const prill_mover_pair pair = {first, second};
    const true_meeting oracle = oracle_meeting(&pair, until);
    const true_meeting truth = {!isnan(time), time, closest_gap, oracle.size, {closest_time}, 1};
    prill_meeting answer = {oracle.meets, oracle.meets ? oracle.time : NAN, oracle.closest_times[0],
                            oracle.closest_gap};
    expect_promises_kept(lab, "the oracle", &answer, &truth, 1);
    for (size_t way = 0; ask_meeter(lab, way, &pair, 1, until, &answer); way++)
        expect_answer(lab, way_name(lab, way), answer, &truth);
    lab_require(lab, prill_meet(&pair, until, &answer, &lab->error));
    expect_answer(lab, "the host", answer, &truth);
}

prill_mover still(double x, double y, double radius) {
    return (prill_mover){.position = {x, y, 0}, .radius = radius};
}

prill_mover along_x(double x, double velocity, double acceleration, double radius) {
    return (prill_mover){{x, 0, 0}, {velocity, 0, 0}, {acceleration, 0, 0}, radius};
}

static void from_rest(laboratory *lab) {
    expect_meeting(lab, along_x(0, 0, 100, 1), still(4, 0, 2), INFINITY, sqrt(0.02), sqrt(0.08), -3);
}

static void accelerating_apart(laboratory *lab) {
    expect_meeting(lab, along_x(0, 0, -10, 1), along_x(10, 0, 10, 2), INFINITY, NAN, 0, 7);
}

static void equal_motions(laboratory *lab) {
    expect_meeting(lab, along_x(0, 3, -2, 1), along_x(2.5, 3, -2, 1), INFINITY, NAN, 0, 0.5);
    expect_meeting(lab, along_x(0, 3, -2, 1), along_x(2, 3, -2, 1), INFINITY, 0, 0, 0);
    expect_meeting(lab, along_x(0, 3, -2, 1), along_x(1.5, 3, -2, 1), INFINITY, 0, 0, -0.5);
}

// It meets, and the next double misses.
static void exact_graze(laboratory *lab) {
    expect_meeting(lab, along_x(0, 1, 0, 1), still(5, 2, 1), INFINITY, 5, 5, 0);
    expect_meeting(lab, along_x(0, 1, 0, 1), still(5, nextafter(2, 3), 1), INFINITY, NAN, 5, 0x1p-51);
}

// x = t^2 - 4t reaches 5 at t = 5, and 7 at t = 2 + sqrt(11).
static void away_and_back(laboratory *lab) {
    expect_meeting(lab, along_x(0, -4, 2, 1), still(7, 0, 1), INFINITY, 5, 2 + sqrt(11), -2);
}

// 3t - 1 is zero at a time that no binary fraction holds.
static void points(laboratory *lab) {
    expect_meeting(lab, along_x(0, 3, 0, 0), still(1, 0, 0), INFINITY, 1.0 / 3, 1.0 / 3, 0);
    expect_meeting(lab, along_x(0, 3, 0, 0), still(1, 1e-25, 0), INFINITY, NAN, 1.0 / 3, 1e-25);
    expect_meeting(lab, still(1, 2, 0), still(1, 2, 0), INFINITY, 0, 0, 0);
}

// x = 4t - t^2 is 3 at t = 1 and again at t = 3. The earlier is given.
static void equally_close_twice(laboratory *lab) {
    expect_meeting(lab, along_x(0, 4, -2, 0.5), still(3, 2, 0.5), INFINITY, NAN, 1, 1);
}

// A limit includes its own moment.
static void limits(laboratory *lab) {
    const double before = nextafter(3, 0);
    expect_meeting(lab, along_x(0, 1, 0, 1), still(5, 0, 1), 3, 3, 3, 0);
    expect_meeting(lab, along_x(0, 1, 0, 1), still(5, 0, 1), before, NAN, before, 3 - before);
    expect_meeting(lab, along_x(0, 1, 0, 1), still(5, 0, 1), 0, NAN, 0, 3);
    expect_meeting(lab, along_x(0, 1, 0, 1), still(5, 0, 1), 1e-60, NAN, 1e-60, 3);
    expect_meeting(lab, along_x(0, 1, 0, 1), still(5, 0, 1), 1e300, 3, 5, -2);
}

static void too_slow_for_a_float(laboratory *lab) {
    expect_meeting(lab, along_x(0, 1e-60, 0, 1), still(5, 0, 1), INFINITY, 3e60, 5e60, -2);
    expect_meeting(lab, along_x(0, 0, 2e-300, 1), still(6, 0, 1), INFINITY, 2e150, sqrt(6) * 1e150, -2);
}

const experiment worked_meetings[] = {
    {"meeting, from rest", from_rest, {"time", "gap", WRONG_ANSWERS}, 0},
    {"meeting, accelerating apart", accelerating_apart, {"gap", WRONG_ANSWERS}, 0},
    {"meeting, equal motions", equal_motions, {"time", "gap", WRONG_ANSWERS}, 0},
    {"meeting, an exact graze", exact_graze, {"time", "gap", WRONG_ANSWERS}, 0},
    {"meeting, away and back", away_and_back, {"time", "gap", WRONG_ANSWERS}, 0},
    {"meeting, points", points, {"time", "gap", WRONG_ANSWERS}, 0},
    {"meeting, equally close twice", equally_close_twice, {"gap", WRONG_ANSWERS}, 0},
    {"meeting, at the limit", limits, {"time", "gap", WRONG_ANSWERS}, 0},
    {"meeting, too slow for a float", too_slow_for_a_float, {"time", "gap", WRONG_ANSWERS}, 0},
    {0},
};
