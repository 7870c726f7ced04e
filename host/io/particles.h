// The spheres of a particle file, before a scene gives them materials.
#ifndef PRILL_IO_PARTICLES_H
#define PRILL_IO_PARTICLES_H

#include "io/input.h"
#include "io/notes.h"
#include "model/model.h"

#define NO_TYPE UINT32_MAX

enum { MAX_TYPES = 4096 };

typedef struct particle {
    prill_sphere sphere; // its material is an index into the set's types, or NO_TYPE
    size_t line;
} particle;

// Starts zeroed, apart from `name` and `given_radius`.
typedef struct particle_set {
    const char *name;    // of the file; borrowed
    double given_radius; // for a file that has none; zero if the user gave none either

    ARRAY(particle) particles; // in id order once they are checked, where the file has ids
    ARRAY(char *) types;       // the file's names or numbers for its kinds of sphere
    bool types_are_materials;  // they are meant as the names of materials
    bool has_ids, has_radii;
    bool mass_is_from_density; // so that it changes with the size
    bool has_box;
    real3 box_min, box_max;
} particle_set;

// Checks and adds a sphere that was read from the input's present line. `id` is unused unless the set has ids.
prill_status particles_add(particle_set *set, const input *file, prill_sphere sphere, double id, prill_error *error);

// The index of a type, which is added if it is new.
prill_status particles_type(particle_set *set, const input *file, const char *name, uint32_t *type, prill_error *error);

// The radius for a file that has none, or an error that says how to give one.
prill_status particles_given_radius(const particle_set *set, const input *file, double *radius, prill_error *error);

// Sorts by id, and refuses an id that is used twice.
prill_status particles_sort(particle_set *set, prill_error *error);

// Null unless the set is sorted and has this id.
particle *particles_find(const particle_set *set, double id);

// Warns of a set that is empty, or that has no use for the given radius.
prill_status particles_note_oddities(const particle_set *set, note_list *notes, prill_error *error);

// Changes the unit of length.
void particles_scale(particle_set *set, double factor);

void particles_release(particle_set *set);

#endif
