// The principal axes of a symmetric tensor.
#ifndef PRILL_GEOMETRY_PRINCIPAL_H
#define PRILL_GEOMETRY_PRINCIPAL_H

#include "physics/yield_state.h"

typedef struct principal {
    quaternion axes; // takes the principal axes to those of the tensor
    real3 values;    // ascending
} principal;

static inline double trace_of(symmetric3 tensor) {
    return tensor.diagonal.x + tensor.diagonal.y + tensor.diagonal.z;
}

principal principal_of(symmetric3 tensor);

#endif
