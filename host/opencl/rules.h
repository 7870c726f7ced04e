// Users' rules as OpenCL programs.
#ifndef PRILL_OPENCL_RULES_H
#define PRILL_OPENCL_RULES_H

#include "model/rule.h"
#include "opencl/device.h"

// A rule that does not compile is bad input. Release the program, if not null, even on failure.
prill_status build_rule(const device *target, const prill_rule *rule, bool is_first, cl_program *program,
                        prill_error *error);

// Calls the rule's source once, on the default device.
prill_status opencl_evaluate_rule(const prill_rule *rule, const prill_pair *pair, double time, real3 *force,
                                  prill_error *error);

#endif
