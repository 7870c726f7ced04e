// Each sphere's summed force and torque, between the stages of a step whose sums are apart from its integration.
#ifndef PRILL_FORCE_NET_LOADS_H
#define PRILL_FORCE_NET_LOADS_H

#include "core/world.h"
#include "physics/soft.h"

typedef struct {
    net_load net;
    real virial;
} summed_load;

FORMULA summed_load summed_load_from(real8 record) {
    const summed_load made = {{record.first.xyz, record.second.xyz}, record.first.w};
    return made;
}

FORMULA summed_load read_net_load(const world *w, uint first) {
    return summed_load_from(load_pairs(w->net_loads, first));
}

FORMULA void write_net_load(const world *w, uint first, net_load net, real virial) {
    store_pairs(w->net_loads, first, to_pairs(net.force, virial, net.torque, REAL(0.0)));
}

#endif
