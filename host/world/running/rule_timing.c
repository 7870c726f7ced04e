#include "world/running/rule_timing.h"

#include "model/extremes.h"
#include "model/time_step.h"
#include "opencl/rules.h"
#include "world/running/force_timing.h"

#include <stdlib.h>

// A profile is the force on one pair at one time, at GAPS gaps: the range, halved again and again because most forces
// are steepest near contact; then none; then an overlap as deep as a contact's.
enum { GAPS = 12, TOUCHING = GAPS - 2, PRESSED = GAPS - 1 };
enum { TIMES = 4 };

typedef ARRAY(rule_query) query_array;

// The spheres of one material that a rule moves most, and that it is likely to pull hardest. Zero where there are none.
typedef struct extremes {
    prill_sphere lightest; // of those that move
    prill_sphere largest;
} extremes;

// What the scene is like without its rules.
typedef struct backdrop {
    extremes of[PRILL_MAX_MATERIALS];
    double speed, pull;
    double times[TIMES]; // at which to sample
} backdrop;

static double score_largest(const prill_sphere *sphere, const void *unused) {
    (void)unused;
    return -sphere->radius;
}

// A rule may start from nothing, so it is also sampled later, after numbers of steps that no period is likely to
// divide.
static backdrop backdrop_of(const model *world) {
    const double dt = advised_dt(world);
    backdrop found = {
        .speed = closing_speed(world), .pull = length3(world->gravity), .times = {0, 7 * dt, 61 * dt, 523 * dt}};
    prill_sphere lightest[PRILL_MAX_MATERIALS], largest[PRILL_MAX_MATERIALS];
    pick_extremes(world, (sphere_choice){.score = score_lightest}, lightest);
    pick_extremes(world, (sphere_choice){.score = score_largest}, largest);
    for (size_t m = 0; m < PRILL_MAX_MATERIALS; m++) {
        lightest[m].velocity = largest[m].velocity = zero3();
        found.of[m] = (extremes){lightest[m], largest[m]};
    }
    return found;
}

static double gap_at(int index, double reach, double diameter) {
    return index == PRESSED ? -0.01 * diameter : index == TOUCHING ? 0 : ldexp(0.999 * reach, -index);
}

static prill_status add_profiles(const prill_rule *rule, const prill_sphere *to, const prill_sphere *by,
                                 const double times[TIMES], query_array *queries, prill_error *error) {
    const prill_pair touching = pair_between(to, by, make3(to->radius + by->radius, 0, 0), 1);
    if (to->radius == 0 || by->radius == 0 || !rule_reaches(rule, &touching))
        return PRILL_OK;
    for (size_t k = 0; k < TIMES; k++) {
        for (int index = 0; index < GAPS; index++) {
            const double gap = gap_at(index, rule->def.range, 2 * least(to->radius, by->radius));
            const rule_query query = {.pair = pair_between(to, by, make3(touching.distance + gap, 0, 0), 1),
                                      .time = times[k]};
            TRY(ARRAY_PUSH(*queries, query, error));
        }
    }
    return PRILL_OK;
}

static prill_status plan_queries(const prill_rule *rule, const backdrop *scene, size_t materials, query_array *queries,
                                 prill_error *error) {
    for (size_t k = 0; k < materials * materials; k++) {
        const prill_sphere *to = &scene->of[k / materials].lightest;
        const extremes *by = &scene->of[k % materials];
        TRY(add_profiles(rule, to, &by->lightest, scene->times, queries, error));
        if (by->largest.radius > by->lightest.radius)
            TRY(add_profiles(rule, to, &by->largest, scene->times, queries, error));
    }
    return PRILL_OK;
}

typedef struct profile {
    double strongest; // force
    double work;      // done across the range
    double stiffness; // the steepest slope of the force
} profile;

// A force that is not finite, as many are at a gap of zero, counts as the last one that was.
static profile summarise(const rule_query samples[GAPS]) {
    profile found = {0};
    double before = 0;
    for (int index = 0; index < GAPS; index++) {
        const double force = is_finite3(samples[index].force) ? length3(samples[index].force) : before;
        const double width = index ? samples[index].pair.overlap - samples[index - 1].pair.overlap : 0;
        found.strongest = greatest(found.strongest, force);
        found.work += index < PRESSED ? width * (force + before) / 2 : 0;
        found.stiffness = greatest(found.stiffness, width > 0 ? fabs(force - before) / width : 0);
        before = force;
    }
    return found;
}

// A pair that the rule could capture takes four steps to cross the width in which it does its work. One over four times
// as fast as the rule alone can make it has sixteen times the energy, and barely notices. Nor does one whose weight is
// ten times the force.
static double crossing_rate(profile force, double mass, const backdrop *scene) {
    if (force.work == 0 || force.strongest < 0.1 * mass * scene->pull)
        return 0;
    const double gained = sqrt(2 * force.work / mass);
    return 4 * least(scene->speed + gained, 4 * gained) * force.strongest / force.work;
}

// The force also counts as gravity does, and its slope as a spring, half of whose swing takes ten steps.
static double profile_rate(const prill_rule *rule, const rule_query samples[GAPS], const backdrop *scene) {
    const prill_pair *pair = &samples->pair;
    const double mass = 1 / (1 / pair->mass_to + (rule->def.symmetric ? 1 / pair->mass_by : 0));
    const profile force = summarise(samples);
    const double pressing = resting_rate(force.strongest / mass, 2 * least(pair->radius_to, pair->radius_by));
    const double swinging = 10 / M_PI * sqrt(force.stiffness / mass);
    return greatest(greatest(pressing, swinging), crossing_rate(force, mass, scene));
}

static prill_status time_rule(const prill_world *world, size_t index, const backdrop *scene, query_array *queries,
                              prill_error *error) {
    prill_rule *rule = world->model.rules.items[index];
    if (!rule_has_function(rule) && (world->def.backend == PRILL_BACKEND_REFERENCE || !prill_device_count()))
        return PRILL_OK;
    if (rule->is_one_body)
        return time_force(world, index, scene->times, TIMES, error);
    queries->count = 0;
    TRY(plan_queries(rule, scene, world->model.materials.count, queries, error));
    TRY(answer_queries(rule, &world->def, index == 0, queries->items, queries->count, error));
    for (size_t first = 0; first < queries->count; first += GAPS)
        rule->step_rate = greatest(rule->step_rate, profile_rate(rule, &queries->items[first], scene));
    return PRILL_OK;
}

prill_status time_rules(prill_world *world, prill_error *error) {
    const model *contents = &world->model;
    if (!contents->rules.count)
        return PRILL_OK;
    for (size_t i = 0; i < contents->rules.count; i++) {
        contents->rules.items[i]->step_rate = 0;
        contents->rules.items[i]->strongest_pull = zero3();
    }
    const backdrop scene = backdrop_of(contents);
    query_array queries = {0};
    prill_status status = PRILL_OK;
    for (size_t i = 0; status == PRILL_OK && i < contents->rules.count; i++)
        status = time_rule(world, i, &scene, &queries, error);
    free(queries.items);
    return status;
}
