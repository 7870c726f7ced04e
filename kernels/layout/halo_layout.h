// What the host and the kernels must agree on where a world is distributed among ranks. Compiled both as C and as
// OpenCL C.
#ifndef PRILL_LAYOUT_HALO_LAYOUT_H
#define PRILL_LAYOUT_HALO_LAYOUT_H

#include "layout/state_layout.h"
#include "layout/wall_layout.h"

// A letter tells another rank what a stage has made of one sphere. This lists the kinds, with their lengths in words.
// The first word names the sphere: on its way out of a device by its route, between hosts by its id, and on its way in
// by its slot. In the first three kinds the second word names another sphere, by its id or, on the way in, its slot.
// clang-format off
#define LETTERS(X) \
    X(PROPOSAL, 5)    /* the partner, the time, the hash and the flag PENDING */ \
    X(CLAIM, 4)       /* the first of those on it: the claimant, the time and the hash */ \
    X(FOLLOWER, 23)   /* to its owner, after it has struck a heavy sphere: that one, and then as for a path */ \
    X(PATH, 22)       /* after an impact: all three planes, and the work that has been done on it */ \
    X(LATE_FLAG, 1)   /* to its owner: a late round has found a lasting contact with it */ \
    X(FLAG, 1)        /* it may have lasting contacts */ \
    X(BODY, 13) \
    X(STRICKEN, 9)    /* in a pass of a blow */ \
    X(RECAST_PATH, 17) \
    X(STATE, 17)      /* its motion, and its traits */ \
    X(PULL, 4) \
    X(RECORD, 14)     /* the force solver's three that move, and its traits */ \
    X(TURN, 9)        /* of a sphere that has bonds */ \
    X(TEMPERATURE, 3) \
    X(NO, 1)
// clang-format on
#define AS_LETTER_KIND(name, words) name##_LETTER,
enum letter { LETTERS(AS_LETTER_KIND) LETTER_KINDS };
enum { LONGEST_LETTER = 23 };

#define PLUS_IF_OF_KIND(name, words) +(kind == name##_LETTER ? words##U : 0U) // NOLINT(bugprone-macro-parentheses)
static inline uint32_t words_of_letter(uint32_t kind) {
    return 0U LETTERS(PLUS_IF_OF_KIND);
}

static inline bool goes_to_owner(uint32_t kind) {
    return kind == FOLLOWER_LETTER || kind == LATE_FLAG_LETTER;
}

// The phase of the stages that write and read letters. `number` is that of the round, or a parity. Writing takes turns
// between two counters, and clears the other.
#define LETTER_PHASE(kind, number, counter) ((counter) + 2 * ((kind) + LETTER_KINDS * (number)))

// The buffer `halo` has this, then room for the letters, then the routes, and then the excursions. A route is a slot.
// There is one for each rank that has one of this rank's spheres as a ghost, and after those one for each ghost here.
typedef struct halo_head {
    uint32_t exports, ghosts, excursion_room;
    uint32_t first_route, first_excursion; // in words of the buffer
    float margin;                          // by which a sphere may leave its skin, and all that it meets be here
    uint32_t written[2], excursions[2];    // by counter
    uint32_t received;
} halo_head;

// A path that goes beyond that margin.
typedef struct excursion {
    uint32_t id;
    float position[3]; // in the state
    float start[3], travel[3], reach;
} excursion;

// The array `parcels` has a request, and then what the stage needs and makes.
//
// list_border takes the outposts, as four floats each, and makes the entries.
typedef struct border_request {
    float low[3], high[3];   // of the heartland
    float stretch, padding;  // a sphere's ball has its radius plus the padding, stretched
    uint32_t boulder_levels; // a bit for each level of the grid whose spheres are all listed
    uint32_t outposts, capacity;
    uint32_t stride;             // if not zero, every so many slots are listed in place of the border
    uint32_t count, history_end; // results: the entries, and the first word past all history
} border_request;

typedef struct border_entry {
    uint32_t slot, id, traits, history_count;
    float position[3], radius;
} border_entry;

// A parcel is all of one sphere: its state, its optional columns and, if asked for, the entries of its history. The two
// stages take the number of labels, then those, and then the parcels. A label with no parcel empties its slot.
typedef struct parcel_label {
    uint32_t slot, start; // in words of the array, or NONE
} parcel_label;

#endif
