// One moment of a world, as the writers take it. A frame only borrows its arrays, and refers to no world, so any thread
// may write it. Positions are the user's own, not relative to a model's origin.
#ifndef PRILL_IO_PARTICLES_FRAME_H
#define PRILL_IO_PARTICLES_FRAME_H

#include "model/columns.h"
#include "prill/io.h"

#define NO_WALL UINT32_MAX

typedef struct frame_contact {
    uint32_t first, second; // ids; the second is 0 for a wall
    double overlap;
    real3 force;         // on the first, from the second
    real3 point, normal; // the normal is towards the first
    uint32_t wall;       // an index into the frame's wall names, or NO_WALL
} frame_contact;

typedef struct frame_triangle {
    real3 corners[3];
    uint32_t wall;  // an index into the frame's wall names
    int32_t number; // its place among those that were given for the wall's mesh; -1 for another shape
    double pressure, shear, wear, wear_depth;
} frame_triangle;

typedef struct frame_grid {
    real3 low, size;
    const uint32_t *counts; // along each axis
    const prill_grid_cell *cells;
    uint64_t samples; // of which they are the average
} frame_grid;

typedef struct particle_frame {
    uint64_t step;
    double time;
    bool is_flat;        // of two dimensions
    prill_domain domain; // zeroed for unbounded space

    const prill_sphere *spheres; // in id order; every mass is zero if none is known
    size_t count;
    const char *const *materials;
    size_t material_count;
    const uint32_t *type_numbers; // by material, for LAMMPS; null counts them from 1

    // By sphere. Each may be null, and is then not written.
    const real3 *forces;            // the sum of its contacts' forces
    const double *loads;            // the sum of their sizes along the normals
    const uint32_t *contact_counts; // with spheres and with walls

    // Only for frame_save_contacts.
    const frame_contact *contacts;
    size_t contact_count;

    // Only for frame_save_bonds.
    const prill_bond *bonds;
    size_t bond_count;

    // Only for frame_save_walls: as they stand at this time.
    const frame_triangle *triangles;
    size_t triangle_count;
    const char *const *walls;
    size_t wall_count;

    // Only for frame_save_grid.
    frame_grid grid;

    // Only for a piece of a distributed world's frame.
    uint64_t columns_of_all; // as frame_columns gives them, for any piece
    const char *piece_stem;  // the pieces' files have this name, then a point, their number and .vtp
    uint32_t pieces;

    real3 tilt;              // of the domain: xy, xz and yz
    bool is_triclinic;       // it is tilted, or may come to be
    bool has_wall_contacts;  // so the contacts come with their points and normals, and with the walls' names
    bool has_wall_loads;     // so the triangles come with their numbers and the figures after those
    bool is_from_timed_dump; // so that a dump of it has ITEM: TIME too

    // By the table of optional columns: null, or for each sphere as many numbers as the column is wide.
    const double *optional[OPTIONAL_COUNT];
} particle_frame;

// With no spheres yet, but with their optional columns. It borrows those, and `names`, which this fills in.
particle_frame frame_of_model(const model *contents, const char *names[PRILL_MAX_MATERIALS]);

// The domain's box, less its tilt. Where an upright one has no face, the box reaches as far as the spheres do.
box3 frame_box(const particle_frame *frame);
bool frame_has_domain(const particle_frame *frame);

uint32_t frame_type_number(const particle_frame *frame, uint32_t material_index);

// Whether the materials' names say more than the numbers of their types.
bool frame_names_types(const particle_frame *frame);

#endif
