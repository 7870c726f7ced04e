#include "model/rule.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

// A parameter's name is written into source code, so it must be a name and nothing more.
static const char *parameter_fault(const prill_rule_def *def, size_t index, bool is_one_body) {
    static const char *const of_rules[] = {
        "rule",      "pair",    "time",    "normal",      "velocity",    "distance", "overlap", "volume", "radius_to",
        "radius_by", "mass_to", "mass_by", "material_to", "material_by", "x",        "y",       "z",      NULL};
    static const char *const of_forces[] = {"force", "sphere", "time", "position",    "velocity",
                                            "spin",  "radius", "mass", "temperature", "material",
                                            "x",     "y",      "z",    NULL};
    const prill_rule_parameter *parameter = &def->parameters[index];
    const char *name = parameter->name;
    if (!strspn(name, LETTERS) || name[strspn(name, LETTERS "0123456789")])
        return "must be a letter followed by letters, digits and underscores";
    for (const char *const *taken = is_one_body ? of_forces : of_rules; *taken; taken++)
        if (strcmp(name, *taken) == 0)
            return is_one_body ? "has a name that forces use already" : "has a name that rules use already";
    for (size_t i = 0; i < index; i++)
        if (strcmp(name, def->parameters[i].name) == 0)
            return "is given twice";
    const double size = fabs(parameter->value);
    return size == 0 || (size >= FLT_MIN && size <= FLT_MAX) ? NULL : "must be within the range of a float";
}

static prill_status copy_parameters(const prill_rule_def *def, prill_rule *made, prill_error *error) {
    prill_rule_def *copy = &made->def;
    prill_rule_parameter *parameters;
    TRY(ALLOCATE(parameters, def->parameter_count, error));
    copy->parameters = parameters;
    for (size_t i = 0; i < def->parameter_count; i++) {
        const char *fault = parameter_fault(def, i, made->is_one_body);
        if (fault)
            return FAIL(error, PRILL_BAD_INPUT, "the parameter \"%.60s\" %s", def->parameters[i].name, fault);
        char *name;
        TRY(copy_text(def->parameters[i].name, &name, error));
        parameters[copy->parameter_count++] = (prill_rule_parameter){name, def->parameters[i].value};
    }
    return PRILL_OK;
}

static prill_status copy_def(const prill_rule_def *def, prill_rule *made, prill_error *error) {
    prill_rule_def *copy = &made->def;
    *copy = *def;
    copy->name = copy->source = NULL;
    copy->parameters = NULL;
    copy->parameter_count = 0;
    TRY(copy_text(def->name ? def->name : rule_kind(made), (char **)&copy->name, error));
    if (def->source)
        TRY(copy_text(def->source, (char **)&copy->source, error));
    return copy_parameters(def, made, error);
}

prill_status rule_copy(const prill_rule_def *def, prill_rule **made, prill_error *error) {
    TRY(ALLOCATE(*made, 1, error));
    if (!(def->range >= 0) || isinf(def->range))
        return FAIL(error, PRILL_BAD_INPUT, "a rule's range must be finite and not negative, not %g", def->range);
    return copy_def(def, *made, error);
}

prill_status force_copy(const prill_force_def *def, prill_rule **made, prill_error *error) {
    TRY(ALLOCATE(*made, 1, error));
    **made = (prill_rule){.is_one_body = true, .force = def->function, .on = def->on_count ? 0 : UINT64_MAX};
    for (size_t k = 0; k < def->on_count; k++)
        (*made)->on |= 1ULL << def->on[k];
    prill_rule_def common = prill_default_rule_def();
    common.name = def->name;
    common.source = def->source;
    common.parameters = def->parameters;
    common.parameter_count = def->parameter_count;
    common.context = def->context;
    return copy_def(&common, *made, error);
}

prill_body body_after(const model *world, const prill_sphere *sphere, double temperature, double drift) {
    return (prill_body){.position = add3(add_scaled3(sphere->position, sphere->velocity, drift), world->origin),
                        .velocity = sphere->velocity,
                        .spin = sphere->spin,
                        .radius = sphere->radius,
                        .mass = sphere->mass,
                        .temperature = temperature,
                        .material = sphere->material};
}

void prill_rule_destroy(prill_rule *rule) {
    if (!rule)
        return;
    for (size_t i = 0; i < rule->def.parameter_count; i++)
        free((char *)rule->def.parameters[i].name);
    free((void *)rule->def.parameters);
    free((char *)rule->def.source);
    free((char *)rule->def.name);
    free(rule);
}

prill_pair pair_between(const prill_sphere *to, const prill_sphere *by, real3 separation, double depth_axis) {
    const double touch_distance = to->radius + by->radius;
    prill_pair pair = {.velocity = subtract3(to->velocity, by->velocity),
                       .distance = length3(separation),
                       .radius_to = to->radius,
                       .radius_by = by->radius,
                       .mass_to = to->mass,
                       .mass_by = by->mass,
                       .material_to = to->material,
                       .material_by = by->material};
    pair.normal = normal_along(separation, pair.velocity, touch_distance, to->id, by->id, depth_axis);
    pair.overlap = touch_distance - pair.distance;
    pair.volume = lens_volume(to->radius, by->radius, pair.overlap);
    return pair;
}

bool rule_reaches(const prill_rule *rule, const prill_pair *pair) {
    const rule_scope scope = {rule->def.between[0], rule->def.between[1], rule->def.symmetric, rule->def.range};
    return !rule->is_one_body && is_in_scope(scope, pair->material_to, pair->material_by, pair->overlap);
}

double orient_pair(const prill_rule *rule, const prill_sphere *to, const prill_sphere *by, prill_pair *pair) {
    if (!rule->def.symmetric || to->id <= by->id)
        return 1;
    *pair = (prill_pair){scale3(pair->normal, -1),
                         scale3(pair->velocity, -1),
                         pair->distance,
                         pair->overlap,
                         pair->volume,
                         by->radius,
                         to->radius,
                         by->mass,
                         to->mass,
                         by->material,
                         to->material};
    return -1;
}

bool model_has_pair_rules(const model *world) {
    for (size_t i = 0; i < world->rules.count; i++)
        if (!world->rules.items[i]->is_one_body)
            return true;
    return false;
}

double model_rule_reach(const model *world) {
    double longest = 0;
    for (size_t i = 0; i < world->rules.count; i++)
        longest = greatest(longest, world->rules.items[i]->def.range);
    return longest / 2;
}
