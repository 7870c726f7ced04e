// The keys of a scene's `domain`.
#include "io/scene/keys.h"
#include "io/scene/values.h"

static const value_type face = {VALUE_WORD, "wall, periodic, open or none", .words = boundary_words};
static const value_type axis_boundary = {VALUE_LIST, "wall, periodic, open or none, or [low, high] of them",
                                         RANGE(2, 2), .item = &face, .alternative = &face};
static const value_type boundary = {VALUE_LIST,
                                    "wall, periodic, open or none, or a list with one for each axis",
                                    RANGE(2, 3),
                                    .is_per_axis = true,
                                    .item = &axis_boundary,
                                    .alternative = &face};

static const schema_key domain_keys[] = {
    {"min", &vector_type, .description = "The lowest corner; by default that of the first sphere file's box."},
    {"max", &vector_type, .description = "The highest corner; by default that of the first sphere file's box."},
    {"boundary", &boundary, .description = "What each face is; by default a wall."},
    {"material", &name_type, .description = "The material of the faces that are walls."},
    {0},
};
const value_type domain_type = {VALUE_RECORD, .expected = "a map such as {min, max, boundary}", .keys = domain_keys};
