// Every key that a scene may have.
#ifndef PRILL_IO_SCENE_KEYS_H
#define PRILL_IO_SCENE_KEYS_H

#include "io/checkpoint/run_state.h"
#include "io/text/schema.h"

extern const value_type scene_type, poisson_type;
extern const value_type view_type;   // in view.c
extern const value_type output_type; // in output.c
extern const value_type probes_type; // in probes.c
extern const value_type domain_type; // in domain_keys.c
extern const value_type bonds_type;  // in bonds.c
extern const value_type fluid_type;  // in fluid.c
extern const value_type stages_type; // in stages/loading.c
extern const value_type walls_type;  // in wall_keys.c

extern const value_type templates_type; // in templates.c

#endif
