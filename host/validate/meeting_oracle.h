// Meetings in 448-bit floating point, by a method and code that the library does not use: each polynomial's roots are
// bracketed by those of its derivative.
#ifndef PRILL_VALIDATE_MEETING_ORACLE_H
#define PRILL_VALIDATE_MEETING_ORACLE_H

#include "prill/meet.h"

typedef struct true_meeting {
    bool meets; // a squared gap under 2^-200 of the squared size is an exact graze
    double time, closest_gap;
    double size;             // the larger of the starting distance and the summed radii
    double closest_times[5]; // of the minima that are within 1e-12 of the size from the least
    int closest_count;
} true_meeting;

true_meeting oracle_meeting(const prill_mover_pair *pair, double until);

// Which of the header's promises the answer breaks, or null.
const char *broken_promise(const prill_meeting *answer, const true_meeting *truth);

#endif
