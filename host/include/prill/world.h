// A world of spheres: define it, fill it, step it and read it.
//
// One thread at a time may use a world; separate worlds are independent. Every function copies what it is given. The
// world owns what it gives back: text lasts as long as the world, and an array until it is next stepped or changed.
//
// Unless its function says otherwise, a change may be made before the world starts or between any two steps. Contacts
// keep their history through it. A change that is refused changes nothing.
#ifndef PRILL_WORLD_H
#define PRILL_WORLD_H

#include "prill/wall.h"

#define PRILL_MAX_ID 2147483647u
#define PRILL_MAX_SPHERES 100000000u
#define PRILL_MAX_MATERIALS 64u

typedef struct prill_world prill_world;
struct _cl_command_queue; // NOLINT(bugprone-reserved-identifier): OpenCL's name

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

// What makes spheres stick, to each other and to walls.
typedef enum prill_cohesion {
    PRILL_COHESION_NONE,
    PRILL_COHESION_JKR,    // in place of Hertz's law; needs work_of_adhesion
    PRILL_COHESION_SJKR,   // on top of the force solver's law, as in LIGGGHTS; needs cohesion_energy_density
    PRILL_COHESION_SJKR2,  // likewise
    PRILL_COHESION_LIQUID, // bridges, under either solver; needs surface_tension and bridge_volume
} prill_cohesion;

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
    prill_law law;           // of the force solver
    bool sums_wall_impulses; // see prill_wall_state; it changes no result, and costs a little time

    // An in-order cl_command_queue to work in, in place of `device`, so that the world shares a context with other
    // OpenCL or OpenGL code. It must last as long as the world. Null: the world makes its own.
    struct _cl_command_queue *opencl_queue;

    // For checking prill itself. None changes a result beyond rounding.
    uint32_t lanes;       // 1, 8 or 16 spheres per work-item; 0 asks the device
    uint32_t max_buckets; // caps the spatial hash table; 0 for no cap
    bool all_pairs;       // the reference tests every pair instead of using its grid

    // Leans a periodic domain as LAMMPS does: its edges along y and z are shifted by xy, and by xz and yz. deform.h
    // says what such a domain can hold.
    prill_vec3 tilt; // xy, xz, yz

    prill_cohesion cohesion;
} prill_world_def;

// How two materials behave where they touch.
typedef struct prill_surface {
    size_t size;
    double restitution;      // 0 to 1
    double friction;         // Coulomb's coefficient
    double rolling_friction; // caps the torque at this times the reduced radius times the normal force

    // For the force solver. NaN, the default of all but poisson and viscosity, means not given.
    double young, poisson;       // a material's own, never a pair's; young is a pressure, and rigid if infinite
    double stiffness;            // Hooke's, a force per length; or the volume law's, a force per volume
    double tangential_stiffness; // Hooke's; by default 2/7 of the stiffness
    double damping;              // Hooke's, per unit of reduced mass, so a rate; by default from the restitution
    double tangential_damping;   // by default half of the damping
    double viscosity;            // the volume law's: a force per volume and speed

    // For cohesion. NaN, the default of all but the angle, means not given.
    double work_of_adhesion;        // an energy per area: twice the surface energy
    double cohesion_energy_density; // a force per area of contact
    double surface_tension, bridge_volume;
    double wetting_degrees; // 0 to 90; two materials have the mean of their cosines

    // For heat: a material's own, never a pair's. NaN, the default, means not given.
    double conductivity;  // may be infinite
    double heat_capacity; // per mass
    double real_young;    // of a material whose young has been lowered to lengthen the step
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

// Three dimensions, unbounded, with no gravity, the impulse solver and a seed of 1, on the best device.
static inline prill_world_def prill_default_world_def(void) {
    prill_world_def def = PRILL_ZEROED;
    def.size = sizeof def;
    def.dimensions = 3;
    def.seed = 1;
    return def;
}

// What a scene's material has by default.
static inline prill_surface prill_default_surface(void) {
    prill_surface usual = PRILL_ZEROED;
    usual.size = sizeof usual;
    usual.restitution = usual.friction = 0.5;
    usual.poisson = 0.3;
    usual.young = usual.stiffness = usual.tangential_stiffness = usual.damping = usual.tangential_damping = NAN;
    usual.work_of_adhesion = usual.cohesion_energy_density = usual.surface_tension = usual.bridge_volume = NAN;
    usual.conductivity = usual.heat_capacity = usual.real_young = NAN;
    return usual;
}

// Makes an empty world, or null on failure. No device is touched until it starts.
PRILL_API prill_status prill_world_create(const prill_world_def *def, prill_world **world, prill_error *error);

// Frees the world, and all that it owns. Accepts null.
PRILL_API void prill_world_destroy(prill_world *world);

// Adds a material, whose density is a mass per volume. Materials are numbered from 0 in the order of adding. Until one
// is added, material 0 is "default", with density 1000 and the default surface; it stays so if a sphere, an emitter,
// a pair or a wall of one's own has come by then. `index` may be null.
PRILL_API prill_status prill_world_add_material(prill_world *world, const char *name, double density,
                                                const prill_surface *surface, uint32_t *index, prill_error *error);

// The name of a material; null past the last one. That of "default" lasts only until a material takes its place.
PRILL_API const char *prill_world_material_name(const prill_world *world, uint32_t index);

// How two materials behave together: stiffnesses are the harmonic mean of their own, and other coefficients the
// geometric mean, unless they have been set. What either material leaves as NaN is NaN for the two.
PRILL_API prill_status prill_world_get_pair(const prill_world *world, uint32_t first, uint32_t second,
                                            prill_surface *surface, prill_error *error);

// Sets that, for the two in either order. They may be the same.
PRILL_API prill_status prill_world_set_pair(prill_world *world, uint32_t first, uint32_t second,
                                            const prill_surface *surface, prill_error *error);

// Adds the spheres as they are, overlapping or not, but wrapped into a periodic domain. An id that is given must not be
// in use.
PRILL_API prill_status prill_world_add_spheres(prill_world *world, const prill_sphere *spheres, size_t count,
                                               prill_error *error);

// Takes spheres out, with their contacts. An id may come more than once. They are not counted as `removed`, which is
// for open faces.
PRILL_API prill_status prill_world_remove_spheres(prill_world *world, const uint32_t *ids, size_t count,
                                                  prill_error *error);

// Gives each of these spheres its velocity. A fixed one stays at rest.
PRILL_API prill_status prill_world_set_velocities(prill_world *world, const uint32_t *ids, const prill_vec3 *velocities,
                                                  size_t count, prill_error *error);

// Sets the acceleration of every sphere that is not fixed.
PRILL_API prill_status prill_world_set_gravity(prill_world *world, prill_vec3 gravity, prill_error *error);

// Walls are numbered from 0: first those faces of the domain that are walls, then these in the order of adding.
PRILL_API prill_status prill_world_add_wall(prill_world *world, const prill_wall_def *def, prill_error *error);

// Begins a new motion from where the wall is now, or from its time `from` if that is still to come. This and the next
// function refuse a face of the domain, a wall with mass and a servo.
PRILL_API prill_status prill_world_set_wall_motion(prill_world *world, size_t index, const prill_wall_motion *wanted,
                                                   prill_error *error);

// Turns a wall about its pivot, by the length of `turn` about its direction, and then shifts both; its motion goes on.
// That takes no time, so it carries nothing along: to push or drag spheres, give the wall a motion.
PRILL_API prill_status prill_world_move_wall(prill_world *world, size_t index, prill_vec3 turn, prill_vec3 shift,
                                             prill_error *error);

// Fixes dt, opens the device and copies the world to it. Stepping does this when needed. `dt` may be null.
PRILL_API prill_status prill_world_start(prill_world *world, double *dt, prill_error *error);

// Returns when the device has finished. Results do not depend on how steps are divided among calls. A world that fails
// in a step, or in reading its device, repeats that error from then on, and can only be destroyed.
PRILL_API prill_status prill_world_step(prill_world *world, uint64_t steps, prill_error *error);

// The steps taken so far, times dt. It costs nothing.
PRILL_API double prill_world_time(const prill_world *world);

// The spheres in id order, copied from the device.
PRILL_API prill_status prill_world_spheres(prill_world *world, const prill_sphere **spheres, size_t *count,
                                           prill_error *error);

// Describes a wall, without touching the device. False past the last one, or if the state's `size` is wrong.
PRILL_API bool prill_world_wall(const prill_world *world, size_t index, prill_wall_state *state);

// Has the loads on every triangle summed from now on. It changes no result. Wear is summed without it, and
// a triangle's impulses are then NaN.
PRILL_API prill_status prill_world_sum_triangle_loads(prill_world *world, prill_error *error);

// A load for each triangle of a mesh, in the order in which they were given; or one for the whole of another shape.
// Refuses a wall that does not wear, unless loads are being summed; and a plane that is always there and never moves.
PRILL_API prill_status prill_world_triangle_loads(prill_world *world, size_t index, const prill_triangle_load **loads,
                                                  size_t *count, prill_error *error);

// The warnings so far, oldest first; null past the last one. Stepping keeps those that give the worst of the run up to
// date.
PRILL_API const char *prill_world_warning(const prill_world *world, size_t index);

#endif
