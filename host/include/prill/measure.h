// Measuring a world: statistics, contacts, forces and probes. None of it changes a result. The functions that report on
// the present state start the world. Only prill_world_stats, prill_world_contact_forces, prill_world_wall_contacts and
// prill_world_read_grid copy all of that state to the host. Threads and ownership are as in world.h.
#ifndef PRILL_MEASURE_H
#define PRILL_MEASURE_H

#include "prill/world.h"

#define PRILL_MAX_PROBES 1024u
#define PRILL_MAX_GRID_CELLS 4000000u // of all the grids of a world

// What is known of a world without starting it.
typedef struct prill_survey {
    size_t size;
    uint64_t spheres, overlapping_pairs;
    double min_radius, max_radius;
    double advised_dt;             // 0 where nothing sets a time scale
    uint64_t device_bytes;         // an estimate
    uint64_t triangles;            // of all the meshes, as they were given
    prill_vec3 mesh_min, mesh_max; // their bounds, before their motion
    double to_emit;                // how many more spheres the emitters will give, if there is room; may be infinite
    double rayleigh_time;          // the shortest of any sphere that moves; NaN if none has a Young's modulus
    uint64_t bonds;                // that are intact, or will form at the start
} prill_survey;

typedef struct prill_stats {
    size_t size;
    uint64_t spheres, steps;
    double time, dt;
    uint64_t emitted, removed; // by emitters; through open faces
    double removed_mass;
    prill_backend backend;
    uint32_t substeps;  // of the impulse solver's lasting contacts, in the next step
    const char *device; // owned by the world
    double seconds;     // spent stepping, by the clock; no set-up is in it
    double sphere_steps_per_second;
    double kinetic_energy, rotational_energy; // of translation; of spin
    double potential_energy;                  // of gravity and the spheres' own accelerations; zero at the origin
    prill_vec3 momentum;
    uint64_t contacts;                // sphere pairs that touch
    double max_overlap, mean_overlap; // over overlapping pairs, as a fraction of the smaller diameter
    uint64_t collisions;              // sphere-sphere impacts so far, under the impulse solver
    double pressure;                  // averaged over the run; NaN without a bounded domain
    uint64_t device_bytes;            // the peak
    uint64_t state_hash;              // equal states give equal hashes
    uint64_t pair_tests;              // distance tests so far: a measure of work that no clock disturbs
    prill_solver solver;
    double worst_overlap;    // the greatest in any step so far, walls included, as a fraction of the smaller diameter
    double energy_made;      // under the impulse solver, the sum of the steps' rises that no wall or rule accounts for
    double mean_temperature; // weighted by heat capacity, or without one by mass; NaN if the spheres have none
    uint64_t bonds, broken_bonds; // that are intact; that have broken so far
    uint64_t clumps;              // `spheres`, `emitted` and `removed` count their members
} prill_stats;

typedef struct prill_contact {
    uint32_t first, second; // ids, the lower first
    double overlap;         // a length
} prill_contact;

// Two spheres that touch or, under the impulse solver, that carried a load in the last step. That solver's impacts take
// no time, and are in no force. A bond's force counts too, across a gap as well.
typedef struct prill_contact_force {
    uint32_t first, second; // ids, the lower first
    double overlap;         // a length; negative if they have just parted
    prill_vec3 normal;      // of unit length, from the second to the first, between their nearest periodic images
    prill_vec3 force;       // on the first, friction included
} prill_contact_force;

// The same for a sphere and a wall. A sphere in a crease has several with one wall, and a fixed sphere has none.
typedef struct prill_wall_contact {
    uint32_t id;       // of the sphere
    uint32_t wall;     // its index, as for prill_world_wall
    double overlap;    // a length; negative if they have just parted
    prill_vec3 point;  // on the wall, or on its periodic image
    prill_vec3 normal; // of unit length, from the wall to the sphere
    prill_vec3 force;  // on the sphere: normal_force times the normal, plus tangential_force
    double normal_force;
    prill_vec3 tangential_force;
} prill_wall_contact;

// What the contacts of one sphere, with spheres and with walls, come to. Gravity and rules are not part of it.
typedef struct prill_sphere_load {
    prill_vec3 force;
    double pressing; // a force: the sum of their parts along their normals
    uint32_t contacts;
} prill_sphere_load;

typedef enum prill_probe_shape {
    PRILL_PROBE_BOX,      // measures the spheres whose centres are in it
    PRILL_PROBE_PLANE,    // sums the mass that crosses it
    PRILL_PROBE_CYLINDER, // as a box does
    PRILL_PROBE_MIXING,   // how well two materials are mixed
    PRILL_PROBE_HEAP,     // the slope of a heap
    PRILL_PROBE_GRID,     // a box that is divided into cells, each of which is measured
} prill_probe_shape;

typedef struct prill_probe_def {
    size_t size;
    const char *name; // at most 63 bytes; null: probe1, probe2, ...
    prill_probe_shape shape;
    prill_vec3 min, max; // of a box or a grid

    // Of a plane, whose normal must be along a periodic axis or at right angles to it. Of a cylinder, the middle of its
    // first end, and its axis. Of a heap, the middle of its base, and the way up.
    prill_vec3 point, normal;
    double radius, length; // of a cylinder. A plane with a radius is a disc about its point.
    prill_vec3 ridge;      // the direction in which a long heap runs; zero for a round one

    bool has_material; // whether only the spheres of `material` count; not for mixing
    uint32_t material;

    double cell;         // the side of the cubes within which mixing is judged
    uint32_t between[2]; // the materials that are mixed

    uint32_t cells[3]; // of a grid, along each axis; in two dimensions the last is 1
    uint32_t samples;  // how many states a run averages for each of a grid's frames
} prill_probe_def;

// A box and a cylinder have the first four figures, and a grid none. In two dimensions, read area for volume.
typedef struct prill_probe_reading {
    size_t size;
    uint64_t count;
    double fraction;     // the spheres' whole volumes, over the probe's
    prill_vec3 velocity; // their mean, weighted by mass
    double stress[6];    // xx, yy, zz, xy, xz, yz, of contacts and of motion about the mean; compression is positive
    double crossed;      // a plane's: the mass that has passed along the normal, less what has come back
    double lacey;        // Lacey's index of mixing: 0 if apart, 1 if random, and NaN if there is nothing to judge by
    double degrees;      // a heap's slope; NaN if there is too little of it
} prill_probe_reading;

// What a box probe would read of one cell of a grid.
typedef struct prill_grid_cell {
    double fraction;
    prill_vec3 velocity;
    double granular_temperature; // the variance of one component of the velocity, weighted by mass
    double stress[6];
} prill_grid_cell;

// Looks the world over on the host, and leaves warnings of what seems wrong with it.
PRILL_API prill_status prill_world_survey(prill_world *world, prill_survey *survey, prill_error *error);

// The world's totals, now and so far.
PRILL_API prill_status prill_world_stats(prill_world *world, prill_stats *stats, prill_error *error);

// The pairs of spheres that touch, in order of ids. They are found on the device, and only they are copied.
PRILL_API prill_status prill_world_contacts(prill_world *world, const prill_contact **contacts, size_t *count,
                                            prill_error *error);

// The forces between spheres, in order of ids. They are worked out on the host, in double.
PRILL_API prill_status prill_world_contact_forces(prill_world *world, const prill_contact_force **forces, size_t *count,
                                                  prill_error *error);

// The forces between spheres and walls, in order of id and then of wall. They are worked out in the same way.
PRILL_API prill_status prill_world_wall_contacts(prill_world *world, const prill_wall_contact **contacts, size_t *count,
                                                 prill_error *error);

// A load for each sphere, in the order of prill_world_spheres.
PRILL_API prill_status prill_world_sphere_loads(prill_world *world, const prill_sphere_load **loads, size_t *count,
                                                prill_error *error);

// A box with no name, for all materials. As a plane, it is z = 0 and counts upwards.
static inline prill_probe_def prill_default_probe_def(void) {
    prill_probe_def def = PRILL_ZEROED;
    def.size = sizeof def;
    def.normal.z = 1;
    def.samples = 10;
    return def;
}

// Probes are numbered from 0 in the order of adding. A plane counts from now on.
PRILL_API prill_status prill_world_add_probe(prill_world *world, const prill_probe_def *def, prill_error *error);

// The name of a probe, which lasts until another is added; null past the last one.
PRILL_API const char *prill_world_probe_name(const prill_world *world, size_t index);

// Reads a probe. All the probes of a world are measured at once, so those after the first cost nothing.
PRILL_API prill_status prill_world_read_probe(prill_world *world, size_t index, prill_probe_reading *reading,
                                              prill_error *error);

// A grid's cells as they are now, with x running fastest and z slowest. `counts` gets how many lie along each axis. A
// run writes their averages over time.
PRILL_API prill_status prill_world_read_grid(prill_world *world, size_t index, const prill_grid_cell **cells,
                                             uint32_t counts[3], prill_error *error);

#endif
