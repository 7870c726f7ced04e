#include "model/laws.h"

#include "base/error.h"

_Static_assert((int)PRILL_LAW_HERTZ == HERTZ && (int)PRILL_LAW_HOOKE == HOOKE && (int)PRILL_LAW_VOLUME == VOLUME,
               "the formulas number the laws as the interface does");

prill_status read_surface(const prill_surface *given, prill_surface *whole, prill_error *error) {
    *whole = prill_default_surface();
    TRY(read_sized(whole, given, error));
    const struct {
        const char *name, *expected;
        double value, lowest, highest;
        bool optional;
    } limits[] = {
        {"restitution", "from 0 to 1", whole->restitution, 0, 1, false},
        {"friction", "finite and not negative", whole->friction, 0, DBL_MAX, false},
        {"rolling friction", "finite and not negative", whole->rolling_friction, 0, DBL_MAX, false},
        {"young", "positive", whole->young, DBL_MIN, INFINITY, true},
        {"poisson", "above -1 and at most 0.5", whole->poisson, -1 + DBL_EPSILON, 0.5, false},
        {"stiffness", "finite and positive", whole->stiffness, DBL_MIN, DBL_MAX, true},
        {"tangential stiffness", "finite and not negative", whole->tangential_stiffness, 0, DBL_MAX, true},
        {"damping", "finite and not negative", whole->damping, 0, DBL_MAX, true},
        {"tangential damping", "finite and not negative", whole->tangential_damping, 0, DBL_MAX, true},
        {"viscosity", "finite and not negative", whole->viscosity, 0, DBL_MAX, false},
    };
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        const double value = limits[i].value;
        if (isnan(value) ? !limits[i].optional : value < limits[i].lowest || value > limits[i].highest)
            return FAIL(error, PRILL_BAD_INPUT, "%s must be %s, not %g", limits[i].name, limits[i].expected, value);
    }
    return PRILL_OK;
}

// Two springs in series, each being half of a contact between like materials.
static double in_series(double a, double b) {
    return 2 / (1 / a + 1 / b);
}

prill_surface mixed_surface(const prill_surface *a, const prill_surface *b) {
    prill_surface mixed = prill_default_surface();
    mixed.restitution = sqrt(a->restitution * b->restitution);
    mixed.friction = sqrt(a->friction * b->friction);
    mixed.rolling_friction = sqrt(a->rolling_friction * b->rolling_friction);
    mixed.stiffness = in_series(a->stiffness, b->stiffness);
    mixed.tangential_stiffness = in_series(a->tangential_stiffness, b->tangential_stiffness);
    mixed.damping = sqrt(a->damping * b->damping);
    mixed.tangential_damping = sqrt(a->tangential_damping * b->tangential_damping);
    mixed.viscosity = sqrt(a->viscosity * b->viscosity);
    return mixed;
}

// Of a linear spring that has this restitution.
static double damping_ratio(double restitution) {
    return restitution > 0 ? -log(restitution) / hypot(M_PI, log(restitution)) : 1;
}

static double given_or(double value, double fallback) {
    return isnan(value) ? fallback : value;
}

static coefficients hertz(const prill_surface *pair, const prill_surface *a, const prill_surface *b, units unit) {
    const double pressure = unit.mass / (unit.length * unit.time * unit.time);
    const double young = 1 / ((1 - a->poisson * a->poisson) / a->young + (1 - b->poisson * b->poisson) / b->young);
    const double shear =
        1 / (2 * (2 - a->poisson) * (1 + a->poisson) / a->young + 2 * (2 - b->poisson) * (1 + b->poisson) / b->young);
    coefficients with = {.stiffness = 2 * young / pressure, .tangential_stiffness = 8 * shear / pressure};
    const double loss = 2 * sqrt(5.0 / 6) * damping_ratio(pair->restitution);
    with.loss = loss * sqrt(with.stiffness);
    with.tangential_loss = loss * sqrt(with.tangential_stiffness);
    return with;
}

static coefficients hooke(const prill_surface *pair, units unit) {
    const double spring = unit.mass / (unit.time * unit.time);
    coefficients with = {.stiffness = pair->stiffness / spring, .drag = given_or(pair->damping, 0) * unit.time};
    with.tangential_stiffness = given_or(pair->tangential_stiffness / spring, 2 * with.stiffness / 7);
    with.tangential_drag = given_or(pair->tangential_damping * unit.time, with.drag / 2);
    with.loss = isnan(pair->damping) ? 2 * damping_ratio(pair->restitution) * sqrt(with.stiffness) : 0;
    with.tangential_loss = isnan(pair->tangential_damping) ? with.loss / 2 : 0;
    return with;
}

coefficients law_coefficients(prill_law law, const prill_surface *pair, const prill_surface *a, const prill_surface *b,
                              units unit) {
    if (law == PRILL_LAW_VOLUME) {
        const double viscosity = unit.mass / (pow(unit.length, 3) * unit.time);
        return (coefficients){.stiffness = pair->stiffness / (viscosity * unit.length / unit.time),
                              .drag = pair->viscosity / viscosity};
    }
    coefficients with = law == PRILL_LAW_HERTZ ? hertz(pair, a, b, unit) : hooke(pair, unit);
    with.friction = pair->friction;
    with.rolling_friction = pair->rolling_friction;
    return with;
}

coefficients model_coefficients(const model *world, size_t first, size_t second, units unit) {
    const material *materials = world->materials.items;
    return law_coefficients(world->law, &world->pairs[first][second], &materials[first].surface,
                            &materials[second].surface, unit);
}

const char *missing_coefficient(prill_law law, coefficients with) {
    if (isfinite(with.stiffness))
        return NULL;
    return law != PRILL_LAW_HERTZ  ? "a stiffness"
           : isnan(with.stiffness) ? "young, for each material"
                                   : "one of the two not to be rigid";
}

soft_body soft_body_of(const prill_sphere *sphere) {
    return (soft_body){sphere->velocity, scale3(sphere->spin, sphere->radius), sphere->radius,
                       sphere_inverse_mass(sphere)};
}

soft_body soft_body_of_wall(const wall_touch *touch, double radius) {
    return (soft_body){touch->velocity, scale3(touch->spin, rim_lever(radius, 0)), 0, 0};
}
