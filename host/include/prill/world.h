// A world of spheres: define it, fill it, step it and read it.
//
// One thread at a time may use a world; separate worlds are independent. Every function copies what it is given.
#ifndef PRILL_WORLD_H
#define PRILL_WORLD_H

#include "prill/wall.h"

#define PRILL_MAX_ID 2147483647u
#define PRILL_MAX_SPHERES 100000000u
#define PRILL_MAX_MATERIALS 64u

typedef struct prill_world prill_world;

typedef enum prill_boundary {
    PRILL_BOUNDARY_NONE,
    PRILL_BOUNDARY_WALL,
    PRILL_BOUNDARY_PERIODIC, // on both faces of an axis, or on neither
    PRILL_BOUNDARY_OPEN,     // a sphere whose centre crosses it is removed and counted
} prill_boundary;

typedef enum prill_solver {
    PRILL_SOLVER_IMPULSE, // rigid spheres
    PRILL_SOLVER_FORCE,   // soft spheres, under a contact law
} prill_solver;

typedef enum prill_law {
    PRILL_LAW_HERTZ,  // with Mindlin's tangential spring; needs young
    PRILL_LAW_HOOKE,  // needs stiffness
    PRILL_LAW_VOLUME, // the volume of intersection times (stiffness * normal - viscosity * relative velocity)
} prill_law;

typedef struct prill_domain {
    prill_vec3 min, max;
    prill_boundary boundary[3][2]; // by axis, then low and high face
    uint32_t material;             // of the faces that are walls
} prill_domain;

typedef struct prill_world_def {
    size_t size;
    prill_backend backend;
    const char *device;  // an index or part of a name; null for the default device
    uint32_t dimensions; // 3, or 2: centres stay in z = 0, spin is about z, and the z faces are ignored
    double dt;           // 0: chosen from the world's contents when it starts
    uint64_t seed;
    prill_vec3 gravity;
    prill_domain domain; // by default unbounded
    prill_solver solver;
    prill_law law; // of the force solver

    // For checking prill itself. None changes a result beyond rounding.
    uint32_t lanes;       // 1, 8 or 16 spheres per work-item; 0 asks the device
    uint32_t max_buckets; // caps the spatial hash table; 0 for no cap
    bool all_pairs;       // the reference tests every pair instead of using its grid
} prill_world_def;

// How two materials behave where they touch.
typedef struct prill_surface {
    size_t size;
    double restitution;      // 0 to 1
    double friction;         // Coulomb's coefficient
    double rolling_friction; // caps the torque at this times the reduced radius times the normal force

    // For the force solver. NaN, the default of all but poisson and viscosity, means not given.
    double young, poisson;       // a material's own, never a pair's; an infinite young is rigid
    double stiffness;            // Hooke's, or the volume law's
    double tangential_stiffness; // Hooke's; by default 2/7 of the stiffness
    double damping;              // Hooke's, per unit of reduced mass; by default from the restitution
    double tangential_damping;   // by default half of the damping
    double viscosity;            // the volume law's
} prill_surface;

typedef struct prill_sphere {
    prill_vec3 position, velocity;
    prill_vec3 spin;         // radians per unit time
    prill_vec3 acceleration; // constant, on top of gravity
    double radius;
    double mass;       // 0 when adding: from the material's density
    uint32_t id;       // 0 when adding: one more than the greatest so far
    uint32_t material; // an index from prill_world_add_material
    bool fixed;        // never moves, whatever velocity it is given
} prill_sphere;

// A row of a sieve table.
typedef struct prill_sieve {
    double diameter;
    double passing; // the share of the mass that is no larger; 1 in the row of the largest
} prill_sieve;

// Spheres placed in a region, overlapping no sphere and no wall.
typedef struct prill_fill_def {
    size_t size;
    prill_vec3 min, max;           // the region, unless there is a cylinder or a mesh
    uint64_t count;                // give this or `fraction`
    double fraction;               // of the region's volume; in two dimensions, of its area
    double min_radius, max_radius; // a uniform range
    double random_speed;           // root mean square, added to the prototype's velocity
    prill_sphere prototype;        // gives all but position, radius and id

    const prill_sieve *sieves; // in place of the range: at most 64, in any order
    size_t sieve_count;
    prill_vec3 cylinder_point, cylinder_axis; // the middle of its first end, and the way to the other
    double cylinder_radius, cylinder_length;  // with a radius of 0 there is none
    const prill_triangle *triangles;          // a closed mesh, wound either way
    size_t triangle_count;
} prill_fill_def;

// When an emitter gives its spheres.
typedef struct prill_emitter_def {
    size_t size;
    double rate, mass_rate; // spheres, or mass, per unit time; give one
    double from, until;     // by default from 0, for ever
    double every;           // the time between batches; 0: chosen from the rate and the region
} prill_emitter_def;

// What is known of a world without stepping it.
typedef struct prill_survey {
    size_t size;
    uint64_t spheres, overlapping_pairs;
    double min_radius, max_radius;
    double advised_dt;             // 0 where nothing sets a time scale
    uint64_t device_bytes;         // an estimate
    uint64_t triangles;            // of all the meshes, as they were given
    prill_vec3 mesh_min, mesh_max; // their bounds, before they move
    double to_emit;                // how many more spheres the emitters will give, if there is room; may be infinite
} prill_survey;

typedef struct prill_stats {
    size_t size;
    uint64_t spheres, removed, steps;
    double time, dt;
    prill_backend backend;
    const char *device; // owned by the world
    double seconds;     // spent stepping
    double sphere_steps_per_second;
    double kinetic_energy, rotational_energy;
    prill_vec3 momentum;
    uint64_t contacts;                // sphere pairs that touch
    double max_overlap, mean_overlap; // over overlapping pairs, as a fraction of the smaller diameter
    uint64_t collisions;              // sphere-sphere impacts so far, under the impulse solver
    double pressure;                  // averaged over the run; NaN without a bounded domain
    uint64_t device_bytes;            // the peak
    uint64_t state_hash;              // equal states give equal hashes
    uint64_t pair_tests;              // distance tests so far: a measure of work that no clock disturbs
    uint32_t substeps;                // of lasting contacts, in the next step
    uint64_t emitted;
    double removed_mass;
} prill_stats;

typedef struct prill_contact {
    uint32_t first, second; // ids, the lower first
    double overlap;         // a length
} prill_contact;

PRILL_API prill_world_def prill_default_world_def(void);
PRILL_API prill_surface prill_default_surface(void); // restitution 0.5, friction 0.5, rolling friction 0
PRILL_API prill_fill_def prill_default_fill_def(void);
PRILL_API prill_emitter_def prill_default_emitter_def(void);

// Makes an empty world. No device is touched until it starts.
PRILL_API prill_status prill_world_create(const prill_world_def *def, prill_world **world, prill_error *error);
PRILL_API void prill_world_destroy(prill_world *world); // accepts null

// Adds a material. Materials are numbered from 0 in the order of adding. Until one is added, material 0 is "default",
// with density 1000 and the default surface; it stays so if a sphere or a wall of one's own has used it by then.
// `index` may be null.
PRILL_API prill_status prill_world_add_material(prill_world *world, const char *name, double density,
                                                const prill_surface *surface, uint32_t *index, prill_error *error);

// The name of a material, owned by the world; null past the last one.
PRILL_API const char *prill_world_material_name(const prill_world *world, uint32_t index);

// How two materials behave together: stiffnesses are the harmonic mean of their own, and other coefficients the
// geometric mean, unless they have been set.
PRILL_API prill_status prill_world_get_pair(const prill_world *world, uint32_t first, uint32_t second,
                                            prill_surface *surface, prill_error *error);
PRILL_API prill_status prill_world_set_pair(prill_world *world, uint32_t first, uint32_t second,
                                            const prill_surface *surface, prill_error *error);

// Adds all of the spheres or, on failure, none.
PRILL_API prill_status prill_world_add_spheres(prill_world *world, const prill_sphere *spheres, size_t count,
                                               prill_error *error);
PRILL_API prill_status prill_world_add_wall(prill_world *world, const prill_wall_def *def, prill_error *error);

// Places as many of the spheres as fit, and leaves a warning if that is not all. `placed` may be null.
PRILL_API prill_status prill_world_fill(prill_world *world, const prill_fill_def *def, uint64_t *placed,
                                        prill_error *error);

// Adds such spheres while the world is stepped; call it before the world starts. Their `count`, unless 0, limits them.
// Those that find no room wait for the next batch, and leave a warning.
PRILL_API prill_status prill_world_add_emitter(prill_world *world, const prill_fill_def *spheres,
                                               const prill_emitter_def *pace, prill_error *error);

PRILL_API prill_status prill_world_set_gravity(prill_world *world, prill_vec3 gravity, prill_error *error);
PRILL_API prill_status prill_world_set_velocities(prill_world *world, const uint32_t *ids, const prill_vec3 *velocities,
                                                  size_t count, prill_error *error);

// Fixes dt, opens the device and copies the world to it. Stepping does this when needed. `dt` may be null.
PRILL_API prill_status prill_world_start(prill_world *world, double *dt, prill_error *error);

// Returns when the device has finished. Results do not depend on how steps are divided among calls.
PRILL_API prill_status prill_world_step(prill_world *world, uint64_t steps, prill_error *error);

// The spheres in id order. The world owns the array, which lasts until the next call that takes a non-const world.
PRILL_API prill_status prill_world_spheres(prill_world *world, const prill_sphere **spheres, size_t *count,
                                           prill_error *error);

// The pairs of spheres that touch, in order of ids. The array lasts as that of prill_world_spheres does.
PRILL_API prill_status prill_world_contacts(prill_world *world, const prill_contact **contacts, size_t *count,
                                            prill_error *error);

PRILL_API prill_status prill_world_survey(prill_world *world, prill_survey *survey, prill_error *error);
PRILL_API prill_status prill_world_stats(prill_world *world, prill_stats *stats, prill_error *error);

// Describes a wall, the domain's faces first. False past the last one.
PRILL_API bool prill_world_wall(const prill_world *world, size_t index, prill_wall_state *state);

// Whether to keep totals of the walls' impulses from now on. It changes no result, and costs a little time.
PRILL_API void prill_world_total_walls(prill_world *world, bool keeps);

// The warnings so far, oldest first, owned by the world; null past the last one.
PRILL_API const char *prill_world_warning(const prill_world *world, size_t index);

#endif
