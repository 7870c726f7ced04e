// The force solver's contact laws. The row X(name) stands for the file laws/name.c, and is the law's word in scenes and
// checkpoints. Rows are numbered as in prill_law, so a new one goes last.
#ifndef PRILL_LAWS_TABLE_H
#define PRILL_LAWS_TABLE_H

// clang-format off
#define LAWS(X) \
    X(hertz) \
    X(hooke) \
    X(volume) \
    /* a new law goes here */
// clang-format on

extern const char *const law_words[]; // ends with null

#endif
