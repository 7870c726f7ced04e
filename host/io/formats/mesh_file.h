// Triangles from an STL, OBJ or VTK file.
#ifndef PRILL_IO_FORMATS_MESH_FILE_H
#define PRILL_IO_FORMATS_MESH_FILE_H

#include "geometry/mesh.h"

// By its extension, in either case. A VTK file may also hold spheres, so that is read to see which.
bool is_mesh_path(const char *path);

// Every triangle of the file, with polygons cut into triangles. Free the array whether or not this succeeds.
prill_status mesh_file_read(const char *path, triangle_array *triangles, prill_error *error);

#endif
