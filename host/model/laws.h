// A world's contact law: its coefficients for each two materials, its reach, and what its contacts remember.
#ifndef PRILL_MODEL_LAWS_H
#define PRILL_MODEL_LAWS_H

#include "contact/law_table.h"
#include "contact/properties.h"
#include "model/model.h"

#define USER_UNITS ((units){1, 1, 1})

// In place of the second of two materials, this asks for the first one's own value.
#define ALONE UINT32_MAX

// What two materials have together. NaN if it has not been given.
double model_property(const model *world, property which, uint32_t first, uint32_t second);

// Gives two materials a value together, or one its own. In that case its pairs follow, but for those that have their
// own. The value is not checked.
prill_status model_set_property(model *world, property which, uint32_t first, uint32_t second, double value,
                                prill_error *error);

// The same, for the keys that laws add.
prill_status model_set_own_key(model *world, const char *name, uint32_t first, uint32_t second, double value,
                               prill_error *error);

// The size, in the user's units, of a unit of that dimension.
double size_of_unit(units unit, dimension of);

// The law, or the cohesion that takes its place; and the pull that is on top of it, or null.
const contact_law *model_law(const model *world);
const cohesion_model *model_pull(const model *world);

// Whether the world's solver, law or cohesion reads it.
bool model_reads(const model *world, property which);

// For one material with itself. Returns what it lacks, to follow "needs", or null.
const char *coefficients_of_surface(const contact_law *law, const prill_surface *surface, coefficients *with);

coefficients model_coefficients(const model *world, size_t first, size_t second, units unit);

attraction model_attraction(const model *world, size_t first, size_t second, units unit); // of a world that has a pull

// What two materials lack for the world's solver, law and cohesion, to follow "needs", or null.
const char *model_missing_coefficient(const model *world, size_t first, size_t second);

// The widest gap across which any two spheres, or a sphere and a wall, can be in contact.
double model_law_reach(const model *world);

// How far beyond its surface each sphere must look for partners, on account of the law and of rules.
double extra_reach(const model *world, double law_reach);

// How many numbers of the law's own, and its pull's, each contact remembers; none under the impulse solver.
uint32_t model_own_history_width(const model *world);

// All that the contact of this entry remembers. The entry may be null, for a new contact.
soft_history model_soft_history(const model *world, const contact_history *entry);

// Whether there is anything in it to keep.
bool is_remembered(const soft_history *history, uint32_t own_width);

soft_body soft_body_of(const prill_sphere *sphere);
soft_body soft_body_of_wall(const wall_touch *touch, double radius); // as a sphere of that radius meets it

#endif
