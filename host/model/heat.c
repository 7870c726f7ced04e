#include "model/heat.h"

#include "base/error.h"
#include "model/columns.h"
#include "model/extremes.h"
#include "model/laws.h"

// This comes after the table of laws, which it needs.
#include "laws/elastic.h"

static const prill_surface *surface_of(const model *world, size_t index) {
    return &world->materials.items[index].surface;
}

static const wall *first_heated_wall(const model *world) {
    for (size_t w = 0; w < world->walls.count; w++)
        if (world->walls.items[w].has_temperature)
            return &world->walls.items[w];
    return NULL;
}

bool model_conducts(const model *world) {
    if (!model_has_row(world, ROW_temperature))
        return false;
    for (size_t m = 0; m < world->materials.count; m++)
        if (!isnan(surface_of(world, m)->conductivity) || !isnan(surface_of(world, m)->heat_capacity))
            return true;
    return first_heated_wall(world);
}

bool heat_reads(const model *world, property which) {
    bool needs_modulus = world->solver == PRILL_SOLVER_IMPULSE;
    for (size_t m = 0; m < world->materials.count; m++)
        needs_modulus |= !isnan(surface_of(world, m)->real_young);
    const bool is_elastic = which.offset == SURFACE(young) || which.offset == SURFACE(poisson);
    return (which.is_thermal || (is_elastic && needs_modulus)) && model_conducts(world);
}

bool model_bears_loads(const model *world) {
    return world->solver == PRILL_SOLVER_IMPULSE && (world->steps > world->heat.frozen_steps || world->history.count);
}

static double real_modulus(const prill_surface *a, const prill_surface *b) {
    prill_surface first = *a, second = *b;
    first.young = isnan(a->real_young) ? a->young : a->real_young;
    second.young = isnan(b->real_young) ? b->young : b->real_young;
    return effective_young(&first, &second);
}

static bool is_softened(const prill_surface *a, const prill_surface *b) {
    return !isnan(a->real_young) || !isnan(b->real_young);
}

static double finite_or_zero(double value) {
    return isfinite(value) ? value : 0;
}

conduction model_conduction(const model *world, size_t first, size_t second, units unit) {
    const prill_surface *a = surface_of(world, first), *b = surface_of(world, second);
    const double by_radius =
        4 / (1 / a->conductivity + 1 / b->conductivity) / size_of_unit(unit, (dimension){1, 1, -3});
    const double modulus = real_modulus(a, b);
    return (conduction){finite_or_zero(by_radius * (is_softened(a, b) ? cbrt(effective_young(a, b) / modulus) : 1)),
                        finite_or_zero(by_radius * cbrt(0.75 * size_of_unit(unit, (dimension){1, -1, -2}) / modulus))};
}

double inverse_heat_capacity(const model *world, size_t index) {
    return finite_or_zero(1 / surface_of(world, index)->heat_capacity);
}

void add_wall_heat(wall *own, long_sum flow, double span) {
    const double product = flow.value * span;
    own->heat = long_plus(long_plus(own->heat, product), fma(flow.value, span, -product) + flow.remainder * span);
}

double model_mean_temperature(const model *world) {
    if (!model_has_row(world, ROW_temperature))
        return NAN;
    enum { HEAT, CAPACITY, BY_MASS, MASS };
    long_sum sums[MASS + 1] = {0};
    double base = INFINITY; // so that like ones have no rounding
    for (size_t i = 0; i < world->spheres.count; i++)
        base = least(base, model_temperature(world, i));
    base = ranks_least(world->ranks, base);
    for (size_t i = 0; i < world->spheres.count; i++) {
        const prill_sphere *sphere = &world->spheres.items[i];
        const double own = sphere->mass * surface_of(world, sphere->material)->heat_capacity;
        const double excess = model_temperature(world, i) - base;
        const double terms[] = {own * excess, own, sphere->mass * excess, sphere->mass};
        for (size_t k = 0; k < COUNT_OF(sums); k++)
            sums[k] = long_plus(sums[k], terms[k]);
    }
    ranks_add_long(world->ranks, sums, COUNT_OF(sums));
    return isinf(base)                   ? NAN
           : isnan(sums[CAPACITY].value) ? base + ratio(sums[BY_MASS].value, sums[MASS].value)
                                         : base + ratio(sums[HEAT].value, sums[CAPACITY].value);
}

// What a material lacks by itself, to follow "needs", or null.
static const char *lack_of(const prill_surface *own, bool is_of_spheres) {
    if (isnan(own->conductivity))
        return "conductivity, since it has a temperature; 0 insulates";
    return is_of_spheres && own->conductivity > 0 && isnan(own->heat_capacity)
               ? "heat_capacity, since its spheres conduct heat"
               : NULL;
}

// What a material lacks for its contacts with another. Each is asked in turn.
static const char *lack_with(const prill_surface *own, const prill_surface *other, bool bears_loads) {
    if (!(own->conductivity > 0 && other->conductivity > 0))
        return NULL;
    if (isinf(own->conductivity) && isinf(other->conductivity))
        return "a finite conductivity, since it may touch another that is infinite";
    if (!bears_loads && !is_softened(own, other))
        return NULL;
    if (isnan(own->young))
        return bears_loads ? "young, since under the impulse solver a contact's load decides the heat that it passes"
                           : "young, for real_young to be compared with";
    return isinf(effective_young(own, other)) || isinf(real_modulus(own, other))
               ? "a young and a real_young that are not rigid, since two rigid bodies pass no heat"
               : NULL;
}

static const char *first_lack(const model *world, material_uses uses, bool bears_loads, uint32_t *culprit) {
    const uint64_t all = uses.spheres | uses.walls;
    for (uint32_t a = 0; a < world->materials.count; a++) {
        const char *lack = all >> a & 1 ? lack_of(surface_of(world, a), uses.spheres >> a & 1) : NULL;
        for (uint32_t b = 0; !lack && b < world->materials.count; b++)
            if ((all >> a & all >> b & (uses.spheres >> a | uses.spheres >> b)) & 1)
                lack = lack_with(surface_of(world, a), surface_of(world, b),
                                 bears_loads && ((uses.moving >> a | uses.moving >> b) & 1));
        *culprit = a;
        if (lack)
            return lack;
    }
    return NULL;
}

prill_status check_heat(const model *world, bool moves, uint32_t *culprit, prill_error *error) {
    uint32_t unused;
    culprit = culprit ? culprit : &unused;
    *culprit = UINT32_MAX;
    const wall *heated = first_heated_wall(world);
    if (heated && !model_has_row(world, ROW_temperature) && extremes_in_all(world))
        return FAIL(error, PRILL_BAD_INPUT, "the wall \"%s\" has a temperature, so the spheres need one too",
                    heated->name);
    const bool bears_loads = model_bears_loads(world) || (moves && world->solver == PRILL_SOLVER_IMPULSE);
    const material_uses any = {UINT64_MAX, UINT64_MAX, 0};
    if (!model_conducts(world) || !first_lack(world, any, bears_loads, culprit))
        return PRILL_OK;
    material_uses uses = material_uses_of(world); // only now, since it takes a look at every sphere
    uses.walls = 0;
    for (size_t w = 0; w < world->walls.count; w++)
        uses.walls |= (uint64_t)world->walls.items[w].has_temperature << world->walls.items[w].material;
    const char *lack = first_lack(world, uses, bears_loads, culprit);
    return lack ? FAIL(error, PRILL_BAD_INPUT, "the material \"%s\" needs %s", world->materials.items[*culprit].name,
                       lack)
                : PRILL_OK;
}
