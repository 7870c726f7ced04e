// The benchmark's results as JSON, and back again.
#ifndef PRILL_CLI_BENCH_JSON_H
#define PRILL_CLI_BENCH_JSON_H

#include "bench/results.h"
#include "cli/json.h"

json_t *bench_as_json(const bench_devices *devices);

// Appends the devices of a saved file. It keeps all but the separate checks.
prill_status bench_read(const char *path, bench_devices *devices, prill_error *error);

#endif
