#include "model/bonds.h"

#include "base/error.h"
#include "base/hash.h"
#include "model/cell.h"

#include <stdlib.h>

const char *const bond_state_words[] = {"intact", "tension", "shear", NULL};

static bool is_size(double value) {
    return value >= 0 && isfinite(value);
}

const char *bond_def_fault(const prill_bond_def *def) {
    if (!(is_size(def->young) && def->young > 0))
        return "young must be a positive, finite number";
    if (!(def->poisson > -1 && def->poisson <= 0.5))
        return "poisson must be above -1, and at most 0.5";
    if (!(is_size(def->radius_ratio) && def->radius_ratio > 0))
        return "radius_ratio must be a positive, finite number";
    if (!is_size(def->gap) || !is_size(def->damping_ratio) || !is_size(def->at))
        return "gap, damping_ratio and at must be finite, and zero or more";
    if (!(def->tensile_strength > 0 && def->shear_strength > 0))
        return "tensile_strength and shear_strength must be positive";
    return NULL;
}

cement cement_of(const prill_bond_def *def) {
    return (cement){def->young, def->young / (2 * (1 + def->poisson)), def->damping_ratio, 1 / def->tensile_strength,
                    1 / def->shear_strength};
}

// Only orphans can share their ids.
int compare_bonds(const void *a, const void *b) {
    const bond *one = a, *other = b;
    return one->is_orphan != other->is_orphan ? compare_words(one->is_orphan, other->is_orphan)
           : one->first != other->first       ? compare_words(one->first, other->first)
           : one->second != other->second     ? compare_words(one->second, other->second)
           : one->is_orphan                   ? compare_words(one->set, other->set)
                                              : 0;
}

void sort_bonds(bond_array *bonds) {
    for (size_t k = 1; k < bonds->count; k++) {
        if (compare_bonds(&bonds->items[k - 1], &bonds->items[k]) > 0) {
            qsort(bonds->items, bonds->count, sizeof(bond), compare_bonds);
            return;
        }
    }
}

bond *find_bond(const bond_array *bonds, size_t count, uint32_t id, uint32_t other_id) {
    const bond wanted = {.first = id < other_id ? id : other_id, .second = id < other_id ? other_id : id};
    return count ? bsearch(&wanted, bonds->items, count, sizeof wanted, compare_bonds) : NULL;
}

bool spheres_of_bond(const model *world, const bond *own, prill_sphere *spheres[2]) {
    spheres[0] = model_find_sphere(world, own->first);
    spheres[1] = model_find_sphere(world, own->second);
    if (!spheres[1])
        spheres[1] = find_sphere_among(world->partners.spheres.items, world->partners.spheres.count, own->second);
    return !own->is_orphan && spheres[0] && spheres[1];
}

double allowance_of(const model *world, const bond *own) {
    if (!own || world->bond_sets.items[own->set].def.contacts)
        return 0;
    return own->state == PRILL_BOND_INTACT ? INFINITY : own->allowance;
}

static int compare_with_id(const void *id, const void *turn) {
    return compare_words(*(const uint32_t *)id, ((const bonded_turn *)turn)->id);
}

static bonded_turn *find_turn(const bonded_turn_array *among, uint32_t id) {
    bonded_turn *turns = among->items;
    const size_t count = among->count;
    if (!count)
        return NULL;
    const size_t guess = id - turns->id; // right while ids have no gaps
    return guess < count && turns[guess].id == id ? &turns[guess]
                                                  : bsearch(&id, turns, count, sizeof *turns, compare_with_id);
}

bonded_turn *model_find_turn(const model *world, uint32_t id) {
    bonded_turn *own = find_turn(&world->bonded_turns, id);
    return own ? own : find_turn(&world->partners.turns, id);
}

quaternion model_bonded_orientation(const model *world, uint32_t id) {
    const bonded_turn *own = model_find_turn(world, id);
    return own ? quaternion_sum(own->leading, own->remainder) : (quaternion){0};
}

static bond_end end_at(const model *world, const prill_sphere *sphere, double ahead) {
    return (bond_end){spun_for(model_bonded_orientation(world, sphere->id), sphere->spin, ahead), sphere->spin,
                      sphere->radius, sphere_inverse_mass(sphere)};
}

bond_reading read_bond(const model *world, const periods *box, const bond *own, prill_sphere *const spheres[2],
                       double ahead) {
    const cement of = cement_of(&world->bond_sets.items[own->set].def);
    const real3 velocity = relative_velocity(spheres[1], spheres[0], box);
    const real3 apart =
        add_scaled3(nearest_separation(spheres[1]->position, spheres[0]->position, box), velocity, ahead);
    bond_reading made = {.pair = {end_at(world, spheres[0], ahead), end_at(world, spheres[1], ahead), apart, velocity}};
    made.strain = strain_of_bond(own->shape, made.pair);
    made.stress = stress_in_bond(of, own->shape.radius, made.strain);
    made.failure = failure_of_bond(of, made.stress);
    const bond_modes stiffness = stiffness_of_bond(of, own->shape.radius, made.strain.length);
    made.carried = load_of_bond(of, stiffness, made.strain, made.pair, ahead);
    made.energy = energy_of_bond(stiffness, made.strain);
    return made;
}

bond_counts model_count_bonds(const model *world) {
    bond_counts counts = {0};
    prill_sphere *spheres[2];
    for (size_t k = 0; k < world->bonds.count; k++) {
        counts.intact += bond_holds(world, &world->bonds.items[k], spheres);
        counts.broken += world->bonds.items[k].state != PRILL_BOND_INTACT;
    }
    if (model_has_bonds(world))
        counts = (bond_counts){ranks_total(world->ranks, counts.intact), ranks_total(world->ranks, counts.broken)};
    return counts;
}

double widest_bonded_gap(const model *world, const periods *box) {
    double widest = 0;
    prill_sphere *ends[2];
    for (size_t k = 0; k < world->bonds.count; k++)
        if (bond_acts(world, &world->bonds.items[k], ends))
            widest = greatest(widest, length3(nearest_separation(ends[1]->position, ends[0]->position, box)) -
                                          ends[0]->radius - ends[1]->radius);
    return widest;
}

static int compare_listed(const void *a, const void *b) {
    const prill_bond *one = a, *other = b;
    return one->first != other->first ? compare_words(one->first, other->first)
           : one->second != other->second
               ? compare_words(one->second, other->second)
               : compare_numbers(fmin(one->broken_at, INFINITY), fmin(other->broken_at, INFINITY));
}

// A bond breaks in the middle of a step, where forces are worked out.
prill_status model_list_bonds(const model *world, bond_list *list, prill_error *error) {
    const periods box = model_periods(world);
    TRY(ARRAY_RESERVE(*list, world->bonds.count + 1, error));
    list->count = 0;
    for (size_t k = 0; k < world->bonds.count; k++) {
        const bond *own = &world->bonds.items[k];
        prill_sphere *spheres[2];
        const bool holds = bond_holds(world, own, spheres);
        if (!holds && own->state == PRILL_BOND_INTACT)
            continue;
        const bond_reading now = holds ? read_bond(world, &box, own, spheres, 0) : (bond_reading){0};
        list->items[list->count++] =
            (prill_bond){.first = own->first,
                         .second = own->second,
                         .state = own->state,
                         .broken_at = holds ? NAN : ((double)own->break_step + 0.5) * world->dt,
                         .radius = own->shape.radius,
                         .length = length3(own->shape.span),
                         .force = now.carried.force,
                         .moment = now.carried.moment,
                         .tensile_stress = now.stress.tensile,
                         .shear_stress = now.stress.shear,
                         .energy = now.energy};
    }
    if (list->count && world->bonds.items[world->bonds.count - 1].is_orphan)
        qsort(list->items, list->count, sizeof *list->items, compare_listed);
    return PRILL_OK;
}

void model_orphan_bonds(model *world) {
    prill_sphere *spheres[2];
    for (size_t k = 0; k < world->bonds.count; k++)
        world->bonds.items[k].is_orphan = !spheres_of_bond(world, &world->bonds.items[k], spheres);
    sort_bonds(&world->bonds);
}

// What belongs to spheres that have gone is left out, since a device drops that only at its next sort. Adding zero
// turns -0 into 0.
uint64_t hash_bonds(const model *world) {
    uint64_t sum = 0;
    for (size_t k = 0; k < world->bonds.count; k++) {
        const bond *own = &world->bonds.items[k];
        prill_sphere *spheres[2];
        const double allowance = spheres_of_bond(world, own, spheres) ? own->allowance : 0;
        const double numbers[] = {own->first, own->second, own->state, (double)own->break_step, allowance + 0};
        sum += hash_bytes(numbers, sizeof numbers, 0);
    }
    for (size_t i = 0; model_has_bonds(world) && i < world->spheres.count; i++) {
        const quaternion turn = model_bonded_orientation(world, world->spheres.items[i].id);
        const double numbers[] = {turn.axial.x + 0, turn.axial.y + 0, turn.axial.z + 0, turn.dip + 0};
        sum += hash_bytes(numbers, sizeof numbers, world->spheres.items[i].id);
    }
    return sum;
}
