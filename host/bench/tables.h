// The benchmark's results as tables.
#ifndef PRILL_BENCH_TABLES_H
#define PRILL_BENCH_TABLES_H

#include "bench/results.h"
#include "report/markup.h"

// Every figure of each device.
prill_status write_results(markup to, const bench_devices *devices, prill_error *error);

// The devices side by side, each at its greatest verified size.
prill_status write_comparison(markup to, const bench_devices *devices, prill_error *error);

// Three significant digits without an exponent, then `suffix`; a dash for what is not a positive number.
table_cell figure(double value, const char *suffix);

#endif
