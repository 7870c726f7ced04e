// The clumps of a particle file, which has only their members and the column `clump`.
#ifndef PRILL_IO_SCENE_FILE_CLUMPS_H
#define PRILL_IO_SCENE_FILE_CLUMPS_H

#include "io/scene/loader.h"

typedef struct file_clump {
    clump grain;         // with the file's id, and no place or motion
    size_t first, count; // its members, among the file's spheres
} file_clump;

typedef ARRAY(file_clump) file_clump_array;

// Finds each clump's template, and makes its members in the first tile those of one rigid body, in one piece.
prill_status find_file_clumps(const scene_loader *loader, const sphere_file *file, prill_sphere *spheres,
                              file_clump_array *found, prill_error *error);

// Joins their members in every tile, once the world has the spheres. `added` is as for take_temperature.
prill_status join_file_clumps(const scene_loader *loader, const node *entry, const sphere_file *file,
                              const prill_sphere *added, size_t total, const file_clump_array *found,
                              prill_error *error);

#endif
