// What a device's memory can do.
#ifndef PRILL_BENCH_BANDWIDTH_H
#define PRILL_BENCH_BANDWIDTH_H

#include "bench/trial.h"

// The bytes that a kernel reads plus those that it writes, copying one large buffer to another, in its best sample.
prill_status measure_bandwidth(const trial *asked, double *bytes_per_second, prill_error *error);

#endif
