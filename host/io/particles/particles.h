// The spheres of a particle file, before a scene gives them materials.
#ifndef PRILL_IO_PARTICLES_PARTICLES_H
#define PRILL_IO_PARTICLES_PARTICLES_H

#include "io/particles/columns.h"
#include "io/particles/extra.h"
#include "io/text/input.h"
#include "io/text/notes.h"
#include "model/model.h"

#define NO_TYPE UINT32_MAX
#define DEFAULT_DENSITY 1000

enum { MAX_TYPES = 4096 };

typedef struct particle {
    prill_sphere sphere; // its material is an index into the set's types, or NO_TYPE
    size_t line;         // in a binary file, its place among the spheres
    real3 force;         // this and the next two are only shown and passed on
    double load;
    uint32_t contacts;
    uint32_t row; // its place in the order of reading
    double extra; // in the set's extra column; not finite where it has no number there
} particle;

// One of a file's kinds of sphere.
typedef struct particle_type {
    char *label;    // a number or a name
    char *material; // the name of its material, or null if the file gives none
} particle_type;

// Starts zeroed, apart from `name` and what is given.
typedef struct particle_set {
    const char *name;          // of the file; borrowed
    double given_radius;       // for a file that has none; zero if the user gave none either
    const char *given_columns; // for a table, as --columns has them; null, or borrowed while the file is read
    extra_column extra;        // its `wanted` may be given too

    ARRAY(particle) particles; // in id order once they are checked, where the file has ids
    ARRAY(particle_type) types;
    ARRAY(double) optional; // OPTIONAL_NUMBERS for each row; empty if the file has no optional column
    size_t frames;          // that the file was seen to have
    double step, time;
    real3 box_min, box_max;        // those of a tilted box give its lengths, as in LAMMPS
    real3 tilt;                    // xy, xz and yz
    prill_boundary boundary[3][2]; // a wall where the file does not say
    column_set columns;
    bool has_ids, has_radii, has_box, has_step, has_time;
    bool is_triclinic;         // the box has a tilt, though that may be zero
    bool needs_materials;      // a scene that lacks one of the named materials is at fault
    bool mass_is_from_density; // so that it changes with the size
    bool is_flat;              // of two dimensions
    bool is_checkpoint;        // so the file has contact history too
    bool is_timed_dump;        // it has ITEM: TIME, which a dump that is made from it keeps
    bool is_skimmed; // set before reading: the frame is only passed over, so its rows are counted and not read
} particle_set;

// What a file gives for one sphere. A value that it lacks is zero, and a text empty or null.
typedef struct particle_row {
    double values[NUMBER_COLUMNS];
    const char *type, *material;
    double extra;
} particle_row;

// Says which columns the rows will have.
void particles_expect(particle_set *set, column_set columns);

// Checks and adds the row of the input's present line.
prill_status particles_add_row(particle_set *set, const input *file, const particle_row *row, prill_error *error);

// Its last part, for a reader that adds the spheres by itself: the optional ones among the next row's values.
prill_status particles_add_optional(particle_set *set, const input *file, const double *values, prill_error *error);

// With every face periodic, or else a wall.
void particles_set_box(particle_set *set, real3 min, real3 max, bool is_periodic);

// Checks and adds a sphere that was read from the input's present line. `id` is unused unless the set has ids.
prill_status particles_add(particle_set *set, const input *file, prill_sphere sphere, double id, prill_error *error);

// The index of a type, which is added if it is new. `name` is that of its material, or null.
prill_status particles_type(particle_set *set, const input *file, const char *label, const char *name, uint32_t *type,
                            prill_error *error);

// Whether `name` is the type's label, or the name of its material.
bool type_is_called(const particle_type *type, const char *name);

// The radius for a file that has none, or an error that says how to give one.
prill_status particles_given_radius(const particle_set *set, const input *file, double *radius, prill_error *error);

// Sorts by id, and refuses an id that is used twice.
prill_status particles_sort(particle_set *set, prill_error *error);

// Null unless the set is sorted and has this id.
particle *particles_find(const particle_set *set, double id);

// Warns of a set that is empty, or that has no use for the given radius.
prill_status particles_note_oddities(const particle_set *set, note_list *notes, prill_error *error);

// Copies a row of the table of optional columns, in the order of the particles. `values` is null if the file lacks it.
prill_status particles_optional(const particle_set *set, size_t index, double **values, prill_error *error);

// Warns of the optional columns that the file has, for a reader that has no use for them.
prill_status particles_note_unused(const particle_set *set, note_list *notes, prill_error *error);

// Changes the unit of length.
void particles_scale(particle_set *set, double factor);

void particles_release(particle_set *set);

#endif
