// Keeping the copies of the spheres that a rank's bonds lead to. See bond_partners.
#ifndef PRILL_MODEL_RANKS_PARTNERS_H
#define PRILL_MODEL_RANKS_PARTNERS_H

#include "model/model.h"

// After the spheres or the bonds have changed. It does nothing unless the world is distributed.
prill_status model_fetch_partners(model *world, prill_error *error);

#endif
