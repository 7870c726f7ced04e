// Clumps: grains that are not round, each made of spheres that move as one rigid body. They need the force solver and
// three dimensions. Threads, and when changes may be made, are as in world.h.
//
// A clump's members are ordinary spheres of the world, with consecutive ids. Each has a share of its mass, its spin,
// and its id in the column "clump". Removing a member removes the whole clump.
#ifndef PRILL_CLUMP_H
#define PRILL_CLUMP_H

#include "prill/world.h"

#define PRILL_MAX_TEMPLATES 1024U
#define PRILL_MAX_MEMBERS 10000U // of one template

typedef struct prill_member {
    prill_vec3 centre;
    double radius;
} prill_member;

// The shape of a clump. Its members may overlap, and its mass and inertia are those of their union. With a mesh, they
// are those of the mesh.
typedef struct prill_template_def {
    size_t size;
    const char *name;
    const prill_member *members;
    size_t member_count; // with a mesh and no members: how many to fit inside it

    const prill_triangle *triangles; // of a closed mesh, or null
    size_t triangle_count;

    double mass; // zero to take the material's density
    // xx, yy, zz, xy, xz and yz, about the centre of mass; zeros to take the shape's. It needs a mass.
    double inertia[6];
} prill_template_def;

// As it was given, at a size of 1. The pointers last until the next template is added.
typedef struct prill_template {
    size_t size;
    const char *name;
    const prill_member *members;
    size_t member_count;
    prill_vec3 centre; // of mass
    double volume;
    double moments[3]; // principal and ascending, at a density of 1
    double coverage;   // the share of its mesh that the members cover; NaN if it has none
} prill_template;

typedef struct prill_clump {
    uint32_t id, first_id; // its own, and that of its first member; the world gives both
    uint32_t shape;        // the index of its template
    uint32_t material;
    bool fixed;
    double size;                                 // scales the template's lengths; zero for 1
    double mass;                                 // zero for the template's
    prill_vec3 position, velocity, acceleration; // of the centre of mass; the last is on top of gravity
    prill_vec3 spin;
    double orientation[4]; // w, x, y and z of a quaternion that turns the template as it was given; zeros for no turn
} prill_clump;

// With no members and no mesh.
PRILL_API prill_template_def prill_default_template_def(void);

// Copies what it needs. Templates are numbered from zero, in the order in which they are added.
PRILL_API prill_status prill_world_add_template(prill_world *world, const prill_template_def *def, uint32_t *index,
                                                prill_error *error);

// Returns false if there is no template of this index.
PRILL_API bool prill_world_template(const prill_world *world, uint32_t index, prill_template *found);

// Adds all of them or, if one is refused, none.
PRILL_API prill_status prill_world_add_clumps(prill_world *world, const prill_clump *clumps, size_t count,
                                              prill_error *error);

// In order of id. The array lasts until the next call.
PRILL_API prill_status prill_world_clumps(prill_world *world, const prill_clump **clumps, size_t *count,
                                          prill_error *error);

#endif
