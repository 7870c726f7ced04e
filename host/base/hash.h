#ifndef PRILL_BASE_HASH_H
#define PRILL_BASE_HASH_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

// Pass one hash as the next one's seed to hash several pieces.
uint64_t hash_bytes(const void *bytes, size_t count, uint64_t seed);

// The same as for the next so many bytes of a stream, and a seed of zero. False if the stream
// ends sooner.
bool hash_stream(FILE *stream, uint64_t count, uint64_t *hash);

#endif
