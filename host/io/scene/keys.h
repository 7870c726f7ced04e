// Every key that a scene may have.
#ifndef PRILL_IO_SCENE_KEYS_H
#define PRILL_IO_SCENE_KEYS_H

#include "io/text/schema.h"

extern const char *const solver_words[], *const law_words[];
extern const value_type scene_type;
extern const value_type view_type;   // in scene_view.c
extern const value_type output_type; // in scene_output.c

// In the order of prill_boundary.
extern const char *const boundary_words[];

#endif
