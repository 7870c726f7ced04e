// The result of a run, for programs and for people.
#ifndef PRILL_CLI_SUMMARY_H
#define PRILL_CLI_SUMMARY_H

#include "cli/json.h"
#include "prill/measure.h"

json_t *summary_as_json(const prill_world *world, const prill_stats *stats);
prill_status summary_print(prill_world *world, const prill_stats *stats, prill_error *error);

#endif
