// Every key that a scene may have.
#ifndef PRILL_IO_SCENE_KEYS_H
#define PRILL_IO_SCENE_KEYS_H

#include "io/schema.h"

extern const value_type scene_type;

// In the order of prill_boundary.
extern const char *const boundary_words[];

#endif
