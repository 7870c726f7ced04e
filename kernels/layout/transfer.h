// What the host tells the kernels that move single spheres and columns. Compiled both as C and as OpenCL C.
#ifndef PRILL_LAYOUT_TRANSFER_H
#define PRILL_LAYOUT_TRANSFER_H

#include "layout/layout.h"

typedef struct transfer_settings {
    uint32_t slots, chunk; // the spheres stored, and how many a work-item takes
    uint32_t optional_width, history_width;

    // The chosen spheres. Their ids are listed in rising order, unless they count up from `first_id`.
    uint32_t chosen, first_id, is_listed;

    // The words that travel for each, a bit to a column: those of the state, then the optional ones. A write leaves
    // `kept_traits` as they are.
    uint32_t state_words, optional_words, kept_traits;

    uint32_t capacity;                        // of a list that a kernel fills
    float middle[3], half_size[3], period[3]; // of a box to search
    uint32_t wall, new_key;
} transfer_settings;

// A list that a kernel fills begins with its length, which may pass its capacity.
enum { LIST_HEAD = 1 };

// What a sphere that has been removed hands in.
enum leaver_word { LEAVER_ID, LEAVER_VIRIAL, LEAVER_VIRIAL_REMAINDER, LEAVER_WORDS };

#define TRANSFER_KERNELS(X) X(read_words) X(write_words) X(collect_leavers) X(find_within) X(renew_wall_keys)

#endif
