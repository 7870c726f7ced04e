#include "world/running/force_timing.h"

#include "base/hash.h"
#include "model/extremes.h"
#include "model/time_step.h"
#include "opencl/rules.h"

#include <stdlib.h>

// A sample is the force on one sphere as it is, then a little further along each axis, then a little faster along each.
enum { AS_IT_IS, SHIFTED, HASTENED = SHIFTED + 3, QUERIES = HASTENED + 3 };
enum { SPREAD_SPHERES = 16 };

typedef ARRAY(rule_query) query_array;

// A device holds the position in one float, which must be able to tell the two places apart.
static double shift_for(const prill_body *sphere) {
    return greatest(0.1 * sphere->radius, 1e-4 * length3(sphere->position));
}

// Speed has no scale in a scene at rest. Any serves for a drag that is linear, so this is then a radius in unit time.
static double haste_for(const prill_body *sphere) {
    return greatest(sphere->radius, 0.01 * length3(sphere->velocity));
}

static prill_status add_sample(const model *contents, size_t index, double time, query_array *queries,
                               prill_error *error) {
    const prill_sphere sphere = extreme_at(contents, index);
    const double temperature = index < contents->spheres.count ? model_temperature(contents, index) : 0;
    const prill_body seen = body_after(contents, &sphere, temperature, 0);
    for (int k = 0; k < QUERIES; k++) {
        rule_query query = {.body = seen, .time = time};
        if (k >= SHIFTED && k - SHIFTED < (int)contents->dimensions)
            *component(&query.body.position, k - SHIFTED) += shift_for(&seen);
        if (k >= HASTENED && k - HASTENED < (int)contents->dimensions)
            *component(&query.body.velocity, k - HASTENED) += haste_for(&seen);
        TRY(ARRAY_PUSH(*queries, query, error));
    }
    return PRILL_OK;
}

static double score_acted_on(const prill_sphere *sphere, const void *rule) {
    return sphere->id && force_acts_on(rule, sphere) ? sphere->mass : INFINITY;
}

// Takes the lightest sphere that the force acts on, the emitters', and some of the rest by the luck of their ids.
static prill_status plan_samples(const model *contents, const prill_rule *rule, double time, query_array *queries,
                                 prill_error *error) {
    const uint32_t lightest = pick_extreme(contents, (sphere_choice){score_acted_on, rule, false}).id;
    uint64_t count = 0;
    for (size_t i = 0; i < contents->spheres.count; i++)
        count += force_acts_on(rule, &contents->spheres.items[i]);
    const uint64_t odds = ranks_total(contents->ranks, count) / SPREAD_SPHERES + 1;
    for (size_t i = 0; i < extreme_count(contents); i++) {
        const prill_sphere sphere = extreme_at(contents, i);
        if (force_acts_on(rule, &sphere) && (i >= contents->spheres.count || sphere.id == lightest ||
                                             hash_bytes(&sphere.id, sizeof sphere.id, 0) % odds == 0))
            TRY(add_sample(contents, i, time, queries, error));
    }
    return PRILL_OK;
}

// Of two that are as strong, the choice must not depend on which came first.
static void keep_stronger(void *into, const void *other) {
    real3 *known = into;
    const real3 pull = *(const real3 *)other;
    const double keys[] = {length3(pull) - length3(*known), pull.x - known->x, pull.y - known->y, pull.z - known->z};
    size_t k = 0;
    while (k + 1 < COUNT_OF(keys) && keys[k] == 0)
        k++;
    *known = keys[k] > 0 ? pull : *known;
}

// One that is not finite is left to the run, which names the sphere.
static real3 pull_in(const rule_query *query, uint32_t dimensions) {
    const real3 force = make3(query->force.x, query->force.y, dimensions == 3 ? query->force.z : 0);
    return is_finite3(force) ? divide3(force, query->body.mass) : zero3();
}

// The force counts as gravity does. Its slope in space counts as a spring, half of whose swing takes ten steps. It sees
// the velocity at the start of a step, so its slope in speed must take ten steps to damp that by a factor of e.
static void weigh_sample(prill_rule *rule, const rule_query sample[QUERIES], uint32_t dimensions) {
    const prill_body *sphere = &sample[AS_IT_IS].body;
    const real3 pull = pull_in(&sample[AS_IT_IS], dimensions);
    double rate = resting_rate(length3(pull), 2 * sphere->radius);
    for (int k = SHIFTED; k < QUERIES; k++) {
        const double change = length3(subtract3(pull_in(&sample[k], dimensions), pull));
        rate = greatest(rate,
                        k < HASTENED ? 10 / M_PI * sqrt(change / shift_for(sphere)) : 10 * change / haste_for(sphere));
    }
    rule->step_rate = greatest(rule->step_rate, rate);
    keep_stronger(&rule->strongest_pull, &pull);
}

prill_status time_force(const prill_world *world, size_t index, const double *times, size_t time_count,
                        prill_error *error) {
    prill_rule *rule = world->model.rules.items[index];
    query_array queries = {0};
    prill_status status = PRILL_OK;
    for (size_t k = 0; status == PRILL_OK && k < time_count; k++)
        status = plan_samples(&world->model, rule, times[k], &queries, error);
    if (status == PRILL_OK)
        status = answer_queries(rule, &world->def, index == 0, queries.items, queries.count, error);
    for (size_t first = 0; status == PRILL_OK && first < queries.count; first += QUERIES)
        weigh_sample(rule, &queries.items[first], world->model.dimensions);
    free(queries.items);
    TRY(status);
    rule->step_rate = ranks_greatest(world->model.ranks, rule->step_rate);
    ranks_merge(world->model.ranks, &rule->strongest_pull, sizeof(real3), keep_stronger);
    return PRILL_OK;
}
