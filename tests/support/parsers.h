// Each of prill's own parsers behind one call, for the fuzzer and for the test that replays its inputs.
#ifndef PRILL_TESTS_PARSERS_H
#define PRILL_TESTS_PARSERS_H

#include "prill/base.h"

#define PARSER_INPUTS PRILL_SOURCE_DIR "/tests/fuzz/inputs"

// Reads the file with the parser that its extension names, and then puts what it held to use.
prill_status parse_and_use(const char *path, prill_error *error);

#endif
