// Where the temperatures lie while heat is conducted.
#ifndef PRILL_HEAT_RECORDS_H
#define PRILL_HEAT_RECORDS_H

#include "core/world.h"
#include "layout/heat_layout.h"

FORMULA global uint *network_part(const world *w, uint start) {
    return w->heat_network + (size_t)start * w->set.plane;
}

FORMULA global float4 *temperatures_of(const world *w, uint parity) {
    return (global float4 *)network_part(w, HEAT_TEMPERATURES + 4 * parity);
}

#endif
