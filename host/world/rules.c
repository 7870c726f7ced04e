// Making rules, querying them, and adding them and forces to a world.
#include "opencl/rules.h"
#include "model/laws.h"
#include "model/rule.h"
#include "world/world.h"

static prill_status create(const prill_rule_def *def, prill_rule **rule, prill_error *error) {
    const prill_status status = rule_copy(def, rule, error);
    if (status != PRILL_OK) {
        prill_rule_destroy(*rule);
        *rule = NULL;
    }
    return status;
}

prill_status prill_rule_create(const prill_rule_def *def, prill_rule **rule, prill_error *error) {
    *rule = NULL;
    prill_rule_def whole = prill_default_rule_def();
    TRY(read_sized(&whole, def, error));
    if (!whole.source && !whole.function)
        return FAIL(error, PRILL_BAD_INPUT, "a rule needs source or a function");
    return create(&whole, rule, error);
}

prill_status prill_rule_create_law(prill_law law, const prill_surface *surface, prill_rule **rule, prill_error *error) {
    *rule = NULL;
    prill_surface whole;
    TRY(read_surface(surface, &whole, error));
    if ((uint32_t)law >= LAW_COUNT)
        return FAIL(error, PRILL_BAD_INPUT, "there is no law %d", law);
    coefficients with = {0};
    const char *missing = coefficients_of_surface(law_of(law), &whole, &with);
    if (missing)
        return FAIL(error, PRILL_BAD_INPUT, "the law needs %s", missing);
    const prill_rule_def def = prill_default_rule_def();
    TRY(create(&def, rule, error));
    (*rule)->is_law = true;
    (*rule)->with = with;
    return PRILL_OK;
}

static prill_pair pair_in_open_space(const prill_sphere *to, const prill_sphere *by) {
    return pair_between(to, by, subtract3(to->position, by->position), 1);
}

static soft_pair soft_pair_of(const prill_sphere *to, const prill_sphere *by, const prill_pair *pair) {
    return (soft_pair){soft_body_of(to), soft_body_of(by), pair->normal, pair->overlap};
}

bool prill_rule_applies(const prill_rule *rule, const prill_sphere *to, const prill_sphere *by) {
    if (!to || !by)
        return false;
    const prill_pair pair = pair_in_open_space(to, by);
    if (!rule->is_law)
        return rule_reaches(rule, &pair);
    return !(to->fixed && by->fixed) && law_acts_on(&rule->with, soft_pair_of(to, by, &pair), &(soft_history){0});
}

prill_status prill_rule_force(const prill_rule *rule, const prill_sphere *to, const prill_sphere *by, double time,
                              prill_vec3 *force, prill_error *error) {
    *force = zero3();
    if (!prill_rule_applies(rule, to, by))
        return PRILL_OK;
    if (sphere_fault(to, 3) || sphere_fault(by, 3) || to->mass == 0 || by->mass == 0)
        return FAIL(error, PRILL_BAD_INPUT, "a query needs spheres with finite values, and a positive radius and mass");
    prill_pair pair = pair_in_open_space(to, by);
    if (rule->is_law) {
        *force = soft_contact_of(&rule->with, soft_pair_of(to, by, &pair), &(soft_history){0}, false, 0).applied.force;
        return PRILL_OK;
    }
    const double sign = orient_pair(rule, to, by, &pair);
    const prill_world_def anywhere = prill_default_world_def();
    rule_query query = {.pair = pair, .time = time};
    TRY(answer_queries(rule, &anywhere, true, &query, 1, error));
    *force = scale3(query.force, sign);
    return PRILL_OK;
}

static prill_status check_in_time(const prill_world *world, const prill_rule *rule, prill_error *error) {
    if (world->backend)
        return FAIL(error, PRILL_BAD_INPUT, "the %s \"%s\" comes too late: the world has started", rule_kind(rule),
                    rule->def.name);
    return PRILL_OK;
}

prill_status prill_world_add_rule(prill_world *world, const prill_rule *rule, prill_error *error) {
    if (rule->is_law)
        return FAIL(error, PRILL_BAD_INPUT, "a built-in law is chosen in the world's definition, not added as a rule");
    TRY(check_in_time(world, rule, error));
    for (int side = 0; side < 2; side++)
        if (rule->def.between[side] != PRILL_ANY_MATERIAL)
            TRY(world_check_material(world, rule->def.between[side], error));
    TRY(ARRAY_RESERVE(world->model.rules, world->model.rules.count + 1, error));
    TRY(create(&rule->def, &world->model.rules.items[world->model.rules.count], error));
    world->model.rules.count++;
    return PRILL_OK;
}

static prill_status add_force(prill_world *world, const prill_force_def *def, prill_rule **made, prill_error *error) {
    if (!def->source && !def->function)
        return FAIL(error, PRILL_BAD_INPUT, "a force needs source or a function");
    for (size_t k = 0; k < def->on_count; k++)
        TRY(world_check_material(world, def->on[k], error));
    TRY(force_copy(def, made, error));
    TRY(check_in_time(world, *made, error));
    return ARRAY_PUSH(world->model.rules, *made, error);
}

prill_status prill_world_add_force(prill_world *world, const prill_force_def *def, prill_error *error) {
    prill_force_def whole = prill_default_force_def();
    TRY(read_sized(&whole, def, error));
    prill_rule *made = NULL;
    const prill_status status = add_force(world, &whole, &made, error);
    if (status != PRILL_OK)
        prill_rule_destroy(made);
    return status;
}
