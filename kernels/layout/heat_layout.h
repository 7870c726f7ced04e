// What the host and the kernels that conduct heat must agree on. Compiled both as C and as OpenCL C.
#ifndef PRILL_LAYOUT_HEAT_LAYOUT_H
#define PRILL_LAYOUT_HEAT_LAYOUT_H

#include "layout/layout.h"

enum { HEATED_MATERIALS = 64 };

// The array `heat_tables` has a request, then its walls, and then a record of four floats for each two materials, which
// begins with their conduction. All three are whole records long.
typedef struct heat_request {
    uint32_t walls;       // those that have a temperature, and are there
    uint32_t bears_loads; // rigid spheres that move conduct by their loads, and not by their overlaps
    float span;           // of a pass
    uint32_t unused;
    float inverse_capacities[HEATED_MATERIALS];
} heat_request;

typedef struct heated_wall {
    uint32_t index, material;
    float temperature, remainder;
    exact_sum earlier, last; // of the flows into spheres: in all passes but the last, and in that
} heated_wall;

// Where each part of the array `heat_network` begins, in words for each sphere of a plane. A sphere has a pair of
// records for its place, a record for its temperature in each parity, and a conductance for each wall. After those come
// the conductances of the lists' entries, laid out as the lists are, and then those of the links.
enum { HEAT_PLACES = 0, HEAT_TEMPERATURES = 8, HEAT_WALLS = 16 };

// The phase of conduct_heat.
#define HEAT_PHASE(parity, is_last) ((parity) + 2u * (is_last))

// The phases of link_loaded.
enum { CLEARING_SLOTS, ENTERING_SLOTS, LINKING_PARTED, LINKING_PHASES };

#endif
