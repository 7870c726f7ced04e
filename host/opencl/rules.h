// Users' rules and forces as OpenCL programs.
#ifndef PRILL_OPENCL_RULES_H
#define PRILL_OPENCL_RULES_H

#include "model/rule.h"
#include "opencl/runtime/device.h"

// A rule that does not compile is bad input. Release the program, if not null, even on failure.
prill_status build_rule(const device *target, const prill_rule *rule, bool is_first, cl_program *program,
                        prill_error *error);

typedef struct rule_query {
    prill_pair pair; // for a rule
    prill_body body; // for a force
    double time;
    real3 force; // the answer
} rule_query;

// Calls the rule's function if it has one, or else its source on the device that `where` names. With the `is_first`
// that the rule has in its world, this and the run compile the same program.
prill_status answer_queries(const prill_rule *rule, const prill_world_def *where, bool is_first, rule_query *queries,
                            size_t count, prill_error *error);

#endif
