#include "model/laws.h"

#include "base/error.h"
#include "model/extremes.h"
#include "model/heat.h"
#include "model/rule.h"

#include <stdio.h>
#include <string.h>

// The two materials may be in either order.
static own_key_value *find_value(const model *world, const char *name, uint32_t first, uint32_t second) {
    for (size_t k = 0; k < world->own_keys.count; k++) {
        own_key_value *given = &world->own_keys.items[k];
        if (((given->first == first && given->second == second) ||
             (given->first == second && given->second == first)) &&
            strcmp(given->name, name) == 0)
            return given;
    }
    return NULL;
}

static double value_or_nan(const own_key_value *given) {
    return given ? given->value : NAN;
}

double model_property(const model *world, property which, uint32_t first, uint32_t second) {
    if (which.offset)
        return surface_member(second == ALONE ? &world->materials.items[first].surface : &world->pairs[first][second],
                              which.offset);
    const own_key_value *of_pair = find_value(world, which.name, first, second);
    if (of_pair || second == ALONE)
        return value_or_nan(of_pair);
    const double own = value_or_nan(find_value(world, which.name, first, ALONE));
    return first == second ? own
                           : mixed_property(which, own, value_or_nan(find_value(world, which.name, second, ALONE)));
}

prill_status model_set_own_key(model *world, const char *name, uint32_t first, uint32_t second, double value,
                               prill_error *error) {
    own_key_value given = {.first = first, .second = second, .value = value};
    if ((size_t)snprintf(given.name, sizeof given.name, "%s", name) >= sizeof given.name)
        return FAIL(error, PRILL_BAD_INPUT, "the name of a law's key must be shorter than \"%s\"", name);
    own_key_value *earlier = find_value(world, name, first, second);
    if (!earlier)
        return ARRAY_PUSH(world->own_keys, given, error);
    *earlier = given;
    return PRILL_OK;
}

static uint32_t override_bit(property which) {
    _Static_assert(sizeof(prill_surface) / sizeof(double) <= 32, "a word has a bit for each member");
    return 1U << ((which.offset - SURFACE(restitution)) / sizeof(double) % 32);
}

static void set_for_pair(model *world, property which, uint32_t first, uint32_t second, double value) {
    *surface_member_at(&world->pairs[first][second], which.offset) = value;
    *surface_member_at(&world->pairs[second][first], which.offset) = value;
}

static void note_override(model *world, property which, uint32_t first, uint32_t second) {
    world->overrides[second][first] = world->overrides[first][second] |= override_bit(which);
}

// What a pair has if it has been given nothing of its own.
static double derived_property(const model *world, property which, uint32_t first, uint32_t second) {
    const prill_surface *own = &world->materials.items[first].surface;
    const prill_surface both = first == second ? *own : mixed_surface(own, &world->materials.items[second].surface);
    return surface_member(&both, which.offset);
}

static void set_for_material(model *world, property which, uint32_t index, double value) {
    for (uint32_t other = 0; other < world->materials.count; other++) {
        const double held = model_property(world, which, index, other);
        const double derived = derived_property(world, which, index, other);
        if (held != derived && !isnan(held))
            note_override(world, which, index, other);
    }
    *surface_member_at(&world->materials.items[index].surface, which.offset) = value;
    for (uint32_t other = 0; other < world->materials.count; other++)
        if (!(world->overrides[index][other] & override_bit(which)))
            set_for_pair(world, which, index, other, derived_property(world, which, index, other));
}

prill_status model_set_property(model *world, property which, uint32_t first, uint32_t second, double value,
                                prill_error *error) {
    if (!which.offset)
        return model_set_own_key(world, which.name, first, second, value, error);
    if (second == ALONE) {
        set_for_material(world, which, first, value);
    } else {
        set_for_pair(world, which, first, second, value);
        note_override(world, which, first, second);
    }
    return PRILL_OK;
}

double size_of_unit(units unit, dimension of) {
    return pow(unit.mass, of.mass) * pow(unit.length, of.length) * pow(unit.time, of.time);
}

const contact_law *model_law(const model *world) {
    const cohesion_model *cohesion = cohesion_of(world->cohesion);
    return cohesion && cohesion->law ? cohesion->law : law_of(world->law);
}

const cohesion_model *model_pull(const model *world) {
    const cohesion_model *cohesion = cohesion_of(world->cohesion);
    return cohesion && !cohesion->law ? cohesion : NULL;
}

bool model_reads(const model *world, property which) {
    if (heat_reads(world, which))
        return true;
    if (which.is_cohesive)
        return cohesion_key_of(cohesion_of(world->cohesion), which.offset);
    if (world->solver == PRILL_SOLVER_IMPULSE)
        return which.is_for_rigid;
    return which.offset ? surface_key_of(model_law(world), which.offset) != NULL
                        : own_key_of(model_law(world), which.name) != NULL;
}

// A law sees only the keys that it has declared, so that its list of them cannot be wrong unnoticed.
static law_materials materials_for(const contact_law *law, const cohesion_model *cohesion, const prill_surface *pair,
                                   const prill_surface *first, const prill_surface *second, units unit) {
    law_materials given = {0};
    for (size_t offset = SURFACE(restitution); offset < sizeof(prill_surface); offset += sizeof(double)) {
        const surface_key *key =
            surface_key_of(law, offset) ? surface_key_of(law, offset) : cohesion_key_of(cohesion, offset);
        const double size = key ? size_of_unit(unit, key->unit) : NAN;
        *surface_member_at(&given.pair, offset) = surface_member(pair, offset) / size;
        *surface_member_at(&given.first, offset) = surface_member(first, offset) / size;
        *surface_member_at(&given.second, offset) = surface_member(second, offset) / size;
    }
    for (size_t k = 0; k < MOST_LAW_KEYS; k++)
        given.own[k] = NAN;
    return given;
}

const char *coefficients_of_surface(const contact_law *law, const prill_surface *surface, coefficients *with) {
    const law_materials given = materials_for(law, NULL, surface, surface, surface, USER_UNITS);
    *with = (coefficients){.law = law};
    return law->derive(&given, with);
}

static const char *derive_between(const model *world, size_t first, size_t second, units unit, coefficients *with) {
    const contact_law *law = model_law(world);
    const material *materials = world->materials.items;
    law_materials given = materials_for(law, cohesion_of(world->cohesion), &world->pairs[first][second],
                                        &materials[first].surface, &materials[second].surface, unit);
    for (size_t k = 0; k < MOST_LAW_KEYS && law->own_keys[k].name; k++) {
        const own_key *key = &law->own_keys[k];
        const property which = {.name = key->name, .is_stiffness = key->is_stiffness};
        given.own[k] = model_property(world, which, (uint32_t)first, (uint32_t)second) / size_of_unit(unit, key->unit);
    }
    *with = (coefficients){.law = law, .on_top = model_pull(world)};
    const char *for_law = law->derive(&given, with);
    const char *for_pull = with->on_top ? with->on_top->derive(&given.pair, &with->pull) : NULL;
    return for_law && world->solver == PRILL_SOLVER_FORCE ? for_law : for_pull;
}

coefficients model_coefficients(const model *world, size_t first, size_t second, units unit) {
    coefficients with;
    derive_between(world, first, second, unit, &with);
    return with;
}

attraction model_attraction(const model *world, size_t first, size_t second, units unit) {
    return model_coefficients(world, first, second, unit).pull;
}

const char *model_missing_coefficient(const model *world, size_t first, size_t second) {
    coefficients with;
    return derive_between(world, first, second, USER_UNITS, &with);
}

static double reach_between(const model *world, const coefficients *with, double radius, double other_radius) {
    return world->solver == PRILL_SOLVER_FORCE ? soft_reach(with, radius, other_radius)
                                               : with->on_top->reach(&with->pull, radius, other_radius);
}

// Materials that lack a coefficient never meet, or the world would have been refused.
static double reach_at_radius(const model *world, double radius) {
    double widest = 0;
    for (size_t a = 0; a < world->materials.count; a++) {
        for (size_t b = 0; b <= a; b++) {
            coefficients with;
            if (!derive_between(world, a, b, USER_UNITS, &with))
                widest = fmax(
                    widest, fmax(reach_between(world, &with, radius, radius), reach_between(world, &with, radius, 0)));
        }
    }
    return widest;
}

// Reach never narrows as a radius grows. So a law that has none for a vast sphere needs no look at the real ones.
double model_law_reach(const model *world) {
    if ((world->solver != PRILL_SOLVER_FORCE && !model_pull(world)) || reach_at_radius(world, FLT_MAX) == 0)
        return 0;
    return reach_at_radius(world, greatest(lifetime_radii(world).greatest, world->radii.greatest));
}

double extra_reach(const model *world, double law_reach) {
    return greatest(model_rule_reach(world), law_reach / 2);
}

uint32_t model_own_history_width(const model *world) {
    const cohesion_model *pull = model_pull(world);
    return world->solver == PRILL_SOLVER_FORCE ? own_history_width(model_law(world)) + (pull && pull->outlasts_touch) +
                                                     world->optional[OPTIONAL_clump].is_there
                                               : 0;
}

soft_history model_soft_history(const model *world, const contact_history *entry) {
    if (!entry)
        return (soft_history){0};
    soft_history made = {.shear = entry->force, .roll = entry->rolling_torque};
    for (uint32_t k = 0; world->own_history.count && k < model_own_history_width(world); k++)
        made.own[k] = model_own_number(world, entry, k);
    return made;
}

bool is_remembered(const soft_history *history, uint32_t own_width) {
    bool is_any = dot3(history->shear, history->shear) > 0 || dot3(history->roll, history->roll) > 0;
    for (uint32_t k = 0; k < own_width; k++)
        is_any |= history->own[k] != 0;
    return is_any;
}

soft_body soft_body_of(const prill_sphere *sphere) {
    return (soft_body){sphere->velocity, scale3(sphere->spin, sphere->radius), sphere->radius,
                       sphere_inverse_mass(sphere)};
}

soft_body soft_body_of_wall(const wall_touch *touch, double radius) {
    return (soft_body){touch->velocity, scale3(touch->spin, rim_lever(radius, 0)), 0, 0};
}
