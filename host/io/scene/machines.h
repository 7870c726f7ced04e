// What makes a scene's wall part of a machine: a moving surface, mass, a servo, wear and power.
#ifndef PRILL_IO_SCENE_MACHINES_H
#define PRILL_IO_SCENE_MACHINES_H

#include "io/scene/loader.h"

extern const char *const freedom_words[]; // in the order of prill_freedom's bits; ends with null

// The definition has the wall's shape and its motion already.
prill_status take_machine(const scene_loader *loader, const node *entry, prill_wall_def *def, prill_error *error);

#endif
