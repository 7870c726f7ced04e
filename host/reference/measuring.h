// Forces, contacts, energies and probes, worked out in double from a model that is up to date. Nothing here changes the
// model, so any thread may measure a copy.
#ifndef PRILL_REFERENCE_MEASURING_H
#define PRILL_REFERENCE_MEASURING_H

#include "model/measurements.h"

// The pairs come in order of ids; `pairs` may be null.
prill_status measure_model(const model *contents, measurements *found, pair_force_array *pairs, prill_error *error);

// Only the pairs, and the contacts with walls. Either may be null.
prill_status list_contact_forces(const model *contents, pair_force_array *pairs, wall_contact_array *wall_contacts,
                                 prill_error *error);

// One for each sphere. Free them whether or not this succeeds.
prill_status find_force_moments(const model *contents, force_moment **moments, prill_error *error);

// Only the energies and the momentum, which need no memory.
void measure_motion(const model *contents, measurements *found);

#endif
