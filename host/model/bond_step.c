// A lone pair's quickest vibration gets as many steps as a contact's does. That leaves a wide margin of stability in an
// ordinary packing, but a sphere with very many bonds, or heavily damped ones, may need a shorter step.
#include "model/bond_step.h"

#include "base/error.h"
#include "model/extremes.h"
#include "model/ranks/neighbourhood.h"

#include <stdlib.h>

enum { STEPS_IN_HALF_PERIOD = 25, TOUCHING_PARTNERS = 12 };

// What a sphere's bonds add up to: bounds on the square of its frequency and on its rate of damping, with its partners
// held still.
typedef struct shaking {
    double frequency_squared, damping_rate;
} shaking;

static bond_end end_of(const prill_sphere *sphere) {
    return (bond_end){.radius = sphere->radius, .inverse_mass = sphere_inverse_mass(sphere)};
}

static bond_modes product_of(bond_modes a, bond_modes b) {
    return (bond_modes){a.stretch * b.stretch, a.slide * b.slide, a.bend * b.bend, a.twist * b.twist};
}

static double resolving_dt(bond_modes stiffness, bond_end first, bond_end second, double length) {
    const bond_modes squares = product_of(stiffness, ease_of_bond(first, second, length));
    return M_PI / STEPS_IN_HALF_PERIOD /
           sqrt(greatest(greatest(squares.stretch, squares.slide), greatest(squares.bend, squares.twist)));
}

// Stretch and slide are at right angles, and so are bend and twist. Slide turns a sphere too, and so adds to those.
static double bound_on(bond_modes rates) {
    return greatest(rates.stretch, rates.slide) + greatest(rates.bend, rates.twist);
}

static shaking shaken_by(shaking sum, cement of, bond_modes stiffness, bond_end own, bond_end other, double length) {
    const bond_modes alone = ease_of_bond(own, (bond_end){.radius = 1}, length);
    const bond_modes dashpots = dashpots_of_bond(of, stiffness, ease_of_bond(own, other, length));
    return (shaking){sum.frequency_squared + bound_on(product_of(stiffness, alone)),
                     sum.damping_rate + bound_on(product_of(dashpots, alone))};
}

// Partners that move against a sphere at most double both sums, to w^2 and g. A step is then stable while
// w^2 dt^2 + 2 g dt < 4. The margin is for contacts.
static double stable_dt(shaking sum) {
    const double damping = 2 * sum.damping_rate;
    return 0.8 * 4 / (damping + sqrt(damping * damping + 8 * sum.frequency_squared));
}

static prill_status dt_for_bonds_here(const model *world, const bond_array *bonds, double *dt, prill_error *error) {
    shaking *sums;
    TRY(ALLOCATE(sums, world->spheres.count, error));
    *dt = INFINITY;
    for (size_t k = 0; k < bonds->count; k++) {
        const bond *own = &bonds->items[k];
        prill_sphere *spheres[2];
        if (!bond_holds(world, own, spheres))
            continue;
        const cement of = cement_of(&world->bond_sets.items[own->set].def);
        const double length = length3(own->shape.span);
        const bond_modes stiffness = stiffness_of_bond(of, own->shape.radius, length);
        *dt = least(*dt, resolving_dt(stiffness, end_of(spheres[0]), end_of(spheres[1]), length));
        for (int side = 0; side < 2; side++) {
            shaking *sum = &sums[spheres[side] - world->spheres.items];
            *sum = shaken_by(*sum, of, stiffness, end_of(spheres[side]), end_of(spheres[!side]), length);
        }
    }
    for (size_t i = 0; i < world->spheres.count; i++)
        *dt = least(*dt, stable_dt(sums[i]));
    free(sums);
    return PRILL_OK;
}

// A ghost has only some of its bonds, and so asks for no shorter a step than its sphere does.
prill_status dt_for_bonds(const model *world, const bond_array *bonds, double *dt, prill_error *error) {
    if (!world->ranks)
        return dt_for_bonds_here(world, bonds, dt, error);
    model foreseen = *world;
    foreseen.bonds = *bonds;
    neighbourhood *near;
    prill_status status = neighbourhood_gather(&foreseen, &near, error);
    if (status == PRILL_OK)
        status = dt_for_bonds_here(&near->local, &near->local.bonds, dt, error);
    neighbourhood_release(near);
    TRY(status);
    *dt = ranks_least(world->ranks, *dt);
    return PRILL_OK;
}

// Each sphere is taken to be packed among others like it, or to hang on the largest.
double dt_for_later_bonds(const model *world, const prill_bond_def *def) {
    const cement of = cement_of(def);
    const bond_end largest = {.radius = lifetime_radii(world).greatest};
    const bool is_for_any = def->between[0] == PRILL_ANY_MATERIAL || def->between[1] == PRILL_ANY_MATERIAL;
    double dt = INFINITY;
    for (size_t i = 0; i < extreme_count(world); i++) {
        const prill_sphere sphere = extreme_at(world, i);
        if (!is_for_any && sphere.material != def->between[0] && sphere.material != def->between[1])
            continue;
        const bond_end own = end_of(&sphere);
        const double radius = def->radius_ratio * own.radius, near = 2 * own.radius, far = own.radius + largest.radius;
        const bond_modes stiffness = stiffness_of_bond(of, radius, near);
        const shaking one = shaken_by((shaking){0}, of, stiffness, own, own, near);
        const double partners = TOUCHING_PARTNERS * pow(1 + def->gap / near, world->dimensions);
        const shaking sum = {partners * one.frequency_squared, partners * one.damping_rate};
        dt = least(least(dt, stable_dt(sum)),
                   least(resolving_dt(stiffness, own, own, near),
                         resolving_dt(stiffness_of_bond(of, radius, far), own, largest, far)));
    }
    return ranks_least(world->ranks, dt);
}
