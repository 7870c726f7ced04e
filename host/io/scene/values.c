#include "io/scene/values.h"

#include "io/text/number.h"

const value_type flag_type = {VALUE_FLAG, .expected = "true or false"};
const value_type name_type = {VALUE_TEXT, .expected = "a name"};
const value_type number_type = {VALUE_NUMBER, "a finite number", RANGE(-DBL_MAX, DBL_MAX)};
const value_type positive_type = {VALUE_NUMBER, "a positive number", RANGE(DBL_MIN, DBL_MAX)};
const value_type not_negative_type = {VALUE_NUMBER, "a number, zero or more", RANGE(0, DBL_MAX)};
const value_type share_type = {VALUE_NUMBER, "a number from 0 to 1", RANGE(0, 1)};
const value_type whole_type = {VALUE_WHOLE, "a whole number, zero or more", RANGE(0, GREATEST_WHOLE)};
const value_type vector_type = {VALUE_LIST, "a list [x, y, z]", RANGE(2, 3), .is_per_axis = true, .item = &number_type};

const schema_key box_keys[] = {
    {"min", &vector_type, .description = "The lowest corner.", .required = true},
    {"max", &vector_type, .description = "The highest corner.", .required = true},
    {0},
};
const value_type box_type = {VALUE_RECORD, .expected = "a box {min, max}", .keys = box_keys};

static const schema_key rotation_keys[] = {
    {"degrees", &number_type, .description = "Anticlockwise, seen from the tip of the axis.", .required = true},
    {"axis", &vector_type, .description = "Through the origin; by default z."},
    {0},
};
const value_type rotation_type = {VALUE_RECORD, .expected = "a map {axis, degrees}", .keys = rotation_keys};
