// What a world is made of, in double and in the user's units: all that a back end needs to take it up.
#ifndef PRILL_MODEL_MODEL_H
#define PRILL_MODEL_MODEL_H

#include "base/memory.h"
#include "physics/real.h"
#include "prill/world.h"

typedef ARRAY(prill_sphere) sphere_array;
typedef ARRAY(prill_contact) contact_array;

typedef struct material {
    char *name;
    double density;
} material;

typedef struct wall {
    char *name;
    uint32_t material;
    real3 point, normal; // the normal has unit length
    real3 force;         // on the wall, over the last step
} wall;

// What a lasting contact carried in the last step. Each of its moving spheres has a copy.
typedef struct contact_load {
    uint32_t id;
    uint32_t partner; // an id, or FIRST_WALL_KEY plus a wall's index
    real3 force, rolling_torque;
} contact_load;

typedef ARRAY(contact_load) load_array; // by id, then by partner

typedef struct model {
    uint32_t dimensions;
    uint64_t seed;
    double dt;
    real3 gravity;
    real3 origin; // every position here is relative to it; zero until the world starts
    prill_domain domain;
    ARRAY(material) materials;
    prill_surface pairs[PRILL_MAX_MATERIALS][PRILL_MAX_MATERIALS];
    ARRAY(wall) walls;
    sphere_array spheres; // in id order
    load_array loads;

    uint32_t substeps;
    uint64_t steps, removed, collisions, sphere_steps, pair_tests;
    double virial; // twice the kinetic energy plus the virial, integrated over time
} model;

void model_release(model *world);

// The domain's length on its periodic axes, and zero on the others.
real3 model_period(const model *world);

// The sphere with this id, or null.
prill_sphere *model_find_sphere(const model *world, uint32_t id);

// Why a sphere cannot be in any world of so many dimensions, or null. The reason is static text.
const char *sphere_fault(const prill_sphere *sphere, uint32_t dimensions);

double sphere_volume(double radius);

static inline double *component(real3 *vector, int axis) {
    return axis == 0 ? &vector->x : axis == 1 ? &vector->y : &vector->z;
}

static inline double along(real3 vector, int axis) {
    return *component(&vector, axis);
}

static inline bool is_finite3(real3 vector) {
    return isfinite(vector.x) && isfinite(vector.y) && isfinite(vector.z);
}

#endif
