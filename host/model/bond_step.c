// A lone pair's quickest vibration gets as many steps as a contact's does. That leaves a wide margin of stability in an
// ordinary packing, but a sphere with very many bonds, or heavily damped ones, may need a shorter step.
#include "model/bond_step.h"

#include "base/error.h"
#include "model/extremes.h"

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

static bond_modes frequencies_squared(bond_modes stiffness, bond_end first, bond_end second, double length) {
    const bond_modes ease = ease_of_bond(first, second, length);
    return (bond_modes){stiffness.stretch * ease.stretch, stiffness.slide * ease.slide, stiffness.bend * ease.bend,
                        stiffness.twist * ease.twist};
}

static double resolving_dt(bond_modes stiffness, bond_end first, bond_end second, double length) {
    const bond_modes own = frequencies_squared(stiffness, first, second, length);
    return M_PI / STEPS_IN_HALF_PERIOD /
           sqrt(greatest(greatest(own.stretch, own.slide), greatest(own.bend, own.twist)));
}

static void add_shaking(shaking *sum, cement of, bond_modes stiffness, bond_end own, double length, double count) {
    const bond_modes alone = frequencies_squared(stiffness, own, (bond_end){.radius = 1}, length);
    const double moving = greatest(alone.stretch, alone.slide), turning = greatest(alone.bend, alone.twist);
    sum->frequency_squared += count * (moving + turning);
    sum->damping_rate += count * 2 * of.damping_ratio * (sqrt(moving) + sqrt(turning));
}

// Partners that move against a sphere at most double both sums, to w^2 and g. A step is then stable while
// w^2 dt^2 + 2 g dt < 4, and this is half of that.
static double stable_dt(shaking sum) {
    const double damping = 2 * sum.damping_rate;
    return 2 / (damping + sqrt(damping * damping + 8 * sum.frequency_squared));
}

prill_status dt_for_bonds(const model *world, const bond_array *bonds, double *dt, prill_error *error) {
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
        for (int side = 0; side < 2; side++)
            add_shaking(&sums[spheres[side] - world->spheres.items], of, stiffness, end_of(spheres[side]), length, 1);
    }
    for (size_t i = 0; i < world->spheres.count; i++)
        *dt = least(*dt, stable_dt(sums[i]));
    free(sums);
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
        shaking sum = {0};
        add_shaking(&sum, of, stiffness, own, near, TOUCHING_PARTNERS * pow(1 + def->gap / near, world->dimensions));
        dt = least(least(dt, stable_dt(sum)),
                   least(resolving_dt(stiffness, own, own, near),
                         resolving_dt(stiffness_of_bond(of, radius, far), own, largest, far)));
    }
    return dt;
}
