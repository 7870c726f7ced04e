// Changes a world that has been made, by the keys of a scene.
#ifndef PRILL_IO_SCENE_UPDATE_H
#define PRILL_IO_SCENE_UPDATE_H

#include "io/text/document.h"
#include "prill/world.h"

// `settings` maps paths, as --set has them, to values. A map as a value stands for a setting of each of its keys, so
// what is not named stays as it is. They are taken in order, and all take effect or none does.
prill_status scene_update(prill_world *world, const node *settings, prill_error *error);

#endif
