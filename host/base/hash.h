#ifndef PRILL_BASE_HASH_H
#define PRILL_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

// Pass one hash as the next one's seed to hash several pieces.
uint64_t hash_bytes(const void *bytes, size_t count, uint64_t seed);

#endif
