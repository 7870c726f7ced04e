// From materials to the coefficients of the force solver's laws.
#ifndef PRILL_MODEL_LAWS_H
#define PRILL_MODEL_LAWS_H

#include "model/model.h"
#include "physics/soft.h"

#define USER_UNITS ((units){1, 1, 1})

// What two materials come to together, if no pair is set.
prill_surface mixed_surface(const prill_surface *a, const prill_surface *b);

// Completes and checks a surface from a user.
prill_status read_surface(const prill_surface *given, prill_surface *whole, prill_error *error);

// `pair` gives all but the elastic constants, which come from the two materials.
coefficients law_coefficients(prill_law law, const prill_surface *pair, const prill_surface *a, const prill_surface *b,
                              units unit);
coefficients model_coefficients(const model *world, size_t first, size_t second, units unit);

// What the law lacks, to follow "needs", or null.
const char *missing_coefficient(prill_law law, coefficients with);

soft_body soft_body_of(const prill_sphere *sphere);
soft_body soft_body_of_wall(const wall_touch *touch, double radius); // as a sphere of that radius meets it

#endif
