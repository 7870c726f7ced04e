// What the host and the kernels that move clumps must agree on. Compiled both as C and as OpenCL C.
#ifndef PRILL_LAYOUT_CLUMP_LAYOUT_H
#define PRILL_LAYOUT_CLUMP_LAYOUT_H

#include "layout/layout.h"

// The words of the optional column `clump`, which follow a sphere through sorts. They are zero for a plain sphere.
enum member_word {
    MEMBER_LABEL,  // its clump's id as a float, to colour by
    MEMBER_CLUMP,  // one more than its clump's slot
    MEMBER_NUMBER, // in the template
    MEMBER_OFFSET, // its arm, in the principal axes
    MEMBER_WORDS = MEMBER_OFFSET + 3
};

// Clumps lie in slices, as spheres do. The numbers that steps change come first, and then their remainders.
enum clump_column {
    CLUMP_POSITION,
    CLUMP_VELOCITY = 3,
    CLUMP_ANGULAR_MOMENTUM = 6,
    CLUMP_TURN = 9,
    CLUMP_NUMBERS = 13,
    CLUMP_INVERSE_MOMENTS = 2 * CLUMP_NUMBERS,
    CLUMP_INVERSE_MASS = CLUMP_INVERSE_MOMENTS + 3,
    CLUMP_RADIUS, // of a sphere of the same volume
    CLUMP_ID,
    CLUMP_FIRST_ID,
    CLUMP_MEMBERS, // how many; zero once it has been removed
    CLUMP_ROLL,    // where its members begin in the roll; in the old copy after a sort, its new slot
    CLUMP_COLUMNS
};

// Where each part of the buffer `clumps` begins, in words. There are two copies of the clumps, between which sorts move
// them. For its members to read, each has a line of records with its motion. The roll has a record for each member,
// with its offset and its slot.
#define CLUMPS_AT(set, copy) ((size_t)(copy)*CLUMP_COLUMNS * (set).clump_room)
#define CLUMP_LINES_AT(set) CLUMPS_AT(set, 2)
#define ROLL_AT(set) (CLUMP_LINES_AT(set) + 16 * (size_t)(set).clump_room)
#define CLUMP_WORDS(set) (ROLL_AT(set) + 4 * (size_t)(set).plane)

#endif
