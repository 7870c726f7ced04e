// The one list of what a sphere is. It lays out the device's arrays and drives their transfer and the state's hash.
#ifndef PRILL_MODEL_FIELDS_H
#define PRILL_MODEL_FIELDS_H

#include "model/model.h"

#include "layout/columns.h"

// A vector of prill_sphere.
typedef struct field {
    size_t offset;
    uint32_t column;
    bool compensated;
    int length_power, time_power;
} field;

#define DESCRIBE_FIELD(name, NAME, floats, length_power, time_power)                                                   \
    {offsetof(prill_sphere, name), NAME, (floats) == 2, length_power, time_power},
static const field sphere_fields[] = {VECTOR_FIELDS(DESCRIBE_FIELD)};
#undef DESCRIBE_FIELD

static inline real3 *field_of(prill_sphere *sphere, const field *which) {
    return (real3 *)((char *)sphere + which->offset);
}

// Covers the step count, the spheres and their contacts' history.
uint64_t model_hash(const model *world);

#endif
