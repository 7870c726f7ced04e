#include "base/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t hash_bytes(const void *bytes, size_t count, uint64_t seed) {
    return XXH3_64bits_withSeed(bytes, count, seed);
}

bool hash_stream(FILE *stream, uint64_t count, uint64_t *hash) {
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_64bits_reset(&state);
    char piece[1 << 16];
    for (size_t bytes; (bytes = fread(piece, 1, count < sizeof piece ? count : sizeof piece, stream)); count -= bytes)
        XXH3_64bits_update(&state, piece, bytes);
    *hash = XXH3_64bits_digest(&state);
    return count == 0;
}
