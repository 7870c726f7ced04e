// Looking a model's bonds up, and working out what they carry.
#ifndef PRILL_MODEL_BONDS_H
#define PRILL_MODEL_BONDS_H

#include "model/model.h"
#include "physics/bond.h"

extern const char *const bond_state_words[]; // ends with null

// Whether any have formed. That stays true, whatever becomes of them.
static inline bool model_has_bonds(const model *world) {
    return world->bonds.count > 0 || world->partners.has_any_bonds;
}

// Why no world can have such bonds, or null. The reason is static text.
const char *bond_def_fault(const prill_bond_def *def);

cement cement_of(const prill_bond_def *def);

int compare_bonds(const void *a, const void *b);
void sort_bonds(bond_array *bonds);

// Among the first `count`, which are in order. The ids may come either way round. Null if there is none.
bond *find_bond(const bond_array *bonds, size_t count, uint32_t id, uint32_t other_id);

static inline bond *model_find_bond(const model *world, uint32_t id, uint32_t other_id) {
    return model_has_bonds(world) ? find_bond(&world->bonds, world->bonds.count, id, other_id) : NULL;
}

// Finds its two spheres, and returns whether both are there.
bool spheres_of_bond(const model *world, const bond *own, prill_sphere *spheres[2]);

// The same, and whether it is intact besides.
static inline bool bond_holds(const model *world, const bond *own, prill_sphere *spheres[2]) {
    return own->state == PRILL_BOND_INTACT && spheres_of_bond(world, own, spheres);
}

// How much of the pair's overlap the contact law is not told of. `own` may be null.
double allowance_of(const model *world, const bond *own);

// As spheres_of_bond, and whether a step must visit the bond: it is intact, or has left an allowance behind.
static inline bool bond_acts(const model *world, const bond *own, prill_sphere *spheres[2]) {
    return (own->state == PRILL_BOND_INTACT || allowance_of(world, own) != 0) && spheres_of_bond(world, own, spheres);
}

bonded_turn *model_find_turn(const model *world, uint32_t id); // null for a sphere that has never had a bond
quaternion model_bonded_orientation(const model *world, uint32_t id);

// What a bond does, and how near it is to breaking.
typedef struct bond_reading {
    bonded_pair pair;
    bond_strain strain;
    bond_stress stress;
    bond_failure failure;
    bond_load carried;
    double energy;
} bond_reading;

// With the spheres carried on for the time `ahead`. `box` is the domain's as it is now.
bond_reading read_bond(const model *world, const periods *box, const bond *own, prill_sphere *const spheres[2],
                       double ahead);

typedef struct bond_counts {
    uint64_t intact, broken;
} bond_counts;

bond_counts model_count_bonds(const model *world); // of all ranks

// The greatest between the surfaces of two spheres whose bond acts, or zero.
double widest_bonded_gap(const model *world, const periods *box);

// As prill_world_bonds. It replaces what the list held.
prill_status model_list_bonds(const model *world, bond_list *list, prill_error *error);

// Before the ids of spheres that have gone are used again.
void model_orphan_bonds(model *world);

uint64_t hash_bonds(const model *world); // the sum of this rank's

#endif
