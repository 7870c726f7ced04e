// A rule, and its evaluation on the host.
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
};

// Checks the definition. Destroy the rule whether or not this succeeds.
prill_status rule_copy(const prill_rule_def *def, prill_rule **made, prill_error *error);

// `separation` runs from the centre of `by` to that of `to`. `depth_axis` is 1 in three dimensions and 0 in two.
prill_pair pair_between(const prill_sphere *to, const prill_sphere *by, real3 separation, double depth_axis);

bool rule_reaches(const prill_rule *rule, const prill_pair *pair);

// Turns the pair round if the rule is to be evaluated from the other side, and returns the sign of the force then.
double orient_pair(const prill_rule *rule, const prill_sphere *to, const prill_sphere *by, prill_pair *pair);

// How far beyond its surface each sphere must look for partners.
double model_rule_reach(const model *world);

#endif
