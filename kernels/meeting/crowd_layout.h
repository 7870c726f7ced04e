// What the host and the kernels of a crowd's screen agree on. Compiled both as C and as OpenCL C.
#ifndef PRILL_MEETING_CROWD_LAYOUT_H
#define PRILL_MEETING_CROWD_LAYOUT_H

#ifdef __OPENCL_VERSION__
typedef uint uint32_t;
#else
#include <stdint.h>
#endif

enum {
    CROWD_LEVELS = 12,
    BLOCK_BUCKETS = 256, // one work-item sums so many
    CROWD_PROBES = 1024, // spheres whose searches are counted before any is made
    TEST_STRIPES = 64,
};

// The spheres of one work-item.
#define CROWD_CHUNK(lanes) ((lanes) == 1 ? 1u : 256u)

// Each column is a plane of floats. A vector takes three.
enum flight_column {
    FLIGHT_POSITION = 0,
    FLIGHT_VELOCITY = 3,
    FLIGHT_ACCELERATION = 6,
    FLIGHT_RADIUS = 9,
    FLIGHT_COLUMNS
};
enum chord_column { CHORD_CENTRE = 0, CHORD_RUN = 3, CHORD_THICKNESS = 6, CHORD_COLUMNS };

// The flag is apart from the count, which may wrap round.
enum crowd_counter {
    PAIRS_FOUND,
    PAIRS_OVERFLOWED,
    FIRST_TEST_STRIPE,
    CROWD_COUNTERS = FIRST_TEST_STRIPE + TEST_STRIPES
};

// The grid for chords of up to some extent. A cell's bucket is its coordinates modulo the sides, which are powers of
// two.
typedef struct crowd_level {
    float extent;
    float cells_per_length[3];
    uint32_t sides[3];
    uint32_t first_bucket;
} crowd_level;

// The last level takes every chord that is too large for the others, in one bucket.
typedef struct crowd_slice {
    uint32_t count, plane; // the spheres, and the floats from one column to the next
    uint32_t blocks;       // of buckets. At least one bucket at the end is empty.
    uint32_t most_pairs;
    float middle, half_time;
    crowd_level levels[CROWD_LEVELS];
} crowd_slice;

// Every kernel takes the slice, and then all of these.
#define CROWD_BUFFERS(X)                                                                                               \
    X(uint, flights)      /* columns, in the crowd's order */                                                          \
    X(float8, chords)     /* likewise in the crowd's order: the centre and thickness, interleaved with the run */      \
    X(uint2, homes)       /* each sphere's bucket, and its rank in it */                                               \
    X(uint, starts)       /* each bucket's count, and then its first slot */                                           \
    X(uint, block_starts) /* likewise for each block of buckets */                                                     \
    X(uint, probe_tests)  /* how many chords each probe would be compared with */                                      \
    X(uint, indices)      /* of the sphere in each slot */                                                             \
    X(uint, sorted)       /* the chords' columns, by slot */                                                           \
    X(uint2, pairs)       /* indices that may meet, the lower first */                                                 \
    X(uint, counters)

#define CROWD_KERNELS(X)                                                                                               \
    X(clear_buckets)                                                                                                   \
    X(count_chords) X(sum_blocks) X(start_buckets) X(probe_searches) X(place_spheres) X(sort_chords) X(find_pairs)

#endif
