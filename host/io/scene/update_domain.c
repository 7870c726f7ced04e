// The keys of a domain that can change as a world runs.
#include "io/scene/changeable.h"
#include "model/cell.h"

#include <string.h>

// A part that changes between a rate and a stress has no value for a ramp to begin at, but for the rate that it has
// now.
static prill_status take_strain(update *self, node *given, const value_type *type, prill_error *error) {
    deformation *draft = revised_deformation(&self->changes);
    int part = 0;
    while (strcmp(stress_part_names[part], given->key) != 0)
        part++;
    TRY(update_check_value(self, given, type, error));
    node *stress = node_child(given, "stress"), *rate = node_child(given, "rate");
    if (stress)
        return update_take_number(self, stress, schema_type_of(type, "stress"), &draft->stress[part], error);
    if (!isnan(draft->stress[part]))
        draft->rate[part] = self->contents->cell.strain_rate[part];
    draft->stress[part] = NAN;
    return update_take_number(self, rate, schema_type_of(type, "rate"), &draft->rate[part], error);
}

static prill_status take_max_rate(update *self, node *given, const value_type *type, prill_error *error) {
    return update_take_at_once(self, given, type, &revised_deformation(&self->changes)->max_rate, error);
}

static prill_status take_deform(update *self, node *given, const value_type *type, prill_error *error) {
    static const changeable rows[] = {
        {"xx", take_strain}, {"yy", take_strain}, {"zz", take_strain},         {"xy", take_strain},
        {"xz", take_strain}, {"yz", take_strain}, {"max_rate", take_max_rate}, {0}};
    return update_take_keys(self, given, type, rows, "domain.deform.zz.rate=-0.1", error);
}

prill_status update_domain(update *self, node *given, const value_type *type, prill_error *error) {
    static const changeable rows[] = {{"deform", take_deform}, {0}};
    return update_take_keys(self, given, type, rows, "domain.deform.zz.rate=-0.1", error);
}
