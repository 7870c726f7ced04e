// A rule between pairs of spheres or a force on single ones, and its evaluation on the host.
#ifndef PRILL_MODEL_RULE_H
#define PRILL_MODEL_RULE_H

#include "contact/law_table.h"
#include "model/model.h"
#include "physics/rule.h"
#include "prill/rule.h"

struct prill_rule {
    prill_rule_def def; // with its own copies of the name, the source and the parameters
    bool is_law;
    coefficients with;
    double step_rate; // of a world's copy: the steps that it needs in a unit of time; zero until it has been sampled

    // A force on single spheres has only its name, source, parameters and context in `def`, and these.
    bool is_one_body;
    prill_force_function *force;
    uint64_t on;          // a bit for each material
    real3 strongest_pull; // the greatest acceleration among its samples
};

static inline bool rule_has_function(const prill_rule *rule) {
    return rule->def.function || rule->force;
}

// For messages.
static inline const char *rule_kind(const prill_rule *rule) {
    return rule->is_one_body ? "force" : "rule";
}

static inline bool force_acts_on(const prill_rule *rule, const prill_sphere *sphere) {
    return rule->is_one_body && !sphere->fixed && (rule->on >> sphere->material & 1);
}

// Checks the definition. Destroy the rule whether or not this succeeds.
prill_status rule_copy(const prill_rule_def *def, prill_rule **made, prill_error *error);
prill_status force_copy(const prill_force_def *def, prill_rule **made, prill_error *error); // its materials must exist

// As a force is told of it, once it has drifted for so long.
prill_body body_after(const model *world, const prill_sphere *sphere, double temperature, double drift);

// `separation` runs from the centre of `by` to that of `to`. `depth_axis` is 1 in three dimensions and 0 in two.
prill_pair pair_between(const prill_sphere *to, const prill_sphere *by, real3 separation, double depth_axis);

bool rule_reaches(const prill_rule *rule, const prill_pair *pair);

// Turns the pair round if the rule is to be evaluated from the other side, and returns the sign of the force then.
double orient_pair(const prill_rule *rule, const prill_sphere *to, const prill_sphere *by, prill_pair *pair);

bool model_has_pair_rules(const model *world);

// How far beyond its surface each sphere must look for partners.
double model_rule_reach(const model *world);

#endif
