// The kinds of value that many of a scene's keys take.
#ifndef PRILL_IO_SCENE_VALUES_H
#define PRILL_IO_SCENE_VALUES_H

#include "io/text/schema.h"

#include <float.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define RANGE(low, high) .lowest = (low), .highest = (high)

extern const schema_key box_keys[];
extern const value_type flag_type, name_type, number_type, positive_type, not_negative_type, share_type, whole_type,
    vector_type, box_type, rotation_type;

// clang-format off
#define PLACEMENT_KEYS \
    {"scale", &positive_type, .description = "Multiplies the shape's lengths."}, \
    {"rotate", &rotation_type, .description = "Turns the shape, once it is scaled."}, \
    {"translate", &vector_type, .description = "Shifts the shape, once it is turned."}
// clang-format on

#endif
