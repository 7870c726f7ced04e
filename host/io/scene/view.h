// What a scene's `view` needs of the rest of the scene.
#ifndef PRILL_IO_SCENE_VIEW_H
#define PRILL_IO_SCENE_VIEW_H

#include "io/scene/loader.h"
#include "model/drawing/view.h"

// view_colour.c. Takes a `colour`: a colouring, or the name of a column in any spelling that files may have.
prill_status take_colour(const node *colour, view_settings *view, prill_error *error);

bool colours_by_clump(const view_settings *view);

// The name of the column that the view wants of the scene's files, or null.
const char *extra_column_for(const view_settings *view);

// Keeps a file's extra column for the view, by id. The world has just been given `added`, which are tiles of the set.
prill_status carry_column(scene_loader *loader, const particle_set *set, const prill_sphere *added, size_t total,
                          prill_error *error);

// Refuses a column that neither spheres nor the files have. `others` names those of the files.
prill_status check_colour(const node *colour, const view_settings *view, const char *others, prill_error *error);

// view.c, once the spheres and the walls are there.
prill_status settle_view(scene_loader *loader, prill_error *error);

#endif
