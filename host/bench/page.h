// The benchmark's results as one HTML page, which needs no other file and runs no script.
#ifndef PRILL_BENCH_PAGE_H
#define PRILL_BENCH_PAGE_H

#include "bench/results.h"

#include <stdio.h>

prill_status write_page(FILE *out, const bench_devices *devices, prill_error *error);

#endif
