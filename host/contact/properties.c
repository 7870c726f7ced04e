#include "contact/properties.h"

#include "base/error.h"
#include "base/memory.h"
#include "contact/law_table.h"

typedef struct surface_property {
    property what;
    const char *words, *expected; // for messages
    double lowest, highest;
    bool is_optional; // it may be NaN
} surface_property;

#define MEMBER(member, ...)                                                                                            \
    { .name = #member, .offset = SURFACE(member), __VA_ARGS__ }
#define NOT_NEGATIVE "finite and not negative", 0, DBL_MAX
#define THERMAL .is_thermal = true, .is_unmixed = true

static const surface_property of_surface[] = {
    {MEMBER(restitution, .is_for_rigid = true), "restitution", "from 0 to 1", 0, 1, false},
    {MEMBER(friction, .is_for_rigid = true), "friction", NOT_NEGATIVE, false},
    {MEMBER(rolling_friction, .is_for_rigid = true), "rolling friction", NOT_NEGATIVE, false},
    {MEMBER(young, .is_unmixed = true), "young", "positive", DBL_MIN, INFINITY, true},
    {MEMBER(poisson, .is_unmixed = true), "poisson", "above -1 and at most 0.5", -1 + DBL_EPSILON, 0.5, false},
    {MEMBER(stiffness, .is_stiffness = true), "stiffness", "finite and positive", DBL_MIN, DBL_MAX, true},
    {MEMBER(tangential_stiffness, .is_stiffness = true), "tangential stiffness", NOT_NEGATIVE, true},
    {MEMBER(damping, ), "damping", NOT_NEGATIVE, true},
    {MEMBER(tangential_damping, ), "tangential damping", NOT_NEGATIVE, true},
    {MEMBER(viscosity, ), "viscosity", NOT_NEGATIVE, false},
    {MEMBER(work_of_adhesion, .is_cohesive = true), "work of adhesion", NOT_NEGATIVE, true},
    {MEMBER(cohesion_energy_density, .is_cohesive = true), "cohesion energy density", NOT_NEGATIVE, true},
    {MEMBER(surface_tension, .is_cohesive = true), "surface tension", NOT_NEGATIVE, true},
    {MEMBER(bridge_volume, .is_cohesive = true), "bridge volume", NOT_NEGATIVE, true},
    {MEMBER(wetting_degrees, .is_cohesive = true, .is_angle = true), "the wetting angle", "from 0 to 90", 0, 90, false},
    {MEMBER(conductivity, THERMAL), "conductivity", "zero or more", 0, INFINITY, true},
    {MEMBER(heat_capacity, THERMAL), "heat capacity", "finite and positive", DBL_MIN, DBL_MAX, true},
    {MEMBER(real_young, THERMAL), "real young", "positive", DBL_MIN, INFINITY, true},
};

property property_at(size_t index) {
    if (index < COUNT_OF(of_surface))
        return of_surface[index].what;
    const own_key *key = added_key_at(index - COUNT_OF(of_surface));
    return key ? (property){.name = key->name, .is_stiffness = key->is_stiffness} : (property){0};
}

size_t property_count(void) {
    size_t count = 0;
    while (property_at(count).name)
        count++;
    return count;
}

prill_status read_surface(const prill_surface *given, prill_surface *whole, prill_error *error) {
    *whole = prill_default_surface();
    TRY(read_sized(whole, given, error));
    for (const surface_property *row = of_surface; row < of_surface + COUNT_OF(of_surface); row++) {
        const double value = surface_member(whole, row->what.offset);
        if (isnan(value) ? !row->is_optional : value < row->lowest || value > row->highest)
            return FAIL(error, PRILL_BAD_INPUT, "%s must be %s, not %g", row->words, row->expected, value);
    }
    return PRILL_OK;
}

// Stiffnesses are those of two springs in series, each being half of a contact between like materials.
double mixed_property(property which, double a, double b) {
    if (which.is_angle)
        return a == b ? a : acos((cos(a * M_PI / 180) + cos(b * M_PI / 180)) / 2) * 180 / M_PI;
    return which.is_stiffness ? 2 / (1 / a + 1 / b) : sqrt(a * b);
}

prill_surface mixed_surface(const prill_surface *a, const prill_surface *b) {
    prill_surface made = prill_default_surface();
    for (size_t k = 0; k < COUNT_OF(of_surface); k++) {
        const property which = of_surface[k].what;
        if (!which.is_unmixed)
            *surface_member_at(&made, which.offset) =
                mixed_property(which, surface_member(a, which.offset), surface_member(b, which.offset));
    }
    return made;
}
