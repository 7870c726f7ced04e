// Meeting queries: will two spheres with constant accelerations touch, when first, and how close do they come?
//
// The spheres pass through each other undisturbed. Time runs from 0 to `until`, both included, and touching counts as
// meeting. The verdict is that of exact arithmetic on the numbers given. Every number must be finite, and no radius
// negative. One thread at a time may use a meeter; separate meeters are independent.
#ifndef PRILL_MEET_H
#define PRILL_MEET_H

#include "prill/base.h"

// Holds the device and its compiled programs between queries. On OpenCL, its first large query starts a thread for each
// further processor that the caller may run on, and these last as long as the meeter.
typedef struct prill_meeter prill_meeter;

// At time t its centre is at position + velocity t + acceleration t^2 / 2.
typedef struct prill_mover {
    prill_vec3 position, velocity, acceleration;
    double radius;
} prill_mover;

typedef struct prill_mover_pair {
    prill_mover first, second;
} prill_mover_pair;

// Numbers that lie evenly spaced in memory, such as one column of an array.
typedef struct prill_strided {
    const double *first;
    ptrdiff_t stride; // in doubles; it may be negative, and 0 repeats one number
} prill_strided;

// Many movers, each of whose numbers is in a column of its own.
typedef struct prill_mover_columns {
    prill_strided position[3], velocity[3], acceleration[3], radius;
} prill_mover_columns;

// Times are right to 1e-5 of themselves, and the gap to 1e-5 of the larger of the starting distance and the summed
// radii. Of two approaches that are equally close, to 1e-12 of that length, the earlier may be given.
typedef struct prill_meeting {
    bool meets;
    double time; // of the first touch: 0 if they touch at the start, NaN if they never do
    double closest_time;
    double closest_gap; // the least distance of the surfaces; positive exactly if they do not meet
} prill_meeting;

// Two spheres of a crowd that meet.
typedef struct prill_encounter {
    uint32_t first, second; // indices into the crowd, the lower first
    double time;            // of the first touch
} prill_encounter;

typedef struct prill_meeter_def {
    size_t size;
    prill_backend backend;
    const char *device; // an index or part of a name; null for the default device
    uint32_t lanes;     // for checking prill itself: 1, 8 or 16 pairs per work-item; 0 asks the device
} prill_meeter_def;

typedef struct prill_meeter_stats {
    size_t size;
    prill_backend backend;
    const char *device;    // owned by the meeter
    const char *warning;   // why PRILL_BACKEND_AUTO took the reference, or null; owned by the meeter
    uint64_t pairs;        // decided so far; of a crowd, those that passed the screen
    uint64_t host_pairs;   // of those, decided on the host: all of them on the reference
    uint64_t exact_pairs;  // of those again, decided in exact arithmetic
    uint64_t screen_tests; // pairs of bounds compared in crowds: a measure of work that no clock disturbs
} prill_meeter_stats;

// Decides one pair, on the host, from any thread. `until` may be INFINITY.
PRILL_API prill_status prill_meet(const prill_mover_pair *pair, double until, prill_meeting *meeting,
                                  prill_error *error);

// On the best device.
static inline prill_meeter_def prill_default_meeter_def(void) {
    prill_meeter_def def = PRILL_ZEROED;
    def.size = sizeof def;
    return def;
}

// Opens the device, and makes a meeter, or null on failure.
PRILL_API prill_status prill_meeter_create(const prill_meeter_def *def, prill_meeter **meeter, prill_error *error);

// Frees the meeter, and all that it owns. Accepts null.
PRILL_API void prill_meeter_destroy(prill_meeter *meeter);

// Writes a meeting for each pair; an answer does not depend on the rest of the batch. `until` may be INFINITY. After a
// failure the meetings hold nothing of use, and the meeter can be used again.
PRILL_API prill_status prill_meet_pairs(prill_meeter *meeter, const prill_mover_pair *pairs, size_t count, double until,
                                        prill_meeting *meetings, prill_error *error);

// The same, straight from the caller's arrays, and with an `until` for each pair.
PRILL_API prill_status prill_meet_columns(prill_meeter *meeter, const prill_mover_columns *first,
                                          const prill_mover_columns *second, prill_strided until, size_t count,
                                          prill_meeting *meetings, prill_error *error);

// Finds every pair that meets by `until`, which must be finite, in order of time and then of indices. The meeter owns
// the encounters, which last until its next crowd.
PRILL_API prill_status prill_meet_crowd(prill_meeter *meeter, const prill_mover *crowd, size_t count, double until,
                                        const prill_encounter **encounters, size_t *encounter_count,
                                        prill_error *error);

// Where the meeter runs, and what it has done so far. False, with nothing written, if the result's `size` is wrong.
PRILL_API bool prill_meeter_get_stats(const prill_meeter *meeter, prill_meeter_stats *stats);

#endif
