// The kinds of cohesion. The row X(name) stands for the file cohesion/name.c, and is its word in scenes and
// checkpoints. Rows are numbered as in prill_cohesion, from 1, so a new one goes last.
#ifndef PRILL_COHESION_TABLE_H
#define PRILL_COHESION_TABLE_H

// clang-format off
#define COHESIONS(X) \
    X(jkr) \
    X(sjkr) \
    X(sjkr2) \
    X(liquid) \
    /* a new cohesion goes here */
// clang-format on

extern const char *const cohesion_words[]; // begins with "none", and ends with null

#endif
