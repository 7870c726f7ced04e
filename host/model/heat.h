// What both back ends must know of a world's heat: whether it has any, and what its materials and walls conduct.
#ifndef PRILL_MODEL_HEAT_H
#define PRILL_MODEL_HEAT_H

#include "contact/properties.h"
#include "model/model.h"
#include "physics/heat.h"

// Whether the spheres have temperatures, and any material or wall has to do with heat. If not, a temperature is only
// carried along.
bool model_conducts(const model *world);

// Whether heat reads a property that the solver may not.
bool heat_reads(const model *world, property which);

// Whether the contacts of spheres that move conduct by their loads. Rigid ones do, once they have any.
bool model_bears_loads(const model *world);

// Whether it has a temperature, and was there in the last step.
static inline bool wall_conducts(const model *world, const wall *own) {
    return own->has_temperature && wall_is_there(own, world->steps ? ((double)world->steps - 0.5) * world->dt : 0);
}

// In these units. Materials that lack a coefficient never meet, and get zeros.
conduction model_conduction(const model *world, size_t first, size_t second, units unit);

// Of a material, per mass; zero for one that needs none.
double inverse_heat_capacity(const model *world, size_t index);

// Adds what a flow passes in a span of time, without the rounding that would show how passes were grouped.
void add_wall_heat(wall *own, long_sum flow, double span);

// Weighted by heat capacity or, if a sphere's material has none, by mass. NaN without temperatures or spheres.
double model_mean_temperature(const model *world);

// Refuses a world that lacks what its heat needs, if it `moves` or is to stay frozen. `culprit` gets the material that
// is at fault, or UINT32_MAX; it may be null.
prill_status check_heat(const model *world, bool moves, uint32_t *culprit, prill_error *error);

#endif
