// VTK's legacy files, as text or binary: poly data and unstructured grids. LIGGGHTS writes spheres and meshes so.
#ifndef PRILL_IO_FORMATS_VTK_LEGACY_H
#define PRILL_IO_FORMATS_VTK_LEGACY_H

#include "io/formats/vtk/data.h"

bool vtk_legacy_recognise(const char *head);
prill_status vtk_legacy_parse(input *file, vtk_data *data, prill_error *error);
prill_status vtk_legacy_read(input *file, particle_set *set, note_list *notes, prill_error *error);

#endif
